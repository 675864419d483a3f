"""3.5 and old-school holds, poisons, drains and areas, in invented blocks."""

import pytest
from readers.older_samples import one

from buckler.readers import read_paste


def horror(special, *notes, size="Huge", plus=""):
    text = f"""\
Bog Horror
{size} Aberration
Hit Dice: 8d8+32 (68 hp)
Armor Class: 19 (+9 natural), touch 10, flat-footed 19
Base Attack/Grapple: +6/+15
Full Attack: 2 tentacles +10 melee (1d8+5) and bite +5 melee (2d6+2{plus})
Special Attacks: {special}
Abilities: Str 21, Dex 10, Con 18, Int 5, Wis 12, Cha 14
Challenge Rating: 6
"""
    return one(read_paste, "\n\n".join([text, *notes]))


GRAB = "Improved Grab (Ex): It must hit with a tentacle attack."


def test_a_grab_constricts_on_the_attack_that_is_named():
    tentacle, bite = horror("Improved grab, constrict 1d8+7", GRAB).attacks
    [hold] = tentacle.riders
    assert (hold.dc, hold.conditions, str(hold.damage), hold.held) == (25, ("grappled",), "1d8+7", True)
    assert not bite.riders


def test_what_is_no_bigger_than_its_foes_does_not_grab():
    small = horror("Improved grab, constrict 1d8+7", GRAB, size="Medium")
    assert not small.attacks[0].riders
    assert {"trait: Improved grab", "trait: Constrict 1d8+7"} <= {*small.not_modelled}


def test_swallowing_and_raking_need_a_hold():
    gulp = (
        "Swallow Whole (Ex): The foe takes 2d6+4 points of crushing damage plus 4 points of acid damage per round. "
        "It gets out by dealing 20 points of damage to the gullet (AC 14)."
    )
    swallow, rake = horror("Improved grab, rake, swallow whole", GRAB, gulp, "Rake (Ex): +9 melee, 1d4+2.").actions
    assert (swallow.needs, str(swallow.each_turn), swallow.spat_out_at) == (("grappled",), "2d6+8", 20)
    [claws] = rake.attacks
    assert (claws.count, claws.bonus, str(claws.damage), claws.needs) == (2, 9, "1d4+2", ("grappled",))


def test_trip():
    note = "Trip (Ex): One that hits with a bite attack can attempt to trip a foe (+3 check modifier)."
    [trip] = horror("Trip", note).attacks[1].riders
    assert (trip.dc, trip.conditions) == (13, ("prone",))


@pytest.mark.parametrize(
    ("harm", "effect"),
    [("2d6 Str", (-4, -4, 0, "None")), ("1d4 Dex", (0, 0, -1, "None")), ("1d6 Con", (0, 0, 0, "12"))],
)
def test_poison_costs_what_the_lost_score_would(harm, effect):
    note = f"Poison (Ex): Injury, Fortitude DC 17, initial and secondary damage {harm}."
    [poison] = horror("Poison", note, plus=" plus poison").attacks[1].riders
    assert (poison.attack_bonus, poison.damage_bonus, poison.ac_bonus, str(poison.damage)) == effect
    assert (poison.save, poison.dc) == ("fort", 17)


def test_energy_drain():
    note = "Energy Drain (Su): Those hit by its bite gain two negative levels."
    [drain] = horror("Energy drain", note).attacks[1].riders
    assert (str(drain.damage), drain.drain, drain.attack_bonus, drain.save_bonus) == ("10", True, -2, -2)


@pytest.mark.parametrize(("listed", "dc"), [("Frightful presence", 16), ("Frightful presence (DC 21)", 21)])
def test_frightful_presence(listed, dc):
    [fear] = horror(listed).actions
    assert (fear.save, fear.dc, fear.attack_bonus, fear.uses, fear.cost) == ("will", dc, -2, 1, "free")


@pytest.mark.parametrize(("area", "targets"), [("90-foot cone", 9), ("20-foot line", 2), ("200-foot cone", 10)])
def test_areas_catch_as_many_as_in_5e(area, targets):
    note = f"Breath Weapon (Su): {area}, once every 1d4 rounds, damage 4d6 fire, Reflex DC 15 half."
    assert horror("Breath weapon", note).actions[0].targets == targets


def test_old_school_constriction():
    text = "Fen Snake: AC 6 [13], HD 5, Att 1 x bite (1d4 + constriction)\n\n"
    [hold] = one(read_paste, text + "Constriction: It coils, for 2d4 automatic damage per round.").attacks[0].riders
    assert (hold.conditions, str(hold.each_turn), hold.held) == (("grappled",), "2d4", True)
