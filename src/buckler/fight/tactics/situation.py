"""How the fight stands, worked out once for each choice."""

from buckler.core.actions import Action
from buckler.core.driver import often
from buckler.core.flags import CANNOT_ACT, FALLEN, HELPLESS, NO_HEALING, OUT
from buckler.core.state import HEAL_HURT, NEVER_HEAL, Fight, Fighter, Side, Situation
from buckler.fight.budget import SLOT
from buckler.fight.ranks import FEW
from buckler.fight.tactics import weights

NEARBY = 12  # in a larger host, each weighs only about so many, so that a turn takes no longer

# An action `calls_for` some of these. It is weighed only if the moment allows them all.
NO_CONCENTRATION, PATIENT, WOUNDS, CLOSE_QUARTERS, STOPPED_ALLY = 1, 2, 4, 8, 16
SLOT_FROM, SLOT_OF, SLOT_AT_EITHER_END = 10, 20, 30  # then a bit for each level


@often
def is_needy(side: Side, member: Fighter) -> bool:
    hurt = (side.healing == HEAL_HURT) & (member.flags & OUT == 0) & (2 * member.hp <= member.max_hp)
    return hurt | (side.healing != NEVER_HEAL) & (member.flags & FALLEN != 0)


@often
def wants_healing(fighter: Fighter) -> bool:
    return (2 * fighter.hp <= fighter.max_hp) & (fighter.side.healing != NEVER_HEAL) & (fighter.flags & NO_HEALING == 0)


@often
def allowed_now(fighter: Fighter) -> int:
    side = fighter.side
    allowed = NO_CONCENTRATION * (fighter.concentrating == 0) | WOUNDS * wants_healing(fighter) | SLOT & ~fighter.spent
    allowed |= CLOSE_QUARTERS * ((fighter.foes.standing[0].flags & HELPLESS != 0) | (side.front == 0))
    if fighter.form.heals:
        needy = stopped = side.size > NEARBY
        for place in range(min(side.size, NEARBY)):
            member = side.members[place]
            needy |= is_needy(side, member)
            stopped |= (member.flags & CANNOT_ACT != 0) & (member.status == 0)
        allowed |= PATIENT * (needy | stopped) | STOPPED_ALLY * stopped
    levels = highest = 0
    for level in range(1, len(fighter.slots)):
        levels |= (fighter.slots[level] > 0) << level
        highest = level if fighter.slots[level] else highest
    extremes = 1 << highest | levels & -levels
    return allowed | ((2 << highest) - 1) << SLOT_FROM | levels << SLOT_OF | extremes << SLOT_AT_EITHER_END


@often
def size_up(fight: Fight, fighter: Fighter) -> None:
    """A fight is a race, so what a hit point or a round is worth goes by both sides' pace."""
    ours, theirs, now = fighter.side, fighter.foes, fight.situation
    allies, foes = min(ours.up, NEARBY), min(theirs.up, NEARBY)
    our_hp = our_threat = their_hp = their_threat = 1
    stopped = 0
    for place in range(min(ours.size, NEARBY)):  # as many each time, so that a processor guesses where it ends
        ally = ours.standing[place]
        our_hp += 100 * (ally.hp + ally.temp_hp) * (place < allies)
        our_threat += ally.form.threat * (place < allies)
    for place in range(min(theirs.size, NEARBY)):
        foe = theirs.standing[place]
        their_hp += 100 * foe.hp * (place < foes)
        their_threat += foe.form.threat * (place < foes)
        stopped += foe.form.threat * ((place < foes) & (foe.flags & CANNOT_ACT != 0))
    # Divisions are slow, so none of these waits for another.
    a_foe, an_ally, per_our_hp, per_their_threat = 1 / max(1, foes), 1 / max(1, allies), 1 / our_hp, 1 / their_threat
    now.foe_threat, now.foe_hp, now.ally_threat = their_threat * a_foe, their_hp * a_foe, our_threat * an_ally
    now.dealt, now.on_foe, hp_ratio = float(our_threat), our_threat * a_foe, their_hp * per_our_hp
    now.tough, now.lone = their_hp / (their_hp + our_threat * foes) - 0.5, a_foe - 0.5
    now.safe = our_hp / (our_hp + 3 * their_threat) - 0.5
    rate = weights.RATE_FOR_THREAT * our_threat * per_their_threat + weights.RATE_FOR_HP * hp_ratio
    now.rate = min(rate, weights.WINNING * hp_ratio, weights.MOST_RATE)
    rounds = min(weights.PACE * their_hp / our_threat, weights.HOLDING_OUT * our_hp * per_their_threat)
    now.rounds = weights.FEWEST_ROUNDS + rounds
    to_keep = weights.WORN + (1 - weights.WORN) * min(1.0, our_hp * ours.per_full_hp)
    now.sparing = now.rate * ((1 - weights.IDLE * stopped * per_their_threat) * to_keep)
    in_melee = weights.IN_MELEE * theirs.in_melee if ours.front else 0.0
    now.on_back = their_threat * (1 - in_melee) * an_ally
    now.on_front = now.on_back + their_threat * (in_melee / max(1, min(ours.front, NEARBY)))
    now.holding = min(now.rounds, weights.HOLDING + weights.CONCENTRATING * 100 * fighter.hp / blows_on(fight, fighter))
    now.kill = suited(now, weights.KILL) * now.sparing
    now.per_hp = 1 + now.kill * (their_threat / their_hp)
    telling = theirs.weaknesses != 0
    for reviver in theirs.revivers:
        telling |= reviver.flags & FALLEN != 0
    now.to_ceiling = 0.0 if telling else 1 / (now.per_hp * weights.ROOM)
    now.known = True


@often
def suited(now: Situation, percents: tuple[int, ...]) -> float:
    """A weight that goes by the kind of fight."""
    return 0.01 * max(0.0, percents[0] + percents[1] * now.tough + percents[2] * now.safe + percents[3] * now.lone)


def blows_between(fight: Fight, fighter: Fighter, ally: Fighter) -> int:
    """The threat of the foes whose turns come between the fighter's and the ally's. A host takes too long to count."""
    blows = between = 0
    next_round = False
    for place in range(len(fight.order) if len(fight.order) <= FEW else 0):
        each = fight.order[place]
        blows += each.form.threat * ((each.side is fighter.foes) & (each.flags & CANNOT_ACT == 0))
        between += blows * ((each is ally) - (each is fighter))
        next_round = (each is fighter) | next_round & (each is not ally)
    return between + blows * next_round


@often
def blows_on(fight: Fight, ally: Fighter) -> float:
    """The damage that it can expect in a round."""
    return fight.situation.on_back if ally.back else fight.situation.on_front


@often
def rounds_of(fight: Fight, action: Action) -> float:
    """How long its effect would matter."""
    return min(fight.situation.holding if action.concentration else fight.situation.rounds, action.estimate.longest)
