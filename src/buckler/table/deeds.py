"""What creatures do, what the game master does to them, and which function carries out each action."""

from collections.abc import Callable
from typing import Any, get_args

from buckler import limits
from buckler.core.moves import ACTION, BONUS, Move
from buckler.core.state import Fighter
from buckler.core.tags import BURSTS, CANNOT_ACT, DEAD, FATAL, FLED, FLEETING, OUT, harm_of, names_in, tags_of
from buckler.creatures import Action
from buckler.creatures.actions import Cost
from buckler.creatures.terms import CONDITIONS
from buckler.errors import BucklerError, quoted
from buckler.fight import dying, effects, harm, lasting, moves, rests, tactics
from buckler.fight.attack import attack
from buckler.fight.openings import OWN_DOING
from buckler.systems.percentile.rules import STANCE
from buckler.table import actions, seating, turns
from buckler.table.reminders import OUT_OF_REACH, bursts_due, objection
from buckler.table.scene import Borne, Progress
from buckler.table.sitting import Sitting, moves_of, status_of, strikes_left
from buckler.table.state import UNTIMED, choices_of, figures_of, outcome_of, set_choice, sway
from buckler.words import folded

_OTHER_WORDS = {"paralyzed": "paralysed", "unconscious": "asleep"}


def _within_reach(sitting: Sitting, targets: list[int]) -> list[Fighter]:
    for target in (found := sitting.each(targets)):
        if target.tags & (DEAD | FLED):
            raise BucklerError(f"{target} is out of the fight: {status_of(target)}. Overrule that first.")
    return found


def _carry_out(sitting: Sitting, fighter: Fighter, move: Move, targets: list[Fighter]) -> None:
    sitting.fight.targets[: len(targets)], sitting.fight.target_count = targets, len(targets)
    moves.carry_out(sitting.fight, fighter, move)


def use(sitting: Sitting, action: actions.Use) -> None:
    """A creature may act out of turn, or more than once: the game master is the judge, and the log says so."""
    scene, fighter, targets = sitting.scene, sitting[action.who], _within_reach(sitting, action.targets)
    known = moves_of(fighter)
    if (name := action.move or next(iter(known), "")) not in known:
        raise BucklerError(f"{fighter} has no move called {quoted(name)}.")
    if fighter.tags & CANNOT_ACT:
        why = names_in(fighter.tags & CANNOT_ACT) or [status_of(fighter)]
        raise BucklerError(f"{fighter} is {' and '.join(why)}, and cannot act.")
    move, progress = known[name], scene.progress.setdefault(action.who, Progress())
    if not move.only_attacks and all(objection(fighter, each, 0) for each in targets):
        raise BucklerError(f"{targets[0]} is {OUT_OF_REACH} of {fighter}, for as long as either is swallowed.")
    if not (name in progress.made and strikes_left(fighter, name, move, progress)):
        _start(sitting, fighter, name, move, progress)
    if move.strikes and (action.edge or action.bonus):
        sway(fighter, action.edge, action.bonus)
        granted = [{1: "advantage", -1: "disadvantage"}.get(action.edge), action.bonus and f"{action.bonus:+}"]
        sitting.note("+ {0} from the game master", " and ".join(str(each) for each in granted if each))
    if move.only_attacks:
        left = strikes_left(fighter, name, move, progress)
        if (wanted := action.strike or left[0]) not in left or len(targets) > 1:
            raise BucklerError(f"{fighter} has {', '.join(left)} left to use, on one target each.")
        progress.made.setdefault(name, []).append(wanted)
        strike = next(each for each in move.strikes if each.name == wanted)
        _allow(sitting, fighter, targets[0], strike.needs)
        attack(sitting.fight, fighter, targets[0], strike)
    else:
        progress.made[name] = [strike.name for strike in move.strikes]
        for target in targets:
            if not objection(fighter, target, 0):
                _allow(sitting, fighter, target, move.needs)
        _carry_out(sitting, fighter, move, targets)
    if not scene.round and not (move.only_attacks and strikes_left(fighter, name, move, progress)):
        scene.progress = {}


def _allow(sitting: Sitting, fighter: Fighter, target: Fighter, needs: int) -> None:
    if why := objection(fighter, target, needs):
        sitting.note("* The game master allows it, though {0} is {1}", target, why)


