"""A feature's steps, for when nobody reads the notes or is asked: fewer of them, to the same effect."""

from functools import lru_cache
from itertools import accumulate

from buckler.core import operations as op
from buckler.core.actions import Step
from buckler.core.fields import altered

_BITS = (op.READ_EVENT, op.READ_FIGHTER, op.READ_FIGURE)


def _joined(step: Step, then: Step) -> Step | None:
    """One step that does the work of both, if there is one."""
    if step.op <= op.EQUAL and not step.jump and then.op in (op.JUMP_UNLESS, op.JUMP_IF) and then.a == step.to:
        return altered(step, jump=then.to, when=then.op == op.JUMP_IF)
    like = (step.op, step.who, step.field, step.jump) == (then.op, then.who, then.field, then.jump)
    if like and step.op in _BITS and step.when and then.when and step.n and then.n:
        return altered(step, n=step.n | then.n)
    return None


def _without(steps: list[Step], cut: set[int]) -> list[Step]:
    places = [0, *accumulate(at not in cut for at in range(len(steps)))]

    def moved(step: Step) -> Step:
        if step.op in op.JUMPS:
            return step if places[step.to] == step.to else altered(step, to=places[step.to])
        return step if places[step.jump] == step.jump else altered(step, jump=places[step.jump])

    return [moved(step) for at, step in enumerate(steps) if at not in cut]


@lru_cache(maxsize=4096)
def quickened(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    said = {place for at, step in enumerate(steps) if step.op == op.JUMP_IF_SILENT for place in range(at, step.to)}
    kept = _without([Step(op.ADD, s.to, s.a) if s.op == op.CHOOSE else s for s in steps], said)
    for _ in range(2):  # tests are joined to their jumps, and then to one another
        landings, cut, first = {step.to if step.op in op.JUMPS else step.jump for step in kept}, set(), 0
        for at in range(1, len(kept)):
            if at not in landings and (both := _joined(kept[first], kept[at])):
                kept[first] = both
                cut.add(at)
            else:
                first = at
        kept = _without(kept, cut)
    idle = kept and kept[-1].jump == len(kept)  # a test that was only for a note
    return tuple(_without(kept, {len(kept) - 1}) if idle else kept)
