"""A fighter's figures and actions in few words."""

from buckler import creatures
from buckler.core.actions import Action
from buckler.core.state import Fighter
from buckler.creatures.definitions import bundled_trait, traits_in
from buckler.creatures.spellbooks import spell_in_words
from buckler.creatures.terms import SAVES
from buckler.features.saves import save_numbers
from buckler.table.live import LiveScene
from buckler.table.questions import ASK, USUAL, answers_kept
from buckler.table.scene import Seat
from buckler.words import bare_name

_MARKS = "count = other.number + 1"  # the step by which an effect keeps someone marked


def _joined(*parts: object, by: str = " · ") -> str:
    return by.join(str(part) for part in parts if part)


def guard_of(live: LiveScene, fighter: Fighter) -> str:
    """What stands between it and a blow."""
    parry = 0 if fighter.reacted else fighter.form.creature.parry_reaction
    return _joined(live.presentation.defences(live.fight, fighter), parry and f"Parry reaction {parry:+}")


def marks_of(live: LiveScene, fighter: Fighter) -> list[str]:
    """What anyone can see of it, besides its conditions."""
    form = [f"form: {fighter.form.creature.name}"] * (fighter.form is not fighter.forms[0])
    return [*form, *live.presentation.marks(live.fight, fighter)]


def choices_text(live: LiveScene, fighter: Fighter) -> list[str]:
    kept = answers_kept(live.presentation, fighter).items()
    return [f"{each.label or each.question.name}: {now}" for each, now in kept if now != each.question.options[0]]


def standing_choices(seat: Seat) -> dict[str, str]:
    """By question, those that it is no longer asked."""
    return {question: standing_text(option) for question, option in seat.standing.items() if option != ASK}


def standing_text(option: str) -> str:
    return {ASK: "ask", USUAL: "Buckler decides", "no": "never", "yes": "always"}.get(option, option)


def question_text(fighter: Fighter, question: str) -> str:
    """One that has the name of a hold on it is whether to struggle."""
    holds = (each.lasting for each in fighter.borne if each.active and each.lasting.written.step.repeat_save)
    return f"try to break free of {question}" if any(each.name == question for each in holds) else question


def meaning_of(creature: creatures.Creature, feature: str) -> str:
    """What its record, its class or its spell says of a feature."""
    name = bare_name(feature)
    traits = {each: bundled_trait(each, creature.edition) for each in traits_in(creature.traits, creature.edition)}
    owners = (trait for each, trait in traits.items() if name == each or feature in [f.name for f in trait.features])
    spell = name in (*creature.spells, *creature.innate_spells) and spell_in_words(name, creature.edition)
    return creature.words_for(name) or spell or next((each.text for each in owners), "")


def keeps_a_mark(effect: creatures.Effect) -> bool:
    return any(_MARKS in each.do for each in effect.features)


def _effect_text(effect: creatures.Effect, action: Action) -> str:
    save = effect.save and SAVES[save_numbers(effect.save, action.spell, action.written.breath, effect.half)[0]]
    return _joined(
        effect.damage,
        effect.heal and f"heals {effect.heal}",
        effect.temp_hp and f"{effect.temp_hp} temporary hp",
        " and ".join(effect.conditions),
        effect.bonus_die and f"{'+' if effect.bonus_die > 0 else '-'}d{abs(effect.bonus_die)} on attacks and saves",
        effect.ac_bonus and f"{effect.ac_bonus:+} AC",
        effect.each_turn and f"{effect.each_turn} a turn",
        effect.resist and f"resists {', '.join(effect.resist)}",
        keeps_a_mark(effect) and "marks the next foe that it attacks",
        effect.form and f"form: {effect.form}",
        save and f"{save.upper()} DC {action.effect.dc if effect.dc is None else effect.dc}",
        by=", ",
    )


def action_text(live: LiveScene, action: Action) -> str:
    attacks = dict.fromkeys(map(live.presentation.attack, action.attacks))
    times = len(action.attacks) > 1 and f"{len(action.attacks)} attacks"
    effects = (_effect_text(each, action) for each in (action.written, *action.written.riders))
    return _joined(times, *(attacks if len(attacks) == 1 else ()), *effects)
