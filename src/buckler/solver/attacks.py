"""The odds of one attack, as a fight stands."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from buckler.core.actions import CRITICAL, GLANCING, HIT, MISS, Attack
from buckler.core.driver import Question
from buckler.core.events import ON_MISS
from buckler.core.state import Fight, Fighter
from buckler.fight.attack import aim, fire_with_riders, roll_to_hit
from buckler.solver.explorer import Branches, Explorer, exploring
from buckler.solver.stages import Spread, sizes_for_armor, then, wounds
from buckler.solver.states import AS_IT_STANDS, Mode, within


class Pick(NamedTuple):
    option: int
    name: str
    usual: bool


@dataclass(frozen=True)
class DefenceOdds:
    used: float  # the chance that the target's tactic picks it
    stops: float  # the chance that the attack fails, were this always picked


@dataclass(frozen=True)
class AttackOdds:
    """Damage is not capped by the hit points left, and counts temporary ones. It leaves out what follows a hit."""

    name: str
    hit: float  # it gets past AC or defence, criticals included
    critical: float
    glancing: float  # it misses, yet strikes a shield
    hurts: float  # it takes at least one hit point
    drops: float  # it takes all that are left
    mean_damage: float
    mean_wear: float
    damage: dict[int, float]  # the chance of each loss of hit points, misses included
    wear: dict[int, float]  # and of durability
    defences: dict[str, DefenceOdds]  # those that the target may choose among


def mean_of(chances: dict[int, float]) -> float:
    return sum(number * chance for number, chance in chances.items())


def attack_odds(fight: Fight, attacker: Fighter, target: Fighter, strike: Attack, defences: bool = True) -> AttackOdds:
    """The fight is left unchanged. Trying `defences` that the target would not choose is most of the work."""
    with exploring(fight) as explorer:
        return odds_from(explorer, {(None, AS_IT_STANDS): 1.0}, attacker, target, strike, defences)


def odds_from(
    explorer: Explorer, start: Spread, attacker: Fighter, target: Fighter, attack: Attack, defences: bool
) -> AttackOdds:
    standing = target.hp + target.temp_hp
    contested = _contests(explorer, start, attacker, target, attack, defences)
    damage: defaultdict[int, float] = defaultdict(float)
    wear: defaultdict[int, float] = defaultdict(float)
    blows: defaultdict[tuple[int, Mode], float] = defaultdict(float)
    for (result, after), share in (usual := _usual(contested)).items():
        if result == MISS:
            for (amount, _), chance in explorer.outcomes(after, _graze, attacker, target).items():
                damage[amount] += share * chance
                wear[0] += share * chance
        else:
            for blow, chance in sizes_for_armor(explorer, after, attacker, target).items():
                blows[blow] += share * chance
    for (worn, wound), share in _wounds(explorer, blows, attacker, target).items():
        damage[wound] += share
        wear[worn] += share
    return AttackOdds(
        name=attack.name,
        hit=_chance_of(usual, HIT, CRITICAL),
        critical=_chance_of(usual, CRITICAL),
        glancing=_chance_of(usual, GLANCING),
        hurts=min(1.0, sum((chance for wound, chance in damage.items() if wound), 0.0)),
        drops=min(1.0, sum((damage[wound] for wound in damage if wound and wound >= standing), 0.0)),
        mean_damage=mean_of(damage),
        mean_wear=mean_of(wear),
        damage=dict(sorted(damage.items())),
        wear=dict(sorted(wear.items())),
        defences=_defences(contested),
    )


def hit_from(explorer: Explorer, start: Spread, attacker: Fighter, target: Fighter, attack: Attack) -> float:
    """The `hit` of those odds, without the damage, which is most of the work."""
    return _chance_of(_usual(_contests(explorer, start, attacker, target, attack, False)), HIT, CRITICAL)


def _usual(contested: Spread) -> Spread:
    """The results when the target keeps to its tactic."""
    usual: defaultdict[tuple[int, Mode], float] = defaultdict(float)
    for ((result, pick), after), share in contested.items():
        if not pick or pick.usual:
            usual[result, after] += share
    return usual


def _chance_of(usual: Spread, *results: int) -> float:
    return min(1.0, sum(sum((share for (end, _), share in usual.items() if end == each), 0.0) for each in results))


def _graze(fight: Fight, attacker: Fighter, target: Fighter) -> int:
    """What features make a miss do."""
    before = target.hp + target.temp_hp
    fire_with_riders(fight, ON_MISS, attacker, target)
    return max(0, before - target.hp - target.temp_hp)


def _wounds(explorer: Explorer, blows: Spread, attacker: Fighter, target: Fighter) -> dict[tuple[int, int], float]:
    """The chance of each pair of wear and wound. Blows that armor cannot tell apart are explored once."""
    armor, reads = explorer.cells.cell(target, "durability"), frozenset[int]()
    while True:
        alike: defaultdict[tuple[int, Mode], float] = defaultdict(float)
        for (size, mode), share in blows.items():
            alike[size, within(mode, reads)] += share
        found: defaultdict[tuple[int, int], float] = defaultdict(float)
        explorer.reads = set(reads)
        for blow, share in alike.items():
            ends, _ = wounds(explorer, attacker, target, blow, explorer.cells.value(blow[1], armor))
            for end, chance in ends.items():
                found[end] += share * chance
            more = frozenset(explorer.reads - reads)
            if more and any(within(mode, more) for _, mode in blows):
                break
            reads = frozenset(explorer.reads)
        else:
            return found
        reads = frozenset(explorer.reads)


def _contests(
    explorer: Explorer, start: Spread, attacker: Fighter, target: Fighter, attack: Attack, every: bool
) -> Spread:
    """Run the contest, perhaps with `every` answer to the first question of its own, each at full weight."""
    picks: list[Pick] = []

    def try_each(question: Question, allowed: int, usual: int) -> int:
        if picks or explorer.fight.event.depth:
            return usual
        option = explorer.branch(_options(len(question.options), allowed))
        picks.append(Pick(option, question.options[option], option == usual))
        return option

    def stage(fight: Fight) -> tuple[int, Pick | None]:
        return roll_to_hit(fight, attacker, target), picks.pop() if picks else None

    aimed = then(explorer, start, aim, attacker, target, attack)
    explorer.chooser = try_each if every else None
    contested = then(explorer, aimed, stage)
    explorer.chooser = None
    return contested


def _defences(contested: Spread) -> dict[str, DefenceOdds]:
    ends = [(result < HIT, pick, chance) for ((result, pick), _), chance in contested.items()]
    return {
        name: DefenceOdds(
            used=sum((chance for _, pick, chance in ends if pick == (option, name, True)), 0.0),
            stops=sum((chance for failed, pick, chance in ends if failed and (not pick or pick.name == name)), 0.0),
        )
        for option, name in sorted({pick[:2] for _, pick, _ in ends if pick})
    }


@cache
def _options(count: int, allowed: int) -> Branches:
    return [(option, 1.0) for option in range(count) if allowed >> option & 1]
