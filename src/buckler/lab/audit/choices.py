"""Checks on a player's options: those that are never the best, and those that always are."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from operator import ge, le
from statistics import fmean
from typing import NamedTuple

from buckler.creatures.derived import routine
from buckler.lab.audit.finding import BREAKS, ODDITY, SERIOUS, Evidence, Findings, Pair, Probe, listed
from buckler.lab.figures import points
from buckler.lab.sweep import ALL
from buckler.library.names import key_for
from buckler.systems import BASELINE

# A key of the creature format, and what to call each of its values. A system may add its own.
CHOICES = (
    ("style", {"shield": "a shield", "free hand": "a free hand", "second weapon": "a second weapon"}),
    ("style", {"shield": "sword and shield", "two-handed": "a two-handed sword"}),
)
FOES_A_LEVEL = 3  # with one attack, and as many with several
FEWEST_DUELS = 5
DUELS = 400
NOISE = 0.04  # win rates this close count as level
LEAD = 0.05
NEARLY_ALWAYS = 0.85
DECISIVE = 0.9
WITNESSES = 4  # duels to try a fix on


class Duel(NamedTuple):
    level: int
    foe: str
    one_attack: bool  # the foe's, a round
    options: dict[str, Pair]

    def lead(self, option: str, usual: bool = False) -> float:
        """Its win rate, less that of the best of the others."""
        wins = {name: (pair.usual if usual else pair.ours).figures["win"] for name, pair in self.options.items()}
        return wins.pop(option) - max(wins.values())

    def told(self, names: Mapping[str, str]) -> str:
        wins = [f"{pair.told('win')} with {names[name]}" for name, pair in self.options.items()]
        return f"At level {self.level} against the {self.foe}, the fighter wins {listed(wins)}."


def _evidence(duels: Sequence[Duel], option: str, holds: Callable[[float], bool], subject: str) -> Evidence:
    """`holds` is of the option's mean lead, in some of the duels."""
    some = duels[:: -(-len(duels) // WITNESSES)]

    def still(*pairs: Pair) -> bool:
        again = iter(pairs)
        return holds(fmean(each._replace(options={n: next(again) for n in each.options}).lead(option) for each in some))

    return Evidence([pair for each in some for pair in each.options.values()], still, subject)


def duels_of(probe: Probe, key: str, options: Sequence[str], show: str = "win") -> list[Duel]:
    """The bundled fighter of each level against the monsters nearest to it in strength."""
    if (asked := (probe.rules.fingerprint, key, *options, show)) not in probe.known:
        probe.known[asked] = _duels_of(probe, key, options, show)
    return list(probe.known[asked])


def _duels_of(probe: Probe, key: str, options: Sequence[str], show: str) -> list[Duel]:
    lab, duels = probe.lab, []
    for level in probe.levels:
        fighter = f"fighter-{level}"
        near = lab.strengths.nearest(list(lab.monsters.values()), lab.strengths.of(lab.side([fighter])))
        foes = {
            key_for(monster.name): single
            for single in (True, False)
            for monster in [each for each in near if (len(routine(each)) <= 1) == single][:FOES_A_LEVEL]
        }
        vary = [f"first.{key}={','.join(options)}"] * bool(key)
        probe.sweep([[fighter], [*foes][:1]], [f"second={','.join(foes)}", *vary], show, fights=DUELS)
        for foe, single in foes.items():  # already run, all together; alone, each has a short command
            pairs = probe.sweep([[fighter], [foe]], vary, show, fights=DUELS)
            duels.append(Duel(level, foe, single, dict(zip(options, pairs, strict=True))))
    return duels


def lopsided_choices(probe: Probe) -> Findings:
    for key, names in (*CHOICES, *probe.rules.system.study.choices.items()):
        duels = [duel for duel in duels_of(probe, key, list(names)) if min(map(duel.lead, names)) < -NOISE]
        found = [*_always_best(probe, duels, names)][:1]  # which says enough of the others
        yield from found or _never_best(probe, duels, names)


def _always_best(probe: Probe, duels: list[Duel], names: Mapping[str, str]) -> Findings:
    """In all the duels, or failing that in a part of them; and by more than under the baseline."""
    for single, lowest in product((False, True), probe.levels):
        part = [duel for duel in duels if duel.level >= lowest and (duel.one_attack or not single)]
        where = f" from level {lowest}" * (lowest != probe.levels[0]) + " against foes with one attack" * single
        for option in names if len(part) >= FEWEST_DUELS else ():
            lead, usual = (fmean(duel.lead(option, usual) for duel in part) for usual in (False, True))
            best = sum(duel.lead(option) > 0 for duel in part)
            if best >= NEARLY_ALWAYS * len(part) and lead >= LEAD + 2 * max(usual, 0):
                duel = max(part, key=lambda duel: duel.lead(option))
                beside = f" (under {BASELINE}, {100 * usual:+z.1f})" if usual else ""
                yield probe.finding(
                    "always best", SERIOUS if lead > 3 * LEAD else ODDITY, lead, duel.options[option], "win",
                    f"{names[option]} is {'nearly ' * (best < len(part))}always the best choice{where}",
                    f"It comes first in {best} of the {len(part)} duels where the choice matters, on average "
                    f"{points(lead)} points of win rate ahead of the next best{beside}. {duel.told(names)}",
                    _evidence(part, option, partial(le, LEAD + 2 * max(usual, 0)), f"best {names[option]}"),
                )  # fmt: skip


def _never_best(probe: Probe, duels: list[Duel], names: Mapping[str, str]) -> Findings:
    """And behind by more than under the baseline."""
    for option in names if len(duels) >= FEWEST_DUELS else ():
        lead, usual = (fmean(duel.lead(option, usual) for duel in duels) for usual in (False, True))
        if max(duel.lead(option) for duel in duels) < NOISE / 2 and lead <= min(usual, 0) - LEAD:
            duel = min(duels, key=lambda duel: duel.lead(option))
            yield probe.finding(
                "never best", ODDITY, -lead, duel.options[option], "win",
                f"{names[option]} is never the best choice",
                f"In the {len(duels)} duels where the choice matters, it is on average {points(-lead)} points "
                f"of win rate behind the best. {duel.told(names)}",
                _evidence(duels, option, partial(ge, min(usual, 0) - LEAD), f"worst {names[option]}"),
            )  # fmt: skip


def backfiring_choices(probe: Probe) -> Findings:
    """What helps under the baseline, and at some level does clear harm."""
    key, names = CHOICES[0]
    option, plain = list(names)[:2]
    duels = duels_of(probe, key, list(names))
    for level in probe.levels:
        part = [
            duel._replace(options={n: duel.options[n] for n in (option, plain)})
            for duel in duels
            if duel.level == level
        ]
        lead, usual = (fmean(duel.lead(option, usual) for duel in part) for usual in (False, True))
        if lead < -2 * LEAD and usual > 0:
            duel = min(part, key=lambda duel: duel.lead(option))
            yield probe.finding(
                "backfires", ODDITY, -lead, duel.options[option], "win",
                f"at level {level}, {names[option]} is worse than {names[plain]}",
                f"Over {len(part)} duels with monsters it costs {points(-lead)} points of win rate; under {BASELINE} "
                f"it gains {points(usual)}. {duel.told(names)}",
                _evidence(part, option, partial(ge, -2 * LEAD), ""),
            )  # fmt: skip
            return


def _twins(probe: Probe, vary: Sequence[str], show: str) -> list[Pair]:
    fighter = [f"fighter-{probe.levels[0]}"]
    return probe.sweep([fighter, fighter], [*vary, f"level={ALL}"], show, fights=2 * DUELS)


def _is_decisive(pair: Pair) -> bool:
    return pair.ours.figures["win"] > DECISIVE and pair.change("win") > 4 * LEAD


def decisive_choices(probe: Probe) -> Findings:
    """Between twins, nothing but the choice tells them apart."""
    plain = "free hand"
    names = {option: name for key, names in CHOICES[::-1] if key == "style" for option, name in names.items()}
    grid = _twins(probe, [f"second.style={plain}", f"first.style={','.join(n for n in names if n != plain)}"], "win")
    for option, name in names.items():
        levels = [pair for pair in grid if pair.point["first.style"] == option]
        decisive = list(filter(_is_decisive, levels))
        if len(decisive) > 1:
            at = max(decisive, key=lambda pair: pair.change("win"))
            yield probe.finding(
                "dominant", SERIOUS, at.change("win"), at, "win",
                f"{name} dominates an even duel: it wins {at.told('win')} at level {at.point['level']}",
                f"Against its twin with {names[plain]}, at levels {listed([pair.point['level'] for pair in levels])}, "
                f"a fighter with {name} wins {listed([pair.told('win') for pair in levels])}. Under {BASELINE} it wins "
                f"{listed([pair.told_usual('win') for pair in levels])}.",
                Evidence(decisive, lambda *again: sum(map(_is_decisive, again)) > 1, option),
            )  # fmt: skip


def stalemated_duels(probe: Probe) -> Findings:
    """A party's spells can end a fight that weapons never would."""
    show = "stalemate,rounds"
    duels = [(pair.point["level"], "its twin", pair) for pair in _twins(probe, [], show)]
    duels += [(str(duel.level), f"the {duel.foe}", duel.options[""]) for duel in duels_of(probe, "", [""], show)]
    if stuck := [duel for duel in duels if duel[2].change("stalemate") > NOISE]:
        level, foe, at = max(stuck, key=lambda duel: duel[2].change("stalemate"))
        more = at.change("stalemate")
        yield probe.finding(
            "stalemates", BREAKS if more > DECISIVE else SERIOUS, len(stuck) / len(duels), at, "stalemate",
            f"a level {level} fighter's duel with {foe} is a stalemate {at.told('stalemate')} of the time",
            f"Both still stand after {probe.rules.settings.max_rounds} rounds; under {BASELINE} it takes "
            f"{at.told_usual('rounds')}. Of {len(duels)} duels tried, {len(stuck)} can end this way.",
            Evidence([at], lambda again: again.change("stalemate") > NOISE),
        )  # fmt: skip
