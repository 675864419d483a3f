"""The command line: argument parsing and presentation, no rules."""

import sys

from buckler.errors import BucklerError


def main() -> None:
    from buckler.cli.app import app

    try:
        app()
    except BucklerError as error:
        print(f"buckler: {error}", file=sys.stderr)
        sys.exit(2)