def burst(sitting: Sitting, action: actions.Burst) -> None:
    fighter = sitting[action.who]
    if not (due := bursts_due(fighter)):
        raise BucklerError(f"{fighter} has nothing left to do on dying.")
    if action.targets is None:
        tactics.burst(sitting.fight)
    else:
        targets = _within_reach(sitting, action.targets)
        fighter.tags &= ~BURSTS
        for move in due:
            moves.pay(sitting.fight, fighter, move)
            _carry_out(sitting, fighter, move, targets)


def _start(sitting: Sitting, fighter: Fighter, name: str, move: Move, progress: Progress) -> None:
    progress.made.pop(name, None)
    if not moves.can_afford(fighter, move) or (move.only_attacks and not strikes_left(fighter, name, move, progress)):
        lack = "has given up attacks this round, and cannot use" if fighter.given_up else "has no uses left of"
        raise BucklerError(f"{fighter} {lack} {name}.")
    if (cost := get_args(Cost)[move.cost]) in progress.spent and move.cost in (ACTION, BONUS):
        sitting.note("* {0} takes an extra {1:action/bonus action}", fighter, move.cost == BONUS)
    progress.spent.append(cost)
    moves.pay(sitting.fight, fighter, move)


def improvise(sitting: Sitting, action: actions.Improvise) -> None:
    """Its dice are rolled by whoever's turn it is."""
    targets, made_up = _within_reach(sitting, action.targets), Action.read(action.action)
    source = targets[0] if sitting.scene.turn is None else sitting[sitting.scene.turn]
    move = sitting.muster.repertoire(source.creature).move(made_up, [])
    sitting.muster.make_room()
    tell = sitting.note if sitting.scene.round else sitting.asker.aside
    tell("* The game master brings {0} on {1}", made_up.name, ", ".join(each.name for each in targets))
    source.tags &= ~FLEETING  # it is not attacking, so it stays unseen
    _carry_out(sitting, source, move, targets)


def hurt(sitting: Sitting, action: actions.Hurt) -> None:
    kind = harm_of(action.damage_type) if action.damage_type else 0
    for target in _within_reach(sitting, action.targets):
        sitting.note("* {0} is hurt by the game master: {1} {2}", target, action.amount, action.damage_type or "")
        amount = harm.past_wards(sitting.fight, target, action.amount, kind)
        harm.hurt(sitting.fight, target, target, amount, kind, False)


def heal(sitting: Sitting, action: actions.Heal) -> None:
    for target in _within_reach(sitting, action.targets):
        sitting.note("* {0} is healed by the game master: {1}", target, action.amount)
        dying.heal(sitting.fight, target, action.amount)


def inflict(sitting: Sitting, action: actions.Inflict) -> None:
    """A grapple, a charm or a swallowing is the doing of the foe whose turn it is."""
    word = _OTHER_WORDS.get(folded(action.name), folded(action.name))
    name, conditions = (word, [word]) if word in CONDITIONS else (action.name, [])
    borne = Borne(name=name, effect={"conditions": conditions, "rounds": action.rounds}, source=0)
    for target in _within_reach(sitting, action.targets):
        sitting.note("* The game master rules on {0}", target)
        outcome, actor = outcome_of(sitting.muster, target, borne), sitting[sitting.scene.turn or action.targets[0]]
        source = actor if outcome.conditions & OWN_DOING and actor.side is not target.side else target
        effects.affect(sitting.fight, source, target, outcome, 0, False)


def cure(sitting: Sitting, action: actions.Cure) -> None:
    fighter = sitting[action.who]
    sitting.note("* The game master rules on {0}", fighter)
    borne = [each for each in fighter.lasting if each.active and each.outcome.label == action.name]
    if action.name in names_in(fighter.tags, UNTIMED):
        fighter.tags &= ~tags_of(action.name)
        sitting.note("{0} is no longer {1}", fighter, action.name)
    elif not borne:
        raise BucklerError(f"{fighter} is not {quoted(action.name)}.")
    for each in borne:
        lasting.end_effect(sitting.fight, fighter, each)


