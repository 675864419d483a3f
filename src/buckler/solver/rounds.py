"""A round as a graph: each node is a moment in it and a mode, and each edge is a way that the next stage can go.

On a grid, hit points and durability are the grid's axes and no part of a mode, and an edge may carry blows. Off it
they are cells like any other, which is slower but suits any rule.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeVar

import numpy as np

from buckler.chances import Chances
from buckler.core.actions import MISS
from buckler.core.events import AFTER_THE_ARMOR
from buckler.core.state import Fight, Fighter
from buckler.fight.actions import pay
from buckler.fight.budget import attacks_allowed, can_afford, has_time, is_able
from buckler.fight.order import open_new_round
from buckler.fight.reach import gives_opening, within_reach
from buckler.fight.turns import end_turn, start_turn
from buckler.solver.explorer import Explorer, TooLarge, Unfixed
from buckler.solver.lineup import action_of
from buckler.solver.stages import NO_BLOW, Blow, Spread, aftermath, contests, sizes_for_armor
from buckler.solver.states import Mode, within, without

Order = tuple[int, ...]  # of turns, by place in the duel
Plan = tuple[tuple[Order, float], ...]  # the chance of each order, afresh each round
Weight = float | Chances  # a chance, or one for each cell of the grid
Kind = TypeVar("Kind", bound=Hashable)
Mix = frozenset[tuple[Blow, float]]
Way = tuple[float, Mode, int, Mapping[Blow, float] | None]  # after a contest: chance, mode, attacks made, blows
AXES = tuple(product(range(2), ("durability", "hp")))  # of the grid
MOST_STATES = 4_000_000
MOST_NODES = 5_000  # on a grid
MOST_OPENINGS = 300  # modes in which a round can begin there
EDGE = 2  # runs of the rules that take about as long as one
STARTING, ENDING = -1, 1 << 20  # in place of a number of attacks made
TOO_MANY_WAYS = "a round can go in too many ways"


class Coupled(Exception):
    """What one fighter suffers changes its own attacks."""


class OffGrid(Exception):
    """Wounds do more than take hit points."""


class Node(NamedTuple):
    plan: Plan
    turns: Order | None  # the one under way and those to come; None before the round begins
    made: int  # attacks, in this turn
    mode: Mode

    @property
    def time(self) -> tuple[int, int]:
        """Rises along every edge but those into the next round."""
        return (-3, 0) if self.turns is None else (-len(self.turns), self.made)


class End(NamedTuple):
    loser: int
    hp: tuple[int, int]


class Edge(NamedTuple):
    weight: Weight
    to: Node | End
    blows: Mapping[Blow, float] | None = None  # their chances total at most 1


@dataclass
class Footprint:
    """The cells that the stages in a graph read and change."""

    attacks_read: set[int] = field(default_factory=set)
    attacks_change: set[int] = field(default_factory=set)
    upkeep: set[tuple[frozenset[int], frozenset[int]]] = field(default_factory=set)  # what each reads, and writes
    by_chance: set[int] = field(default_factory=set)  # what upkeep writes after a roll
    by_turn: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))  # what each one's turn writes


@dataclass
class Setting:
    """What all the graphs of one duel share."""

    explorer: Explorer
    last_round: int  # after which the round's number makes no difference
    most_edges: int  # on a grid
    most_work: int  # off it, in runs of the rules
    gridded: bool = True
    armor_reads: frozenset[int] = frozenset()
    endless: bool = False  # whether a graph on a grid has seemed so
    horizon: int | None = None  # the rounds for which a graph on a grid must hold, if not all


class Round:
    """Only `targets` are attacked. It has no edges until it is explored."""

    def __init__(self, setting: Setting, targets: tuple[int, ...], starts: Mapping[tuple[Plan, Mode], float]) -> None:
        self.setting, self.explorer, self.targets = setting, setting.explorer, targets
        self.fighters, cells = setting.explorer.fight.listed, setting.explorer.cells
        self.axes = [cells.cell(self.fighters[place], name) for place, name in AXES]
        self.over, self.loser = (cells.cell(setting.explorer.fight, name) for name in ("over", "loser"))
        self.shape = tuple(
            cells.base[cell] + (name != "hp") if place in targets else 1
            for cell, (place, name) in zip(self.axes, AXES, strict=True)
        )
        self.fixed = frozenset(
            cell for cell, (place, _) in zip(self.axes, AXES, strict=True) if setting.gridded or place not in targets
        )
        if not setting.gridded and 50 * prod(self.shape) > setting.most_edges:
            raise TooLarge("wounds do more than take hit points, and there are too many of those")
        if (states := prod(self.shape)) > MOST_STATES:
            raise TooLarge(f"hit points and armor can stand in {states:,} ways, and the limit is {MOST_STATES:,}")
        self.starts = {self._node(plan, None, 0, mode): share for (plan, mode), share in starts.items()}
        self.first = [node for node in self.starts if isinstance(node, Node)]
        self.footprint = Footprint()
        self.edges: dict[Node, list[Edge]] = {}
        self.size = 0  # in edges

    def after(self, node: Node) -> list[Node]:
        """Those that it leads to. It joins the graph if it is new."""
        if (edges := self.edges.get(node)) is None:
            self.explorer.fixed = self.fixed
            try:
                edges = self.edges[node] = list(self._edges_from(node))
            except Unfixed:
                raise OffGrid if self.setting.gridded else Coupled from None
            self.size += len(edges)
            if self.setting.gridded and (self.size > self.setting.most_edges or len(self.edges) > MOST_NODES):
                raise TooLarge(TOO_MANY_WAYS)
        return [edge.to for edge in edges if isinstance(edge.to, Node)]

    def explore(self) -> None:
        """On a grid. Depth first, which soon shows whether it will ever end."""
        waiting, openings = list(self.first), 0
        while waiting:
            if (node := waiting.pop()) not in self.edges:
                waiting += self.after(node)
                openings += node.turns is None
                if openings > MOST_OPENINGS + 4 * self.setting.last_round:
                    self.setting.endless = True
                    raise OffGrid  # something may grow with each hit, which only the hit points would bound

    def explore_rounds(self, rounds: int) -> None:
        """Only what so many can reach. What would open the next leads nowhere."""
        openings = self.first
        for _ in range(rounds):
            waiting, openings = [node for node in dict.fromkeys(openings) if node not in self.edges], []
            while waiting:
                if (node := waiting.pop()) not in self.edges:
                    for to in self.after(node):
                        (waiting if to.turns else openings).append(to)
        self.edges |= {node: [] for node in openings if node not in self.edges}

    def _node(self, plan: Plan, turns: Order | None, made: int, mode: Mode) -> Node | End:
        if (self.over, True) not in mode:
            return Node(plan, turns or None, made if turns else 0, mode)
        if self.setting.gridded:
            raise OffGrid
        value = self.explorer.cells.value
        end = End(value(mode, self.loser), (max(0, value(mode, self.axes[1])), max(0, value(mode, self.axes[3]))))
        if len(self.targets) == 1 and (made in (STARTING, 0) or end.loser not in self.targets or end.hp[end.loser]):
            raise Coupled
        return end

    def _edges_from(self, node: Node) -> Iterator[Edge]:
        plan, turns, made, mode = node
        if turns is None:
            for after, weight in self._upkeep(mode, None, _open_round, self.setting.last_round):
                for order, share in plan:
                    yield Edge(weight * share, self._node(plan, order, STARTING, after))
            return
        fighter = self.fighters[turns[0]]
        if made == STARTING:
            for after, weight in self._upkeep(mode, turns[0], start_turn, fighter):
                ends = (self.over, True) in after or 1 - turns[0] in self.targets
                yield Edge(weight, self._node(plan, turns, 0 if ends else ENDING, after))
        elif made == ENDING:
            for after, weight in self._upkeep(mode, turns[0], end_turn, fighter):
                yield Edge(weight, self._node(plan, turns[1:], STARTING, after))
        else:
            yield from self._attack_edges(node, turns, fighter)

    def _upkeep(
        self, mode: Mode, place: int | None, stage: Callable[..., None], *given: Any
    ) -> list[tuple[Mode, Weight]]:
        explorer, footprint = self.explorer, self.footprint

        def explore(mode: Mode) -> Spread:
            explored, spread = explorer.explored(mode, stage, given), explorer.outcomes(mode, stage, *given)
            written = frozenset[int]().union(*explored.ends) - explorer.cells.of_event
            footprint.upkeep.add((explored.reads, written))
            footprint.by_chance |= written if len(spread) > 1 else set()
            if place is not None:
                footprint.by_turn[place].update(written)
            if len(self.targets) == 1 and not self.setting.gridded and not written.isdisjoint(self.axes):
                raise Coupled
            return spread

        return [
            (without(after, explorer.cells.of_event), weight) for (_, after), weight in self._weighed(mode, explore)
        ]

    def _attack_edges(self, node: Node, turns: Order, attacker: Fighter) -> list[Edge]:
        explorer, target = self.explorer, self.fighters[1 - turns[0]]
        attacks, made, reads = action_of(attacker).attacks, node.made, self.footprint.attacks_read

        def contested(mode: Mode) -> Spread:
            found: defaultdict[tuple[int | None, Mode], float] = defaultdict(float)
            for (goes, ready), share in explorer.outcomes(mode, _makes_attack, attacker, target, made).items():
                ends = contests(explorer, ready, attacker, target, attacks[made]) if goes else {(goes, ready): 1.0}
                for (result, after), chance in ends.items():
                    found[result if goes else None if goes is None else -1, after] += share * chance
            return found

        def edge(weight: Weight, after: Mode, made: int, blows: Mapping[Blow, float] | None) -> Edge:
            to = self._node(node.plan, turns, made if made < len(attacks) else ENDING, after)
            if isinstance(to, Node) and len(self.targets) == 1:  # only halves ask
                self.footprint.attacks_change.update(cell for cell, _ in to.mode ^ node.mode)
            return Edge(weight, to, blows)

        def ways_on(result: int | None, mode: Mode) -> list[Way]:
            if result is None or result < 0:
                return [(1.0, without(mode, explorer.cells.of_event), ENDING if result is None else made + 1, None)]
            if self.setting.gridded:
                by_mode = self._blows(result, mode, attacker, target)
                return [(1.0, after, made + 1, blows) for after, blows in by_mode.items()]
            explorer.reads = reads
            ends: defaultdict[Mode, float] = defaultdict(float)
            for (_, after), chance in aftermath(explorer, result, mode, attacker, target).items():
                ends[without(after, explorer.cells.of_event)] += chance
            return [(chance, after, made + 1, None) for after, chance in ends.items()]

        def as_read(mode: Mode) -> Mode:
            return without(mode, explorer.cells.of_event - reads - self.setting.armor_reads)

        # Contests that differ only in what nothing later reads, such as the die's margin, go on alike.
        ways: dict[tuple[int | None, Mode], list[Way]] = {}
        weights: dict[tuple[int | None, Mode], Weight] = {}
        for (result, mode), weight in self._weighed(node.mode, contested, reads):
            if (key := (result, as_read(mode))) not in ways:
                found = ways_on(result, mode)
                ways[key := (result, as_read(mode))] = found  # more may have been read by now
            weights[key] = weights.get(key, 0.0) + weight
        edges = (
            edge(weight * chance, after, count, blows)
            for key, weight in weights.items()
            for chance, after, count, blows in ways[key]
        )
        if not self.setting.gridded:
            return list(edges)  # their number is what bounds the work there
        alike = merged(edges, lambda to: to)
        return [Edge(1.0 if weight is None else weight, to, dict(mix)) for to, weight, mix in alike]

    def _blows(self, result: int, mode: Mode, attacker: Fighter, target: Fighter) -> dict[Mode, dict[Blow, float]]:
        """By the mode that follows."""
        explorer = self.explorer

        def explore(mode: Mode) -> Spread:
            if result == MISS:
                return aftermath(explorer, result, mode, attacker, target)
            spread = sizes_for_armor(explorer, mode, attacker, target)
            for after in {after for _, after in spread}:
                if any(matters for matters, _ in explorer.outcomes(after, _wounds_do_more, attacker, target)):
                    raise OffGrid
            return spread

        found: defaultdict[Mode, defaultdict[Blow, float]] = defaultdict(lambda: defaultdict(float))
        split: dict[Mode, tuple[Mode, Mode]] = {}
        for (size, after), chance in self._weighed(mode, explore, self.footprint.attacks_read):
            if not isinstance(chance, float):
                raise OffGrid
            if after not in split:
                split[after] = without(after, explorer.cells.of_event), within(after, self.setting.armor_reads)
            found[split[after][0]][NO_BLOW if size is None else (size, split[after][1])] += chance
        return dict(found)

    def _weighed(
        self, mode: Mode, explore: Callable[[Mode], Spread], reads: set[int] | None = None
    ) -> list[tuple[Any, Weight]]:
        """On a grid, explore a stage for every value of whichever axes it turns out to read."""
        explorer, axes = self.explorer, list[int]()
        explorer.reads = set()
        ends: list[tuple[Any, Weight]] = list(explore(mode).items())
        while self.setting.gridded:
            if any(cell in self.axes for (_, after), _ in ends for cell, _ in after):
                raise OffGrid
            if axes == (read := [axis for axis, cell in enumerate(self.axes) if cell in explorer.reads]):
                break
            if reads is not None and any(AXES[axis][0] not in self.targets for axis in read):
                raise Coupled
            axes, ends = read, self._across(read, mode, explore)
        if reads is not None:
            reads |= explorer.reads
        return ends

    def _across(self, axes: list[int], mode: Mode, explore: Callable[[Mode], Spread]) -> list[tuple[Any, Weight]]:
        shape, cells = [size if axis in axes else 1 for axis, size in enumerate(self.shape)], self.explorer.cells
        self.explorer.afford(4 * prod(shape))
        self.explorer.runs += prod(shape)
        weights: defaultdict[Any, Chances] = defaultdict(lambda: np.zeros(shape))
        for spot in product(*map(range, shape)):
            values = ((self.axes[axis], spot[axis]) for axis in axes if AXES[axis][0] in self.targets)
            there = cells.mode_of(
                (cell, cells.base[cell] - place if cell in self.axes[1::2] else place) for cell, place in values
            )
            for (result, after), chance in explore(mode | there).items():
                if within(after, frozenset(self.axes)) != there:
                    raise OffGrid
                weights[result, after - there][spot] += chance
        return [(end, float(each.flat[0]) if np.ptp(each) == 0 else each) for end, each in weights.items()]


def merged(edges: Iterable[Edge], kind: Callable[[Node | End], Kind]) -> list[tuple[Kind, Weight | None, Mix]]:
    """Edges that lead to the same kind of node become one, as far as their weights allow."""
    mixes: defaultdict[Kind, defaultdict[Blow, float]] = defaultdict(lambda: defaultdict(float))
    weights: dict[tuple[Kind, Mix], Weight] = {}
    for weight, to, blows in edges:
        if blows and isinstance(weight, float):
            mix = mixes[kind(to)]
            for blow, chance in blows.items():
                mix[blow] += weight * chance
        else:
            key = kind(to), frozenset((blows or {}).items())
            weights[key] = weights.get(key, 0.0) + weight
    found: list[tuple[Kind, Weight | None, Mix]] = [(to, weight, mix) for (to, mix), weight in weights.items()]
    return found + [(to, None, frozenset(mix.items())) for to, mix in mixes.items()]


def _open_round(fight: Fight, last_round: int) -> None:
    """Later rounds are all taken for the last whose number matters."""
    if fight.round >= last_round:
        fight.round = last_round - 1
        for fighter in fight.listed:
            fighter.last_turn = fight.round
    open_new_round(fight)


def _makes_attack(fight: Fight, attacker: Fighter, target: Fighter, made: int) -> bool | None:
    """Whether it makes the next one, or None if it makes no more."""
    action = action_of(attacker)
    if not made and not (
        is_able(attacker, action)
        and has_time(attacker, action)
        and can_afford(attacker, action)
        and pay(fight, attacker, action)
    ):
        return None
    if made >= attacks_allowed(attacker, action):
        return None
    return within_reach(attacker, target) and gives_opening(attacker, target, action.attacks[made].needs)


def _wounds_do_more(fight: Fight, attacker: Fighter, target: Fighter) -> bool:
    by_attacker, by_target = AFTER_THE_ARMOR
    return bool(
        (attacker.listens | fight.event.attack.listens) & by_attacker
        or target.listens & by_target
        or target.temp_hp
        or target.concentrating
    )
