"""A character of any class and level, as an ordinary creature whose record lists its features."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, get_args

from buckler.creatures import Creature
from buckler.creatures.classes import class_named
from buckler.creatures.editions import ability_modifier, proficiency
from buckler.creatures.gear import NO_SUIT
from buckler.creatures.terms import EditionName, base_of, is_trait_of
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.library import starter
from buckler.library.arming import Arms, grip_of, masteries_of, read_weapon
from buckler.library.names import key_for
from buckler.library.progression import (
    COUNTED,
    AbilityName,
    CharacterClass,
    Choice,
    Gain,
    Grip,
    Options,
    classes_of,
    has_classes,
    options_of,
    up_to,
)
from buckler.words import folded

HIGHEST_LEVEL, HIGHEST_IMPROVED, HIGHEST_SCORE = 20, 20, 30
ABILITIES: tuple[str, ...] = get_args(AbilityName)
SHIELD = 2


def build_character(
    class_: str,
    level: int,
    *,
    edition: EditionName = "5e",
    name: str | None = None,
    species: str | None = None,
    background: str | None = None,
    scores: Mapping[str, int] | None = None,
    armor: str | None = None,
    shield: bool | None = None,
    weapons: Sequence[str] = (),
    spells: Sequence[str] | None = None,
    options: Sequence[str] = (),
) -> Creature:
    """Whatever is left out is the class's usual. `scores` are final, and `options` are styles, feats and the like."""
    if background and not options_of(edition).backgrounds:
        raise BucklerError(f"in {edition} a background changes no figure. Leave it out, or add --edition 2024.")
    if base_of(edition) != "5e":
        from buckler.library.older_builder import build_older

        return build_older(class_, level, edition, name, species, scores, armor, shield, weapons, spells, options)
    shared, class_ = options_of(edition), one_named(class_, classes_of(edition), "class")
    table, species = (
        classes_of(edition)[class_],
        one_named(species or next(iter(shared.species)), shared.species, "species"),
    )
    if not 1 <= level <= HIGHEST_LEVEL:
        raise BucklerError(f"a character's level is from 1 to {HIGHEST_LEVEL}, not {quoted(level)}.")
    armor = [None, *up_to(table.armor, level)][-1] if armor is None else None if folded(armor) in NO_SUIT else armor
    held = [read_weapon(each) for each in weapons or table.weapons]
    if shield is None:
        shield = (
            table.shield and held[0].kind not in shared.two_handed and grip_of(held, False, shared) != "two weapons"
        )
    grip = grip_of(held, shield, shared)

    background = one_named(background, shared.backgrounds, "background") if background else table.background
    origins = [shared.species[species], *([shared.backgrounds[background]] if background else [])]
    inborn = flat(each.traits for each in origins)
    choices = origins[0].choices | table.choices | {"feat": Choice(at=table.improves, among=shared.feats)}
    wanted = [each for each in options if key_for(each) not in map(key_for, inborn)]
    chosen = _chosen(choices, shared, level, wanted, grip)
    features = [*dict.fromkeys([*inborn, *flat(up_to(table.features, level)), *flat(chosen.values())])]
    known = flat(up_to(table.spells, level)) if spells is None else [folded(each) for each in spells]
    features += [each for each in known if each in shared.gains and not armor]  # cast before the day's first fight
    gains = [*origins, *(shared.gains[each] for each in features if each in shared.gains)]
    if spells is None:
        known += [spell for gain in gains for spell in flat(up_to(gain.spells, level))]
    known += [spell for gain in gains for spell in flat(up_to(gain.prepared, level))]
    improvements = sum(at <= level for at in table.improves) - len(chosen["feat"])
    points = 2 * improvements + sum(gain.points for gain in gains)
    final = _scores(table, shared, gains, points) | checked_scores(scores or {})
    modifiers = {ability: ability_modifier(score, edition) for ability, score in final.items()}
    bonus, die = proficiency(level), class_named(class_).hit_die(edition)
    more = modifiers["con"] + sum(gain.hp_a_level for gain in gains)
    idle = (*shared.no_effect, *shared.not_modelled)
    traits = [each for each in features if is_trait_of(edition, each) and each not in idle]
    counted = ", ".join(each for each in features if each in shared.gains and each not in (*traits, *idle))
    masteries = masteries_of([each.kind for each in held], gains, level, shared)
    armed = Arms(shared, gains, level, bonus, modifiers, grip, not (armor or shield), masteries).keys(held)
    traits += [action["spend"] for action in armed["action"] if "spend" in action]  # the trait that keeps that counter
    saves = {*table.saves, *flat(gain.saves for gain in gains)}
    record: dict[str, Any] = {
        "name": name or f"{class_.title()} {level}",
        "edition": edition,
        "class": class_,
        "level": level,
        "type": f"humanoid ({species})",
        "size": gains[0].size,
        "rank": table.rank,
        "hp": max(1, die + more) + (level - 1) * max(1, die // 2 + 1 + more),
        "hp_dice": f"{level}d{die}{level * more:+}",
        **final,
        "armor": armor,
        "shield": SHIELD * shield,
        **_defences(gains, modifiers, bool(armor), shield),
        "saves": {each: modifiers[each] + bonus for each in ABILITIES if each in saves},
        **{
            key: [*dict.fromkeys(flat(getattr(gain, key) for gain in gains))]
            for key in ("resist", "immune", "condition_immune")
        },
        "traits": traits,
        "spells": [each for each in dict.fromkeys(known) if each not in shared.gains],
        "innate_spells": {
            spell: n for gain in gains for some in up_to(gain.innate, level) for spell, n in some.items()
        },
        "not_modelled": [f"feature: {each}" for each in features if each in shared.not_modelled],
        "no_effect": [f"feature: {each}" for each in features if each in shared.no_effect],
        "inferred": {"figures": COUNTED + counted} if counted else {},
        "source": f"built: {species} {class_} ({table.subclass})" + f"; {background}" * bool(background),
        **armed,
    }
    if table.casts:
        record["slots"] = up_to(shared.slots[table.casts.slots], level)[-1]
    if table.casts or record["innate_spells"] or record["spells"]:
        abilities = [table.casts.by] if table.casts else shared.innate_by
        modifier = max(modifiers[each] for each in abilities)
        record |= {"spell_dc": 8 + bonus + modifier, "spell_attack": bonus + modifier}
    record["form"] = [_form(each, record, shared) for each in up_to(table.forms, level)[-1:]]
    return Creature.read(record, record["name"])


@lru_cache(maxsize=256)
def built_by_name(name: str, edition: EditionName) -> tuple[Creature, ...]:
    """`paladin 6`, `level 6 paladin` or `party 7`; or nothing."""
    found = re.fullmatch(r"(?:level )?([0-9]{1,2}) ([a-z ]+)|([a-z ]+?) (?:level )?([0-9]{1,2})", key_for(name))
    if not (found and has_classes(edition)):
        return ()
    word, level = found[2] or found[3], int(found[1] or found[4])
    if not 1 <= level <= HIGHEST_LEVEL or (found[1] and not name.startswith("level")):  # "6 paladin" is a count
        return ()
    classes = classes_of(edition)
    members = options_of(edition).party if word == "party" else [each for each in classes if key_for(each) == word]
    if any(level > classes[each].highest_level for each in members):
        return ()
    return tuple(build_character(each, level, edition=edition) for each in members)


def flat(lists: Iterable[Iterable[str]]) -> list[str]:
    return [each for some in lists for each in some]


def one_named(word: str, known: Iterable[str], what: str) -> str:
    names = {key_for(each): each for each in known}
    if key_for(word) not in names:
        hint = did_you_mean(key_for(word), names.values()) or f" Choose from {', '.join(names.values())}."
        raise BucklerError(f"{quoted(word)} is not a known {what}.{hint}")
    return names[key_for(word)]


def checked_scores(scores: Mapping[str, int]) -> dict[str, int]:
    for ability, score in scores.items():
        if not 1 <= score <= HIGHEST_SCORE:
            raise BucklerError(f"{ability}: a score is from 1 to {HIGHEST_SCORE}, not {quoted(score)}.")
    return {one_named(ability, ABILITIES, "ability"): score for ability, score in scores.items()}


def _chosen(
    choices: Mapping[str, Choice], shared: Options, level: int, wanted: Sequence[str], grip: Grip
) -> dict[str, list[str]]:
    """By kind: those wanted, and the usual ones for any picks left over. A feat is never usual."""
    offered, chosen = flat(choice.among for choice in choices.values()), {}
    asked = [*dict.fromkeys(one_named(each, offered, "option of this class") for each in wanted)]
    gains = {each: shared.gains.get(each, Gain()) for each in offered}
    if early := [each for each in asked if gains[each].least_level > level]:
        raise BucklerError(f"{early[0]} needs level {gains[early[0]].least_level}.")
    picks = {kind: sum(each <= level for each in choice.at) for kind, choice in choices.items()}
    for kind, choice in choices.items():
        mine = [each for each in asked if each in choice.among][: picks[kind]]
        asked = [each for each in asked if each not in mine]
        usual = [
            each for each in choice.among if gains[each].suits in (None, grip) and gains[each].least_level <= level
        ]
        chosen[kind] = [*dict.fromkeys([*mine, *usual * (kind != "feat")])][: picks[kind]]
    if asked:
        kind = next(kind for kind, choice in choices.items() if asked[0] in choice.among)
        many = picks[kind] + sum(each in choices[kind].among for each in asked)
        raise BucklerError(f"{kind}: at level {level} it has {picks[kind]} to choose, not {many}.")
    return chosen


def _scores(table: CharacterClass, shared: Options, gains: Sequence[Gain], points: int) -> dict[str, int]:
    """The standard array with its origins' bonuses. Each point goes to the best that has room, or evens an odd one."""
    species, *features = gains
    scores = {
        each: score + species.scores.get(each, 0) for each, score in zip(table.scores, shared.scores, strict=True)
    }
    for gain in gains:
        for each, more in zip([each for each in scores if each in gain.raises], (2, 1), strict=False):
            scores[each] += more
    for left in range(points, 0, -1):
        best = [each for each in scores if scores[each] < HIGHEST_IMPROVED][:3]
        odd = [each for each in best if scores[each] % 2 and left % 2]
        scores[(odd or best)[0]] += 1
    return {each: score + sum(gain.scores.get(each, 0) for gain in features) for each, score in scores.items()}


def _defences(gains: Sequence[Gain], modifiers: Mapping[str, int], armor: bool, shield: bool) -> dict[str, int]:
    if armor:
        return {"defence_bonus": sum(gain.armored for gain in gains)}
    usable = [gain for gain in gains if not (gain.shieldless and shield)]
    trained = max(modifiers[gain.unarmored_by] if gain.unarmored_by else gain.unarmored for gain in usable)
    scales = max(gain.scales for gain in usable)
    return {"natural_armor": scales} if scales > trained else {"defence_bonus": trained}


def _form(name: str, own: Mapping[str, Any], shared: Options) -> dict[str, Any]:
    """The beast's body, with the character's mind."""
    beast = next((each for each in shared.beasts if folded(each["name"]) == name), None)
    beast = beast or starter.named(name, base_of(own["edition"]))[0].written()
    kept = {key: own[key] for key in ("int", "wis", "cha", "rank", "saves", "edition")}
    if traits := [each for each in own["traits"] if each in shared.kept_in_form]:
        kept |= {"traits": [*beast.get("traits", ()), *traits], "class_levels": {own["class"]: own["level"]}}
    return beast | kept | {"name": name}
