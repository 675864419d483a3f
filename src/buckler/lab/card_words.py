"""A creature's attacks and abilities under the rules in force, in the words of a printed card."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

from buckler.core import operations as op
from buckler.core.actions import UNDECIDED
from buckler.core.state import Fighter
from buckler.creatures import Action, Attack, Creature, Effect
from buckler.creatures.actions import Feature, Operation
from buckler.creatures.derived import attack_bonus, attacks_in, attacks_of, damage_type_of, is_missile, rank_of, routine
from buckler.creatures.spellbooks import spell_in_words
from buckler.creatures.spells import gaps_in, spell_actions, spell_features
from buckler.creatures.terms import CLASS_FEATURES, SAVES
from buckler.dice import DICE_WORD, Dice, Pool, parse_dice
from buckler.errors import BucklerError
from buckler.features.book import Book
from buckler.features.names import as_name
from buckler.features.scope import Scope
from buckler.features.terms import Value
from buckler.lab.sheet_figures import Swing
from buckler.library.statblock import action_in_words, effect_in_words, own_features, rider_in_words, stat_block
from buckler.play.log import in_words as dice_in_words
from buckler.rulesets import RuleSet, in_words
from buckler.rulesets.giving import scope_of
from buckler.setup.forms import Part, Repertoire, parts_of
from buckler.systems.sheet import Grid
from buckler.words import bare_name, folded

Lines = list[tuple[str, str]]  # a name, and its words
SAVE_NAMES = {kind: kind.upper() if kind in SAVES[:6] else kind.title() for kind in SAVES} | {
    "fort": "Fortitude",
    "ref": "Reflex",
}
_SEE = "See its book."
_AGAIN = {"action": "an action", "bonus": "a bonus action"}
_SETTLED = ("misses", "grazes", "always", "critical")  # by result, of an attack that is not rolled
_AMOUNTS = {"damage": "damage", "heal": "healing", "temp_hp": "temporary hit points"}
_AS_SHOWN = ("Resists", "Immune to", "Vulnerable to", "Also hurt by", "Reduces damage", "Regenerates", "Legendary")


def _spoken(text: str) -> str:
    """No notation but `2d6+3`, and nothing about how Buckler's tactics would use it."""

    def dice(found: re.Match[str]) -> str:
        with suppress(BucklerError):
            if (pool := parse_dice(found[0]).pools[0]).keep or not pool.is_plain:
                return f"({dice_in_words(pool)})"
        return found[0]

    text = re.sub(r"(?<=[Pp]lus an effect)", " (see its book)", text)
    text = re.sub(rf"\b{DICE_WORD}", dice, re.sub(r"\s*\bTactics [^.]*\.", "", text))
    return re.sub(rf"\b({'|'.join(SAVES)}) save", lambda found: f"{SAVE_NAMES[found[1]]} save", text)


def _title(name: str) -> str:
    return name[:1].upper() + name[1:]


