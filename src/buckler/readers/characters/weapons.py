"""A sheet's weapons as a creature's attacks. The best that it has ready is in hand, and the rest are alternatives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from buckler import limits
from buckler.creatures.editions import proficiency
from buckler.dice import Dice, Pool
from buckler.library.arming import UNARMED, joins_routine, masteries_of, off_hand_action
from buckler.library.progression import Gain, classes_of, options_of, up_to
from buckler.readers.characters.sheet import Sheet, Weapon
from buckler.readers.fifth.draft import Draft
from buckler.readers.phrases import clipped
from buckler.readers.values import Table
from buckler.words import folded

MOST_WEAPONS = limits.ATTACKS // 4


def add_attacks(sheet: Sheet, gains: Sequence[Gain], uncounted: Sequence[Gain], draft: Draft) -> None:
    """`uncounted` are those of the `gains` that the sheet's figures lack."""
    shield, each_round = bool(sheet.armor.shield), max((gain.attacks for gain in gains), default=1)
    one_handed = sum(gain.damage for gain in uncounted if gain.suits == "one hand")
    weapons = _weapons(sheet, gains, draft)

    mastered = _masteries(sheet, gains)

    def count(weapon: Weapon) -> int:
        return 1 if weapon.once else each_round

    def in_one_hand(weapon: Weapon) -> Weapon:
        alone = not (weapon.ranged or weapon.two_handed or folded(weapon.name) == UNARMED)
        return replace(weapon, damage=weapon.damage + Dice((), one_handed * alone))

    def worth(weapon: Weapon) -> tuple[bool, bool, float]:
        damage = max(in_one_hand(weapon).damage.mean, weapon.two_hands.mean if weapon.two_hands and not shield else 0)
        damage += sum(dice.mean for dice, _ in weapon.riders)
        return not (shield and weapon.two_handed), weapon.ready, count(weapon) * damage * (weapon.bonus + 7)

    main, *others = sorted(weapons, key=worth, reverse=True)
    light = [each for each in [*others, *[main] * main.several] if each.light and each.ready and not each.ranged]
    second = light[0] if light and main.light and not (shield or main.ranged) else None
    held = [main if second else in_one_hand(main), *map(in_one_hand, others)]
    if main.two_hands and not shield:
        both = replace(main, name=f"{main.name} (two-handed)", damage=main.two_hands)
        held.insert(both.damage.mean <= held[0].damage.mean, both)
    for weapon in held:
        thrown = weapon is not held[0] and weapon.kind in options_of(sheet.edition).thrown
        draft.attacks.append(_attack(weapon, gains, mastered) | {"count": count(weapon) * (weapon is held[0])})
        draft.attacks[-1]["ranged"] |= thrown
        if weapon is not held[0] and count(weapon) > 1:
            draft.actions.append({"name": f"{weapon.name} x{each_round}", "attacks": [weapon.name] * each_round})
    if second:
        less = 0 if any(gain.off_hand_modifier for gain in gains) else max(0, second.modifier)
        second = replace(second, name=f"{second.name} (off hand)", damage=second.damage + Dice((), -less))
        free = joins_routine((mastered.get(each.kind) for each in (main, second)), options_of(sheet.edition))
        draft.attacks.append(_attack(second, gains, mastered) | {"count": int(free)})
        if not free:
            draft.actions.append(off_hand_action(second.name))
            draft.add("traits", draft.actions[-1]["spend"])


def _masteries(sheet: Sheet, gains: Sequence[Gain]) -> dict[str, str]:
    """By kind of weapon. Its tool has already held it to its number of them."""
    options, mastered = options_of(sheet.edition), [each.replace(" ", "") for each in sheet.mastered]
    kinds = [kind for some in options.masteries.values() for kind in some if kind.replace(" ", "") in mastered]
    found = masteries_of(kinds, [*gains, Gain(masteries={0: len(kinds)})], 0, options)
    return {kind.replace(" ", ""): name for kind, name in found.items()}


def _weapons(sheet: Sheet, gains: Sequence[Gain], draft: Draft) -> list[Weapon]:
    """One of each name, and fists for a monk or for one with nothing else."""
    named: dict[str, Weapon] = {}
    for weapon in sorted(sheet.weapons, key=lambda each: not each.ready):
        name = clipped(weapon.name or "weapon", 80)
        if folded(name) in named:
            named[folded(name)].several |= weapon.ready
        elif len(named) < MOST_WEAPONS:
            named[folded(name)] = replace(weapon, name=name)
        else:
            draft.leave_out(name, "weapon")
    level = max((each.level for each in sheet.classes if _has_fists(each.name, sheet)), default=0)
    die = max((die for gain in gains for die in up_to(gain.fist_die, level)), default=0)
    strength, dexterity = ((sheet.scores[ability] - 10) // 2 for ability in ("str", "dex"))
    if UNARMED not in named and (die or not named):
        bonus = proficiency(sum(each.level for each in sheet.classes)) + strength
        fist = Weapon(UNARMED, UNARMED, bonus, Dice((), 1 + strength), "bludgeoning", "str", strength, like_fists=True)
        named[UNARMED] = fist
    for weapon in named.values():
        if die and weapon.like_fists and not (sheet.armor.suit or sheet.armor.shield):
            gain = max(0, dexterity - weapon.modifier)
            first, *rest = weapon.damage.pools or (Pool(1, 1),)
            pools = (first if first.count * first.sides > die else Pool(1, die), *rest)
            weapon.damage = Dice(pools, weapon.damage.modifier + gain - (not weapon.damage.pools))
            weapon.two_hands = weapon.two_hands and weapon.two_hands + Dice((), gain)
            weapon.bonus, weapon.modifier = weapon.bonus + gain, weapon.modifier + gain
            weapon.ability = "dex" if gain else weapon.ability
    return list(named.values())


def _has_fists(class_: str, sheet: Sheet) -> bool:
    table, gains = classes_of(sheet.edition).get(class_), options_of(sheet.edition).gains
    return bool(table and any(gains[name].fist_die for name in table.features.get(1, ()) if name in gains))


def _attack(weapon: Weapon, gains: Sequence[Gain], mastered: Mapping[str, str]) -> Table:
    unarmed = folded(weapon.name) == UNARMED
    magical = unarmed and any(gain.magic_fists for gain in gains)
    return {
        "name": weapon.name,
        "bonus": weapon.bonus,
        "damage": weapon.damage,
        "damage_type": next((gain.fist_type for gain in gains if gain.fist_type and unarmed), weapon.damage_type),
        "mastery": mastered.get(weapon.kind),
        "ability": weapon.ability if weapon.ability in ("str", "dex") else None,
        "ranged": weapon.ranged,
        "spell": weapon.spell,
        "magic": weapon.magic,
        "qualities": [*dict.fromkeys([*weapon.qualities, *["magic"] * magical])],
        "crit_range": min([weapon.crit_range, *(gain.crit_range for gain in gains)]),
        "rider": [{"damage": dice, "damage_type": harm} for dice, harm in weapon.riders],
    }
