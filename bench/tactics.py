"""What a player who looks ahead gains over the usual tactics, in close fights. See docs/fights.md."""

import argparse
import random
from collections import defaultdict
from statistics import mean, stdev

from buckler.lab.encounters import monsters
from buckler.lab.tactics_gap import choices
from buckler.library import read_side
from buckler.rulesets import load_rules
from buckler.simulator import simulate_fight

CLASSES = (
    ["barbarian", "fighter", "monk", "paladin", "ranger"],
    ["bard", "cleric", "druid"],
    ["monk", "paladin", "ranger", "rogue", "warlock"],
    ["sorcerer", "warlock", "wizard"],
)


def close_fights(edition, rules, seed):
    """Random parties against one or two kinds of monster, where the usual tactics win 25% to 75%."""
    chance, among = random.Random(seed), monsters(edition)
    while True:
        if edition == "5e" and chance.random() < 0.75:
            level = chance.randint(2, 11)
            words = [f"{chance.choice(each)}-{level}" for each in CLASSES]
        else:
            words = [f"party-{chance.choice([1, 3, 5, 10] if edition == '5e' else [1, 3, 5])}"]
        party = [member for word in words for member in read_side(word, edition)]
        kinds, foes = chance.sample(among, chance.choice([1, 2])), []
        while len(foes) < 10:
            foes.append(kinds[len(foes) % len(kinds)])
            wins = simulate_fight(party, foes, rules, 200, seed, 1).wins[0]
            if 0.25 <= wins <= 0.75:
                yield party, foes
            if wins <= 0.75:
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edition", default="5e")
    parser.add_argument("--rules", default="classic")
    parser.add_argument("--side", choices=["party", "monsters"], default="party")
    parser.add_argument("--fights", type=int, default=200, help="each a different match-up")
    parser.add_argument("--runs", type=int, default=6000, help="for each choice")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    rules, side = load_rules(given.rules), int(given.side == "monsters")
    gains, by_move = [], defaultdict(float)
    for number, (party, foes) in zip(range(given.fights), close_fights(given.edition, rules, given.seed), strict=False):
        gains.append(0)
        for choice in choices(party, foes, rules, side, number, given.runs):
            gains[-1] += 100 * choice.gain
            by_move[choice.advice.move.family if choice.advice.move else "nothing"] += 100 * choice.gain / given.fights
    print(f"Looking ahead gains {mean(gains):.1f} ± {2 * stdev(gains) / len(gains) ** 0.5:.1f} points, most by:")
    for name, gain in sorted(by_move.items(), key=lambda item: -item[1])[:8]:
        print(f"{gain:6.1f}  {name}")


if __name__ == "__main__":
    main()