def overrule(sitting: Sitting, action: actions.Overrule) -> None:
    fighter, seat = sitting[action.who], sitting.scene.seat(action.who)
    figures, hp = figures_of(sitting.fight, fighter), fighter.hp

    def tell(what: str, old: object, new: object) -> None:
        sitting.asker.aside("* The game master overrules {0}'s {1}: {2} becomes {3}", fighter, what, old, new)

    for label, value in action.figures.items():
        if label == "initiative" and seat.initiative is not None and abs(value) <= limits.BONUS:
            tell(label, seat.initiative, value)
            seat.initiative = value
            turns.place(sitting, seat.id)
            continue
        if label not in figures:
            raise BucklerError(f"{fighter}: {quoted(label)} cannot be set to {value}.")
        most = figures[label].full if label in ("armor", "attacks given up") else None
        if not (lowest := figures[label].lowest) <= value <= (most := most or limits.HIT_POINTS):
            raise BucklerError(f"{fighter}'s {label} should be from {lowest:,} to {most:,}, not {value:,}.")
        tell(label, figures[label].value, value)
        figures[label].set(value)
    if fighter.hp > fighter.max_hp:
        if fighter.hp != hp:
            raise BucklerError(f"{fighter} has at most {fighter.max_hp} hit points. Raise the maximum too.")
        fighter.hp = fighter.max_hp
    if action.stance:
        if not choices_of(fighter) or action.stance not in STANCE.options:
            raise BucklerError(f"{quoted(action.stance)} is not a stance under these rules.")
        tell("stance", choices_of(fighter)["stance"], action.stance)
        set_choice(fighter, "stance", action.stance)
    if action.name:
        tell("name", seat.name, action.name)
        seat.name = action.name
    if status := action.status or ("standing" if fighter.hp > max(hp, 0) and fighter.tags & OUT else None):
        tell("state", status_of(fighter), status)
        _set_status(sitting, fighter, status)
    elif fighter.hp <= 0 < hp and not fighter.tags & OUT:
        harm.hurt(sitting.fight, fighter, fighter, 0, 0, False)
        if not fighter.tags & OUT:
            dying.drop(sitting.fight, fighter, False)


def _set_status(sitting: Sitting, fighter: Fighter, status: str) -> None:
    fighter.tags &= ~FATAL
    if status == "standing":
        fighter.tags = fighter.tags & ~OUT | fighter.traits  # its side counts it in when it is next seated
        fighter.hp = max(fighter.hp, 1)
    else:
        fighter.hp = fighter.hp if status == "fled" else min(fighter.hp, 0)
        fighter.death_successes = fighter.death_failures = 0
        dying.put_out(sitting.fight, fighter, tags_of(status))


def rest(sitting: Sitting, action: actions.Rest) -> None:
    sitting.between_fights()
    sitting.scene.progress = {}
    living = [each for each in sitting.fight.first.members if not each.tags & DEAD]
    if any(each.tags != each.traits or each.given_up for each in living):  # or else the fight's end has seen to it
        rests.recover(sitting.fight, sitting.fight.first)
    rests.rest(sitting.fight, sitting.fight.first, rests.LONG if action.length == "long" else rests.SHORT)
    if any(each.durability < each.full_durability for each in living) and not any(each.repair_ranks for each in living):
        sitting.note("* Nobody can repair armor: it takes a character with repair ranks, or a smith (in the ⋯ menu)")


def restore(sitting: Sitting, action: actions.Restore) -> None:
    sitting.between_fights()
    sitting.note("# {0:The party's armor is made good/The party is fully restored}", action.what == "everything")
    if action.what == "everything":
        rests.end_effects(sitting.fight)
    for fighter in sitting.fight.first.members:
        fighter.durability = fighter.full_durability
        if state := sitting.asker.seats[fighter].state:
            state.armor = None
        if action.what == "everything" and not fighter.tags & DEAD:
            rests.freshen(sitting.fight, fighter)


def remark(sitting: Sitting, action: actions.Remark) -> None:
    sitting.asker.aside("* {0}", action.text)


_DEEDS: dict[str, Callable[[Sitting, Any], None]] = {
    "add": seating.add, "remove": seating.remove, "edit": seating.edit, "keep": seating.keep, "bring": seating.bring,
    "rules": seating.set_rules, "dice": seating.set_dice, "initiative": seating.set_initiative,
    "standing": seating.set_standing,
    "begin": turns.begin, "next": turns.next_turn, "delay": turns.delay, "play": turns.play, "end": turns.end,
    "use": use, "burst": burst, "improvise": improvise, "hurt": hurt, "heal": heal, "inflict": inflict, "cure": cure,
    "overrule": overrule, "rest": rest, "restore": restore, "remark": remark,
}  # fmt: skip


def perform(sitting: Sitting, action: actions.Action) -> None:
    _DEEDS[action.do](sitting, action)
