"""What a creature's record leaves out, worked out from the rest."""

import re
from dataclasses import dataclass

from buckler.creatures.actions import Action, Attack
from buckler.creatures.classes import class_named, class_word
from buckler.creatures.editions import dex_in_armor, hit_dice_from_points, proficiency, size_modifier
from buckler.creatures.gear import MISSILES, weapon_named
from buckler.creatures.model import ANY_CREATURES_ATTACKS, Creature
from buckler.creatures.old_school import attack_column, character_bonus, monster_bonus, saves_at, whole_hit_dice
from buckler.creatures.terms import NATURES, PEOPLES, DamageTypeName, NatureName, SaveName
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.words import folded

HIGHEST_CHALLENGE = 30  # where 5e's table ends
_OLDER_TYPES: dict[str, NatureName] = {
    "monstrous": "monstrosity", "magical beast": "monstrosity", "animal": "beast", "vermin": "beast",
    "outsider": "fiend",
}  # fmt: skip

_NEVER_EVIL = ("beast", "celestial", "construct", "elemental", "fey", "ooze", "plant")  # unless its record says so


@dataclass(frozen=True)
class ArmorParts:
    """What an AC is made of. With 10 they add up to it; `other` holds size, deflection and the like."""

    armor: int
    magic: int
    shield: int
    dex: int
    natural: int
    other: int

    @property
    def passed_by_touch(self) -> int:
        return self.armor + self.magic + self.shield + self.natural

    def __str__(self) -> str:
        return " ".join(["10", *(f"{bonus:+} {part}" for part, bonus in vars(self).items() if bonus)])


def armor_parts(creature: Creature) -> ArmorParts:
    worn, edition = creature.worn, creature.base_edition
    armor, magic = (worn.suit.bonus[edition], worn.magic) if worn else (0, 0)
    dex = dex_in_armor(creature.modifier(creature.dexterity), worn, edition)
    natural = creature.natural_armor
    if natural is None:
        natural = 0 if worn or creature.is_character else max(0, creature.ac - creature.gear_ac)
    other = creature.ac - 10 - armor - magic - creature.shield - dex - natural
    return ArmorParts(armor, magic, creature.shield, dex, natural, other)


def rank_of(creature: Creature) -> float:
    """Its level or Hit Dice, or failing both one die for each 4.5 hit points."""
    given = (creature.level, creature.hit_dice) if creature.is_character else (creature.hit_dice,)
    return next((rank for rank in given if rank is not None), hit_dice_from_points(creature.hp))


def levels_by_class(creature: Creature) -> dict[str, int]:
    given = creature.class_levels or {creature.class_ or "": int(rank_of(creature))}
    return {class_word(name) or name: level for name, level in given.items() if name}


def hit_die_of(creature: Creature) -> int:
    """The sides of its Hit Die: as in its `hp_dice`, or its class's, or a monster's d8."""
    if creature.hp_dice and creature.hp_dice.pools:
        return creature.hp_dice.pools[0].sides
    return class_named(creature.class_).hit_die(creature.edition) if creature.is_character else 8


def old_school_saves(creature: Creature) -> dict[SaveName, int]:
    """The numbers to roll that the tables give for its class and level, or for its Hit Dice."""
    return saves_at(creature.class_, whole_hit_dice(rank_of(creature), creature.hit_dice_plus))


def proficiency_of(creature: Creature) -> int:
    if creature.is_character:
        return proficiency(creature.level or 1)
    return proficiency(
        min(rank_of(creature) / 2, HIGHEST_CHALLENGE) if creature.challenge is None else creature.challenge
    )


def ability_bonus(creature: Creature, attack: Attack) -> int:
    nimble = attack.ability == "dex" if attack.ability else is_missile(attack)
    return creature.modifier(creature.dexterity if nimble else creature.strength)


def is_missile(attack: Attack) -> bool:
    """Whether it strikes from afar: it says so, or it is a bow or the like."""
    weapon = weapon_named(attack.name)
    if attack.ranged or re.search(r"\bthrow(n|ing)\b", folded(attack.name)):
        return True
    return bool(weapon and weapon.kind in MISSILES)


def base_attack_of(creature: Creature) -> int:
    """3.5's."""
    if creature.base_attack is not None:
        return creature.base_attack
    if not creature.is_character:
        return int(rank_of(creature)) * 3 // 4
    return (creature.level or 1) * {"fighter": 4, "cleric": 3, "magic-user": 2}[attack_column(creature.class_)] // 4


def attack_bonus(creature: Creature, attack: Attack) -> int:
    """Its stated bonus, or what its edition would give for its level or Hit Dice."""
    if attack.bonus is not None:
        return attack.bonus
    if attack.spell and creature.spell_attack is not None:
        return creature.spell_attack
    if creature.base_edition == "5e":
        base = proficiency_of(creature)
    elif creature.edition == "3.5":
        base = base_attack_of(creature) + size_modifier(creature.size, "3.5")
    elif creature.is_character:
        base = character_bonus(creature.class_, int(rank_of(creature)))
    else:
        return monster_bonus(rank_of(creature), creature.hit_dice_plus) + attack.magic + attack.adjustment
    return base + ability_bonus(creature, attack) + attack.magic + attack.adjustment


