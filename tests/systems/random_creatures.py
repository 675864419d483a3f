"""Seeded creatures that between them use every key of the format, in combinations that no bestiary would."""

from random import Random
from typing import get_args

from buckler.creatures import Creature, actions, terms
from buckler.creatures.gear import SUITS
from buckler.systems.orc.overrules import DefenceName, GiveUpName
from buckler.systems.percentile.overrules import StanceName
from buckler.systems.weapon_class.classes import ARMOR_CLASSES, WEAPON_CLASSES

DICE = ("1d4", "1d8+3", "2d6", "3d10+5", "1d4-3", "4d6kh3", "2d8-1d4", "1d6x2", "7", "0", "6d12")
WEAPONS = ("longsword", "longbow", "claw", "bite", "mace", "dagger", "halberd", "tail spikes", "zap")
SPELLS = ("bless", "fireball", "sleep", "hold person", "magic missile", "cure wounds", "cure light wounds", "web")
HARMS = ("fire", "slashing", "piercing", "radiant", "poison")
MASTERIES = tuple(terms.rulebook("masteries"))
TYPES = ("humanoid", "undead", "dragon")
FEATURES = (
    {"on": "attack, save", "if": "bloodied", "do": "bonus += 1d4"},
    {"on": "struck", "spend": "reaction", "do": "amount -= 3"},
    {"on": "turn ends", "do": {"to": "self", "heal": "2"}},
)


def some(rng, chance, **keys):
    return {key.rstrip("_"): value for key, value in keys.items() if rng.random() < chance}


def effect(rng):
    keys = some(
        rng, 0.15, heal=rng.choice(DICE), temp_hp=rng.choice(DICE), each_turn=rng.choice(DICE), drain=True, leech=True,
        attack_bonus=rng.randint(-3, 3), damage_bonus=rng.randint(-3, 3), ac_bonus=rng.randint(-3, 3), held=True,
        save_bonus=rng.randint(-3, 3), bonus_die=rng.choice((4, -4)), only=rng.sample(TYPES, 2), not_on=["undead"],
    )  # fmt: skip
    keys |= some(
        rng, 0.5, damage=rng.choice(DICE), damage_type=rng.choice(HARMS), rounds=rng.randint(1, 3),
        conditions=rng.sample(terms.INFLICTED, rng.randint(1, 2)), until=rng.choice(get_args(actions.Until)),
    )  # fmt: skip
    keys |= some(
        rng, 0.08, resist=["fire"], flags=["no reactions"], feature=rng.choice(FEATURES), do={"temp_hp": "1d4 + level"},
    )  # fmt: skip
    if rng.random() < 0.6:
        keys |= {"save": rng.choice(terms.SAVES)} | some(rng, 0.1, if_saved={"conditions": "prone"})
        keys |= some(rng, 0.4, dc=rng.randint(5, 20), half=True, repeat_save=True, first_save=False)
        if keys.get("first_save", True):
            keys |= some(rng, 0.2, worse=rng.sample(terms.INFLICTED, 1), worse_by=3)
        if keys.keys() >= {"repeat_save", "conditions"}:
            keys |= some(rng, 0.4, second_failure=rng.sample(terms.INFLICTED, 1))
    keys |= some(
        rng, 0.1, needs=rng.sample(terms.INFLICTED, 8), at_zero=["poisoned", "paralysed"], ends_on_attack=True,
        cures=rng.sample(terms.INFLICTED, 8), spat_out_at=2, spat_out_dc=15,
    )  # fmt: skip
    return keys


def riders(rng):
    when = rng.choice(actions.WHENS)
    return [effect(rng) | some(rng, 0.3, when=when, once_per_turn=True) for _ in range(rng.choice((0, 0, 1, 2)))]


