"""Two creatures drawn up for the solver, and what it leaves out of them."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from types import FunctionType
from typing import Any

from buckler.core import operations as op
from buckler.core.actions import ACTION, FOES, TRIGGERED, Action, Attack, Feature, Form, Step
from buckler.core.events import AFTER_THE_ARMOR, ON_AFTER_HIT, ON_WHEN_HIT, events_of
from buckler.core.fields import altered, word_number
from buckler.core.flags import VERSATILE
from buckler.core.state import Fight, Fighter
from buckler.creatures import Creature
from buckler.creatures.spells import not_modelled
from buckler.errors import BucklerError
from buckler.features.lowering import powers_of
from buckler.features.statements import HORIZON
from buckler.fight.lasting import work_out
from buckler.fight.tactics.choosing import best_now
from buckler.fight.turns import take_places
from buckler.rulesets import RuleSet
from buckler.setup import set_up_fight
from buckler.setup.estimates import by_cost, is_free
from buckler.solver.explorer import Explorer

# Only what is left out already, such as a spell or a rider, could bring these about.
_BEYOND_WEAPONS = events_of(
    "save",
    "would fail save",
    "after save",
    "heals",
    "targeted",
    "after action",
    "check",
    "short rest",
    "hurt while down",
)


def is_plain(action: Action) -> bool:
    """Attack rolls that can be made every round."""
    return (
        bool(action.attacks)
        and action.only_attacks
        and action.aim == FOES
        and action.cost == ACTION
        and is_free(action)
        and not action.needs
    )


def is_simple(feature: Feature) -> bool:
    """Whether the solver takes it at little cost: it changes only an event's figures, and none after the armor."""
    return feature.pure and not feature.on & (AFTER_THE_ARMOR[0] | AFTER_THE_ARMOR[1])


def action_of(fighter: Fighter) -> Action:
    """The one that a fighter from `drawn_up` keeps to."""
    return fighter.form.options[0]


def duellists(first: Sequence[Creature], second: Sequence[Creature]) -> tuple[Creature, Creature]:
    if len(first) != 1 or len(second) != 1:
        raise BucklerError(
            f"Exact odds are for one creature against one, not {len(first):,} against {len(second):,}. "
            "Use `buckler sim` for larger sides."
        )
    return first[0], second[0]


def drawn_up(
    first: Creature, second: Creature, rules: RuleSet, action: int | None = None, simple: bool = False
) -> tuple[Fight, dict[str, list[str]]]:
    """A duel about to begin, with only what the solver covers; and by fighter, all that a fight would add.

    `action` is the number of one of the first's actions, to be its routine. A `simple` duel keeps only the house
    rules, and those of the creatures' own features that are simple.
    """
    fight = set_up_fight([first], [second], rules).encounters[0].fight
    fight.driver = Explorer(fight)
    take_places(fight)
    fight.round = 2  # for tactics: too late for a charge
    chosen = [_opening_action(fight, fighter) for fighter in fight.listed]
    fight.round, left_out = 0, {}
    for fighter, kept in zip(fight.listed, chosen, strict=True):
        if action is not None and fighter is fight.listed[0]:
            kept = fighter.form.actions[action]
            fighter.form = altered(fighter.form, routine=kept, options=())
        form, lost = _kept_to(fighter.form, kept, simple)
        object.__setattr__(fighter, "forms", (form, *fighter.forms[1:]))
        work_out(fighter)
        if missing := ["rolled hit points"] * len(fighter.hp_dice) + [*lost]:
            left_out[fighter.name] = list(dict.fromkeys(missing))
    return fight, left_out


def _opening_action(fight: Fight, fighter: Fighter) -> Action:
    """Of several, the plain attacks that its tactics would open with."""
    form = fighter.form
    if not fighter.flags & VERSATILE:
        return form.routine
    fighter.form = _with_plain_actions(form)
    best, fighter.form = best_now(fight, fighter, ACTION), form
    return best if fight.situation.value else form.routine


