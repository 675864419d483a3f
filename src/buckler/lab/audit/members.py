"""Who gains and who loses: each character's part in its party's results, by class and by fighting style."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from math import log, prod, sqrt
from statistics import fmean
from typing import Any

from buckler.creatures import Creature
from buckler.creatures.derived import attacks_in, is_missile, routine
from buckler.lab.audit.choices import CHOICES, LEAD, duels_of
from buckler.lab.audit.finding import ODDITY, SERIOUS, Evidence, Findings, Pair, Probe, listed
from buckler.lab.figures import SHARES
from buckler.systems import BASELINE

MATTERS = 1.2  # times more or less
# Times a class's part beside the rest of its party's. Harder fights alone move the back rank's drops by up to 1.4.
FAR = {"damage_share": 4 / 3, "drop_share": 2 / 3}
LUCK = 2  # standard errors, of independent runs. A party's members share their luck, so this errs on the safe side
MENDED = 2 / 3  # of the way to `FAR`
TWO_HANDED = 10  # the most that a weapon's dice show

_TOLD = {"damage_share": "deals {} of its party's damage, not {}", "drop_share": "has {} of its party's drops, not {}"}

Both = tuple[float, float]  # under the baseline, and under these rules


@dataclass(frozen=True)
class Fortune:
    """Means over the characters of one class or style."""

    who: str
    dealt: Both  # its share of its party's damage
    wounds: Both  # the share of its hit points that it loses, where the party's average is 1
    dropped: Both  # times a run
    damage_counts: bool  # not under rules whose blows take no hit points

    @property
    def changes(self) -> dict[str, float]:
        """Each as a factor, above 1 if it is for the better."""
        (dealt, deals), (took, takes) = self.dealt, self.wounds
        return {
            "damage": (deals + 0.01) / (dealt + 0.01) if self.damage_counts else 1,
            "wounds": (took + 0.01) / (takes + 0.01),
        }

    @property
    def verdict(self) -> str:
        gains, loses = max(self.changes.values()) > MATTERS, min(self.changes.values()) < 1 / MATTERS
        return "mixed" if gains and loses else "gains" if gains else "loses" if loses else ""

    def row(self) -> list[str]:
        both = ("{:.0%} → {:.0%}", self.dealt), ("{:.2f} → {:.2f}", self.wounds), ("{:.2f} → {:.2f}", self.dropped)
        return [self.who, self.verdict, *(form.format(*figures) for form, figures in both)]

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("who", "dealt", "wounds", "dropped", "verdict")}


def style_of(creature: Creature) -> str:
    attacks = routine(creature)
    every = [*attacks, *(attack for action in creature.actions for attack in attacks_in(action, creature))]
    if not attacks or (creature.rank == "back" and creature.spells):
        return "spells"
    if is_missile(attacks[0]):
        return "missiles"
    if creature.shield:
        return "weapon and shield"
    if any(re.search(r"off.hand", attack.name, re.IGNORECASE) for attack in every):
        return "two weapons"
    damage = attacks[0].damage
    return "two-handed weapon" if damage.highest - damage.modifier >= TWO_HANDED else "one weapon, or fists"


def fortunes(probe: Probe, whole: Pair) -> dict[str, list[Fortune]]:
    """Each table runs from those who gain most. A user's own party is by character."""
    first = "character" if probe.party else "class"
    found: dict[str, defaultdict[str, list[list[Both]]]] = {first: defaultdict(list), "style": defaultdict(list)}
    for bout, *results in zip(whole.ours.bouts, whole.usual.each, whole.ours.each, strict=True):
        party, shares = list(enumerate(bout.first)), []
        for each in results:
            dealt = [each[f"dealt {n}"] for n, _ in party]
            wounds = [max(0, each[f"hp_lost {n}"]) / member.hp for n, member in party]
            shares.append(
                [
                    (dealt[n] / (sum(dealt) or 1), wounds[n] / (fmean(wounds) or 1), each[f"dropped {n}"])
                    for n, _ in party
                ]
            )
        for n, member in party:
            who = member.name if probe.party else member.class_ or member.name
            for table, name in zip(found.values(), (who, style_of(member)), strict=True):
                table[name].append(list(zip(shares[0][n], shares[1][n], strict=True)))
    counts = any(total for each in whole.ours.each for name, total in each.items() if name.startswith("dealt"))
    return {
        by: sorted((_fortune(who, seen, counts) for who, seen in table.items()), key=_gain)
        for by, table in found.items()
    }


