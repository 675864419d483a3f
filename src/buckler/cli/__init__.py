"""The command line: argument parsing and presentation, no rules."""

import atexit
import gc
import io
import os
import signal
import sys

from buckler.errors import BucklerError


def _interrupt(*_: object) -> None:
    """A second Ctrl-C ends the program outright. Raised in the midst of tidying up, it would print a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def main() -> None:
    # Starting makes few cycles and many lasting objects. Python would sweep them all the while, and again as it exits.
    gc.set_threshold(50_000, 2, 2)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would read every installed package's list of them
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job goes on ignoring it
        signal.signal(signal.SIGINT, _interrupt)

    from buckler.cli.app import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no reason to stop
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except BucklerError as error:
        problem = str(error)
    except MemoryError:
        problem = "there is not enough memory for this. Try fewer creatures or a smaller file."
    except OSError as error:  # such as output sent to a full disk
        problem = f"{error.filename or 'the output'}: {error.strerror or error}."
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115  (or Python would try that output again as it exits)
    print(f"buckler: {problem}", file=sys.stderr)
    sys.exit(2)