def attack(rng, name):
    return {"name": name, "damage": rng.choice(DICE), "count": rng.choice((0, 1, 1, 2)), "rider": riders(rng)} | some(
        rng, 0.25, bonus=rng.randint(-2, 12), damage_type=rng.choice(HARMS), ranged=True, spell=True, magic=2,
        qualities=["silver"], crit_range=17, crit_multiplier=3, weapon_class=rng.choice(WEAPON_CLASSES),
        touch=True, ability="dex", adjustment=-2, cantrip=True, mastery=rng.choice(MASTERIES),
    ) | some(rng, 0.1, bloodied_damage=rng.choice(DICE), needs=rng.sample(terms.INFLICTED, 8),
             feature={"on": "damage roll", "do": "damage += 1"})  # fmt: skip


def action(rng, name, weapons):
    keys = effect(rng) | {"name": name, "rider": riders(rng)}
    keys |= some(
        rng, 0.3, cost=rng.choice(get_args(actions.Cost)), legendary_cost=2, targets=rng.randint(2, 6), spell=True,
        aim=rng.choice(get_args(actions.Aim)), uses=2, per=rng.choice(get_args(actions.Per)), concentration=True,
        attacks=[*rng.sample(weapons, len(weapons) // 2), attack(rng, "ray")],
    )  # fmt: skip
    keys |= some(
        rng,
        0.15,
        recharge=5,
        slot=rng.randint(1, 4),
        breath=True,
        hp_pool="6d8",
        max_hit_dice=4,
        gaze=True,
        one_at_a_time=True,
        cantrip=True,
    )
    if keys.get("cost") in ("when hit", "on death"):
        for key in ("attacks", "slot", "uses", "recharge", "concentration", "hp_pool", "aim"):
            keys.pop(key, None)
    if not keys.keys() & {"damage", "conditions", "attacks"}:
        keys.setdefault("heal", "2d8")
    return keys


def overrules(rng):
    return {
        "orc": some(
            rng, 0.3, natural_armor="ac", parry_bonus=4, defence=rng.choice(get_args(DefenceName)),
            give_up=rng.choice(get_args(GiveUpName)),
        ),
        "weapon_class": some(rng, 0.2, armor=rng.choice(ARMOR_CLASSES), defensive_bonus=-1, attack_bonus=6),
        "percentile": some(
            rng, 0.2, ac=rng.randint(0, 10), combat_rating=50, combat_penalty=30, damage_mod=2, dex_bonus=-5,
            stance=rng.choice(get_args(StanceName)), shield="large steel", shield_proficiency=False,
            pieces=["plate torso"], weight=90, allowance=20, carrying_limit=60, two_weapon_fighting=True,
            light_second_weapon=False,
        ),
    }  # fmt: skip


def random_creature(rng, name):
    weapons = rng.sample(WEAPONS, rng.randint(0, 3))
    keys = {
        "name": name,
        "edition": rng.choice(terms.EDITIONS),
        "hp": rng.choice((1, 8, 20, 45, 90)),
        "attack": [attack(rng, weapon) for weapon in weapons],
        "action": [action(rng, f"power {number}", weapons) for number in range(rng.randint(0, 3))],
        **{score: rng.randint(3, 20) for score in ("str", "dex", "con", "int", "wis", "cha")},
        **overrules(rng),
    }
    traits = [each for each in terms.TRAITS if terms.is_trait_of(keys["edition"], each)]
    traits = [*rng.sample(terms.MONSTER_TRAITS, 2), *rng.sample(traits, 2)]
    keys |= some(
        rng, 0.4, class_=rng.choice(("fighter", "cleric", "wizard")), level=rng.randint(0, 12), slots=[2, 1, 1],
        armor=rng.choice(("", "+2 ")) + rng.choice(list(SUITS)), shield=2, type=rng.choice(TYPES), rank="back",
        hit_dice=rng.choice(("1/2", "3+1", "5d10")), spells=rng.sample(SPELLS, 3), traits=traits,
    )  # fmt: skip
    keys |= some(
        rng, 0.2, ac=rng.randint(5, 22), natural_armor=rng.randint(0, 6), cover=2, can_parry=True, hp_dice="3d8-4",
        challenge=3, size="large", initiative=7, morale=rng.randint(2, 12), saves={"dex": 6, "will": 3, "breath": 9},
        repair_ranks=3, resist=["fire", "nonmagical slashing"], immune=[rng.choice(HARMS)], vulnerable=["piercing"],
        overcome_by=["silver"], condition_immune=rng.sample(terms.INFLICTED, 5), spell_resistance=12,
        damage_reduction=[{"amount": 3, "unless": ["silver", "magic"], "needs_all": rng.random() < 0.5}],
        regeneration={"amount": 5} | some(rng, 0.6, stopped_by=["fire", "slashing"], revives=True, delay=2),
        legendary_actions=3, legendary_resistance=1, innate_spells={rng.choice(SPELLS): rng.randint(0, 2)},
        caster_level=5, spell_modifier=3, spell_dc=14, parry_reaction=3, spell_attack=6, defence_bonus=2,
        class_levels={"rogue": 3, "monk": 2}, base_attack=7, alignment="evil",
    )  # fmt: skip
    if rng.random() < 0.2:
        keys |= {
            "table": {"steps": [1, 2, 3]}, "formula": {"grit": "steps[2]"}, "counter": {"name": "ki", "most": "grit"},
            "condition": {f"{name} dazzled": {"feature": FEATURES[0]}}, "feature": rng.choice(FEATURES),
            "form": {"name": "bear", "hp": 9, "ac": 12, "attack": attack(rng, "paw")},
        }  # fmt: skip
        shift = {"name": "shift", "cost": "bonus", "aim": "self", "spend": "ki", "form": "bear", "rounds": 2}
        keys["action"] += [shift, {"name": "flash", "spend": "ki", "conditions": f"{name} dazzled"}]
        keys["action"].append({"name": "roar", "during": "shift", "first": "ki += 1", "worth": "usual", "damage": 2})
        keys["action"].append({"name": "lick wounds", "not_during": "shift", "heal": "1d4", "heals_to": 50, "uses": 1})
        if keys["attack"]:
            keys["attack"][0]["rider"].append({"form": "bear", "rounds": 1})
    if keys["action"] and rng.random() < 0.3:
        shared = {"shares": keys["action"][0]["name"], "cost": "action"}
        keys["action"].append(action(rng, "twin power", weapons) | shared)
    if "spells" in keys and rng.random() < 0.3:
        which = some(rng, 0.5, slotless=2, among=keys["spells"][:2], but=keys["spells"][1:2])
        keys["action"].append({"name": "quick", "cost": "bonus", "casts": rng.choice(get_args(actions.Casts))} | which)
    for made in keys["attack"]:
        if made["rider"] and rng.random() < 0.3:
            made["rider"][0]["follow_up"] = rng.choice(weapons)
    if keys.get("can_parry"):
        unshielded = "shield" not in keys and "shield" not in keys["percentile"]
        keys["percentile"]["parry"] = rng.choice(("primary weapon", "second weapon" if unshielded else "none"))
    return Creature.read(keys)


def random_day(seed):
    """A party, its stages as (name, foes, rest, surprised), and settings that every system has."""
    rng = Random(seed)

    def side(name, most):
        kinds = [random_creature(rng, f"{name} {number}") for number in range(rng.randint(1, most))]
        return [kind for kind in kinds for _ in range(rng.choice((1, 1, 2)))]

    settings = {"max_rounds": 12} | some(
        rng, 0.5, initiative=rng.choice(("side", "listed")), hit_points="rolled", spending="freely",
        targeting=rng.choice(("random", "weakest", "dangerous", "focus")), first_healing="fallen",
    )  # fmt: skip
    stages = [
        (f"fight {number}", side("Foe", 2), rng.randint(0, 2), rng.choice((None, None, "first", "second")))
        for number in range(rng.randint(1, 3))
    ]
    return side("Hero", 4), stages, settings