def _fortune(who: str, seen: list[list[Both]], damage_counts: bool) -> Fortune:
    dealt, wounds, dropped = map(_means, zip(*seen, strict=True))
    return Fortune(who, dealt, wounds, dropped, damage_counts)


def _means(seen: tuple[Both, ...]) -> Both:
    return fmean(usual for usual, _ in seen), fmean(ours for _, ours in seen)


def _gain(fortune: Fortune) -> float:
    return -prod(fortune.changes.values())


def _lead(sign: int, pair: Pair, luck: float = LUCK) -> tuple[float, str]:
    """How far a member has moved that way, where 1 is `FAR`, and in which share. More damage pays for more drops."""
    leads, ours = [], pair.ours.parts
    for name, usual in pair.usual.parts.items():
        own, rest, usual_own, usual_rest = counts = [count + 1 for count in (*ours[name], *usual)]
        moved = log(own / rest * usual_rest / usual_own)
        clear = any(ours[name]) and any(usual) and abs(moved) > luck * sqrt(sum(1 / count for count in counts))
        leads.append((sign * moved / log(FAR[name]) * clear, name))
    (other, _), (lead, name) = sorted(leads)
    return lead + min(other, 0), name


def _unmended(sign: int, pair: Pair) -> bool:
    """A fix is screened on few runs, and must not pass for that, or for a nudge."""
    return _lead(sign, pair, 0)[0] > MENDED


def unfair_classes(probe: Probe) -> Findings:
    """In the same runs as `fortunes`."""
    pairs = probe.sweep((), [], ",".join(SHARES), fights=probe.fights, days=probe.days)
    for sign, verb, way in ((-1, "falls", "behind"), (1, "leaps", "ahead")) if len(pairs) > 1 else ():
        ranked = sorted(pairs, key=partial(_lead, sign), reverse=True)
        if far := [pair.ours.member for pair in ranked if _lead(sign, pair)[0] > 1]:
            lead, figure = _lead(sign, at := ranked[0])
            told = {name: words.format(at.told(name), at.told_usual(name)) for name, words in _TOLD.items()}
            chief, (other,) = told.pop(figure), told.values()
            yield probe.finding(
                "class balance", SERIOUS if lead > 2 else ODDITY, lead / 10, at, figure,
                f"{'the ' * (not probe.party)}{far[0]} {verb} {way}: it {chief}",
                f"That is in {'hard days' if probe.days else 'close fights'}, against {BASELINE}. It {other}."
                + (f" Also {way}: {listed(far[1:])}." if far[1:] else ""),
                Evidence([at], partial(_unmended, sign), way),
            )  # fmt: skip


def in_words(tables: dict[str, list[Fortune]], a_run: str) -> str:
    first = next(iter(tables.values()))
    named = {word: [each.who for each in first if each.verdict == word] for word in ("gains", "loses")}
    who = " ".join(f"Who {word}: {listed(names, len(names)) if names else 'nobody'}." for word, names in named.items())
    return (
        f"{who} That is, beside the rest of its party, it deals a fifth more or less of the damage, or takes that much "
        f"less or more of the wounds. Figures are under {BASELINE} → these rules. Wounds are hit points lost for its "
        f"size, where the party's average is 1. Drops are counted {a_run}."
    )


def duelling_styles(probe: Probe) -> dict[str, Both]:
    """The same fighter's mean win rate in each style, which a class's own gear cannot show."""
    wins: dict[str, Both] = {}
    for key, names in CHOICES:
        duels = duels_of(probe, key, list(names))
        for style in names:
            pairs = [duel.options[style] for duel in duels]
            wins[style] = _means(tuple((pair.usual.figures["win"], pair.ours.figures["win"]) for pair in pairs))
    return wins


def style_rows(wins: dict[str, Both]) -> list[list[str]]:
    """A style gains if it does by more than the others."""
    leads = {style: ours - usual for style, (usual, ours) in wins.items()}
    leads = {style: lead - fmean(leads.values()) for style, lead in leads.items()}
    rows = [
        [style, "gains" * (lead > LEAD) + "loses" * (lead < -LEAD), "{:.0%} → {:.0%}".format(*wins[style])]
        for style, lead in sorted(leads.items(), key=lambda each: -each[1])
    ]
    return [["One fighter's style", "", "Duels won"], *rows]
