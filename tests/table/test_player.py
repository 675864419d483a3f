"""What one player may do, and is told."""

import json
from random import Random

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.rulesets import SYSTEM_NAMES
from buckler.table import Stale
from buckler.table.player import Refused, act_as, own_view
from buckler.table.views import players_view

ANN, BO, OGRE, LURKER = 1, 2, 3, 4
BLESS = {"name": "bless", "bonus_die": 4, "targets": 2, "rounds": 10}


def on_phones(party, foes, rules="orc", **more):
    table = Seated(party, foes, rules, **more)
    table.campaign.own_dice = {seat.id: True for seat in table.scene.side("party")}
    return table


@pytest.fixture
def table():
    party = [hero("Ann", action=[BLESS]), hero("Bo", action=[BLESS])]
    table = on_phones(party, [creature("Ogre", hp=500), creature("Lurker")])
    table.do("disguise", targets=["Lurker"], hidden=True)
    table.do("begin")
    return table


def act(table, me, do, seen=None, **fields):
    act_as(table.campaign, me, {"do": do, "who": me, **fields}, seen or table.campaign.revision)


def strike(table, me, target=OGRE, **more):
    act(
        table,
        me,
        "use",
        move=own_view(table.campaign, ANN)["moves"][0]["name"],
        strike="sword",
        targets=[target],
        **more,
    )


def refused(table, doing, error=Refused):
    revision = table.campaign.revision
    with pytest.raises(error) as raised:
        doing()
    assert table.campaign.revision == revision
    return str(raised.value)


def test_a_player_cannot_act_or_answer_for_another(table):
    refused(table, lambda: act(table, BO, "next", who=ANN))
    refused(table, lambda: strike(table, BO, who=ANN))
    strike(table, ANN)
    refused(table, lambda: act(table, BO, "answer", text="1", who=ANN))
    refused(table, lambda: act(table, BO, "answer", text="1"), Stale)
    refused(table, lambda: act(table, BO, "cancel"))
    assert own_view(table.campaign, BO)["prompt"] is None


def test_a_player_cannot_act_out_of_turn(table):
    for doing in (lambda: strike(table, BO), lambda: act(table, BO, "next"), lambda: act(table, BO, "delay")):
        assert refused(table, doing) == "It is not your turn."
    act(table, ANN, "next")
    refused(table, lambda: act(table, ANN, "next"))
    table.do("end")
    refused(table, lambda: act(table, BO, "use", move="bless", targets=[BO]))


@pytest.mark.parametrize(
    "given",
    [
        {"do": "undo"}, {"do": "end"}, {"do": "play"}, {"do": "heal", "targets": [ANN], "amount": 9},
        {"do": "overrule", "figures": {"hit points": 1}}, {"do": "delay", "after": LURKER},
        {"do": "use", "move": "bless", "targets": [ANN], "bonus": 5}, {"do": "use", "move": "bless", "targets": []},
        {"do": "use", "move": "bless", "targets": [OGRE]}, {"do": "use", "move": "bless", "targets": [ANN, BO, ANN]},
        {"do": "use", "move": "wish", "targets": [ANN]}, {"do": "answer", "rest": True}, {"do": ["next"]}, {},
    ],
)  # fmt: skip
def test_even_on_its_turn_a_player_has_none_of_the_game_masters_powers(table, given):
    refused(table, lambda: act_as(table.campaign, ANN, {"who": ANN, **given}, table.campaign.revision))


def test_a_player_has_one_action_and_cannot_take_back_a_roll(table):
    strike(table, ANN)
    act(table, ANN, "cancel")
    strike(table, ANN)
    assert "cannot show 21" in refused(table, lambda: act(table, ANN, "answer", text="21"))
    act(table, ANN, "answer", text="20")
    refused(table, lambda: act(table, ANN, "cancel"))
    refused(table, lambda: act(table, ANN, "next"))
    act(table, ANN, "answer")
    assert own_view(table.campaign, ANN)["rolled"][0] == "attack d20 [20] + 5 = 25"
    refused(table, lambda: strike(table, ANN))
    refused(table, lambda: act(table, ANN, "use", move="bless", targets=[ANN]))


