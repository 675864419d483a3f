"""What a reader needs to weigh a result: the tactics assumed, and what was left out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from buckler.cli.output import console
from buckler.words import counted, percent

if TYPE_CHECKING:
    from buckler.creatures.omissions import Understated
    from buckler.simulator import Simulation

MANY_STALEMATES = 0.1
_TARGETS = {
    "random": "random targets", "weakest": "weakest first", "dangerous": "most dangerous first", "focus": "focus fire",
}  # fmt: skip


def tactics_line(tactics: Sequence[Mapping[str, str]]) -> str:
    ours, theirs = (
        f"{_TARGETS[side['targeting']]}, healing {side['healing']}, spending {side['spending']}" for side in tactics
    )
    return f"Tactics: {ours}." if ours == theirs else f"Tactics: first side {ours}; second side {theirs}."


def not_modelled_line(missing: Mapping[str, Sequence[str]]) -> str:
    if not missing:
        return ""
    counts = "; ".join(f"{name}: {len(abilities)}" for name, abilities in list(missing.items())[:8])
    total = sum(map(len, missing.values()))
    abilities = "1 ability" if total == 1 else f"{total:,} abilities"
    more = f" and {counted(len(missing) - 8, 'other')}" if len(missing) > 8 else ""
    doubted = [name for name, each in missing.items() if each and each[0].startswith("in doubt")]
    doubts = f" The figures of {', '.join(doubted[:8])} are in doubt." * bool(doubted)
    return f"Not modelled: {abilities} ({counts}{more}).{doubts} `buckler show NAME` lists them."


def print_understated(sides: "Iterable[Understated]") -> None:
    """Straight after the figure that it qualifies."""
    for text in dict.fromkeys(side.text for side in sides):
        console().print(text, style="bold yellow")


def stalemate_line(rules: str, share: float) -> str:
    """Where many fights stall, the way to the system's tuned preset, if it has one."""
    from buckler.rulesets import preset_names

    if share < MANY_STALEMATES or f"{rules}-balanced" not in preset_names():
        return ""
    return (
        f"{percent(share)} of {rules} fights are stalemates: as the post wrote it, armor can stop every "
        f"ordinary blow. Try --rules {rules}-balanced."
    )


def print_assumptions(results: "Sequence[Simulation]") -> None:
    from buckler.creatures.omissions import never_used_text

    lines = [tactics_line(result.tactics) for result in results]
    lines.append(never_used_text({name: each for result in results for name, each in result.never_used.items()}))
    lines.append(not_modelled_line({name: each for result in results for name, each in result.not_modelled.items()}))
    lines += [result.caveat for result in results]
    lines += [stalemate_line(result.rules, result.stalemate) for result in results]
    for line in filter(None, dict.fromkeys(lines)):
        console().print(line, style="dim")
