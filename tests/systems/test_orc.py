"""O.R.C. against its post, then our rulings."""

import pytest
from scripted import SWORD, Scripted, afflict, creature

from buckler.fight.rests import SHORT, recover, rest
from buckler.rulesets import load_rules

HIT = ("attack 1d20 15", "defence 1d20 1")
# The post's table: Armor Rating, the free threshold, Durability Rating and old AC.
SUITS = {
    "padded": ("1d6", 2, 24, 1), "leather": ("2d6", 4, 48, 2), "studded leather": ("3d6", 6, 72, 3),
    "chain shirt": ("4d6", 8, 96, 4), "hide": ("3d8", 6, 96, 3), "scale mail": ("4d8", 8, 128, 4),
    "chain mail": ("5d8", 10, 160, 5), "breastplate": ("5d8", 10, 160, 5), "splint mail": ("6d10", 12, 240, 6),
    "banded mail": ("6d10", 12, 240, 6), "half plate": ("7d10", 14, 280, 7), "full plate": ("8d10", 16, 320, 8),
    "+3 full plate": ("11d10", 22, 960, 8), "+1 full plate": ("9d10", 18, 320, 8),
}  # fmt: skip


def against(damage="1d8+3", settings=None, **defender):
    attacker = creature(attack=SWORD | {"damage": damage})
    return Scripted(attacker, creature("B", **{"hp": 99, **defender}), "orc", **settings or {})


def defences(duel, attacks, attack=0):
    """What the defender does about so many feeble attacks."""
    for _ in range(attacks):
        duel.attack("attack 1d20 2", "defence 1d20 19", attack=attack)
    return [entry.text.removeprefix("B ") for entry in duel.log.entries if entry.text.startswith("B ")][-attacks:]


def test_a_total_of_17_must_be_matched():
    assert against().attack("attack 1d20 12", "defence 1d20 12") == 0
    assert against().attack("attack 1d20 12", "defence 1d20 11", "damage 1d8 4") == 7


def test_parries_are_as_many_as_attacks_and_come_back_each_round():
    duel = against(attack=SWORD | {"count": 2})
    assert defences(duel, 4) == ["parries", "parries", "dodges", "dodges"]
    duel.next_round()
    assert defences(duel, 1) == ["parries"]


@pytest.mark.parametrize(("dex", "blocks"), [(6, 1), (10, 1), (12, 1), (16, 3)])
def test_blocks_are_as_many_as_the_dex_modifier_and_at_least_one(dex, blocks):
    duel = against(str=18, dex=dex, shield=1, can_parry=False, settings={"give_up": "always"})
    assert defences(duel, blocks + 1) == ["blocks"] * blocks + ["dodges"]
    assert "B blocks: d20 [19] + 5 = 24 against 7" in duel.text


def test_low_strength_counts_against_a_block():
    assert against(str=6, shield=1).b.stats.block == -1


def test_an_attack_not_yet_made_can_be_given_up_to_parry():
    duel = against(settings={"give_up": "always"})
    assert defences(duel, 3) == ["parries", "gives up an attack and parries", "dodges"]
    assert duel.turn(duel.b) == ""
    duel.next_round()
    duel.turn(duel.b, "attack 1d20 1")
    assert defences(duel, 2) == ["parries", "dodges"]


def test_only_the_desperate_give_up_an_attack_if_so_set():
    duel = against(settings={"give_up": "desperate"})
    assert defences(duel, 2) == ["parries", "dodges"]
    duel.b.hp = 33
    assert defences(duel, 1) == ["gives up an attack and parries"]


def test_ties_go_to_dodge_then_block_then_parry():
    assert defences(against(dex=20, str=18, shield=1), 1) == ["dodges"]
    assert defences(against(str=18, shield=1), 3) == ["blocks", "parries", "dodges"]


def test_only_a_natural_20_with_as_high_a_total_stops_a_natural_20():
    assert against(dex=40).attack("attack 1d20 20", "defence 1d20 19", "damage 2d8 9") == 12
    assert against().attack("attack 1d20 20", "defence 1d20 20") == 0
    assert against(can_parry=False).attack("attack 1d20 20", "defence 1d20 20", "damage 2d8 9") == 12


def test_a_third_edition_critical_has_no_confirmation_and_no_wider_range():
    duel = Scripted(creature(edition="3.5", attack=SWORD | {"crit_range": 18}), creature("B"), "orc")
    assert duel.attack("attack 1d20 19", "defence 1d20 1", "damage 1d8 4") == 7
    assert duel.attack("attack 1d20 20", "defence 1d20 1", "damage 2d8 9") == 15


