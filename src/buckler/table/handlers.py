"""What the game master does to creatures, and which function carries out each action."""

from collections.abc import Callable
from typing import Any

from buckler import limits
from buckler.core.actions import Lasting
from buckler.core.events import ON_DIES, ON_DROPS, fire
from buckler.core.flags import DEAD, FALLEN, FLED, flags_of, harm_of
from buckler.core.state import UNROLLED, Fighter
from buckler.errors import BucklerError, quoted
from buckler.fight import dying, effects, harm, lasting, order, rests
from buckler.fight.describe import fatal_conditions, names_in, status_of
from buckler.table import commands, made_up, mobs, moves, seating, turns
from buckler.table.figures import figures_of, label_of
from buckler.table.live import LiveScene
from buckler.table.questions import ASK, answers_kept, standing_of
from buckler.table.reminders import bursts_due
from buckler.table.scene import State


def improvise(live: LiveScene, command: commands.Improvise) -> None:
    """Its dice are rolled by whoever's turn it is."""
    targets = moves.within_reach(live, command.targets)
    action = made_up.action_of(live, source := live.turn or targets[0], command.action)
    tell = live.note if live.scene.round else live.asker.aside
    tell("* The game master brings {0} on {1}", action.name, ", ".join(each.name for each in targets))
    moves.carry_out(live, source, action, targets)


def hurt(live: LiveScene, command: commands.Hurt) -> None:
    kind = harm_of(command.damage_type) if command.damage_type else 0
    for target in moves.within_reach(live, command.targets):
        live.note("* {0} is hurt by the game master: {1} {2}", target, command.amount, command.damage_type or "")
        amount = harm.past_wards(live.fight, target, target, command.amount, kind)
        harm.deal(live.fight, target, target, amount, kind)


def heal(live: LiveScene, command: commands.Heal) -> None:
    for target in moves.within_reach(live, command.targets):
        live.note("* {0} is healed by the game master: {1}", target, command.amount)
        dying.heal(live.fight, target, command.amount)


def _rule_on(live: LiveScene, fighter: Fighter, about: list[Lasting]) -> None:
    live.note("* The game master rules on {0}", fighter, *about)  # unsaid, but a private one keeps the line private


def inflict(live: LiveScene, command: commands.Inflict) -> None:
    """A grapple, a charm or a swallowing is the doing of the foe whose turn it is."""
    given = made_up.condition_or_reminder(live, command.name)
    for target in moves.within_reach(live, command.targets):
        seat, actor = live.asker.seats[target], live.turn or live[command.targets[0]]
        seat.told = [each for each in seat.told if each != given.label] + [given.label] * command.tell
        _rule_on(live, target, [given])
        source = actor if given.conditions & target.known.personal and actor.side is not target.side else target
        if effects.resist(live.fight, source, target, given.escape, 0, 0):
            effects.inflict(live.fight, source, target, given, 0, command.rounds)


def cure(live: LiveScene, command: commands.Cure) -> None:
    fighter = live[command.who]
    borne = [each for each in fighter.borne if each.active and label_of(fighter, each) == command.name]
    _rule_on(live, fighter, [each.lasting for each in borne])
    if command.name in names_in(fighter, fighter.untimed):
        fighter.untimed &= ~(1 << fighter.known.names.index(command.name))
        lasting.work_out(fighter)
        live.note("{0} is no longer {1}", fighter, command.name)
    elif not borne:
        raise BucklerError(f"{fighter} is not {quoted(command.name)}.")
    for each in borne:
        lasting.end_effect(live.fight, fighter, each)


def overrule(live: LiveScene, command: commands.Overrule) -> None:
    fighter, seat = live[command.who], live.scene.seat(command.who)
    figures, hp, drained = figures_of(live, fighter), fighter.hp, fighter.max_hp < fighter.full_hp

    def tell(what: str, old: object, new: object) -> None:
        live.asker.aside("* The game master overrules {0}'s {1}: {2} becomes {3}", fighter, what, old, new)

    for label, value in command.figures.items():
        if label == "initiative" and fighter.initiative != UNROLLED and abs(value) <= limits.BONUS:
            tell(label, fighter.initiative, value)
            fighter.initiative = value
            order.put_in_order(live.fight, fighter)
            continue
        if label not in figures:
            raise BucklerError(f"{fighter}: {quoted(label)} cannot be set to {value}.")
        most = figures[label].full if figures[label].capped else None
        if not (lowest := figures[label].lowest) <= value <= (most := most or limits.HIT_POINTS):
            raise BucklerError(f"{fighter}'s {label} should be from {lowest:,} to {most:,}, not {value:,}.")
        tell(label, figures[label].value, value)
        figures[label].set(value)
    fighter.full_hp = max(fighter.max_hp, fighter.full_hp * drained)  # a night's sleep undoes drain, not a ruling
    if fighter.hp > fighter.max_hp:
        if fighter.hp != hp:
            raise BucklerError(f"{fighter} has at most {fighter.max_hp} hit points. Raise the maximum too.")
        fighter.hp = fighter.max_hp
    for question, option in command.choices.items():
        kept = answers_kept(live.presentation, fighter)
        if not (choice := next((c for c in kept if c.question.name == question and option in c.options), None)):
            raise BucklerError(f"{quoted(option)} is not a {question} that {fighter} can take under these rules.")
        tell(question, kept[choice], option)
        setattr(fighter.stats, choice.field, choice.question.options.index(option))
        if standing_of(live.presentation, seat, fighter, question) != ASK:  # or the next round would undo it
            seat.standing[question] = option
    if command.name:
        tell("name", seat.name, command.name)
        seat.name = command.name
    if status := command.status or ("standing" if fighter.hp > max(hp, 0) and fighter.status else None):
        tell("state", status_of(fighter), status)
        _set_status(live, fighter, status)
    elif fighter.hp <= 0 < hp and not fighter.status:
        harm.lay_low(live.fight, fighter, fighter, False)


