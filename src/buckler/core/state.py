"""Everything that changes during a fight. `buckler.core.fields` says what the annotations mean."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from buckler.core.actions import NOTHING, Attack, Conditions, Effect, Form, Lasting
from buckler.core.fields import Constant, Derived, Room, Scratch, declared
from buckler.creatures import Creature
from buckler.dice import Dice

if TYPE_CHECKING:
    from buckler.core.driver import Driver
    from buckler.core.hooks import Hooks

FIFTH, THIRD, OLD_SCHOOL = range(3)
ROLLED, BY_SIDE, LISTED, BY_GROUP, BY_SIDE_DICE = range(5)
RANDOM, WEAKEST, DANGEROUS, FOCUS = range(4)
NEVER_HEAL, HEAL_FALLEN, HEAL_HURT = range(3)
NEVER_SPEND = 1 << 50  # a `thrift` that no spell can meet
STALEMATE = 2  # after the two sides
UNROLLED = -(1 << 20)  # an initiative


@dataclass(slots=True, eq=False)
class Tally:
    """One fighter's totals over every run of a fight."""

    attacks: int = 0
    hits: int = 0
    dealt: int = 0
    healed: int = 0
    hp_lost: int = 0
    hp_left: int = 0
    armor_lost: int = 0
    armor_left: int = 0
    armor_broken: int = 0
    dropped: int = 0
    dead: int = 0
    fled: int = 0
    slots_left: int = 0


@dataclass(slots=True, eq=False, kw_only=True)
class Counter:
    """Uses, a recharge, wounds: anything that a creature counts."""

    left: int
    name: Constant[str]
    key: Constant[int]  # of its name
    most: Constant[int]
    start: Constant[int]
    per: Constant[int]  # when it goes back to `start`
    recharge: Constant[int]
    shown: Constant[bool]

    def __str__(self) -> str:
        return self.name


@dataclass(slots=True, eq=False)
class Borne:
    """A lasting effect on one fighter."""

    lasting: Lasting
    source: "Fighter"
    active: bool = False
    rounds: int = 0  # 0 has no end
    slot: int = 0  # the level at which it was cast
    count: int = 0  # for its own features to use


@dataclass(slots=True, eq=False, kw_only=True)
class Fighter:
    """One creature in a fight. The most used fields come first, to share cache lines."""

    flags: Derived[int] = 0
    listens: Derived[int] = 0  # a bit for each event that one of its features waits for
    hp: int
    temp_hp: int = 0
    ac_bonus: int = 0
    form: Derived[Form]
    form_ac: Derived[int] = 0  # `form.ac`, one step nearer: a processor waits for it on every attack
    stats: Derived[Any]  # the system's own record, for that form
    edition: Constant[int]
    side: Derived["Side"] = field(init=False)
    foes: Derived["Side"] = field(init=False)
    place: Derived[int] = 0  # in its side's `standing`
    back: Constant[bool]
    tally: Scratch[Tally] = field(default_factory=Tally)

    # Its turn.
    initiative: int = UNROLLED
    last_turn: int = 0  # the round of the last that it finished
    acting: bool = False
    spent: int = 0  # a bit for each cost that it has paid since its turn began
    reacted: bool = False
    given_up: int = 0  # attacks traded for defence this round

    status: int = 0  # DYING, STABLE, DEAD or FLED, or 0 if it is standing
    full_hp: int
    max_hp: int  # lower than `full_hp` when drained
    durability: int
    death_successes: int = 0
    death_failures: int = 0
    hit_dice: int  # left to spend at short rests
    slots: list[int]  # by level; the first is unused
    counters: Constant[tuple[Counter, ...]]

    untimed: int = 0  # the conditions that it has with no effect behind them
    borne: Room[Borne] = field(default_factory=Room)
    conditions: Derived[int] = 0
    resists: Derived[int] = 0  # besides its form's wards
    sustained: Derived[int] = 0  # effects on anyone that end if it is overcome
    concentrating: Derived[int] = 0  # those of them that need concentration
    timing: Derived[int] = 0  # effects on anyone that count its turns
    known: Derived[Conditions] = field(init=False)
    spare: Scratch[tuple[Borne, ...]] = ()  # a record for each place in `borne`

    name: Constant[str]
    creature: Constant[Creature]
    number: Constant[int] = 0  # its own, in this fight
    forms: Constant[tuple[Form, ...]]
    all_stats: Constant[tuple[Any, ...]]
    character: Constant[bool]
    level: Constant[int]
    hp_dice: Constant[tuple[Dice, ...]]  # one if its hit points are rolled, or else none
    full_durability: Constant[int]
    full_slots: Constant[tuple[int, ...]]
    hit_die: Constant[int]
    hit_die_bonus: Constant[int]

    rank: Scratch[int] = 0  # for sorting: by initiative, or as a target
    dropped: Scratch[bool] = False  # at any time in this fight
    hp_at_start: Scratch[int] = 0
    durability_at_start: Scratch[int] = 0

    def __str__(self) -> str:
        return self.name

    __repr__ = __str__


