"""Campaigns on disk, and as files that people pass around."""

import shutil
import sqlite3
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import creature
from table.seated import Seated, hero

from buckler.errors import BucklerError
from buckler.table import Campaign, Stale, campaigns, discard, import_campaign, new_campaign, open_campaign
from buckler.table.campaign_files import past_damage
from buckler.table.commands import Remark
from buckler.table.store import Store, blank
from buckler.table.transcript import as_markdown
from buckler.table.views import master_view, players_view

SAMPLES = sorted(Path(__file__).parent.glob("format-*.buckler"))  # never rewrite one: a new format adds a new one


def mid_attack():
    table = Seated([hero(armor="leather")], [creature("Ogre")], "orc", typed=True)
    table.do("begin")
    table.attack("Ogre", "Aldric")
    table.campaign.answer("15")
    return table


@pytest.mark.parametrize("imported", [False, True])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_each_stored_sample_opens_and_plays_on(sample, imported, tmp_path):
    path = import_campaign(sample.read_bytes(), sample.name) if imported else Path(shutil.copy(sample, tmp_path))
    campaign, damage = open_campaign(path)
    assert not damage + "".join(past_damage(path))
    assert imported or path.read_bytes() == sample.read_bytes()
    view = master_view(campaign)
    seats = {seat["name"]: seat for seat in view["seats"]}
    assert (campaign.name, view["rules"], view["round"]) == ("The Sunken Keep", "orc", 1)
    assert (seats["Aldric"]["hp"], seats["Aldric"]["armor"]["left"]) == (19, 146)
    assert [(each["name"], each["rounds"]) for each in seats["Aldric"]["conditions"]] == [("under hymn", 10)]
    assert {each["name"]: each["left"] for each in seats["Maud"]["budgets"]}["level 1 slots"] == 1
    assert seats["Maud"]["concentrating"]
    assert list(campaign.scene.kept) == ["The crypt"]
    assert (view["prompt"]["name"], view["prompt"]["purpose"]) == ("Aldric", "defence")
    campaign.answer("block")
    campaign.answer("20")
    assert campaign.log()[-1].text == "Aldric blocks"
    systems = set()
    while campaign.undoes:
        campaign.undo()
        systems.add(master_view(campaign)["rules"])
        players_view(campaign)
    assert systems == {"classic", "orc", "weapon-class", "percentile"}
    campaign.store.check()
    assert [line.last for line in campaign.store.abandoned()] == ["A false start"] * (sample != SAMPLES[0])


def test_an_exported_campaign_comes_back_whole_beside_the_original():
    table = mid_attack()
    table.campaign.undo()
    copy = Campaign.open(import_campaign(table.campaign.exported(), "copy.buckler"))
    assert sorted(each.name for each in campaigns()) == ["Test", "Test (imported)"]
    for campaign in (copy, table.campaign):
        campaign.redo()
    assert master_view(copy) == master_view(table.campaign)


