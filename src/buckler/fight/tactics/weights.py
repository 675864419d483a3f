"""The figures in tactics that reasoning does not settle. They were fitted by simulation, to win close fights."""

# A side's hit point is worth more of its foes' the more damage it deals than they, and the more hp they have than it.
RATE_FOR_THREAT, RATE_FOR_HP, MOST_RATE = 0.42, 0.64, 6.8
WINNING = 3.0  # and at most so many times the latter, so that little is spent on a fight that is won
IDLE = 0.67  # stopping a foe is worth so much less when all the others are stopped,
WORN = 0.74  # and only this share when its own side has no hit points left to keep
FEWEST_ROUNDS, PACE = 0.055, 1.23  # it plans for so many rounds, and so many times those that its damage would need,
HOLDING_OUT = 7.6  # but for at most so many times those that its hit points would last
HOLDING, CONCENTRATING = 0.62, 0.52  # the same, for how long one caster keeps a spell up
LASTS, LASTS_HP = 2.1, 3.4  # and for how long an ally enjoys a boost
IN_MELEE = 0.82  # the share of the foes' melee damage that only the front rank can take

# A foe's threat is its damage at will, and these shares of what else it can do.
LIMITED, BESIDES, HINDERING = 0.33, 0.7, 0.08  # with uses or slots; for free or as a legend; by riders that hinder
FOCUS_STOPPED = 70  # the percent of that threat that counts in choosing a target, if it cannot act just now,
FOCUS_CONCENTRATING = 100  # and what is added if a blow might end its spell

# A row of four goes by the kind of fight: a percent, and what tough foes, a safe side and a lone foe add to it.
KILL = 119, 35, 145, 105  # the rounds of a foe's damage that felling it saves
NEAR_KILL = 0.27  # how much of that a wound earns in proportion to its size. The rest goes by the square
SURE = 1.08  # a blow is trusted to kill if it averages so many times the hit points left
OVERKILL = 0.13  # so damage beyond them still counts a little
SPREAD, FEW_FOES = 0.71, 0.26  # a wound from an area counts for the first, less the second divided among the foes
AREA = 1.5  # harming several at once
REGROWING = 0.49  # a stray wound on one who regenerates
ON_SLEEPER = 0.23  # a blow that rouses
AT_MERCY, EASIER = 3.6, 1.3  # a melee weapon on the helpless, for one who would shoot; in 3.5 it only hits more often
BURNING = 1.8  # the rounds of a fallen troll's damage that keeping it down saves
LINGERING = 283, 480, 280, 75  # damage in later rounds, which costs no action

# How much of a hindrance counts.
STOPPED = 124, -135, -110, 40  # if the foe cannot act
SLOWED, SLOWED_MANY = 0.19, 0.78  # if it has one action: the second is for the attacks that it loses
HAMPERED = 62, 90, -135, 80  # if it only fights worse,
UNROLLED = 0.58  # and the share of that for one that rolls no attacks
WOUNDED = 0.6  # the share that is lost as it nears 0 hit points, since allies will go for it
ALREADY = 0.27  # on one that has a condition
ONE_FOE, RIDER = 0.65, 0.32  # on just one of several; and as a blow's rider
SOON_ROUSED = 0.49  # on the only one left, if the next blow would end it
REFUSED = 0.35  # on one who can choose to make the save, divided by the times that it can
EXPOSED = 0.15  # what being easier to hit adds to the damage that it takes
NEVER_SURE = 0.085  # added to its chance to shake the effect off in each round
POOL_SURE = 1.6  # how fast the chance that a pool of hit points reaches it grows with the margin
# It lasts at most so many times the rounds that a kill would take, so many more, and this share of the fight's.
LIFETIME, LIFE_LEAST, LIFE_LATER = 4.8, 0.5, 0.32
MOST_HINDRANCE, MOST_THREAT = 1.7, 0.48  # and is worth at most so much of the foe's hit points, and of its threat

HEALING = 72, -55, -25, -5  # a hit point healed,
TEMPORARY = 0.19  # and the share of that for a temporary one
KEEPING_UP, HEALER = 0.2, 0.34  # more for each time that the patient deals the average ally's damage, and if it heals
LEAST_DANGER = 0.34  # the share of healing that counts for one who is in no danger
RAISING = 144, 55, -150, 10  # getting an ally up: for its damage,
RAISED_HP, SOAKING = 1.49, 0.43  # for its hit points, and for a foe's blows
STAYS_UP, STAYS_UP_HP = 2.0, 0.39  # for so many rounds, and this share of those that the healing would last
FELLED_AGAIN = 0.87  # the share of those that is lost if foes will fell it before its next turn
CURING = 0.7  # the share of the fight for which a cure frees an ally
BOOST, ENCHANTING = 0.86, 0.55  # a boost to an ally's attacks; and a magic weapon, against wards
GUARDING, GUARD_UNROLLED = 0.49, 0.1  # a boost to its defence: the second is against foes who roll no attacks

# The share of its best use that is lost by spending the last of something now, and how fast that falls with more left.
KEEP_HEAL, KEEP_DAMAGE, KEEP_HINDRANCE, PLENTY = 0.59, 0.25, 0.47, 3.3

# Margins for the quick guesses that rule options out. Wider ones cost time, and narrower ones miss good moves.
ROOM = 1.3
ROUGH_AREA, ROUGH_ONE, ROUGH_HINDRANCE = 0.68, 1.25, 1.35
ROUGH_HEALING, ROUGH_GUARD, ROUGH_BOOST = 1.05, 0.5, 0.75