@dataclass(slots=True, eq=False, kw_only=True)
class Side:
    up: Derived[int] = 0  # how many of `standing` are
    front: Derived[int] = 0  # how many of those, listed first, are in the front rank
    standing: Derived[list[Fighter]]
    size: Constant[int]
    targeting: Constant[int]
    has_back: Constant[bool]
    members: Constant[tuple[Fighter, ...]]
    by_threat: Constant[tuple[Fighter, ...]]
    per_full_hp: Constant[float]  # one over the hit points of those of them that tactics count, in hundredths
    in_melee: Constant[float]  # the share of its threat that is in melee attacks
    by_attacks: Constant[float]  # and in attacks of any kind
    felt: Constant[tuple[int, ...]]  # the percent of its everyday damage that gets past each foe's wards
    getting_through: Constant[float]  # their mean, as a share
    priority: Scratch[list[Fighter]]  # its foes, in the order that it means to attack them
    near: Scratch[int] = 0  # the first of `priority` that may still be within reach of a sword
    far: Scratch[int] = 0  # and of a bow
    unsorted: Scratch[bool] = False
    healing: Constant[int]
    thrift: Constant[int]  # what a level of spell slot must gain, in hundredths of a hit point
    surprised: Derived[bool]
    tallies: Scratch[list[Tally]]  # one for each of `members`
    revivers: Constant[tuple[Fighter, ...]]  # those that get up again unless they are burnt
    natures: Constant[int]  # all that any of them is, in any form
    weaknesses: Constant[int]  # the kinds of damage that do more to any of them
    banes: Constant[int]  # the kinds of damage that keep any of them down


@dataclass(slots=True, eq=False, kw_only=True)
class Event:
    """The figures of an attack, a save or a wound under way, for its stages and for features to read and change.

    `buckler.features.names` says what each means. Whatever a feature sets off has the `inner` one.
    """

    attack: Attack
    harm: int = 0
    result: int = 0
    advantage: int = 0
    disadvantage: int = 0
    shift: int = 0  # what features have added to the attack, in points of a d20
    guard: int = 0  # and to the defence
    natural: int = 0
    misses_on: int = 0
    hits_on: int = 0
    critical_on: int = 0
    heard: bool = False  # any feature waits for any part of this attack
    watched: bool = False  # a feature looks at the die or the margin, so every face counts
    damage: int = 0
    multiplier: int = 0
    full_dice: int = 0
    explodes: int = 0
    reroll: int = 0
    least_face: int = 0
    twice: int = 0
    amount: int = 0
    diverted: int = 0
    felled: int = 0
    parts: Room[int]  # the extra damage in a blow
    part_effects: list[Effect]  # what each is. One with no `harm` is of the same kind as the weapon
    bonus: int = 0
    ac: int = 0
    margin: int = 0
    save: int = 0
    half: int = 0
    inflicts: int = 0
    lasts: int = 0
    escaping: int = 0
    share: int = 0
    cancelled: int = 0
    hostile: int = 0
    slot: int = 0
    spell_level: int = 0
    guessing: bool = False  # dice count as their means, and nothing is spent
    registers: Scratch[list[int]]
    at_hand: Scratch[list[Fighter]]  # those whom a step's `who` may mean
    depth: Scratch[int]
    inner: Scratch["Event"] = field(init=False)


