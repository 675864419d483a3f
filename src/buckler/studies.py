"""The lab's part of the Python interface, apart so that `buckler.simulate` need not load it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from buckler.api import Side, load_rules, several, with_plain_keywords
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.lab import usual
from buckler.lab.audit import Audit
from buckler.lab.audit import audit as run_audit
from buckler.lab.bench import open_bench
from buckler.lab.each_fight import Fights, each_fight
from buckler.lab.naming import word_for, words_for
from buckler.lab.sweep import Lab, Sweep, measure_of
from buckler.lab.sweep_result import SweepResult
from buckler.lab.tune import Tuned, Tuning
from buckler.lab.tune import tune as run_tuning
from buckler.library import read_side, read_sides
from buckler.library.lookup import edition_named
from buckler.play import checked_seed
from buckler.rulesets.code import admit
from buckler.rulesets.loading import Rules
from buckler.simulator import FIGHTS
from buckler.systems import BASELINE

Vary = Mapping[str, Any] | str | Sequence[str]  # values by key, or as `--vary` takes them


@contextmanager
def _lab(edition: str, threads: int | None) -> Iterator[Lab]:
    known = edition_named(edition)
    with open_bench(threads) as bench:
        yield Lab(bench, known)


def _listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _words(lab: Lab, side: Side | None) -> list[str]:
    if isinstance(side, str) or (isinstance(side, list | tuple) and side and all(isinstance(e, str) for e in side)):
        return [side] if isinstance(side, str) else [*map(str, side)]
    return [] if side is None else words_for(lab, read_side(side, lab.edition))


def _word(lab: Lab, rules: Rules) -> str:
    if isinstance(rules, str | os.PathLike):
        admit(rules)
        return os.fspath(rules)
    return word_for(lab, load_rules(rules))


def _axes(lab: Lab, vary: Vary) -> list[str]:
    def typed(key: str, value: Any) -> str:
        if key in ("first", "second") and not isinstance(value, str):
            lab.learn([word := " + ".join(_words(lab, value)).replace(",", "")], read_side(value, lab.edition))
            return word
        if isinstance(value, list | tuple):
            return "+".join(map(str, value)) or "none"
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)

    if not isinstance(vary, Mapping):
        return _listed(vary)
    single = str, Mapping, Creature  # these can be iterated, but are one value
    values = {k: v if isinstance(v, Iterable) and not isinstance(v, single) else [v] for k, v in vary.items()}
    return [f"{key}={','.join(typed(key, each) for each in some)}" for key, some in values.items()]


def _days(days: int | bool | None, encounters: int) -> int:
    return usual.usual_days(encounters) if days is None or days is True else int(days)


@with_plain_keywords
def fights(
    first: Side,
    second: Side,
    rules: Rules = BASELINE,
    *,
    n: int = FIGHTS,
    seed: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> Fights:
    """The fights of `simulate` with the same seed, with a row for each."""
    sides = read_sides(first, second, edition, seed := checked_seed(seed))
    return each_fight(*sides, load_rules(rules, settings), n, seed)


@with_plain_keywords
def sweep(
    first: Side | None = None,
    second: Side | None = None,
    rules: Rules | Sequence[Rules] = (),
    *,
    vary: Vary = (),
    show: str | Sequence[str] = (),
    measure: str | None = None,
    n: int | None = None,
    encounters: int = usual.ENCOUNTERS,
    party: Side | None = None,
    days: int | bool = False,
    seed: int = usual.SEED,
    threads: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> SweepResult:
    """A match-up, or with no sides the usual encounters, at every point of a grid, beside the baseline."""
    if (first is None) != (second is None):
        raise BucklerError('Name both sides or neither, as in sweep("party-3", "ogre") or sweep(rules="orc").')
    how, shown = measure_of(_listed(show), measure)
    with _lab(edition, threads) as lab:
        names = [_word(lab, each) for each in several(rules)]
        plan = Sweep(
            _words(lab, first), _words(lab, second), _axes(lab, vary), names, settings, how, shown, n, encounters,
            seed, lab.edition, _words(lab, party), _days(days, encounters),
        )  # fmt: skip
        return lab.sweep(plan)


@with_plain_keywords
def audit(
    rules: Rules,
    *,
    party: Side | None = None,
    days: int | bool | None = None,
    encounters: int = usual.ENCOUNTERS,
    n: int = usual.FIGHTS_AN_ENCOUNTER,
    seed: int = usual.SEED,
    threads: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> Audit:
    """What is broken in a rule set, and what would mend it."""
    with _lab(edition, threads) as lab:
        name, side = _word(lab, rules), _words(lab, party)
        return run_audit(lab, name, settings, encounters, n, seed, side, _days(days, encounters))


@with_plain_keywords
def tune(
    rules: Rules,
    *,
    vary: Vary = (),
    aims: str | Sequence[str] = (),
    length: float = 1,
    win_shift: float = 0,
    trials: int = usual.TUNING_TRIALS,
    party: Side | None = None,
    days: int | bool | None = None,
    encounters: int = usual.ENCOUNTERS,
    n: int = usual.FIGHTS_AN_ENCOUNTER,
    bundled: bool = False,
    seed: int = usual.SEED,
    threads: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> Tuned:
    """The settings that play most like the baseline. The result's `rules` go wherever rules do."""
    with _lab(edition, threads) as lab:
        tuning = Tuning(
            _word(lab, rules), _axes(lab, vary), settings, length, win_shift, trials, encounters, n, seed,
            lab.edition, bundled, _words(lab, party), _days(days, encounters), _listed(aims),
        )  # fmt: skip
        return run_tuning(tuning, lab.bench, lab)
