"""A few fights under a rough compilation of the rules, to tell LLVM which way each branch usually goes.

That changes only how the real one is laid out, and so its speed, never a result.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

from llvmlite import ir

from buckler.fight.day import Day
from buckler.library import starter
from buckler.rulesets import SYSTEM_NAMES, load_rules
from buckler.setup import set_up_fight
from buckler.simulator.instructions import INT
from buckler.simulator.layout import Image
from buckler.simulator.machine import loaded, machine_code

RUNS = 60
HOUSE_RULE = "weapon-vs-armor"  # it looks up a table
# Of bundled creatures: an edition, and the two sides.
FIGHTS = (
    ("5e", ["party 3"], ["ogre", "wolf", "wolf", "goblin", "goblin"]),
    ("5e", ["party 5"], ["troll", "gnoll", "gnoll", "ghoul", "skeleton", "bandit", "bandit"]),
    ("5e", ["party 10"], ["young red dragon", "ogre", "ogre", "ogre"]),
    ("5e", ["ogre", "owlbear"], ["bandit", "guard"] * 4),
    ("3.5", ["party 5"], ["ogre", "ogre", "gnoll", "gnoll"]),
    ("old-school", ["party 3"], ["goblin", "hobgoblin"] * 3),
    ("old-school", ["ogre"] * 3, ["bugbear"] * 5),
)


def _days() -> Iterator[Day]:
    for rules in map(load_rules, (*SYSTEM_NAMES, HOUSE_RULE)):
        for edition, *sides in FIGHTS:
            first, second = ([each for name in side for each in starter.named(name, edition)] for side in sides)
            day = set_up_fight(first, second, rules)
            day.encounters[0].fight.silent = True
            yield day


def _branches(module: Any) -> list[Any]:
    ends = (block.terminator for rule in module.functions for block in rule.blocks)
    return [end for end in ends if isinstance(end, ir.ConditionalBranch)]


def weigh_branches(module: Any, rough: Any) -> None:
    """The two modules are written alike. The `rough` one is spoilt."""
    branches = _branches(rough)
    counts = (ctypes.c_int64 * (2 * len(branches)))()
    for number, branch in enumerate(branches):
        builder = ir.IRBuilder()
        builder.position_before(branch)
        pair = INT(ctypes.addressof(counts) + 16 * number).inttoptr(INT.as_pointer())
        count = builder.gep(pair, [builder.zext(branch.operands[0], INT)])
        builder.store(builder.add(builder.load(count), INT(1)), count)
    run = loaded(machine_code(rough, optimised=False))
    for image in map(Image, _days()):
        memory = image.copy()
        run(*image.addresses(memory), 1, 0, RUNS)
    for branch, untaken, taken in zip(_branches(module), counts[::2], counts[1::2], strict=True):
        if taken or untaken:
            branch.set_weights([taken + 1, untaken + 1])
