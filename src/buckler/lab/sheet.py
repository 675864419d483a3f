"""The rules in force, with their final numbers and in the order of an attack, and those as one page to print."""

from typing import NamedTuple, get_args

from buckler.core.settings import Settings
from buckler.creatures.terms import EVENTS, base_of
from buckler.lab.pages import page
from buckler.lab.sheet_example import worked_example
from buckler.lab.sheet_tables import label_of, tables_in_force
from buckler.library.lookup import edition_named
from buckler.rulesets import RuleSet, in_words
from buckler.rulesets.giving import Wording
from buckler.rulesets.house import GivenFeature, HouseRule
from buckler.rulesets.ruleset import Setting
from buckler.rulesets.stages import changes_of
from buckler.schema import key_of
from buckler.systems.sheet import Stage, Step

CHANGED = "changed"
# Each holds from its event up to the next one here.
_STAGE_FROM: dict[str, Stage] = {
    "attack": "The attack roll", "damage roll": "Damage", "struck": "Armor", "after hit": "Afterwards",
    "damaged": "Armor", "would drop": "Afterwards", "initiative": "Each round", "check": "Afterwards",
    "fight starts": "Each round", "short rest": "Afterwards",
}  # fmt: skip
_FOR_THE_TABLE = {
    ("initiative", "side"): "Toss for which side goes first, each round.",
    ("initiative", "listed"): "There is no initiative roll: turns go in the order listed.",
    ("hit_points", "rolled"): "Roll each monster's hit points.",
    ("morale", False): "Nobody checks morale.",
}


class Stated(NamedTuple):
    stage: Stage
    origin: str  # a system's, `CHANGED`, or the name of a house rule
    text: str
    house: bool = False


def _stage_of(event: str) -> Stage:
    earlier = EVENTS[: EVENTS.index(event) + 1] if event else ()
    return next((_STAGE_FROM[each] for each in reversed(earlier) if each in _STAGE_FROM), "Figures")


def _setting(each: Setting) -> str:
    value = (", ".join(each.value) or "none") if isinstance(each.value, list) else str(each.value).lower()
    return f"{label_of(each.key)}: {value}. {each.meaning}"


def _system_steps(rules: RuleSet, settings: Settings, edition: str) -> list[Step]:
    if steps := rules.system.sheet.steps:
        return [step for step in steps(settings, base_of(edition_named(edition))) if step.text]
    own = rules.system.settings.model_fields.keys() - Settings.model_fields.keys()
    listed = [each for each in rules.listing() if each.key in own and not isinstance(each.value, dict)]
    return [
        *(Step("Figures", each.origin, _setting(each)) for each in listed),
        *(Step("Rules", each.origin, each.text) for each in rules.system.rulings),
    ]


def _always_set(rule: HouseRule) -> set[str]:
    """The figures that it replaces in every attack."""
    return {
        change.figure
        for feature in rule.given.features
        if (feature.for_ or rule.given.for_) == "true" and not (feature.spend or feature.optional or feature.usually)
        for change in changes_of(feature.do)
        if change.outright and not change.tests
        if (not feature.if_ and (change.figure != "result" or "attack" in feature.on))
        or (feature.if_, change.figure) == ("critical", "multiplier")
    }


def _plainly(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {_plainly(each)}" for key, each in value.items())
    return "; ".join(map(_plainly, value)) if isinstance(value, list) else str(value)


def _as_written(feature: GivenFeature, whom: str) -> str:
    keys = feature.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    whom, steps = keys.pop("for", whom), keys.pop("do", [])
    return f"{f'For {whom}, ' * (whom != 'true')}{_plainly(keys)}: {_plainly(steps)}."


def _house_words(rules: RuleSet) -> list[Wording]:
    """With the description and features of a rule that has no `text`, and the settings that no text gives."""
    words, settings = in_words(rules), {each.key: each for each in rules.listing()}
    for rule in rules.house:
        given, event = rule.given, rule.given.first_event
        if all(each.rule != rule.name for each in words):
            words += [Wording(rule.name, event, given.description)] * bool(given.description)
            words += [Wording(rule.name, each.on[0], _as_written(each, given.for_)) for each in given.features]
        texts = " ".join([*given.text, *(each.text for each in (*given.features, *given.counters, *given.actions))])
        untold = [settings[key] for key in map(key_of, given.own_settings) if "{" + key not in texts]
        words += [Wording(rule.name, event, _setting(each)) for each in untold]
    return words


def rules_in_force(rules: RuleSet, edition: str = "5e") -> list[Stated]:
    """A house rule stands at its stage, in place of any step that it replaces."""
    usual = _system_steps(rules, rules.system.settings(), edition)
    told = {each.rule for each in in_words(rules)}
    replaced = {figure: rule.name for rule in rules.house if rule.name in told for figure in _always_set(rule)}
    house = [
        Stated(_stage_of(each.event), each.rule, " ".join(each.text.split()), True) for each in _house_words(rules)
    ]
    stated = [
        Stated("Each round", CHANGED, text)
        for (key, value), text in _FOR_THE_TABLE.items()
        if getattr(rules.settings, key) == value
    ]
    for step in _system_steps(rules, rules.settings, edition):
        about = (*step.about, *["result"] * (step.stage in ("The attack roll", "The defence")))
        if by := [replaced[figure] for figure in about if figure in replaced]:
            stated += [each for each in house if each.origin in by and each.stage == step.stage]
        else:
            stated.append(Stated(step.stage, step.origin if step in usual else CHANGED, step.text))
    return sorted(dict.fromkeys([*stated, *house]), key=lambda each: get_args(Stage).index(each.stage))


def reference_sheet(rules: RuleSet, edition: str = "5e") -> str:
    stated, example = rules_in_force(rules, edition), worked_example(rules, edition)
    grids = sorted(tables_in_force(rules, edition), key=len, reverse=True)  # so that they pack well
    return page("sheet", title=rules.name, rules=rules, edition=edition, stated=stated, example=example, grids=grids)