def altered(data, *statement):
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.deserialize(data)
    database.execute("PRAGMA secure_delete = ON")  # Debian's default. Elsewhere, a dropped table is salvaged.
    database.execute(*statement)
    return database.serialize()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"name,hp\n" * 100, "not a Buckler campaign"),
        (lambda data: altered(data, "PRAGMA user_version = 4"), "newer Buckler"),
        (lambda data: altered(data, "DROP TABLE entries"), "not a Buckler campaign"),
        (lambda data: altered(data, "UPDATE entries SET scene = ?", [zlib.compress(b'{"order": [7]}')]), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_adds_nothing(spoil, message):
    with pytest.raises(BucklerError, match=f"old.buckler .*{message}"):
        import_campaign(spoil(mid_attack().campaign.exported()), "old.buckler")
    assert len(campaigns()) == 1


def test_a_damaged_campaign_is_listed_with_its_trouble_and_can_be_set_aside():
    path = new_campaign("Lost")
    path.write_bytes(b"rubbish" * 1000)
    assert campaigns()[0].damaged
    assert discard(path).read_bytes() == b"rubbish" * 1000
    assert not campaigns()


def test_two_programs_never_overwrite_each_other():
    path = new_campaign("Shared")
    one, other = Campaign.open(path), Campaign.open(path)
    one.do(Remark(text="first"))
    with pytest.raises(Stale):
        other.do(Remark(text="second"))
    other.do(Remark(text="second"))
    assert [line.text for line in Campaign.open(path).log()] == ["first", "second"]


def test_cancelling_takes_back_a_whole_attack_and_a_new_entry_ends_redo():
    table = mid_attack()
    table.campaign.answer("parry")
    assert table["Aldric"].stats.parries_left == 0
    table.campaign.cancel()
    assert (table.asked, table["Aldric"].stats.parries_left, "attacks Aldric" in table.text) == (None, 1, False)
    table.do("next")
    assert table.campaign.redoes is None


def test_an_abandoned_line_comes_back_and_the_other_is_kept():
    campaign = Campaign.open(path := new_campaign("Forks"))
    for number in range(30):
        campaign.do(Remark(text=f"first {number}"))
    whole = campaign.log()
    for _ in range(20):
        campaign.undo()
    campaign.do(Remark(text="second"))
    for _ in range(5):
        campaign.undo()
    campaign.do(Remark(text="third"))

    for copy in (Campaign.open(import_campaign(campaign.exported(), "copy")), Campaign.open(path)):
        lines = copy.store.abandoned()
        assert [line[1:4] for line in lines] == [(5, "first 5", "second"), (24, "first 5", "first 29")]
        copy.bring_back(lines[1].tip)
        assert copy.log() == whole
        assert [line[1:4] for line in copy.store.abandoned()] == [(1, "first 5", "third"), (1, "first 9", "second")]
    with pytest.raises(Stale):
        campaign.bring_back(lines[0].tip)
    assert campaign.log() == whole


@given(st.lists(st.sampled_from(["do", "do", "undo", "undo", "redo", "bring back"]), max_size=30))
def test_no_sequence_of_steps_loses_an_entry(steps):
    campaign, made = Campaign(Store(blank("Any"), "Any")), {}
    for number, step in enumerate(steps):
        if step == "do":
            campaign.do(Remark(text=str(number)))
            made[str(number)] = campaign.log()
        elif step == "bring back" and (lines := campaign.store.abandoned()):
            campaign.bring_back(lines[-1].tip)
        elif getattr(campaign, f"{step}es", None):
            getattr(campaign, step)()
    while campaign.redoes:
        campaign.redo()
    logs = [campaign.log()]
    for line in campaign.store.abandoned():
        campaign.bring_back(line.tip)
        logs.append(campaign.log())
    assert all(any(log[: len(then)] == then for log in logs) for then in made.values())


def test_an_old_entry_does_not_depend_on_todays_rules(monkeypatch):
    table = Seated([hero()], [creature("Ogre")], typed=True)
    table.attack("Aldric", "Ogre", "Aldric, attack 1d20: 15", "Aldric, damage 1d8: 4")
    monkeypatch.setattr("buckler.fight.attack.hurt", None)
    table.campaign.undo()
    table.campaign.redo()
    assert table["Ogre"].hp == 23


def test_markdown_keeps_names_as_text():
    table = Seated([hero("<img src=x> *[a](b)*")], [creature("1. Ogre")], typed=True)
    table.do("begin")
    table.attack("1. Ogre", "<img src=x> *[a](b)*", "1. Ogre, attack 1d20: 15", "1. Ogre, damage 1d8: 4")
    assert as_markdown("Keep", table.campaign.log()).endswith(
        "\n## Fight 1, under classic\n\n### Round 1\n\n"
        "- 1\\. Ogre hits \\<img src=x\\> \\*[a\\](b)\\* with sword: d20 [15] + 5 = 20 against AC 10\n"
        "  - Damage 7: d8 [4] + 3\n"
        "  - \\<img src=x\\> \\*[a\\](b)\\* takes 7: 23 of 30 hp left\n"
    )
