"""Checks on whole fights: stalemates, length, deadliness, days, and the dice that they take."""

from functools import partial
from math import log

from buckler.lab.audit.finding import BREAKS, ODDITY, SERIOUS, Evidence, Findings, Pair, Probe, listed
from buckler.lab.figures import points, written
from buckler.lab.sweep import ALL
from buckler.systems import BASELINE

STALEMATES = 0.001
LONGER = 1.25
DEADLIER = 0.15  # close fights move far for little
UPSET = 0.4
MORE_DICE = 1.25
PLAYED = 24  # encounters in which dice are counted


def all_fights(probe: Probe, show: str = "win,gap,length,stalemate") -> Pair:
    return probe.sweep((), [], show, fights=probe.fights)[0]


def all_days(probe: Probe) -> Pair:
    return probe.sweep((), [], "cleared,gap,length,stalemate", fights=probe.fights, days=probe.days)[0]


def by_level(probe: Probe, show: str) -> list[Pair]:
    return probe.sweep((), [f"level={ALL}"], show, fights=probe.fights)


def _level(pair: Pair) -> str:
    """One party has one level, which is then no point of its sweep."""
    return pair.point.get("level") or pair.sweep_result.axes[0].values[0]


def _at_each(levels: list[Pair], words: str, figures: list[str]) -> str:
    return f" At levels {listed(list(map(_level, levels)))} {words.format(listed(figures))}." * (len(levels) > 1)


def dice_a_round(probe: Probe) -> Pair:
    return probe.sweep((), [], "rolls,dice", encounters=min(PLAYED, probe.encounters))[0]


def _changes(whole: Pair, figure: str) -> list[float]:
    return [ours[figure] - usual[figure] for ours, usual in zip(whole.ours.each, whole.usual.each, strict=True)]


def _alone(probe: Probe, number: int, show: str) -> tuple[str, Pair]:
    encounter = probe.lab.encounters(probe.encounters, probe.seed, probe.party)[number]
    (pair,) = probe.sweep([encounter.party.words, *encounter.words], [], show, fights=probe.fights)
    return str(encounter), pair


def _drifts(way: float, pair: Pair) -> bool:
    return log(pair.ours.figures["length"]) * (1 if way > 0 else -1) > log(LONGER)


def _shifts(sign: int, pair: Pair) -> bool:
    return sign * pair.change(pair.outcome) > DEADLIER


def _upsets(whole: Pair) -> int:
    return sum(abs(change) > UPSET for change in _changes(whole, "win"))


def stalemates(probe: Probe) -> Findings:
    changes = _changes(whole := all_fights(probe, "stalemate"), "stalemate")
    if (more := whole.change("stalemate")) > STALEMATES:
        name, worst = _alone(probe, changes.index(max(changes)), "stalemate")
        yield probe.finding(
            "stalemates", BREAKS if more > 0.02 else SERIOUS, 0.5 + 5 * more, whole, "stalemate",
            f"{whole.told('stalemate')} of fights never end",
            f"They are still going after {probe.rules.settings.max_rounds} rounds; under {BASELINE}, "
            f"{whole.told_usual('stalemate')} are. The worst is {name}, at {worst.told('stalemate')}.",
            Evidence([worst], lambda again: again.change("stalemate") > STALEMATES),
        )  # fmt: skip


def length(probe: Probe) -> Findings:
    levels = by_level(probe, "length,rounds")
    if len(levels) > 1:
        probe.exhibit("by-level", "Win rate and fight length, by the party's level", levels, "win", "length")
    at = max(levels, key=lambda pair: abs(log(pair.ours.figures["length"])))
    ratio = at.ours.figures["length"]
    if (drift := max(ratio, 1 / ratio)) > LONGER:
        yield probe.finding(
            "length", BREAKS if drift > 3 else SERIOUS if drift > 1.5 else ODDITY, log(drift) / 2, at, "length",
            f"fights {'drag' if ratio > 1 else 'are cut short'}: {at.told('length')} {BASELINE}'s length "
            f"at level {_level(at)}",
            f"That is the median encounter.{_at_each(levels, 'it is {}', [pair.told('length') for pair in levels])} "
            f"The mean fight at level {_level(at)} takes "
            f"{at.told('rounds')} rounds, against {at.told_usual('rounds')}.",
            Evidence([at], partial(_drifts, log(ratio)), str(ratio > 1)),
        )  # fmt: skip