def _set_status(live: LiveScene, fighter: Fighter, status: str) -> None:
    before = fighter.status
    fighter.untimed &= ~fatal_conditions(fighter)
    for action in bursts_due(fighter) if status != "dead" else ():
        fighter.counters[action.prices[0].counter].left = 0
    if status == "standing":
        fighter.status, fighter.hp = 0, max(fighter.hp, 1)  # its side counts it in when it is next seated
    else:
        fighter.hp = fighter.hp if flags_of(status) == FLED else min(fighter.hp, 0)
        fighter.death_successes = fighter.death_failures = 0
        dying.put_out(live.fight, fighter, flags_of(status))
    lasting.work_out(fighter)
    if live.scene.round and order.rolls_initiative(live.fight) and fighter.initiative == UNROLLED:
        order.join_late(live.fight, fighter, live.turn)  # it was dead as the fight began
    if fighter.status == DEAD != before:
        fire(live.fight, ON_DIES, fighter, fighter)
    elif fighter.status & FALLEN and not before:
        fire(live.fight, ON_DROPS, fighter, fighter)


def rest(live: LiveScene, command: commands.Rest) -> None:
    live.between_fights()
    live.scene.progress = {}
    living = [each for each in live.fight.first.members if each.status != DEAD]
    passing = any(one.active and not lasting.outlasts_fight(each, one) for each in living for one in each.borne)
    if passing or any(each.status or each.untimed or each.given_up for each in living):  # or the fight's end saw to it
        rests.recover(live.fight, live.fight.first)
    rests.rest(live.fight, live.fight.first, rests.LONG if command.length == "long" else rests.SHORT)
    if any(each.durability < each.full_durability for each in living) and not any(
        each.creature.repair_ranks for each in living
    ):
        live.note("* Nobody can repair armor: it takes a character with repair ranks, or a smith (in the ⋯ menu)")


def restore(live: LiveScene, command: commands.Restore) -> None:
    live.between_fights()
    live.note("# {0:The party's armor is made good/The party is fully restored}", command.what == "everything")
    for fighter in live.fight.listed if command.what == "everything" else ():
        lasting.forget_effects(fighter)
    for fighter in live.fight.first.members:
        fighter.durability = fighter.full_durability
    live.save()
    for fighter in live.fight.first.members:
        seat = live.asker.seats[fighter]
        if command.what == "everything" and fighter.status != DEAD:
            # Its maximum stays as it was overruled or rolled.
            seat.state = State(changes=dict.fromkeys(("hp", "max_hp", "full_hp"), fighter.full_hp))
        elif seat.state:
            seat.state.armor = None
    live.reseat()


def count(live: LiveScene, command: commands.Count) -> None:
    fighter = live[command.who]
    figure = figures_of(live, fighter).get(command.name)
    if (
        not figure
        or figure.full is None
        or not 0 <= command.left <= max(figure.full or limits.HIT_POINTS, figure.value)
    ):
        raise BucklerError(f"{fighter} cannot have {command.left} of {quoted(command.name)}.")
    live.note("* {0} has {1} set from {2} to {3}", fighter, command.name, figure.value, command.left)
    figure.set(command.left)


def roll(live: LiveScene, command: commands.RollFreely) -> None:
    live.asker.roll_freely(command.about or "The game master rolls", command.dice, command.show)


def remark(live: LiveScene, command: commands.Remark) -> None:
    live.asker.aside("* {0}", command.text)


_HANDLERS: dict[str, Callable[[LiveScene, Any], None]] = {
    "add": seating.add, "remove": seating.remove, "edit": seating.edit, "keep": seating.keep, "bring": seating.bring,
    "rules": seating.set_rules, "dice": seating.set_dice, "initiative": seating.set_initiative,
    "standing": seating.set_standing, "sides": seating.change_sides,
    "notes": seating.set_notes, "disguise": seating.disguise,
    "begin": turns.begin, "next": turns.next_turn, "delay": turns.delay, "play": turns.play, "end": turns.end,
    "legendary": turns.play_legendary, "use": moves.use, "mob": mobs.attack, "stop": moves.stop, "burst": moves.burst,
    "improvise": improvise, "count": count, "roll": roll,
    "hurt": hurt, "heal": heal, "inflict": inflict, "cure": cure,
    "overrule": overrule, "rest": rest, "restore": restore, "remark": remark,
}  # fmt: skip


def perform(live: LiveScene, command: commands.Command) -> None:
    _HANDLERS[command.do](live, command)
