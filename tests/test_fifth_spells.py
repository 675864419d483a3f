"""5e's and 2024's spells: their figures against outside records, and what they do in a fight."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from scripted import Scripted, creature, pikeman, state
from table.seated import Seated

import buckler
from buckler.core.flags import CUT_OFF
from buckler.creatures.spellbooks import NEVER, Book, has_no_effect, key_of_spell, spell_book, spell_named, with_notes
from buckler.creatures.spells import not_modelled, spell_actions, spell_features
from buckler.dice import parse_dice
from buckler.fight.budget import legal_moves
from buckler.fight.dying import die
from buckler.fight.lasting import release
from buckler.fight.turns import end_turn, start_turn
from buckler.library import read_side
from buckler.rulesets import SYSTEM_NAMES
from buckler.table import Campaign, new_campaign
from buckler.table.views import master_view

HIT, MISS = "attack 1d20 15", "attack 1d20 2"
FAILS, SAVES = "save 1d20 2", "save 1d20 19"


def caster(*spells, name="A", **keys):
    usual = {"class": "wizard", "level": 5, "int": 18, "slots": [2] * 9, "spells": spells}
    return pikeman(name, **usual | keys)


def tables_in(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from tables_in(each)


def dice_of(amount, slot):
    """Its pools and its modifier, with any formula of the slot worked out."""
    text = re.sub(r"\(other\.[^()]*\)", "0", str(amount)).replace("slot", str(slot))
    text = re.sub(r"^(\d+) \* |\(([\d +-]+)\)", lambda found: found[0] if found[1] else str(eval(found[2])), text)
    text = str(eval(text)) if re.fullmatch(r"\d+ \* \d+", text) else text
    return parse_dice(text) if re.fullmatch(r"[\dd+ -]+", text) else None


class Casting:
    """All that one casting holds, wherever in its steps. Its caster's modifier is 0."""

    def __init__(self, name, edition, slot=0, level=1):
        who = caster(name, edition=edition, level=level, int=10, slots=[int(n == slot) for n in range(1, 10)])
        self.actions, self.features = spell_actions(who), spell_features(who)
        self.first = (self.actions or self.features)[0]
        self.tables = list(tables_in([each.written() for each in (*self.actions, *self.features)]))
        self.saves = {table["save"] for table in self.tables if "save" in table}
        self.types = {table["damage_type"] for table in self.tables if "damage_type" in table}
        self.halves = any(table.get("half") for table in self.tables)
        amounts = (
            table.get(key) for table in self.tables for key in ("damage", "each_turn", "heal", "hp_pool", "temp_hp")
        )
        self.dice = {dice_of(amount, slot) for amount in amounts if amount}
        spent = self.first.cost if self.actions else " ".join(self.first.spend)
        self.cost = next((word for word in ("bonus", "reaction") if word in spent), spent)


@cache
def records(path):
    return json.loads(path.read_text("utf-8"))


@pytest.fixture
def srd(data):
    return {each["name"].lower(): each for each in records(data / "5e-database/2014/5e-SRD-Spells.json")}


def test_every_srd_spell_is_accounted_for_once(srd):
    book = spell_book("5e")
    for name in map(key_of_spell, srd):
        assert (name in book.spells) + (name in book.by_hand) + (name in book.no_effect) == 1, name
    assert set(book.by_hand) <= set(map(key_of_spell, srd))


def test_levels_casting_times_and_concentration_are_the_srds(srd):
    for name, record in srd.items():
        if not (spell := spell_named(name, "5e")):
            continue
        cast, time = Casting(name, "5e", record["level"]), record["casting_time"]
        assert (spell.level, cast.first.concentration) == (record["level"], record["concentration"]), name
        if time.endswith("action"):
            assert cast.cost == {"1 action": "action", "1 bonus action": "bonus", "1 reaction": "reaction"}[time], name
        else:
            assert cast.first.worth == NEVER, name
        lasts = re.search(r"(\d+) (minute|hour|day)", " ".join([record["duration"], *record["desc"]]))
        rounds = {int(table["rounds"]) for table in cast.tables if int(table.get("rounds", 0)) > 1}
        assert not rounds or rounds == {int(lasts[1]) * {"minute": 10, "hour": 600, "day": 14_400}[lasts[2]]}, name


