"""The server: who it answers, and what it never loses."""

import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress
from random import Random

import pytest
from scripted import creature
from table.seated import Seated, hero
from web.served import Served, Tab
from websockets.exceptions import ConnectionClosed

from buckler.table import Campaign

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
LAYOUT = "0"  # NiceGUI's own element
SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport="


def fighting(typed=False):
    table = Seated([hero(hp=90_000, armor="leather")], [creature("Ogre", hp=90_000)], "orc", typed=typed)
    table.do("begin")
    return table


def test_a_foreign_host_or_origin_is_refused_on_pages_and_on_the_websocket(home):
    fighting()
    with Served(home) as served:
        port = served.addresses.port
        doors = [
            ("/", {}, 200),
            ("/players", {}, 200),
            (SOCKET + "polling", {}, 200),
            (SOCKET + "websocket", UPGRADE, 101),
        ]
        ours = [{}, {"Origin": served.url}, {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}]
        foreign = [
            {"Host": f"other.invalid:{port}"},
            {"Host": f"other.invalid:{port}", "Origin": f"http://other.invalid:{port}"},
            {"Origin": "http://other.invalid"},
            {"Origin": "http://127.0.0.1"},
            {"Origin": "null"},
        ]
        for path, needed, welcome in doors:
            assert {served.get(path, **needed, **headers).status for headers in ours} == {welcome}
            assert {served.get(path, **needed, **headers).status for headers in foreign} == {403}
        assert served.get().getheader("X-Frame-Options") == "DENY"


def test_a_shared_table_keeps_the_game_masters_page_behind_its_secret_link(home):
    fighting()
    with Served(home, share=True) as served:
        wrong = {"Cookie": f"buckler-{served.addresses.port}=guess"}
        for path in ("/", "/?key=", "/?key=guess", "/?key=%C3%A9", "/players/", "/docs", "/_nicegui/client/x/upload/1"):
            assert served.get(path).status == served.get(path, **wrong).status == 403
        welcome = served.get(served.addresses.master.removeprefix(served.url))
        assert (welcome.status, welcome.getheader("Location")) == (303, "/")
        assert "HttpOnly" in welcome.getheader("Set-Cookie")
        master, players = Tab(served, Cookie=welcome.getheader("Set-Cookie").split(";")[0]), Tab(served, "/players")
        assert master.act("next") == ""
        while players.view["turn"] != master.view["turn"]:
            players.receive()
        sent = json.dumps(players.elements) + served.get("/players").text
        assert served.addresses.secret not in sent
        assert master.client not in sent
        assert not [key for key, element in players.elements.items() if element.get("events") and key != LAYOUT]


def test_an_action_sent_twice_or_from_an_old_tab_is_done_once(home):
    table = fighting()
    with Served(home) as served:
        one, other = Tab(served), Tab(served)
        for tab in (one, one, other):
            tab.send("hurt", targets=[table.id("Ogre")], amount=10)
        refusals = sorted([one.answered(), one.answered(), other.answered()])
        assert [bool(each) for each in refusals] == [False, True, True]
        assert one.view == other.view
        assert other.view["seats"][1]["hp"] == 89_990


def test_two_servers_on_one_campaign_follow_each_other(home):
    table = fighting()
    with Served(home) as first, Served(home) as second:
        one, other = Tab(first), Tab(second)
        assert one.act("hurt", targets=[table.id("Ogre")], amount=10) == ""
        while other.view != one.view:
            other.receive()
        assert other.act("hurt", targets=[table.id("Ogre")], amount=10) == ""
        assert other.view["seats"][1]["hp"] == 89_980


def test_a_last_campaign_that_will_not_open_is_reported_and_left_alone(home):
    (campaign := fighting().campaign).close()
    campaign.path.write_bytes(half := campaign.path.read_bytes()[:5000])
    with Served(home) as served:
        assert "Your last campaign will not open" in served.get().text
    assert campaign.path.read_bytes() == half


@pytest.mark.slow
def test_no_acknowledged_entry_is_lost_to_fifty_kills(home):
    table, chance = fighting(typed=True), Random(1)
    path, attack = table.campaign.path, {"who": table.id("Ogre"), "targets": [table.id("Aldric")]}
    table.campaign.close()
    mid_attack = 0

    def step(tab):
        return tab.act("answer") if tab.view["prompt"] else tab.act("use", **attack)

    for _ in range(50):
        with Served(home) as served:
            tab = Tab(served)
            assert not step(tab)  # so that a slow machine moves on too
            killer = threading.Timer(chance.uniform(0.01, 0.15), served.process.kill)
            killer.start()
            with suppress(ConnectionClosed):
                while True:
                    assert not step(tab)
            killer.join()
        with closing(Campaign.open(path)) as campaign:
            assert campaign.store.database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            unacknowledged = campaign.revision - int(tab.view["mark"].split("/")[1])
            assert unacknowledged in (0, 1)
            shown = campaign.store.lines(campaign.head.number - unacknowledged)
            assert [list(line) for _, lines in shown for line in lines][-len(tab.view["log"]) :] == tab.view["log"]
            mid_attack += bool(campaign.scene.pending)
    assert mid_attack > 5


def test_the_command_prints_its_address_and_leaves_no_files(home, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    (folder := tmp_path / "work").mkdir()
    command = [sys.executable, "-m", "buckler", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            served = Served.__new__(Served)
            served.host = re.search(r"http://(127\.0\.0\.1:\d+)/", process.stdout.readline())[1]
            assert "Add creatures" in served.get().text
        finally:
            process.terminate()
    assert not list(folder.iterdir())
    assert len(list(home.glob("campaigns/*.buckler"))) == 1


def test_a_shared_table_announces_a_code_for_the_players_and_not_for_the_secret(capsys, monkeypatch):
    import segno

    from buckler.cli.serve import announce
    from buckler.web.server import Addresses

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    segno.make_qr("http://192.0.2.7:8420/join?code=come").terminal(compact=True)
    code = capsys.readouterr().out
    announce(Addresses(8420, "hush", ("192.0.2.7",), "come"))
    said = capsys.readouterr().out
    assert code in said
    assert "http://127.0.0.1:8420/?key=hush" in said


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(cli):
    from buckler.web.server import listen

    with listen(0) as taken:
        address, port = taken.getsockname()
        code, _, message = cli("serve", "--port", port)
    assert (address, taken.family, code) == ("127.0.0.1", socket.AF_INET, 2)
    assert f"port {port} is taken" in message
