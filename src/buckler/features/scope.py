"""What the names in a formula mean where it stands."""

import ast
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from typing import NoReturn

from buckler import limits
from buckler.core import operations as op
from buckler.core.events import events_of
from buckler.core.fields import altered, word_number
from buckler.core.state import Borne, Event, Fighter, Side
from buckler.creatures.actions import WHENS
from buckler.creatures.classes import CLASS_WORDS
from buckler.creatures.definitions import LookUp
from buckler.creatures.terms import BASE_EDITIONS, CONDITIONS, EVENT_MEANINGS, EVENTS, KINDS
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.features import names
from buckler.features.labels import FITS, label_for
from buckler.features.names import as_name, key_of_text
from buckler.features.shorthand import formula_for
from buckler.features.terms import ALL, ANY, Term, Value, combine, either, joined, negation
from buckler.formulas import DICE, parse_formula
from buckler.words import folded

_ARITHMETIC = {
    ast.Add: op.ADD, ast.Sub: op.SUBTRACT, ast.Mult: op.MULTIPLY, ast.Div: op.DIVIDE, ast.FloorDiv: op.DIVIDE,
    ast.Mod: op.REMAINDER,
}  # fmt: skip
_COMPARISONS = {
    ast.Eq: (op.EQUAL, True), ast.NotEq: (op.EQUAL, False), ast.Lt: (op.LESS, True), ast.GtE: (op.LESS, False),
    ast.Gt: (op.MORE, True), ast.LtE: (op.MORE, False),
}  # fmt: skip
_ROLES = {
    role: events_of(*(name for name in EVENTS if EVENT_MEANINGS[name][0] == role)) for role in ("target", "attacker")
}
OF_AN_EFFECT = {"count": "count", "rounds_left": "rounds", "slot": "slot", "active": "active"}
_KINDS = {as_name(kind): names.kind_bits([kind]) for kind in KINDS}
USED_SLOTS = "used_slots"
FUNCTIONS = ("min", "max", "abs", "edged", "has", "immune", "against", "when")


class _Misplaced(BucklerError):
    """It might mean something elsewhere."""


