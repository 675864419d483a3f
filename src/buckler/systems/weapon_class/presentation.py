"""Weapon class at the table."""

from buckler.core.actions import Attack
from buckler.core.state import Fight, Fighter
from buckler.systems.presentation import Presentation
from buckler.systems.weapon_class.classes import ARMOR_CLASSES
from buckler.systems.weapon_class.rules import defensive_bonus, row_of, stats_of


def defences(fight: Fight, fighter: Fighter) -> str:
    armor = ARMOR_CLASSES[stats_of(fighter).armor].replace("none", "no armor")
    return f"{armor} · defence {defensive_bonus(fight, fighter, 0):+}"


def attack_text(attack: Attack) -> str:
    return f"{row_of(attack).bonus:+}, {attack.damage} ({row_of(attack)})"


PRESENTATION = Presentation(defences=defences, attack=attack_text)