def test_a_natural_1_spends_no_defence():
    duel = against()
    assert duel.attack("attack 1d20 1") == 0
    assert defences(duel, 1) == ["parries"]


@pytest.mark.parametrize("kind", ["ranged", "spell"])
def test_missiles_and_spells_cannot_be_parried(kind):
    attacker = creature(attack=SWORD | {kind: True})
    assert defences(Scripted(attacker, creature("B"), "orc"), 1) == ["dodges"]
    assert defences(Scripted(attacker, creature("B"), "orc", parry_missiles=True), 1) == ["parries"]


def test_other_ac_adds_to_all_three_defences():
    stats = against(armor="leather", shield=2, ac=14, cover=2).b.stats
    assert (stats.parry, stats.block, stats.dodge) == (5 + 3, 2 + 3, 3)


@pytest.mark.parametrize(
    ("condition", "open_to_it"),
    [
        *((name, []) for name in ("paralysed", "asleep", "stunned", "surprised")),
        *((name, ["dodge", "block", "parry"]) for name in ("prone", "poisoned", "frightened", "grappled")),
        ("blinded", ["dodge", "block"]),
        ("restrained", ["block", "parry"]),
        ("incapacitated", ["dodge"]),
    ],
)
def test_what_each_condition_leaves_of_its_defences(condition, open_to_it):
    duel, offered = Scripted(creature(edition="old-school"), creature("B", shield=2), "orc"), []

    def choose(who, question, allowed, usual, about):
        offered.extend(name for bit, name in enumerate(question.options) if allowed >> bit & 1)
        return 0

    duel.choose = choose
    afflict(duel.b, condition)
    duel.attack("attack 1d20 10", "damage 1d8 1")
    assert offered == ["no defence", *open_to_it]


@pytest.mark.parametrize("edition", ["5e", "3.5"])
@pytest.mark.parametrize("suit", SUITS)
def test_each_suit_is_as_in_the_post(suit, edition):
    rating, free, durability, old_ac = SUITS[suit]
    duel = against(str(free), armor=suit, edition=edition)
    assert duel.attack(*HIT) == 0
    assert (duel.b.durability, duel.b.stats.repair_dc) == (durability, 10 + old_ac)
    duel = against(str(free + 1), armor=suit, edition=edition)
    assert duel.attack(*HIT, f"armor {rating} {free}") == 1
    assert duel.b.durability == durability - free


def test_armor_absorbs_no_more_than_the_blow_or_its_durability():
    duel = against("7", armor="leather")
    assert (duel.attack(*HIT, "armor 2d6 12"), duel.b.durability) == (0, 41)
    duel.b.durability = 3
    assert (duel.attack(*HIT, "armor 2d6 12"), duel.b.durability) == (4, 0)
    assert "is ruined" in duel.text


def test_a_ruined_suit_has_no_free_threshold():
    duel = against("2", armor="full plate")
    duel.b.durability = 0
    assert duel.attack(*HIT) == 2


def test_armor_absorbs_before_hide_and_both_before_resistance():
    duel = against("20", armor="leather", natural_armor=1, resist="slashing")
    assert duel.attack(*HIT, "armor 2d6 7", "natural armor 1d6 3") == 5


def test_armor_does_nothing_against_a_save_or_an_automatic_hit():
    duel = Scripted(creature(action={"name": "dart", "damage": "4"}), creature("B", armor="full plate"), "orc")
    duel.use("dart")
    assert (duel.b.hp, duel.b.durability) == (26, 320)


@pytest.mark.parametrize(("save", "bypass", "left"), [(1, True, (10, 48)), (1, False, (17, 41)), (20, False, (27, 41))])
def test_armor_meets_what_a_save_lets_through_if_so_set(save, bypass, left):
    actions = [
        {"name": "blast", "save": "dex", "dc": 15, "half": True, "damage": "20"},
        {"name": "dart", "damage": "2"},
    ]
    duel = Scripted(creature(action=actions), creature("B", armor="leather"), "orc", saves_bypass_armor=bypass)
    duel.use("blast", f"save 1d20 {save}", *["armor 2d6 7"] * (not bypass))
    assert (duel.b.hp, duel.b.durability) == left
    duel.use("dart")
    assert (duel.b.hp, duel.b.durability) == (left[0] - 2, left[1])


def test_suit_and_hide_together_absorb_no_more_than_their_share_of_a_blow():
    duel = against("15", {"absorb_percent": 50}, armor="leather", natural_armor=1)
    assert (duel.attack(*HIT, "armor 2d6 4", "natural armor 1d6 6"), duel.b.durability) == (8, 44)
    assert (duel.attack(*HIT, "armor 2d6 2", "natural armor 1d6 1"), duel.b.durability) == (12, 42)


