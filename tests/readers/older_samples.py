"""Invented 3.5 and old-school blocks, and the helpers that their tests share."""

from pathlib import Path

PASTES = Path(__file__).parents[1] / "cases" / "pastes"


def one(read_text, text):
    reading = read_text(text)
    assert not reading.refused
    [creature] = reading.creatures
    return creature


def blows(creature):
    return [f"{a.count} {a.name} {a.bonus:+} {a.damage}" for a in creature.attacks]


SRD = """\
BOG HORROR
Large Aberration
Hit Dice: 8d8+32 (68 hp)
Initiative: +1
Armor Class: 19 (–1 size, +1 Dex, +9
natural), touch 10, flat-footed 18
Base Attack/Grapple: +6/+15
Attack: Tentacle +10 melee (1d8+5)
Full Attack: 4 tentacles +10 melee
(1d8+5) and bite +5 melee (2d6+2/19–
20)

MONSTERS
112

Special Attacks: Improved grab,
constrict 1d8+5
Special Qualities: Damage reduction
5/slashing, fast healing 2, darkvision 60 ft.
Saves: Fort +6, Ref +3, Will +7
Abilities: Str 21, Dex 12, Con 18,
Int 5, Wis 12, Cha 6
Challenge Rating: 6
It lurks in bogs.
"""

LATER = """\
FEN STALKER CR 5
Usually CE Large giant
Init +2; Senses darkvision 90 ft., low-light vision, scent; Listen +5, Spot +6
Languages Giant
AC 16, touch 11, flat-footed 14
(–1 size, +2 Dex, +5 natural)
hp 63 (6 HD); regeneration 5; DR 5/silver
Immune poison, sleep
Resist cold 10, fire 5; SR 14
Fort +11, Ref +4, Will +3
Speed 30 ft. (6 squares)
Melee 2 claws +9 each (1d6+6) and
bite +4 (1d6+3 plus paralysis)
Ranged rock +6 (2d6+6)
Space 10 ft.; Reach 10 ft.
Base Atk +4; Grp +14
Atk Options rend 2d6+9
Special Actions breath weapon
Abilities Str 23, Dex 14, Con 23, Int 6, Wis 9, Cha 6
Feats Alertness, Iron Will, Power Attack
Skills Listen +5, Spot +6
Paralysis (Ex) Those bitten must succeed on a DC 19 Fortitude save or be
paralyzed for 1d4+1 rounds.
Breath Weapon (Su) 30-foot cone, once every 1d4 rounds, damage 4d6 acid, Reflex DC 19 half.

Mirela the Grey CR 5
Female human wizard 5
NE Medium humanoid
Init +1; Senses Listen +1, Spot +1
AC 15, touch 11, flat-footed 14 (+1 Dex, +4 armor)
hp 19 (5 HD)
Fort +2, Ref +2, Will +5
Speed 30 ft.
Melee mwk dagger +2 (1d4–1/19–20)
Ranged light crossbow +3 (1d8/19-20)
Base Atk +2; Grp +1
Wizard Spells Prepared (CL 5th):
3rd—fireball (DC 16)
2nd—scorching ray (2), web (DC 15)
1st—mage armor†, magic missile (2)
0—daze (DC 13), light
Abilities Str 8, Dex 12, Con 12, Int 17, Wis 12, Cha 10
Possessions dagger, light crossbow

Ditch Runner
CR 1/3
XP 135
Goblin warrior 1
NE Small humanoid (goblinoid)
Init +6; Senses darkvision 60 ft.; Perception –1
DEFENSE
AC 16, touch 13, flat-footed 14 (+2 armor, +2 Dex, +1 shield, +1 size)
hp 6 (1d10+1)
Fort +3, Ref +2, Will –1
OFFENSE
Speed 30 ft.
Melee short sword +2 (1d4/19–20), bite -3 (1d3)
Ranged short bow +4 (1d4/×3)
Special Attacks breath weapon (15-ft. cone, 2d6 fire damage, Reflex DC 12 half, usable every 1d4 rounds)
STATISTICS
Str 11, Dex 15, Con 12, Int 10, Wis 9, Cha 6
Base Atk +1; CMB +0; CMD 12
"""

