"""Finding creatures: the user's own first, then the bundled ones."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import PurePath
from typing import Any

from pydantic import TypeAdapter

from buckler.creatures import Creature
from buckler.creatures.model import Fractional
from buckler.creatures.terms import EDITIONS, Edition, EditionName, base_of
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.library import starter, store
from buckler.library.entry import Entry
from buckler.library.names import key_for, loose_key_for, singulars
from buckler.schema import checked
from buckler.words import folded, one_line

ORDERS: dict[str, Callable[[Entry], Any]] = {
    "name": lambda entry: key_for(entry.name),
    "challenge": attrgetter("rank"),
    "type": attrgetter("bare_type"),
    "edition": lambda entry: [*map(str, EDITIONS)].index(entry.edition),
    "hp": attrgetter("hp"),
    "ac": attrgetter("ac"),
}


def edition_named(edition: str) -> EditionName:
    if edition in EDITIONS:
        return edition
    return checked(lambda: TypeAdapter[EditionName](Edition).validate_python(edition), "edition")


def built(key: str, edition: EditionName) -> list[Creature]:
    """A character or party by class and level. Only a name with a number pays for loading the builder."""
    if not any(word.isdecimal() for word in key.split()):
        return []
    from buckler.library.builder import built_by_name

    return list(built_by_name(key, edition))


def ready_made(key: str, edition: EditionName) -> list[Creature]:
    """Bundled or built, whatever the user's library holds."""
    return starter.named(key, edition) or built(key, edition)


def is_ready_made(creature: Creature) -> bool:
    """A character just as Buckler gives it, so that nothing of the user's is lost by making it again."""
    key, edition = key_for(creature.name), creature.edition
    return creature.is_character and (creature in starter.named(key, edition) or creature in built(key, edition))


def look_up(name: str, edition: str = "5e") -> list[Creature]:
    """As `find`, but an unknown name gives an empty list."""
    key, wanted = key_for(one_line(name)), edition_named(edition)
    for each in sorted(EDITIONS, key=lambda other: (other != wanted, base_of(other) != base_of(wanted))):
        for form in (key, *singulars(key)):
            if found := store.named(form, each) or starter.named(form, each):
                return found
        if found := built(key, each):
            return found
    return []


def find(name: str, edition: str = "5e") -> list[Creature]:
    """The creature with that name, or a party's members. Another edition's will do if only it has the name."""
    if found := look_up(name, edition):
        if found[0].edition != edition_named(edition) and found == built(key_for(name), found[0].edition):
            _check_level(found[0], edition_named(edition))
        return found
    known = [entry.name for entry in store.entries()] + [name for each in EDITIONS for name in starter.names(each)]
    hint = (
        suggestion(name, known)
        or " `buckler library list` shows what there is, and `buckler import --srd 5e` adds more."
    )
    raise BucklerError(f"no creature or file is named {quoted(name)}.{hint}")


def _check_level(stand_in: Creature, edition: EditionName) -> None:
    """Another edition's character must not stand in for one that is past its class's last level."""
    from buckler.library.progression import classes_of

    if table := classes_of(edition).get(stand_in.class_ or ""):
        raise BucklerError(f"in {edition}, a {stand_in.class_}'s highest level is {table.highest_level}.")


def mixed_editions(creatures: Iterable[Creature], edition: str) -> str:
    """A warning if the editions' figures meet in one fight, as when a name was found only in another."""
    wanted, kinds = edition_named(edition), {each.name: each for each in creatures}.values()
    if len({each.base_edition for each in kinds}) < 2:
        return ""
    others = [each for each in kinds if each.base_edition != base_of(wanted)]
    named = ", ".join(f"{each.name} ({each.edition})" for each in others[:4]) + " and more" * (len(others) > 4)
    words = set(key_for(others[0].name).split())
    near = [each.name for each in search(others[0].name, wanted) if words <= set(key_for(each.name).split())]
    return f"This mixes editions. Not from {wanted}: {named}." + f" It has {'; '.join(near[:4])}." * bool(near)


def suggestion(name: str, known: list[str]) -> str:
    """Names that hold all of its words, or else names spelt nearly like it."""
    keys, words = sorted({key_for(other) for other in known}), set(key_for(name).split())
    if words and (wider := [key for key in keys if words <= set(key.split())]):
        more = f" `buckler library search` finds all {len(wider)}." if len(wider) > 3 else ""
        return f" Did you mean {' or '.join(repr(key) for key in sorted(wider, key=len)[:3])}?{more}"
    return did_you_mean(key_for(name), keys)


