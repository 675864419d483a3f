"""Checks on single attacks, from exact odds: immunities, attacks that cannot miss, and outclassed weapons."""

from itertools import chain, permutations
from statistics import median

from buckler.lab.audit.finding import BREAKS, ODDITY, SERIOUS, Evidence, Findings, Pair, Probe, listed
from buckler.lab.figures import number
from buckler.lab.sweep import ALL
from buckler.systems import BASELINE

IMMUNE = 0.1  # of the damage that the baseline lets through
LARGEST = 40  # if none of this many is sure to hit, the rest of a bestiary is not tried
SURE = 1 - 1e-9
NO_SHIELD = "second.shield=0"
NO_SHIELDS = ("first.shield=0", NO_SHIELD)


def _is_immune(*pairs: Pair) -> bool:
    return any(pair.ratio("damage") < IMMUNE for pair in pairs)


def armor_immunities(probe: Probe) -> Findings:
    level = probe.levels[0]
    fighter = f"fighter-{level}"
    grid = probe.attack(fighter, fighter, [*NO_SHIELDS, f"second.armor={ALL}", f"first.weapon={ALL}"], "damage")
    probe.exhibit(
        "weapon-against-armor",
        f"Hit points lost an attack: a level {level} fighter's weapons against armor",
        grid,
        "damage",
    )
    if not (immune := [pair for pair in grid if pair.ratio("damage") < IMMUNE]):
        return
    swords = [pair for pair in immune if pair.point["first.weapon"] == "longsword"]
    armor, weapon = min(reversed(swords or immune), key=lambda pair: round(pair.ratio("damage"), 3)).point.values()
    (at,) = probe.attack(
        fighter,
        fighter,
        [*NO_SHIELDS, f"second.armor={armor}", f"first.weapon={weapon}"],
        "damage,hurts,wear,durability",
    )
    wear = f" The suit loses {at.told('wear')} of its {at.told('durability')} durability an attack."
    suits = list(dict.fromkeys(pair.point["second.armor"] for pair in reversed(immune)))
    yield probe.finding(
        "immunity", BREAKS if swords else SERIOUS, 0.5 + len(immune) / len(grid) / 2, at, "damage",
        f"{armor if armor != 'none' else 'an unarmored fighter'} is all but immune to a {weapon}",
        f"A level {level} fighter's attack hurts its wearer {at.told('hurts')} of the time ({at.told_usual('hurts')} "
        f"under {BASELINE}), for {at.told('damage')} hit points an attack against {at.told_usual('damage')}."
        f"{wear * bool(at.ours.figures['durability'])} In {len(immune)} of {len(grid)} pairings of weapon and armor, "
        f"under a tenth of {BASELINE}'s damage gets through: with {listed(suits)}.",
        Evidence([at], _is_immune, every=immune),
    )  # fmt: skip


def begin_bestiary(probe: Probe) -> None:
    """The next two checks have most attacks to solve, which spare cores can do while encounters are drawn."""
    fighter = f"fighter-{probe.middle_level}"
    probe.begin_attack(fighter, ALL)
    probe.begin_attack(ALL, fighter)


