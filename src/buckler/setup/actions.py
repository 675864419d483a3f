"""A creature's actions, converted once into what rules read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import get_args

from buckler import creatures
from buckler.core import operations as op
from buckler.core.actions import ALLIES, FOES, TRIGGERED, Action, Attack, Effect, Price, Step
from buckler.core.fields import word_number
from buckler.core.flags import MAGIC, SPELL, harm_of
from buckler.core.state import Event
from buckler.creatures import Creature, Feature, Operation
from buckler.creatures.actions import ANY_FORM, Aim, Cost, Counter
from buckler.creatures.spellbooks import NEVER
from buckler.creatures.spells import knowing_only, spell_actions
from buckler.dice import Dice
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.features import shorthand
from buckler.features.effects import affect, roll_damage
from buckler.features.lowering import Lowering
from buckler.features.names import IN_ACTION, MOST, as_name, key_of_text
from buckler.features.prices import read_price
from buckler.features.terms import Term, combine, has_dice
from buckler.setup.attacks import NO_DICE, Armory
from buckler.setup.estimates import Riding, calls_for, ceiling_of, estimate_of
from buckler.words import folded

_SCALED = re.compile(r"usual(?: \* ([0-9]{1,3}))?(?: / ([1-9][0-9]{0,2}))?")  # such a `worth` needs no steps


def with_spells(creature: Creature) -> list[creatures.Action]:
    """Its actions and spells."""
    plain = [action for action in creature.actions if not action.casts]
    return spelt_out([*plain, *spell_actions(creature), *(each for each in creature.actions if each.casts)], creature)


def spelt_out(actions: Iterable[creatures.Action], creature: Creature) -> list[creatures.Action]:
    """An action that `casts` stands for each spell that it could, and one with any form for each form."""
    found: list[creatures.Action] = []
    for action in actions:
        if action.casts:
            spells = spell_actions(knowing_only(creature, action.among))
            found += [_cast_by(action, spell) for spell in spells if _can_cast(action, spell)]
        elif action.form == ANY_FORM:
            for form in creature.forms:
                keys: dict[str, object] = {"name": f"{action.name} ({form.name})", "form": form.name}
                if creature.base_edition == "5e":  # the form's hit points, unless the action says 0
                    keys["temp_hp"] = None if action.temp_hp == NO_DICE else Dice((), form.hp)
                found.append(action.model_copy(update=keys))
        else:
            found.append(action)
    return found


def _can_cast(way: creatures.Action, spell: creatures.Action) -> bool:
    """A way with several `targets` is for spells that have only one."""
    rolls = sum(1 if isinstance(attack, str) else attack.count for attack in spell.attacks)
    single = spell.targets == 1 and rolls < 2 and spell.aim != "self" and spell.cost == way.cost and not spell.first
    if (spell.family or spell.name) in map(folded, way.but):
        return False
    if way.slotless and not (0 < spell.slot <= way.slotless and spell.name == spell.family):
        return False
    return (way.casts == "spell" or not spell.slot) and (way.targets == 1 or single) and not spell.during


def _cast_by(way: creatures.Action, spell: creatures.Action) -> creatures.Action:
    worth = way.worth.replace("usual", f"({spell.worth or 'usual'})") if way.worth else spell.worth
    return spell.model_copy(
        update={
            "name": f"{spell.name} ({way.name})",
            "family": f"{spell.family or spell.name} ({way.name})",
            "cost": way.cost,
            "slot": 0 if way.slotless else spell.slot,
            "spell_level": spell.slot or spell.spell_level,
            "during": way.during,
            "not_during": way.not_during,
            "first": (*spell.first, *way.first),
            "shares": spell.shares or (spell.name if spell.uses else None),
            "legendary_cost": way.legendary_cost,
            "targets": max(way.targets, spell.targets),
            "spend": tuple(price.replace("${slot}", str(max(1, spell.slot))) for price in way.spend),
            "worth": spell.worth if spell.worth == NEVER else worth,
        }
    )


def with_recasts(made: Sequence[Action]) -> list[Action]:
    """Each spell, knowing the levels of slot at which it is cast as another action."""
    levels: defaultdict[str, int] = defaultdict(int)
    for action in made:
        levels[action.family] |= 1 << action.slot
    made = [replace(each, recast=levels[each.family] & ~(1 << each.slot)) if each.slot else each for each in made]
    return [replace(each, calls_for=calls_for(each), ceiling=ceiling_of(each)) for each in made]


def due(name: str) -> str:
    """The counter by which a feature calls for a triggered action."""
    return f"due_{key_of_text(name)}"


def counters_of(action: creatures.Action) -> list[Counter]:
    found = []
    if (action.uses or action.recharge) and not action.shares:
        per = "fight" if action.recharge else action.per
        found.append(Counter(name=action.name, most=str(action.uses or 1), per=per, recharge=action.recharge))
    if action.cost in ("triggered", "on death"):
        found.append(Counter(name=due(action.name), most="10", start="0", per="fight", shown=False))
    return found


def features_of(action: creatures.Action) -> list[Feature]:
    """Those that set it off, if it happens by itself."""
    if action.cost == "on death":
        return [shorthand.feature("dies", shorthand.step(use=action.name), name=action.name)]
    if action.cost != "when hit":
        return []
    said, riders = shorthand.step(say="* {other} suffers from {me}'s {name}"), _steps_of(action)[1:]
    return [shorthand.feature("when hit", said, *_steps_of(action)[:1], *riders, name=action.name, if_="melee")]


def _steps_of(action: creatures.Action) -> list[Operation]:
    own = [shorthand.as_step(action, needs=())] if action.does_something or (action.save and action.riders) else []
    return own + [shorthand.as_step(rider, name=rider.name) for rider in action.riders]


def _prices(action: creatures.Action, places: Mapping[str, int]) -> tuple[Price, ...]:
    prices = [(action.legendary_cost, "legendary_actions")] * (action.cost == "legendary")
    prices += [(1, due(action.name))] * (action.cost in ("triggered", "on death"))
    if (action.uses or action.recharge or action.shares) and (uses := as_name(action.shares or action.name)) in places:
        prices.append((1, uses))
    for _, amount, name in map(read_price, action.spend):
        if name not in places:
            raise BucklerError(f"{action.name}: spend: there is no counter {quoted(name)}.{did_you_mean(name, places)}")
        prices.append((amount, name))
    return tuple(Price(places[name], amount) for amount, name in prices)


def _needs_of(attacks: Sequence[tuple[Attack, Sequence[Riding]]]) -> int:
    """The first need among some attacks that none before it sets up."""
    caused = 0
    for attack, riders in attacks:
        if attack.needs and not attack.needs & caused:
            return attack.needs
        for rider in riders:
            caused |= rider.gains.lasting.conditions if rider.gains.lasting else 0
    return 0


def _write_effects(lowering: Lowering, action: creatures.Action) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    """The damage, which is rolled once; then what happens to each target. Riders with no save share the first's."""
    steps, rows = _steps_of(action), lowering.writing.rows
    if not (steps or action.first or action.gaze):
        return (), ()
    named = [replace(lowering, name=step.name or action.name) for step in steps]
    replace(lowering.within(it=op.ME), likely=0).steps(action.first)
    damage = [roll_damage(each, step) for each, step in zip(named, steps, strict=True)]
    rolls = rows.take()
    if action.gaze:
        replace(lowering, likely=0).steps(shorthand.looking_away())
    plain = ("damage", "damage_type")
    joined = [
        n
        for n, step in enumerate(steps)
        if n and steps[0].damage and step == shorthand.only(step, plain, name=step.name)
    ]
    more = [(steps[n], damage[n] or 0, named[n].name) for n in joined]
    before, first = rows.keep(lowering.scope.formula("it.status" if len(steps) > 1 + len(joined) else "0")), None
    for number, (each, step) in enumerate(zip(named, steps, strict=True)):
        if number in joined:
            continue
        opening = Term(op.HAS_OPENING, (0, each.scope.bits(step.needs)), op.OTHER) if step.needs else 1
        each = replace(each, scope=each.scope.having(before=before, opening=opening))
        # One blast is not several blows on the fallen.
        with each.when(
            "opening and (it.status == before or not it.status)" if number else "opening", likely=1
        ) as inner:
            if first and step.save is None:
                affect(inner, step.model_copy(update={"half": steps[0].half}), damage[number], first)
            elif number or step.needs:
                affect(inner, step, damage[number], more=() if number else more)
            else:
                first = affect(inner, step, damage[number], more=more)
                held = rows.free
        if first:
            rows.free = held
    rows.place(lowering.writing.end)
    return rolls, rows.take()