@dataclass(frozen=True, slots=True)
class Scope:
    conditions: tuple[str, ...]  # by bit
    counters: frozenset[str]  # by name in a formula
    tables: Mapping[str, LookUp] = field(default_factory=dict)
    values: Mapping[str, str | Value] = field(default_factory=dict)  # named formulas, and whatever `let` has named
    figures: Mapping[str, int] = field(default_factory=dict)  # those of `me` that are known
    others: Mapping[str, int] = field(default_factory=dict)  # and of `other`
    on: int = 0
    it: int = op.OTHER  # the target of the effect that this is part of
    in_effect: bool = False  # of a lasting effect
    roller: int = op.ME
    doubles: bool = False  # whether a critical doubles its dice
    _subject: int = op.ME
    _depth: int = 0
    _left: list[int] = field(default_factory=list)

    def having(self, **values: str | Value) -> "Scope":
        return altered(self, values={**self.values, **values})

    def bits(self, conditions: Iterable[str]) -> int:
        return sum(1 << self.conditions.index(name) for name in set(conditions))

    def formula(self, text: str) -> Value:
        return self.expression(parse_formula(text))

    def expression(self, node: ast.expr) -> Value:
        return altered(self, _left=[limits.STEPS])._value(node)

    def amount(self, given: str | int) -> Value:
        """Dice in any way that they may be typed, or else a formula."""
        with suppress(BucklerError):
            return self._dice(parse_dice(str(given)))
        return self.formula(str(given))

    def number(self, given: str | int, what: str) -> int:
        """One that must be known before the fight."""
        if not isinstance(value := self.amount(given), int):
            raise BucklerError(f"{what} must be known before the fight, and {quoted(given)} is not.")
        return value

    def who(self, node: ast.expr) -> int:
        words = {"me": op.ME, "other": op.OTHER, "source": op.SOURCE, "it": self.it}
        for role, mine in (("target", "attacker"), ("attacker", "target")):
            if self.on and not self.on & ~(_ROLES[role] | names.IN_ACTION * (role == "target")):
                words |= {role: op.OTHER, mine: op.ME}
        word = node.id if isinstance(node, ast.Name) else ast.unparse(node)
        if word not in words:
            raise _Misplaced(f"{quoted(word)} is nobody here.{did_you_mean(word, words)}")
        return words[word]

    def _value(self, node: ast.expr) -> Value:
        self._left[0] -= 1
        if self._left[0] < 0:
            raise BucklerError("a formula is too long, once the formulas that it names are written out.")
        match node:
            case ast.Constant(value=str(text)):
                return key_of_text(text)
            case ast.Constant(value=int(number)):
                return int(number)
            case ast.Name(id=name):
                return self._named(name)
            case ast.Attribute(value=whose, attr=name):
                return altered(self, _subject=self.who(whose))._named(name, of_someone=True)
            case ast.BoolOp(op=kind, values=parts):
                return joined(ALL if isinstance(kind, ast.And) else ANY, [self._value(part) for part in parts])
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return negation(self._value(operand))
            case ast.UnaryOp(op=sign, operand=operand):
                return combine(op.SUBTRACT if isinstance(sign, ast.USub) else op.ADD, 0, self._value(operand))
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return Term(op.ROLL, (self._value(left), self._value(right)), self.roller, self.doubles)
            case ast.BinOp(op=ast.Mult()):
                return combine(op.DIVIDE, *self._fraction(node))
            case ast.BinOp(left=left, op=kind, right=right):
                return combine(_ARITHMETIC[type(kind)], self._value(left), self._value(right))
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                return either(self._value(test), self._value(then), self._value(otherwise))
            case ast.Compare(left=left, ops=kinds, comparators=others):
                pairs = zip(kinds, pairwise([left, *others]), strict=True)
                tests = [self._compared(kind, *pair) for kind, pair in pairs]
                return tests[0] if len(tests) == 1 else joined(ALL, tests)
            case ast.Subscript():
                return self._looked_up(node)
            case ast.Call(func=ast.Name(id=name), args=given):
                return self._called(name, given)
            case ast.Call(func=ast.Attribute(value=whose, attr=name), args=given):
                return altered(self, _subject=self.who(whose))._called(name, given)
        raise BucklerError(f"{quoted(ast.unparse(node))} is not a number.")

    def _fraction(self, node: ast.expr) -> tuple[Value, Value]:
        """Top and bottom. A challenge or a written 1/2 is not rounded before it is multiplied or compared."""
        match node:
            case ast.BinOp(
                left=ast.Constant() | ast.UnaryOp(operand=ast.Constant()) as left,
                op=ast.Div(),
                right=ast.Constant(value=int(bottom)),
            ) if bottom:
                return self._value(left), bottom
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                (top, over), (other, under) = self._fraction(left), self._fraction(right)
                return combine(op.MULTIPLY, top, other), combine(op.MULTIPLY, over, under)
            case ast.Name(id="challenge") if "challenge" not in self.values:
                return self._named("challenge_parts"), names.PARTS
            case ast.Attribute(value=whose, attr="challenge"):
                return self._value(ast.Attribute(whose, "challenge_parts")), names.PARTS
        return self._value(node), 1

    def _set_against(self, code: int, left: ast.expr, right: ast.expr) -> Value:
        (a, over), (b, under) = self._fraction(left), self._fraction(right)
        return combine(code, combine(op.MULTIPLY, a, under), combine(op.MULTIPLY, b, over))

    def _compared(self, kind: ast.cmpop, left: ast.expr, right: ast.expr) -> Value:
        if isinstance(kind, ast.In | ast.NotIn):
            options = right.elts if isinstance(right, ast.Tuple | ast.List) else [right]
            found = joined(ANY, [self._equal(left, each) for each in options])
            return found if isinstance(kind, ast.In) else negation(found)
        code, holds = _COMPARISONS[type(kind)]
        test = self._equal(left, right) if code == op.EQUAL else self._set_against(code, left, right)
        return test if holds else negation(test)

    def _equal(self, left: ast.expr, right: ast.expr) -> Value:
        for named, word in ((left, right), (right, left)):
            if (figure := _figure_in(named)) and isinstance(word, ast.Constant) and isinstance(word.value, str):
                key = key_of_text(label_for(figure, word.value))
                return joined(ANY, [combine(op.EQUAL, fit, key) for fit in self._fits(named)])
        return self._set_against(op.EQUAL, left, right)

    def _fits(self, node: ast.expr) -> list[Value]:
        """The keys that a suit, a weapon or a class answers to, the closest first."""
        if not (figure := _figure_in(node)):
            return [self._value(node)]
        whose = node.value if isinstance(node, ast.Attribute) else None
        return [self._value(ast.Attribute(whose, fit) if whose else ast.Name(fit)) for fit in FITS[figure]]

    def _dice(self, dice: Dice) -> Value:
        pools = Dice(dice.pools)
        rolled = Term(op.ROLL_DICE, (), self.roller, self.doubles, round(pools.mean), pools, pools.mean)
        return combine(op.ADD, rolled if dice.pools else 0, dice.modifier)

    def _called(self, name: str, given: list[ast.expr]) -> Value:
        match name, given:
            case "min" | "max", [_, _, *_]:
                code = op.LEAST if name == "min" else op.MOST
                return reduce(lambda a, b: combine(code, a, b), map(self._value, given))
            case "abs", [number]:
                return combine(
                    op.MULTIPLY, self._value(number), either(self._compared(ast.Lt(), number, ast.Constant(0)), -1, 1)
                )
            case "edged", [dice]:
                roller = op.OTHER if self.on and not self.on & ~_ROLES["attacker"] else op.ME
                fifth = altered(self, _subject=roller)._named("fifth", True)  # the others have a flat bonus for it
                edge, once = either(fifth, self._named("edge"), 0), self._value(dice)
                twice = [combine(code, once, once) for code in (op.MOST, op.LEAST)]
                return either(edge, either(combine(op.MORE, edge, 0), *twice), once)
            case "has", [ast.Constant(value=str(effect))]:
                return Term(op.BEARS, (0, key_of_text(effect)), self._subject)
            case "immune", [ast.Constant(value=str(word))] if folded(word) in self.conditions:
                return Term(op.READ_FIGURE, (), self._subject, names.IMMUNITIES, self.bits([folded(word)]))
            case "against", [ast.Constant(value=str(word))] if folded(word) in self.conditions:
                self.check_event(name, names.AGAINST_ON)
                return Term(op.READ_EVENT, field=word_number(Event, "inflicts"), n=self.bits([folded(word)]))
            case "when", [ast.Constant(value=str(word))] if word in WHENS:
                fifth, third, old = (self.formula(formula_for(word, each)) for each in BASE_EDITIONS)
                return either(self._named("fifth"), fifth, either(self._named("third"), third, old))
            case _, [ast.Constant(value=str(text))] if name == DICE:
                return self._dice(parse_dice(text))
        if name in FUNCTIONS:
            examples = (
                'min(a, b), max(a, b), abs(a), edged(3d6), has("an effect"), immune("stunned") or against("poisoned")'
            )
            raise BucklerError(f"{name} is not given what it needs. Write it like one of {examples}.")
        raise BucklerError(f"there is no function {quoted(name)}.{did_you_mean(name, FUNCTIONS)}")

    def _looked_up(self, node: ast.expr) -> Value:
        keys: list[ast.expr] = []
        while isinstance(node, ast.Subscript):
            keys[:0] = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            node = node.value
        if ast.unparse(node) == USED_SLOTS and len(keys) == 1:
            return Term(op.READ_SLOTS, (0, self._value(keys[0])), op.ME)
        tables = {as_name(name): table for name, table in self.tables.items()}
        if (name := ast.unparse(node)) not in tables:
            raise BucklerError(f"there is no table {quoted(name)}.{did_you_mean(name, tables)}")
        rows = [op.TableRow((), (), True)]
        depths: set[int] = set()

        def add_row(entries: LookUp, depth: int) -> int:
            number, by_name = len(rows), not all(key.lstrip("-").isdecimal() and len(key) < 9 for key in entries)
            figure, cells = _figure_in(keys[depth - 1]) if depth <= len(keys) else "", dict[int, "int | LookUp"]()
            for label, each in entries.items():
                key = key_of_text(label_for(figure, label) if figure else label) if by_name else int(label)
                if cells.setdefault(key, each) != each:
                    raise BucklerError(f"the table {quoted(name)} has {quoted(label)} twice, spelt in two ways.")
            rows.append(rows[0])
            depths.update(depth for each in entries.values() if isinstance(each, int))
            order = sorted(cells)
            values = [
                each if isinstance(each, int) else add_row(each, depth + 1) for each in map(cells.__getitem__, order)
            ]
            rows[number] = op.TableRow(tuple(order), tuple(values), by_name)
            return number

        found: Value = add_row(tables[name], 1)
        if depths != {len(keys)}:
            raise BucklerError(f"the table {quoted(name)} takes {max(depths)} in brackets, not {len(keys)}.")
        table = op.Table(tuple(rows))
        labels = tuple(sorted({key for row in rows if row.by_name for key in row.keys}))
        listed = op.Table((rows[0], op.TableRow(labels, (1,) * len(labels), True)))
        for *closer, key in map(self._fits, keys):
            for fit in reversed(closer):
                key = either(_entry(listed, 1, fit), fit, key)
            found = _entry(table, found, key)
        return found

    def check_event(self, name: str, events: int, use: str = "has no meaning") -> None:
        if wrong := (self.on or 1 << 60) & ~events:
            where = next((f"on {event!r}" for event in EVENTS if events_of(event) & wrong), "here")
            fitting = [event for event in EVENTS if events_of(event) & events]
            hint = f" It does on {', '.join(fitting)}." if len(fitting) < 9 and use == "has no meaning" else ""
            raise _Misplaced(f"{quoted(name)} {use} {where}.{hint}")

    def check_settable(self, name: str, events: int) -> None:
        self.check_event(name, events, "cannot be changed")

    def _named(self, name: str, of_someone: bool = False) -> Value:
        meaning = self.values.get(name, names.SHORTHAND.get(name))
        if isinstance(meaning, str):
            if self._depth > limits.NESTING // 5:
                raise BucklerError(f"the formula {quoted(name)} refers to itself.")
            return altered(self, _depth=self._depth + 1)._value(parse_formula(meaning))
        if meaning is not None:
            return meaning
        found = None if of_someone else self._of_the_event(name)
        found = self._of_a_fighter(name) if found is None else found
        return self._unknown(name) if found is None else found

    def _of_the_event(self, name: str) -> Value | None:
        if self.in_effect and name in OF_AN_EFFECT:
            return Term(op.READ_BORNE, field=word_number(Borne, OF_AN_EFFECT[name]), typical=1)
        if variable := names.VARIABLES.get(name):
            if name == "ac" and self.on & ~variable.read_on:
                return None
            self.check_event(name, variable.read_on)
            return Term(op.READ_EVENT, field=word_number(Event, name), typical=variable.typical)
        if name in names.HARM_BITS:
            self.check_event(name, names.WITH_HARM)
            return Term(op.READ_EVENT, field=word_number(Event, "harm"), n=names.HARM_BITS[name], typical=1)
        if name in names.ATTACK_FIGURES:
            self.check_event(name, names.WITH_ATTACK)
            return Term(op.READ_ATTACK, field=list(names.ATTACK_FIGURES).index(name), typical=2)
        if name == "slot_spent":  # as `slot`, which a price may have hidden
            return altered(self, in_effect=False)._of_the_event("slot")
        if name == "round":
            self.check_event(name, names.ANY_EVENT)
            return Term(op.READ_ROUND)
        return None

    def _of_a_fighter(self, name: str) -> Value | None:
        who = self._subject

        def word(field: str, bits: int = 0) -> Term:
            return Term(op.READ_FIGHTER, (), who, word_number(Fighter, field), bits, typical=names.FIELDS.get(field, 0))

        if name in names.FIGURES or name in _KINDS:
            figure, bits = ("nature", _KINDS[name]) if name in _KINDS else (name, 0)
            known = self.figures if who == op.ME else self.others if who == op.OTHER else {}
            if figure in known:
                return int(known[figure] & bits != 0) if bits else known[figure]
            return Term(
                op.READ_FIGURE, (), who, names.FIGURES.index(figure), bits, typical=0 if bits else names.TYPICAL[figure]
            )
        if name == "ac":
            return combine(op.ADD, self._named("base_ac", True), word("ac_bonus"))
        if name in names.FIELDS:
            return word(name)
        if name in names.FLAG_BITS:
            return word("flags", names.FLAG_BITS[name])
        if name in names.SIDE_FIELDS:
            side_field, of_foes = names.SIDE_FIELDS[name]
            return Term(op.READ_SIDE, (), who, word_number(Side, side_field), of_foes, typical=3)
        if name in names.SIDE_COUNTS:
            return Term(op.COUNT_SIDE, (0, names.SIDE_COUNTS[name]), who)
        if name == "ally_near":
            return Term(op.HAS_ALLY, (), who, typical=1)
        if name in self.counters:
            return Term(op.READ_COUNTER, (0, key_of_text(name)), who, typical=1)
        named = [each for each in self.conditions if as_name(each) == name]
        return word("conditions", self.bits(named)) if named else None

    @staticmethod
    def built_in() -> tuple[str, ...]:
        return (
            *names.SHORTHAND, *names.VARIABLES, *names.HARM_BITS, *names.ATTACK_FIGURES, *names.FIGURES, *_KINDS,
            *names.FIELDS, *names.FLAG_BITS, *names.SIDE_FIELDS, *map(as_name, CONDITIONS), "round",
            *names.SIDE_COUNTS, "ally_near",
        )  # fmt: skip

    def check_names(self, text: str) -> None:
        """Of a named formula, which has yet to stand anywhere."""
        with suppress(_Misplaced):
            altered(self, in_effect=True).formula(text)

    def _unknown(self, name: str) -> NoReturn:
        known = (*self.values, *self.built_in(), *self.counters, *map(as_name, self.conditions))
        hint = did_you_mean(name, known if self.on else (*CLASS_WORDS, *known)) or " See docs/features.md."
        raise BucklerError(f"{quoted(name)} is not a name that a formula can use here.{hint}")


def _figure_in(node: ast.expr) -> str:
    """The name of a suit, a weapon or a class, if that is what this is."""
    name = node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
    return name if name in FITS else ""


def _entry(table: op.Table, row: Value, key: Value) -> Value:
    if isinstance(row, int) and isinstance(key, int):
        return op.look_up(table, row, key)
    return Term(op.LOOK_UP, (row, key), thing=table)
