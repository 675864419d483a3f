"""The one mechanism behind traits, conditions, riders, spells and house rules: finding features and running them."""

from buckler import limits
from buckler.core import operations as op
from buckler.core.actions import MISS, NO_SAVE, UNDECIDED, Attack, Effect, Feature, Step
from buckler.core.driver import ANY_TOTAL, ask_roll, choose, common, give_up, note, often
from buckler.core.events import (
    OF_AN_ATTACK,
    ON_DIES,
    ON_EFFECT_ENDS,
    ON_HARMS,
    ON_HEALS,
    ON_SAVE,
    ON_WHEN_HIT,
    ON_WOULD_DROP,
)
from buckler.core.fields import read_word, write_word
from buckler.core.flags import CUT_OFF, DEAD, DYING, GONE, STABLE
from buckler.core.hooks import absorb_saved
from buckler.core.operations import DEEPEST, arithmetic, look_up
from buckler.core.rolls import blow_dice, blow_pools, roll_pools
from buckler.core.state import FIFTH, Borne, Event, Fight, Fighter
from buckler.dice import Dice
from buckler.fight.attack import make_attack
from buckler.fight.counters import count_of, lowest_slot, set_count, set_used_slots, spend_slot, used_slots
from buckler.fight.dying import die, heal, put_out, stabilise
from buckler.fight.effects import end_effects, give_temp_hp, inflict, resist
from buckler.fight.harm import amount_after, deal, lay_low, past_wards
from buckler.fight.lasting import bears, dispel, has_already, release
from buckler.fight.ranks import count_with, has_ally_near
from buckler.fight.reach import gives_opening

MOST_WORK = 200_000  # features set off by one event
PARTS = 3 * limits.RIDERS  # of one blow; any more join the last
_MOST_DICE, _MOST_SIDES = limits.DICE, limits.SIDES


def run_all(fight: Fight, on: int, me: Fighter, other: Fighter) -> None:
    """Those of its attack, its conditions, its effects and its form, in that order."""
    event, none = fight.event, fight.no_effect
    if event.depth == 0:
        fight.halt.work = 0
    fight.event = event.inner
    if on == ON_EFFECT_ENDS:
        run_each(fight, event, on, fight.ending.lasting.powers.features, me, other, other, fight.ending)
    else:
        if on & OF_AN_ATTACK & event.attack.listens:
            run_each(fight, event, on, event.attack.features, me, other, me, none)
        if me.conditions:
            for condition in me.known.each:
                if me.conditions & condition.bit and condition.powers.listens & on:
                    run_each(fight, event, on, condition.powers.features, me, other, me, none)
        for borne in me.borne:
            if borne.active and borne.lasting.powers.listens & on:
                run_each(fight, event, on, borne.lasting.powers.features, me, other, borne.source, borne)
        if me.form.powers.listens & on:
            run_each(fight, event, on, me.form.powers.features, me, other, me, none)
    fight.event = event


@often
def run_each(
    fight: Fight,
    event: Event,
    on: int,
    features: tuple[Feature, ...],
    me: Fighter,
    other: Fighter,
    source: Fighter,
    borne: Borne,
) -> None:
    for feature in features:
        settled = (on == ON_SAVE and event.result != UNDECIDED) or (on == ON_WOULD_DROP and event.cancelled != 0)
        wanted = feature.on & on and not settled and (feature.pure or not event.guessing)
        wanted = wanted and (not feature.only_for or feature.only_for & event.harm != 0)
        if wanted and (not me.status & GONE or on & (ON_DIES | ON_WHEN_HIT)):
            fight.halt.work += 1
            if event.depth >= DEEPEST or fight.halt.work > MOST_WORK:
                give_up(fight, feature)
            else:
                run(fight, event, feature.steps, me, other, source, borne)


