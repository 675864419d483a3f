"""What is true of a fighter, as bits of one word, so that a fight pays only for the features in it."""

from collections.abc import Iterable
from functools import lru_cache

from buckler.creatures.terms import CONDITIONS, DAMAGE_TYPES, QUALITIES, TRAITS

_STATES = (
    "dying", "stable", "dead", "fled", "lasting", "sustaining", "busy", "warded", "versatile",
    "gazes", "retaliates", "bursts", "fleeting",
)  # fmt: skip
_TAGS: tuple[str, ...] = (*CONDITIONS, *TRAITS, *_STATES)
_HARMS: tuple[str, ...] = (*DAMAGE_TYPES, *QUALITIES, "spell")


@lru_cache(maxsize=1024)
def tags_of(*names: str) -> int:
    return sum({1 << _TAGS.index(name) for name in names})


def names_in(tags: int, among: Iterable[str] = CONDITIONS) -> list[str]:
    return [name for name in among if tags & tags_of(name)]


def harm_of(*names: str) -> int:
    """Damage types and qualities such as silver, as bits."""
    return sum({1 << _HARMS.index(name) for name in names})


PRONE = tags_of("prone")
POISONED = tags_of("poisoned")
FRIGHTENED = tags_of("frightened")
RESTRAINED = tags_of("restrained")
BLINDED = tags_of("blinded")
STUNNED = tags_of("stunned")
PARALYSED = tags_of("paralysed")
ASLEEP = tags_of("asleep")
SURPRISED = tags_of("surprised")
INCAPACITATED = tags_of("incapacitated")
GRAPPLED = tags_of("grappled")
INVISIBLE = tags_of("invisible")
EXPOSED = tags_of("exposed")
PETRIFIED = tags_of("petrified")
SLAIN = tags_of("slain")
SLOWED = tags_of("slowed")
WEAKENED = tags_of("weakened")
CHARMED = tags_of("charmed")
SWALLOWED = tags_of("swallowed")
UNHEALABLE = tags_of("unhealable")
LOOKING_AWAY = tags_of("looking away")

PACK_TACTICS = tags_of("pack tactics")
BLOOD_FRENZY = tags_of("blood frenzy")
RECKLESS = tags_of("reckless")
MAGIC_RESISTANCE = tags_of("magic resistance")
EVASION = tags_of("evasion")
UNCANNY_DODGE = tags_of("uncanny dodge")
UNDEAD_FORTITUDE = tags_of("undead fortitude")
RELENTLESS = tags_of("relentless")
NO_CRITICALS = tags_of("no criticals")
SWARM = tags_of("swarm")

DYING = tags_of("dying")
STABLE = tags_of("stable")  # down, but not getting worse
DEAD = tags_of("dead")
FLED = tags_of("fled")
LASTING = tags_of("lasting")  # it bears a lasting effect
SUSTAINING = tags_of("sustaining")  # an effect on someone depends on it
BUSY = tags_of("busy")  # something may happen as its turn starts or ends
WARDED = tags_of("warded")  # damage does more or less to it than take hit points
VERSATILE = tags_of("versatile")  # it has more to choose from than its routine
GAZES = tags_of("gazes")  # those who look away cannot see it
RETALIATES = tags_of("retaliates")  # it does something to whoever hits it in melee
FLEETING = tags_of("fleeting")  # it bears an effect that ends when it attacks
BURSTS = tags_of("bursts")  # it has yet to do what it does on dying

FALLEN = DYING | STABLE
OUT = FALLEN | DEAD | FLED
HELPLESS = PARALYSED | ASLEEP | FALLEN
OVERCOME = HELPLESS | STUNNED | INCAPACITATED | OUT  # it cannot concentrate or hold on
CANNOT_ACT = OVERCOME | SURPRISED | CHARMED
CANNOT_REACT = CANNOT_ACT | SLOWED
CANNOT_HEAL = UNHEALABLE | SWARM
LULLED = ASLEEP | CHARMED  # a blow might bring it back into the fight
OFF_GUARD = HELPLESS | STUNNED | SURPRISED
PINNED = HELPLESS | STUNNED | RESTRAINED | GRAPPLED  # it cannot stand up
FATAL = PETRIFIED | SLAIN
ANY_CONDITION = tags_of(*CONDITIONS)
TIMED = ANY_CONDITION & ~(PRONE | SURPRISED | FATAL)  # those that last as long as their cause

ATTACKS_WELL = INVISIBLE
ATTACKS_BADLY = PRONE | POISONED | FRIGHTENED | RESTRAINED | BLINDED
EASY_TO_HIT = HELPLESS | STUNNED | RESTRAINED | BLINDED | EXPOSED | RECKLESS
HARD_TO_HIT = INVISIBLE

MAGIC = harm_of("magic")
SPELL = harm_of("spell")
RADIANT = harm_of("radiant")
