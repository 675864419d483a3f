"""`buckler roll`: dice, rolled or counted."""

import random
from dataclasses import replace
from math import sqrt
from typing import Annotated, Any

import typer

from buckler.cli import options
from buckler.cli.output import console, print_json
from buckler.dice import Dice, Pool, parse_dice

MOST_ROWS = 40
TAKES_MINUS = {"ignore_unknown_options": True}  # so that the -1 of `roll d8 -1` is not an option


def _rolled(pool: Pool, generator: random.Random) -> dict[str, Any]:
    faces = [generator.randint(1, pool.sides) for _ in range(pool.count)]
    best_first = sorted(range(pool.count), key=faces.__getitem__, reverse=pool.keep > 0)
    kept = set(best_first[: pool.kept])
    return {
        "dice": str(pool),
        "faces": faces,
        "kept": [place in kept for place in range(pool.count)],
        "total": pool.times * sum(faces[place] for place in kept),
    }


def _shown(pool: Pool, rolled: dict[str, Any]) -> str:
    """Dice that are not kept are in brackets."""
    faces = (str(face) if kept else f"({face})" for face, kept in zip(rolled["faces"], rolled["kept"], strict=True))
    times = f" x {abs(pool.times)}" if abs(pool.times) != 1 else ""
    return f"{'-' if pool.times < 0 else '+'} {replace(pool, times=1)} [{', '.join(faces)}]{times}"


def _print_odds(dice: Dice, as_json: bool) -> None:
    from buckler.chances import dice_chances
    from buckler.cli.bars import bar_chart

    chances, mean = dice_chances(dice), dice.mean
    deviation = sqrt(sum(chance * (total - mean) ** 2 for total, chance in chances.items()))
    if as_json:
        figures = {"lowest": dice.lowest, "highest": dice.highest, "mean": mean, "deviation": deviation}
        print_json({"dice": str(dice), **figures, "chances": chances})
        return
    span = f"from {dice.lowest:,} to {dice.highest:,}"
    console().print(f"{dice}: {span}, mean {mean:,.2f}, standard deviation {deviation:,.2f}\n", style="bold")
    console().print(bar_chart("Total", chances, MOST_ROWS, at_least=True))


def roll(
    words: Annotated[
        list[str], typer.Argument(metavar="DICE", help="Such as d20, 2d6 + 3, d%, 4d6kh3, 2d20kl1, 1d6x10 or 2-12.")
    ],
    odds: Annotated[
        bool, typer.Option("--odds", help="Give the exact chance of each total, and roll nothing.")
    ] = False,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Roll dice, or show their odds.

    Example: buckler roll 4d6kh3 --odds
    """
    dice = parse_dice(" ".join(words))
    if odds:
        _print_odds(dice, as_json)
        return
    generator = random.Random(seed)
    pools = [_rolled(pool, generator) for pool in dice.pools]
    total = dice.modifier + sum(each["total"] for each in pools)
    if as_json:
        print_json({"dice": str(dice), "pools": pools, "modifier": dice.modifier, "total": total})
        return
    terms = list(map(_shown, dice.pools, pools))
    if dice.modifier or not terms:
        terms.append(f"{'-' if dice.modifier < 0 else '+'} {abs(dice.modifier)}")
    print(f"{' '.join(terms).removeprefix('+ ')} = {total}")
