"""Findings grouped by cause, each with the smallest change of settings that removes them.

A cause is a guess, from the system or from a setting that someone changed. It is kept only if its fix works.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from buckler.core.settings import Settings
from buckler.errors import BucklerError
from buckler.files import toml_text
from buckler.lab.audit.fights import all_days, all_fights
from buckler.lab.audit.finding import Check, Finding, Pair, Probe, in_json
from buckler.lab.audit.rulings import values_of
from buckler.lab.commands import leaves, rules_words, typed
from buckler.lab.figures import FIGURES, written
from buckler.lab.sweep_result import SWITCHED_OFF, measured_again
from buckler.rulesets import RuleSet, whole_document
from buckler.schema import key_of
from buckler.systems import BASELINE
from buckler.words import counted

MOST_CAUSES = 5
STEPS = (0.25, 0.5, 0.75, 0.9, 1)  # of the way to the furthest change
NARROW = 0.22
FEWEST_RUNS = 25  # with fewer, luck alone could make a gap wider than that
AS_GOOD = 0.6  # a guess explains a finding only if it does this share of what the best guess does
FEWER = 8  # times fewer fights, while a fix is only being screened
SAMPLE = 12  # and about so many of a bestiary

Changes = dict[str, Any]
Found = Sequence[tuple[Finding, Check]]


class Outcome(NamedTuple):
    """What a fix does to one finding."""

    finding: Finding
    after: float  # its figure
    left: Finding | None  # what its check still reports

    @property
    def helps(self) -> bool:
        eased = self.left is None or int(self.left.severity) < int(self.finding.severity) or self.shrinks
        return eased and not self.overshoots

    @property
    def overshoots(self) -> bool:
        """Whether its figure is now as far out on the baseline's other side."""
        before, after = (each - self.finding.baseline for each in (self.finding.value, self.after))
        return before * after < 0 and abs(after) >= abs(before)

    @property
    def shrinks(self) -> bool:
        return self.left is not None and self.left.severity % 1 < self.finding.severity % 1 / 2

    @property
    def text(self) -> str:
        figure, left = self.finding.figure, self.left
        before, after, usual = (
            written(figure, each) for each in (self.finding.value, self.after, self.finding.baseline)
        )
        moved = f" {FIGURES[figure].meaning}: {before} → {after} ({BASELINE}: {usual})." * (before != after)
        return f"The fix eases it.{moved} What is left: {left.headline}." if left else f"The fix removes it.{moved}"


@dataclass(frozen=True)
class Cause:
    title: str
    changes: Changes
    rules: RuleSet  # with those
    outcomes: list[Outcome]  # worst first
    effects: list[tuple[Pair, Pair]]  # on the fights and the days: before, and after

    @property
    def options(self) -> str:
        return typed(rules_words((), self.changes, "5e")).partition(" ")[2]

    @property
    def file(self) -> str:
        """The text of a house-rule file."""
        return toml_text(whole_document(self.rules, description=f"Mends: {self.title}"))

    @property
    def effect(self) -> str:
        if all(before.ours.each == after.ours.each for before, after in self.effects):
            return "It changes none of the fights."
        told = (
            f"In {'hard days' if before.outcome == 'cleared' else 'close fights'} "
            f"({counted(after.ours.bouts[0].fights, 'run')} each), the gap from {BASELINE} goes from "
            f"{before.told('gap')} points to {after.told('gap')}, and length from {before.told('length')} to "
            f"{after.told('length')}."
            for before, after in self.effects
        )
        off = bool(self.rules.house) and all(after.unchanged for _, after in self.effects)
        return " ".join([*told, *[SWITCHED_OFF] * off])

    def as_json(self) -> dict[str, Any]:
        findings = [
            {"headline": each.finding.headline, "removed": each.left is None, "after": in_json(each.after)}
            | {"left": each.left and each.left.headline}
            for each in self.outcomes
        ]
        overall = dict(zip(("overall", "days"), (after.ours.figures for _, after in self.effects), strict=False))
        return {"cause": self.title, "settings": self.changes, "findings": findings, **overall, "file": self.file}


