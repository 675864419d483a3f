"""Ordinary armor class, as a table plays it."""

from buckler.core.settings import Settings
from buckler.creatures import Creature
from buckler.creatures.derived import armor_parts
from buckler.creatures.editions import dex_in_armor
from buckler.creatures.model import UNARMORED_SUM
from buckler.systems.classic.convert import stats_for
from buckler.systems.sheet import Card, Figure, Sheet, Step, d20_steps, damage_steps

_NIMBLE = 99
_BY_EDITION: dict[str, list[tuple[str, tuple[str, ...]]]] = {
    "5e": [("A natural 20 is a critical.", ("critical_on",))],
    "3.5": [
        ("A hit on a natural 20, or in the weapon's wider range, is a threat.", ("critical_on",)),
        ("A threat is a critical if a second attack roll would hit.", ()),
        ("Whoever is helpless, stunned, blinded, surprised or yet to act loses its DEX bonus to AC.", ()),
    ],
    "old-school": [("A melee attack on the helpless always hits. There are no criticals.", ())],
}


def _steps(settings: Settings, edition: str) -> list[Step]:
    rules = [
        ("The attack hits if its die + its bonus reaches the target's AC.", ("ac",)),
        ("A natural 1 always misses.", ("misses_on",)),
        ("A natural 20 always hits.", ("hits_on",)),
        *_BY_EDITION[edition],
    ]
    rolling = [Step("The attack roll", "base game", text, about) for text, about in rules]
    ac = "AC is 10 + the suit's bonus + shield + DEX (up to the suit's most) + natural armor + magic and cover."
    return [Step("Figures", "base game", ac), *d20_steps(settings, edition), *rolling, *damage_steps(edition)]


def _suit(wearer: Creature, settings: Settings) -> dict[str, str]:
    nimble = dex_in_armor(_NIMBLE, wearer.worn, wearer.edition)
    return {"Bonus": f"{armor_parts(wearer).armor:+}", "Most DEX": "any" if nimble == _NIMBLE else f"{nimble:+}"}


def _card(creature: Creature, settings: Settings) -> Card:
    ac, stats = creature.ac + creature.cover, stats_for(creature, settings)
    figures = [Figure("AC", str(ac), f"descending {UNARMORED_SUM - ac}" * (creature.edition == "old-school"))]
    third = [Figure("Touch AC", str(ac - stats.touch)), Figure("Flat-footed", str(ac - stats.off_guard))]
    return Card(figures + third * (creature.edition == "3.5"))


SHEET = Sheet(_steps, suit=_suit, card=_card)
