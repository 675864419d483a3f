"""A creature in words: what was read, and what was worked out from it."""

from fractions import Fraction
from typing import Any

from buckler.creatures import Action, Attack, Creature, Effect, Rider, derived
from buckler.creatures.definitions import bundled_mastery, bundled_trait
from buckler.creatures.doubts import doubts_of
from buckler.creatures.model import UNARMORED_SUM, DamageReduction, Regeneration
from buckler.creatures.spells import gaps_in
from buckler.creatures.terms import ABILITY_NAMES, CLASS_FEATURES, trait_parts
from buckler.words import counted

Line = tuple[str, str]  # a label, blank when it carries on from the line before, and its text


def fraction(number: float | None) -> str:
    """A challenge rating or Hit Dice as books print it."""
    return "" if number is None else str(Fraction(number).limit_denominator(12)) if number < 1 else f"{number:g}"


def heading(creature: Creature) -> str:
    c = creature
    plus = f"{c.hit_dice_plus:+}" * bool(c.hit_dice_plus)
    facts = [
        c.edition,
        _joined(c.size, c.type, by=" "),
        _joined(c.level is not None and f"level {c.level}", c.class_, by=" "),
        " and ".join(f"{name} {level}" for name, level in c.class_levels.items()),
        c.challenge is not None and f"challenge {fraction(c.challenge)}",
        c.hit_dice is not None and f"{fraction(c.hit_dice)}{plus} HD",
    ]
    return f"{c.name} ({_joined(*facts)})"


def stat_block(creature: Creature) -> list[Line]:
    c = creature
    descending = f" (descending {UNARMORED_SUM - c.ac})" * (c.edition == "old-school")
    scores = [(name[:3].upper(), getattr(c, name)) for name in ABILITY_NAMES]
    saves = ", ".join(f"{save} {n}" if c.edition == "old-school" else f"{save} {n:+}" for save, n in c.saves.items())
    features = [name for name in c.traits if trait_parts(name)[0] in CLASS_FEATURES]
    traits = [name for name in c.traits if name not in features]
    parts: dict[str, Any] = {
        "In doubt": doubts_of(c),
        "Hit points": f"{c.hp}" + f" ({c.hp_dice})" * bool(c.hp_dice),
        "AC": f"{c.ac}{descending} = {derived.armor_parts(c)}" + f", and {c.cover:+} cover" * bool(c.cover),
        "Wears": _joined(c.armor, c.shield and f"a shield ({c.shield:+})"),
        "Abilities": any(n != 10 for _, n in scores) and ", ".join(f"{name} {n}" for name, n in scores),
        "Saves": saves,
        "Each round": [_attack(a, c) for a in derived.attacks_of(c) if a.count] or "no attack",
        "Or": [_attack(attack, c) for attack in c.attacks if not attack.count],
        "Actions": [action_in_words(action, c) for action in c.actions],
        "Spells": _joined(*c.spells, *(f"{s} ({f'{n}/day' if n else 'at will'})" for s, n in c.innate_spells.items())),
        "Slots": "/".join(map(str, c.slots)),
        "Resists": _joined(*c.resist, c.spell_resistance and f"spells ({c.spell_resistance})"),
        "Immune to": _joined(*c.immune, *c.condition_immune),
        "Vulnerable to": _joined(*c.vulnerable),
        "Also hurt by": _joined(*c.overcome_by),
        "Reduces damage": [_reduction(reduction) for reduction in c.damage_reduction],
        "Regenerates": c.regeneration and _regeneration(c.regeneration),
        "Features": [
            *(f"{name}: {text}" for name in features if (text := bundled_trait(trait_parts(name)[0], c.edition).text)),
            *own_features(c),
        ],
        "Masteries": [f"{name}: {bundled_mastery(name).text}" for name in {a.mastery: a for a in c.attacks} if name],
        "Forms": [f"{form.name}: {form.hp} hp, AC {form.ac}; {_routine(form)}" for form in c.forms],
        "Traits": _joined(
            *traits,
            c.parry_reaction and f"Parry reaction ({c.parry_reaction:+})",
        ),
        "Legendary": _joined(
            c.legendary_actions and counted(c.legendary_actions, "action") + " a round",
            c.legendary_resistance and counted(c.legendary_resistance, "resistance"),
        ),
        "Tactics": _joined(
            c.initiative is not None and f"initiative {c.initiative:+}",
            c.morale and f"morale {c.morale}",
            c.rank == "back" and "back rank",
        ),
        "Inferred": _inferred(c),
        "Not modelled": gaps_in(c),
        "No effect here": _joined(*c.no_effect, by="; "),
        "Its text": [f"{name}: {words}" for name, words in c.text.items()],
        "Source": c.source,
    }
    texts = {label: part if isinstance(part, list) else [part] for label, part in parts.items() if part}
    return [(label * (not place), text) for label, all_ in texts.items() for place, text in enumerate(all_)]


