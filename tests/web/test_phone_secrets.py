"""Who gets a character, and keeps it."""

import json

import pytest
from scripted import creature
from table.seated import Seated, hero
from table.test_formats_2_and_3 import opened
from web.served import Served, Tab

from buckler.table import Campaign
from buckler.web import phones
from buckler.web.phones import Phones, phone_of

ANN, BO, OGRE = 1, 2, 3


def seated():
    return Seated([hero("Ann"), hero("Bo")], [creature("Ogre", hp=500)], "orc", order="individual")


def test_without_share_there_is_no_way_to_play_and_nothing_is_written(home):
    seated()
    with Served(home) as served:
        assert served.get("/play").status == served.get("/join?code=").status == 404
        assert Tab(served, "/?tab=Fight").view["phones"] == []
    assert not (home / "campaigns" / "phones").exists()


def test_only_a_phone_that_has_scanned_the_code_takes_a_character_and_only_a_free_one(home):
    seated()
    with Served(home, share=True) as served:
        for path in ("/join", "/join?code=guess", "/join?code=%C3%A9"):
            assert served.get(path).getheader("Set-Cookie") is None
        for cookie in ({}, {"Cookie": "buckler-phone=guess"}):
            stranger = Tab(served, "/play", **cookie)
            assert [*stranger.view] == ["mark"]
            assert stranger.act("take", who=ANN)
            assert stranger.act("next", who=ANN)
        ann, late = served.phone(ANN), served.phone()
        assert late.act("take", who=ANN)
        assert late.act("take", who=OGRE)
        assert ann.act("take", who=BO)
        assert served.get("/", **ann.cookie).status == 403
        assert served.addresses.invitation not in served.get("/players").text + served.get("/play", **ann.cookie).text


def test_phones_answer_at_once_each_for_itself_and_once_only(home):
    seated()
    with Served(home, share=True) as served:
        master, ann, bo = served.master(), served.phone(ANN), served.phone(BO)
        assert not master.act("begin")
        mark = ann.catch_up(master)["mark"]
        assert bo.act("answer", mark=mark, who=ANN, text="1") == "That is not your character."
        assert not bo.act("answer", mark=mark, who=BO, text="2")
        assert bo.act("answer", mark=mark, who=BO, text="20")
        assert not ann.act("answer", mark=mark, who=ANN, text="19")
        initiatives = {seat["id"]: seat["initiative"] for seat in master.catch_up(ann)["seats"]}
        assert (initiatives[ANN], initiatives[BO]) == (19, 2)


def test_a_place_outlasts_a_restart_and_its_secret_is_stored_nowhere(home):
    path = seated().campaign.path
    with Served(home, share=True) as served:
        cookie, code = served.phone(ANN).cookie, served.addresses.invitation
        assert not served.master().act("begin")
        secret = cookie["Cookie"].partition("=")[2]
        others = json.dumps([served.master().elements, served.phone(BO).elements]) + served.get("/players").text
    assert secret not in others
    assert phone_of(secret) not in others
    assert phone_of(secret).encode() not in Campaign.open(path).exported()
    stored = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())
    assert secret.encode() not in stored
    assert code.encode() not in stored
    with Served(home, share=True) as served:
        assert served.get(f"/join?code={code}").getheader("Set-Cookie") is None
        assert not Tab(served, "/play", **cookie).act("answer", who=ANN, text="7")


def holding(table, who=ANN):
    places = Phones(table.campaign)
    phone = phone_of(places.invite(places.code, None))
    places.take(phone, who)
    return places, phone


def test_a_revoked_phone_stays_out():
    places, phone = holding(table := seated())
    old = places.code
    places.revoke(ANN)
    assert places.invite(old, None) is None
    for each in (places, Phones(table.campaign)):
        assert not (each.playing or each.is_invited(phone))


def test_a_place_lapses_by_next_week_and_is_for_one_campaign(monkeypatch):
    places, _ = holding(table := seated())
    places.follow(seated().campaign)
    assert not places.playing
    assert Phones(table.campaign).playing
    monkeypatch.setattr(phones, "LASTS", 0)
    assert not Phones(table.campaign).playing


def test_a_place_follows_its_character_and_not_its_number():
    places, phone = holding(table := seated(), BO)

    def playing():
        places.follow(table.campaign)
        return places.playing.get(phone)

    table.do("overrule", who="Bo", name="Bodo")
    assert playing() == BO
    table.do("overrule", who="Bodo", name="Bodo 1")
    assert playing() == BO
    table.do("edit", targets=["Bodo 1"], creature=table.campaign.remember([hero("Bodo 2", level=9)])[0])
    assert playing() == BO
    table.do("sides", targets=["Bodo 2"])
    assert playing() is None
    table.campaign.undo()
    assert playing() == BO
    while table.scene.seats:
        table.campaign.undo()
    table.add("party", hero("Cy"), hero("Di"))
    assert (table.id("Di"), playing()) == (BO, None)


@pytest.mark.parametrize("newcomer", [hero("Wizard 1"), hero("Wizard 2", level=5)], ids=["alike", "namesake"])
def test_a_place_is_not_for_whoever_has_the_seat_after_an_undo(newcomer):
    table = Seated([], [])
    table.add("party", hero("Wizard 1"))
    places, _ = holding(table)
    table.campaign.undo()
    table.add("party", newcomer)
    places.follow(table.campaign)
    assert not places.playing
    table.campaign.bring_back(table.campaign.store.abandoned()[0].tip)
    assert [*Phones(table.campaign).playing.values()] == [ANN]


def test_a_place_outlasts_a_new_sheet_under_a_new_name():
    places, phone = holding(table := seated())
    table.do("edit", targets=["Ann"], creature=table.campaign.remember([hero("Dame Annabel", level=4)])[0])
    places.follow(table.campaign)
    assert places.playing == {phone: ANN}


def test_a_newcomer_may_be_taken_while_its_initiative_is_awaited():
    table = seated()
    table.do("begin")
    while table.asked:
        table.campaign.answer()
    table.do("dice", side="party", typed=["initiative"])
    table.add("party", hero("Cy"))
    places, phone = holding(table, table.id("Cy"))
    table.campaign.answer("12")
    places.follow(table.campaign)
    assert places.playing == {phone: table.id("Cy")}


def test_a_character_stored_without_an_identity_keeps_its_phone():
    table, _ = opened(3)
    places, phone = holding(table, who := table.id("Paladin"))
    table.campaign.cancel()
    table.do("overrule", who="Paladin", name="Sir Kay")
    places.follow(table.campaign)
    assert places.playing == {phone: who}