@common
def run(
    fight: Fight, event: Event, steps: tuple[Step, ...], me: Fighter, other: Fighter, source: Fighter, borne: Borne
) -> None:
    """`buckler.core.operations` says what each operation does."""
    registers, at_hand, at = event.registers, event.at_hand, 0
    at_hand[op.ME], at_hand[op.OTHER], at_hand[op.SOURCE] = me, other, source
    while at < len(steps):
        step = steps[at]
        at += 1
        code, a, b = step.op, registers[step.a], registers[step.b] + step.n
        who = at_hand[step.who]
        if code <= op.EQUAL:
            value = registers[step.to] = value_of(fight, event, step, who, borne, a, b)
            if step.jump and (value != 0) == step.when:
                at, registers[0] = step.jump, 0  # the store makes it a branch, which a processor can run ahead of
        elif code == op.JUMP_UNLESS:
            at = at if a else step.to
        elif code == op.JUMP_IF:
            at = step.to if a else at
        elif code == op.JUMP_IF_SILENT:
            at = step.to if fight.silent or event.guessing else at
        elif code == op.WRITE_EVENT:
            write_word(event, step.field, min(max(b, step.low), step.high))
        elif code == op.ROLL_DICE:
            registers[step.to] = roll_for(fight, event, step, who, step.thing)
        elif code == op.SAY:
            first, second, third, fourth = a, registers[step.a + 1], registers[step.a + 2], registers[step.a + 3]
            note(fight, step.words, me, other, source, who, step.thing, first, second, third, fourth)
        elif code == op.NEXT_MEMBER:
            members = who.foes.members if step.n else who.side.members
            while a < len(members) and members[a].flags & (GONE | CUT_OFF):
                a += 1
            if a < len(members):
                at_hand[op.MEMBER], registers[step.a] = members[a], a + 1
            else:
                at = step.to
        else:
            result = act(fight, event, step, me, who, source, borne, a, b)
            if step.to:
                registers[step.to] = result


@often
def value_of(fight: Fight, event: Event, step: Step, who: Fighter, borne: Borne, a: int, b: int) -> int:
    code = step.op
    if code == op.READ_EVENT:
        return tested(read_word(event, step.field), step.n)
    if code == op.READ_FIGHTER:
        return tested(read_word(who, step.field), step.n)
    if code == op.READ_FIGURE:
        return tested(who.form.figures[step.field], step.n)
    if code == op.READ_COUNTER:
        return count_of(who, step.n)
    if code == op.READ_SIDE:
        return read_word(who.foes if step.n else who.side, step.field)
    if code == op.READ_ATTACK:
        return event.attack.figures[step.field]
    if code == op.READ_BORNE:
        return read_word(borne, step.field)
    if code == op.READ_ROUND:
        return fight.round
    if code == op.HAS_ALLY:
        return int(has_ally_near(who))
    if code == op.BEARS:
        return int(bears(who, b))
    return look_up(step.thing, a, b) if code == op.LOOK_UP else arithmetic(code, a, b)


@often
def tested(word: int, bits: int) -> int:
    return int(word & bits != 0) if bits else word


@often
def times_over(event: Event, step: Step, who: Fighter) -> int:
    """Only 5e doubles a blow's extra dice on a critical."""
    return event.multiplier if step.field and who.edition == FIFTH else 1


@often
def full_over(event: Event, who: Fighter) -> int:
    return event.full_dice if who.edition == FIFTH else 0


@often
def roll_for(fight: Fight, event: Event, step: Step, who: Fighter, dice: Dice) -> int:
    if event.guessing:
        return step.n
    if step.field:
        return blow_pools(fight, event, who, step.words, dice, times_over(event, step, who), full_over(event, who))
    return roll_pools(fight, who, step.words, dice, 1)