def own_features(creature: Creature) -> list[str]:
    """The names of those that its record writes out, its attacks' among them."""
    written = (*creature.features, *(feature for attack in creature.attacks for feature in attack.features))
    return list(dict.fromkeys(feature.name for feature in written if feature.name))


def _joined(*parts: object, by: str = ", ") -> str:
    return by.join(str(part) for part in parts if part)


def _routine(creature: Creature) -> str:
    return _joined(*(_attack(attack, creature) for attack in creature.attacks if attack.count), by="; ")


def _inferred(creature: Creature) -> list[str]:
    reasons = dict(creature.inferred)
    if creature.natural_armor is None and (natural := derived.armor_parts(creature).natural):
        reasons.setdefault("natural_armor", f"{natural:+}, the AC that its gear and DEX do not explain")
    if creature.can_parry is None:
        parries, why = derived.can_parry(creature)
        reasons["can_parry"] = f"{'yes' if parries else 'no'}: {why}"
    for attack in creature.attacks:
        if attack.bonus is None:
            reasons.setdefault(f"{attack.name}, bonus", "from its level or Hit Dice, ability and magic")
    for key, why in (reason for table in creature.overrules for reason in table.inferred(creature)):
        reasons.setdefault(key, why)
    return [f"{key.replace('_', ' ')}: {why}" for key, why in reasons.items()]


def _attack(attack: Attack, creature: Creature) -> str:
    threat = f"{attack.crit_range}-20" * (attack.crit_range < 20)
    critical = _joined(threat, attack.crit_multiplier != 2 and f"x{attack.crit_multiplier}", by="/")
    facts = _joined(
        f"{attack.damage} {derived.damage_type_of(attack)}" * bool(attack.damage.highest),
        attack.bloodied_damage and f"{attack.bloodied_damage} at half hit points",
        _needs(attack.needs),
        derived.is_missile(attack) and "ranged",
        attack.spell and "spell",
        attack.magic and f"{attack.magic:+} magic",
        *attack.qualities,
        attack.mastery,
        *(getattr(attack, key) for key in attack.added_keys()),
        critical and f"critical {critical}",
    )
    times = f"{attack.count} x " * (attack.count > 1)
    first = _joined(f"{times}{attack.name} {derived.attack_bonus(creature, attack):+}", facts)
    return _joined(first, *map(rider_in_words, attack.riders), by="; ")


def _needs(conditions: tuple[str, ...]) -> str:
    return f"only on the {' or '.join(conditions)}" * bool(conditions)


def rider_in_words(rider: Rider) -> str:
    when = _joined(
        rider.name, rider.when not in ("always", rider.name) and rider.when, "once a turn" * rider.once_per_turn
    )
    return f"plus {_with_steps(rider)}" + f" ({when})" * bool(when)


def _with_steps(effect: Effect) -> str:
    """With those of its further steps that are plain effects, or have a name."""
    steps = [step.model_copy(update={"ac_bonus": 0}) for step in effect.do if not isinstance(step, str)]
    told = [(step, words if (words := effect_in_words(step))[:1].isalnum() else step.name) for step in steps]
    more, own = (
        _joined(*("sometimes " * bool(step.if_) + words for step, words in told if words)),
        effect_in_words(effect),
    )
    return _joined(own, more, by=", then ") if own[:1].strip() else (more or "an effect") + own


