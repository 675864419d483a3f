"""Who gets a character, and keeps it."""

import json

from scripted import creature
from table.seated import Seated, hero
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
