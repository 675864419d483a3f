"""Who may reach which pages. It stands before everything else, the websocket included."""

import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PLAYERS, JOIN, PLAY = "/players", "/join", "/play"
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_NEEDS_LINK = "This page needs the game master's secret link, which Buckler prints, or its app opens at each click."
_HEADERS = {
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{host}",
}


class Guard:
    """With a `secret`, all but the players' pages need the cookie that `/?key=SECRET` sets.

    The websocket is open to players, but an event names the page that it is for by an id that only that page is sent.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], port: int, secret: str | None, assets: str) -> None:
        self.app, self.secret, self.cookie = app, secret, f"buckler-{port}"
        self.port, self.open_to_all = port, (assets, "/_nicegui_ws/")
        self.answer_at(names)

    def answer_at(self, names: Collection[str]) -> None:
        self.hosts = {f"{name}:{self.port}" for name in names} | (set(names) if self.port == 80 else set())

    def _knows_secret(self, given: str | None) -> bool:
        return bool(self.secret and given and secrets.compare_digest(given.encode(), self.secret.encode()))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        asked, path = HTTPConnection(scope), scope["path"]
        host = asked.headers.get("host", "").lower()
        public = path in (PLAYERS, JOIN, PLAY, "/favicon.ico") or path.startswith(self.open_to_all)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update({key: value.format(host=host) for key, value in _HEADERS.items()})
            await send(message)

        refusal, answer = "", self.app
        if host not in self.hosts or asked.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            refusal = "Buckler answers only at the address that it printed as it started."
        elif path == "/" and scope["type"] == "http" and self._knows_secret(asked.query_params.get("key")):
            answer = RedirectResponse("/", status_code=303)
            answer.set_cookie(self.cookie, self.secret or "", httponly=True, samesite="lax")
        elif self.secret and not public and not self._knows_secret(asked.cookies.get(self.cookie)):
            refusal = f"{_NEEDS_LINK} The players' view is at http://{host}{PLAYERS}"
        if not refusal:
            await answer(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)