def attacks_of(creature: Creature) -> tuple[Attack, ...]:
    """Its attacks, or the one a round that a system's table implies."""
    if creature.attacks:
        return creature.attacks
    implied = (each.implied_damage() for each in creature.overrules)
    return tuple(Attack(name="weapon", damage=damage) for damage in implied if damage)[:1]


def routine(creature: Creature) -> list[Attack]:
    """The attacks of its ordinary round, one entry for each roll."""
    return [attack for attack in attacks_of(creature) for _ in range(attack.count)]


def attacks_called(name: str, creature: Creature) -> list[Attack]:
    """Its own of that name. Anyone also has a `routine`, a `weapon` (its first attack) and an `unarmed strike`."""
    name, own = folded(name), attacks_of(creature)
    if found := [attack for attack in own if folded(attack.name) == name]:
        return found[:1]
    if name == "routine":
        return routine(creature)
    if name == "weapon" and own:
        return [own[0]]
    if name not in ANY_CREATURES_ATTACKS:
        hint = did_you_mean(name, [folded(attack.name) for attack in own])
        raise BucklerError(f"it has no attack {quoted(name)}.{hint}")
    return [Attack.read({"name": "unarmed strike", "damage": max(1, 1 + creature.modifier(creature.strength))})]


def attacks_in(action: Action, creature: Creature) -> list[Attack]:
    """The attacks that an action makes, one entry for each roll."""
    made: list[Attack] = []
    for entry in action.attacks:
        made += attacks_called(entry, creature) if isinstance(entry, str) else [entry] * entry.count
    return made


def damage_type_of(attack: Attack) -> DamageTypeName:
    weapon = weapon_named(attack.name)
    return attack.damage_type or ("force" if attack.spell else weapon.damage_type if weapon else "bludgeoning")


def nature_of(creature: Creature) -> NatureName:
    """Its creature type. With none given, a character or anything with armor or a weapon is humanoid."""
    natures = _OLDER_TYPES | {name: name for name in NATURES}
    if found := re.search("|".join(natures), folded(creature.type or "")):  # the first: "undead (augmented humanoid)"
        return natures[found[0]]
    armed = any(weapon and not weapon.natural for weapon in (weapon_named(attack.name) for attack in creature.attacks))
    return "humanoid" if creature.is_character or creature.armor or armed else "monstrosity"


def kinds_of(creature: Creature) -> set[str]:
    """Its type, and the other `KINDS` that it is."""
    nature, words = nature_of(creature), re.findall("[a-z]+", folded(f"{creature.type} {creature.class_}"))
    dice = (rank_of(creature), 0 if creature.is_character else creature.hit_dice_plus)
    names = {*words, *re.findall("[a-z]+", folded(creature.name)) * (not creature.is_character)}
    riders = [rider for attack in creature.attacks for rider in attack.riders]
    tests = {
        "vermin": "vermin" in words,
        "mindless": "vermin" in words or nature in ("undead", "construct", "ooze", "plant"),
        "elf": "elf" in words,
        "charm immune": "charmed" in creature.condition_immune,
        "4+1 hit dice": dice == (4, 1),
        "over 4+1 hit dice": dice > (4, 1),
        **{people: not names.isdisjoint(called) for people, called in PEOPLES.items()},
        "evil aligned": bool(re.search(r"evil|\b[lnc]e\b", folded(creature.alignment)))
        if creature.alignment
        else not (creature.is_character or nature in _NEVER_EVIL),
        "special attack": any(each.save or each.drain for each in (*riders, *creature.actions)),
    }
    return {nature, *(kind for kind, holds in tests.items() if holds)}


def is_bladed(attack: Attack) -> bool:
    weapon = weapon_named(attack.name)
    if attack.spell or (weapon and (weapon.natural or weapon.name in ("whip", "chain"))):
        return False
    return damage_type_of(attack) == "slashing" or bool(weapon and re.search("sword|dagger|knife|rapier", weapon.name))


def can_parry(creature: Creature) -> tuple[bool, str]:
    """Whether it has something to parry with, and why."""
    if creature.can_parry is not None:
        return creature.can_parry, creature.inferred.get("can_parry", "as given")
    for attack in attacks_of(creature):
        weapon = weapon_named(attack.name)
        if is_missile(attack) or attack.spell:
            continue
        if weapon is None and (creature.is_character or creature.armor or creature.shield):
            return True, f"{attack.name} is taken for a weapon"
        if weapon and weapon.parries and not (weapon.natural and _has_no_hands(creature)):
            return True, f"its {attack.name} is {'hand-like' if weapon.natural else 'a weapon'}"
    return False, "no weapon or hand-like limb"


def _has_no_hands(creature: Creature) -> bool:
    return folded(creature.type or "").startswith(("beast", "animal", "vermin", "ooze", "swarm"))
