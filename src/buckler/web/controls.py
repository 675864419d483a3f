"""What the app's page can do to its server, having no terminal: share it, and quit it."""

import asyncio
import socket
from dataclasses import replace

import uvicorn

from buckler.errors import BucklerError
from buckler.files import reason_of
from buckler.web import server
from buckler.web.guard import LOOPBACK, Guard
from buckler.web.open_campaign import OpenCampaign


class Controls:
    """Sharing is a second server behind the same guard, so while it is off nothing listens on the network."""

    def __init__(self, current: OpenCampaign, addresses: server.Addresses, guard: Guard, own: uvicorn.Server) -> None:
        self.addresses = addresses
        self._current, self._guard, self._own = current, guard, own
        self._shared: tuple[uvicorn.Server, asyncio.Task[None]] | None = None
        self._one_at_a_time = asyncio.Lock()

    async def share(self, wanted: bool) -> None:
        async with self._one_at_a_time:
            if wanted and not self._shared:
                listeners = self._listen()
                shared = server.runner(self._guard, lifespan="off")
                self._shared = shared, asyncio.create_task(shared.serve([*listeners.values()]))
                self._announce(tuple(listeners))
            elif self._shared and not wanted:
                (shared, running), self._shared = self._shared, None
                self._announce(())
                while not (shared.started or running.done()):  # or it would leave its sockets open
                    await asyncio.sleep(0.01)
                shared.should_exit = True
                await running

    def _listen(self) -> dict[str, socket.socket]:
        """At each of this computer's addresses that allows it: an unplugged adapter may still have one."""
        listeners, why = {}, "this computer is on no network. Join the players' Wi-Fi, and try again"
        for name in server.network_addresses():
            try:
                listeners[name] = socket.create_server((name, self.addresses.port))
            except OSError as error:
                why = reason_of(error)
        if not listeners:
            raise BucklerError(f"The table cannot be shared: {why}.")
        for listener in listeners.values():
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listeners

    def _announce(self, network: tuple[str, ...]) -> None:
        self.addresses = replace(self.addresses, network=network)
        self._guard.answer_at(LOOPBACK + network)
        self._current.phones.admit(bool(network))
        self._current.tell()

    async def quit(self) -> None:
        await self.share(False)
        self._own.should_exit = True
