"""What the mechanism must be able to say, each as data, with scripted dice."""

import pytest
from scripted import Scripted, creature, hero, pikeman, state

import buckler
from buckler.errors import BucklerError
from buckler.fight.actions import pay
from buckler.fight.budget import legal_moves
from buckler.fight.rests import LONG, SHORT, rest

HIT = "attack 1d20 15"


def counter(fighter, name):
    return next(each.left for each in fighter.counters if each.name == name)


def test_rage_adds_damage_resists_weapons_and_lapses_when_idle():
    duel = Scripted(hero(level=9, traits="rage", str=16), pikeman("B", hp=99))
    assert counter(duel.a, "rages") == 4
    assert "uses rage as a bonus action" in duel.turn(duel.a, HIT, "damage 1d10 4")
    assert (duel.b.hp, counter(duel.a, "rages")) == (99 - 4 - 3, 3)
    assert duel.attack(HIT, "damage 1d10 9", by=duel.b, on=duel.a) == 4
    duel.a.given_up = 1
    assert "no longer" not in duel.turn(duel.a)  # it was hurt since its last turn
    assert "Hero is no longer under rage" in duel.turn(duel.a)


@pytest.mark.parametrize(
    ("slot", "kind", "die", "dice"),
    [(1, "beast", 15, "2d8"), (2, "undead", 15, "4d8"), (5, "beast", 15, "5d8"), (5, "fiend", 20, "12d8")],
)
def test_divine_smite_grows_with_the_slot_and_doubles_on_a_critical(slot, kind, die, dice):
    duel = Scripted(hero(traits="divine smite", slots=[1] * 5), pikeman("B", type=kind, hp=99))
    duel.answers["divine smite"] = f"level {slot} slot"
    weapon = f"damage {1 + (die == 20)}d10 2"
    assert duel.attack(f"attack 1d20 {die}", f"extra damage {dice} 14", weapon) == 16
    assert duel.a.slots[slot] == 0


@pytest.mark.parametrize(("spending", "extra"), [("sensibly", ["extra damage 2d8 9"]), ("never", [])])
def test_tactics_weigh_a_smite_by_its_dice(spending, extra):
    duel = Scripted(hero(traits="divine smite", slots=[1, 1]), pikeman("B"), spending=spending)
    assert duel.attack(HIT, *extra, "damage 1d10 2") == 2 + 9 * len(extra)


def test_shield_turns_a_hit_and_lasts_until_the_casters_turn():
    duel = Scripted(pikeman(), creature("B", attack=[], ac=12, spells="shield", slots=[2]))
    assert duel.attack("attack 1d20 12", "damage 1d10 3") == 3  # by 5: it would not help
    assert duel.attack("attack 1d20 11") == 0
    assert (duel.b.ac_bonus, duel.b.slots[1], duel.b.reacted) == (5, 1, True)
    assert duel.attack("attack 1d20 11") == 0
    duel.turn(duel.b)
    assert (duel.b.ac_bonus, duel.b.slots[1]) == (0, 1)


@pytest.mark.parametrize(
    ("rules", "rolls"),
    [
        ("orc", ["attack 1d20 10", "defence 1d20 10"]),
        ("percentile", ["attack 1d100 6"]),
        ("weapon-class", ["attack 1d20 9"]),
    ],
)
def test_shield_counts_under_each_system(rules, rolls):
    duel = Scripted(pikeman(), creature("B", attack=[], spells="shield", slots=[1]), rules)
    assert duel.attack(*rolls) == 0
    assert "B uses shield" in duel.text


def test_bardic_inspiration_turns_one_roll_of_an_allys():
    duel = Scripted(
        [hero("Bard", level=5, cha=16, traits="bardic inspiration", attack=[]), hero()], pikeman("B", ac=15)
    )
    bard, ally = duel.fight.first.members
    assert "Hero is under bardic inspiration" in duel.turn(bard)
    assert duel.attack("attack 1d20 1", by=ally) == 0
    assert duel.attack("attack 1d20 7", "bardic inspiration 1d8 3", "damage 1d10 6", by=ally) == 6
    assert duel.attack("attack 1d20 7", by=ally) == 0
    assert counter(bard, "inspirations") == 2
    rest(duel.fight, duel.fight.first, SHORT)
    assert counter(bard, "inspirations") == 3


