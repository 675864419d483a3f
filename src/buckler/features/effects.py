"""An effect, written as steps: its rolls, its save, its damage, and what takes hold."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from buckler.core import operations as op
from buckler.core.actions import NO_SAVE, USUAL_FAILURES, Effect, Lasting, Powers, Written
from buckler.core.events import ON_EFFECT_ENDS
from buckler.core.fields import altered, word_number
from buckler.core.flags import CANNOT_ACT, MAGIC, SPELL, flags_of, harm_of
from buckler.core.state import Fighter
from buckler.creatures import Operation
from buckler.creatures.actions import SAME_ATTACK, Until
from buckler.errors import BucklerError
from buckler.features import names, shorthand
from buckler.features.gains import BREAKING_FREE, LONGEST, USUAL_BLOW, USUAL_ROUNDS, Blow, Gains, sway_of_powers
from buckler.features.names import key_of_text
from buckler.features.saves import save_numbers
from buckler.features.statements import say
from buckler.features.terms import Term, Value, combine, estimate, has_dice, register, terms_in, without_dice

if TYPE_CHECKING:
    from buckler.features.lowering import Lowering

_OWN_AFFAIRS = op.CHOOSE, op.CHOOSE_SLOT, op.WRITE_FIGHTER, op.WRITE_COUNTER, op.GIVE_TEMP_HP


class Resisted(NamedTuple):
    share: Value = 100
    margin: Value = -1
    die: Value = 0


def unnamed(name: str) -> Any:
    raise BucklerError("only a creature's own features and actions can name its attacks, actions and forms.")


def is_part(step: Operation) -> bool:
    """Whether its damage is part of the blow that it rides on."""
    return step.damage is not None and not (step.only or step.not_on or (step.save and step.first_save))


def _rolled(at: "Lowering", given: str, purpose: str, words: str, **changes: Any) -> Value:
    """An amount that the source rolls, with `words` said of it."""
    rows, value = (
        at.writing.rows,
        at.writing.noted(altered(at.scope, roller=op.SOURCE, **changes).amount(given)),
    )
    if not has_dice(value) and not changes:
        return rows.keep(value)
    if at.scope.on != names.IN_ACTION or purpose != "damage":
        say(at.writing, at.scope, at.name, "? {name} on {it}")
    usual, rows.purpose = rows.purpose, purpose
    never_below = (
        isinstance(value, Term)
        and all(t.op in (op.ADD, op.ROLL_DICE) and t.typical >= 0 for t in terms_in(value))
        and estimate(without_dice(value)) >= 0
    )
    total = rows.keep(value if never_below else combine(op.MOST, value, 0))
    rows.purpose = usual
    say(at.writing, altered(at.scope, values={"total": total, "more": without_dice(value)}), at.name, words)
    return total


def roll(at: "Lowering", given: str, purpose: str) -> Value:
    return _rolled(at, given, purpose, f"{{source}} rolls {purpose}: {{dice}}{{more:term}} = {{total}}")


def roll_damage(at: "Lowering", step: Operation) -> Value | None:
    return None if step.damage is None else roll(at, step.damage, "damage")


def _harm(at: "Lowering", step: Operation) -> int:
    return (harm_of(step.damage_type) if step.damage_type else at.harm) | at.qualities | (MAGIC | SPELL) * at.spell


def _expect(at: "Lowering", mean: float, lands: float, harm: int) -> None:
    gains = at.writing.gains
    if at.opening:
        gains.opener += max(0, mean) * lands * at.likely
    else:
        (gains.own_blows if at.scope.it == op.ME else gains.blows).append(Blow(max(0, mean), lands * at.likely, harm))


def add_part(at: "Lowering", step: Operation) -> Effect:
    """Its damage joins the blow under way."""
    harm = _harm(at, step)
    own_kind = step.damage_type is None or harm == at.harm
    part = Effect(at.name, harm=0 if own_kind else harm)
    words = "Extra damage {total} from {name}: {dice}{more:term}"
    amount = _rolled(at, step.damage or "0", "extra damage", words, doubles=True)
    at.writing.rows.add(op.ADD_PART, 0, amount, thing=part)
    _expect(at, estimate(amount), 1, harm)
    return part


def effect_of(at: "Lowering", step: Operation, escape: bool = False) -> Effect:
    saves = step.save is not None and (escape or step.first_save)
    save, old_save = (
        save_numbers(step.save, at.spell, at.breath, step.half) if step.save and saves else (NO_SAVE, NO_SAVE)
    )
    follows_attack = 0 < at.scope.on == at.scope.on & names.AFTER_ITS_ATTACK and at.scope.it == op.OTHER
    harm = _harm(at, step)
    return Effect(
        at.name,
        harm=harm,
        only=names.kind_bits(step.only),
        not_on=names.kind_bits(step.not_on),
        conditions=at.scope.bits(step.conditions),
        hurts=bool(step.damage or step.each_turn or step.features),
        lasts=step.lasts,
        save=save,
        old_save=old_save,
        dc=round(estimate(at.scope.formula(step.dc))) if step.dc else at.dc,
        half=step.half,
        graded=bool(step.worse or step.do),
        as_the_attack=follows_attack and not (escape or harm),
        escape=escape,
    )


def affect(
    at: "Lowering",
    step: Operation,
    damage: Value | None,
    shared: Resisted | None = None,
    more: Sequence[tuple[Operation, Value, str]] = (),
) -> Resisted:
    """On `it`. It may go by a save already `shared`, and deal `more` kinds of damage in the one wound."""
    rows, who, gains = at.writing.rows, at.scope.it, at.writing.gains
    effect, resisted = effect_of(at, step), shared or Resisted()
    if at.likely and not gains.effect and (step.does_something or step.save):
        gains.effect = effect
    lands = USUAL_FAILURES if effect.save != NO_SAVE or (shared and shared.margin != -1) else 1
    first = rows.reserve(3)
    if effect.only or effect.not_on or effect.conditions or effect.save != NO_SAVE:
        at_stake = damage if damage is not None else at.scope.formula("dealt" if "dealt" in at.scope.values else "0")
        rows.add(op.RESIST, at_stake, at.scope.formula(step.dc) if step.dc else at.dc, first, thing=effect, who=who)
        own = Resisted(register(first), register(first + 1), register(first + 2))
        resisted = (
            Resisted(
                combine(op.LEAST, shared.share, own.share),
                combine(op.MOST, shared.margin, own.margin),
                combine(op.MOST, shared.die, own.die),
            )
            if shared
            else own
        )
    with rows.block():
        fails = combine(op.LESS, resisted.margin, 0)
        scope = at.scope.having(
            failed=fails,
            failed_by=combine(op.SUBTRACT, 0, resisted.margin),
            failed_with=combine(op.MULTIPLY, fails, resisted.die),  # drivers do not tell passing faces apart
        )
        if damage is not None:
            scope = scope.having(
                dealt=_deal(at, step, effect, damage, resisted.share, more, lands + (1 - lands) * step.half / 2)
            )
            altered(at, scope=scope, likely=0).steps(shorthand.after_damage(step))
        with altered(at, scope=scope).when("failed", step.if_saved, lands) as failed:
            _take_hold(failed, step, by_blow=damage is None and step.each_turn is None)
    return resisted


def _deal(
    at: "Lowering",
    step: Operation,
    effect: Effect,
    damage: Value,
    share: Value,
    more: Sequence[tuple[Operation, Value, str]],
    lands: float,
) -> Value:
    rows, who = at.writing.rows, at.scope.it
    _expect(at, estimate(damage), lands, effect.harm)
    total, part = rows.reserve(), rows.reserve()
    for number, (other, amount, name) in enumerate(more):
        kind = Effect(name, harm=_harm(at, other))
        rows.add(op.WARD, share, amount, part if number else total, thing=kind, who=who)
        if number:
            rows.add(op.ADD, register(total), register(part), total)
        _expect(at, estimate(amount), lands, kind.harm)
    rows.add(op.HARM, share, damage, total, thing=effect, who=who, field=total if more else 0)
    return register(total, estimate(damage))


def _take_hold(at: "Lowering", step: Operation, by_blow: bool) -> None:
    rows, who, gains = at.writing.rows, at.scope.it, at.writing.gains
    own_slot, acting = "slot" in at.scope.values or at.scope.in_effect, at.scope.on == names.IN_ACTION
    slot = at.scope.formula("slot") if own_slot or acting else 0
    if by_blow and step.by_damage and at.scope.on != names.IN_ACTION:
        blow = at.scope if "dealt" in at.scope.values else at.scope.having(dealt="amount")
        altered(at, scope=blow, likely=0).steps(shorthand.after_damage(step))
    if step.cures:
        rows.add(op.END, who=who, field=at.scope.bits(step.cures))
        gains.cures = True
        gains.frees |= at.scope.bits(c for c in step.cures if at.book.powers(c, at.edition).flags & CANNOT_ACT)
    if step.dispels:
        rows.add(op.DISPEL, 0, at.scope.formula(step.dispels), who=who)
    if step.heal:
        with at.when("not it.dead"):
            amount = roll(at, step.heal, "healing")
            kind = (SPELL if at.spell else MAGIC) if at.scope.on == names.IN_ACTION else 0
            rows.add(op.HEAL, slot, amount, who=who, field=kind)
        gains.heal += max(0.01, estimate(amount)) * bool(at.likely)
    if step.temp_hp:
        amount = roll(at, step.temp_hp, "temporary hp")
        rows.add(op.GIVE_TEMP_HP, 0, combine(op.LEAST, amount, names.MOST), who=who)
        gains.temp_hp += estimate(amount) * bool(at.likely)
    if step.lasts:
        _inflict(at, step, at.scope.formula("spell_level") if acting and not own_slot else slot)
    at.steps([*shorthand.if_worse(step), *step.do])
    if step.use:
        at.steps([f"{at.action_named(step.use)} += 1"])
    if step.attack:
        _follow_up(at, step.attack)


def _follow_up(at: "Lowering", name: str) -> None:
    rows, who = at.writing.rows, at.scope.it
    if name == "routine" and at.scope.in_effect:  # its bearer's, which the effect compels
        with at.when("not (it.dead or it.fallen or overcome)", likely=1):
            rows.add(op.ATTACK, who=who, n=1)
        return
    with at.when("not (it.dead or it.fallen or cannot_act or one_action)", likely=1):
        if name == SAME_ATTACK:
            at.scope.check_event(f"attack = {name}", names.AFTER_ITS_ATTACK)
            say(at.writing, at.scope, at.name, "{me} attacks again: {name}")
            rows.add(op.ATTACK, who=who, field=1)
            _expect(at, USUAL_BLOW, 0.65, 0)
        else:
            attack, mean = at.attack_named(name)
            say(at.writing, at.scope, at.name, "{me} follows up")
            rows.add(op.ATTACK, who=who, thing=attack)
            _expect(at, mean, 0.65, attack.harm)


def _inflict(at: "Lowering", step: Operation, slot: Value) -> None:
    rows, who, gains = at.writing.rows, at.scope.it, at.writing.gains
    lasting, borne = lasting_of(at, step)
    with rows.block():
        rounds = roll(at, step.rounds, "rounds") if step.rounds else 0
        length = combine(op.MOST, rounds, 1) if step.rounds else 0
        rows.add(op.INFLICT, slot, length, who=who, field=int(not step.again), thing=lasting)
    brief = step.ends_on_attack or step.second_failure or not lasting.timed
    longest = min(max(1, estimate(rounds) or LONGEST), LONGEST)
    longest = 1 if brief and not at.book.is_fatal(step.conditions, at.edition) else longest
    lives = min(longest, 1.8 if step.repeat_save else USUAL_ROUNDS)
    if at.likely:
        gains.lives, gains.longest = max(gains.lives, lives), max(gains.longest, longest)
        gains.shaken_off |= step.repeat_save
    if step.repeat_save and not (step.first_save or step.second_failure):
        borne.own_sway += BREAKING_FREE
    sway = borne.own_sway * lives + borne.sway
    if who == op.ME:
        gains.own_sway += sway * at.likely
    else:
        gains.sway += sway * at.likely
        gains.enchants |= borne.enchants
        if sway > 0 and at.likely:
            gains.hinder([lasting.powers, *(at.book.powers(name, at.edition) for name in step.conditions)], at.likely)
        gains.lasting = gains.lasting or (lasting if at.likely else None)
    for blow in borne.own_blows:
        _expect(at, blow.mean * (lives - 0.5), blow.lands, blow.harm)
        gains.later += blow.mean * (who != op.ME)


def _singles_out_source(powers: Powers) -> bool:
    """Whether any feature asks if the other is the source, or has the source choose, pay or gain."""
    if any(step.who == op.SOURCE and step.op in _OWN_AFFAIRS for each in powers.features for step in each.steps):
        return True
    number = op.READ_FIGHTER, word_number(Fighter, "number")
    read = ({step.who for step in each.steps if (step.op, step.field) == number} for each in powers.features)
    return any(whose >= {op.OTHER, op.SOURCE} for whose in read)


def lasting_of(at: "Lowering", step: Operation, label: str = "") -> tuple[Lasting, Gains]:
    """With what it does for its bearer in a round. Its features go by nothing but what it keeps `written`."""
    known = {
        key: str(at.scope.number(getattr(step, key), key))
        for key in ("ac_bonus", "dc")
        if getattr(step, key) and (key != "dc" or step.repeat_save or not step.features)
    }
    step = shorthand.only(step, shorthand.LASTING_KEYS, **({"dc": str(at.dc)} | known))
    base = at.name.split(" (")[0]
    bonuses = (step.attack_bonus, step.damage_bonus, step.ac_bonus, step.save_bonus, step.bonus_die)
    marks = (sorted(step.conditions), bool(step.each_turn), bonuses, len(step.features), step.form, step.flags)
    kind = key_of_text(f"{base} {marks}")
    values = {name: value for name, value in at.scope.values.items() if isinstance(value, str)}
    scope = altered(at.scope, values=values, figures={}, it=op.ME, in_effect=True)
    inner = altered(
        at, scope=scope, dc=int(step.dc or 0), attack_named=unnamed, action_named=unnamed, form_named=unnamed
    )
    flags, resists, ac_bonus = flags_of(*step.flags), harm_of(*step.resist), int(step.ac_bonus or 0)
    powers, gains = inner.powers(shorthand.features_of(step), flags, resists, kind=kind)
    gains.own_sway += sway_of_powers(0, 0, ac_bonus) + sum(at.book.sway(name, at.edition) for name in step.conditions)
    gains.own_sway -= 30 * bool(step.form)
    conditions = at.scope.bits(step.conditions)
    timed = bool(conditions & ~at.book.untimed or not conditions or step.model_copy(update={"conditions": ()}).lasts)
    is_a_hold = conditions & at.book.personal or (step.held and step.again and gains.own_blows)
    personal = bool(is_a_hold and not any(bonuses)) or _singles_out_source(powers)
    at.book.need(kind * timed, conditions, personal)
    written = Written(
        step, at.edition, scope.counters, scope.tables, values,
        at.spell, at.breath, at.house_rule, at.harm, at.qualities,
    )  # fmt: skip
    lasting = Lasting(
        at.name,
        label=label or " and ".join(step.conditions) or f"under {at.name}",
        key=key_of_text(base),
        kind=kind,
        timed=timed,
        told=not step.quiet,
        conditions=conditions,
        powers=powers,
        ac_bonus=ac_bonus,
        form=at.form_named(step.form) if step.form else 0,
        escape=effect_of(at, step, escape=True),
        until=get_args(Until).index(step.until),
        held=step.held,
        personal=personal,
        concentration=at.concentration and at.scope.on != ON_EFFECT_ENDS,  # nobody keeps up an aftermath
        written=written,
    )
    return lasting, gains
