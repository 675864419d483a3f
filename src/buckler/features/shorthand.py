"""The keys of an effect or a rider, as the features and steps that they stand for."""

from functools import cache
from typing import Any

from buckler.creatures import Effect, Feature, Operation
from buckler.creatures.terms import EditionName, rulebook
from buckler.dice import Dice

LASTING_KEYS = (
    "conditions", "each_turn", "attack_bonus", "damage_bonus", "ac_bonus", "save_bonus", "bonus_die", "resist", "flags",
    "features", "form", "rounds", "until", "repeat_save", "second_failure", "held", "ends_on_attack", "spat_out_at",
    "spat_out_dc", "save", "dc", "damage_type", "drain", "leech", "quiet", "first_save", "again",
)  # fmt: skip


def formula_for(when: str, edition: EditionName) -> str:
    rule = rulebook("riders")[when]
    return str(rule if isinstance(rule, str) else rule[edition])


def step(**keys: Any) -> Operation:
    """Unchecked, since Buckler wrote it."""
    listed = {
        key: tuple(keys[key]) if isinstance(keys[key], list) else (keys[key],)
        for key in ("do", "otherwise", "if_saved")
        if key in keys
    }
    return _blank().model_copy(update=keys | listed)


@cache
def _blank() -> Operation:
    return Operation()


def feature(on: str, *do: str | Operation, **keys: Any) -> Feature:
    return _blank_feature().model_copy(update={"on": tuple(on.split(", ")), "do": do, **keys})


@cache
def _blank_feature() -> Feature:
    return Feature.model_construct(on=(), do=())


def as_step(effect: Effect, **keys: Any) -> Operation:
    own = vars(effect)
    given = {key: own[key] for key in Effect.model_fields if own[key] not in ((), None)}
    given |= {
        key: str(given[key]) if given[key] or key == "dc" else None
        for key in ("dc", "rounds", "ac_bonus")
        if key in given
    }
    return _blank().model_copy(update={key: str(v) if isinstance(v, Dice) else v for key, v in given.items()} | keys)


def only(effect: Operation, keys: tuple[str, ...], **changes: Any) -> Operation:
    return _blank().model_copy(update={key: getattr(effect, key) for key in keys} | changes)


def after_damage(effect: Operation) -> list[Operation]:
    """These go by `dealt`."""
    steps = []
    if effect.drain:
        last = step(say="{it} is drained of all life", do="it.die")
        more = step(
            if_="not it.dead",
            do=["it.max_hp -= dealt", step(say="{it} is drained: maximum hit points now {it.max_hp}")],
        )
        steps.append(step(if_="dealt >= it.max_hp and it.fallen", do=last, otherwise=more))
    if effect.leech:
        steps.append(step(to="source", heal="dealt"))
    if effect.at_zero:
        steps.append(step(if_="it.dying", do=["it.stabilise", step(conditions=effect.at_zero)]))
    return [step(if_="dealt > 0", do=steps)] if steps else []


def if_worse(effect: Operation) -> list[Operation]:
    ending = ("save", "dc", "rounds", "until", "repeat_save", "held")
    worse = only(effect, ending, conditions=effect.worse, first_save=False, if_=f"failed_by >= {effect.worse_by}")
    return [worse] if effect.worse else []


def features_of(effect: Operation) -> list[Feature]:
    """Those that its bearer has while it lasts."""
    found = list(effect.features)
    bonuses = (
        ("attack", "bonus", effect.attack_bonus),
        ("damage roll", "damage", effect.damage_bonus),
        ("save", "bonus", effect.save_bonus),
    )
    tests = {"save": "not (fifth and breaking_free)"}  # that is a check
    found += [feature(on, f"{figure} += {bonus}", if_=tests.get(on)) for on, figure, bonus in bonuses if bonus]
    if effect.bonus_die:
        word, sign = ("bonus", "+") if effect.bonus_die > 0 else ("penalty", "-")
        said = step(say=f"+ counting a {word} of {{dice}}")
        added = f"bonus {sign}= 1d{abs(effect.bonus_die)}"
        found += [feature(on, added, said, roll=f"{word} die", if_=tests.get(on)) for on in ("attack", "save")]
    if effect.each_turn:
        burn = only(
            effect,
            ("damage_type", "drain", "leech"),
            damage=effect.each_turn,
            to="self",
            say="* {me} suffers from {name}",
        )
        found.append(feature("turn starts", burn))
    if effect.repeat_save and effect.save in ("str", "dex") and not (effect.first_save or effect.second_failure):
        found += breaking_free(effect)
    elif effect.repeat_save:
        worse = [step(if_="active", conditions=effect.second_failure, do="end")] * bool(effect.second_failure)
        found.append(
            feature("turn ends", step(say="* {me} tries to shake off {name}"), "save_to_end", *worse, if_="not fallen")
        )
    if effect.ends_on_attack:
        found += [feature("attack made", "end"), feature("after action", "end", if_="hostile")]
    if effect.spat_out_at:
        retch = step(
            say="* {source} tries to keep {me} down",
            to="source",
            save="con",
            dc=str(effect.spat_out_dc),
            do="end_everywhere",
        )
        found += [
            feature("turn starts", "count = 0"),
            feature("deals damage", "count += amount"),
            feature("turn ends", retch, if_=f"count >= {effect.spat_out_at}"),
            feature("effect ends", step(to="self", conditions=("prone",), quiet=True)),
        ]
    return found


def breaking_free(effect: Operation) -> list[Feature]:
    """It takes an action, which tactics spend if the hold hampers them and the odds are even. In 5e it is a check."""
    ability = "max(str, dex)" if "grappled" in effect.conditions else effect.save
    struggle = step(say="* {me} struggles against {name}"), "save_to_end"
    unchecked = f"fifth and breaking_free and bonus != {ability}"  # another hold may have seen to it
    return [
        feature("before acting", *struggle, spend=("action",), usually=f"restrained and {ability} + 11 >= {effect.dc}"),
        feature("save", step(say="+ as a check"), f"bonus = {ability}", if_=unchecked),
    ]


def looking_away() -> list[Operation]:
    """After the first round, anyone who is able knows to avoid a gaze."""
    able = "round > 1 and not (it.off_guard or it.blinded or it.looking_away)"
    return [
        step(name="a gaze", if_=able, conditions=("looking away",), held=True),
        step(if_="it.blinded or it.looking_away", do="stop"),
    ]


def on_next_foe(given: Operation) -> Operation:
    """The other while it stands, or else the first foe within reach. That ends the feature."""
    aimed = given.model_copy(update={"to": None, "if_": None, "otherwise": ()})
    reached = step(
        if_="not (it.fallen or it.cut_off or (melee and it.back_rank and foes_front_rank))", do=[aimed, "stop"]
    )
    return step(if_="other.dead or other.fallen", do=step(to="foes", do=reached), otherwise=step(to="other", do=aimed))


def as_aura(given: Feature, name: str) -> Feature:
    """An effect on a whole side, for as long as its source can keep it up."""
    borne = (given.model_copy(update={"aura": None, "potency": None}),)
    spread = step(name=name, to=given.aura, features=borne, held=True, again=False, quiet=True)
    potency = f"let slot = {given.potency or 'level'}"
    return feature("fight starts, before acting, healed", potency, spread, name=name, if_="not cannot_act")
