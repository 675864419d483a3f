"""The three ways of measuring a match-up, each as a job for the bench."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean, median

from buckler import limits
from buckler.creatures import Creature
from buckler.dice import Pool, Throw
from buckler.errors import BucklerError, quoted
from buckler.fight.rests import NO_REST, SHORT
from buckler.lab.bench import Figures, check_for_stop
from buckler.lab.figures import FIGURES, MeasureName
from buckler.lab.prepared import Totals, run_days
from buckler.play import play_day
from buckler.play.log import Log
from buckler.rulesets import RuleSet
from buckler.setup import Stage, set_up_fight
from buckler.solver.lineup import drawn_up
from buckler.solver.results import opening_attack, opening_hit

PLAYED_ROUNDS = 10  # dice are counted over no more than these, so that stalemates do not swamp the count
RESTS = (NO_REST, SHORT, SHORT, NO_REST)  # after each fight of a day
FIGHTS_A_DAY = len(RESTS)
OF_MEMBERS = "dealt", "hp_lost", "dropped"  # a run's, for each of the first side, as in "dealt 0"


class _Unread(Log):
    def thrown(self, pool: Pool, throws: Sequence[Throw]) -> None:
        pass

    def rolled(self, count: int, sides: int, keep: int, faces: Sequence[int]) -> None:
        pass

    def note(self, template: str, values: Sequence[object]) -> None:
        pass


@dataclass(frozen=True, eq=False)
class Bout:
    """One match-up under one rule set."""

    first: Sequence[Creature]
    second: Sequence[Creature]
    rules: RuleSet
    measure: MeasureName
    fights: int
    seed: int
    later: Sequence[Sequence[Creature]] = ()  # the foes in the rest of a day
    only_hit: bool = False  # of the figures of one attack

    @property
    def key(self) -> Hashable:
        sides = tuple(tuple(map(id, side)) for side in (self.first, self.second, *self.later))
        return sides, self.rules.fingerprint, self.measure, self.fights, self.seed, self.only_hit

    @property
    def subject(self) -> Hashable:
        """Fights are compiled, and so run well on threads. A system from outside may be known only here."""
        if self.measure != "attack" or self.rules.outside:
            return None
        pair = self.first[0], self.second[0]
        return tuple(map(id, [each for each in pair if not each.is_character] or pair))

    def run(self) -> Figures:
        return {"fights": self._fights, "attack": self._attack, "dice": self._dice}[self.measure]()

    def _totals(self) -> Totals:
        if not 1 <= self.fights <= limits.FIGHTS:
            raise BucklerError(
                f"The number of fights should be from 1 to {limits.FIGHTS:,}, not {quoted(self.fights)}."
            )
        stages = [Stage("", foes, rest) for foes, rest in zip((self.second, *self.later), RESTS, strict=False)]
        return run_days(self.first, stages, self.rules, self.fights, self.seed, check_for_stop)

    def _fights(self) -> Figures:
        totals = self._totals()
        won, _, stalemates = endings = [*map(sum, zip(*totals.endings, strict=True))]
        dropped, lost, left, worn = (
            sum(totals.tally(name)) for name in ("dropped", "hp_lost", "hp_left", "armor_lost")
        )
        a_fight = {"win": won, "stalemate": stalemates, "rounds": totals.rounds, "dropped": dropped}
        figures = {name: total / sum(endings) for name, total in a_fight.items()}
        figures |= {"hp_lost": lost / (lost + left), "armor_lost": worn / sum(endings)}
        for name in OF_MEMBERS:
            each = enumerate(totals.tally(name))
            figures |= {f"{name} {place}": total / self.fights for place, total in each}
        if self.later:
            figures["cleared"] = totals.endings[-1][0] / self.fights
            suits = zip(self.first, totals.tally("armor_lost"), totals.durability, strict=True)
            shares = [wear / whole / self.fights for each, wear, whole in suits if whole and each.rank != "back"]
            figures |= {"armor_worn": fmean(shares)} if shares else {}
        return figures

    def _attack(self) -> Figures:
        target = self.second[0]
        fight, _ = drawn_up(self.first[0], target, self.rules)
        if self.only_hit:
            return {"hit": opening_hit(fight)}
        odds, wearer = opening_attack(fight, 0, defences=False), fight.listed[1]
        damage, wear = odds.mean_damage, odds.mean_wear
        swings = target.hp / damage if damage else inf
        if wear and (to_ruin := wearer.durability / wear) < swings:
            wearer.durability = 0
            after = opening_attack(fight, 0, defences=False).mean_damage
            swings = to_ruin + (target.hp - to_ruin * damage) / after if after else inf
        return {
            "hit": odds.hit,
            "hurts": odds.hurts,
            "damage": damage,
            "wear": wear,
            "hit_damage": damage / odds.hit if odds.hit else 0,
            "hit_wear": wear / odds.hit if odds.hit else 0,
            "swings": swings,
            "durability": wearer.full_durability,
        }

    def _dice(self) -> Figures:
        rules = self.rules.changed({"max_rounds": min(PLAYED_ROUNDS, self.rules.settings.max_rounds)})
        rounds = rolls = dice = 0
        for number in range(self.fights):
            check_for_stop()
            day = set_up_fight(self.first, self.second, rules)
            day.encounters[0].fight.silent = True
            played = play_day(day, self.seed, number, _Unread())
            rounds, rolls, dice = rounds + played.rounds, rolls + played.rolls, dice + played.dice
        return {"rolls": rolls / rounds, "dice": dice / rounds}


def outcome(figures: Figures) -> float:
    """The share of days cleared, or of single fights won."""
    return figures.get("cleared", figures["win"])


def overall(results: Sequence[Figures], baseline: Sequence[Figures]) -> Figures:
    """Several match-ups as one: the mean of each figure, the median of their lengths, and the mean of their gaps."""
    names = [*(name for name in results[0] if name in FIGURES), *["armor_worn"] * ("cleared" in results[0])]
    figures = {name: fmean([result[name] for result in results if name in result] or [0]) for name in names}
    if "win" in figures:
        pairs = list(zip(results, baseline, strict=True))
        figures["length"] = median(ours["rounds"] / usual["rounds"] for ours, usual in pairs)
        figures["gap"] = fmean(abs(outcome(ours) - outcome(usual)) for ours, usual in pairs)
    return figures