PARAGRAPHS = """\
The gate is held by two guards.

Gate Guards (2): Male human Ftr2; CR 2; Medium humanoid; HD 2d10+4; hp 19, 15;
Init +1; Spd 20 ft.; AC 18, touch 11, flat-footed 17;
Base Atk +2; Grp +4; Atk +5 melee (1d8+2/19–20, longsword) or +3 ranged (1d8/×3, longbow);
Full Atk +5 melee (1d8+2/19–20, longsword) or +3 ranged (1d8/×3, longbow); AL LN;
SV Fort +5, Ref +1, Will +0; Str 15, Dex 12, Con 14, Int 10, Wis 10, Cha 8.
Skills and Feats: Climb +1; Cleave, Weapon Focus (longsword).
Possessions: Chainmail, heavy steel shield, longsword.

Cave Pig: CR 2; Medium animal; HD 3d8+12; hp 25; Init +0; Spd 40 ft.; AC 16 (+6 natural), touch
10, flat-footed 16; Base Atk +2; Grp +4; Atk/Full Atk +4 melee (1d8+3, gore); SA ferocity; SQ low-light
vision, scent; AL N; SV Fort +6, Ref +3, Will +2; Str 15, Dex 10, Con 17, Int 2, Wis 13, Cha 4.
"""

OLD_SCHOOL = """\
Grave Hound
Hit Dice: 3
Armor Class: 6 [13]
Attacks: Bite (1d6 + paralysis)
Saving Throw: 14
Special: Hit only by magic or silver weapons, +2 to hit at night
Move: 15
Alignment: Chaos
Challenge Level/XP: 5/240
These dogs dig up graves.

Owl Ape
Armor Class:	15
Hit Dice:	5*
No. of Attacks:	2 claws/1 bite + 1 hug
Damage:	1d8 claw, 1d8 bite, 2d8 hug
Movement:	40'
No. Appearing:	1d4, Wild 1d4
Save As:	Fighter: 5
Morale:	9
XP:	360

Pit Lizard
No. Enc.: 1d4 (1d6)
Alignment: Neutral
Movement: 120' (40')
Armor Class: 5
Hit Dice: 3 + 1
Attacks: 3 (2 claws, bite)
Damage: 1d4/1d4/1d8, poison
Save: F2
Morale: 7
Hoard Class: VI

CRAG BEAST
FREQUENCY: Rare
NO. APPEARING: 1-6
ARMOR CLASS: -1
MOVE: 12"
HIT DICE: 5 + 2
% IN LAIR: 35%
TREASURE TYPE: C
NO. OF ATTACKS: 3
DAMAGE/ATTACK: 1-6/1-6/
2-12
SPECIAL ATTACKS: Hug
SPECIAL DEFENSES: +1 or better
weapon to hit
MAGIC RESISTANCE: 25%
INTELLIGENCE: Low
ALIGNMENT: Neutral
SIZE: L (8' tall)
PSIONIC ABILITY: Nil
Attack/Defense Modes: Nil

Mud Crab
Armor Class: 2          No. Appearing: 1-2 (1-6)
Hit Dice: 3             Save As: Fighter: 2
Move: 60' (20')         Morale: 7
Attacks: 2 pincers      Treasure Type: Nil
Damage: 2-12/2-12       Alignment: Neutral

Sewer Drake
Lives in drains and eats
whatever it finds there.
AC 3 [16], HD 6** (27hp), Att [2 × claw (1d4), 1
× bite (2d8)] or breath, THAC0 14 [+5], MV 90’
(30’), SV D10 W11 P12 B13 S14 (6), ML 8, AL
Chaotic, XP 725, NA 1d4 (1d4), TT H
▶ Breath weapon: 60’ long line of acid.
▶ Morale: Flees if
hurt by fire.
▶ Infravision: 90’.

| Monster | AC | HD | Attacks | Damage | Morale |
|---|---|---|---|---|---|
| Rat King | 7 | 1/2 | 1 bite | 1-3 + disease | 5 |
| Bone Ox | 5 | 4+1 | 2 | 1-6/1-6 | 12 |
"""

FIFTH = """\
Dock Thug
Medium humanoid, neutral evil
Armor Class 12 (leather armor)
Hit Points 11 (2d8 + 2)
Speed 30 ft.
Hit Dice 2d8
Saving Throws Str +4
Challenge 1/4 (50 XP)
Actions
Club. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) bludgeoning damage.

Lookout: AC 15, HP 7, Attack +4, damage 1d6+2
"""
