"""Saving throws across editions: any effect can be saved against by any creature."""

from buckler.creatures import Creature
from buckler.creatures.derived import old_school_saves, rank_of
from buckler.creatures.old_school import OLD_SCHOOL_SAVES
from buckler.creatures.terms import BASE_EDITIONS, SAVES, SaveName

# Each save's nearest in 5e, in 3.5 and in old-school.
_NEAREST: dict[SaveName, tuple[SaveName, SaveName, SaveName]] = {
    "str": ("str", "fort", "paralysis"), "dex": ("dex", "ref", "breath"), "con": ("con", "fort", "death"),
    "int": ("int", "will", "spells"), "wis": ("wis", "will", "spells"), "cha": ("cha", "will", "spells"),
    "fort": ("con", "fort", "death"), "ref": ("dex", "ref", "breath"), "will": ("wis", "will", "spells"),
    "death": ("con", "fort", "death"), "wands": ("dex", "ref", "wands"), "paralysis": ("con", "fort", "paralysis"),
    "breath": ("dex", "ref", "breath"), "spells": ("wis", "will", "spells"),
}  # fmt: skip
_ABILITIES = {
    "str": "strength", "dex": "dexterity", "con": "constitution", "int": "intelligence", "wis": "wisdom",
    "cha": "charisma",
}  # fmt: skip


def saves_of(creature: Creature) -> tuple[int, ...]:
    """For each of `SAVES`, its bonus, or for an old-school creature the number that it needs."""
    column = BASE_EDITIONS.index(creature.base_edition)
    rank = int(rank_of(creature))
    old = creature.edition == "old-school"
    # A save written in another edition's words stands in, unless it is a bonus where a number is needed.
    given = {_NEAREST[kind][column]: n for kind, n in creature.saves.items() if (kind in OLD_SCHOOL_SAVES) == old}

    def own(kind: SaveName) -> int:
        if kind in given:
            return creature.saves.get(kind, given[kind])
        if old:
            return old_school_saves(creature)[kind]
        ability = creature.modifier(getattr(creature, _ABILITIES[_NEAREST[kind][0]]))
        return ability + (rank // 3 if creature.edition == "3.5" else 0)

    return tuple(own(_NEAREST[kind][column]) for kind in SAVES)


def save_numbers(kind: SaveName, spell: bool, breath: bool, half: bool) -> tuple[int, int]:
    """Where an effect's save is in `saves_of`: for a 5e or 3.5 target, and for an old-school one."""
    if kind in OLD_SCHOOL_SAVES:
        return SAVES.index("dex" if half and kind == "spells" else _NEAREST[kind][0]), SAVES.index(kind)
    return SAVES.index(kind), SAVES.index("breath" if breath else "spells" if spell else _NEAREST[kind][2])
