"""Checks that go up one step at a time: cliffs, and steps that gain nothing or lose."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise, permutations, product

from buckler.creatures.gear import SUITS
from buckler.lab.audit.blows import NO_SHIELD, NO_SHIELDS
from buckler.lab.audit.finding import ODDITY, SERIOUS, Evidence, Findings, Pair, Probe, listed
from buckler.lab.jobs import Bout
from buckler.lab.sweep import ALL
from buckler.lab.usual import usual_fights
from buckler.systems import BASELINE

HARDEST_BLOW = 30
CLIFF = 4  # points lost for one more point of damage
STRIDE = CLIFF - 1
HIDE_CLIFF = 1.5  # how many times more one point of natural armor does than under the baseline
HEAVY_BLOW = "10d10"  # so that some of it gets through any armor
OUT_OF_ORDER = 0.1  # more damage through the better suit
SAME = 1e-9


def _jumps(probe: Probe, edits: Sequence[tuple[str, str]], figure: str) -> list[tuple[float, str, int]]:
    """By suit and blow, where one more point adds a cliff to the figure. Only a stride that rises so far is walked."""
    lab, fighter = probe.lab, [f"fighter-{probe.levels[0]}"]

    def rises(spans: list[tuple[str, int]], width: int) -> list[tuple[float, str, int]]:
        bouts = [
            Bout(
                lab.side(fighter, (*edits, ("damage", str(end)))),
                lab.side(fighter, (("shield", "0"), ("armor", armor))),
                probe.rules, "attack", usual_fights("attack", True), probe.seed,
            )
            for armor, blow in spans
            for end in (blow, blow + width)
        ]  # fmt: skip
        ends = [each[figure] for each in lab.bench.run(bouts)]
        found = zip(ends[::2], ends[1::2], spans, strict=True)
        return [(high - low, *span) for low, high, span in found if high - low >= CLIFF]

    steep = rises(list(product(("none", *SUITS), range(1, HARDEST_BLOW, STRIDE))), STRIDE)
    return rises([(armor, blow + step) for _, armor, blow in steep for step in range(STRIDE)], 1)


def _is_cliff(figure: str, *steps: Pair) -> bool:
    return any(high.ours.figures[figure] - low.ours.figures[figure] >= CLIFF for low, high in pairwise(steps))


def damage_cliffs(probe: Probe) -> Findings:
    fighter = f"fighter-{probe.levels[0]}"
    plain = [("attack.crit_multiplier", "1")] * (probe.lab.edition == "3.5")  # which would multiply a flat blow

    def ladder(armor: str, low: int, high: int) -> list[Pair]:
        vary = [NO_SHIELD, *(f"first.{key}={value}" for key, value in plain), f"second.armor={armor}"]
        return probe.attack(fighter, fighter, [*vary, f"first.damage={low}..{high}"], "hit_damage,hit_wear")

    for figure, what in (("hit_wear", "wear"), ("hit_damage", "hit points lost")):
        if not (cliffs := sorted(_jumps(probe, plain, figure), reverse=True)):
            continue
        jump, armor, blow = cliffs[0]
        (below, above), whole = ladder(armor, blow, blow + 1), ladder(armor, 1, HARDEST_BLOW + 1)
        probe.exhibit(
            f"cliff-in-{what.replace(' ', '-')}",
            f"One hit on {armor}, by the size of the blow",
            whole,
            "hit_wear",
            "hit_damage",
        )
        others = list(dict.fromkeys(name for _, name, _ in cliffs if name != armor))
        yield probe.finding(
            "cliff", SERIOUS if jump >= 2 * CLIFF else ODDITY, jump / HARDEST_BLOW, above, figure,
            f"one more point of damage takes {what} in {armor} from {below.told(figure)} to {above.told(figure)}",
            f"That is between a hit of {blow} and a hit of {blow + 1}. "
            f"Under {BASELINE}, a point of damage is a hit point."
            + (f" There are smaller jumps with {listed(others)}." if others else ""),
            Evidence(whole[: blow + 1], partial(_is_cliff, figure), figure),
        )  # fmt: skip


def _is_hide_cliff(below: Pair, above: Pair) -> bool:
    return below.ratio("damage") >= HIDE_CLIFF * above.ratio("damage")


def hide_cliffs(probe: Probe) -> Findings:
    level = probe.middle_level
    steps = probe.attack(f"fighter-{level}", "ogre", ["second.armor=none", "second.natural_armor=0..10"], "damage")
    probe.exhibit(
        "natural-armor",
        f"A level {level} fighter's attack on an ogre with more and more natural armor",
        steps,
        "hit",
        "damage",
    )
    bare = steps[0].ours.figures["damage"]
    cliffs = [
        (fall, below, above)
        for below, above in pairwise(steps)
        if (fall := below.ours.figures["damage"] - above.ours.figures["damage"]) > bare / 10
        and _is_hide_cliff(below, above)
    ]
    if cliffs:
        fall, below, above = max(cliffs, key=lambda cliff: cliff[0])
        low, high = (pair.point["second.natural_armor"] for pair in (below, above))
        yield probe.finding(
            "cliff", ODDITY, fall / bare, above, "damage",
            f"one point of natural armor takes away {fall / below.ours.figures['damage']:.0%} of a fighter's damage",
            f"From +{low} to +{high} on an unarmored ogre, a level {level} fighter's attack falls from "
            f"{below.told('damage')} hit points to {above.told('damage')}. Under {BASELINE} it goes from "
            f"{below.told_usual('damage')} to {above.told_usual('damage')}.",
            Evidence([below, above], _is_hide_cliff),
        )  # fmt: skip


def _lasts_no_longer(*steps: Pair) -> bool:
    gains = [above.ours.figures["durability"] - below.ours.figures["durability"] for below, above in pairwise(steps)]
    return max(gains) > 0 >= min(gains)


def _idle(*steps: Pair) -> list[Pair]:
    return [
        above
        for below, above in pairwise(steps)
        if above.ours.figures["damage"] > below.ours.figures["damage"] - SAME > 0
        and above.usual.figures["damage"] < below.usual.figures["damage"] - SAME
    ]


def empty_magic(probe: Probe) -> Findings:
    fighter, suit = f"fighter-{probe.levels[-1]}", list(SUITS)[-1]
    suits = ",".join([suit, *(f"+{bonus} {suit}" for bonus in (1, 2, 3))])
    steps = probe.attack(
        fighter, fighter, [NO_SHIELD, f"first.damage={HEAVY_BLOW}", f"second.armor={suits}"], "damage,durability"
    )
    if _lasts_no_longer(*steps):
        at = next(
            above
            for below, above in pairwise(steps)
            if not above.ours.figures["durability"] > below.ours.figures["durability"]
        )
        yield probe.finding(
            "empty upgrade", ODDITY, 0.5, at, "durability",
            f"{at.point['second.armor']} gains no durability",
            f"From plain to +3, its durability runs {listed([step.told('durability') for step in steps])}.",
            Evidence(steps, _lasts_no_longer, "durability"),
        )  # fmt: skip
    if idle := _idle(*steps):
        yield probe.finding(
            "empty upgrade", ODDITY, len(idle) / len(steps), idle[0], "damage",
            f"{listed([pair.point['second.armor'].split()[0] for pair in idle])} {suit} "
            f"protect{'s' * (len(idle) == 1)} no better than the suit a step below",
            f"From plain to +3, a {HEAVY_BLOW} attack takes {listed([step.told('damage') for step in steps])} "
            f"hit points. Under {BASELINE} it takes {listed([step.told_usual('damage') for step in steps])}.",
            Evidence(steps, lambda *again: bool(_idle(*again))),
        )  # fmt: skip


def _loss(light: Pair, heavy: Pair) -> float:
    return (heavy.ours.figures["damage"] - light.ours.figures["damage"]) / light.usual.figures["damage"]


def armor_out_of_order(probe: Probe) -> Findings:
    """A suit that is clearly the better under the baseline, and clearly the worse here."""
    fighter = f"fighter-{probe.levels[0]}"
    upsets = []
    for blow in ("1d8+3", "4d10+4"):
        suits = probe.attack(fighter, fighter, [*NO_SHIELDS, f"first.damage={blow}", f"second.armor={ALL}"], "damage")
        for light, heavy in permutations(suits, 2):
            if (loss := _loss(light, heavy)) > OUT_OF_ORDER and heavy.usual.figures[
                "damage"
            ] < 0.85 * light.usual.figures["damage"]:
                upsets.append((loss, blow, light, heavy))
    if upsets:
        loss, blow, light, heavy = max(upsets, key=lambda upset: upset[0])
        worse, better = (pair.point["second.armor"].replace("none", "no armor") for pair in (heavy, light))
        others = list(dict.fromkeys(name for *_, pair in upsets if (name := pair.point["second.armor"]) != worse))
        yield probe.finding(
            "armor out of order", SERIOUS if loss > 0.3 else ODDITY, loss, heavy, "damage",
            f"{worse} protects worse than {better}",
            f"A {blow} attack takes {heavy.told('damage')} hit points through the one and {light.told('damage')} "
            f"through the other. Under {BASELINE} it is {heavy.told_usual('damage')} and {light.told_usual('damage')}."
            + (f" Also out of place: {listed(others)}." if others else ""),
            Evidence([light, heavy], lambda *again: _loss(*again) > OUT_OF_ORDER),
        )  # fmt: skip
