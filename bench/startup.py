"""Warm starts of whole commands, as multiples of `python -c "import numpy"`.

python bench/startup.py
"""

import os
import shlex
import subprocess
import sys
import time

REPEATS = 7
COMMANDS = {
    "roll 2d6+3": 3,
    "show ogre": 5,
    "fight party-3 vs ogre --seed 1": 6,
    "fight paladin-6 vs ogre --seed 1": 6,
    "fight party-7 vs ogre --seed 1": 6,
    "odds ogre vs orc": None,
    "compare party-3 vs ogre": 18,
    "day examples/day.toml": None,
}
# An installed package has its bytecode, as NumPy does here. Without it, each start would time Python's compiler.
WARM = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def seconds(*arguments):
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=WARM)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    numpy = seconds("-c", "import numpy")
    print(f"{'import numpy':34}{numpy:6.2f} s")
    for command, goal in COMMANDS.items():
        taken = seconds("-m", "buckler", *shlex.split(command))
        print(f"{command:34}{taken:6.2f} s {taken / numpy:5.1f} x" + (f"  (goal {goal})" if goal else ""))


if __name__ == "__main__":
    main()
