"""The figures in tactics that reasoning does not settle. They were fitted by simulation, to win close fights."""

# A side's hit point is worth more of its foes' the more damage it deals than they, and the more hp they have than it.
RATE_BY_THREAT, RATE_BY_HP, MOST_RATE = 0.53, 0.63, 6.5
WINNING = 1.4  # and at most so many times the latter, so that little is spent on a fight that is won
PACE = 0.6  # it plans for this share of the rounds that its usual damage would need,
HOLDING_OUT = 4.0  # and for at most so many times those that its hit points would last
CONCENTRATING = 1.5  # the same, for one caster
IN_MELEE = 0.3  # the share of the foes' damage that only the front rank can take

KILL = 0.8  # the rounds of a foe's damage that felling it saves
NEAR_KILL = 0.35  # how much of that a wound earns in proportion to its size. The rest goes by the square
SPREAD = 0.46  # what a wound counts for, if it is not on the foe that the side is working on
AREA = 1.25  # harming several at once
AT_MERCY = 3.0  # a melee weapon on the helpless, for one who would otherwise shoot
BURNING = 2.0  # the rounds of a fallen troll's damage that keeping it down saves
LINGERING = 2.3  # damage in later rounds, which costs no action

MOST_HINDRANCE = 1.35  # as a share of the target's hit points
EXPOSED = 0.2  # what being easier to hit adds to the damage that it takes
SHAKEN_OFF = 0.7  # the share of its expected rounds that an effect with a repeated save is given
ONE_FOE, RIDER, NO_SAVE_POOL = 0.6, 0.5, 1.8  # hindering just one; as a blow's rider; and by a pool of hit points
LAST_FOE, SOON_ROUSED = 1.4, 0.33  # hindering the only one left; and if the next blow would end that
REFUSED = 0.22  # and one who can choose to make the save

SELF_CARE = 65  # it thinks of healing itself at this percent of its hit points
HEALING, TEMPORARY = 0.9, 0.5  # a hit point healed, and the share of that for a temporary one
KEEPING_UP = 0.2  # more for each time that the patient deals the damage of the average ally
LEAST_DANGER = 0.25  # the share of healing that counts for one who is in no danger
RAISING, RAISED_HP = 1.5, 1.35  # getting an ally up: in rounds of its damage, and for each hit point
BOOST, GUARDING = 1.1, 0.75  # a boost to an ally's attacks, and to its defence
