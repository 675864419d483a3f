"""What a creature can do and bear, in the flat, unchanging form that rules read. `buckler.setup` makes these."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from buckler import creatures
from buckler.creatures.terms import EditionName
from buckler.dice import Dice

UNDECIDED, MISS, GLANCING, HIT, CRITICAL = range(-1, 4)  # a glancing blow misses, yet may still hurt
ACTION, BONUS, FREE, LEGENDARY, TRIGGERED = range(5)
FOES, ALLIES, SELF, OTHERS = range(4)  # others are its allies, but not itself
DAY, SHORT_REST, FIGHT, ROUND, TURN = range(5)
TARGET_ENDS, TARGET_STARTS, SOURCE_ENDS, SOURCE_STARTS = range(4)
NO_SAVE = -1
MOST_SOURCES = 8  # of one `personal` effect on one creature
USUAL_FAILURES = 0.55  # the share of saves that an estimate assumes will fail


@dataclass(frozen=True, slots=True, eq=False)
class Named:
    name: str

    def __str__(self) -> str:
        return self.name


NOTHING = Named("")


class Question(NamedTuple):
    name: str
    options: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """One row of a feature. `buckler.core.operations` says what each field means to each operation."""

    op: int
    to: int = 0
    a: int = 0
    b: int = 0
    n: int = 0
    who: int = 0
    field: int = 0
    jump: int = 0  # the step to go on from, if any,
    when: bool = False  # when its result is this
    low: int = -(1 << 62)  # the bounds of a figure of the event that it sets
    high: int = 1 << 62
    thing: Any = NOTHING
    words: str = ""
    question: Question = Question("", ())  # noqa: RUF009


@dataclass(frozen=True, slots=True, eq=False)
class Feature(Named):
    """When this happens, if this holds, perhaps at a price, do that. See `buckler.creatures.Feature`."""

    on: int  # a bit for each event
    steps: tuple[Step, ...]
    only_for: int  # if not 0, it does nothing unless the event's `harm` has one of these
    pure: bool  # it changes only the event's own figures
    house_rule: bool
    last_round: int  # after which the round's number makes no difference to it


@dataclass(frozen=True, slots=True, eq=False)
class Powers:
    """What a form, an attack, a condition or a lasting effect gives to whoever has it."""

    features: tuple[Feature, ...] = ()
    listens: int = 0  # to the events of all those
    flags: int = 0
    resists: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Effect(Named):
    """What a target may escape, by its nature, an immunity or a save."""

    harm: int = 0  # its damage type and qualities
    only: int = 0  # the creature types that it works on, or 0 for all
    not_on: int = 0
    conditions: int = 0  # that it gives
    hurts: bool = False
    lasts: bool = False
    save: int = NO_SAVE  # index into a form's `saves`
    old_save: int = NO_SAVE  # the same, for an old-school target
    dc: int = 0
    half: bool = False
    graded: bool = False  # it matters by how much the save fails
    as_the_attack: bool = False  # its damage is of the kind of the attack that set it off
    escape: bool = False  # the save is to end it


class Written(NamedTuple):
    """What it takes, beside a `Lasting`'s own name and label, to make it again. `buckler.features.stored` does."""

    step: creatures.Operation
    edition: EditionName = "5e"  # of its source
    counters: frozenset[str] = frozenset()
    tables: Mapping[str, Any] = {}
    formulas: Mapping[str, str] = {}
    spell: bool = False
    breath: bool = False
    house_rule: bool = False
    harm: int = 0
    qualities: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Lasting(Named):
    """What stays on a target until its time is up, a save ends it, or its source lets go."""

    label: str  # "poisoned and blinded"
    key: int  # of its name
    kind: int  # like effects share one, and so never stack
    timed: bool  # if not, it only gives conditions that end by themselves
    told: bool  # the log says when it begins and ends
    conditions: int
    powers: Powers
    ac_bonus: int
    form: int  # index into the bearer's `forms`, or 0
    escape: Effect
    until: int
    held: bool
    personal: bool  # it concerns its source, so each source keeps its own
    concentration: bool
    written: Written


@dataclass(frozen=True, slots=True, eq=False)
class Condition(Named):
    bit: int
    includes: int
    ends: int  # the conditions that it puts an end to
    powers: Powers


@dataclass(frozen=True, slots=True, eq=False)
class Conditions:
    """Those that can arise in a fight, as one edition has them."""

    each: tuple[Condition, ...]
    untimed: int  # these end by themselves, not with their cause
    personal: int  # these give an opening only to whoever caused them
    names: tuple[str, ...]  # by bit