def test_a_repeated_tap_does_nothing_more(table):
    seen = table.campaign.revision
    act(table, ANN, "next", seen)
    table.turns(3)
    assert table.turn == "Ann"
    refused(table, lambda: act(table, ANN, "next", seen), Stale)


def test_a_hidden_foe_cannot_be_told_from_one_that_is_not_there(table):
    assert refused(table, lambda: strike(table, ANN, LURKER)) == refused(table, lambda: strike(table, ANN, 99))
    view = own_view(table.campaign, ANN)
    assert view["moves"][0]["reaches"] == {"sword": [OGRE]}
    assert "Lurker" not in json.dumps(view)


def test_a_player_who_leaves_the_dice_to_buckler_still_chooses_a_defence(table):
    table.do("dice", side="party", typed=["defences"])
    table.campaign.own_dice[BO] = False
    while not table.asked:
        table.attack("Ogre", "Bo")
    act(table, BO, "answer", text="parry")
    assert not table.asked
    assert own_view(table.campaign, BO)["rolled"][0].startswith("defence d20 [")


def told(table, who=ANN):
    return own_view(table.campaign, who), players_view(table.campaign)


def test_foes_that_differ_only_in_figures_look_the_same_on_a_phone():
    second_chance = {"name": "luck", "on": ["would miss", "would fail save"], "usually": "1", "do": ["margin += 1"]}

    def evening(hp, ac, bonus, dc):
        bite = {"name": "bite", "bonus": bonus, "damage": "1d4", "rider": [{"save": "con", "dc": dc, "damage": "2"}]}
        foe = creature("Beast", hp=hp, ac=ac, attack=[bite])
        table = on_phones([hero(feature=[second_chance])], [foe], "classic", typed=True)
        table.do("begin")
        views = [told(table)]
        for who, target, *answers in [("Aldric", "Beast", "2", "no"), ("Beast", "Aldric", "18", "2", "1", "no")]:
            table.attack(who, target)
            for answer in answers:
                views.append(told(table))
                table.campaign.answer(answer)
        return [*views, told(table)]

    assert evening(50, 12, 3, 11) == evening(99, 17, 9, 16)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_a_players_own_roll_gives_no_armor_away(rules):
    def attack(**keys):
        table = on_phones([hero()], [creature("Guard", **keys)], rules)
        table.do("begin")
        while table.asked:
            table.campaign.answer()
        strike(table, ANN, 2)
        asked = own_view(table.campaign, ANN)["prompt"]
        act(table, ANN, "answer", text="10")
        return asked, own_view(table.campaign, ANN)["rolled"][0]

    assert attack(armor="leather") == attack(armor="chain mail", dex=14, hit_dice=9)


def test_a_rest_says_what_a_hit_die_would_do_though_the_next_foes_are_seated(table):
    table.do("end")
    table.add("foes", creature("Lurker"))
    table.do("hurt", targets=["Ann"], amount=20)
    table.do("rest", length="short")
    assert own_view(table.campaign, ANN)["prompt"]["reason"].startswith("10 of 30 hp")


def test_a_reaction_is_offered_with_how_near_the_blow_was():
    ward = {"name": "ward", "on": "would be hit", "spend": "reaction", "do": ["margin -= 5"]}
    ogre = creature("Ogre", attack=[{"name": "club", "bonus": 4, "damage": "1"}])
    table = on_phones([hero(ac=14, feature=[ward])], [ogre], "classic", typed=True)
    table.do("begin")
    table.attack("Ogre", "Aldric")
    table.campaign.answer("12")
    assert "succeeds by 2" in own_view(table.campaign, ANN)["prompt"]["reason"]
    act(table, ANN, "answer", text="yes", always=True)
    assert (table["Aldric"].hp, own_view(table.campaign, ANN)["standing"]) == (30, {"ward": "always"})
    act(table, ANN, "ask", name="ward")
    assert own_view(table.campaign, ANN)["standing"] == {}


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_players_can_take_all_that_is_offered_and_never_learn_a_disguised_name(rules):
    foes, chance = library.read_side(["troll", "basilisk", "young red dragon", "goblin"]), Random(rules)
    party = [each.edited(hp=300) for each in library.find("party-10")]
    table = on_phones(party, [each.edited(hp=900) for each in foes], rules, order="individual")
    table.do("disguise", targets=["Troll"], alias="Tall thing")
    table.do("disguise", targets=["Goblin"], hidden=True)
    table.do("begin")
    used = 0
    for _ in range(120):
        views = [own_view(table.campaign, who) for who in table.campaign.own_dice]
        assert "Troll" not in (sent := json.dumps([views, players_view(table.campaign)]))
        assert "Goblin" not in sent
        if asked := [view for view in views if view["prompt"]]:
            view = chance.choice(asked)
            act(table, view["who"], "answer", text=chance.choice([*(o["name"] for o in view["prompt"]["options"]), ""]))
        elif view := next((view for view in views if view["steps"]), None):
            ways = [(m, *way) for m in view["moves"] if m["open"] for way in m["reaches"].items() if way[1]]
            if ways and chance.random() < 0.8:
                move, name, reached = chance.choice(ways)
                targets = chance.sample(reached, min(move["most"], len(reached), 3))
                act(table, view["who"], "use", move=move["name"], strike=name or None, targets=targets)
                used += 1
            else:
                act(table, view["who"], chance.choice(view["steps"]))
        else:
            table.do("next" if table.turn == "Goblin" else "play")
    assert used > 5


