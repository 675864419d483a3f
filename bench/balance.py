"""How near a rule set plays to classic on what it was not tuned on: python bench/balance.py RULES... BESTIARY...

The presets are tuned on bundled monsters and on characters of levels 1, 3, 5 and 10. This takes only the bestiaries'
other monsters, and parties of other levels. RULES may end in settings, as in orc-balanced:absorb_percent=100.
"""

import sys
from math import inf
from pathlib import Path
from statistics import fmean, median

from buckler.creatures.derived import routine
from buckler.fight.rests import LONG
from buckler.lab.bench import open_bench
from buckler.lab.encounters import Drawing, monsters
from buckler.lab.jobs import RESTS, Bout, outcome, overall
from buckler.lab.parties import mixed_parties
from buckler.lab.sweep import Lab, Sweep
from buckler.lab.sweep_result import measured_again
from buckler.library.names import key_for
from buckler.readers import read_file
from buckler.rulesets import load_rules, parse_settings
from buckler.setup import Stage
from buckler.simulator import simulate_day

SEED, LEVELS = 31, (2, 4, 6, 7, 8, 9)
FIGHTS, DAYS, RUNS = 144, 72, 1_000
CLOSE = 0.3, 0.85  # under classic
MOST_DAYS, WORN_DAYS = 6, 36  # how long a suit is followed, and in how many of the days
DUELS = {
    "+2 plate beats a twin in splint": ["first.armor=+2 full plate", "second.armor=splint"],
    "A two-handed sword beats sword and shield": ["first.style=two-handed"],
}
SUITS = ("studded leather", "scale mail", "chain mail", "full plate")


def gaps(bench, encounters, rules):
    """Over those that classic finds close. It is measured again with other dice, so that choosing them hides no gap."""
    chosen = bench.run([each.bout(load_rules(), RUNS // 4, SEED) for each in encounters])
    close = [each for each, found in zip(encounters, chosen, strict=True) if CLOSE[0] <= outcome(found) <= CLOSE[1]]
    usual, ours = (
        bench.run([each.bout(r, RUNS, SEED + n) for each in close]) for n, r in enumerate((load_rules(), rules), 1)
    )
    return close, overall(ours, usual), overall(usual, usual)


def days_until_ruin(day, rules):
    """Each front-rank suit, and the day by whose end it has failed in half the runs that got so far, unrepaired."""
    party = [each.edited(repair_ranks=0) if each.repair_ranks else each for each in day.party.members]
    stages = [Stage("", foes, rest) for foes, rest in zip(day.foes, (*RESTS[:-1], LONG), strict=True)]
    evenings = simulate_day(party, stages * MOST_DAYS, rules, RUNS // 2, SEED).encounters[
        len(stages) - 1 :: len(stages)
    ]
    for place, each in enumerate(party):
        if each.rank != "back" and each.worn:
            broken = [evening.creatures[place].armor_broken for evening in evenings]
            yield each.worn.suit.name, next((n for n, share in enumerate(broken, 1) if share >= 0.5), inf)


def report(lab, fights, days, rules):
    for name, encounters in (("Close fights", fights), ("Hard days", days)):
        close, ours, usual = gaps(lab.bench, encounters, rules)
        print(
            f"  {name} ({len(close)}): mean gap {100 * ours['gap']:.1f} points; won {outcome(ours):.1%} (classic "
            f"{outcome(usual):.1%}); length {ours['length']:.2f}x; stalemates {ours['stalemate']:.2%} "
            f"(classic {usual['stalemate']:.2%})"
        )
    for name, vary in DUELS.items():
        pairs = lab.sweep(
            Sweep(["fighter-5"], ["fighter-5"], [*vary, "level=all"], ["classic"], fights=10_000), ""
        ).pairs()
        pairs = measured_again(lab.bench, pairs, rules)
        wins = (f"level {p.point['level']} {p.told('win')} ({p.told_usual('win')})" for p in pairs)
        print(f"  {name} (classic): {', '.join(wins)}")
    if not ours["armor_worn"]:
        return
    for attacker in ("orc", "ogre", "hill giant"):
        wearers = {suit: lab.side(["fighter-5"], (("armor", suit),)) for suit in SUITS}
        hits = {suit: Bout(lab.side([attacker]), side, rules, "attack", 0, 0).run() for suit, side in wearers.items()}
        blow = routine(lab.side([attacker])[0])[0].damage
        print(
            f"  Absorbed of a hit of {blow}: "
            + ", ".join(f"{suit} {hit['hit_wear']:.1f}" for suit, hit in hits.items())
        )
    lasts = {}
    for suit, day in (found for each in close[:WORN_DAYS] for found in days_until_ruin(each, rules)):
        lasts.setdefault(suit, []).append(day)
    every = [number for some in lasts.values() for number in some]
    print(
        f"  An unrepaired front-rank suit fails on day {median(every):g} (median of {len(every)}; on days 2 to 4: "
        f"{fmean(2 <= each <= 4 for each in every):.0%}). By suit: "
        + ", ".join(f"{suit} {median(some):g}" for suit, some in lasts.items())
    )


def main():
    files = [word for word in sys.argv[1:] if Path(word).is_file() and not word.endswith(".toml")]
    if not files or len(files) == len(sys.argv[1:]):
        sys.exit(__doc__)
    bundled = {key_for(each.name) for each in monsters("5e", bundled=True)}
    read = [each for file in files for each in read_file(file).creatures]
    unseen = [each for each in read if key_for(each.name) not in bundled and each.attacks and not each.is_character]
    print(f"{len(unseen)} monsters, levels {', '.join(map(str, LEVELS))}, {RUNS:,} runs each")
    with open_bench() as bench:
        drawing = Drawing(bench, unseen, lambda chance: mixed_parties("5e", chance, LEVELS), SEED)
        fights, days, lab = drawing.take(FIGHTS), drawing.take(DAYS, days=True), Lab(bench)
        for typed in (word for word in sys.argv[1:] if word not in files):
            name, *settings = typed.split(":")
            print(typed, flush=True)
            report(lab, fights, days, load_rules(name, parse_settings(settings)))


if __name__ == "__main__":
    main()
