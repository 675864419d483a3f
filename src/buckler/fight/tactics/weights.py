"""The figures in tactics that reasoning does not settle. Most were fitted by simulation, to win close fights."""

# A side's hit point is worth more of its foes' the more damage it deals than they, and the more hp they have than it.
RATE_BY_THREAT, RATE_BY_HP, MOST_RATE = 0.4, 0.5, 10.0
WINNING = 1.5  # and at most so many times the latter, so that little is spent on a fight that is won
HOLDING_OUT = 3.0  # it plans for at most so many times the rounds that its hit points would last
CONCENTRATING = 1.7  # the same, for one caster
IN_MELEE = 0.35  # the share of the foes' damage that only the front rank can take

KILL = 0.7  # the rounds of a foe's damage that felling it saves
NEAR_KILL = 0.4  # how much of that a wound earns in proportion to its size. The rest goes by the square
SPREAD = 0.7  # what a wound counts for, if it is not on the foe that the side is working on
BURNING = 2.0  # the rounds of a fallen troll's damage that keeping it down saves
LINGERING = 1.5  # damage in later rounds, which costs no action

MOST_HINDRANCE = 1.25  # as a share of the target's hit points
SHAKEN_OFF = 0.6  # the share of its expected rounds that an effect with a repeated save is given
ONE_FOE, RIDER, NO_SAVE_POOL = 0.7, 0.5, 1.7  # hindering just one; as a blow's rider; and by a pool of hit points

HEALING, TEMPORARY = 1.2, 0.6  # a hit point healed, and the share of that for a temporary one
LEAST_DANGER = 0.3  # the share of healing that counts for one who is in no danger
RAISING = 1.2  # the rounds of its own damage, and of a foe's, that getting an ally up is worth
BOOST = 0.5  # the share of an ally's damage that a boost to its attacks applies to