def effect_in_words(effect: Effect) -> str:
    e = effect
    bonuses = {"to hit": e.attack_bonus, "damage": e.damage_bonus, "AC": e.ac_bonus, "on saves": e.save_bonus}
    result = _joined(
        e.damage and f"{e.damage} {e.damage_type or 'damage'}",
        e.by_damage and not (e.damage or e.each_turn) and "the blow's damage",
        e.drain and "off its maximum",
        e.leech and "which heals the source",
        e.at_zero and f"leaving it stable, {' and '.join(e.at_zero)} at 0",
        isinstance(e, Rider) and e.follow_up and f"an attack with {e.follow_up}",
        e.cures and f"cures the {' or '.join(e.cures)}",
        e.heal and f"heals {e.heal}",
        e.temp_hp and f"{e.temp_hp} temporary hit points",
        *e.conditions,
        e.each_turn and f"{e.each_turn} each turn",
        *(f"{bonus:+} {what}" for what, bonus in bonuses.items() if bonus),
        e.bonus_die and f"{'-+'[e.bonus_die > 0]}d{abs(e.bonus_die)} on attacks and saves",
    )
    result += f" for {counted(e.rounds, 'round') if isinstance(e.rounds, int) else f'{e.rounds} rounds'}" * bool(
        e.rounds and e.lasts
    )
    result = _joined(
        result + " until it attacks" * e.ends_on_attack,
        e.worse and f"{' and '.join(e.worse)} on failing by {e.worse_by}",
        e.second_failure and f"{' and '.join(e.second_failure)} on a second failure",
        e.spat_out_at and f"spat out on dealing {e.spat_out_at} in a turn (DC {e.spat_out_dc})",
        _needs(e.needs),
    )
    if e.save is None:
        return result
    outcome = "escapes" if not e.first_save else "halves" if e.half else "negates"
    return f"{result} ({_joined(e.dc and f'DC {e.dc}', e.save, 'save', outcome, by=' ')}{', repeated' * e.repeat_save})"


def action_in_words(action: Action, creature: Creature) -> str:
    a = action
    terms = _joined(
        a.cost in ("when hit", "on death") and a.cost,
        a.cost in ("bonus", "free", "legendary")
        and f"{a.cost} action" + f" x{a.legendary_cost}" * (a.legendary_cost > 1),
        a.uses and f"{a.uses}/{a.per}",
        a.spend and f"spends {' and '.join(a.spend)}",
        a.recharge and f"recharge {a.recharge}" + "-6" * (a.recharge < 6),
        a.shares and f"in place of {a.shares}",
        a.during and f"only during {a.during}",
        a.slot and f"level {a.slot} slot",
        a.gaze and "gaze",
        a.one_at_a_time and "one at a time",
        a.concentration and "concentration",
        a.targets > 1 and f"{a.targets} targets",
        a.hp_pool and f"up to {a.hp_pool} {'Hit Dice' if a.max_hit_dice else 'hit points'}",
    )
    attacks = _joined(*(entry if isinstance(entry, str) else _attack(entry, creature) for entry in a.attacks))
    does = _joined(
        a.casts and f"casts {' or '.join(a.among) or f'a {a.casts}'}",
        attacks,
        a.does_something and (_with_steps(a) if a.do else effect_in_words(a)),
        *map(rider_in_words, a.riders),
        by="; ",
    )
    return f"{a.name}{f' ({terms})' * bool(terms)}: {does}"


def _reduction(reduction: DamageReduction) -> str:
    unless = (" and " if reduction.needs_all else " or ").join(reduction.unless)
    return f"by {reduction.amount} from {', '.join(reduction.against)}" + f", unless {unless}" * bool(unless)


def _regeneration(regeneration: Regeneration) -> str:
    return _joined(
        f"{regeneration.amount} a round",
        regeneration.delay and f"after {counted(regeneration.delay, 'round')}",
        regeneration.revives and "even from 0",
        regeneration.stopped_by and f"stopped by {' or '.join(regeneration.stopped_by)}",
    )
