"""What the app adds to the page: the switch for sharing, and quitting. A second loopback address plays the network."""

import socket
from copy import copy

import pytest
from playwright.sync_api import expect
from table.seated import Seated, hero
from web.served import NETWORK, PATIENCE, Tab
from web.using import button
from websockets.exceptions import ConnectionClosed


def is_listening(address, port):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def flip(page):
    page.get_by_role("switch").click()


def code_on(page):
    return page.locator(".invitation").inner_text().rpartition("=")[2]


@pytest.fixture
def page(visit):
    Seated([hero()], [], "orc")
    return visit(as_app=True)


@pytest.fixture
def outside(page):
    """The same server, as the network sees it."""
    try:
        socket.create_server((NETWORK, 0)).close()
    except OSError:
        pytest.skip("this system has only one loopback address")
    served = copy(page.served)
    served.host = f"{NETWORK}:{served.addresses.port}"
    button(page, "Players' view").click()
    return served


def test_the_switch_opens_the_network_behind_the_guard_and_shuts_it_again(page, outside):
    inside, port = page.served, page.served.addresses.port
    assert not is_listening(NETWORK, port)
    assert inside.get("/").status == inside.get("/players", Host=outside.host).status == 403
    assert not inside.get(f"/join?code={inside.addresses.invitation}").getheader("Set-Cookie")

    flip(page)
    expect(page.locator(".invitation")).to_contain_text(f"http://{outside.host}/join?code=")
    code = code_on(page)
    assert [outside.get(path).status for path in ("/", "/?key=guess", "/players")] == [403, 403, 200]
    assert outside.get("/players", Origin="http://other.invalid").status == 403
    assert outside.get("/players", Host=f"other.invalid:{port}").status == 403
    assert not outside.get("/join?code=guess").getheader("Set-Cookie")
    cookie, idle = (outside.get(f"/join?code={code}").cookie for _ in range(2))
    phone, near = Tab(outside, "/play", **cookie), Tab(inside, "/play", **cookie)
    assert Tab(outside, "/play").act("take", who=1)
    assert not phone.act("take", who=1)
    assert outside.get("/", **cookie).status == 403
    expect(page.locator(".place")).to_contain_text("on a phone")

    flip(page)
    with pytest.raises(ConnectionClosed):
        phone.receive_until(lambda: False)
    assert not is_listening(NETWORK, port)
    assert near.act("dice", own=False) == "This phone has no character."
    assert list(near.view) == ["mark"]

    flip(page)
    expect(page.locator(".place")).to_contain_text("on a phone")
    assert not outside.get(f"/join?code={code}").getheader("Set-Cookie")
    assert list(Tab(outside, "/play", **idle).view) == ["mark"]
    assert Tab(outside, "/play", **cookie).view["who"] == 1


def test_a_switch_that_cannot_listen_says_why_and_stays_off(page, outside):
    with socket.create_server((NETWORK, outside.addresses.port)):
        flip(page)
        expect(page.get_by_text("The table cannot be shared")).to_be_visible()
    expect(page.get_by_role("switch")).not_to_be_checked()
    expect(page.locator(".invitation")).to_have_count(0)


def test_quitting_while_shared_tells_every_page_and_ends_the_program(page, outside, visit):
    players = visit("/players")
    flip(page)
    code_on(page)
    button(page, "Close").click()
    button(page, "Quit Buckler").click()
    button(page, "Quit").click()
    for each in (page, players):
        expect(each.locator("body")).to_contain_text("Buckler has quit")
    page.served.process.join(PATIENCE)
    assert page.served.process.exitcode == 0


def test_an_empty_table_is_one_click_from_a_defence_roll(visit):
    page = visit()
    expect(button(page, "Quit Buckler")).to_have_count(0)
    button(page, "Try a sample fight").click()
    expect(page.locator(".prompt .headline")).to_contain_text("Fighter 3")
    expect(page.locator(".log")).not_to_contain_text("17")
    page.locator("#dice").fill("17")
    page.locator("#dice").press("Enter")
    expect(page.locator(".log")).to_contain_text("17")
    page.get_by_role("tab", name="Prepare").click()
    expect(button(page, "Back to the fight")).to_be_visible()
    expect(button(page, "Try a sample fight")).to_have_count(0)
    page.get_by_role("tab", name="Campaign").click()
    expect(page.get_by_text("My campaign")).to_be_visible()