def deadliness(probe: Probe) -> Findings:
    levels = by_level(probe, "win,dropped")
    for sign, word in ((-1, "harder"), (1, "easier")):
        at = max(levels, key=lambda pair: sign * pair.change("win"))
        if (shift := sign * at.change("win")) > DEADLIER:
            changes = [f"{100 * pair.change('win'):+z.0f}" for pair in levels]
            yield probe.finding(
                "deadliness", SERIOUS if shift > 1.5 * DEADLIER else ODDITY, 2 * shift, at, "win",
                f"fights are much {word} at level {_level(at)}: "
                f"the party wins {at.told('win')}, not {at.told_usual('win')}",
                f"{at.told('dropped')} characters drop in a fight, against {at.told_usual('dropped')} "
                f"under {BASELINE}.{_at_each(levels, 'the win rate moves by {} points', changes)}",
                Evidence([at], partial(_shifts, sign), word),
            )  # fmt: skip


def hard_days(probe: Probe) -> Findings:
    """Full spell slots hide much, and a day runs them down."""
    if not probe.days or (gap := (whole := all_days(probe)).ours.figures["gap"]) <= DEADLIER:
        return
    changes, sign = _changes(whole, "cleared"), 1 if whole.change("cleared") > 0 else -1
    worst = max(range(probe.days), key=lambda number: abs(changes[number]))
    day = probe.lab.encounters(probe.days, probe.seed, probe.party, True)[worst]
    ours, usual = (written("cleared", row.each[worst]["cleared"]) for row in (whole.ours, whole.usual))
    headline = f"the odds of clearing a day move by {points(gap)} points on average"
    evidence = Evidence([whole], lambda again: again.ours.figures["gap"] > DEADLIER)
    if _shifts(sign, whole):
        headline = f"days are much {'easier' if sign > 0 else 'harder'}: "
        headline += f"the party clears {whole.told('cleared')}, not {whole.told_usual('cleared')}"
        evidence = Evidence([whole], partial(_shifts, sign))
    yield probe.finding(
        "days", SERIOUS if gap > 1.5 * DEADLIER else ODDITY, 2 * gap, whole,
        "cleared" if _shifts(sign, whole) else "gap", headline,
        f"The odds rise by over {100 * DEADLIER:.0f} points in {sum(each > DEADLIER for each in changes) or 'none'} of "
        f"{len(changes)}, and fall as far in {sum(each < -DEADLIER for each in changes) or 'none'}. The "
        f"largest change is from {usual} under {BASELINE} to {ours}: {day}.",
        evidence,
    )  # fmt: skip


def upsets(probe: Probe) -> Findings:
    changes = _changes(whole := all_fights(probe), "win")
    sizes = [abs(change) for change in changes]
    if count := _upsets(whole):
        name, at = _alone(probe, sizes.index(max(sizes)), "win,rounds")
        yield probe.finding(
            "upsets", SERIOUS if whole.ours.figures["gap"] > 1.5 * DEADLIER else ODDITY, 2 * count / len(sizes),
            at, "win",
            f"in {count} of {len(sizes)} close fights the odds move by over {100 * UPSET:.0f} points",
            f"The party does better in {sum(change > UPSET for change in changes) or 'none'} of them. The largest is "
            f"{name}: it wins {at.told('win')}, against {at.told_usual('win')} under {BASELINE}. The mean gap over "
            f"all encounters is {points(whole.ours.figures['gap'])} points.",
            Evidence([whole], lambda again: 2 * _upsets(again) > count),
        )  # fmt: skip


def table_cost(probe: Probe) -> Findings:
    at = dice_a_round(probe)
    figure = max(("rolls", "dice"), key=at.ratio)
    if (ratio := at.ratio(figure)) > MORE_DICE:
        yield probe.finding(
            "cost at the table", ODDITY, ratio / 4 - 0.25, at, figure,
            f"a round takes {ratio:.1f} times as many {figure}",
            f"The table makes {at.told('rolls')} rolls of {at.told('dice')} dice a round, against "
            f"{at.told_usual('rolls')} rolls of {at.told_usual('dice')} dice under {BASELINE}.",
        )  # fmt: skip
