"""What a feature costs, and the choice of whether to pay it."""

import re
from typing import Any

from buckler import creatures
from buckler.core import operations as op
from buckler.core.actions import ACTION, BONUS
from buckler.core.driver import Question
from buckler.core.fields import altered, word_number
from buckler.core.state import Fighter
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.features.names import VARIABLES, as_name, key_of_text
from buckler.features.scope import Scope
from buckler.features.statements import Writing, say
from buckler.features.terms import Term, combine, negation, register
from buckler.words import folded

NO_OR_YES = ("no", "yes")
SLOTS = ("no", *(f"level {level} slot" for level in range(1, 10)))
_TIME = {"action": ACTION, "bonus_action": BONUS}


def read_price(price: str) -> tuple[bool, int, str]:
    """Whether the source pays it, how much, and of what: "2 ki", "slot 2" or "source reaction"."""
    found = re.fullmatch(r"(source(?:'s |[ .]))?(?:([0-9]{1,6}) )?(.*?)(?:(?<=slot) ([1-9]))?", folded(price))
    assert found
    return bool(found[1]), int(found[2] or found[4] or 1), as_name(found[3])


def write_prices(
    writing: Writing, scope: Scope, name: str, given: creatures.Feature
) -> tuple[Scope, dict[str, Any] | None]:
    """Gives the scope that follows, and any row that chooses a slot, whose worth is yet to be filled in."""
    rows, prices = writing.rows, [read_price(price) for price in given.spend]
    payer = op.SOURCE if any(of_source for of_source, _, _ in prices) else op.ME
    whose, slot = "source" if payer == op.SOURCE else "me", next((n for _, n, what in prices if what == "slot"), 0)
    spent = Term(op.READ_FIGHTER, (), payer, word_number(Fighter, "spent"))
    for _, amount, what in prices:
        if what in _TIME:
            rows.jump(writing.end, unless=negation(spent._replace(n=1 << _TIME[what])))
            rows.jump(writing.end, unless=scope.formula(f"not {whose}.cannot_act"))
        elif what == "reaction":
            rows.jump(writing.end, unless=scope.formula(f"{whose}.reaction"))
        elif what in scope.counters:
            left = _counter(what, payer)
            rows.jump(writing.end, unless=combine(op.MORE, left, amount - 1) if amount > 1 else left)
        elif what not in ("slot", "nothing"):
            known = ("reaction", "slot", "nothing", *_TIME, *scope.counters)
            raise BucklerError(f"spend: there is no counter {quoted(what)}.{did_you_mean(what, known)}")
    optional = bool(prices or given.usually) if given.optional is None else given.optional
    usually, chosen, row = writing.noted(scope.formula(given.usually or "true")), rows.reserve(), None
    if optional or slot:
        say(writing, scope, name, _about(scope))
        question = Question(name, SLOTS if slot else NO_OR_YES)
        row = rows.add(op.CHOOSE_SLOT if slot else op.CHOOSE, usually, slot, chosen, who=payer, question=question)
        rows.jump(writing.end, unless=register(chosen))
    for _, amount, what in prices:
        if what in _TIME:
            rows.add(op.WRITE_FIGHTER, 0, combine(op.ADD, spent, 1 << _TIME[what]), who=payer, field=spent.field)
        elif what == "reaction":
            rows.add(op.WRITE_FIGHTER, 0, 1, who=payer, field=word_number(Fighter, "reacted"))
        elif what != "slot" and what in scope.counters:
            rows.add(
                op.WRITE_COUNTER, combine(op.SUBTRACT, _counter(what, payer), amount), key_of_text(what), who=payer
            )
    if (optional or prices) and not writing.speaks:
        say(writing, scope, name, f"{{{whose}}} uses {{name}}")
    scope = altered(scope, roller=payer)  # a counterspell's check is its own caster's
    return (scope.having(slot=register(chosen, slot)), row) if slot else (scope, None)


def _counter(name: str, who: int) -> Term:
    """Not through a formula, where a figure of the same name, such as `shield`, would hide it."""
    return Term(op.READ_COUNTER, (0, key_of_text(name)), who, typical=1)


def _about(scope: Scope) -> str:
    """What the choice is made in the face of."""
    if not scope.on & ~VARIABLES["margin"].set_on:
        return "? {me} against {other}, where the roll {margin >= 0:falls short by/succeeds by} {abs(margin)}"
    return "? {amount} damage, against {other}" if not scope.on & ~VARIABLES["amount"].read_on else "? {other}"
