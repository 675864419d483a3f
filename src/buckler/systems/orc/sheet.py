"""O.R.C., as a table plays it."""

from buckler.creatures import Creature
from buckler.creatures.derived import armor_parts
from buckler.systems.orc import convert
from buckler.systems.orc.settings import OrcSettings
from buckler.systems.orc.stats import Rating
from buckler.systems.sheet import Card, Figure, Grid, Sheet, Step, d20_steps, damage_steps, in_ranges, term, whoever

MAGIC = (1, 2, 3)


def _attack(settings: OrcSettings, edition: str) -> list[Step]:
    keeps = "A monster with natural armor keeps its ordinary AC, and rolls neither defence nor armor."
    critical = "A natural 20 is a critical, with no confirmation and no wider range." * (edition != "old-school")
    one = "A natural 1 misses, and spends no defence." * settings.natural_one_misses
    return [
        *d20_steps(settings, edition),
        Step("The attack roll", "post", "The total is the die + the attack's bonus. It hits unless it is stopped."),
        Step("The attack roll", "ours", one, ("misses_on",)),
        Step("The attack roll", "ours", critical, ("hits_on",)),
        Step("The attack roll", "follow-up", keeps * (settings.natural_armor == "ac")),
        Step(
            "The defence", "ours", "A character adds natural armor to each defence." * (settings.natural_armor == "ac")
        ),
    ]


def _defence(settings: OrcSettings, edition: str) -> list[Step]:
    share = {100: "", 50: "half ", 25: "a quarter of "}.get(settings.parry_percent, f"{settings.parry_percent}% of ")
    parry = f"{share}the best melee attack bonus{' (rounded down)' * bool(share)}{term(settings.parry_bonus)}"
    missiles = f"Missiles and spells {'can' if settings.parry_missiles else 'cannot'} be parried."
    barred = {"defence": settings.no_defence, "parry": settings.no_parry}
    barred |= {"block": settings.no_block, "dodge": settings.no_dodge}
    highest = "A natural 20" if edition == "old-school" else "A critical"
    return [
        Step("The defence", "ours", "The target hears the total, and picks one defence. Uses return each round."),
        Step("The defence", "post", "A defence that matches or beats the total stops the attack."),
        Step("The defence", "post", f"Parry: d20 + {parry}. One a round for each attack that the defender has."),
        Step("The defence", "post", "Before its turn, it may give up any of that turn's attacks for one more each."),
        Step("The defence", "follow-up", "A parry needs a weapon, or a natural one that is like a hand."),
        Step("The defence", "ours", f"{missiles} Advantage, and penalties to attacks, count for a parry alone."),
        Step(
            "The defence", "post",
            f"Block: d20 + STR + the shield's bonus{term(settings.block_bonus)}. It needs a shield, which never wears. "
            "As many a round as the DEX modifier, and at least one.",
        ),
        Step("The defence", "post", f"Dodge: d20 + DEX{term(settings.dodge_bonus)}, any number of times."),
        Step("The defence", "ours", "AC from deflection, size, cover or a spell adds to all three."),
        Step("The defence", "post", f"{highest} is stopped only by a natural 20 with as high a total."),
        Step(
            "The defence", "ours",
            " ".join(filter(None, (whoever(names, f"has no {what}.") for what, names in barred.items()))),
        ),
    ]  # fmt: skip