def test_an_aura_helps_allies_while_its_source_stands_and_never_stacks():
    aura = {"name": "protection", "aura": "allies", "on": "save", "do": "bonus += max(1, source.cha)"}
    hex_ = {"name": "hex", "save": "wis", "dc": 13, "conditions": "poisoned"}
    paladins = [hero(name, cha=16, feature=aura, hp=5) for name in ("P", "Q")]
    duel = Scripted([*paladins, hero()], pikeman("B", action=hex_))
    first, second, ally = duel.fight.first.members
    duel.use("hex", "save 1d20 10", by=duel.b, on=ally)
    duel.use("hex", "save 1d20 9", by=duel.b, on=second)
    assert (state(ally), state(second)) == (set(), {"poisoned"})
    duel.attack(HIT, "damage 1d10 5", by=duel.b, on=first)
    duel.use("hex", "save 1d20 10", by=duel.b, on=ally)
    assert state(ally) == {"poisoned"}


def test_an_aura_is_back_as_soon_as_its_source_is_healed():
    aura = {"name": "protection", "aura": "allies", "on": "save", "do": "bonus += 3"}
    hex_ = {"name": "hex", "save": "wis", "dc": 13, "conditions": "poisoned"}
    healer = hero(action={"name": "cure", "heal": "4"})
    duel = Scripted([healer, hero("P", feature=aura, hp=5)], pikeman("B", action=hex_))
    duel.attack(HIT, "damage 1d10 5", by=duel.b, on=(paladin := duel.fight.first.members[1]))
    duel.use("cure", on=paladin)
    duel.use("hex", "save 1d20 10", by=duel.b, on=duel.a)
    assert not state(duel.a)


def test_a_reaction_on_an_allys_behalf_is_the_sources_to_pay():
    guard = {"name": "protect", "aura": "allies", "on": "attacked", "if": "number != source.number"}
    guard |= {"spend": "source reaction", "do": "disadvantage"}
    duel = Scripted([hero("Guard", feature=guard), hero()], pikeman("B"))
    ally = duel.fight.first.members[1]
    duel.attack("attack 2d20kl1 1", by=duel.b, on=ally)
    duel.attack("attack 1d20 1", by=duel.b, on=ally)
    assert (duel.a.reacted, ally.reacted) == (True, False)


def test_a_form_has_its_own_attacks_and_ac_until_its_hit_points_are_gone():
    bear = {"name": "bear", "hp": 12, "ac": 14, "attack": {"name": "claw", "bonus": 6, "damage": "2d6"}}
    shape = {"name": "wild shape", "aim": "self", "form": "bear", "temp_hp": "12", "uses": 2}
    shape["feature"] = {"on": "hurt", "if": "not temp_hp", "do": "end"}
    duel = Scripted(hero(form=bear, action=shape), pikeman("B"))
    duel.use("wild shape", on=duel.a)
    assert duel.attack(HIT, "damage 2d6 7") == 7
    assert duel.attack("attack 1d20 8", by=duel.b, on=duel.a) == 0
    assert [duel.attack(HIT, "damage 1d10 10", by=duel.b, on=duel.a) for _ in range(2)] == [0, 8]
    assert (duel.a.form.ac, duel.a.form.routine.name, counter(duel.a, "wild shape")) == (10, "pike", 1)


def test_a_file_can_define_a_condition():
    dazzled = {"dazzled": {"feature": {"on": "attack", "do": "bonus -= 2"}, "flags": "no reactions"}}
    duel = Scripted(pikeman("A", {"rider": {"conditions": "Dazzled", "rounds": 1}}, condition=dazzled), hero(ac=10))
    duel.attack(HIT, "damage 1d10 1")
    assert state(duel.b) == {"dazzled"}
    assert "d20 [6] + 3 = 9 against AC 10, dazzled -2" in duel.turn(duel.b, "attack 1d20 6")
    assert state(duel.b) == set()
    assert buckler.Creature.read(duel.a.creature.written()) == duel.a.creature


def test_any_roll_can_be_modified():
    quick = {"on": "initiative", "do": "advantage; bonus += 1d4", "name": "alert"}
    played = buckler.narrate(hero(feature=quick), pikeman("B"), seed=1)
    assert "Hero has initiative" in str(played)
    assert "with advantage" in str(played).split("Round 1")[0]


