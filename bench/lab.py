"""Time the lab's commands as a user would run them: python bench/lab.py [BESTIARY...]

Any bestiary files are imported into a scratch library first.
"""

import os
import subprocess
import sys
import tempfile
import time

STUDIES = [
    "audit orc",
    "audit weapon-class",
    "audit percentile",
    "tune orc --replace",
    "sweep party-5 vs all -n 2000",
    "sweep party-3 vs ogre --vary second.count=1..4",
]


def seconds_for(words: list[str], home: str) -> tuple[float, float]:
    """By the clock, and of processor time (which Windows does not report for a child)."""
    started, used = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "buckler", *words]
    subprocess.run(command, env=os.environ | {"BUCKLER_HOME": home}, check=True, stdout=subprocess.DEVNULL, cwd=home)
    return time.perf_counter() - started, sum(os.times()[2:4]) - used


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        if sys.argv[1:]:
            seconds_for(["import", *map(os.path.abspath, sys.argv[1:])], home)
        seconds_for(["sim", "orc", "vs", "ogre", "-n", "1"], home)  # compiles the rules, if need be
        for study in STUDIES:
            clock, processor = seconds_for(study.split(), home)
            print(f"{clock:6.1f} s {processor:6.1f} s of processor   buckler {study}", flush=True)


if __name__ == "__main__":
    main()
