"""The campaign that is open. A server has one, which all its tabs and the players' view show."""

import re
import threading
from asyncio import get_running_loop, wrap_future
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from nicegui import Client, ui

from buckler import table
from buckler.errors import BucklerError
from buckler.table import Campaign, Stale
from buckler.table.campaign_files import Opened
from buckler.table.commands import read_command
from buckler.table.store import Damaged
from buckler.table.view_types import PlayersView
from buckler.table.views import players_view
from buckler.web.phones import Phones

T = TypeVar("T")
FIRST_NAME = "My campaign"


class OpenCampaign:
    def __init__(self, share: bool = False) -> None:
        self.trouble = ""  # why the one last used will not open
        self.campaign, self.damage = self._last_used()  # and what was mended, until a page has said so
        self._watchers: list[tuple[Client, Callable[[], object]]] = []
        self.phones = Phones(self.campaign, admitted=share)
        self._players_view: PlayersView | None = None

    def _last_used(self, but: Path | None = None) -> Opened:
        for place, path in enumerate(each.path for each in table.campaigns() if each.path != but):
            try:
                return table.open_campaign(path)
            except BucklerError as error:
                self.trouble = self.trouble if place or but else str(error)
        return table.open_campaign(table.new_campaign(FIRST_NAME))

    @property
    def mark(self) -> str:
        """Names what a page is showing, so that a click on an old picture can be told from one on the present."""
        return f"{self.campaign.path and self.campaign.path.stem}/{self.campaign.revision}"

    def watch(self, refresh: Callable[[], object]) -> None:
        """Call `refresh` after every change, for as long as the present page is open."""
        self._watchers.append((ui.context.client, refresh))

    @property
    def players_view(self) -> PlayersView:
        """Made once for all the screens."""
        self._players_view = self._players_view or players_view(self.campaign)
        return self._players_view

    def tell(self) -> None:
        """Bring every page up to date."""
        self._players_view = None
        self.phones.follow(self.campaign)
        self._watchers = [(client, refresh) for client, refresh in self._watchers if not client.is_deleted]
        for client, refresh in self._watchers:
            with client:
                refresh()

    def change(self, how: Callable[[Campaign], object], mark: str | None = None) -> None:
        """With a `mark`, only if the campaign is still there."""
        if mark not in (None, self.mark):
            raise Stale
        before = self.mark
        try:
            how(self.campaign)
        except Damaged:
            self.mend()
            raise BucklerError("The campaign's file was damaged, so that was not done. Try it again.") from None
        finally:
            if self.mark != before:
                self.tell()

    def catch_up(self) -> None:
        """A second server may have the same campaign open. Any trouble is reported by the next action."""
        with suppress(BucklerError):
            self.change(Campaign.catch_up)

    def do(self, do: str, mark: str | None = None, **fields: Any) -> None:
        self.change(lambda campaign: campaign.do(read_command({"do": do, **fields})), mark)

    def revision_in(self, mark: str) -> int:
        stem, _, revision = mark.rpartition("/")
        if stem != self.mark.rpartition("/")[0] or not re.fullmatch("[0-9]{1,12}", revision):
            raise Stale
        return int(revision)

    def answer(self, mark: str, **given: Any) -> None:
        """With a `who`, it stands though others have answered since `mark`, if that question has stayed open."""
        self.change(lambda campaign: campaign.answer(seen=self.revision_in(mark), **given))

    def open(self, path: Path, damage: str = "") -> None:
        opened = table.open_campaign(path)
        self._switch(opened._replace(damage=opened.damage or damage))

    def mend(self) -> None:
        """After damage to the open campaign's file. It is closed first, as Windows will not replace an open one."""
        assert self.campaign.path
        self.campaign.close()
        try:
            self.open(self.campaign.path)
        except BucklerError as error:
            self._switch(self._last_used(but=self.campaign.path)._replace(damage=str(error)))

    def _switch(self, opened: Opened) -> None:
        with suppress(BucklerError):  # on a full disk it can still be read and exported
            opened.campaign.rename(opened.campaign.name)  # so that it is the last used
        self.campaign.close()
        (self.campaign, self.damage), self.trouble = opened, ""
        self.tell()

    def discard(self, path: Path) -> None:
        if path == self.campaign.path:
            self._switch(self._last_used(but=path))
        if not path.exists():
            raise BucklerError("That campaign is already gone.")
        table.discard(path)
        self.tell()


async def in_background(work: Callable[[], T]) -> T:
    """Off the event loop, in a thread that does not hold up Ctrl-C as a pool's would."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await wrap_future(future, loop=get_running_loop())
