"""5e blocks in words that the books do not use. The creatures are invented."""

import pytest

from buckler.creatures.derived import routine
from buckler.readers import read_paste

HEAD = "Grue\nMedium monstrosity\nArmor Class 14\nHit Points 52 (8d8 + 16)\nSpeed 30 ft.\nChallenge 3\n"
BITE = "Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage.\n"
CLAW = BITE.replace("Bite", "Claw")
BLAST = "Each creature in a 15-foot cone must succeed on a DC 12 Dexterity saving throw or take 14 (4d6) fire damage.\n"


def grue(actions="", traits=""):
    (creature,) = read_paste(f"{HEAD}{traits}\nActions\n{BITE}{CLAW}{actions}").creatures
    return creature


@pytest.mark.parametrize(
    ("start", "limits"),
    [
        ("Blast (Once per Day).", (1, "day", 0)),
        ("Blast (1/Encounter).", (1, "fight", 0)),
        ("Blast [Recharge 5-6].", (0, "day", 5)),
        ("Blast. Recharge 5-6.", (0, "day", 5)),
    ],
)
def test_a_limit(start, limits):
    (blast,) = grue(f"{start} {BLAST}").actions
    assert (blast.uses, blast.per, blast.recharge) == limits


def test_a_proviso_in_a_name_is_owned_up_to():
    assert grue(f"Blast (Bloodied Only). {BLAST}").not_modelled == ("action: Blast (in part: bloodied only)",)


def test_a_list_of_spells_in_capitals_does_not_end_the_block():
    casting = "Spellcasting. It casts one of the following spells (spell save DC 14):\n\nAt Will: Fire Bolt\n"
    creature = grue(f"{casting}2/Day Each: Fireball\n\nBonus Actions\n\nBlast. {BLAST}")
    assert (creature.innate_spells, creature.actions[0].cost) == ({"fire bolt": 0, "fireball": 2}, "bonus")


def test_a_heading_may_count_the_legendary_actions():
    creature = grue("Legendary Actions (2/Round)\nSwipe. The grue makes a claw attack.")
    assert (creature.legendary_actions, creature.actions[0].cost) == (2, "legendary")


@pytest.mark.parametrize(
    ("words", "cost", "owned_up"),
    [
        ("two attacks, using Bite or Claw in any combination, and uses Blast", "free", False),
        ("two claw attacks, or it uses Blast and makes one bite attack", "action", True),
        ("two claw attacks. It can use its bite as a bonus action", "action", True),
    ],
)
def test_what_goes_with_a_multiattack(words, cost, owned_up):
    creature = grue(f"Multiattack. The grue makes {words}.\nBlast. {BLAST}")
    assert (len(routine(creature)), creature.actions[0].cost, bool(creature.not_modelled)) == (2, cost, owned_up)


@pytest.mark.parametrize(
    "trait",
    [
        "Magic Resistance. It has advantage on saving throws against illusions only.",
        "Pack Tactics. It deals an extra 3 (1d6) damage if an ally is near.",
    ],
)
def test_a_known_name_on_another_trait_is_not_taken_for_that(trait):
    creature = grue(traits=trait)
    assert (creature.traits, creature.not_modelled) == ((), (f"trait: {trait.partition('.')[0]}",))


@pytest.mark.parametrize(
    ("attacks", "count"), [("bite +7 (2d10+4), 2 claws +7 (1d6+4)", 3), ("mace +3 (1d6), sling +2 (1d4)", 1)]
)
def test_a_note_that_lists_claws_and_teeth_means_them_all(attacks, count):
    assert len(routine(read_paste(f"Drake: AC 17, HP 75, {attacks}").creatures[0])) == count
