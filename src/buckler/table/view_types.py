"""The shape of all that a browser is sent. A string is a name or is shown as it is: the board never reads one."""

from typing import NotRequired, TypedDict

from buckler.creatures.actions import Aim
from buckler.table.calls import Call
from buckler.table.scene import Line, SideName


class Condition(TypedDict):
    name: str  # by which to end it
    text: str
    rounds: NotRequired[int]  # after the turn under way
    private: NotRequired[bool]


class Armor(TypedDict):
    left: int
    full: int
    rating: str


class Budget(TypedDict):
    name: str
    short: str
    left: int
    full: int  # 0 if there is no such thing


class SeatSeen(TypedDict):
    """What anyone can see of a creature."""

    id: int
    name: str
    side: SideName
    status: str
    up: bool
    gone: bool  # past targeting: neither up nor just fallen
    conditions: list[Condition]
    marks: list[str]


class Figures(TypedDict):
    hp: int
    max_hp: int
    temp_hp: int
    armor: Armor | None
    guard: str
    budgets: list[Budget]
    concentrating: bool
    choices: list[str]


class CharacterSeen(SeatSeen, Figures):
    pass


class FoeSeen(SeatSeen):
    looks: str
    hurt: bool
    bloodied: bool


class Move(TypedDict):
    name: str
    family: str  # the same for each casting of one spell
    group: str  # "" but for a spell
    switch: bool  # it only turns something on, as a rage does
    running: str  # the name by which to stop that, or the spell, if it is on already
    recent: int  # higher the more lately it was used, or 0
    beats_weapon: int  # by how much, if it is a cantrip. A caster starts from the best
    tag: str  # its price in a word or two
    text: str
    cost: str
    legendary: bool
    concentration: bool
    heals: bool  # others
    slot: int  # the level that it would spend
    aim: Aim
    targets: int
    several: bool
    attacks: bool  # it is only attacks, made one at a time
    measured: bool  # its user may say how much of a pool to spend
    strikes: dict[str, str]  # the attacks that may come next, each with its text
    objections: dict[str, dict[int, str]]  # by attack (or "" for the whole move), then by seat
    left: int
    going_on: bool
    spent: bool
    open: bool


class SeatInFull(SeatSeen, Figures):
    hidden: bool
    alias: str  # what the players call it, if not its name
    keeps_up: list[str]  # what it can end at will
    standing: dict[str, str]  # by question, the standing choices that it has been given
    initiative: int | None
    done: bool
    bursts: bool
    acted: bool
    moves: list[Move]


class Option(TypedDict):
    name: str
    detail: str
    chance: float | None


class PromptSeen(TypedDict):
    id: str  # the same for as long as it is the same question
    who: int
    name: str
    purpose: str
    title: str
    reason: str
    dice: int  # how many to roll; 0 for a choice
    lowest: int  # that they can come to
    highest: int
    explodes: bool  # past that
    bonus: int | None  # that is added to them, if that is known. Then "=19" answers with a total
    optional: bool  # it is a feature, to use or not: the first option is "no"


class PromptInFull(PromptSeen):
    options: list[Option]
    usual: str
    meaning: str  # of the feature that is offered
    after: list[Line]
    calls: list[Call]  # what else the game master may say


class Cue(TypedDict):
    who: int
    move: str  # none for a lair's, which is only to be read
    text: str


class Passage(TypedDict):
    label: str
    about: str  # to name a roll by
    pieces: list[tuple[str, str]]  # words, and any dice that they stand for


class StatText(TypedDict):
    heading: str
    own: list[Passage]
    read: list[Passage]


class MasterView(TypedDict):
    rules: str
    caveat: str
    round: int
    turn: int | None
    waiting: list[int]
    ending: str
    lingers: bool  # one side is down, but turns still matter
    ready: bool
    seats: list[SeatInFull]
    prompt: PromptInFull | None
    prompts: list[PromptInFull]  # that one, and any others that are open. An answer names one by its `who`
    cues: list[Cue]
    mob: list[int]  # those who could attack in one step
    log: list[Line]
    fresh: int  # how many of those lines the last entry made
    not_modelled: list[tuple[str, str]]  # a name, and its words


class PlayersView(TypedDict):
    title: str
    round: int
    turn: int | None
    waiting: list[int]
    ending: str
    seats: list[CharacterSeen | FoeSeen]
    prompt: PromptSeen | None
    log: list[tuple[int, str]]


class OwnMove(Move):
    reaches: dict[str, list[int]]  # by attack (or "" for the whole move), the seats that a player may aim it at
    most: int  # how many of them at once


class OwnView(TypedDict):
    who: int
    prompt: PromptInFull | None
    moves: list[OwnMove]  # only while it may make them
    steps: list[str]  # which it may take, of "next", "delay" and "cancel"
    keeps_up: list[str]  # what it may end now
    standing: dict[str, str]
    awaited: list[str]  # the characters who have a question open
    rolled: list[str]


class TargetOdds(TypedDict):
    needs: str  # a face of the die, if one face says it
    hit: NotRequired[float]
    hurts: NotRequired[float]
    mean: NotRequired[float]


class GridRow(TypedDict):
    who: str
    strike: str
    cells: list[str]
    chances: list[float]


class Grid(TypedDict):
    targets: list[str]
    rows: list[GridRow]
