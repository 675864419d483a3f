"""Spell lists. Which of the spells a fight can use is the spell book's concern."""

import re

from buckler.creatures.spellbooks import spell_named, with_notes
from buckler.creatures.terms import ABILITY_NAMES
from buckler.readers.fifth.draft import Draft, Entry
from buckler.readers.fifth.phrasing import ONCE_A_ROUND
from buckler.readers.fifth.powers import limits_of
from buckler.readers.phrases import sentences

ORDINAL = r"\d{1,2} ?(?:st|nd|rd|th)"
SPELL_LIST = (
    rf"(?P<cantrips>cantrips?(?: \([^()]{{0,30}}\))?)|(?P<at_will>at[- ]will)"
    rf"|(?P<daily>\d{{1,2}}) ?/ ?(?:day|(?:long |short )?rest)(?: each)?"
    rf"|(?:{ORDINAL} ?- ?)?(?P<level>[1-9]) ?(?:st|nd|rd|th)[- ]{{0,3}}level ?\((?P<slots>\d{{1,2}}) [^()]{{0,30}}\)"
)
_LIST = re.compile(rf"(?:{SPELL_LIST}) ?:", re.IGNORECASE)
_AFTER_LIST = re.compile(r"\.(?: |$)| (?=(?:The|It|These|This|While|If|When) [a-z])")
_CASTS = re.compile(
    r"\b(?:casts|can (?:innately )?cast|uses Spellcasting to cast) (?:the )?(?!an? |one |any |it\b"
    r"|spells?\b|following)(?P<spells>(?:[\w'/, -]|\(level \d version\)){3,160}?)"
    r"(?: spell)?(?: \((?!level)[^()]*\))?(?= on (?:itself|that)| twice| in response"
    r"| at will|,? (?:requiring|using|without)|\.|$)"
)


def read_spells(entry: Entry, draft: Draft) -> bool:
    """Add the spells that an entry lists or casts. False if it names none."""
    lists = list(_LIST.finditer(entry.text))
    casts = None if lists else _CASTS.search(entry.text)
    if casts:
        limits = limits_of(entry)
        if re.search(r"attack|\dd\d|\b[Ii]f\b|[Ww]hen", entry.text.replace("spell attack", "")):
            return False
        if entry.kind == "trait" and not re.search("spellcasting|psionics", entry.name.lower()):
            return False
        names = _names(re.sub(r",? (?:or|and) (?=[A-Z])", ",", casts["spells"]))
        if entry.kind == "legendary" or "recharge" in limits:
            return _add_casting(entry, names, entry.text[casts.end() :], draft)
        pages = [spell_named(name, draft.fields["edition"]) for name in names]
        if entry.kind == "reaction" and not all(page and page.feature for page in pages):
            return False
        _add_innate(names, limits.get("uses", 0), draft)
        if len(names) > 1 and "uses" in limits:
            draft.infer(entry.title, "each of its spells has that many uses")
        if entry.kind == "bonus action":
            draft.infer(entry.title, "its spells take their usual casting time")
    elif (
        lists and (also := _CASTS.search(entry.text, 0, lists[0].start())) and "at will" in entry.text[also.end() :][:9]
    ):
        _add_innate(_names(also["spells"].replace(" and ", ",")), 0, draft)
    for found, following in zip(lists, [*lists[1:], None], strict=False):
        _read_list(found, entry.text[found.end() : following.start() if following else None], draft)
    if not (lists or casts):
        return False
    _read_numbers(entry.text.lower(), draft)
    return True


def _add_casting(entry: Entry, names: list[str], rest: str, draft: Draft) -> bool:
    """An action that casts one of these at its own cost, and within its own limit."""
    if rest.startswith(" twice") or not all(spell_named(name, draft.fields["edition"]) for name in names):
        return False
    limits, once = limits_of(entry), bool(ONCE_A_ROUND.search(rest))
    uses, per, recharge = limits.pop("uses", 0), limits.pop("per", "fight"), limits.pop("recharge", 0)
    if uses or recharge or once:
        per = per if uses or recharge else "turn"
        counter = {"name": entry.title, "most": uses or 1, "per": per, "recharge": recharge}
        draft.fields.setdefault("counter", []).append(counter)
        limits["spend"] = [entry.title]
    draft.actions.append({"name": entry.title, "casts": "spell", "among": names, **limits})
    if more := [each for each in sentences(rest.partition(". ")[2]) if not ONCE_A_ROUND.search(each)]:
        draft.omit(entry, more)
    _read_numbers(entry.text.lower(), draft)
    if "spell_dc" in draft.fields:
        draft.infer(entry.title, f"it is cast at the creature's spell DC {draft.fields['spell_dc']}")
    return True


def _read_list(heading: re.Match[str], text: str, draft: Draft) -> None:
    names = _names(text)
    if heading["at_will"] or heading["daily"]:
        _add_innate(names, int(heading["daily"] or 0), draft)
        return
    draft.add("spells", *(with_notes(name, draft.fields["edition"], int(heading["level"] or 0)) for name in names))
    if heading["level"]:
        slots = draft.fields.setdefault("slots", [])
        slots += [0] * (int(heading["level"]) - len(slots))
        slots[int(heading["level"]) - 1] = int(heading["slots"])


def _names(text: str) -> list[str]:
    text = _AFTER_LIST.split(re.sub(r" ?\((?!level \d version)[^()]*\)", "", text), maxsplit=1)[0].replace(
        " version)", ")"
    )
    names = (name.strip(" -•·†+").lower().removeprefix("and ") for name in re.split("[,;]", text))
    return [name[:60].strip() for name in names if name]


def _add_innate(names: list[str], uses: int, draft: Draft) -> None:
    innate = draft.fields.setdefault("innate_spells", {})
    for name in names:
        innate.setdefault(name, uses)


def _read_numbers(text: str, draft: Draft) -> None:
    record = draft.fields
    for key, pattern in (
        ("spell_dc", r"save dc:? ?(\d{1,2})"),
        ("spell_attack", r"([+-]\d{1,2}) to hit with spell"),
        ("caster_level", r"(\d{1,2}) ?(?:st|nd|rd|th)[- ]{1,3}level spellcaster"),
    ):
        if found := re.search(pattern, text):
            record.setdefault(key, int(found[1]))
    if ability := re.search("|".join(ABILITY_NAMES), text):
        record.setdefault("spell_modifier", (record[ability[0][:3]] - 10) // 2)
