"""A damaged campaign costs what was damaged, and no more."""

import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler.errors import BucklerError
from buckler.table import Campaign, backups, discard, import_campaign, open_campaign
from buckler.table.campaign_files import past_damage
from buckler.table.store import Damaged
from buckler.table.views import master_view

ENTRIES = 65


def played(backed_up=False):
    """A closed campaign, in which each entry after the first six takes a hit point from the ogre."""
    table = Seated([hero()], [creature("Ogre", hp=1000)])
    while table.campaign.head.number < ENTRIES:
        table.do("hurt", targets=["Ogre"], amount=1)
    table.campaign.close()
    if not backed_up:
        shutil.rmtree(backups.folder_of(table.campaign.path))
    return table.campaign.path


def stored(path, query, *values):
    with closing(sqlite3.connect(path)) as database:
        (value,) = database.execute(query, values).fetchone()
    return value if isinstance(value, bytes) else value.encode()


def flip(path, part, within=-20):
    data = bytearray(path.read_bytes())
    data[data.rindex(part) + within % len(part)] ^= 1
    path.write_bytes(data)
    return bytes(data)


def flip_entry(path, number, column="scene"):
    return flip(path, stored(path, f"SELECT {column} FROM entries WHERE number = ?", number))


def ogre_hp(campaign):
    return campaign.live[campaign.scene.seats[1].id].hp


@pytest.mark.parametrize("column", ["scene", "lines"])
def test_a_bad_last_entry_opens_at_the_one_before_and_the_file_is_kept(column):
    damaged = flip_entry(path := played(), ENTRIES, column)
    for campaign, said in (open_campaign(path), (Campaign.open(copy := import_campaign(damaged, "x")), None)):
        assert (campaign.head.number, ogre_hp(campaign)) == (64, 1000 - 58)
        assert "Play now ends at entry 64: the last entry, 65, could not be read." in (said or past_damage(copy)[0])
    assert [each.read_bytes() for each in path.parent.glob("damaged/*.buckler")] == [damaged]
    assert not open_campaign(path).damage


def test_a_file_cut_short_keeps_all_that_is_left():
    (path := played()).write_bytes(path.read_bytes()[:-4096])
    campaign, said = open_campaign(path)
    assert ENTRIES - 10 < (last := campaign.head.number) < ENTRIES
    assert ogre_hp(campaign) == 1000 - (last - 6)
    assert f"Play now ends at entry {last}" in said


def test_a_bad_early_entry_costs_only_its_line_of_the_log():
    flip_entry(path := played(), 9)
    with closing(Campaign.open(path)) as unchecked, pytest.raises(Damaged):
        unchecked.exported()
    campaign, said = open_campaign(path)
    assert (campaign.head.number, ogre_hp(campaign)) == (ENTRIES, 1000 - 59)
    assert "The log of entry 9 is lost" in said
    assert not past_damage(import_campaign(campaign.exported(), "x"))
    while campaign.undoes:
        campaign.undo()
        master_view(campaign)


def test_a_backup_makes_good_what_it_holds():
    path = played(backed_up=True)
    assert [each.name[-10:] for each in backups.backups_of(path)] == ["60.buckler", "50.buckler", "40.buckler"]
    with closing(Campaign.open(path)) as campaign:
        log = campaign.log()
    flip_entry(path, 9)
    flip(path, b'"name":"Aldric"', -3)
    campaign, said = open_campaign(path)
    assert (campaign.log(), "No entry was lost" in said) == (log, True)

    campaign.close()
    path.write_bytes(b"")
    campaign, said = open_campaign(path)
    assert (campaign.name, campaign.log()) == ("Test", log)
    campaign.close()
    assert len(list(discard(path).parent.iterdir())) == 2


@pytest.mark.parametrize(("part", "words"), [(b'"hp":1000', "has been altered"), (b'"name":"Ogre",', "is lost")])
def test_a_bad_creature_is_named_and_the_entries_are_kept(part, words):
    flip(path := played(), part, -1)
    campaign, said = open_campaign(path)
    assert f"Ogre's record {words}" in said
    assert (campaign.head.number, master_view(campaign)["seats"][1]["hp"]) == (ENTRIES, 1000 - 59)
    assert not open_campaign(path).damage


def test_on_a_full_disk_it_is_read_but_left_as_it_was():
    damaged = flip_entry(path := played(), ENTRIES)
    (path.parent / "damaged").touch()  # so that nothing can be kept there
    campaign, said = open_campaign(path)
    assert "can only be read and exported" in said
    assert Campaign.open(import_campaign(campaign.exported(), "x")).head.number == 64
    with pytest.raises(BucklerError, match="Nothing was changed"):
        campaign.undo()
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("sample", ["format-1.buckler", "format-2.buckler"])
@pytest.mark.parametrize("seed", range(12))
def test_any_one_fault_leaves_a_campaign_that_plays_and_exports(sample, seed, tmp_path):
    data, chance = bytearray((Path(__file__).parent / sample).read_bytes()), Random(seed)
    if seed % 3:
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    else:
        page = 4096 * (seed // 3 + 1 if sample == "format-1.buckler" else chance.randrange(len(data) // 4096))
        data[page : page + 4096] = bytes(4096)
    (path := tmp_path / "keep.buckler").write_bytes(data)
    campaign, _ = open_campaign(path)
    assert campaign.head.number > 20
    assert not past_damage(import_campaign(campaign.exported(), "x"))
    while campaign.undoes:
        master_view(campaign)
        campaign.undo()


def test_no_action_waits_for_a_backup_but_closing_does(monkeypatch):
    table, disk_is_free = Seated([hero()], [creature("Ogre", hp=1000)]), threading.Event()
    write = backups.write_atomically
    monkeypatch.setattr(backups, "write_atomically", lambda *given: disk_is_free.wait(30) and write(*given))
    while table.campaign.head.number <= backups.EVERY:
        table.do("hurt", targets=["Ogre"], amount=1)
    assert not backups.backups_of(table.campaign.path)
    disk_is_free.set()
    table.campaign.close()
    (backup,) = backups.backups_of(table.campaign.path)
    with closing(Campaign.open(backup)) as copy:
        assert copy.head.number == backups.EVERY
