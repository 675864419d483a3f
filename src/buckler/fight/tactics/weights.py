"""The figures in tactics that reasoning does not settle. Most were fitted by simulation, to win close fights."""

# A side's hit point is worth more of its foes' the more damage it deals than they, and the more hp they have than it.
RATE_BY_THREAT, RATE_BY_HP, MOST_RATE = 0.4, 0.57, 9.5
WINNING = 1.7  # and at most so many times the latter, so that little is spent on a fight that is won
HOLDING_OUT = 3.4  # it plans for at most so many times the rounds that its hit points would last
CONCENTRATING = 1.7  # the same, for one caster
IN_MELEE = 0.25  # the share of the foes' damage that only the front rank can take

KILL = 0.76  # the rounds of a foe's damage that felling it saves
NEAR_KILL = 0.37  # how much of that a wound earns in proportion to its size. The rest goes by the square
SPREAD = 0.66  # what a wound counts for, if it is not on the foe that the side is working on
BURNING = 1.9  # the rounds of a fallen troll's damage that keeping it down saves
LINGERING = 1.9  # damage in later rounds, which costs no action

MOST_HINDRANCE = 1.4  # as a share of the target's hit points
SHAKEN_OFF = 0.68  # the share of its expected rounds that an effect with a repeated save is given
ONE_FOE, RIDER, NO_SAVE_POOL = 0.64, 0.58, 1.8  # hindering just one; as a blow's rider; and by a pool of hit points

HEALING, TEMPORARY = 0.85, 0.43  # a hit point healed, and the share of that for a temporary one
LEAST_DANGER = 0.28  # the share of healing that counts for one who is in no danger
RAISING = 1.2  # the rounds of its own damage, and of a foe's, that getting an ally up is worth
BOOST = 0.78  # the share of an ally's damage that a boost to its attacks applies to

SELF_CARE, SHORTEST, PACE = 0.63, 0.46, 0.76
HAMPERED, EXPOSED, LAST_FOE, REFUSED, STUBBORN = 0.91, 0.24, 1.2, 0.29, 1.07
DANGER, KEEPING_UP, RAISED_HP, DECOY, GUARDING = 0.88, 0.25, 0.86, 1.2, 0.91
CAN_WAIT, BUSY_MIND = 0.14, 0.11
AREA = 1.35
SOON_ROUSED = 0.4
SLACK = 1.0
