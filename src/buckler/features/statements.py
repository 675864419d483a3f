"""Statements, such as `amount -= 2` or `advantage`, and what a feature says, written as steps."""

import ast
from dataclasses import dataclass, field
from string import Formatter

from buckler.core import operations as op
from buckler.core.actions import Named
from buckler.core.fields import altered, word_number
from buckler.core.flags import DEAD, FLED, MAGIC, STABLE
from buckler.core.state import Borne, Event, Fighter
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.features import names
from buckler.features.gains import Gains, sway_of_change
from buckler.features.rows import Label, Rows
from buckler.features.scope import Scope
from buckler.features.terms import Term, Value, combine, either, estimate, has_dice, last_round, register
from buckler.formulas import LET, parse_statements

HORIZON = 300  # rounds: a formula that still changes then is taken never to settle
_STATUS = {"die": DEAD, "flee": FLED, "stabilise": STABLE, "stabilize": STABLE, "drop": 0}
_ENDINGS = ("end", "save_to_end", "end_everywhere")
VERBS = (*names.VERBS, *_STATUS, *_ENDINGS, "stop")
_PEOPLE = {"me": 0, "other": 1, "source": 2, "it": 3, "name": 4}  # as the operation SAY passes them


@dataclass
class Writing:
    """What is shared by all the steps of one feature."""

    rows: Rows = field(default_factory=Rows)
    gains: Gains = field(default_factory=Gains)
    end: Label = field(default_factory=Label)
    kind: int = 0  # of the lasting effect that it belongs to
    condition: int = 0  # or the bit of its condition
    speaks: bool = False  # it says for itself what it does
    changed: set[str] = field(default_factory=set)  # the event's figures, so far
    last_round: int = 0

    def noted(self, value: Value) -> Value:
        self.last_round = max(self.last_round, last_round(value, HORIZON))
        return value


def say(writing: Writing, scope: Scope, name: str, text: str) -> None:
    """`text` has names and formulas in braces, with the forms that `buckler.play.log` has."""
    template, numbers = "", list[Value]()
    try:
        pieces = list(Formatter().parse(text))
    except ValueError:
        raise BucklerError(f"say: {quoted(text)} has a brace that is not matched.") from None
    for words, inside, form, conversion in pieces:
        template += words.replace("{", "{{").replace("}", "}}")
        if inside is None:
            continue
        if (
            conversion
            or (form and inside != "dice" and form not in ("+", "term") and "/" not in form)
            or "{" in (form or "")
        ):
            raise BucklerError(f"say: {quoted(text)} should have only {{a formula}}, {{one:+}} or {{one:no/yes}}.")
        if inside in ("dice", *_PEOPLE):
            template += f"{{dice:{form}}}" if inside == "dice" else f"{{{_PEOPLE[inside]}}}"
            continue
        value = scope.formula(inside)
        if has_dice(value) or len(numbers) == op.SAID:
            raise BucklerError(f"say: {quoted(text)} can roll no dice, and show at most {op.SAID} numbers.")
        last = (form or "").count("/")
        template += f"{{{len(_PEOPLE) + len(numbers)}:{form}}}"
        numbers.append(combine(op.LEAST, combine(op.MOST, value, 0), last) if last else value)
    rows = writing.rows
    with rows.block() as end:
        rows.add(op.JUMP_IF_SILENT, to=end)
        first = rows.reserve(len(numbers))
        for place, value in enumerate(numbers):
            rows.put(first + place, value)
        rows.add(op.SAY, who=scope.it, thing=Named(name), words=template)["a"] = first


def write_statements(writing: Writing, scope: Scope, name: str, text: str, likely: float) -> Scope:
    """Gives the scope that follows them. `likely` is about how often they are reached."""
    for statement in parse_statements(text):
        match statement:
            case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=word), attr=new)], value=given) if word == LET:
                value = writing.noted(scope.expression(given))
                scope = scope.having(**{new: writing.rows.keep(value)})
                if has_dice(value) and not writing.speaks:
                    say(writing, scope, name, "+ {name} {dice}")
            case ast.Assign(targets=[target], value=given):
                _assign(writing, scope, name, target, scope.expression(given), likely)
            case ast.AugAssign(target=ast.Name(id="damage"), op=ast.Mult() | ast.Div()) if (
                "damage" not in writing.changed
            ):
                raise BucklerError(
                    f"{quoted(text)} would do nothing, since `damage` is only a bonus to the roll and starts at 0. "
                    'For the whole blow, change `amount` on "damage". For its dice, change `multiplier`.'
                )
            case ast.AugAssign(target=target, op=kind, value=given):
                _assign(writing, scope, name, target, scope.expression(ast.BinOp(target, kind, given)), likely)
            case ast.Expr(value=ast.Name(id=verb)) if verb in names.VERBS:
                write_statements(writing, scope, name, names.VERBS[verb], likely)
            case ast.Expr(value=ast.Name(id=verb)) if verb in VERBS:
                _verb(writing, op.ME, verb)
            case ast.Expr(value=ast.Attribute(value=whose, attr=verb)) if verb in _STATUS:
                _verb(writing, scope.who(whose), verb)
            case _:
                hint = did_you_mean(text, VERBS) if text.strip().isidentifier() else ' Write it like "amount -= 2".'
                raise BucklerError(f"{quoted(text)} does nothing.{hint}")
    return scope