@often
def act(
    fight: Fight, event: Event, step: Step, me: Fighter, who: Fighter, source: Fighter, borne: Borne, a: int, b: int
) -> int:
    """The operations that do more than move a number."""
    code = step.op
    if code == op.RESIST:
        share = resist(fight, source, who, step.thing, b, a)
        event.registers[step.to + 1] = fight.event.margin
        event.registers[step.to + 2] = fight.event.natural
        return share
    if code == op.HARM:
        if source.listens & ON_HARMS and a:
            b = as_its_source_makes_it(fight, source, who, step.thing, b)
        return harm_with(
            fight,
            source,
            who,
            step.thing,
            kind_of(step.thing, event),
            max(0, b) * a // 100,
            event.registers[step.field],
        )
    if code == op.WARD:
        return ward_off(fight, source, who, kind_of(step.thing, event), max(0, b) * a // 100)
    if code == op.READ_PART:
        return part_done(event, step.thing)
    if code == op.COUNT_SIDE:
        return count_with(who.side, b)
    if code == op.HAS_OPENING:
        return int(gives_opening(source, who, b))
    if code == op.READ_SLOTS:
        return used_slots(who, b)
    if code == op.CHOOSE:
        return choose(fight, who, step.question, 0b11, int(a != 0), 0)
    if code == op.CHOOSE_SLOT:
        return choose_slot(fight, who, step, a != 0, b)
    if code == op.ROLL:
        count, sides = min(max(a, 0), _MOST_DICE) * times_over(event, step, who), min(max(b, 1), _MOST_SIDES)
        if event.guessing or not count:
            return count * (sides + 1) // 2
        if step.field:
            most = full_over(event, who) * min(a, _MOST_DICE) * sides
            return blow_dice(fight, event, who, step.words, count, sides, most)
        return ask_roll(fight, who, step.words, count, sides, 0, 0, ANY_TOTAL)
    if code == op.WRITE_FIGHTER:
        write_word(who, step.field, b)
    elif code == op.WRITE_BORNE:
        write_word(borne, step.field, b)
    elif code == op.WRITE_COUNTER:
        set_count(who, b, a)
    elif code == op.WRITE_SLOTS:
        set_used_slots(who, b, a)
    elif code == op.ADD_PART:
        add_part(event, step.thing, max(0, b))
    elif code == op.HEAL:
        fight.event.harm, fight.event.slot = step.field, a
        heal(fight, who, amount_after(fight, ON_HEALS, source, who, max(0, b)) if step.field else max(0, b))
    elif code == op.GIVE_TEMP_HP:
        give_temp_hp(fight, who, b)
    elif code == op.INFLICT:
        if not (step.field and has_already(source, who, step.thing, a)):
            inflict(fight, source, who, step.thing, a, b)
    elif code == op.END:
        end_effects(fight, source, who, b, step.field, a != 0)
    elif code == op.END_EVERYWHERE:
        release(fight, source, False, b)
    elif code == op.DISPEL:
        dispel(fight, who, b)
    elif code == op.PUT_OUT:
        put_in_state(fight, source, who, b)
    elif code == op.ATTACK and not (fight.over or who.status & GONE):
        if step.n:
            routine_against(fight, me, who)
        elif step.field:
            attack_with(fight, me, who, event.attack)
        else:
            attack_with(fight, source, who, step.thing)
    elif code == op.SWAP_ATTACK:
        swap_attack(event, step.thing)
    return 0


@often
def kind_of(effect: Effect, blow: Event) -> int:
    """The `harm` that it does. After a hit, the blow's own has its riders' too."""
    if not effect.as_the_attack:
        return effect.harm
    return blow.harm if blow.result == MISS else blow.attack.harm


def as_its_source_makes_it(fight: Fight, source: Fighter, target: Fighter, effect: Effect, amount: int) -> int:
    fight.event.harm = effect.harm
    return amount_after(fight, ON_HARMS, source, target, amount)


@common
def ward_off(fight: Fight, source: Fighter, target: Fighter, harm: int, amount: int) -> int:
    fight.event.result = MISS
    return past_wards(fight, source, target, amount, harm) if amount and not target.status & GONE else 0


@common
def harm_with(fight: Fight, source: Fighter, target: Fighter, effect: Effect, harm: int, amount: int, more: int) -> int:
    if effect.save != NO_SAVE and amount and not target.status & GONE:
        amount = absorb_saved(fight, target, amount)
    amount = ward_off(fight, source, target, harm, amount) + more
    return deal(fight, source, target, amount, harm) if amount and not target.status & GONE else 0


def add_part(blow: Event, effect: Effect, amount: int) -> None:
    if len(blow.parts) == PARTS:
        blow.parts[PARTS - 1] += amount
    else:
        blow.part_effects[len(blow.parts)] = effect
        blow.parts.append(amount)


def part_done(blow: Event, effect: Effect) -> int:
    for number in range(len(blow.parts)):
        if blow.part_effects[number] is effect:
            return blow.parts[number]
    return -1


def attack_with(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> None:
    make_attack(fight, attacker, target, attack)


def routine_against(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    for attack in attacker.form.routine.attacks:
        if not (target.status or attacker.status or attack.needs):
            make_attack(fight, attacker, target, attack)


def swap_attack(blow: Event, attack: Attack) -> None:
    blow.attack, blow.harm = attack, attack.harm


def choose_slot(fight: Fight, who: Fighter, step: Step, usually: bool, least: int) -> int:
    """Tactics spend the lowest that will do, if it gains enough."""
    allowed, lowest = 1, lowest_slot(who, least)
    if not lowest:
        return 0
    for level in range(lowest, len(who.slots)):
        allowed |= (who.slots[level] > 0) << level
    worthwhile = usually and step.field > who.side.thrift * lowest
    level = choose(fight, who, step.question, allowed, lowest if worthwhile else 0, 0)
    if level:
        spend_slot(fight, who, level)
    return level


def put_in_state(fight: Fight, source: Fighter, who: Fighter, status: int) -> None:
    if who.status & GONE:
        return
    if status == DEAD:
        die(fight, who, source)
    elif status == STABLE:
        if who.status == DYING:
            stabilise(fight, who)
    elif status:
        note(fight, "{0} leaves the fight", who)
        put_out(fight, who, status)
    elif not who.status:
        lay_low(fight, source, who, False)
