"""Bits for what the rules themselves need to know of a fighter, and of a blow."""

from buckler.creatures.terms import CONDITIONS, DAMAGE_TYPES, FLAGS, QUALITIES

STATUSES = ("dying", "stable", "dead", "fled")
_FLAGS: tuple[str, ...] = (*STATUSES, *FLAGS, "lingers", "sustaining", "busy", "warded", "versatile")
MANNERS = ("spell", "attack", "melee", "ranged", "weapon", "by strength", "touch", "unawares", "cantrip", "unshielded")
HARMS: tuple[str, ...] = (*DAMAGE_TYPES, *QUALITIES, *MANNERS)


def flags_of(*names: str) -> int:
    return sum({1 << _FLAGS.index(name) for name in names})


def condition_bits(*names: str) -> int:
    """Of bundled conditions. Those that a file defines take the bits after them."""
    return sum({1 << CONDITIONS.index(name) for name in names})


def harm_of(*names: str) -> int:
    """Damage types, qualities such as silver, and manners such as melee."""
    return sum({1 << HARMS.index(name) for name in names})


DYING = flags_of("dying")
STABLE = flags_of("stable")  # down, but not getting worse
DEAD = flags_of("dead")
FLED = flags_of("fled")
FALLEN = DYING | STABLE
GONE = DEAD | FLED
OUT = FALLEN | GONE

# Those that conditions, effects and traits give. `FLAGS` says what each means.
HELPLESS = flags_of("helpless")
OVERCOME = flags_of("overcome") | OUT
CANNOT_ACT = flags_of("no actions") | OVERCOME
CANNOT_REACT = flags_of("no reactions") | CANNOT_ACT
OFF_GUARD = flags_of("off guard")
ALERT = flags_of("alert")
ONE_ACTION = flags_of("one action")
NO_HEALING = flags_of("no healing")
NO_TEMP_HP = flags_of("no temp hp")
NO_CRITICALS = flags_of("no criticals")
CUT_OFF = flags_of("cut off")
LULLED = flags_of("lulled")
REVIVES = flags_of("revives")
OUTLASTS_FIGHT = flags_of("outlasts fight")
FATAL = flags_of("fatal")

# Summaries, so that a fight pays only for what is in it.
LINGERS = flags_of("lingers") | REVIVES  # it drops before it dies
SUSTAINING = flags_of("sustaining")  # an effect on someone depends on it
BUSY = flags_of("busy")  # something may happen as its turn starts or ends
WARDED = flags_of("warded")  # some kinds of damage do more or less to it
VERSATILE = flags_of("versatile")  # it has more to choose from than its routine

MAGIC = harm_of("magic")
SPELL = harm_of("spell")
TOUCH = harm_of("touch")
UNSHIELDED = harm_of("unshielded")
UNAWARES = harm_of("unawares")  # its target is flat-footed, or cannot see it coming