def _verb(writing: Writing, who: int, verb: str) -> None:
    rows = writing.rows
    if verb == "stop":
        rows.jump(writing.end)
    elif verb in _STATUS:
        rows.add(op.PUT_OUT, 0, _STATUS[verb], who=who)
    elif not (writing.kind or (writing.condition and verb != "end_everywhere")):
        raise BucklerError(f"{quoted(verb)} belongs in a feature of a lasting effect.")
    elif verb == "end_everywhere":
        rows.add(op.END_EVERYWHERE, 0, writing.kind)
    else:
        rows.add(op.END, int(verb == "save_to_end"), writing.kind, field=writing.condition)


def _between(value: Value, low: int, high: int) -> Value:
    return combine(op.LEAST, combine(op.MOST, value, low), high)


def _assign(writing: Writing, scope: Scope, name: str, target: ast.expr, value: Value, likely: float) -> None:
    rows, before = writing.rows, scope.expression(target)
    word = target.id if isinstance(target, ast.Name) else getattr(target, "attr", "")
    writing.noted(value)
    if isinstance(before, Term) and before.op == op.READ_EVENT and word in names.VARIABLES:
        _set_variable(writing, scope, name, word, before, value, likely)
        return
    if not isinstance(before, Term):
        raise BucklerError(f"{quoted(ast.unparse(target))} cannot be changed.")
    if before.op == op.READ_EVENT and word in names.HARM_BITS and isinstance(value, int):
        scope.check_settable(word, names.SETS_HARM)
        writing.gains.enchants |= before.n == MAGIC and value != 0
        harm = before._replace(n=0)
        changed = either(
            before, combine(op.SUBTRACT, harm, before.n * (not value)), combine(op.ADD, harm, before.n * bool(value))
        )
        rows.add(op.WRITE_EVENT, 0, changed, field=before.field)
    elif before.op == op.READ_COUNTER:
        rows.add(op.WRITE_COUNTER, value, before.parts[1], who=before.who)
    elif before.op == op.READ_SLOTS:
        rows.add(op.WRITE_SLOTS, value, before.parts[1])
    elif before.op == op.READ_BORNE and word == "count":
        rows.add(op.WRITE_BORNE, 0, _between(value, -names.MOST, names.MOST), field=word_number(Borne, word))
    elif before.op == op.READ_FIGHTER and word == "hp" and before.who == op.ME:
        scope.check_settable(word, names.SETS_HP)
        rows.add(
            op.WRITE_FIGHTER,
            0,
            combine(op.LEAST, combine(op.MOST, value, combine(op.LEAST, before, 0)), scope.formula("max_hp")),
            field=before.field,
        )
    elif before.op == op.READ_FIGHTER and word in names.SET_FIELDS:
        rows.add(op.WRITE_FIGHTER, 0, _between(value, *names.SET_FIELDS[word]), who=before.who, field=before.field)
        if word == "max_hp":
            hp = before._replace(field=word_number(Fighter, "hp"))
            rows.add(op.WRITE_FIGHTER, 0, combine(op.LEAST, hp, before), who=before.who, field=hp.field)
    else:
        raise BucklerError(
            f"{quoted(ast.unparse(target))} cannot be changed. To name a number of your own, write `let`."
        )
    if has_dice(value) and not writing.speaks:
        say(writing, scope, name, "+ {name} {dice}")


def _set_variable(
    writing: Writing, scope: Scope, name: str, word: str, before: Term, value: Value, likely: float
) -> None:
    rows, variable = writing.rows, names.VARIABLES[word]
    scope.check_settable(word, variable.set_on)
    writing.changed.add(word)
    change = estimate(value) - estimate(before)
    writing.gains.own_sway += likely * sway_of_change(scope.on, word, change, round(estimate(value)))
    writing.gains.added += change * (word == "damage" and likely == 1)
    words = "" if writing.speaks or word == "natural" else _TOLD.get(word, "+ {name} {dice}" if has_dice(value) else "")
    with rows.block():
        old = rows.reserve()
        if words:
            with rows.block() as silent:
                rows.add(op.JUMP_IF_SILENT, to=silent)
                rows.put(old, before)
        rows.add(op.WRITE_EVENT, 0, value, field=word_number(Event, word), low=variable.low, high=variable.high)
        if word == "natural":
            say(writing, scope, name, "= {natural}")
        if words:
            with rows.block() as end:
                rows.add(op.JUMP_IF_SILENT, to=end)
                told = altered(scope, values={"old": register(old), "new": before})
                rows.jump(end, unless=1 if has_dice(value) else told.formula("new != old"))
                say(writing, told, name, words)


# What the log says when a feature that says nothing itself changes a figure.
_TOLD = {
    "amount": "{me}'s {name} tells: {dice:, }{old} becomes {new}",
    "share": "{me}'s {name} tells: {dice:, }it takes {new}%, not {old}%",
    "margin": "{me}'s {name} tells: {dice:, }{new - old:+}",
    "bonus": "+ {name} {dice: = }{new - old:+}",
    "damage": "+ {name} {dice: = }{new - old:+}",
    "ac": "+ {name} {dice: = }{new - old:+} AC",
}
