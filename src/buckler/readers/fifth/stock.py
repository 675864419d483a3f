"""Stock phrases that stand for something whole. They are data, in `stock.toml`, which explains its keys."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from buckler.readers.fifth.draft import Draft, Entry
from buckler.readers.fifth.powers import limits_of
from buckler.readers.fifth.prose import ABILITY, AMOUNT, HARM, roll_in
from buckler.readers.phrases import SENTENCE_END, sentences
from buckler.readers.values import Table
from buckler.words import folded

_SHORT = {
    "it": r"(?:the [\w' -]{1,40}?|it|she|he)",
    "feet": r"(?:feet|ft\.?)",
    "dc": r"(?P<{}>\d\d?)",
    "number": r"(?P<{}>\d{{1,3}})",
    "roll": f"(?P<{{}}>{AMOUNT.replace('{', '{{').replace('}', '}}')})",
    "harm": f"(?P<{{}}>{HARM})",
    "save": f"(?P<{{}}>{ABILITY})",
    "name": r"(?P<{}>[a-z][a-z ]{{0,29}}?)",
}
_AS_KEPT: dict[str, Callable[[str], str]] = {
    "roll": lambda words: roll_in(words.lower()),
    "save": lambda words: words[:3].lower(),
    "harm": str.lower,
    "name": str.lower,
}
_STEP_ONLY = ("needs", "when", "once_per_turn", "name")  # what stays outside when an effect is put under an `if`


@cache
def _phrases() -> dict[str, list[Table]]:
    return tomllib.loads((files(__package__) / "stock.toml").read_text("utf-8"))


@cache
def _pattern(words: str) -> re.Pattern[str]:
    def spelt_out(short: re.Match[str]) -> str:
        return _SHORT[short[1]].format(short[0][1:]) if "?P" in _SHORT[short[1]] else _SHORT[short[1]]

    return re.compile(re.sub(rf"@({'|'.join(_SHORT)})\d?", spelt_out, " ".join(words.split())), re.IGNORECASE)


def _filled(given: Any, figures: dict[str, str]) -> Any:
    if isinstance(given, dict):
        return {key: _filled(each, figures) for key, each in given.items()}
    if isinstance(given, list):
        return [_filled(each, figures) for each in given]
    if not isinstance(given, str):
        return given
    text = Template(given).substitute(figures)
    return int(text) if text.isdecimal() and given.startswith(("${dc", "${number")) else text


@dataclass(frozen=True)
class Found:
    """A phrase, filled in with the figures of one entry."""

    entry: Entry  # as it was written
    words: str
    gives: Table


def take_phrases(entry: Entry, block: str) -> tuple[Entry, list[Found]]:
    """The entry without its stock phrases, and those. `block` is the text of all the entries."""
    text, lower, found = entry.text, entry.text.lower(), []
    for phrase in (each for cue, some in _phrases().items() if cue in lower for each in some):
        pattern, kinds = _pattern(phrase["words"]), phrase.get("in", ("action", "bonus action", "legendary"))
        match = pattern.match(text) if phrase.get("whole") else pattern.search(text)
        besides = match and _pattern(phrase.get("elsewhere", "")).search(block)
        if not (match and besides and entry.kind in kinds) or _may_depend(phrase, text[: match.start()]):
            continue
        figures = {"title": re.sub(r"[^\w ]", "", entry.title)}
        for key, value in (besides.groupdict("") | match.groupdict("")).items():
            figures[key] = _AS_KEPT.get(key.rstrip("0123456789"), str)(value)
        gives = _filled({key: each for key, each in phrase.items() if key not in ("words", "elsewhere")}, figures)
        text = text[: match.start()] + gives.get("instead", "") + text[match.end() :]
        found.append(Found(entry, match[0].strip(" ,."), gives))
    return replace(entry, text=text.strip()), found


def _may_depend(phrase: Table, before: str) -> bool:
    """Whether what it adds may hang on a proviso in its sentence, or on a save that follows a hit."""
    if "about" in phrase or not phrase.keys() & {"rider", "feature"}:
        return False
    on_a_save = re.search(r"(?i)\bhit:.*\bsav(?:e|ing)\b", before)
    return bool(on_a_save or re.search(r"(?i)\b(?:if|when|unless|while)\b", SENTENCE_END.split(before)[-1]))


def is_whole(found: list[Found]) -> bool:
    return any(each.gives.get("whole") for each in found)


def add_phrases(rest: Entry, found: list[Found], draft: Draft) -> None:
    """Once all else of the entry has been read. Whatever follows a whole ability is left out."""
    left_out = sentences(rest.text) if is_whole(found) else []
    for each in found:
        gives, entry = each.gives, each.entry
        if not _add(gives, entry, draft):
            if gives.get("whole"):
                draft.omit(entry)
                return
            left_out.append(each.words.lower())
            continue
        draft.reported.append(each.words)
        left_out += [gives["left_out"]] if "left_out" in gives else []
        if "assumed" in gives:
            draft.infer(entry.title, gives["assumed"])
        if gives.get("no_bearing"):
            draft.no_effect(entry.title, entry.kind, [] if gives.get("whole") else [each.words.lower()])
    if left_out and folded(rest.title) not in draft.listed:
        draft.omit(rest, left_out)


def _made_from(entry: Entry, draft: Draft) -> Iterator[Table]:
    """Its attacks and actions."""
    yield from (form for strike in draft.strikes if strike.name == entry.title for form in strike.forms)
    for action in (each for each in draft.actions if each["name"] == entry.title):
        yield from [each for each in action.get("attacks", ()) if isinstance(each, dict)] or [action]


def _add(gives: Table, entry: Entry, draft: Draft) -> bool:
    """False if what it speaks of was not read."""
    made, strikes = list(_made_from(entry, draft)), {folded(strike.name) for strike in draft.strikes}
    named = {each for action in gives.get("action", ()) for each in action.get("attacks", ()) if isinstance(each, str)}
    steps = [each["do"] for each in gives.get("creature", {}).get("feature", ()) if isinstance(each["do"], dict)]
    named |= {step["attack"] for step in steps if "attack" in step}
    if not named <= strikes or (gives.keys() & {"rider", "feature", "about"} and not made):
        return False
    for part in made:
        if about := gives.get("about"):
            effects = [part, *part.get("rider", ())]
            effects = effects["bonus" in part or "if" in gives :]  # only a rider can go under an `if`
            fitting = [each for each in effects if about in each or about in each.get("conditions", ())]
            if not fitting:
                return False
            _change(fitting[-1], gives)
        part["rider"] = [*part.get("rider", ()), *gives.get("rider", ())]
        if "feature" in gives:
            part["feature"] = [*part.get("feature", ()), *gives["feature"]]
    for number, action in enumerate(gives.get("action", ())):
        draft.actions.append({"name": entry.title} | (limits_of(entry) if not number else {}) | action)
    for key, value in gives.get("creature", {}).items():
        draft.fields[key] = [*draft.fields.get(key, ()), *value] if isinstance(value, list) else value
    return True


def _change(effect: Table, gives: Table) -> None:
    for key, value in gives.get("effect", {}).items():
        effect[key] = [*effect.get(key, ()), *value] if isinstance(value, list) else value
    if "if" in gives:
        step = {key: effect.pop(key) for key in list(effect) if key not in _STEP_ONLY}
        effect["do"] = step | {"if": gives["if"]}
