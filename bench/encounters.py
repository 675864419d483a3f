"""Are suggested encounters as hard as they say? Each is fought again, ten times as often and with other dice.

python bench/encounters.py [SEED] [REQUESTS]: parties, rules and difficulties are drawn from the seed.
"""

import random
import sys
import time

from buckler.creatures.terms import EDITIONS
from buckler.lab.difficulty import WORDS, word_for
from buckler.lab.suggest import FEWEST, suggest_encounters
from buckler.library import read_side
from buckler.library.lookup import ready_made
from buckler.rulesets import load_rules
from buckler.simulator import simulate_fight

RULES = (
    "classic", "orc", "orc-balanced", "weapon-class", "percentile", "armor-dr", "vitality", "escalation",
    "orc-balanced+exploding-damage", "auto-hit", "bell-curve+miss-damage",
)  # fmt: skip


def main(seed=1, requests=40):
    chance, rows = random.Random(seed), []
    simulate_fight(read_side("orc"), read_side("orc"), load_rules("classic"), 1)
    for number in range(requests):
        edition, word = EDITIONS[number % len(EDITIONS)], chance.choice(WORDS)
        level = chance.choice([n for n in range(1, 13) if ready_made(f"party {n}", edition)])
        party = chance.sample(2 * ready_made(f"party {level}", edition), chance.choice((2, 3, 4, 4, 5, 6)))
        rules, started = load_rules(chance.choice(RULES)), time.process_time()
        found = suggest_encounters(party, rules, word, number)
        seconds = time.process_time() - started
        said = [each for each in found if each.difficulty.word == word]
        held = sum(word_for(simulate_fight(party, each.foes, rules, 20_000, seed + 1000)) == word for each in said)
        rows.append((len(said), held, seconds))
        if held < max(len(said), FEWEST) or seconds > 0.9:
            asked = f"{edition}, {len(party)} of level {level}, {rules.name}, {word}"
            print(f"{asked}: {held} of {len(said)}, {seconds:.1f} s")
    said, held, seconds = zip(*rows, strict=True)
    print(f"{sum(held)} of {sum(said)} suggestions kept their word.")
    print(f"{sum(each >= FEWEST for each in said)} of {requests} requests got {FEWEST} or more.")
    print(f"The search took {sorted(seconds)[requests // 2]:.2f} s at the median, and {max(seconds):.2f} s at most.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