@lru_cache(maxsize=1024)
def _with_plain_actions(form: Form) -> Form:
    """Not one that opens with a grab, whose worth lies in what may have to be left out."""
    plain = tuple(each for each in form.by_cost[ACTION] if is_plain(each) and each.attacks[0].damage.highest > 0)
    return altered(form, by_cost=(plain, *form.by_cost[ACTION + 1 :]))


@lru_cache(maxsize=1024)
def _kept_to(form: Form, action: Action, simple: bool) -> tuple[Form, tuple[str, ...]]:
    """With no other action; and all that a fight would add."""
    others = (other for other in form.options if other is not action and (other.attacks or other.steps))
    lost = [f"switching to {other}" if is_plain(other) else other.name for other in others]
    triggered = {each.name for each in form.actions if each.cost == TRIGGERED}

    def kept(features: tuple[Feature, ...]) -> tuple[Feature, ...]:
        gone = [
            each for each in features if each.name in triggered or (simple and not (each.house_rule or is_simple(each)))
        ]
        lost.extend(each.name for each in gone if each.on & ~_BEYOND_WEAPONS)
        return tuple(altered(each, steps=tuple(map(lesser_step, each.steps))) for each in features if each not in gone)

    @cache
    def lesser(attack: Attack) -> Attack:
        riders = powers_of(kept(attack.features))
        return altered(attack, features=riders.features, listens=riders.listens)

    def lesser_step(step: Step) -> Step:
        return altered(step, thing=lesser(step.thing)) if isinstance(step.thing, Attack) else step

    powers = powers_of(kept(form.powers.features), form.powers.flags, form.powers.resists)
    plain = altered(action, attacks=tuple(map(lesser, action.attacks)))
    form = altered(
        form,
        routine=plain if action is form.routine else form.routine,
        options=(plain,),
        by_cost=by_cost([plain], form.routine),
        powers=powers,
    )
    return form, (*lost, *(f"{attack} (it needs an opening)" for attack in action.attacks if attack.needs and simple))


def features_in(fight: Fight) -> list[Feature]:
    """All that a duel from `drawn_up` could run."""
    found: list[Feature] = []
    for fighter in fight.listed:
        found += fighter.form.powers.features
        found += [feature for attack in action_of(fighter).attacks for feature in attack.features]
    for feature in found:  # which grows
        for thing in (step.thing for step in feature.steps if step.op in (op.INFLICT, op.ATTACK, op.SWAP_ATTACK)):
            found += getattr(getattr(thing, "powers", thing), "features", ())
    return found


def last_round_of(fight: Fight) -> int:
    """After which the round's number makes no difference."""
    features = features_in(fight) + [f for each in fight.listed for c in each.known.each for f in c.powers.features]
    last_turn = op.READ_FIGHTER, word_number(Fighter, "last_turn")
    last = max([1, *(feature.last_round for feature in features)])
    last += any((step.op, step.field) == last_turn for feature in features for step in feature.steps)
    by_hooks = any(map(_looks_at_the_round, vars(fight.hooks).values()))
    return fight.max_rounds if by_hooks or last > HORIZON // 2 else last


@cache
def _looks_at_the_round(rule: Callable[..., Any]) -> bool:
    """Rules do not recurse, and reach features only through a record."""
    names = rule.__code__.co_names
    called = (
        each for name in names if isinstance(each := rule.__globals__.get(name), FunctionType) and each is not rule
    )
    return "round" in names or "last_turn" in names or any(map(_looks_at_the_round, called))


def left_out_of_attack(fight: Fight) -> dict[str, list[str]]:
    """By creature, what a fight would add to the first attack of the first fighter from `drawn_up`."""
    attacker, target = fight.listed
    riders = [feature for attack in action_of(attacker).attacks[:1] for feature in attack.features]
    missing: dict[str, list[str]] = {}
    for fighter, on, more in ((attacker, ON_AFTER_HIT, riders), (target, ON_WHEN_HIT, [])):
        for feature in (*more, *fighter.form.powers.features):
            if feature.on & on:
                missing.setdefault(fighter.creature.name, []).append(feature.name)
    return missing


def never_modelled(fight: Fight) -> dict[str, list[str]]:
    """By fighter, what `sim` leaves out too."""
    return {fighter.name: missing for fighter in fight.listed if (missing := not_modelled(fighter.creature))}