def test_dice_saves_and_damage_types_are_the_srds(srd):
    checked = 0
    for name, record in srd.items():
        if not (spell := spell_named(name, "5e")) or spell.by_hand:
            continue
        cast, damage = Casting(name, "5e", record["level"]), record.get("damage", {})
        text = " ".join(record["desc"]).lower()
        saves = {
            each[:3] for each in re.findall(r"(strength|dexterity|constitution|intelligence|wisdom|charisma)", text)
        }
        if "count as its caster's" not in spell.left_out and name != "shillelagh":  # the text has no such figures
            pools = {f"{pool.count}d{pool.sides}" for each in cast.dice if each for pool in each.pools}
            assert cast.saves <= saves, name
            assert all(word in text for word in cast.types | (pools - {"3d4"})), name  # 3d4 is three darts
            attacks = bool(re.search("spell attack|attack bonus", text)) and "dismiss a foe" not in spell.left_out
            assert bool(spell.attack) == attacks, name
        if "dc" in record and spell.action.get("aim") not in ("allies", "self"):
            assert record["dc"]["dc_type"]["index"] in cast.saves, name
            assert cast.halves == bool(re.search(r"half as much|half that damage", text)), name
        if "damage_type" in damage:
            assert damage["damage_type"]["index"] in cast.types, name
        by_slot = damage.get("damage_at_slot_level") or record.get("heal_at_slot_level") or {}
        wanted = [({"slot": int(slot)}, dice) for slot, dice in by_slot.items()]
        wanted += [({"level": int(level)}, dice) for level, dice in damage.get("damage_at_character_level", {}).items()]
        for keys, dice in wanted if name not in ("flame strike", "mass heal", "eldritch blast") else ():
            ours, dice = Casting(name, "5e", **keys).dice, dice.replace(" + MOD", "")
            assert parse_dice(dice) in ours or {*map(parse_dice, dice.split(" + "))} <= ours, (name, keys, dice)
            checked += 1
    assert checked > 300


def test_2024_figures_are_those_of_foundrys_actors(data):
    actors = [records(path) for path in sorted(data.glob("foundry/*-2024/*.json"))]
    items = {item["name"]: item["system"] for actor in actors for item in actor["items"] if item["type"] == "spell"}
    for name, record in items.items():
        if not (spell := spell_named(name, "2024")):
            assert has_no_effect(name, "2024"), name
            continue
        cast = Casting(name, "2024", record["level"])
        concentrates = "concentration" in record["properties"] or name == "Hypnotic Pattern"  # as SRD 5.2.1 has it
        assert (spell.level, cast.first.concentration) == (record["level"], concentrates), name
        assert cast.cost == record["activation"]["type"] or record["activation"]["type"] in ("minute", "hour"), name
        if spell.by_hand or name in ("Web", "Magic Missile"):  # Foundry's dice are for burning it, and for one dart
            continue
        activities = record["activities"].values()
        saves = {save for each in activities for save in each.get("save", {}).get("ability", ())}
        assert saves <= cast.saves or cast.first.__dict__.get("aim") == "allies", name
        for each in (each for each in activities if "Unholy" not in each.get("name", "")):
            for part in [*each.get("damage", {}).get("parts", ()), *filter(None, [each.get("healing")])][:1]:
                if part["number"] and part["denomination"] and not part["custom"]["enabled"]:
                    higher = record["level"] and part["scaling"]["mode"] == "whole" and part["scaling"]["number"]
                    for more in (0, 1) if higher else (0,):
                        ours = Casting(name, "2024", record["level"] + more).dice
                        wanted = (part["number"] + more * (higher or 0), part["denomination"])
                        pools = {(pool.count, pool.sides) for dice in ours if dice for pool in dice.pools}
                        assert wanted in pools, (name, wanted)
    assert len(items) >= 100


def test_only_the_pages_asked_for_are_parsed():
    book = Book("2024")
    assert book.spells["healing word"].action.items() >= {"cost": "bonus", "heal": "2d4", "not_on": []}.items()
    assert list(book.spells._read) == ["healing word"]


@pytest.mark.parametrize(("edition", "dice"), [("5e", "1d4+4"), ("2024", "2d4+4")])
def test_each_edition_casts_its_own(edition, dice):
    assert spell_actions(caster("healing word", edition=edition))[0].heal == parse_dice(dice)