def _guesses(probe: Probe) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each cause, with the furthest that settings should go."""
    rules, usual = probe.rules, type(probe.rules.settings)().model_dump(mode="json")
    spans = {key_of(key): each.range_ for rule in rules.house for key, each in rule.given.own_settings.items()}
    for setting in rules.listing():
        key, value = setting.key, setting.value
        if span := spans.get(key):
            yield from ((f"{key} is too {word}", {key: end}) for word, end in zip(("high", "low"), span, strict=True))
        elif key in spans:
            yield from ((f"{key} is {value}", {key: other}) for other in values_of(probe, setting)[1:])
        elif setting.changed and not (key in probe.settings and key in Settings.model_fields):
            yield f"{key} is too far from what {rules.system_name} has", leaves({key: usual[key]})
    yield from rules.system.study.remedies.items()


def _steps(probe: Probe, furthest: Mapping[str, Any]) -> list[Changes]:
    """From the smallest change to the largest."""
    now = leaves(probe.rules.settings.model_dump(mode="json"))
    steps: list[Changes] = []
    for share in STEPS:
        step = {key: _between(now.get(key), end, share) for key, end in furthest.items()}
        step = {key: value for key, value in step.items() if value != now.get(key)}
        steps += [step] * (bool(step) and step not in steps)
    return steps


def _between(start: Any, end: Any, share: float) -> Any:
    if type(start) is not int or type(end) is not int or share == 1:
        return end
    grain = 5 if abs(end - start) >= 40 else 1
    return grain * round((start + share * (end - start)) / grain)


def _with(probe: Probe, changes: Changes) -> Probe:
    settings = {**probe.settings, **changes}
    return replace(probe, settings=settings, rules=probe.lab.rulesets([probe.typed], settings)[-1], exhibits=[])


def _cured(probe: Probe, findings: Sequence[Finding]) -> list[Finding]:
    """Those whose evidence is gone under its rules."""
    shown = [(each, each.evidence) for each in findings if each.evidence]
    again = iter(measured_again(probe.lab.bench, [p for _, each in shown for p in each.pairs], probe.rules, FEWER))
    return [finding for finding, each in shown if not each.holds(*[next(again) for _ in each.pairs])]


def _mended(probe: Probe, findings: Sequence[Finding]) -> list[float]:
    """The share of its way to the baseline that each one's figure has gone."""
    again = measured_again(probe.lab.bench, [each.at for each in findings], probe.rules, FEWER)
    return [
        min(max((pair.ours.figures[each.figure] - each.value) / (each.baseline - each.value or 1), 0), 1)
        for each, pair in zip(findings, again, strict=True)
    ]


def _left(probe: Probe, finding: Finding, check: Check) -> Finding | None:
    """The same finding, or its opposite: fights that were much harder may now be much easier."""

    def is_alike(each: Finding) -> bool:
        subject, own = (found.evidence and found.evidence.subject for found in (each, finding))
        reversed_ = (each.value - each.baseline) * (finding.value - finding.baseline) < 0
        return subject == own or (reversed_ and (each.point, each.figure) == (finding.point, finding.figure))

    shown = finding.evidence
    if shown and shown.every and not shown.holds(*measured_again(probe.lab.bench, shown.every, probe.rules)):
        return None
    if (key := (probe.rules.fingerprint, check.__name__)) not in probe.known:
        probe.known[key] = list(check(probe))
    return next(filter(is_alike, probe.known[key]), None)