def monster_immunities(probe: Probe) -> Findings:
    level = probe.middle_level
    each = [pair for pair in probe.attack(f"fighter-{level}", ALL, [], "damage,swings") if pair.usual.figures["damage"]]
    immune = sorted(
        (pair for pair in each if pair.ratio("damage") < IMMUNE), key=lambda pair: pair.usual.figures["swings"]
    )
    if not immune:
        return
    at = immune[len(immune) // 2]
    ours, usual = (
        median(row.figures["swings"] for row in rows) for rows in zip(*((p.ours, p.usual) for p in each), strict=True)
    )
    yield probe.finding(
        "immunity", BREAKS if len(immune) > len(each) / 10 else SERIOUS, len(immune) / len(each), at, "damage",
        f"a level {level} fighter can barely hurt {len(immune):,} of {len(each):,} monsters",
        f"Under a tenth of {BASELINE}'s damage reaches {listed([pair.point['second'] for pair in immune])}. The "
        f"{at.point['second']} loses {at.told('damage')} hit points an attack, against {at.told_usual('damage')}. "
        f"The median monster takes {number(ours)} swings to drop, against {number(usual)}.",
        Evidence([at], _is_immune, every=immune),
    )  # fmt: skip


def harmless_monsters(probe: Probe) -> Findings:
    level = probe.middle_level
    each = [pair for pair in probe.attack(ALL, f"fighter-{level}", [], "hit,damage") if pair.usual.figures["damage"]]
    if not (harmless := [pair for pair in each if pair.ratio("damage") < IMMUNE]):
        return
    at = max(harmless, key=lambda pair: pair.usual.figures["damage"])
    never = sum(not pair.ours.figures["hit"] for pair in harmless)
    # The weakest creatures' scratches matter little, so it is graded by the damage that goes missing.
    lost = sum(pair.usual.figures["damage"] for pair in harmless) / sum(pair.usual.figures["damage"] for pair in each)
    yield probe.finding(
        "immunity", BREAKS if lost > 0.2 else SERIOUS if lost > 0.01 else ODDITY, lost, at, "damage",
        f"{len(harmless):,} of {len(each):,} monsters can barely hurt a level {level} fighter",
        f"{'While its armor lasts, their' if at.ours.figures['durability'] else 'Their'} first attack of a round does "
        f"under a tenth of the damage that it does under {BASELINE}"
        f"{f', and for {never:,} of them it cannot hit at all' * bool(never)}. The strongest is the "
        f"{at.point['first']}: {at.told('damage')} hit points an attack, against {at.told_usual('damage')}.",
        Evidence([at], _is_immune, every=harmless),
    )  # fmt: skip


def sure_hits(probe: Probe) -> Findings:
    level = probe.levels[-1]
    lab = probe.lab
    largest = sorted(lab.monsters, key=lambda name: -lab.monsters[name].hp)[:LARGEST]
    for gear, vary in (("in armor", []), ("with no armor", ["second.armor=none", NO_SHIELD])):
        trial = probe.attack(largest[0], f"fighter-{level}", [f"first={','.join(largest)}", *vary], "hit")
        if all(pair.ours.figures["hit"] < SURE for pair in trial):
            continue
        each = probe.attack(ALL, f"fighter-{level}", vary, "hit")
        if sure := [pair for pair in each if pair.ours.figures["hit"] >= SURE > pair.usual.figures["hit"]]:
            sure.sort(key=lambda pair: pair.usual.figures["hit"])
            at, smallest = sure[0], min(lab.monsters[pair.point["first"]].hp for pair in sure)
            yield probe.finding(
                "never misses", ODDITY if vary else SERIOUS, len(sure) / len(each), at, "hit",
                f"{len(sure):,} of {len(each):,} monsters never miss a level {level} fighter {gear}",
                f"They are {listed([pair.point['first'] for pair in sure])}; the smallest has {smallest:,} hit "
                f"points. The {at.point['first']} hits {at.told('hit')} of the time, against "
                f"{at.told_usual('hit')} under {BASELINE}.",
                Evidence([at], lambda *again: any(each.ours.figures["hit"] >= SURE for each in again), every=sure),
            )  # fmt: skip
            return


def _is_outclassed(*pairs: Pair) -> bool:
    """The first half of them, by the second."""
    hits = [pair.ours.figures["hit"] for pair in pairs]
    return all(round(high - low, 9) >= 0 for low, high in zip(hits, hits[len(hits) // 2 :], strict=False))


def dominated_weapons(probe: Probe) -> Findings:
    if not (classes := probe.rules.system.study.weapon_classes):
        return
    fighter, key, names = f"fighter-{probe.levels[0]}", f"first.attack.{classes.key}", list(chain(*classes.rivals))
    vary = [NO_SHIELD, f"{key}={','.join(names)}", f"second.armor={','.join(classes.suits)}"]
    grid = probe.attack(fighter, fighter, vary, "hit")
    rows = {name: [pair for pair in grid if pair.point[key] == name] for name in names}
    beaten: dict[str, list[str]] = {}
    gaps: list[tuple[float, Pair, Pair]] = []
    for worse, better in (pair for rivals in classes.rivals for pair in permutations(rivals, 2)):
        both = zip(rows[worse], rows[better], strict=True)
        leads = [(round(high.ours.figures["hit"] - low.ours.figures["hit"], 9), low, high) for low, high in both]
        if min(lead for lead, *_ in leads) >= 0 < max(lead for lead, *_ in leads):
            beaten.setdefault(worse, []).append(better)
            gaps += leads
    if gaps:
        probe.exhibit("weapon-classes", "Chance to hit: each weapon class against each armor", grid, "hit")
        _, low, high = max(gaps, key=lambda gap: gap[0])
        (weak, armor), (strong, _) = low.point.values(), high.point.values()
        which = f"classes {listed(list(beaten), 7)} are" if len(beaten) > 1 else f"class {weak} is"
        yield probe.finding(
            "never best", SERIOUS, len(beaten) / len(names), low, "hit",
            f"weapon {which} never the best",
            f"Another class is as good against every armor, and better against some: "
            f"{'; '.join(f'{listed(others)} over {name}' for name, others in beaten.items())}. Against {armor}, "
            f"{weak} hits {low.told('hit')} of the time and {strong} {high.told('hit')}. "
            "This leaves aside damage dice, price, and the shield that a two-handed weapon costs.",
            Evidence([*rows[weak], *rows[strong]], _is_outclassed),
        )  # fmt: skip