def test_a_5e_caster_borrows_a_spell_that_only_2024_has_and_says_so():
    bard = caster("dissonant whispers")
    assert spell_actions(bard)[0].damage == parse_dice("3d6")
    assert not_modelled(bard) == ["spell: dissonant whispers (any way in which it differed before 2024)"]


def pass_turns(duel, who, count):
    for _ in range(count):
        start_turn(duel.fight, who)
        end_turn(duel.fight, who)


@pytest.mark.parametrize(
    ("written", "name", "slot", "rounds"),
    [
        ("gust of wind", "gust of wind", 2, 10),
        ("Wall of Bees (3rd level, concentration, 2 rounds)", "Wall of Bees", 3, 2),
        ("wall of bees (level 3, concentration)", "wall of bees", 3, None),
    ],
)
def test_a_spell_cast_by_hand_spends_holds_and_counts_down(written, name, slot, rounds):
    duel = Scripted(pikeman(spells=f"bless, {written}", slots=[2] * 3), pikeman("B"))
    duel.use("bless", on=duel.a)
    duel.use(name, on=duel.a)
    assert "no longer under bless" in duel.text
    assert (duel.a.slots[slot], duel.a.concentrating) == (1, 1)
    pass_turns(duel, duel.a, (rounds or 50) - 1)
    assert duel.a.concentrating
    pass_turns(duel, duel.a, 1)
    assert duel.a.concentrating == (rounds is None)
    assert name not in [action.name for action in duel.a.form.options]
    assert any(each.startswith(f"spell: {name}") for each in not_modelled(duel.a.creature))


def test_a_reader_notes_the_level_only_of_a_spell_that_no_book_has():
    noted = [with_notes(name, "5e", 2, "concentration") for name in ("web", "fly", "knock", "wall of bees")]
    assert noted == ["web", "fly", "knock", "wall of bees (2nd level, concentration)"]


def test_haste_gives_one_more_attack_and_then_costs_a_turn():
    duel = Scripted([caster("haste"), pikeman("Ally")], pikeman("B", hp=99))
    ally = duel.fight.first.members[1]
    duel.use("haste", on=ally)
    duel.turn(ally, MISS, HIT, "damage 1d10 7")
    assert (duel.b.hp, ally.ac_bonus) == (92, 2)
    release(duel.fight, duel.a, False, 0)
    assert not duel.a.concentrating
    assert "cannot act" in duel.turn(ally)
    duel.next_round()
    duel.turn(ally, MISS)


@pytest.mark.parametrize(("check", "stays"), [(10, True), (11, False)])
def test_dispel_magic_needs_a_check_for_a_higher_level(check, stays):
    duel = Scripted(caster("dispel magic"), caster("bless", "mirror image", name="B"))
    duel.use("bless (5th)", by=duel.b, on=duel.b)
    duel.use("mirror image", by=duel.b, on=duel.b)
    duel.use("dispel magic", f"dispel magic 1d20 {check}")
    assert [each.lasting.name for each in duel.b.borne if each.active] == ["bless (5th)"] * stays


def test_mirror_images_are_lost_one_by_one():
    duel = Scripted(caster("mirror image"), pikeman("B"))
    duel.use("mirror image", on=duel.a)
    for face, shot in ((6, 4), (6, 5), (8, 5), (11, 5)):
        assert duel.attack(f"mirror image 1d20 {face}", f"mirror image 1d20 {shot}", by=duel.b, on=duel.a) == 0
    assert duel.attack(HIT, "damage 1d10 3", by=duel.b, on=duel.a) == 3


def test_shield_stops_magic_missile_and_no_other_spell():
    duel = Scripted(caster("magic missile", "sacred flame"), caster("shield", name="B"))
    duel.answers["shield"] = "level 1 slot"
    duel.use("sacred flame", "damage 2d8 5", FAILS)
    duel.use("magic missile", "damage 3d4 9")
    assert (duel.b.hp, duel.b.ac_bonus, duel.b.slots[1]) == (25, 5, 1)


@pytest.mark.parametrize(("save", "goes_ahead", "slots"), [(FAILS, False, 2), (SAVES, True, 1)])
def test_a_2024_counterspell_is_a_save_and_spares_the_slot(save, goes_ahead, slots):
    duel = Scripted(caster("fireball"), caster("counterspell", name="B", edition="2024"))
    duel.answers["counterspell"] = "level 3 slot"
    with duel.dice(save):
        assert duel.pays("fireball") == goes_ahead
    assert (duel.a.slots[3], duel.b.slots[3]) == (slots, 1)


