"""Where a user's library and campaigns live."""

import os
from pathlib import Path


def home() -> Path:
    """`BUCKLER_HOME`, or the platform's folder for application data. Asking does not create it."""
    if chosen := os.environ.get("BUCKLER_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("buckler", appauthor=False)
