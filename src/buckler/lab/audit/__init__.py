"""The audit: what is wrong with a rule set beside the baseline, worst first, and what would mend it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

from buckler.lab.audit import blows, choices, fights, ladders, members, rulings
from buckler.lab.audit.finding import Exhibit, Finding, Pair, Probe, listed
from buckler.lab.audit.fixes import Cause, causes
from buckler.lab.commands import days_words, repeated, rules_words, typed
from buckler.lab.figures import FIGURES
from buckler.lab.jobs import FIGHTS_A_DAY
from buckler.lab.sweep import Lab
from buckler.lab.sweep_result import UNTOUCHED
from buckler.lab.usual import ENCOUNTERS, FIGHTS_AN_ENCOUNTER, SEED, usual_days
from buckler.rulesets import RuleSet
from buckler.shown import Tabulated
from buckler.systems import BASELINE
from buckler.words import counted

__all__ = ["Audit", "Cause", "Finding", "audit"]

LUCK = 0.55  # the mean gap between two samples of a close fight, times the root of their runs
CHECKS = (
    fights.stalemates,
    fights.length,
    fights.deadliness,
    fights.hard_days,
    fights.upsets,
    fights.table_cost,
    members.unfair_classes,
    blows.armor_immunities,
    blows.monster_immunities,
    blows.harmless_monsters,
    blows.sure_hits,
    ladders.damage_cliffs,
    ladders.hide_cliffs,
    ladders.empty_magic,
    ladders.armor_out_of_order,
    blows.dominated_weapons,
    choices.decisive_choices,
    choices.backfiring_choices,
    choices.stalemated_duels,
    choices.lopsided_choices,
)


@dataclass(frozen=True, repr=False)
class Audit(Tabulated):
    rules: RuleSet
    command: str
    method: str
    findings: list[Finding]
    causes: list[Cause]
    overall: dict[str, Pair]  # by figure
    days: Pair | None
    fortunes: dict[str, list[members.Fortune]]  # by what characters are grouped by
    styles: dict[str, members.Both]
    rulings: list[rulings.Alternative]
    untried: list[str]  # our rulings that are whole tables
    exhibits: list[Exhibit]

    @property
    def wholes(self) -> dict[str, Pair]:
        return {"encounters": self.overall["win"]} | ({"days": self.days} if self.days else {})

    @property
    def not_modelled(self) -> dict[str, list[str]]:
        return {who: what for pair in self.wholes.values() for who, what in pair.sweep_result.not_modelled.items()}

    def groups(self) -> list[tuple[Cause | None, list[tuple[Finding, str]]]]:
        """The findings by cause, each with what the fix does to it; and last, those with no fix."""
        mended = [each.finding for cause in self.causes for each in cause.outcomes]
        groups: list[tuple[Cause | None, list[tuple[Finding, str]]]] = [
            (cause, [(each.finding, each.text) for each in cause.outcomes]) for cause in self.causes
        ]
        rest = [(each, "") for each in self.findings if each not in mended]
        return [*groups, (None, rest)] if rest else groups

    @property
    def verdict(self) -> str:
        """What the findings, or the lack of them, do not say for themselves."""
        whole = self.overall["win"]
        if all(pair.unchanged for pair in self.wholes.values()):
            remark = UNTOUCHED * (not self.rules.is_baseline)
        elif (runs := whole.sweep_result.sweep.fights_each) < FIGHTS_AN_ENCOUNTER:
            remark = (
                f"At {counted(runs, 'run')} each, luck alone can give a gap of {100 * LUCK / sqrt(runs):.0f} points."
            )
        else:
            remark = ""
        if self.findings:
            return remark
        moved = [each.who for each in next(iter(self.fortunes.values())) if each.verdict]
        but = f" to the whole party, but see who gains and who loses: {listed(moved)}" if moved else ""
        return f"No check found a difference from {BASELINE} that matters{but}. {remark}".strip()

    def heading(self, cause: Cause | None) -> str:
        return f"Cause: {cause.title}" if cause else "Other findings" if self.causes else "Findings"

    def summary(self) -> list[list[str]]:
        """A header, then a row for each overall figure."""
        shown = [(FIGURES[name].meaning, name, pair) for name, pair in self.overall.items()]
        if days := self.days:
            shown += [("Hard days cleared", "cleared", days), (f"Gap from {BASELINE}'s days, in points", "gap", days)]
            shown += [(FIGURES["armor_worn"].meaning, "armor_worn", days)] * bool(days.ours.figures["armor_worn"])
        rows = [
            [meaning.replace("the first side", "the party"), pair.told_usual(name), pair.told(name)]
            for meaning, name, pair in shown
        ]
        return [["Over close fights" + " and hard days" * bool(days), BASELINE, self.rules.name], *rows]

    def fortune_tables(self) -> list[list[list[str]]]:
        figures = ["", "Share of damage", "Wounds", "Drops"]
        tables = [[[by.capitalize(), *figures], *(each.row() for each in some)] for by, some in self.fortunes.items()]
        return [*tables, members.style_rows(self.styles)]

    @property
    def who_gains(self) -> str:
        return members.in_words(self.fortunes, "a day" if self.days else "a fight")

    def ruling_rows(self) -> list[list[str]]:
        rows = [
            [
                each.setting.key,
                f"{each.values[0].replace('+', ', ')} ({'changed' if each.setting.changed else each.setting.origin})",
                each.values[1],
                f"{100 * each.win_change:+z.1f}",
                f"{each.length_change:+z.0%}",
            ]
            for each in self.rulings
        ]
        return [["Ruling or option", "Is", "Instead", "Win rate, points", "Length"], *rows]

    def notes(self) -> list[str]:
        missing = sum(map(len, self.not_modelled.values()))
        notes = [
            self.method + " Length is the median over the encounters, and the rest are means.",
            missing
            and f"Not modelled: {missing:,} abilities of {len(self.not_modelled):,} creatures in those encounters.",
            self.untried and f"Tables of ours that were not varied: {', '.join(self.untried)}.",
            self.rules.caveat and f"{self.rules.caveat} Findings marked † depend on that.",
        ]
        return [str(note) for note in notes if note]

    def as_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.name,
            "command": self.command,
            "method": self.method,
            "verdict": self.verdict,
            "findings": [finding.as_json() for finding in self.findings],
            "overall": {name: pair.ours.figures[name] for name, pair in self.overall.items()},
            "baseline": {name: pair.usual.figures[name] for name, pair in self.overall.items()},
            "days": self.days and {"overall": self.days.ours.figures, "baseline": self.days.usual.figures},
            "causes": [cause.as_json() for cause in self.causes],
            "who_gains": {by: [each.as_json() for each in some] for by, some in self.fortunes.items()},
            "duels_by_style": self.styles,
            "rulings": [each.as_json() for each in self.rulings],
            "caveat": self.rules.caveat,
            "not_modelled": self.not_modelled,
        }


def audit(
    lab: Lab,
    rules: str,
    settings: Mapping[str, Any] | None = None,
    encounters: int = ENCOUNTERS,
    fights_each: int = FIGHTS_AN_ENCOUNTER,
    seed: int = SEED,
    party: Sequence[str] = (),
    days: int | None = None,
) -> Audit:
    """`rules` is a system, a preset or a house-rule file. `party` is a side, in place of the mixed parties."""
    settings, days = settings or {}, usual_days(encounters) if days is None else days
    loaded = lab.rulesets([rules], settings)[-1]
    probe = Probe(lab, rules, settings, loaded, encounters, fights_each, seed, days, party)
    blows.begin_bestiary(probe)
    found = []
    for number, check in enumerate(CHECKS, 1):
        probe.step = f": check {number} of {len(CHECKS)}"
        found += [(finding, check) for finding in check(probe)]
    found.sort(key=lambda each: -each[0].severity)
    probe.step = ": rulings and options"
    tried = rulings.alternatives(probe)
    findings = [*(finding for finding, _ in found), *rulings.weighty_rulings(probe, tried)]
    probe.step = ": trying fixes"
    overall = dict.fromkeys(("win", "gap", "length", "stalemate", "dropped"), fights.all_fights(probe))
    overall |= dict.fromkeys(("rolls", "dice"), fights.dice_a_round(probe))
    whole_days = fights.all_days(probe) if days else None
    words = ["audit", *rules_words([rules], settings, lab.edition), *repeated("--party", party)]
    given = {"--encounters": (encounters, ENCOUNTERS), "-n": (fights_each, FIGHTS_AN_ENCOUNTER), "--seed": (seed, SEED)}
    words += [str(word) for option, (value, usual) in given.items() if value != usual for word in (option, value)]
    fewer = "Rulings are tried on {encounters} fights, {fights:,} runs each. ".format(**rulings.sample_for(probe))
    method = (
        f"{', '.join(party) or f'Mixed {lab.edition} parties'} in {counted(encounters, 'fight')}"
        f"""{f" and {counted(days, 'day')} of {FIGHTS_A_DAY} fights" * bool(days)}, drawn from """
        f"{len(lab.monsters):,} monsters to be close under {BASELINE}, {fights_each:,} runs each (seed {seed}). "
        f"{fewer * bool(tried)}"
        "Figures for one attack are exact, but leave out what needs an ally, and what follows a hit, such as poison."
    )
    return Audit(
        rules=probe.rules,
        command=typed([*words, *days_words(days, usual_days(encounters))]),
        method=method,
        findings=findings,
        causes=causes(probe, found),
        overall=overall,
        days=whole_days,
        fortunes=members.fortunes(probe, whole_days or overall["win"]),
        styles=members.duelling_styles(probe),
        rulings=tried,
        untried=[each.key for each in rulings.our_rulings(probe) if isinstance(each.value, dict)],
        exhibits=probe.exhibits,
    )