def _write_worth(lowering: Lowering, worth: str | None) -> tuple[Step, ...]:
    if worth is None:
        return ()
    inner, amount = lowering.new(IN_ACTION), word_number(Event, "amount")
    value = inner.scope.having(usual=Term(op.READ_EVENT, field=amount)).formula(worth)
    if has_dice(value):
        raise BucklerError("worth: it can roll no dice.")
    inner.writing.rows.add(op.WRITE_EVENT, 0, combine(op.LEAST, value, MOST), field=amount)
    return inner.writing.rows.take()


def _bare_effect(given: creatures.Action, made: Sequence[tuple[Attack, Sequence[Riding]]]) -> Effect:
    """A touch that does nothing but carry a rider works on whom that does."""
    effect = Effect(given.name, harm=(MAGIC | SPELL) * given.spell)
    match made:
        case [(attack, [only])] if (carried := only.gains.effect) and not attack.damage.highest:
            return replace(effect, only=carried.only, not_on=carried.not_on)
    return effect


def convert_action(
    armory: Armory,
    given: creatures.Action,
    attacks: Sequence[creatures.Attack],
    places: Mapping[str, int],
    announced: bool = True,
) -> Action:
    """`places` says where each of the creature's counters is."""
    creature, made = armory.creature, [armory.attack(attack, given.concentration) for attack in attacks]
    dc = (given.spell and (given.dc or creature.spell_dc)) or armory.lowering.dc
    lowering = replace(
        armory.lowering.new(IN_ACTION),
        name=given.name,
        spell=given.spell,
        qualities=harm_of("cantrip") * given.cantrip,
        breath=given.breath,
        concentration=given.concentration,
        dc=dc,
    )
    lowering.writing.rows.purpose = given.name
    try:
        rolls, steps = _write_effects(lowering, given)
        scaled = _SCALED.fullmatch(given.worth or "")
        worth = _write_worth(lowering, None if scaled else given.worth)
    except BucklerError as error:
        raise error if str(error).startswith(f"{given.name}: ") else BucklerError(f"{given.name}: {error}") from None
    gains, pool = lowering.writing.gains, given.hp_pool or NO_DICE
    estimate = estimate_of(made, gains, pool.mean, lowering.scope.bits(["blinded", "looking away"] * given.gaze))
    helps = not (made or gains.blows or gains.sway > 0) and bool(
        estimate.heal + estimate.temp_hp + estimate.help or gains.cures
    )
    meets_resistance = given.spell and creature.edition == "3.5"  # it is checked for a target, so a ray keeps to one
    return Action(
        name=given.name,
        calls_for=0,
        ceiling=0,
        cost=min(get_args(Cost).index(given.cost), TRIGGERED),
        prices=_prices(given, places),
        slot=given.slot,
        spell_level=given.slot or given.spell_level,
        family=given.family or given.name,
        kin=key_of_text(given.family if given.slot and given.family else given.name),
        recast=0,
        attacks=tuple(attack for attack, _ in made),
        only_attacks=not (rolls or steps or given.hp_pool or given.needs or meets_resistance) and given.targets == 1,
        rolls=rolls,
        steps=steps,
        effect=gains.effect or _bare_effect(given, made),
        verb=announced * (2 if given.spell else 3 if given.breath else 1),
        spell=given.spell,
        ranged=all(attack.ranged for attack, _ in made),
        aim=get_args(Aim).index(given.aim) if given.aim else ALLIES if helps and given.cost != "on death" else FOES,
        targets=given.targets,
        concentration=given.concentration,
        has_pool=given.hp_pool is not None,
        hp_pool=pool,
        max_hit_dice=given.max_hit_dice,
        needs=lowering.scope.bits(given.needs) or _needs_of(made),
        one_at_a_time=given.one_at_a_time and estimate.kind != 0,
        during=key_of_text(given.during) if given.during else 0,
        not_during=key_of_text(given.not_during) if given.not_during else 0,
        heals_to=given.heals_to,
        worth=worth,
        scale=int(scaled[1] or 1) / int(scaled[2] or 1) if scaled else 1,
        estimate=estimate,
        written=given,
    )
