"""`buckler import --srd`, against a server of the tests' own."""

import json

import pytest
from library.mirror import addresses, mirror

from buckler import library


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with mirror(monkeypatch) as running:
        yield running


def mine():
    return [entry.name for entry in library.search(bundled=False)]


@pytest.mark.parametrize(
    ("edition", "licence", "name", "count"),
    [
        ("5e", "Creative Commons", "Fen Newt", 2),
        ("2024", "Creative Commons", "Newt", 1),
        ("3.5", "Open Game License", "Bog Pig O", 15),
        ("old-school", "Open Game License", "Mud Rat", 1),
    ],
)
def test_each_srd_is_imported_in_one_step(cli, server, edition, licence, name, count):
    code, _, said = cli("import", "--srd", edition)
    assert (code, server.asked) == (0, addresses(edition))
    assert licence in said.split("\n")[0]
    assert f"(1 of {len(server.asked)})" in said
    assert name in mine()
    assert json.loads(cli("import", "--srd", edition, "--json")[1])["unchanged"] == count


def test_a_known_error_is_corrected_and_said(cli):
    cli("import", "--srd", "5e")
    [basilisk], [newt] = library.find("basilisk"), library.find("fen newt")
    assert (basilisk.ac, newt.ac) == (15, 12)
    assert "5e-database has 12" in basilisk.inferred["ac"]


@pytest.mark.parametrize("trouble", ["offline", "missing", "cut short", "a sign-in page"])
def test_a_failed_download_says_what_to_do_and_stores_nothing(cli, server, trouble):
    last = addresses("3.5")[-1]
    if trouble == "offline":
        server.shutdown()
        server.server_close()
    server.withheld = 10 * (trouble == "cut short")
    server.files[last] = {"missing": None, "a sign-in page": b"<p>Sign in</p>"}.get(trouble, server.files[last])
    code, _, said = cli("import", "--srd", "3.5")
    assert (code, mine()) == (2, [])
    assert "github.com/olimot/srd-v3.5-md/tree/" in said


def test_nothing_is_downloaded_unless_asked(cli, server):
    assert "Choose from: 5e, 2024, 3.5, old-school" in cli("import", "--srd", "4e")[2]
    assert cli("import")[0] == cli("import", "a.txt", "--srd", "5e")[0] == cli("show", "aboleth")[0] == 2
    assert server.asked == []


def test_the_real_files(cli, server, data):
    real = {"5e": [data / "5e-database/2014/5e-SRD-Monsters.json"]}
    real["3.5"] = [data / "srd35-markdown" / address.rpartition("/")[2] for address in addresses("3.5")]
    for (edition, paths), count in zip(real.items(), (334, 566), strict=True):
        server.files |= {address: path.read_bytes() for address, path in zip(addresses(edition), paths, strict=True)}
        assert json.loads(cli("import", "--srd", edition, "--json")[1])["added"] == count
    assert (library.find("cult fanatic")[0].hp, library.find("lizardfolk")[0].ac) == (33, 15)
    assert {attack.bonus for attack in library.find("kraken")[0].attacks} == {17}
