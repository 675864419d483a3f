"""An effect, converted into what rules read."""

from collections.abc import Hashable
from functools import partial
from typing import Any, get_args

from buckler.core.moves import NO_SAVE, Outcome
from buckler.core.tags import (
    ASLEEP,
    FATAL,
    HELPLESS,
    INCAPACITATED,
    MAGIC,
    PRONE,
    SPELL,
    STUNNED,
    SURPRISED,
    harm_of,
    tags_of,
)
from buckler.creatures import Action, Creature, Effect, Rider
from buckler.creatures.actions import Until, When
from buckler.creatures.derived import rank_of
from buckler.creatures.terms import NATURES, ConditionName, NatureName
from buckler.dice import Dice
from buckler.muster.saves import save_numbers

NO_DICE = Dice()
NOBODY = 1 << len(NATURES)

Places = dict[Hashable, Outcome]  # the kinds of lasting effect, shared by everyone in the fight


def nature_bits(*natures: NatureName) -> int:
    return sum(1 << NATURES.index(nature) for nature in set(natures))


def _label(effect: Effect, name: str) -> str:
    return " and ".join(effect.conditions) or f"under {name}"


def openings(needs: tuple[ConditionName, ...]) -> int:
    """The conditions that meet a need: a sleeper lies prone, and the stunned are incapacitated."""
    tags = tags_of(*needs)
    return tags | (ASLEEP if tags & PRONE else 0) | (HELPLESS | STUNNED if tags & INCAPACITATED else 0)


def _later(
    creature: Creature, places: Places, conditions: tuple[ConditionName, ...], name: str, **keys: Any
) -> tuple[Outcome, ...]:
    """What an effect may turn into."""
    return (
        (outcome_of(creature, places, Effect.model_construct(conditions=conditions, **keys), name),)
        if conditions
        else ()
    )


def outcome_of(creature: Creature, places: Places, effect: Effect, name: str, within: Action | None = None) -> Outcome:
    """`within` is the action that it is part of."""
    spell, breath = bool(within and within.spell), bool(within and within.breath)
    save, old_save = save_numbers(effect.save, spell, breath, effect.half) if effect.save else (NO_SAVE, NO_SAVE)
    usual_dc = creature.spell_dc if spell and creature.spell_dc else 10 + int(rank_of(creature)) // 2
    conditions = tags_of(*effect.conditions)
    bonuses = (effect.attack_bonus, effect.damage_bonus, effect.ac_bonus, effect.save_bonus, effect.bonus_die)
    timed = bool(conditions & ~(PRONE | SURPRISED | FATAL) or effect.each_turn or any(bonuses))
    kind = (name.split(" (")[0].casefold(), conditions, effect.each_turn is None, bonuses)
    barred = nature_bits(*effect.not_on)
    ending = {key: getattr(effect, key) for key in ("save", "dc", "rounds", "until", "repeat_save", "held")}
    later = partial(_later, creature, places)  # these take their places first
    worse, at_zero = later(effect.worse, name, **ending), later(effect.at_zero, name)
    second_failure = later(effect.second_failure, name)
    averted = later(("looking away",) if within and within.gaze else (), "a gaze", held=True)
    outcome = Outcome(
        name=name,
        hurts=effect.damage is not None,
        damage=effect.damage or NO_DICE,
        harm=(harm_of(effect.damage_type) if effect.damage_type else 0) | (MAGIC | SPELL) * spell,
        save=save,
        old_save=old_save,
        dc=usual_dc if effect.dc is None else effect.dc,
        shares_save=False,
        half=effect.half,
        drain=effect.drain,
        leech=effect.leech,
        heals=effect.heal is not None,
        heal=effect.heal or NO_DICE,
        shields=effect.temp_hp is not None,
        temp_hp=effect.temp_hp or NO_DICE,
        spell=spell,
        only=(nature_bits(*(effect.only or NATURES)) & ~barred or NOBODY) if effect.only or barred else 0,
        when=get_args(When).index(effect.when) if isinstance(effect, Rider) else 0,
        once_per_turn=isinstance(effect, Rider) and effect.once_per_turn,
        needs=openings(effect.needs) if isinstance(effect, Rider) else 0,
        by_blow=effect.damage is None and effect.each_turn is None and effect.by_damage,
        follows_up=isinstance(effect, Rider) and effect.follow_up is not None,
        cures=tags_of(*effect.cures),
        worse=worse,
        worse_by=effect.worse_by,
        second_failure=second_failure,
        at_zero=at_zero,
        averted=averted,
        lasts=effect.lasts,
        place=(places[kind].place if kind in places else len(places)) if timed else -1,
        label=_label(effect, name),
        conditions=conditions,
        burns=effect.each_turn is not None,
        each_turn=effect.each_turn or NO_DICE,
        attack_bonus=effect.attack_bonus,
        damage_bonus=effect.damage_bonus,
        ac_bonus=effect.ac_bonus,
        save_bonus=effect.save_bonus,
        bonus_die=effect.bonus_die,
        rounds=effect.rounds,
        until=get_args(Until).index(effect.until),
        repeat_save=effect.repeat_save,
        first_save=effect.first_save,
        held=effect.held,
        ends_on_attack=effect.ends_on_attack,
        spat_out_at=effect.spat_out_at,
        spat_out_dc=effect.spat_out_dc,
        concentration=bool(within and within.concentration),
    )
    if timed:
        places.setdefault(kind, outcome)
    return outcome
