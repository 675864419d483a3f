"""What the commands that run fights share: reading the sides, showing progress, and stating assumptions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from buckler.cli.output import console
from buckler.words import counted, percent

if TYPE_CHECKING:
    from buckler.creatures import Creature
    from buckler.creatures.omissions import Understated
    from buckler.simulator import Simulation

MANY_STALEMATES = 0.1
_TARGETS = {
    "random": "random targets", "weakest": "weakest first", "dangerous": "most dangerous first", "focus": "focus fire",
}  # fmt: skip


@dataclass(frozen=True)
class Matchup:
    first: "list[Creature]"
    second: "list[Creature]"
    labels: tuple[str, str]

    def __str__(self) -> str:
        return " vs ".join(self.labels)


def _label(words: list[str], creatures: "list[Creature]") -> str:
    names = Counter(creature.name for creature in creatures)
    if len(words) == 1 and len(names) > 1:
        return words[0]
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in names.items())


def read_matchup(words: list[str], edition: str, seed: int | None = None) -> Matchup:
    from buckler.library import read_sides, split_sides
    from buckler.words import one_line

    ours, theirs = split_sides(words)
    first, second = read_sides(ours, theirs, edition, seed)
    return Matchup(first, second, (one_line(_label(ours, first)), one_line(_label(theirs, second))))


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, which appears only if it is ever told of progress."""
    with ExitStack() as stack:
        show: list[Callable[[int], None]] = []

        def tell(done: int) -> None:
            if not show:
                from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

                screen = console(stderr=True)
                columns = (
                    TextColumn("{task.description}", markup=False),
                    BarColumn(),
                    TaskProgressColumn(),
                    TimeRemainingColumn(),
                )
                bar = stack.enter_context(
                    Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
                )
                task = bar.add_task(label, total=total)
                show.append(lambda done: bar.update(task, completed=done))
            show[0](done)

        yield tell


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
    """What a reader needs to weigh any simulated figure."""
    from buckler.creatures.omissions import never_used_text

    lines = [tactics_line(result.tactics) for result in results]
    lines.append(never_used_text({name: each for result in results for name, each in result.never_used.items()}))
    lines.append(not_modelled_line({name: each for result in results for name, each in result.not_modelled.items()}))
    lines += [result.caveat for result in results]
    lines += [stalemate_line(result.rules, result.stalemate) for result in results]
    for line in filter(None, dict.fromkeys(lines)):
        console().print(line, style="dim")
