"""Finding a creature's own abilities where its prose names them: `two with its claws`."""

import re

from buckler.creatures.terms import rulebook
from buckler.readers.fifth.draft import Draft, Entry, Strike
from buckler.readers.phrases import singular
from buckler.readers.values import Table

_TOO_COMMON = frozenset(("attack", "melee", "ranged", "weapon", "one", "two", "of", "the", "with", "action", "use"))


def stems(text: str) -> tuple[str, ...]:
    """Words without their plural endings."""
    return tuple(map(singular, re.findall(r"[^\W_]+(?:'s)?", text.lower())))


class Names:
    def __init__(self, entries: list[Entry], draft: Draft) -> None:
        self.draft = draft
        titles = [e.title for e in entries if e.kind in ("action", "bonus action") and not is_multiattack(e)]
        self.known: dict[tuple[str, ...], str] = {}
        for title in titles:
            self.known.setdefault(stems(title)[:6], title)
        for title in titles:  # "its tail" for Tail Slap, and "its sword" for Longsword
            for word in reversed(stems(title)):
                for short in (word, *re.findall(r"(?<=.)(?:sword|axe|bow|hammer|club|staff)$", word)):
                    if short not in _TOO_COMMON and not short.isdigit() and self.strike(title):
                        self.known.setdefault((short,), title)
        self.known.pop((), None)
        self.known.pop(("attack",), None)

    def at(self, words: tuple[str, ...], start: int) -> tuple[str, int] | None:
        """The longest name that starts at this word, and how many words it takes."""
        for length in range(min(6, len(words) - start), 0, -1):
            if title := self.known.get(words[start : start + length]):
                return title, length
        return None

    def find(self, text: str) -> list[str]:
        words, found, at = stems(text), [], 0
        while at < len(words):
            title, length = self.at(words, at) or ("", 1)
            found.append(title)
            at += length
        return list(dict.fromkeys(filter(None, found)))

    def strike(self, name: str) -> Strike | None:
        return next((strike for strike in self.draft.strikes if strike.name == name), None)

    def strikes_in(self, text: str) -> list[Strike]:
        return [strike for name in self.find(text) if (strike := self.strike(name))]

    def action(self, name: str) -> Table | None:
        return next((action for action in self.draft.actions if action["name"] == name), None)


def is_multiattack(entry: Entry) -> bool:
    return entry.kind == "action" and bool(re.match(rulebook("printed-names")["further_attacks"], entry.name.lower()))