@dataclass(frozen=True, slots=True, eq=False)
class Attack(Named):
    """One attack roll."""

    bonus: int
    damage: Dice
    odd_dice: bool  # its damage is not just `count` dice of `sides`, and `modifier`
    count: int
    sides: int
    modifier: int
    least: int  # the lowest that its damage can be
    harm: int
    ranged: bool
    spell: bool
    crit_range: int
    crit_multiplier: int
    needs: int  # the conditions of which its target must have one
    listens: int
    features: tuple[Feature, ...]  # its riders
    figures: tuple[int, ...]  # for formulas
    weapon: Any  # the system's own record


@dataclass(frozen=True, slots=True, eq=False)
class Price:
    counter: int  # index into a fighter's `counters`
    amount: int


@dataclass(frozen=True, slots=True, eq=False)
class Estimate:
    """What tactics expect of an action, in hundredths of a hit point. No rule depends on it."""

    damage: int
    opener: int  # what it is expected to do besides, in the first round
    heal: int
    frees: int  # the conditions that it cures, of those that keep a creature from acting
    tends: bool  # it heals or frees
    temp_hp: int
    pool: int
    reliability: float  # the share of that damage expected to land
    by_odds: float  # the same, over the chance of a hit or a failed save that it assumes
    harm: int  # of most of it
    other_harm: int  # how much is of other kinds
    hindrance: float  # the share of the target's damage that it prevents, in each round that it lasts
    exposure: float  # the chance that it leaves the target easier to hit meanwhile
    flags: int  # those that the target has meanwhile
    help: float  # as `hindrance`, but added to an ally's or taken from what that ally suffers
    guards: float  # how much of that help is the latter
    only_guards: bool
    enchants: bool  # it makes weapons magical
    later: int  # damage in each of those rounds, which `damage` has for a usual fight
    lives: float  # the rounds of that usual fight
    longest: float  # and of a long one
    shaken_off: bool  # each round brings a save against its effect
    kind: int  # of its lasting effect, or 0
    conditions: int
    gentle: bool  # it does nothing that could drop someone, or that lasts
    lost_on: int  # the conditions that shield a target from it


@dataclass(frozen=True, slots=True, eq=False)
class Action(Named):
    """The routine, or anything else that a creature can choose to do. See `buckler.creatures.Action`."""

    calls_for: int  # for tactics: see `buckler.fight.tactics.situation`
    ceiling: int  # for them too: the most damage that it can be expected to do, if that is all that it does
    cost: int
    prices: tuple[Price, ...]
    slot: int
    spell_level: int
    family: str  # the same for each casting of one spell
    kin: int  # a key of that, for compiled rules
    recast: int  # a bit for each other level of slot that its family has a casting for
    attacks: tuple[Attack, ...]
    only_attacks: bool  # each of which may have its own target
    rolls: tuple[Step, ...]  # made once, however many it reaches
    steps: tuple[Step, ...]  # for each target
    effect: Effect  # the first that those bring about
    verb: int  # unannounced, uses, casts, breathes
    spell: bool
    ranged: bool
    aim: int
    targets: int
    concentration: bool
    has_pool: bool
    hp_pool: Dice
    max_hit_dice: int
    needs: int  # the conditions of which some foe must have one
    one_at_a_time: bool
    during: int  # the key of an effect that it must bear, or 0
    not_during: int  # and of one that it must not
    heals_to: int  # the percent of a patient's hit points beyond which it does no good
    worth: tuple[Step, ...]  # for tactics: any that change the event's `amount` from their usual estimate
    scale: float  # or what that estimate is multiplied by
    estimate: Estimate
    written: creatures.Action


@dataclass(frozen=True, slots=True, eq=False)
class Ward(Named):
    """A resistance, immunity, vulnerability or damage reduction."""

    against: int
    unless: int
    needs_all: bool
    less: int
    halves: int  # what is left is multiplied by this many halves
    spares: int = 0  # harm that it never applies to, whatever else it is


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Form:
    """A creature's figures and abilities. Most have one; a shapechanger has several."""

    ac: int
    routine: Action
    actions: tuple[Action, ...]  # all that it can do, the routine first
    options: tuple[Action, ...]  # those that tactics consider
    by_cost: tuple[tuple[Action, ...], ...]  # the same, in the order to weigh them
    costs: int  # a bit for each cost among them
    powers: Powers
    saves: tuple[int, ...]
    wards: tuple[Ward, ...]
    immune: int  # to conditions
    nature: int  # a bit for its creature type, and for each other kind that it is
    spell_resistance: int
    caster_level: int
    initiative_bonus: int
    figures: tuple[int, ...]  # for formulas
    creature: creatures.Creature

    # For tactics.
    threat: int  # hundredths of a hit point a round
    steady: int  # the same, from what it can do at will
    by_attacks: float  # the share of its threat that needs attack rolls
    heals: bool  # others
    follows_up: bool  # what it does with its action may give it a use for its bonus action
    wants: int  # the conditions that its actions need of a target
    regains: int  # hit points a turn
    banes: int  # the kinds of damage that stop that
    scorched: int  # the counter of such damage
    refusals: int  # the counter that it spends to pass a failed save, or -1
