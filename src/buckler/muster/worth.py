"""Rough figures by which tactics weigh one move against another. No rule depends on them."""

from collections.abc import Sequence
from typing import TypedDict

from buckler.core.moves import ACTION, CHARGE, NO_SAVE, USUAL_FAILURES, Move, Outcome, Strike
from buckler.core.tags import PRONE, names_in

USUAL_HIT = 0.65
USUAL_BONUS = 5
USUAL_ROUNDS = 3
MOST_SWAY = 10_000  # so that no product of these figures overflows

# The percent of a round's damage that each costs its bearer, or gains it.
_HINDRANCE = {
    "slain": 130, "petrified": 130, "paralysed": 130, "stunned": 120, "asleep": 100, "incapacitated": 100,
    "surprised": 35, "restrained": 50, "blinded": 50, "frightened": 30, "poisoned": 30, "exposed": 25, "prone": 15,
    "grappled": 0, "invisible": -50, "slowed": 35, "weakened": 25, "charmed": 60, "swallowed": 30, "unhealable": 5,
    "looking away": 30,
}  # fmt: skip


class Worth(TypedDict):
    mean_damage: int
    charge: int
    mean_heal: int
    mean_temp_hp: int
    reliability: int
    usual_hit: int
    harm: int
    hindrance: int
    help: int


def sway(outcome: Outcome) -> float:
    """The percent of a round's damage that it costs its bearer over its life; negative when it helps."""
    die = (abs(outcome.bonus_die) + 1) / 2 * (outcome.bonus_die > 0 or -(outcome.bonus_die < 0))
    points = 8 * outcome.attack_bonus + 10 * outcome.damage_bonus + 5 * outcome.ac_bonus + 2 * outcome.save_bonus
    each_round = sum(_HINDRANCE[name] for name in names_in(outcome.conditions)) - points - 10 * die
    later = (*outcome.worse, *outcome.second_failure)
    return each_round * _rounds(outcome) + USUAL_FAILURES / 100 * sum(map(sway, later))


def _rounds(outcome: Outcome) -> float:
    if outcome.conditions == PRONE or outcome.ends_on_attack or outcome.second_failure:
        return 1
    return min(outcome.rounds or USUAL_ROUNDS, 1.8 if outcome.repeat_save else USUAL_ROUNDS)


def _lands(outcome: Outcome) -> float:
    return USUAL_FAILURES / 100 if outcome.save != NO_SAVE and outcome.first_save else 1


def _charge(strike: Strike) -> float:
    riders = [rider for rider in (*strike.extras, *strike.riders) if rider.when == CHARGE]
    pounce = sum(then.damage.mean for rider in riders if rider.follows_up for then in strike.follow_up)
    return USUAL_HIT * max(0, sum(rider.damage.mean for rider in riders) + pounce * USUAL_HIT * USUAL_FAILURES / 100)


def worth_of(strikes: Sequence[Strike], outcomes: Sequence[Outcome]) -> Worth:
    blows: list[tuple[float, float, int]] = []  # mean damage, the share of it that lands, and its kind
    effects = [(outcome, 1.0) for outcome in outcomes]
    seen: set[Outcome] = set()
    for strike in strikes:
        chance = min(0.95, max(0.2, USUAL_HIT + 0.03 * (strike.bonus - USUAL_BONUS)))
        blows.append((max(strike.least, strike.damage.mean), chance, strike.harm))
        riders = [
            r for r in (*strike.extras, *strike.riders) if r.when != CHARGE and not (r.once_per_turn and r in seen)
        ]
        effects += [(rider, chance) for rider in riders]
        seen.update(riders)
        if any(rider.follows_up and not rider.needs for rider in riders):
            blows += [(then.damage.mean, chance * chance, then.harm) for then in strike.follow_up]
    for outcome, chance in effects:
        lands = _lands(outcome)
        blows.append((max(0, outcome.damage.mean), chance * (lands + (1 - lands) * outcome.half / 2), outcome.harm))
        blows.append((max(0, outcome.each_turn.mean) * (_rounds(outcome) - 0.5), chance * lands, outcome.harm))
    damage = sum(mean for mean, _, _ in blows)
    swayed = sum(sway(outcome) * chance * _lands(outcome) for outcome, chance in dict(effects).items())
    return Worth(
        mean_damage=round(100 * damage),
        charge=round(100 * max(map(_charge, strikes), default=0)),
        mean_heal=round(100 * sum(max(0.01, outcome.heal.mean) for outcome in outcomes if outcome.heals)),
        mean_temp_hp=round(100 * sum(outcome.temp_hp.mean for outcome in outcomes)),
        reliability=round(100 * sum(mean * share for mean, share, _ in blows) / damage) if damage else 0,
        usual_hit=round(100 * blows[0][1]) if strikes else 100,
        harm=max(blows)[2] if blows else 0,
        hindrance=min(max(0, round(swayed)), MOST_SWAY),
        help=min(max(0, round(-swayed)), MOST_SWAY),
    )


def worthwhile(moves: list[Move], back: bool) -> tuple[Move, ...]:
    """The moves that tactics need consider: not a bow in the front rank, nor a weapon that is simply worse."""

    def is_plain(move: Move) -> bool:
        weapons = move.only_attacks and not any(strike.spell for strike in move.strikes)
        return weapons and move.cost == ACTION and move.supply < 0 and not (move.slot or move.needs)

    plain = [move for move in moves if is_plain(move) and move.strikes]
    fitting = [move for move in plain if move.ranged == back or (move is moves[0] and not back)] or plain
    kept: dict[tuple[int, int], Move] = {}
    for move in sorted(fitting, key=lambda move: -move.mean_damage * move.reliability):
        kept.setdefault((move.harm, move.conditions), move)
    return tuple(move for move in moves if move in kept.values() or (not is_plain(move)))
