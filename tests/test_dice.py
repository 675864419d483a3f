from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buckler.dice import parse_dice
from buckler.errors import BucklerError


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("d20", "1d20"), ("2D6 + 3", "2d6+3"), ("d%", "1d100"), ("4d6kh3", "4d6kh3"), ("4d6k3", "4d6kh3"),
        ("2d20kl1", "2d20kl1"), ("1d6x10", "1d6x10"), ("1d6 × 10", "1d6x10"), ("(1d4+1)*10", "1d4x10+10"),
        ("2-12", "2d6"), ("2–8", "2d4"), ("2-7", "1d6+1"), ("1-3", "1d3"), ("3-18", "3d6"), ("4-14", "2d6+2"),
        ("1d6 − 1", "1d6-1"), ("1d6—1", "1d6-1"), ("1d8+0", "1d8"), ("7", "7"), ("1d8-1d4", "1d8-1d4"),
        ("1d6+-1", "1d6-1"),
    ],
)  # fmt: skip
def test_notation_as_people_type_it(typed, meant):
    assert str(parse_dice(typed)) == meant


@pytest.mark.parametrize(
    "text",
    ["", "d", "2d", "1d6+", "1d6 2", "0d6", "1d0", "2d6kh3", "fire", "1001d6", "1d1001", "9" * 300, "1d6x9999999"],
)
def test_bad_dice_are_refused(text):
    with pytest.raises(BucklerError):
        parse_dice(text)


@pytest.mark.parametrize(("text", "kept"), [("4d6kh3", slice(1, None)), ("4d6kl2", slice(2))])
def test_mean_of_kept_dice_matches_brute_force(text, kept):
    totals = [sum(sorted(faces)[kept]) for faces in product(range(1, 7), repeat=4)]
    assert parse_dice(text).mean == pytest.approx(sum(totals) / len(totals))


@given(st.integers(0, 60), st.integers(0, 120))
def test_a_range_keeps_its_ends(low, spread):
    dice = parse_dice(f"{low}-{low + spread}")
    assert (dice.lowest, dice.highest) == (low, low + spread)


@given(st.text("0123456789dDkhlx%+-– ()", max_size=14))
def test_any_text_reads_back_or_is_refused(text):
    try:
        dice = parse_dice(text)
    except BucklerError:
        return
    assert parse_dice(str(dice)) == dice