def _with_dc(effect: Effect, creature: Creature) -> dict[str, int]:
    """A change that states the DC, if its record leaves that to be worked out."""
    unstated = effect.save and effect.dc is None and creature.edition != "old-school"
    by_spell = creature.spell_dc if getattr(effect, "spell", False) else None
    return {"dc": by_spell or 10 + int(rank_of(creature)) // 2} if unstated else {}


def _castings(creature: Creature, rules: RuleSet) -> list[list[Action]]:
    """Each spell, from its lowest slot up."""
    families: dict[str, list[Action]] = {}
    for action in spell_actions(creature):
        if not action.during:
            families.setdefault(action.family or action.name, []).append(rules.system.adapt(action, rules.settings))
    return sorted(families.values(), key=lambda castings: castings[0].slot)


def _attack_notes(attack: Attack, swing: Swing, creature: Creature, rules: RuleSet) -> str:
    ignored = rules.system.ignores(rules.settings)
    criticals = "critical" not in ignored and swing.result == UNDECIDED and creature.edition != "old-school"
    multiplies = criticals and creature.edition == "3.5" and swing.crit_multiplier > 1
    threatens = criticals and swing.critical_on < 20 and "critical_on" not in ignored
    facts = [
        attack.damage.highest and damage_type_of(attack),
        is_missile(attack) and "ranged",
        attack.spell and "spell",
        attack.touch and rules.system.uses_ac and "touch",
        attack.magic and "magic",
        *attack.qualities,
        threatens and f"critical on {swing.critical_on}+",
        multiplies and f"critical ×{swing.crit_multiplier}",
        swing.twice and "the better of two damage rolls",
        attack.bloodied_damage and f"{swing.damage(str(attack.bloodied_damage))} at half hit points",
        attack.needs and f"only on the {' or '.join(attack.needs)}",
    ]  # fmt: skip
    return _spoken(", ".join(map(str, filter(None, facts))))


def _riders(attack: Attack, creature: Creature) -> str:
    riders = (
        rider.model_copy(update=_with_dc(rider, creature) | ({"name": None} if rider.save else {}))
        for rider in attack.riders
    )
    return _spoken("; ".join(map(rider_in_words, riders)))


def _ordinary(creature: Creature, attack: Attack, settings: object) -> dict[str, str]:
    return {"To hit": f"{attack_bonus(creature, attack):+}", "Damage": str(attack.damage)}


def signed(dice: Dice) -> str:
    return f"+{dice}".replace("+-", "-")


def _cells(attack: Attack, swing: Swing, creature: Creature, rules: RuleSet) -> tuple[dict[str, str], Sequence[str]]:
    """The system's, with what house rules always do; and in words, what they count and what they cannot hold."""
    columns, shift = rules.system.sheet.attack or _ordinary, swing.shift
    bonus, plain = attack_bonus(creature, attack), columns(creature, attack, rules.settings)
    moved = {"bonus": bonus + shift.modifier, "adjustment": attack.adjustment + shift.modifier}
    cells = columns(creature, attack.model_copy(update=moved), rules.settings)
    left = shift if cells == plain else Dice(shift.pools)
    if columns is _ordinary:
        roll, left = swing.die + shift + Dice(modifier=bonus), Dice()
        cells["To hit"] = signed(roll) if swing.die == Dice() else str(roll)
    if swing.result != UNDECIDED:
        cells |= {name: _SETTLED[swing.result] for name in cells if name != "Damage"}
    damage = swing.damage(cells["Damage"])
    return cells | {"Damage": damage}, [
        f"counts {signed(shift if left == Dice() else Dice(modifier=shift.modifier))} to hit" * (left != shift),
        f"{signed(left)} to hit, as on a d20" * (left != Dice()),
        f"base damage {cells['Damage']}" * (damage != cells["Damage"]),
    ]


def _is_a_round(action: Action, creature: Creature) -> bool:
    """It is only one attack, made any number of times, and so is a row of the table."""
    limited = action.uses or action.recharge or action.spend or action.slot or action.shares
    limited = limited or action.during or action.not_during
    does_more = action.does_something or action.riders or action.targets > 1 or action.cost != "action"
    return len({attack.name for attack in attacks_in(action, creature)}) == 1 and not (limited or does_more)


def attack_table(fighter: Fighter, rules: RuleSet) -> Grid:
    """Its usual round first, then every other attack that it has. The last cell is what follows a hit."""
    creature = fighter.form.creature
    actions = [action for part in parts_of(creature, rules) for action in part.given.actions if not action.spell]
    actions = [rules.system.adapt(action, rules.settings) for action in actions]
    actions += [castings[0] for castings in _castings(creature, rules)]
    own = sorted(attacks_of(creature), key=lambda attack: not attack.count)
    others = [attack for action in actions for attack in attacks_in(action, creature) if attack not in own]
    rounds = sorted((attacks_in(action, creature) for action in actions if _is_a_round(action, creature)), key=len)
    times = {made[0].name: f"{len(made)} × " for made in rounds if len(made) > 1}
    named = [(f"{a.count} × " * (a.count > 1) + _title(a.name), a) for a in own if a.count]
    named += [(f"or {times.get(a.name, '')}{a.name}", a) for a in (*(a for a in own if not a.count), *others)]
    repertoire, rows = Repertoire(creature, rules, Book()), []
    armory = repertoire.armory(creature, repertoire.scope(creature))
    for name, attack in named:
        bare = attack.model_copy(update={"riders": (), "features": (), "mastery": None})
        swing = Swing(fighter, armory.attack(bare)[0])
        cells, more = _cells(attack, swing, creature, rules)
        notes = ", ".join(filter(None, (*more, _attack_notes(attack, swing, creature, rules))))
        row = [name, *map(_spoken, cells.values()), notes, _riders(attack, creature)]
        rows += [row] * (name[:3] != "or " or row not in rows)
    return [["Each round", *cells, "", ""], *rows] if rows else []


def _dice_in(value: Value) -> Dice | None:
    if isinstance(value, int):
        return Dice(modifier=value)
    parts = [part for part in map(_dice_in, value.parts) if part is not None]
    if value.op == op.ROLL_DICE:
        return cast(Dice, value.thing)
    if len(parts) == 2 and value.op == op.ADD:
        return parts[0] + parts[1]
    if len(parts) == 2 and value.op == op.ROLL and not (parts[0].pools or parts[1].pools):
        return Dice((Pool(parts[0].modifier, parts[1].modifier),))
    return None


def _as_dice(formula: str | None, scope: Scope) -> str:
    """Blank if it depends on more than the creature."""
    with suppress(BucklerError):
        if formula and (dice := _dice_in(scope.amount(formula))) and dice.highest > 0:
            return str(dice)
    return ""


def _scope(creature: Creature, rules: RuleSet, slot: int) -> Scope:
    return Repertoire(creature, rules, Book()).scope(creature, slot=str(slot))


def _operations(steps: Sequence[object]) -> Iterator[Operation]:
    for step in steps:
        if isinstance(step, Operation):
            yield step
            yield from _operations(step.do)


def _amounts_in(parts: Sequence[Effect | Feature], scope: Scope) -> list[str]:
    """The dice and DCs anywhere in these, for when the rest cannot be put into words."""
    found = []
    for part in parts:
        inner = [*part.do, *getattr(part, "first", ()), *getattr(part, "features", ())]
        if isinstance(part, Operation):
            kind = f"{part.damage_type} " * bool(part.damage_type)
            amounts = {key: _as_dice(getattr(part, key), scope) for key in _AMOUNTS}
            found += [f"{n} {kind * (key == 'damage')}{_AMOUNTS[key]}" for key, n in amounts.items() if n]
            found += [f"+{n} AC"] if (n := _as_dice(part.ac_bonus, scope)) else []
            if part.save and (dc := _as_dice(part.dc, scope)):
                found.append(f"DC {dc} {part.save} save" + " for half" * part.half)
        found += _amounts_in([each for each in inner if not isinstance(each, str)], scope)
    return list(dict.fromkeys(found))


def _steps_in_words(action: Action, creature: Creature, rules: RuleSet) -> list[str]:
    """Those of its steps that are plain effects."""
    scope, found = _scope(creature, rules, action.slot), []
    for step in _operations(action.do):
        known = {key: _as_dice(getattr(step, key), scope) or None for key in (*_AMOUNTS, "each_turn", "dc", "rounds")}
        bonus = _as_dice(step.ac_bonus, scope)
        known |= {"dc": known["dc"] or (str(action.dc) if action.dc else None)}
        words = effect_in_words(step.model_copy(update=known | {"ac_bonus": int(bonus) if bonus.isdigit() else 0}))
        found += [words] * (not step.if_ and words[:1].isalnum())
    return found


def _is_wordless(effect: Effect) -> bool:
    return not effect_in_words(effect.model_copy(update={"save": None, "rounds": None}))


def _is_in_routine(action: Action, creature: Creature) -> bool:
    return any(attack in routine(creature) for attack in attacks_in(action, creature))


def _action_line(action: Action, creature: Creature, rules: RuleSet) -> tuple[str, str]:
    """Its attacks are only named, since the table has their figures under these rules."""
    made = [attack.name for attack in attacks_in(action, creature)]
    names = tuple(f"{made.count(name)} × " * (made.count(name) > 1) + name for name in dict.fromkeys(made))
    names = tuple(f"attacks with {name}" if not place else name for place, name in enumerate(names))
    riders = tuple(each for each in action.riders if not (action.spell and each.features and _is_wordless(each)))
    apart = {"name": "", "attacks": names, "riders": riders, "do": ()}  # its steps are told below, with their figures
    nameless = action.model_copy(update=apart | _with_dc(action, creature))
    terms, _, does = action_in_words(nameless, creature).partition(": ")
    whom = {"self": "on itself", "allies": "on allies" if action.targets > 1 else "on an ally"}.get(action.aim or "")
    does, steps = does.strip(), _steps_in_words(action, creature, rules)
    if steps:
        does = " ".join([does.strip("()") + ":" if does.startswith("(") else does and does + ";", "; ".join(steps)])
    unsaid = len(action.do) > len(steps) or action.features or action.flags or riders != action.riders or not does
    more = creature.words_for(f"action: {action.name}") or _SEE if unsaid else ""
    if more == _SEE and not steps:
        does = "; ".join(filter(None, [does, *_amounts_in([action], _scope(creature, rules, action.slot))]))
    if more == _SEE and action.spell:
        more = spell_in_words(action.name, creature.edition) or _SEE
    if _is_a_round(action, creature) and not more and not _is_in_routine(action, creature):
        return _title(action.name), ""
    words = ", ".join(filter(None, (terms.strip()[1:-1], whom))), does.strip(), more.rstrip(".")
    return _title(action.name), ". ".join(map(_title, filter(None, words))) + "."


def _gains(higher: Action, lowest: Action, creature: Creature) -> str:
    """What a higher slot changes."""
    attacks = [attacks_in(each, creature) for each in (higher, lowest)]
    amounts = ("damage", "heal", "temp_hp", "each_turn", "hp_pool")
    changes = [getattr(higher, key) for key in amounts if getattr(higher, key) != getattr(lowest, key)]
    changes += [f"{higher.targets} targets"] * (higher.targets != lowest.targets)
    changes += [f"{len(attacks[0])} attacks"] * (len(attacks[0]) != len(attacks[1]))
    if attacks[0] and attacks[0][0].damage != attacks[1][0].damage:
        changes.append(f"{attacks[0][0].damage.mean - attacks[1][0].damage.mean:+z.0f} damage")
    return f"level {higher.slot}, {' and '.join(map(str, changes))}" * bool(changes)


def _spells(creature: Creature, rules: RuleSet) -> Iterator[tuple[str, str]]:
    told, repeats = set(), {bare_name(each.during): each.cost for each in spell_actions(creature) if each.during}
    for lowest, *higher in _castings(creature, rules):
        name, words = _action_line(lowest, creature, rules)
        gains = "; ".join(filter(None, (_gains(each, lowest, creature) for each in higher)))
        told.add(folded(bare_name(name)))
        again = (
            f" While it lasts, {_AGAIN.get(cost, 'a free action')} does it again."
            if (cost := repeats.get(lowest.name))
            else ""
        )
        yield name, words + again + f" At {gains}." * bool(gains)
    for feature in spell_features(creature):
        if folded(name := feature.name or "") not in told:
            told.add(folded(name))
            slot = next((int(price[5:]) for price in feature.spend if re.fullmatch(r"slot \d", price)), 0)
            slot = next((level for level, most in enumerate(creature.slots, 1) if most and level >= slot > 0), slot)
            terms = ["reaction"] * any(price.endswith("reaction") for price in feature.spend)
            terms += [f"level {slot} slot"] * bool(slot)
            amounts = "; ".join(_amounts_in([feature], _scope(creature, rules, slot)))
            said = ", ".join(terms), amounts, spell_in_words(name, creature.edition) or _SEE
            yield _title(name), ". ".join(map(_title, filter(None, said)))
    if rest := [name for name in (*creature.spells, *creature.innate_spells) if folded(bare_name(name)) not in told]:
        yield "Other spells" if told else "Spells", ", ".join(rest) + "."


def _figures(part: Part, scope: Scope) -> str:
    """The numbers that a feature's words leave to its tables and formulas."""
    used = re.findall(r"(\w+)\[[\w.]*level\]", str((part.given.features, part.given.actions, part.given.formulas)))
    by_level = {name: f"{as_name(name)}[class_level]" for name in part.given.tables if as_name(name) in used}
    found = [
        f"{name.replace('_', ' ')} {value}"
        for name, formula in (by_level if part.name in CLASS_FEATURES else {}).items()
        if (value := _as_dice(formula, scope))
    ]
    found = [re.sub(r" die (?=\d)", " d", each) for each in found]
    found += _amounts_in([*part.given.features, *part.given.actions], scope)
    unsaid = [each for each in dict.fromkeys(found) if each.split()[0] not in re.findall(r"\d[\w+]*", part.given.text)]
    return f" ({', '.join(unsaid)})" * bool(unsaid)


def house_figures(creature: Creature, rules: RuleSet) -> Lines:
    """What the house rules come to for this creature."""
    lines = Lines()
    for rule in rules.house:
        scope = scope_of(rules, rule, creature)
        own = {name: _as_dice(formula, scope) for name, formula in rule.given.formulas.items()}
        lines += [(rule.name, f"Its {name.replace('_', ' ')} is {n}.") for name, n in own.items() if n]
    general = {each.text for each in in_words(rules)}
    return lines + [(each.rule, each.text) for each in in_words(rules, creature) if each.text not in general]


def abilities_of(creature: Creature, rules: RuleSet) -> Lines:
    c, lines, label = creature, house_figures(creature, rules), ""
    for label_or_blank, text in stat_block(c):
        label = label_or_blank or label
        lines += [(label, _title(text) + ".")] * (label in _AS_SHOWN)
    if c.parry_reaction:
        lines.append(("Parry reaction", f"{c.parry_reaction:+} AC against one melee attack that would hit."))
    lines += [_action_line(rules.system.adapt(action, rules.settings), c, rules) for action in c.actions]
    for part in parts_of(c, rules):
        if part.given.text and part.values and not part.house_rule:
            number = f" {part.values['value']}" * (part.values.get("value", "0") != "0")
            figures = _figures(part, Repertoire(c, rules, Book()).scope(c, part.given, **part.values))
            lines.append((_title(part.name) + number, part.given.text + figures))
    lines += [(_title(name), c.words_for(name) or _SEE) for name in own_features(c)]
    lines += [(_title(a.name), c.words_for(a.name)) for a in c.attacks if any(rider.do for rider in a.riders)]
    lines += _spells(c, rules)
    told = {folded(bare_name(name)) for name, _ in lines}
    gaps = [gap for gap in gaps_in(c) if not gap.startswith("spell")]
    lines += [(bare_name(gap.partition(": ")[2]), c.words_for(gap)) for gap in gaps if c.words_for(gap)]
    bare = [re.sub(r"^(?!feats)[a-z ]+: ", "", gap) for gap in gaps if not c.words_for(gap)]
    if also := [each for each in bare if folded(bare_name(each)) not in told]:
        lines.append(("Not in these figures", _title("; ".join(also)) + "."))
    return [(name, _spoken(words)) for name, words in dict.fromkeys(lines) if words]
