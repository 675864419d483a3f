"""Importing a bestiary and many times as much, then looking one name up: python bench/importing.py MONSTERS.json

The file is 5e-database's list of monsters.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(home, *words):
    start = time.perf_counter()
    command = [sys.executable, "-m", "buckler", *words]
    subprocess.run(command, env=os.environ | {"BUCKLER_HOME": home}, check=True, capture_output=True)
    return time.perf_counter() - start


monsters = json.loads(Path(sys.argv[1]).read_text("utf-8"))
for times in (1, 10, 15):
    copies = [each | {"name": f"{each['name']} {n}" if n else each["name"]} for n in range(times) for each in monsters]
    with tempfile.TemporaryDirectory() as home:
        (file := Path(home, "monsters.json")).write_text(json.dumps(copies), "utf-8")
        importing = seconds(home, "import", file)
        showing = min(seconds(home, "show", "aboleth") for _ in range(3))
    print(f"{len(copies):6,} monsters: import {importing:5.1f} s, show {showing:.2f} s")