def everything(edition: str = "5e", bundled: bool = True) -> list[Creature]:
    """Every creature of an edition, by name. The user's hide bundled ones, and 2024 borrows 5e's monsters."""
    wanted = edition_named(edition)
    shipped = starter.creatures(base_of(wanted)) if bundled else []
    listed = [*(each for each in shipped if each.edition == wanted or not each.is_character), *store.creatures(wanted)]
    found = {key_for(creature.name): creature for creature in listed}
    return [found[key] for key in sorted(found)]


def search(
    text: str = "",
    edition: str | None = None,
    challenge: float | str | None = None,
    hit_dice: float | str | None = None,
    source: str | None = None,
    bundled: bool = True,
    type: str | None = None,
    rank: str | None = None,
) -> list[Entry]:
    """The entries that fit everything given, by name.

    `text` is words from the name or type, or their plurals. `challenge` and `hit_dice` are a number, such as "1/2",
    or a range, such as "1-3" or "5+"; a character's level counts as its Hit Dice. `source` is a file or folder.
    `rank` is a challenge or, for those with none, Hit Dice.
    """
    editions = (edition_named(edition),) if edition else EDITIONS
    challenges, dice = _span(challenge, "challenge"), _span(hit_dice, "hit dice")
    ranks, types = _span(rank, "challenge"), {key_for(type), *singulars(key_for(type))} if type else set()
    words = {word: singulars(word) for word in loose_key_for(text).split()}
    listed = [entry for each in editions for entry in starter.entries(each)] if bundled else []
    found = {(key_for(entry.name), entry.edition): entry for entry in listed + store.entries()}
    return [
        entry
        for _, entry in sorted(found.items())
        if entry.edition in editions
        and _within(entry.challenge, challenges)
        and _within(entry.level if entry.hit_dice is None else entry.hit_dice, dice)
        and _within(entry.rank, ranks)
        and (not types or any(f" {each} " in f" {key_for(entry.type or '')} " for each in types))
        and (source is None or _is_from(entry, source))
        and (not words or _has_words(loose_key_for(f"{entry.name} {entry.type or ''}"), words))
    ]


def in_order(entries: list[Entry], order: str) -> list[Entry]:
    """By one of `ORDERS`, from the highest if it starts with a minus. Those without that figure come last."""
    if (figure := ORDERS.get(folded(order))) is None:
        raise BucklerError(f"creatures cannot be sorted by {quoted(order)}.{did_you_mean(order, ORDERS)}")
    known = [each for each in entries if figure(each) not in (None, "")]
    rest = [each for each in entries if figure(each) in (None, "")]
    return sorted(known, key=figure, reverse=order.startswith("-")) + rest


def types_among(entries: list[Entry]) -> list[str]:
    return sorted({each.bare_type for each in entries} - {""})


def monsters_for(edition: str, type_: str | None = None) -> list[Entry]:
    """Those that a party of that edition may meet. 2024 borrows 5e's."""
    wanted = edition_named(edition)
    listed = [entry for each in dict.fromkeys((base_of(wanted), wanted)) for entry in search(edition=each, type=type_)]
    found = {key_for(each.name): each for each in listed if each.level is None or each.challenge is not None}
    if type_ and not found:
        hint = did_you_mean(type_, types_among(monsters_for(wanted)))
        raise BucklerError(f"the library has no {wanted} monster of the type {quoted(type_)}.{hint}")
    return list(found.values())


def _has_words(text: str, words: dict[str, list[str]]) -> bool:
    return all(word in text or any(f" {one} " in f" {text} " for one in ones) for word, ones in words.items())


def _span(given: float | str | None, what: str) -> tuple[float, float] | None:
    if given is None or given == "":
        return None
    text = str(given).strip().replace("–", "-")
    ends = [text[:-1], "1000"] if text.endswith("+") else text.split("-", 1)
    numbers = [checked(lambda end=end: TypeAdapter[float](Fractional).validate_python(end), what) for end in ends]  # type: ignore[misc]
    return min(numbers), max(numbers)


def _within(number: float | None, span: tuple[float, float] | None) -> bool:
    return span is None or (number is not None and span[0] - 0.005 <= number <= span[1] + 0.005)


def _is_from(entry: Entry, source: str) -> bool:
    from os.path import realpath

    path = PurePath(entry.source)
    return source in (entry.source, path.name, path.stem) or (bool(source) and path.is_relative_to(realpath(source)))