def test_a_player_aims_at_no_more_than_the_move_reaches_and_rolls_even_a_hopeless_save():
    caster = hero(slots=[1, 0, 1], spells=["bane", "fireball"])
    doom = {"name": "doom", "damage": "1", "save": "wis", "dc": 40}
    table = Seated([caster], [creature("Orc", action=[doom])] * 12)
    table.do("begin")
    most = {move["name"]: move["most"] for move in own_view(table.campaign, 1)["moves"]}
    assert (most["bane"], most["fireball"]) == (3, 8)
    with pytest.raises(Refused, match="cannot aim"):
        act_as(
            table.campaign, 1, {"do": "use", "who": 1, "move": "bane", "targets": [2, 3, 4, 5]}, table.campaign.revision
        )
    table.campaign.own_dice = {1: True}
    table.attack("Orc #1", "Aldric", move="doom")
    assert table.asked == "Aldric, save 1d20"


def test_a_reaction_is_rolled_by_whoever_chose_it_with_its_own_bonus():
    caster = {"slots": [0, 0, 1, 0, 1], "spells": ["counterspell", "cone of cold"]}
    table = on_phones(
        [hero("Ann", int=14, hp=500, **caster)], [creature("Mage", int=20, **caster)], "classic", typed=True
    )
    table.do("begin")
    for caster, other in (("Mage", "Ann"), ("Ann", "Mage")):
        table.do("standing", targets=[other], question="counterspell", option="level 3 slot")
        table.attack(caster, other, move="cone of cold")
        assert table.asked == f"{other}, counterspell 1d20"
        assert table.scene.pending.prompt.bonus == {"Ann": 2, "Mage": 5}[other]
        table.campaign.cancel()


def test_a_phone_is_told_how_narrowly_a_blow_hits_when_it_may_cast_shield():
    table = on_phones([hero("Ann", ac=12, slots=[1], spells=["shield"])], [creature("Ogre")], "classic", typed=True)
    table.do("begin")
    table.attack("Ogre", "Ann")
    table.campaign.answer("=14")
    prompt = own_view(table.campaign, ANN)["prompt"]
    assert (prompt["title"], prompt["reason"]) == ("Ann: shield?", "Ann against Ogre, where the roll succeeds by 2")
    assert prompt["meaning"].startswith("It is cast on being hit")


def test_a_question_does_not_name_a_disguised_foes_hold():
    table = on_phones([hero("Ann")], library.find("mimic"), "classic")
    table.do("disguise", targets=["Mimic"], alias="Chest")
    table.do("begin")
    table.attack("Mimic", "Ann", move="pseudopod", hit_for=1)
    table.turns(2)
    assert table.asked == "Ann, pseudopod"
    assert "pseudopod" not in json.dumps([players_view(table.campaign), own_view(table.campaign, ANN)])
    act(table, ANN, "answer", text="no", always=True)
    assert own_view(table.campaign, ANN)["standing"] == {"something": "never"}
    act(table, ANN, "ask", name="something")
    assert own_view(table.campaign, ANN)["standing"] == {}
