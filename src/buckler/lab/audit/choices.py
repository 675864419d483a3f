"""Checks on a player's options: those that are never the best, and those that always are."""

from collections.abc import Sequence
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from buckler.creatures.terms import WEAPON_CLASSES
from buckler.lab.audit.blows import NO_SHIELD
from buckler.lab.audit.finding import ODDITY, SERIOUS, Findings, Pair, Probe, listed
from buckler.lab.encounters import Strengths
from buckler.lab.figures import points
from buckler.library.names import key_for
from buckler.schema import key_of

# A key of the creature format, and what to call each of its values. One in a system's table is that system's alone.
CHOICES = {
    "style": {
        "shield": "a shield",
        "two-handed": "a two-handed sword",
        "second weapon": "a second weapon to parry with",
    },
    "percentile.stance": {"attack": "the attack stance", "dodge": "the dodge stance"},
    "orc.defence": {"dodge": "only dodging", "block": "blocking first", "parry": "parrying first"},
    "orc.give_up": {"never": "keeping every attack", "always": "giving up attacks to parry"},
}
FOES_A_LEVEL = 5
DUELS = 1_000
NOISE = 0.03  # win rates this close count as level
LEAD = 0.05
NEARLY_ALWAYS = 0.85


def dominated_weapons(probe: Probe) -> Findings:
    fighter = f"fighter-{probe.levels[0]}"
    vary = [NO_SHIELD, f"first.attack.weapon_class={','.join(WEAPON_CLASSES)}", "second.armor=plate,chain,leather,none"]
    grid = probe.attack(fighter, fighter, vary, "hit")
    rows = {name: [p for p in grid if p.point["first.attack.weapon_class"] == name] for name in WEAPON_CLASSES}
    beaten: dict[str, list[str]] = {}
    widest: tuple[float, Pair, Pair] | None = None
    for worse, better in permutations(WEAPON_CLASSES, 2):
        leads = [
            (b.ours.figures["hit"] - w.ours.figures["hit"], w, b)
            for w, b in zip(rows[worse], rows[better], strict=True)
        ]
        if worse[0] == better[0] and min(lead for lead, *_ in leads) > -1e-9 < 1e-9 < max(lead for lead, *_ in leads):
            beaten.setdefault(worse, []).append(better)
            widest = max([*leads, *filter(None, [widest])], key=lambda lead: round(lead[0], 9))
    if widest:
        probe.exhibit("weapon-classes", "Chance to hit: each weapon class against each armor", grid, "hit")
        _, low, high = widest
        worse, armor = low.point.values()
        yield probe.finding(
            "never best", SERIOUS, len(beaten) / len(WEAPON_CLASSES), low, "hit",
            f"weapon class{'es' * (len(beaten) > 1)} {listed(list(beaten), 7)} {'are' if len(beaten) > 1 else 'is'} never the best",
            f"Another class is as good against every armor, and better against some: "
            f"{'; '.join(f'{listed(better)} over {name}' for name, better in beaten.items())}. Against {armor}, {worse} "
            f"hits {low.told('hit')} of the time and {high.point['first.attack.weapon_class']} {high.told('hit')}. "
            "This leaves aside damage dice, price, and the shield that a two-handed weapon costs.",
        )  # fmt: skip


class Duel(NamedTuple):
    level: int
    options: dict[str, Pair]

    def lead(self, option: str, usual: bool = False) -> float:
        """Its win rate, less that of the best of the others."""
        wins = {name: (pair.usual if usual else pair.ours).figures["win"] for name, pair in self.options.items()}
        return wins.pop(option) - max(wins.values())

    def __str__(self) -> str:
        foe = next(iter(self.options.values())).point.get("second", "monster")
        return f"At level {self.level} against the {foe}"


def _duels(probe: Probe, key: str, options: Sequence[str]) -> list[Duel]:
    """The bundled fighter against the monsters nearest in strength, where the choice makes a difference."""
    strengths, duels = Strengths(), []
    for level in probe.levels:
        fighter = f"fighter-{level}"
        near = strengths.nearest(list(probe.lab.monsters.values()), strengths.of(probe.lab.side([fighter])))
        foes = [key_for(monster.name) for monster in near[:FOES_A_LEVEL]]
        vary = [f"second={','.join(foes)}", f"first.{key}={','.join(options)}"]
        grid = probe.sweep([[fighter], foes[:1]], vary, "win", fights=DUELS)
        for start in range(0, len(grid), len(options)):
            duels.append(Duel(level, dict(zip(options, grid[start:], strict=False))))
    return [duel for duel in duels if min(map(duel.lead, options)) < -NOISE]


def lopsided_choices(probe: Probe) -> Findings:
    for key, names in CHOICES.items():
        if key.rpartition(".")[0] in ("", key_of(probe.rules.system_name)):
            duels = _duels(probe, key, list(names))
            if len(duels) >= FOES_A_LEVEL:
                yield from _lopsided(probe, duels, names)


def _lopsided(probe: Probe, duels: list[Duel], names: dict[str, str]) -> Findings:
    def example(duel: Duel) -> str:
        wins = [f"{pair.told('win')} with {names[name]}" for name, pair in duel.options.items()]
        return f"{duel}, the fighter wins {listed(wins)}."

    for option, name in names.items():
        lead, usual = (fmean(duel.lead(option, usual) for duel in duels) for usual in (False, True))
        best = sum(duel.lead(option) > 0 for duel in duels)
        if best >= NEARLY_ALWAYS * len(duels) and lead >= LEAD + max(usual, 0):
            duel = max(duels, key=lambda duel: duel.lead(option))
            under_classic = f" (under classic, {100 * usual:+.1f})" if usual else ""
            yield probe.finding(
                "always best", SERIOUS if lead > 2 * LEAD else ODDITY, 2 * lead, duel.options[option], "win",
                f"{name} is {'nearly ' * (best < len(duels))}always the best choice",
                f"It comes first in {best} of the {len(duels)} duels where the choice matters, on average "
                f"{points(lead)} points of win rate ahead of the next best{under_classic}. {example(duel)}",
            )  # fmt: skip
            return  # that the others are never the best goes without saying
    for option, name in names.items():
        leads = [duel.lead(option) for duel in duels]
        if max(leads) < NOISE / 3 and fmean(leads) < -LEAD and any(duel.lead(option, True) >= 0 for duel in duels):
            if all(pair.ours.figures == pair.usual.figures for duel in duels for pair in duel.options.values()):
                continue
            duel = min(duels, key=lambda duel: duel.lead(option))
            yield probe.finding(
                "never best", ODDITY, -fmean(leads), duel.options[option], "win",
                f"{name} is never the best choice",
                f"In the {len(duels)} duels where the choice matters, it is on average {points(-fmean(leads))} points "
                f"of win rate behind the best. {example(duel)}",
            )  # fmt: skip
