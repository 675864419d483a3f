"""What people call out besides the faces of their dice: a total, "extra 2d6", "half" and "hit for 14"."""

import re
from typing import Any, Literal

from buckler.dice import parse_dice
from buckler.errors import BucklerError, quoted
from buckler.table.asking import read_faces
from buckler.table.scene import Pending, Prompt

Call = Literal["hit for", "extra", "half"]
_TOTAL = re.compile(r"(?:=|total)\s*(.*)", re.IGNORECASE)
_CALL = re.compile(r"(?<![a-z])(hit(?:s? +for)?|extra|half)(?![a-z])", re.IGNORECASE)


def read_roll(text: str, prompt: Prompt) -> list[int]:
    """The dice, or after "=" the total with its bonus. Nothing else is ever taken for a total."""
    if not (marked := _TOTAL.fullmatch(text.strip())):
        return read_faces(text, prompt.pool)
    pool, bonus, given = prompt.pool, prompt.bonus, marked[1].replace("−", "-")
    if bonus is None:
        raise BucklerError("Buckler cannot tell yet what this roll adds. Type what the dice show, with no bonus.")
    if not re.fullmatch("-?[0-9]{1,7}", given):
        raise BucklerError(f"{quoted(given)} is not a total. Type one number.")
    lowest, highest, dice = pool.kept * pool.lowest_face, pool.kept * pool.sides, int(given) - bonus
    if dice < lowest or (dice > highest and not pool.explodes):
        span = f"{lowest + bonus} {'or more' if pool.explodes else f'to {highest + bonus}'}"
        raise BucklerError(f"With {bonus:+} this roll cannot total {given}. It comes to {span}.")
    return read_faces(str(dice), pool)


def calls_open(pending: Pending, prompt: Prompt) -> list[Call]:
    """They change a move made by hand, until its own damage is rolled."""
    action, rolled = pending.action, [answer.to.rpartition(" ")[0] for answer in pending.answers]
    if action["do"] != "use" or action["who"] != prompt.who or not prompt.dice or "damage" in rolled:
        return []
    if prompt.purpose == "attack":
        return [] if "attack" in rolled else ["hit for"]
    return ["extra", "half"] if prompt.purpose in ("damage", "extra damage") else []


def take_calls(text: str, pending: Pending, prompt: Prompt) -> tuple[str, dict[str, Any]]:
    """The rest of the text, and the action as they leave it."""
    rest, *parts = _CALL.split(text) if prompt.dice else [text]
    action = dict(pending.action)
    for word, after in zip(parts[::2], (part.strip(" ,") for part in parts[1::2]), strict=True):
        call = "hit for" if word.lower().startswith("hit") else word.lower()
        if call not in calls_open(pending, prompt):
            roll = "attack roll" if call == "hit for" else "first damage roll"
            raise BucklerError(f"{quoted(call)} goes with the {roll} of a move that you make by hand.")
        if call == "half":
            action["half"], rest = True, f"{rest} {after}"
        elif not after:
            raise BucklerError(f"Say how much, as in {quoted(f'{call} 7')}.")
        elif call == "extra":
            action["extra"] = str(parse_dice(action.get("extra") or "0") + parse_dice(after.removeprefix("+")))
        else:
            action["hit_for"] = after
    return rest.strip(" ,+") if parts else rest, action
