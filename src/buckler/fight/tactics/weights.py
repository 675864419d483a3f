"""The figures in tactics that reasoning does not settle. They were fitted by simulation, to win close fights."""

# A side's hit point is worth more of its foes' the more damage it deals than they, and the more hp they have than it.
RATE_FOR_THREAT, RATE_FOR_HP, MOST_RATE = 0.33, 0.8, 6.8
WINNING = 2.0  # and at most so many times the latter, so that little is spent on a fight that is won
IDLE = 0.63  # stopping a foe is worth so much less when all the others are stopped,
WORN = 0.53  # and only this share when its own side has no hit points left to keep
FEWEST_ROUNDS, PACE = 0.17, 0.8  # it plans for so many rounds, and this share of those that its damage would need,
HOLDING_OUT = 6.0  # but for at most so many times those that its hit points would last
HOLDING, CONCENTRATING = 0.6, 0.8  # the same, for how long one caster keeps a spell up
LASTS, LASTS_HP = 1.55, 2.35  # and for how long an ally enjoys a boost
IN_MELEE = 0.73  # the share of the foes' melee damage that only the front rank can take

# A foe's threat is its damage at will, and these shares of what else it can do.
LIMITED, BESIDES, HINDERING = 0.33, 0.7, 0.08  # with uses or slots; for free or as a legend; by riders that hinder
FOCUS_STOPPED = 70  # the percent of that threat that counts in choosing a target, if it cannot act just now
FAILING_FOE, FAILING_ALLY = 40, 20  # below this percent of its hit points, it is the last to be hindered, or boosted

KILL = 0.86  # the rounds of a foe's damage that felling it saves
NEAR_KILL = 0.42  # how much of that a wound earns in proportion to its size. The rest goes by the square
SURE = 1.24  # a blow is trusted to kill if it averages so many times the hit points left
OVERKILL = 0.12  # so damage beyond them still counts a little
SPREAD, FEW_FOES = 0.88, 0.38  # a wound from an area counts for the first, less the second divided among the foes
AREA = 1.4  # harming several at once
REGROWING = 0.55  # a stray wound on one who regenerates
ON_SLEEPER = 0.39  # a blow that rouses
AT_MERCY = 3.0  # a melee weapon on the helpless, for one who would otherwise shoot
BURNING = 2.2  # the rounds of a fallen troll's damage that keeping it down saves
LINGERING = 1.85  # damage in later rounds, which costs no action

# How much of a hindrance counts.
STOPPED = 1.46  # if the foe cannot act
SLOWED, SLOWED_MANY = 0.2, 1.44  # if it has one action: the second is for the attacks that it loses
HAMPERED, UNROLLED = 0.7, 0.41  # if it only fights worse: the second is for one that rolls no attacks
ALREADY = 0.44  # on one that has a condition
ONE_FOE, RIDER = 0.72, 0.38  # on just one of several; and as a blow's rider
SOON_ROUSED = 0.32  # on the only one left, if the next blow would end it
REFUSED = 0.35  # on one who can choose to make the save, divided by the times that it can
EXPOSED = 0.25  # what being easier to hit adds to the damage that it takes
NEVER_SURE = 0.12  # added to its chance to shake the effect off in each round
POOL_SURE = 1.7  # how fast the chance that a pool of hit points reaches it grows with the margin
# It lasts at most so many times the rounds that a kill would take, so many more, and this share of the fight's.
LIFETIME, LIFE_LEAST, LIFE_LATER = 3.7, 0.42, 0.31
MOST_HINDRANCE, MOST_THREAT = 1.7, 0.7  # and is worth at most so much of the foe's hit points, and of its threat

HEALING, TEMPORARY = 0.85, 0.28  # a hit point healed, and the share of that for a temporary one
KEEPING_UP = 0.23  # more for each time that the patient deals the damage of the average ally
LEAST_DANGER = 0.26  # the share of healing that counts for one who is in no danger
RAISING, RAISED_HP, SOAKING = 1.1, 1.44, 0.36  # getting an ally up: for its damage, its hit points, and a foe's blows
STAYS_UP, STAYS_UP_HP = 1.85, 0.57  # for so many rounds, and this share of those that the healing would last
CURING = 0.43  # the share of the fight for which a cure frees an ally
BOOST, ENCHANTING = 1.13, 0.63  # a boost to an ally's attacks; and a magic weapon, against wards
GUARDING, GUARD_UNROLLED = 0.6, 0.15  # a boost to its defence: the second is against foes who roll no attacks

# The share of its best use that is lost by spending the last of something now, and how fast that falls with more left.
KEEP_HEAL, KEEP_DAMAGE, KEEP_HINDRANCE, PLENTY = 0.35, 0.25, 0.58, 3.2

# Margins for the quick guesses that rule options out. Wider ones cost time, and narrower ones miss good moves.
ROOM = 1.3
ROUGH_AREA, ROUGH_ONE, ROUGH_HINDRANCE = 0.95, 1.25, 1.35
ROUGH_HEALING, ROUGH_GUARD, ROUGH_BOOST = 1.05, 0.5, 0.75