def test_2024_sleep_takes_two_saves():
    duel = Scripted(caster("sleep", edition="2024"), pikeman("B"))
    duel.use("sleep", FAILS)
    assert state(duel.b) == {"incapacitated"}
    duel.turn(duel.b, FAILS)
    assert "asleep" in state(duel.b)
    release(duel.fight, duel.a, False, 0)
    assert "asleep" not in state(duel.b)


def test_a_2024_smite_takes_the_bonus_action_and_may_take_concentration():
    duel = Scripted(caster("bless", "shining smite", edition="2024"), pikeman("B", hp=99))
    duel.use("bless", on=duel.b)
    duel.answers["shining smite"], duel.a.acting = "level 3 slot", True
    assert duel.attack(HIT, "extra damage 3d6 10", "damage 1d10 5") == 15
    assert (state(duel.b), duel.a.concentrating, duel.a.slots[3]) == ({"exposed"}, 1, 1)
    assert duel.attack("attack 2d20kh1 15", "damage 1d10 5") == 5


def test_2024_true_strike_swings_by_the_casting_ability():
    staff = {"name": "quarterstaff", "damage": "1d6-1", "bonus": 2}
    duel = Scripted(caster("true strike", edition="2024", attack=staff), pikeman("B", ac=15))
    duel.use("true strike", "attack 1d20 8", "extra damage 1d6 2", "damage 1d6 3")
    assert duel.b.hp == 30 - 2 - 3 - 4
    assert duel.attack("attack 1d20 8") == 0


def test_a_charm_in_a_fight_is_saved_against_with_advantage():
    duel = Scripted(caster("charm person", "sacred flame"), creature("B"))
    duel.use("charm person", "save 2d20kh1 3")
    assert state(duel.b) == {"charmed"}
    duel.use("sacred flame", "damage 2d8 5", FAILS)
    assert not state(duel.b)


@pytest.mark.parametrize(("kind", "after"), [("fiend", {"fled"}), ("giant", set())])
def test_the_banished_return_after_a_minute_unless_they_are_from_elsewhere(kind, after):
    duel = Scripted(caster("banishment"), [pikeman("B", type=kind), pikeman("C")])
    duel.use("banishment", FAILS)
    pass_turns(duel, duel.b, 9)
    assert state(duel.b) == {"incapacitated"}
    pass_turns(duel, duel.b, 1)
    assert state(duel.b) == after


@pytest.mark.parametrize(
    ("spell", "kind", "away"), [("banishment", "giant", False), ("banishment", "fiend", True), ("maze", "giant", False)]
)
def test_nobody_waits_for_the_last_foe_unless_that_will_send_it_home(spell, kind, away):
    duel = Scripted(caster(spell), [pikeman("B", type=kind), pikeman("C")])
    duel.use(spell, *[FAILS] * (spell == "banishment"))
    escape = ["maze 1d20 1"] * (spell == "maze")
    duel.turn(duel.b, *escape)
    assert duel.a.concentrating
    die(duel.fight, duel.fight.listed[2], duel.a)
    duel.turn(duel.b, *escape)
    assert bool(duel.a.concentrating) == bool(duel.b.flags & CUT_OFF) == away


def test_a_warding_bond_halves_and_shares():
    duel = Scripted([caster("warding bond"), pikeman("Ally")], pikeman("B"))
    ally = duel.fight.first.members[1]
    duel.use("warding bond", on=ally)
    assert (duel.attack(HIT, "damage 1d10 9", by=duel.b, on=ally), duel.a.hp) == (4, 26)


def test_aid_does_not_add_up():
    duel = Scripted(caster("aid"), pikeman("B"))
    duel.use("aid (3rd)", on=duel.a)
    duel.use("aid", on=duel.a)
    assert (duel.a.hp, duel.a.max_hp) == (40, 40)


