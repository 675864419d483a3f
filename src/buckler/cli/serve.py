"""`buckler serve`: the table, in a browser."""

import atexit
import os
import sys
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from buckler.cli import options
from buckler.errors import BucklerError

if TYPE_CHECKING:
    from buckler.web.server import Addresses

PORT = 8420

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 is any that is free.")]
Share = Annotated[
    bool, typer.Option("--share", help="Let players on your network play from their phones, and a TV follow.")
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]
Code = Annotated[str | None, options.rules_option(help="A system in Python, to add to the Rules menu.")]


def serve(port: Port = PORT, share: Share = False, no_open: NoOpen = False, rules: Code = None) -> None:
    """Open the table: prepare and run fights in a browser, with real dice or Buckler's.

    Everything is saved as it happens. Ctrl-C stops it.
    """
    from buckler.rulesets import load_rules
    from buckler.web import server

    chosen = load_rules(rules) if rules else None
    if chosen and not chosen.code:
        raise BucklerError("here --rules is for a system in Python. Choose or drop other rules on the Prepare tab.")

    def ready(addresses: "Addresses") -> None:
        announce(addresses)
        if sys.stdout.isatty() and not no_open:
            import threading
            import webbrowser

            threading.Thread(target=webbrowser.open, args=(addresses.master,), daemon=True).start()

    with server.listen(port, everywhere=share) as listener:
        server.serve(listener, share, ready, chosen)
    exit_at_once()


def exit_at_once() -> NoReturn:
    """A thread may still be compiling, and would crash as an ordinary exit took LLVM apart under it."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(0)


def announce(addresses: "Addresses") -> None:
    print(f"The table is at {addresses.master}" + "  (keep this link to yourself)" * bool(addresses.secret))
    for name in addresses.network[:1]:
        print(f"  or, from your own tablet, at {addresses.master_at(name)}")
    print(f"The players' view is at {' or '.join(addresses.players)}")
    joining = addresses.joining(addresses.invitation)[0]
    if addresses.secret:
        print(f"Players take their characters at {joining}")
    if addresses.secret and not addresses.network:
        print("This computer is on no network, so only it can open the players' view.")
    elif addresses.secret and sys.stdout.isatty():
        import segno

        segno.make_qr(joining).terminal(compact=True)
    print("Press Ctrl-C to stop.", flush=True)