def test_a_magic_suit_may_add_to_defences_in_place_of_dice():
    plain, magic = (against(settings={"magic_armor": "defence"}, armor=suit).b.stats for suit in ("hide", "+2 hide"))
    assert (magic.worn, magic.dodge, magic.block) == (plain.worn, plain.dodge + 2, plain.block + 2)


def test_the_follow_ups_basilisk():
    basilisk = {"edition": "3.5", "ac": 16, "dex": 8, "natural_armor": 7, "attack": {"name": "bite", "damage": "1d8+3"}}
    duel = against("15", **basilisk)
    assert (duel.b.stats.parries, duel.b.stats.blocks, duel.b.stats.dodge) == (0, 0, -1)
    assert duel.attack(*HIT, "natural armor 7d10 9") == 6
    assert against("14", **basilisk).attack(*HIT) == 0
    keeping_ac = against("15", {"natural_armor": "ac"}, **basilisk)
    assert [keeping_ac.attack(f"attack 1d20 {face}") for face in (10, 11)] == [0, 15]


def test_a_touch_passes_by_a_hide_that_is_kept_as_ac():
    toucher = creature(attack=SWORD | {"touch": True, "damage": "4"})
    duel = Scripted(toucher, creature("B", edition="3.5", dex=14, natural_armor=12), "orc-balanced")
    assert [duel.attack(f"attack 1d20 {face}") for face in (6, 7)] == [0, 4]


def test_an_amulet_costs_a_character_neither_defences_nor_suit():
    knight = {"class": "fighter", "level": 9, "edition": "3.5", "armor": "full plate", "shield": 2}
    plain, amulet = (against("20", {"natural_armor": "ac"}, natural_armor=n, **knight) for n in (0, 2))
    for defence in ("parry", "block", "dodge"):
        assert getattr(amulet.b.stats, defence) == getattr(plain.b.stats, defence) + 2
    assert amulet.attack(*HIT, "armor 8d10 12") == 8


@pytest.mark.parametrize(("ac", "hide"), [(14, "2d6"), (15, "3d8"), (17, "5d8"), (18, "6d10")])
def test_a_5e_hide_is_the_ac_that_dex_does_not_explain(ac, hide):
    assert str(against(ac=ac, dex=14).b.stats.natural) == hide


@pytest.mark.parametrize(
    ("rolls", "worn_to", "mended_to"),
    [(["repair check 1d20 12"], 100, 100), (["repair check 1d20 13", "repair 3d8 14"], 100, 114),
     (["repair check 1d20 13", "repair 3d8 14"], 235, 240), ([], 240, 240)],
)  # fmt: skip
def test_splint_is_repaired_against_16_for_a_d8_a_rank(rolls, worn_to, mended_to):
    duel = Scripted([creature(armor="splint"), creature("Smith", repair_ranks=3)], creature("B"), "orc")
    duel.a.durability = worn_to
    with duel.dice(*rolls) as fight:
        recover(fight, fight.first)
        rest(fight, fight.first, SHORT)
    assert duel.a.durability == mended_to


def test_the_conversion_is_described():
    lines = load_rules("orc").describe(creature(armor="+3 full plate", shield=2, str=16))
    assert {line.label: line.value for line in lines}.items() >= {
        "Parry": "+5, 1 a round", "Block": "+5, 1 a round", "Dodge": "+0",
        "Armor": "11d10, free up to 22, durability 960",
    }.items()  # fmt: skip


def test_a_parry_has_all_that_an_attack_would_and_a_dodge_has_none_of_it():
    duel = against(action={"name": "bless", "bonus_die": 4, "attack_bonus": 1})
    duel.use("bless", by=duel.b, on=duel.b)
    duel.attack("attack 1d20 15", "bonus die 1d4 3", "defence 1d20 11")
    assert "B parries: d20 [11] + 9 = 20 against 20" in duel.text
    duel.attack("attack 1d20 15", "defence 1d20 20")
    assert "B dodges: d20 [20] = 20 against 20" in duel.text


def test_effects_on_its_attacks_count_in_choosing_a_defence():
    blessed, poisoned, clumsy = against(dex=22, action={"name": "bless", "bonus_die": 4}), against(dex=16), against()
    blessed.use("bless", by=blessed.b, on=blessed.b)
    blessed.attack("attack 1d20 2", "bonus die 1d4 1", "defence 1d20 19")
    afflict(poisoned.b, "poisoned")
    afflict(clumsy.b, "poisoned")
    assert defences(poisoned, 1) == ["dodges"]
    clumsy.attack("attack 1d20 2", "defence 2d20kl1 19")
