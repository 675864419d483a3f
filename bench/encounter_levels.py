"""How often 3.5's parties beat the bundled monsters, by how far the encounter's level is above theirs."""

from statistics import mean

import buckler
from buckler.library import starter

MONSTERS = [each for each in starter.creatures("3.5") if not each.is_character]

print("| Party | Its own level | 2 above | 4 above |\n| --- | --- | --- | --- |")
for level in (1, 3, 5, 10):
    cells = []
    for above in (0, 2, 4):
        # Twice as many are two levels more.
        sides = [[each] * 2**n for n in range(4) for each in MONSTERS if each.challenge == level + above - 2 * n]
        wins = [buckler.simulate(f"party-{level}", foes, n=300, seed=1, edition="3.5").wins[0] for foes in sides]
        cells.append(f"{mean(wins):.0%} ({len(sides)})")
    print(f"| `party-{level}` | {' | '.join(cells)} |")
