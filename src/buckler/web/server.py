"""Listening, and running the pages."""

import errno
import gc
import secrets
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import TYPE_CHECKING, Literal

from buckler.errors import BucklerError
from buckler.files import reason_of
from buckler.rulesets import RuleSet
from buckler.web.guard import JOIN, LOOPBACK, PLAYERS, Guard

if TYPE_CHECKING:
    import uvicorn

FAVICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="16" cy="16" r="14" fill="#8f2d24"
stroke="#e0ae52" stroke-width="3"/><circle cx="16" cy="16" r="5" fill="#e0ae52"/></svg>"""


@dataclass(frozen=True)
class Addresses:
    port: int
    secret: str | None = None  # set when the table is shared, or may come to be
    network: tuple[str, ...] = ()  # this computer's addresses, the likeliest first
    invitation: str = ""  # the players' code, as it is at the start

    @property
    def master(self) -> str:
        return self.master_at(LOOPBACK[0])

    def master_at(self, name: str) -> str:
        return f"http://{name}:{self.port}/" + (f"?key={self.secret}" if self.secret else "")

    @property
    def players(self) -> list[str]:
        return [f"http://{name}:{self.port}{PLAYERS}" for name in self.network or LOOPBACK[:1]]

    def joining(self, code: str) -> list[str]:
        return [f"{each.removesuffix(PLAYERS)}{JOIN}?code={code}" for each in self.players]


def network_addresses() -> tuple[str, ...]:
    import ifaddr

    found = [IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [each for each in found if not (each.is_loopback or each.is_link_local)]
    homely = {192: 0, 10: 1}  # 172 is more often a virtual machine's
    return tuple(map(str, sorted(usable, key=lambda each: (not each.is_private, homely.get(each.packed[0], 2)))))


def listen(port: int, everywhere: bool = False) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        return socket.create_server(("" if everywhere else LOOPBACK[0], port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BucklerError(
                f"port {port} is taken. If Buckler is already running, open http://{LOOPBACK[0]}:{port}/ . "
                f"If not, try --port {port % 65535 + 1}."
            ) from None
        raise BucklerError(f"cannot listen on port {port}: {reason_of(error)}. Try another --port.") from None


def runner(guard: Guard, lifespan: Literal["auto", "off"] = "auto") -> "uvicorn.Server":
    import uvicorn

    config = uvicorn.Config(
        guard,
        lifespan=lifespan,
        log_level="warning",
        proxy_headers=False,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def serve(
    listener: socket.socket,
    share: bool,
    on_ready: Callable[[Addresses], object],
    rules: RuleSet | None = None,
    as_app: bool = False,
) -> None:
    """Until Ctrl-C. A campaign in which nothing has happened starts with `rules`.

    `as_app` lets the page share it and quit it. That page needs the secret even before it is shared.
    """
    import nicegui
    from fastapi import FastAPI

    from buckler.table.scene import Rules
    from buckler.web.controls import Controls
    from buckler.web.open_campaign import OpenCampaign
    from buckler.web.pages import add_pages

    port = listener.getsockname()[1]
    current, addresses = OpenCampaign(share), Addresses(port)
    if share or as_app:
        network = network_addresses() if share else ()
        addresses = Addresses(port, secrets.token_urlsafe(18), network, current.phones.code)
    if rules and not current.campaign.head.tip:
        current.do("rules", rules=Rules.of(rules))
    app = FastAPI(openapi_url=None)
    guard = Guard(app, LOOPBACK + addresses.network, port, addresses.secret, f"/_nicegui/{nicegui.__version__}/")
    own = runner(guard)
    add_pages(current, addresses, Controls(current, addresses, guard, own) if as_app else None)
    nicegui.app.on_startup(lambda: on_ready(addresses))
    nicegui.ui.run_with(
        app,
        title="Buckler",
        favicon=FAVICON,
        dark=None,
        language="en-US",
        reconnect_timeout=30,
        show_welcome_message=False,
    )
    sys.setswitchinterval(0.001)  # so that the table stays brisk while a thread compiles or solves
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    gc.freeze()  # a full collection of all that has been imported would be a visible pause
    with suppress(KeyboardInterrupt):
        own.run([listener])