def _armor(settings: OrcSettings) -> list[Step]:
    magic = "adds its bonus to its number of dice"
    if settings.magic_armor == "defence":
        magic = "adds its bonus to every defence"
    elif settings.armor_percent != 100:
        magic = "has the dice in its bonus's column"
    times = "its bonus" if settings.magic_durability == "bonus" else "(its bonus + 1)"
    free = f"A blow no larger than the suit's Free figure ({settings.threshold_per_die} a die) does no damage or wear."
    hide = "Natural armor then meets what is left in the same way, and never wears." * (settings.natural_armor != "ac")
    most = "the damage" if settings.absorb_percent == 100 else f"{convert.share_of_blow(settings)} (rounded down)"
    saves = "passes armor by" if settings.saves_bypass_armor else "meets armor in the same way, after the save"
    return [
        Step("Armor", "post", free * bool(settings.threshold_per_die)),
        Step(
            "Armor", "post",
            f"Against {'a larger one' if settings.threshold_per_die else 'a hit'}, roll the suit's dice. It absorbs "
            f"that much, up to {most} and the durability left, and loses as much durability. At 0 it does nothing.",
        ),
        Step("Armor", "post", f"A magic suit {magic}, and its durability is multiplied by {times}."),
        Step("Armor", "follow-up", hide),
        Step("Armor", "ours", f"Resistance comes after armor. Damage from a save {saves}."),
        Step("Afterwards", "ours", "A rider such as poison or a grapple follows any hit, even one that armor absorbs."),
        Step(
            "Afterwards", "follow-up",
            f"A repair is d20 + ranks + INT against the suit's DC, and restores d{settings.repair_die} a rank.",
        ),
        Step("Afterwards", "ours", "At each rest the best armorer tries once on each suit, up to its maximum."),
    ]  # fmt: skip


def _steps(settings: OrcSettings, edition: str) -> list[Step]:
    return [*_attack(settings, edition), *_defence(settings, edition), *damage_steps(edition), *_armor(settings)]


def _dice(rating: Rating) -> str:
    return str(rating) if rating.dice else "-"


def _suit(wearer: Creature, settings: OrcSettings) -> dict[str, str]:
    stats = convert.stats_for(wearer, settings)
    figures = {"Dice": _dice(stats.worn)} | ({"Free": str(stats.worn.threshold)} if settings.threshold_per_die else {})
    figures |= {"Durability": str(convert.durability(wearer, settings)), "DC": str(stats.repair_dc)}
    if wearer.worn and settings.armor_percent != 100 and settings.magic_armor == "dice":
        name = wearer.worn.suit.name
        figures |= {f"+{bonus}": _dice(convert.suit_rating(name, bonus, settings)) for bonus in MAGIC}
    return figures


def _hide(beast: Creature, settings: OrcSettings) -> dict[str, str]:
    if armor_parts(beast).natural and convert.keeps_ac(beast, settings):
        return {}
    rating = convert.natural_rating(beast, settings)
    return {"Dice": _dice(rating), "Free": str(rating.threshold)}


def _parries(settings: OrcSettings) -> list[Grid]:
    rows = ([f"{bonus:+}", f"{convert.parry_from(bonus, settings):+}"] for bonus in range(16))
    return [in_ranges(["Attack bonus", "Parry"], rows)] * (settings.parry_percent != 100)


def _card(creature: Creature, settings: OrcSettings) -> Card:
    stats = convert.stats_for(creature, settings)
    if stats.keeps_ac:
        return Card([Figure("AC", str(creature.ac + creature.cover), "it rolls no defence")])
    limited = (("Parry", stats.parry, stats.parries), ("Block", stats.block, stats.blocks))
    figures = [Figure(name, f"{bonus:+}", f"{uses} a round") for name, bonus, uses in limited if uses]
    figures.append(Figure("Dodge", f"{stats.dodge:+}", "any number"))
    for name, rating in (("Armor absorbs", stats.worn), ("Hide absorbs", stats.natural)):
        figures += [Figure(name, str(rating), convert.limits_of(rating, settings))] * bool(rating.dice)
    repair = f"Repairs armor: d20{stats.repair_bonus:+}, for {stats.repair_ranks}d{settings.repair_die} durability."
    notes = [f"Its armor's repair DC is {stats.repair_dc}."] * bool(stats.worn.dice and creature.is_character)
    return Card(figures, notes + [repair] * bool(stats.repair_ranks))


SHEET = Sheet(_steps, _parries, ("suits", "natural_die"), _suit, _hide, _card)