@dataclass(slots=True, eq=False)
class Situation:
    """What tactics make of the fight, for one choice. No rule depends on it."""

    known: Scratch[bool] = False
    rate: Scratch[float] = 0  # what a hit point of its own side is worth, in those of its foes
    sparing: Scratch[float] = 0  # and one that a foe is kept from taking
    kill: Scratch[float] = 0  # what felling a foe is worth, for its threat
    rounds: Scratch[float] = 0  # still to be fought
    holding: Scratch[float] = 0  # those of them for which it could keep concentrating
    # The kind of fight, each from -0.5 to 0.5.
    tough: Scratch[float] = 0  # how long one foe takes to kill
    safe: Scratch[float] = 0  # how long its own side would last
    lone: Scratch[float] = 0  # how few the foes are
    # Averages, in hundredths of a hit point. Threat is damage dealt in a round.
    foe_hp: Scratch[float] = 0
    foe_threat: Scratch[float] = 0
    per_hp: Scratch[float] = 0  # what a wound is worth for its size, as it brings a foe nearer to falling
    dealt: Scratch[float] = 0  # damage in a round by its whole side, and so no average
    ally_threat: Scratch[float] = 0
    on_foe: Scratch[float] = 0  # damage dealt in a round, to one foe
    on_front: Scratch[float] = 0  # damage taken in a round, by one of its front rank
    on_back: Scratch[float] = 0
    to_ceiling: Scratch[float] = 0  # turns a value into the least damage that could be worth it
    one_move: Scratch[bool] = False  # no bonus action is worth taking, whatever the action
    value: Scratch[int] = 0  # of the option last chosen


@dataclass(slots=True, eq=False)
class Halt:
    """Why a simulation must stop."""

    now: bool = False
    culprit: Any = NOTHING  # a feature that ran away
    work: int = 0  # features run since the outermost event began


@dataclass(slots=True, eq=False, kw_only=True)
class Fight:
    stream: Scratch[int] = 0  # the generator's position
    system: Constant[int]  # its number in the compiled rules
    rules: Constant[Any]  # the system's own settings
    event: Scratch[Event]  # the innermost
    over: Derived[bool] = False
    loser: Derived[int] = 0  # once it is over: the last side to fall
    round: int = 0
    max_rounds: Constant[int]
    initiative: Constant[int]
    edge_bonus: Constant[int]
    first: Constant[Side]
    second: Constant[Side]
    listed: Constant[tuple[Fighter, ...]]
    order: list[Fighter]
    waiting: Scratch[Room[Fighter]]  # those yet to have a turn this round, the next one last
    interrupters: Constant[tuple[Fighter, ...]]  # those with actions that come after a turn
    has_round_upkeep: Derived[bool] = False
    targets: Scratch[Room[Fighter]]
    situation: Scratch[Situation] = field(default_factory=Situation)
    concentration: Constant[Effect]  # the save to keep it
    no_effect: Scratch[Borne]  # stands in where a feature belongs to none
    ending: Scratch[Borne]  # the effect that has just ended
    silent: Scratch[bool] = False  # nobody reads the notes
    halt: Scratch[Halt]

    hooks: Constant["Hooks"]
    run_features: Constant[Callable[..., None]]  # from the layer above, as a system's rules set off features too
    driver: Scratch["Driver"] = field(init=False)


for _record in (Counter, Fighter, Side, Fight):
    declared(_record)