def _falls_short(step: Probe, last: Probe, finding: Finding) -> bool:
    """Whether a sample of all that show it has one that the last step mends, and this one does not."""
    if not (shown := finding.evidence):
        return False
    sample = shown.every[:: 1 + len(shown.every) // SAMPLE]
    here, there = (measured_again(step.lab.bench, sample, each.rules) for each in (step, last))
    return any(shown.holds(now) and not shown.holds(then) for now, then in zip(here, there, strict=True))


def _first_enough(steps: Sequence[Probe], found: Found) -> Probe:
    """The first step past which nothing more is mended. Evidence says which are worth running the checks on."""
    pending = [finding for finding, _ in found]
    exact = [each for each in found if FIGURES[each[0].figure].measure == "attack"]
    for step in steps[:-1]:
        if len(_cured(step, pending)) == len(pending) and not any(_falls_short(step, steps[-1], e) for e, _ in found):
            for some in (exact, found):  # the cheap checks may already show that this step is too small
                if pending := _cured(steps[-1], [left for each in some if (left := _left(step, *each))]):
                    break
            else:
                return step
    return steps[-1]


def _outcomes(step: Probe, found: Found) -> list[Outcome]:
    after = measured_again(step.lab.bench, [finding.at for finding, _ in found], step.rules)
    return [
        Outcome(finding, pair.ours.figures[finding.figure], _left(step, finding, check))
        for (finding, check), pair in zip(found, after, strict=True)
    ]


def _smallest(steps: Sequence[Probe], found: Found) -> Probe:
    step = _first_enough(steps, found)
    helped = [each for each, outcome in zip(found, _outcomes(step, found), strict=True) if outcome.helps]
    return _smallest(steps, helped) if 0 < len(helped) < len(found) else step  # the rest may need less


def _effect(whole: Pair, probe: Probe, fixed: Probe) -> tuple[Pair, Pair]:
    """Before and after, on the same dice. Luck widens a gap, so a narrow one is measured in full."""
    bench, fewer = probe.lab.bench, min(FEWER, max(1, probe.fights // FEWEST_RUNS))
    (before,), (after,) = (measured_again(bench, [whole], each.rules, fewer) for each in (probe, fixed))
    if after.ours.figures["gap"] < NARROW and after.ours.each != before.ours.each:
        return whole, measured_again(bench, [whole], fixed.rules)[0]
    return before, after


def causes(probe: Probe, found: Found) -> list[Cause]:
    """`found` is worst first, and so are they. Each finding goes to the cause that explains most."""
    findings, guesses = [finding for finding, _ in found], {}
    for title, furthest in _guesses(probe) if any(each.evidence for each in findings) else ():
        with suppress(BucklerError):  # a value that these rules cannot take
            if steps := _steps(probe, furthest):
                cured = _cured(last := _with(probe, steps[-1]), findings)
                guesses[title] = steps, dict(zip(map(id, cured), _mended(last, cured), strict=True))
    kept: list[Cause] = []
    while guesses and len(kept) < MOST_CAUSES:
        taken = [each.finding for cause in kept for each in cause.outcomes]
        best = {id(each): max(shares.get(id(each), 0) for _, shares in guesses.values()) for each in findings}
        open_ = {
            title: [e for e in findings if e not in taken and shares.get(id(e), -1) >= AS_GOOD * best[id(e)]]
            for title, (_, shares) in guesses.items()
        }
        title = max(open_, key=lambda title: sum(each.severity**2 for each in open_[title]))
        if not open_[title]:
            break
        steps, _ = guesses.pop(title)
        tried = [_with(probe, step) for step in steps]
        fixed = _smallest(tried, explained := [each for each in found if each[0] in open_[title]])
        if outcomes := [each for each in _outcomes(fixed, explained) if each.helps]:
            wholes = (all_fights, all_days) if probe.days else (all_fights,)
            effects = [_effect(whole(probe), probe, fixed) for whole in wholes]
            kept.append(Cause(title, steps[tried.index(fixed)], fixed.rules, outcomes, effects))
    return sorted(kept, key=lambda cause: -cause.outcomes[0].finding.severity)