def test_an_area_can_be_used_again_by_hand_while_it_lasts():
    duel = Scripted(caster("wall of fire"), pikeman("B", hp=99))
    duel.a.acting = True
    duel.use("wall of fire (5th)", "damage 6d8 20", FAILS)
    by_hand = legal_moves(duel.a, over_budget=True)
    assert [move.action.name for move in by_hand if move.action.during] == ["wall of fire (5th) again"]
    assert not any(move.action.during for move in legal_moves(duel.a))
    assert not any(action.during for action in duel.a.form.options)
    duel.use("wall of fire (5th) again", "damage 6d8 20", SAVES)
    assert (duel.b.hp, duel.a.slots[5], duel.a.concentrating) == (69, 1, 1)


@pytest.mark.parametrize("spell", ["command", "stinking cloud"])
def test_a_spell_that_costs_one_turn_costs_only_one(spell):
    duel = Scripted(caster(spell), pikeman("B"))
    duel.use(spell, FAILS)
    assert "cannot act" in duel.turn(duel.b)
    assert "pike" in duel.turn(duel.b, MISS)


def test_the_confused_act_one_turn_in_five():
    duel = Scripted(caster("confusion"), pikeman("B"))
    duel.use("confusion", FAILS)
    assert "cannot act" in duel.turn(duel.b, "confusion 1d10 8", FAILS)
    assert "pike" in duel.turn(duel.b, "confusion 1d10 9", MISS, SAVES)
    assert not duel.a.concentrating


def test_flesh_to_stone_takes_three_more_failures():
    duel = Scripted(caster("flesh to stone"), pikeman("B"))
    duel.use("flesh to stone", FAILS)
    for save in (FAILS, SAVES, FAILS, SAVES, FAILS):
        assert state(duel.b) == {"restrained"}
        with duel.dice(save):
            pass_turns(duel, duel.b, 1)
    assert "dead" in state(duel.b)


def test_the_manuals_counts_are_those_that_the_command_gives(cli, srd):
    listed = json.loads(cli("spells", "--json")[1])
    kinds = {key_of_spell(each["name"]): each["modelled"] for each in listed["spells"]}
    page = (Path(__file__).parents[1] / "docs" / "spells.md").read_text("utf-8")
    for label, levels in (("Up to level 5", range(6)), ("Above", range(6, 10))):
        spells = (spell_named(name, "5e") for name, record in srd.items() if record["level"] in levels)
        counts = Counter(spell and kinds[key_of_spell(spell.name)] for spell in spells)
        assert f"| {label} | {counts['whole']} | {counts['in part']} | {counts['by hand']} | {counts[None]} |" in page


@pytest.mark.parametrize("edition", ["5e", "2024"])
@pytest.mark.parametrize("share", range(4))
def test_every_spell_plays_alike_narrated_and_simulated(edition, share):
    names = sorted({spell.name for spell in spell_book(edition).spells.values()})[share::4]
    party = [caster(*names[n::8], name=f"C{n}", edition=edition, level=9, hp=60, slots=[1] * 9) for n in range(8)]
    foes, rules = read_side(["2 troll", "4 veteran", "mage"]), SYSTEM_NAMES[share]
    played = [buckler.narrate(party, foes, rules, seed=share, number=number) for number in range(2)]
    for place, found in enumerate(buckler.simulate(party, foes, rules, n=2, seed=share).creatures):
        assert found.hp_left == sum(each.fighters[place].hp for each in played) / 2


@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_every_spell_can_be_cast_at_the_table_and_is_stored(edition):
    book, earlier = spell_book(edition), spell_book("5e")
    pages = {spell.name: spell for key in (*book.spells, *book.by_hand) if (spell := spell_named(key, edition))}
    names = [name for name, page in pages.items() if book is earlier or page != spell_named(name, "5e")]
    for start in range(0, len(names), 12):
        wizard = caster(*names[start : start + 12], edition=edition, slots=[0] * 8 + [99], hp=9999)
        path = new_campaign(f"From {start}")
        table = Seated([wizard], [pikeman(f"B{n}", hp=9999, type="humanoid") for n in range(13)], path=path)
        table.do("begin")
        castings = {action.name.split(" (")[0]: action for action in spell_actions(wizard) if not action.during}
        for number, action in enumerate(castings.values()):
            table.do("use", who="A", move=action.name, targets=[f"B{number}"])
            while table.asked:
                table.campaign.answer()
            assert f"casts {action.name}" in table.text
        assert master_view(Campaign.open(path))["seats"] == master_view(table.campaign)["seats"]
