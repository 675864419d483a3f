"""The choices that a fighter may face, and the kinds of roll that its dice belong to."""

from collections.abc import Iterator, Sequence

from buckler.core import operations as op
from buckler.core.actions import Feature, Step
from buckler.core.events import OF_AN_ATTACK, WATCHES_DIE, events_of
from buckler.core.state import FIFTH, Fighter
from buckler.features.prices import SLOTS
from buckler.fight.rests import SPEND_HEALING, SPEND_HIT_DIE, is_gentle
from buckler.systems.presentation import Choice, Presentation
from buckler.table.scene import RollKind, Seat

ASK, USUAL, ALWAYS = "ask", "usual", "always"  # the last is for slots: the lowest that is left
_PURPOSES: dict[RollKind, tuple[str, ...]] = {
    "initiative": ("initiative", "side initiative"),
    "attacks": ("attack", "confirmation", "bonus die", "penalty die", "caster level check"),
    "defences": ("defence",),
    "damage": ("damage", "extra damage", "healing", "temporary hp", "hit points affected", "Hit Dice affected"),
    "armor": ("armor", "natural armor"),
    "saves": ("save", "death save", "stabilise"),
}
_KINDS = {purpose: kind for kind, purposes in _PURPOSES.items() for purpose in purposes}
_EVENTS: dict[RollKind, int] = {  # a feature's dice go with the first that fits
    "initiative": events_of("initiative"),
    "damage": events_of("damage roll", "hit", "damage", "harms", "heals"),
    "attacks": OF_AN_ATTACK,
    "defences": events_of("attacked", "attack die against", "would be hit", "attack met"),
    "armor": events_of("struck", "damaged", "about to be hurt"),
    "saves": events_of("save", "would fail save", "after save", "would drop"),
}


def features_of(fighter: Fighter) -> Iterator[Feature]:
    """Those of its form, its attacks, its conditions and the effects that it bears."""
    yield from fighter.form.powers.features
    for attack in dict.fromkeys(attack for action in fighter.form.actions for attack in action.attacks):
        yield from attack.features
    for condition in fighter.known.each:
        yield from condition.powers.features if condition.bit & fighter.conditions else ()
    for borne in fighter.borne:
        yield from borne.lasting.powers.features if borne.active else ()


def kind_of_roll(fighter: Fighter, purpose: str) -> RollKind:
    if purpose in _KINDS:
        return _KINDS[purpose]
    rolling = (each for each in features_of(fighter) if any(step.words == purpose for step in each.steps))
    return next((kind for each in rolling for kind, events in _EVENTS.items() if each.on & events), "other")


def is_defensive(fighter: Fighter, question: str) -> bool:
    """Whether it is asked by a feature of its own that meets a blow."""
    asking = [f for f in features_of(fighter) if any(step.question.name == question for step in f.steps)]
    return bool(asking) and not any(
        each.on & ~(_EVENTS["defences"] | _EVENTS["armor"] | WATCHES_DIE | events_of("targeted")) for each in asking
    )


def _optional_steps(fighter: Fighter) -> list[Step]:
    """Its own, and those of its effects on others that it pays for."""
    others = (each for side in (fighter.side, fighter.foes) for each in side.members)
    given = (borne for each in others for borne in each.borne if borne.active and borne.source is fighter)
    theirs = {
        feature for borne in fighter.borne if borne.source is not fighter for feature in borne.lasting.powers.features
    }
    steps = [step for each in features_of(fighter) for step in each.steps if step.who == op.ME or each not in theirs]
    steps += [s for borne in given for each in borne.lasting.powers.features for s in each.steps if s.who == op.SOURCE]
    return [step for step in steps if step.op in (op.CHOOSE, op.CHOOSE_SLOT)]


def choices_of(presentation: Presentation, fighter: Fighter) -> list[Choice]:
    """Its system's, its features' and those of a rest."""
    slots = 1 | sum(1 << level for level, count in enumerate(fighter.full_slots) if count)
    return [
        *presentation.choices(fighter),
        *(
            Choice(step.question, slots & ~((1 << step.n) - 2) if step.op == op.CHOOSE_SLOT else -1)
            for step in _optional_steps(fighter)
        ),
        *[Choice(SPEND_HIT_DIE)] * (fighter.character and fighter.edition == FIFTH),
        *[Choice(SPEND_HEALING)] * any(map(is_gentle, fighter.form.options)),
    ]


def answers_kept(presentation: Presentation, fighter: Fighter) -> dict[Choice, str]:
    """Those that its system keeps in its stats."""
    kept = (choice for choice in presentation.choices(fighter) if choice.field)
    return {choice: choice.question.options[getattr(fighter.stats, choice.field)] for choice in kept}


def is_for_a_slot(options: Sequence[str]) -> bool:
    return len(options) > 1 and set(options) <= set(SLOTS)


def standing_of(presentation: Presentation, seat: Seat, fighter: Fighter, question: str) -> str:
    """Until someone says otherwise, players make their own choices and monsters follow their tactics."""
    asked = all(choice.asked for choice in presentation.choices(fighter) if choice.question.name == question)
    return seat.standing.get(question, ASK if seat.side == "party" and asked else USUAL)
