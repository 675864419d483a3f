"""What each edition's book makes of an encounter: its difficulty, and the XP for winning it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log2
from statistics import mode

from buckler.creatures.derived import rank_of
from buckler.creatures.model import Creature
from buckler.creatures.old_school import whole_hit_dice
from buckler.creatures.terms import EDITIONS, EditionName, rulebook

USUAL_PARTY = 4
_TIMES = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5)  # 5e's multipliers
_NEXT_TIMES_FROM = (1, 2, 3, 7, 11, 15)  # foes
_PAST_THE_TABLE = 250  # old-school XP for each Hit Die over 21


@dataclass(frozen=True)
class BookDifficulty:
    word: str  # blank if the book has none, or nobody has a challenge rating
    xp: int  # for the whole party
    figure: str  # such as "EL 5 for level 3"

    def __str__(self) -> str:
        return f"{self.word} ({self.figure})" if self.word else self.figure


def usual_edition(creatures: Iterable[Creature]) -> EditionName:
    """The commonest among them."""
    return mode([creature.edition for creature in creatures] or EDITIONS[:1])


def _fifth_xp(challenge: float) -> int:
    table = rulebook("experience")["xp_by_challenge"]
    if challenge < 1:
        return int(table["fractions"][bisect_right((0.1, 0.2, 0.4), challenge)])
    return int(table["whole"][min(int(challenge), len(table["whole"])) - 1])


def _third_xp(challenge: float, level: int) -> float:
    """For a whole party of that level. It doubles with every two steps of challenge."""
    if challenge < 1:
        return challenge * _third_xp(1, level)
    level = max(level, 3)
    doublings, odd = divmod(over := min(int(challenge) - level, 40), 2)
    xp = 300 * level * 2.0**doublings * ((4 / 3 if over < 0 or level == 4 else 1.5) if odd else 1)
    return 0 if over < -7 else 300 if challenge < 2 and level <= 6 else xp


def _special_abilities(monster: Creature) -> int:
    """A guess at the asterisks after its Hit Dice, of which few monsters have more than two."""
    m, riders = monster, [rider for attack in monster.attacks for rider in attack.riders]
    powers = [
        any(rider.save or rider.conditions or rider.drain or rider.each_turn for rider in riders),
        any(not action.attacks for action in m.actions),
        any(action.breath for action in m.actions) and "dragon" in f"{m.name} {m.type}".lower(),
        m.spells or m.innate_spells,
        m.regeneration,
        any("bludgeoning" in harm for harm in m.immune),
        re.search(r"(?i)poison|drain|petrif|charm|swallow|spell|curse", " ".join(m.not_modelled)),
    ]
    return min(2, sum(map(bool, powers)))


def _old_school_xp(monster: Creature) -> int:
    if printed := re.fullmatch(r"[0-9][0-9,]{0,8}", monster.text.get("XP", "")):
        return int(printed[0].replace(",", ""))
    table, dice = rulebook("experience")["old-school"], whole_hit_dice(rank_of(monster), monster.hit_dice_plus)
    row = bisect_right(table["hit_dice"], dice + 0.5 * (dice > 0 and monster.hit_dice_plus > 0)) - 1
    more = _PAST_THE_TABLE * max(0, dice - table["hit_dice"][-1])
    return int(table["base"][row] + more + (table["bonus"][row] + more) * _special_abilities(monster))


def _challenge(foe: Creature, edition: EditionName) -> float | None:
    """In 3.5 a character's is its level."""
    return foe.level if foe.challenge is None and edition == "3.5" else foe.challenge


def _levels(party: Sequence[Creature]) -> list[int]:
    """Its characters', or with none its members' Hit Dice."""
    return [max(1, int(rank_of(each))) for each in [each for each in party if each.is_character] or party]


def xp_for(party: Sequence[Creature], foes: Sequence[Creature]) -> int:
    """In all, by the party's edition. A foe with no challenge rating, where that needs one, gives none."""
    edition, levels = usual_edition(party), _levels(party)
    if edition == "old-school":
        return sum(map(_old_school_xp, foes))
    challenges = [challenge for foe in foes if (challenge := _challenge(foe, edition)) is not None]
    if edition == "3.5":
        return round(sum(_third_xp(challenge, level) for challenge in challenges for level in levels) / len(levels))
    return sum(map(_fifth_xp, challenges))


def _encounter_level(challenges: Iterable[float], share: float = 1) -> float:
    """Twice as many creatures are two levels higher."""
    power = share * sum(each if each < 2 else 2 ** (min(each, 100) / 2) for each in challenges)
    return power if power < 2 else 2 * log2(power)


def _by_level(levels: list[int], challenges: list[float]) -> tuple[str, str]:
    ours, theirs = max(1, round(_encounter_level(levels, 1 / USUAL_PARTY))), _encounter_level(challenges)
    over = (round(theirs) if theirs >= 1 else 0) - ours
    word = ("easy", "challenging", "very difficult", "overpowering")[bisect_right((0, 1, 5), over)]
    return word, f"EL {round(theirs) if theirs >= 1 else 'under 1'} for level {ours}"


def _by_xp(edition: EditionName, levels: list[int], xp: int, foes: int) -> tuple[str, str]:
    table = rulebook("experience")[edition]
    marks = {word: sum(row[min(level, len(row)) - 1] for level in levels) for word, row in table.items()}
    if edition == "2024":
        return next((word for word, most in marks.items() if xp <= most), "above high"), f"{xp:,} XP"
    adjusted = round(xp * _TIMES[bisect_right(_NEXT_TIMES_FROM, foes) + (len(levels) < 3) - (len(levels) > 5)])
    word = ["trivial", *(word for word, least in marks.items() if adjusted >= least)][-1]
    return word, f"{xp:,} XP" + f", {adjusted:,} adjusted" * (adjusted != xp)


def book_difficulty(party: Sequence[Creature], foes: Sequence[Creature]) -> BookDifficulty:
    """By the party's edition, whose book knows nothing of house rules."""
    edition, levels, xp = usual_edition(party), _levels(party), xp_for(party, foes)
    if edition == "old-school":
        dice = sum(map(rank_of, foes))
        return BookDifficulty("", xp, f"about {xp:,} XP, {dice:,.0f} HD to {sum(levels):,} levels")
    challenges = [challenge for foe in foes if (challenge := _challenge(foe, edition)) is not None]
    if not challenges:
        return BookDifficulty("", 0, "no challenge rating to go by")
    word, figure = _by_level(levels, challenges) if edition == "3.5" else _by_xp(edition, levels, xp, len(challenges))
    unrated = len(foes) - len(challenges)
    return BookDifficulty(word, xp, figure + f", without {unrated:,} unrated" * bool(unrated))