def test_counters_come_back_in_their_own_time():
    counters = [{"name": per, "most": 1, "per": per} for per in ("turn", "round", "short rest", "day")]
    duel = Scripted(hero(counter=counters, attack=[]), hero("B"))
    for each in duel.a.counters:
        each.left = 0
    duel.next_round()
    assert [each.left for each in duel.a.counters] == [0, 1, 0, 0]
    duel.turn(duel.a)
    assert [each.left for each in duel.a.counters] == [1, 1, 0, 0]
    rest(duel.fight, duel.fight.first, SHORT)
    assert [each.left for each in duel.a.counters] == [1, 1, 1, 0]
    rest(duel.fight, duel.fight.first, LONG)
    assert counter(duel.a, "day") == 1


def test_legal_moves_follow_the_budget():
    actions = [{"name": "kick", "cost": "bonus", "damage": "1"}, {"name": "blast", "damage": "9", "uses": 1}]
    duel = Scripted(pikeman("A", {"count": 2}, action=actions), pikeman("B"))
    duel.a.acting = True
    assert [(move.action.name, move.attacks) for move in legal_moves(duel.a)] == [
        ("pike", 2),
        ("kick", 0),
        ("blast", 0),
    ]
    pay(duel.fight, duel.a, duel.a.form.actions[-1])
    assert [move.action.name for move in legal_moves(duel.a)] == ["kick"]
    assert [move.action.name for move in legal_moves(duel.a, over_budget=True)] == ["pike", "kick"]


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        ({"on": "hitt", "do": "damage += 1"}, "Did you mean 'hit'"),
        ({"on": "hit", "if": "levl > 2", "do": "damage += 1"}, "'levl' is not a name.*'level'"),
        ({"on": "hit", "if": "level = 2", "do": "damage += 1"}, "write == in place of ="),
        ({"on": "hit", "do": "damage += 1 +"}, "cannot be read"),
        ({"on": "hit", "do": "damage += 0.5"}, "whole numbers"),
        ({"on": "hit", "do": "damage += 9 ** 9"}, "which a formula cannot"),
        ({"on": "hit", "do": "damage += __import__('os')"}, "which a formula cannot"),
        ({"on": "hit", "do": "import os"}, "something that a formula cannot"),
        ({"on": "hit", "do": "damage += open('x')"}, "no function 'open'"),
        ({"on": "hit", "do": "damage += me.hp.real"}, "is nobody here"),
        ({"on": "hit", "do": "damage += 5000d6"}, "too many dice"),
        ({"on": "hit", "do": "level = 3"}, "'level' cannot be changed"),
        ({"on": "hit", "do": "hp = 3"}, "'hp' cannot be changed on 'hit'"),
        ({"on": "hit", "do": "advantge"}, "does nothing. Did you mean 'advantage'"),
        ({"on": "turn starts", "do": "amount = 0"}, "'amount' has no meaning on 'turn starts'"),
        ({"on": "hit", "do": "end"}, "belongs in a feature of a lasting effect"),
        ({"on": "hit", "spend": "ki", "do": "damage += 1"}, "no counter 'ki'"),
        ({"on": "hit", "do": "damage += steps[level]"}, "no table 'steps'"),
        ({"on": "hit", "do": {"conditions": "dazed a bit"}}, "not known here"),
        ({"on": "hit", "do": {"attack": "club"}}, "no attack 'club'"),
        ({"on": "hit", "do": {"form": "bear"}}, "no form 'bear'"),
        ({"on": "hit", "do": {"say": "{me.__class__}"}}, "which a formula cannot"),
        ({"on": "hit", "do": {"say": "{hp:>9999999}"}}, "should have only"),
        ({"on": "hit", "do": "damage += loop"}, "refers to itself"),
    ],
)
def test_a_mistake_is_named(feature, message):
    with pytest.raises(BucklerError, match=message):
        buckler.narrate(hero(feature=feature | {"name": "trick"}, formula={"loop": "loop + 1"}), hero("B"))


@pytest.mark.parametrize("run", [buckler.narrate, buckler.simulate, buckler.odds])
@pytest.mark.parametrize(
    "feature",
    [
        {"on": "hurt", "do": [{"to": "self", "heal": 1}, {"damage": 1}]},
        {"on": "hurt", "do": [{"to": "self", "heal": 1}, *[{"damage": 1}] * 9]},
        {"on": "missed, when hit", "do": [{"to": "self", "heal": 9}, {"attack": "pike"}]},
    ],
)
def test_features_that_set_each_other_off_for_ever_are_an_error(run, feature):
    twin = hero(feature=feature | {"name": "spite"}, hp=9, attack={"name": "pike", "damage": "1"})
    with pytest.raises(BucklerError, match="without end, 'spite'"):
        run(twin, twin.edited(name="Twin"))
