"""`buckler roll`, and the chances of dice."""

import json
import subprocess
import sys

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from buckler.chances import dice_chances
from buckler.dice import Dice, Pool, parse_dice


@st.composite
def pools(draw):
    count = draw(st.integers(1, 5))
    keep, times = draw(st.integers(-count, count)), draw(st.sampled_from([1, -1, 10]))
    return Pool(count, draw(st.integers(1, 8)), keep, times)


@given(st.lists(pools(), max_size=3), st.integers(-9, 9))
def test_chances_agree_with_icepool(several, modifier):
    die = icepool.Die([modifier])
    for pool in several:
        dice = icepool.d(pool.sides).pool(pool.count)
        die += pool.times * (dice.highest(pool.kept) if pool.keep > 0 else dice.lowest(pool.kept)).sum()
    expected = {total: float(die.probability(total)) for total in die}
    assert dice_chances(Dice(tuple(several), modifier)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("text", ["1000d100", "100d20kh10"])
def test_many_dice(text):
    dice = parse_dice(text)
    chances = dice_chances(dice)
    assert (min(chances), max(chances)) == (dice.lowest, dice.highest)
    assert sum(chances.values()) == pytest.approx(1, abs=1e-9)
    assert sum(total * chance for total, chance in chances.items()) == pytest.approx(dice.mean)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["d20"], "1d20"), (["2D6", "+", "3"], "2d6+3"), (["d%"], "1d100"), (["4d6kh3"], "4d6kh3"),
        (["2d20kl1"], "2d20kl1"), (["1d6x10"], "1d6x10"), (["2-12"], "2d6"), (["d8", "-1"], "1d8-1"),
        (["d8", "–", "1d4"], "1d8-1d4"), (["7"], "7"),
    ],
)  # fmt: skip
def test_a_roll_shows_its_dice_and_adds_up(cli, words, meant):
    rolled, dice = json.loads(cli("roll", *words, "--seed", 5, "--json")[1]), parse_dice(meant)
    assert rolled["dice"] == meant
    total = dice.modifier
    for pool, each in zip(dice.pools, rolled["pools"], strict=True):
        total += pool.times * sum(sorted(each["faces"], reverse=pool.keep > 0)[: pool.kept])
    assert rolled["total"] == total
    assert cli("roll", *words, "--seed", 5)[1].endswith(f" = {total}\n")


def test_odds_are_charted(cli):
    assert "7 16.7% 58.3% ███" in " ".join(cli("roll", "2d6", "--odds")[1].split())
    assert json.loads(cli("roll", "2d20kh1", "--odds", "--json")[1])["chances"]["20"] == pytest.approx(39 / 400)


@pytest.mark.parametrize("words", [["2d"], ["1d6", "2"], ["100d1000kh90", "--odds"], ["d6", "--od"]])
def test_bad_dice_get_a_message(cli, words):
    code, out, err = cli("roll", *words)
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_rolling_imports_nothing_heavy():
    code = (
        "import sys; from buckler.cli.app import app; app(['roll', 'd6'], standalone_mode=False);"
        "assert not {'buckler.creatures', 'numpy', 'rich'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
