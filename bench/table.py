"""How long the table takes to answer, with 30 creatures and a log of 2,000 entries.

Each time is from sending an action over the websocket of a real server to receiving the new view, with the
players' view open too. It includes the write to disk. With eight players on phones, it is until the last of
those and the board have it. Run: python bench/table.py
"""

# ruff: noqa: E402

import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

sys.path[0] = str(Path(__file__).parents[1] / "tests")  # or this file would hide tests/table

from table.seated import Seated
from web.served import Served, Tab, next_move

from buckler import library
from buckler.rulesets import SYSTEM_NAMES

ENTRIES, REPEATS, TARGET = 2_000, 40, 100


def long_campaign(rules: str) -> None:
    party, foes = library.find("party-10") * 2, library.read_side(["12 goblin", "6 orc", "3 ogre", "troll"])
    tough = {creature.name: creature.edited(hp=100_000) for creature in party + foes}
    table = Seated([tough[each.name] for each in party], [tough[each.name] for each in foes], rules, order="individual")
    table.do("begin")
    while table.campaign.head.number < ENTRIES or table.asked:
        table.campaign.answer(rest=True) if table.asked else table.do("play")
    table.campaign.close()


def measure(tab: Tab, players: Tab) -> dict[str, list[float]]:
    chance, times = Random(1), defaultdict(list)

    def timed(do: str, **fields: object) -> None:
        started = time.perf_counter()
        if not tab.act(do, **fields):
            times[do].append(1000 * (time.perf_counter() - started))
            players.receive()
        if tab.view["prompt"] and do not in ("undo", "redo"):
            timed("answer")

    for _ in range(REPEATS):
        timed("use", who=tab.view["turn"], targets=[chance.choice(tab.view["seats"])["id"]])
        timed("undo")
        timed("redo")
        timed("next")
    return times


def measure_phones(served: Served, board: Tab, players: Tab) -> dict[str, list[float]]:
    """The players make their own moves and rolls, and the game master leaves each foe's turn to Buckler."""
    chance, times = Random(1), defaultdict(list)
    phones = [served.phone(seat["id"]) for seat in board.view["seats"] if seat["side"] == "party"]
    for _ in range(5 * REPEATS):
        moves = ((each, move) for each in phones if (move := next_move(each.view, chance)))
        tab, move = next(moves, (board, {"do": "answer" if board.view["prompt"] else "play"}))
        started = time.perf_counter()
        assert not tab.act(**move)
        for each in (board, *phones):
            each.catch_up(tab)
        times["from the board" if tab is board else "from a phone"].append(1000 * (time.perf_counter() - started))
        players.receive()
    return times


def _cells(times: dict[str, list[float]]) -> str:
    return "   ".join(f"{what} {median(ms):.0f} / {max(ms):.0f}" for what, ms in sorted(times.items(), reverse=True))


if __name__ == "__main__":
    print(f"Milliseconds, as median / worst. The target is {TARGET}.")
    for rules in SYSTEM_NAMES:
        with tempfile.TemporaryDirectory() as home:
            os.environ["BUCKLER_HOME"] = home
            long_campaign(rules)
            with Served(home, share=True) as served:
                screens = served.master(), Tab(served, "/players")
                alone, with_phones = _cells(measure(*screens)), _cells(measure_phones(served, *screens))
            size = sum(path.stat().st_size for path in Path(home).glob("campaigns/*")) / 1e6
            print(f"{rules:13} {alone}   ({size:.1f} MB)\n{'  to 8 phones':13} {with_phones}", flush=True)
