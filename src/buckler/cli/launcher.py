"""What a double click on the app runs: it opens the table in the browser, first starting it if none is running.

The table is a process of its own, since macOS will not start an app again while it seems to be running.
"""

import io
import multiprocessing
import os
import subprocess
import sys
import time
import traceback
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock, Timeout

from buckler import cli
from buckler.cli.serve import PORT, exit_at_once
from buckler.errors import BucklerError
from buckler.home import home

AS_TABLE = "--as-table"
PATIENCE = 180  # seconds: a virus scanner reads every file at the first start
_FROZEN = getattr(sys, "frozen", False)


def _file(name: str) -> Path:
    """A running table holds the lock, gives its secret link, and writes the log."""
    return home() / "app" / name


def _run_table() -> None:
    from buckler.web import server

    def publish(addresses: server.Addresses) -> None:
        _file("link").touch(mode=0o600)
        _file("link").write_text(addresses.master, "utf-8")

    with suppress(Timeout), FileLock(_file("lock"), timeout=1):  # another click may have won
        try:
            listener = server.listen(PORT)
        except BucklerError:
            listener = server.listen(0)
        try:
            server.serve(listener, False, publish, as_app=True)
        finally:
            _file("link").unlink(missing_ok=True)


def _start_table() -> subprocess.Popen[bytes] | None:
    """Unless one is running."""
    _file("lock").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(_file("lock"), timeout=0):
            _file("link").unlink(missing_ok=True)  # left by a crash
            _file("log.txt").write_bytes(b"")
    except Timeout:
        return None
    command = [sys.executable, *([] if _FROZEN else ["-m", "buckler.cli.launcher"]), AS_TABLE]
    with _file("log.txt").open("ab") as log:
        environment = os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"}
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, start_new_session=True
        )


def _table_link() -> str:
    started, deadline = None, time.monotonic() + PATIENCE
    while time.monotonic() < deadline and not (started and started.poll()):
        started = started or _start_table()
        with suppress(FileNotFoundError):
            if link := _file("link").read_text("utf-8"):
                return link
        time.sleep(0.1)
    end = f"It stopped with code {started.returncode}." if started and started.returncode else "It did not answer."
    raise BucklerError(_file("log.txt").read_text("utf-8", errors="replace") or end)


def _browse(link: str) -> None:
    """The browser must not inherit the bundle's libraries."""
    if _FROZEN:
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.kernel32.SetDllDirectoryW(None)
        elif os.environ.pop("LD_LIBRARY_PATH", None) and (usual := os.environ.get("LD_LIBRARY_PATH_ORIG")):
            os.environ["LD_LIBRARY_PATH"] = usual
    if not webbrowser.open(link):
        print(f"The table is at {link}")


def main() -> None:
    """With arguments, it is the `buckler` command."""
    multiprocessing.freeze_support()  # the table's chances are worked out by this program again
    if sys.argv[1:] == [AS_TABLE]:
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # as the log is read
        try:
            _run_table()
        except Exception as error:  # on Windows, PyInstaller would show a box and wait
            print(error if isinstance(error, BucklerError) else traceback.format_exc(), file=sys.stderr)
            sys.exit(1)
        exit_at_once()
    elif sys.argv[1:] and sys.stdout:
        sys.stdin, sys.stderr = sys.stdin or io.TextIOWrapper(io.BytesIO()), sys.stderr or sys.stdout  # no console
        cli.main()
    else:
        try:
            _browse(_table_link())
        except (BucklerError, OSError) as error:
            with NamedTemporaryFile("w", encoding="utf-8", prefix="buckler-", suffix=".txt", delete=False) as note:
                note.write(f"Buckler could not start.\n\n{error}")
            _browse(Path(note.name).as_uri())
            sys.exit(1)


if __name__ == "__main__":
    main()
