"""A real server on loopback, and a client that speaks to it as the board does."""

import json
import multiprocessing
import os
import re
from functools import partial
from http.client import HTTPConnection
from random import Random
from urllib.parse import urlencode

from websockets.sync.client import connect

PATIENCE = 180  # seconds: only a failing test waits this long
NETWORK = "127.0.0.2"  # all that the app's switch is given to share on

# A fork server starts each with its imports done, which is most of the time that a start takes.
_FORKS = "forkserver" in multiprocessing.get_all_start_methods()
PROCESSES = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
if _FORKS:
    PROCESSES.set_forkserver_preload(["buckler.web.pages", "uvicorn"])


def _serve(home, share, as_app, pipe, environment):
    from buckler.table import campaign
    from buckler.web import server

    campaign.Random = partial(Random, 1)
    os.environ.update(environment, BUCKLER_HOME=str(home))  # a fork server has only the first test's
    os.environ.pop("PYTEST_CURRENT_TEST", None)  # NiceGUI behaves differently under it
    if as_app:
        server.network_addresses = lambda: (NETWORK,)
    server.serve(server.listen(0), share, pipe.send, as_app=as_app)


class Served:
    """It listens on loopback alone, even when it is to behave as if shared."""

    def __init__(self, home, share=False, as_app=False):
        ours, theirs = PROCESSES.Pipe()
        self.process = PROCESSES.Process(target=_serve, args=(home, share, as_app, theirs, dict(os.environ)))
        self.process.start()
        theirs.close()
        self.addresses = ours.recv()
        self.host = f"127.0.0.1:{self.addresses.port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.join(10)
        self.process.kill()

    def get(self, path="/", **headers):
        """The response, with its text."""
        connection = HTTPConnection(self.host, timeout=PATIENCE)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.cookie = {"Cookie": response.getheader("Set-Cookie", "").split(";")[0]}
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def master(self):
        """Of a shared table."""
        return Tab(self, "/?tab=Fight", **self.get(self.addresses.master.removeprefix(self.url)).cookie)

    def phone(self, who=None):
        """One that has scanned the code, and taken a character."""
        cookie = self.get(f"/join?code={self.addresses.invitation}").cookie
        tab = Tab(self, "/play", **cookie)
        tab.cookie = cookie
        assert who is None or not tab.act("take", who=who)
        return tab


class Tab:
    """A page's websocket, without a browser."""

    def __init__(self, served, path="/", **headers):
        page = served.get(path, **headers).text
        self.client = re.search(r"client_id\W+([0-9a-f-]{36})", page)[1]
        self.elements = json.loads(re.search(r"String\.raw`(.*?)`\)", page, re.DOTALL)[1])
        self.id = next(key for key, element in self.elements.items() if "shown" in element.get("props", {}))
        query = {"client_id": self.client, "tab_id": self.client, "document_id": self.client, "next_message_id": 0}
        query |= {"implicit_handshake": "true", "EIO": 4, "transport": "websocket"}
        address = f"ws://{served.host}/_nicegui_ws/socket.io/?{urlencode(query)}"
        waits = {"open_timeout": PATIENCE, "ping_interval": None, "close_timeout": 0.1}
        self.socket = connect(address, proxy=None, max_size=None, **waits).__enter__()
        self.socket.recv(PATIENCE)
        self.socket.send("40")
        while not self.socket.recv(PATIENCE).startswith("40"):
            pass

    @property
    def view(self):
        return json.loads(self.elements[self.id]["props"]["shown"])

    def send(self, do, mark=None, **fields):
        listener = next(each["listener_id"] for each in self.elements[self.id]["events"] if each["type"] == "act")
        action = json.dumps({"do": do, "mark": mark or self.view["mark"], **fields})
        event = {"id": int(self.id), "client_id": self.client, "listener_id": listener, "args": [action]}
        self.socket.send("42" + json.dumps(["event", event]))

    def receive(self):
        """One message, as its kind and its contents."""
        while not (message := self.socket.recv(PATIENCE)).startswith("42"):
            if message == "2":
                self.socket.send("3")
        kind, body = json.loads(message[2:])
        if kind == "update":
            self.elements |= {key: element for key, element in body.items() if isinstance(element, dict)}
        return kind, body

    def catch_up(self, other):
        mark = other.view["mark"]
        while self.view["mark"] != mark:
            self.receive()
        return self.view

    def receive_until(self, test):
        while not test():
            self.receive()

    def answered(self):
        """Wait for the server's word on an action: its refusal, or "" if it was done."""
        while True:
            kind, body = self.receive()
            if kind == "run_javascript" and (found := re.search(r'"answered", (\[.*\])\)', body["code"])):
                return json.loads(found[1])[0]

    def act(self, do, **fields):
        self.send(do, **fields)
        return self.answered()


def next_move(view, chance):
    """What a player with real dice would send next, if anything."""
    if prompt := view["prompt"]:
        text = (
            prompt["options"][0]["name"] if prompt["options"] else chance.randint(prompt["lowest"], prompt["highest"])
        )
        return {"do": "answer", "who": view["who"], "text": str(text)}
    if view["moves"] and (move := view["moves"][0])["open"]:
        strike, reached = next(iter(move["reaches"].items()))
        return {
            "do": "use",
            "who": view["who"],
            "move": move["name"],
            "strike": strike,
            "targets": [chance.choice(reached)],
        }
    return {"do": "next", "who": view["who"]} if view["steps"] else None
