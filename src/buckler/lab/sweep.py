"""Sweeps: a match-up, or the usual encounters, measured at every point of a grid under each rule set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, get_args

from buckler.creatures import Creature
from buckler.creatures.derived import routine
from buckler.creatures.gear import SUITS
from buckler.creatures.omissions import understated
from buckler.creatures.spells import not_modelled
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.lab.axes import Axis, parse_axes, with_values
from buckler.lab.bench import Bench
from buckler.lab.comparison import names_apart
from buckler.lab.edits import NO_SECOND_WEAPON, STYLES, USUAL_WEAPONS, edited_side
from buckler.lab.encounters import KINDS, Drawing, Encounter, Strengths, monsters
from buckler.lab.figures import FIGURES, OF_DAYS, SHARES, MeasureName
from buckler.lab.jobs import FIGHTS_A_DAY, Bout
from buckler.lab.parties import Party, mixed_parties, party_levels
from buckler.lab.sweep_result import ALL, MEMBER, Point, Row, Sweep, SweepResult, seats_of
from buckler.library import read_side
from buckler.library.names import key_for
from buckler.play import checked_seed
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_each
from buckler.schema import key_of
from buckler.systems import BASELINE
from buckler.systems.study import Study

__all__ = ["ALL", "SIDES", "Lab", "Sweep", "load_with_baseline", "measure_of"]

SIDES = ("first", "second")
MOST_BOUTS = 200_000

Edits = tuple[tuple[str, str], ...]


def measure_of(show: Sequence[str], measure: str | None) -> tuple[MeasureName, list[str]]:
    """The measure that gives these figures, and their names as the lab spells them."""
    names = list(dict.fromkeys(key_of(name) for text in show for name in text.split(",") if name.strip()))
    for name in names:
        if name not in FIGURES:
            raise BucklerError(f"--show: there is no figure {quoted(name)}.{did_you_mean(name, FIGURES)}")
    known: tuple[MeasureName, ...] = get_args(MeasureName)
    if measure and key_of(measure) not in known:
        raise BucklerError(f"--measure: {quoted(measure)} is not known.{did_you_mean(measure, known)}")
    wanted = [each for each in known if each in (key_of(measure), *(FIGURES[name].measure for name in names))]
    if len(wanted) > 1:
        raise BucklerError(f"One sweep measures one thing, but this asks for {' and '.join(wanted)}. Run one for each.")
    return (wanted or known)[0], names


def load_with_baseline(rules: Sequence[str | RuleSet], settings: Mapping[str, Any]) -> list[RuleSet]:
    """The baseline, then the others, each with a name of its own."""
    every = load_each([BASELINE, *rules], settings)
    distinct = [each for place, each in enumerate(every) if each not in every[:place]]
    return [replace(each, name=name) for each, name in zip(distinct, names_apart(distinct), strict=True)]


@dataclass
class Lab:
    """Runs sweeps of one edition on a bench, reading and changing each side only once."""

    bench: Bench
    edition: str = "5e"
    strengths: Strengths = field(default_factory=Strengths)
    files: Mapping[str, RuleSet] = field(default_factory=dict)  # house rules that are not on disk, by a file's name
    _sides: dict[tuple[tuple[str, ...], Edits, Study | None], list[Creature]] = field(default_factory=dict)
    _drawings: dict[tuple[int, tuple[str, ...]], Drawing] = field(default_factory=dict)
    _not_modelled: dict[int, list[str]] = field(default_factory=dict)  # by the id of one of those sides' creatures

    @cached_property
    def monsters(self) -> dict[str, Creature]:
        return {key_for(monster.name): monster for monster in monsters(self.edition)}

    def rulesets(self, names: Sequence[str], settings: Mapping[str, Any]) -> list[RuleSet]:
        return load_with_baseline([self.files.get(name, name) for name in names], settings)

    def drawing(self, among: Sequence[Creature], seed: int, party: Sequence[str] = ()) -> Drawing:
        own = [Party(tuple(party), self.side(party))] if party else []
        return Drawing(
            self.bench, among, lambda chance: own or mixed_parties(self.edition, chance), seed, self.strengths
        )

    def encounters(self, count: int, seed: int, party: Sequence[str] = (), days: bool = False) -> list[Encounter]:
        if (key := (seed, tuple(party))) not in self._drawings:
            self._drawings[key] = self.drawing(list(self.monsters.values()), seed, party)
        drawn = self._drawings[key].take(count, days)
        for each in drawn:
            for words, side in ((each.party.words, each.party.members), *zip(each.words, each.foes, strict=True)):
                self._sides.setdefault((words, (), None), list(side))
        return drawn

    def _drawn_for(self, sweep: Sweep) -> list[Encounter]:
        return self.encounters(sweep.days or sweep.encounters, sweep.seed, sweep.party, bool(sweep.days))

    def side(self, words: Sequence[str], edits: Edits = (), study: Study | None = None) -> list[Creature]:
        key = tuple(words), edits, study if "style" in dict(edits) else None  # no other edit goes by the system
        if key not in self._sides:
            earlier = self.side(words, edits[:-1], study) if edits else None
            self._sides[key] = edited_side(earlier, *edits[-1], study) if earlier else read_side(words, self.edition)
        return self._sides[key]

    def learn(self, words: Sequence[str], side: Sequence[Creature]) -> bool:
        """Have these words mean this side, unless they already mean another."""
        return self._sides.setdefault((tuple(words), (), None), list(side)) == list(side)

    def _rows(self, sweep: Sweep, axes: list[Axis], rulesets: list[RuleSet]) -> list[Row]:
        """Each with its bouts, which are yet to be run."""
        rows: list[Row] = []
        drawn = [] if sweep.first else self._drawn_for(sweep)
        changed: dict[tuple[str, Edits], RuleSet] = {}
        for values in product(*(axis.values for axis in axes)):
            point = dict(zip((axis.key for axis in axes), values, strict=True))
            of_sides = {k: v for k, v in point.items() if not any(r.has(k) for r in rulesets)}
            member = of_sides.get(MEMBER)
            for ruleset in rulesets:
                pairs = self._matchups(sweep, drawn, of_sides, ruleset.system.study)
                key = ruleset.name, tuple((k, v) for k, v in point.items() if ruleset.has(k))
                if key not in changed:
                    changed[key] = with_values(ruleset, dict(key[1]))
                shown = {axis.key: point[axis.key] for axis in axes if axis.varies}
                how = changed[key], sweep.measure, sweep.fights_each, sweep.seed
                bouts = [Bout(first, second, *how, later, sweep.only_hit) for first, second, *later in pairs]
                rows.append(Row(shown, ruleset.name, {}, [], _with_member(member, bouts), member or ""))
        return rows

    def begin(self, sweep: Sweep, loaded: Sequence[RuleSet] = ()) -> None:
        """Have the bench start on a sweep that will be asked for later."""
        if self.bench.spare_cores:
            self.bench.begin([bout for row in self._rows(sweep, *self._plan(sweep, loaded)) for bout in row.bouts])

    def sweep(self, sweep: Sweep, label: str = "Sweep", loaded: Sequence[RuleSet] = ()) -> SweepResult:
        """`loaded` is its `rulesets`, for a caller that makes many sweeps of them."""
        sweep = replace(sweep, seed=checked_seed(sweep.seed))
        if sweep.fights_each < 1:
            raise BucklerError(f"The number of fights should be at least 1, not {sweep.fights}.")
        axes, rulesets = self._plan(sweep, loaded)
        rows = self._rows(sweep, axes, rulesets)
        bouts = [bout for row in rows for bout in row.bouts]
        results = iter(self.bench.run(bouts, label))
        rows = [row._replace(each=[next(results) for _ in row.bouts]) for row in rows]
        rows = [row.against(rows[n - n % len(rulesets)].each) for n, row in enumerate(rows)]
        every = {id(each): each for b in bouts for side in (b.first, b.second, *b.later) for each in side}.values()
        fought = every if sweep.measure != "attack" else ()
        self._not_modelled |= {id(each): not_modelled(each) for each in fought if id(each) not in self._not_modelled}
        missing = {each.name: gaps for each in fought if (gaps := self._not_modelled[id(each)])}
        used = {id(bout.rules): bout.rules for bout in bouts}.values()
        caveats = list(filter(None, dict.fromkeys(ruleset.caveat for ruleset in used)))
        caveats += [NO_SECOND_WEAPON] * any(NO_SECOND_WEAPON in each.no_effect for each in every)
        if sweep.first and sweep.second and sweep.measure != "attack":
            caveats += [side.text for side in understated(bouts[0].first, bouts[0].second)]
        idle = {axis.key: names for axis in axes if (names := _unmoved_by(axis, rulesets, rows))}
        return SweepResult(sweep, axes, [ruleset.name for ruleset in rulesets], rows, caveats, missing, idle, bouts)

    def _plan(self, sweep: Sweep, loaded: Sequence[RuleSet]) -> tuple[list[Axis], list[RuleSet]]:
        if sweep.measure == "attack" and not sweep.first:
            raise BucklerError("to measure one attack, name an attacker and a target, as in: fighter-3 vs ogre")
        if sweep.party and sweep.first:
            raise BucklerError("--party is for the drawn encounters. With two sides, name the party as the first.")
        if sweep.days and sweep.measure != "fights":
            raise BucklerError(f"--days measures whole fights, not {sweep.measure}. Leave one out.")
        if not sweep.days and (daily := [name for name in sweep.show if name in OF_DAYS]):
            raise BucklerError(f"--show: {daily[0]} is a figure of whole days. Add --days.")
        whole = [f"{name}={ALL}" for name in SIDES if [key_of(word) for word in getattr(sweep, name)] == [ALL]]
        axes = parse_axes([*whole, *sweep.vary])
        by_member = any(axis.key == MEMBER for axis in axes)
        if by_member and sweep.measure != "fights":
            raise BucklerError(f"--vary {MEMBER} is for whole fights, not {sweep.measure}. Leave one out.")
        axes += [Axis(MEMBER, (ALL,))] * (not by_member and any(name in SHARES for name in sweep.show))
        if Axis(MEMBER, (ALL,)) in axes and any(axis.key == "first" for axis in axes):
            raise BucklerError(f"The first side varies, so say whose share to show: --vary {MEMBER}=CLASS.")
        axes = [self._filled(axis, sweep) for axis in axes]
        rulesets = [*loaded] or self.rulesets(sweep.rules or SYSTEM_NAMES, sweep.settings)
        own = [axis.key for axis in axes if any(each.has(axis.key) for each in rulesets)]
        if not sweep.rules and (kept := [each for each in rulesets[1:] if all(map(each.has, own))]):
            rulesets = [rulesets[0], *kept]
        special = ("level", MEMBER, *(SIDES if sweep.first else ["kind"]))
        for axis in axes:
            if axis.key in SIDES and not sweep.first:
                raise BucklerError(f"--vary {axis.key} needs two sides, as in: party-3 vs ogre")
            if axis.key not in (*own, *special) and not axis.key.startswith(("first.", "second.")):
                settings = [name for each in rulesets for name in type(each.settings).model_fields]
                of_sides = [f"{side}.{axis.key}" for side in SIDES if axis.key in _CREATURE_KEYS]
                hint = (
                    f" Say whose: {' or '.join(of_sides)}."
                    if of_sides
                    else did_you_mean(axis.key, [*settings, *special])
                )
                hint = hint or " `buckler sweep --help` lists what can vary."
                raise BucklerError(f"--vary: {quoted(axis.key)} is not a setting of these rules.{hint}")
        size = (
            prod(len(axis.values) for axis in axes)
            * len(rulesets)
            * (1 if sweep.first else sweep.days or sweep.encounters)
        )
        if size > MOST_BOUTS:
            raise BucklerError(f"This sweep has {size:,} match-ups to run: the limit is {MOST_BOUTS:,}. Vary less.")
        return axes, rulesets

    def _filled(self, axis: Axis, sweep: Sweep) -> Axis:
        """With `all` spelt out."""
        if [key_of(value) for value in axis.values] != [ALL]:
            return axis
        if axis.key in SIDES:
            attacks = sweep.measure == "attack" and axis.key == "first"
            able = {name: each for name, each in self.monsters.items() if not attacks or routine(each)}
            self._sides |= {((name,), (), None): [each] for name, each in able.items()}
            return Axis(axis.key, tuple(able))
        drawn = () if sweep.first or axis.key not in ("level", "kind", MEMBER) else self._drawn_for(sweep)
        if axis.key == MEMBER:
            sides = [each.party.members for each in drawn] or [self.side(sweep.first)]
            # A ready-made character's name has its level in it.
            by_name = (sweep.first or sweep.party) and not any("level" in text.lower() for text in sweep.vary)
            names = {each.name if by_name else each.class_ or each.name for side in sides for each in side}
            return Axis(MEMBER, tuple(sorted(names)))
        levels = sorted({each.party.level for each in drawn}) or party_levels(self.edition)
        kinds = [kind for kind in KINDS if any(each.kind == kind for each in drawn)]
        every = {
            "level": map(str, levels), "kind": kinds, "armor": ("none", *SUITS),
            "weapon": USUAL_WEAPONS, "style": STYLES,
        }  # fmt: skip
        return Axis(axis.key, tuple(every.get(axis.key.rpartition(".")[2], axis.values)))

    def _matchups(self, sweep: Sweep, drawn: list[Encounter], point: Point, study: Study) -> list[list[list[Creature]]]:
        """Each is the first side, and then its foes in each fight."""

        def edits(side: str) -> Edits:
            given = [(key.partition(".")[2], value) for key, value in point.items() if key.startswith(f"{side}.")]
            return tuple(sorted(given, key=lambda edit: edit[0] != "level"))  # a new level is a new creature

        if not sweep.first:
            level, kind = point.get("level"), point.get("kind") and key_of(point["kind"])
            chosen = [each for each in drawn if level in (None, str(each.party.level)) and kind in (None, each.kind)]
            if not chosen:
                levels = ",".join(map(str, sorted({each.party.level for each in drawn})))
                wanted = " and ".join(f"{key} {quoted(point[key])}" for key in ("level", "kind") if key in point)
                raise BucklerError(
                    f"No encounter has {wanted}. Levels are {levels}; kinds are {','.join(KINDS)}."
                    + " To change your party's level, vary first.level." * bool(sweep.party and level)
                )
            ours, theirs = map(edits, SIDES)
            return [
                [self.side(each.party.words, ours, study), *(self.side(words, theirs, study) for words in each.words)]
                for each in chosen
            ]
        words = [[point[side]] if side in point else getattr(sweep, side) for side in SIDES]
        levelled = ["level" in point and all(each.is_character for each in self.side(side)) for side in words]
        if "level" in point and not any(levelled):
            raise BucklerError("--vary level: neither side is of characters. Try first.hit_dice or first.hp.")
        first, second = (
            self.side(words[n], ((("level", point["level"]),) if levelled[n] else ()) + edits(side), study)
            for n, side in enumerate(SIDES)
        )
        if sweep.measure == "attack" and len({*map(id, first)}) + len({*map(id, second)}) > 2:
            raise BucklerError("one attack is between two creatures. Name one on each side, as in: fighter-3 vs ogre")
        return [[first, *[second] * (FIGHTS_A_DAY if sweep.days else 1)]]


def _with_member(member: str | None, bouts: list[Bout]) -> list[Bout]:
    if chosen := [bout for bout in bouts if member is None or seats_of(member, bout.first)]:
        return chosen
    names = sorted({each.class_ or each.name for bout in bouts for each in bout.first})
    raise BucklerError(
        f"--vary {MEMBER}: the first side has no {quoted(member)} at some point, only {', '.join(names)}. "
        "Name one of those, or if the parties are drawn, draw more encounters or days."
    )


def _unmoved_by(axis: Axis, rulesets: list[RuleSet], rows: list[Row]) -> list[str]:
    """The rule sets under which an axis changes no figure. The baseline is not expected to have a setting."""
    is_setting = any(each.has(axis.key) for each in rulesets)
    owner = next((name for name in SYSTEM_NAMES if axis.key.partition(".")[2].startswith(f"{key_of(name)}.")), None)
    names = []
    for place, ruleset in enumerate(rulesets):
        own = rows[place :: len(rulesets)]
        elsewhere = [tuple(value for key, value in row.point.items() if key != axis.key) for row in own]
        outcomes = {(rest, repr(row.each), row.member) for rest, row in zip(elsewhere, own, strict=True)}
        if is_setting and not ruleset.has(axis.key):
            names += [ruleset.name] * bool(place)
        elif owner not in (None, ruleset.system_name) or (axis.varies and len(outcomes) == len(set(elsewhere))):
            names.append(ruleset.name)
    return names


_CREATURE_KEYS = {"count", "weapon", "damage", "bonus", "style"} | {
    given.alias or name for name, given in Creature.all_fields().items()
}
