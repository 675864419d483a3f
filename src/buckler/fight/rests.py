"""Between fights: catching breath, short and long rests, and starting afresh."""

from buckler.core.actions import DAY, FIGHT, FOES, SELF, SHORT_REST, Action
from buckler.core.driver import Question, choose, note
from buckler.core.events import ON_SHORT_REST, fire
from buckler.core.flags import DEAD, FALLEN
from buckler.core.hooks import mend
from buckler.core.rolls import roll, roll_dice
from buckler.core.state import FIFTH, THIRD, Fight, Fighter, Side
from buckler.fight.actions import carry_out, pay
from buckler.fight.budget import can_afford
from buckler.fight.counters import replenish
from buckler.fight.dying import heal
from buckler.fight.effects import works_on
from buckler.fight.lasting import drop_effect, end_effect, forget_effects, outlasts_fight, work_out

NO_REST, SHORT, LONG = range(3)
SPEND_HIT_DIE = Question("spend a Hit Die", ("no", "yes"))
SPEND_HEALING = Question("spend healing at a short rest", ("no", "yes"))
NO_OR_YES = 0b11


def roll_hit_points(fight: Fight, fighter: Fighter) -> None:
    for dice in fighter.hp_dice:
        fighter.hp = fighter.max_hp = fighter.full_hp = max(1, roll_dice(fight, fighter, "hit points", dice))


def recover(fight: Fight, side: Side) -> None:
    """After a fight, conditions pass, and the fallen who still live are tended and get up with 1 hit point."""
    note(fight, "# After the fight")
    for fighter in (fight.second if side is fight.first else fight.first).members:
        forget_effects(fighter)
    for fighter in side.members:
        fighter.given_up = fighter.spent = kept = 0
        for borne in fighter.borne:
            if borne.active and not outlasts_fight(fighter, borne):
                drop_effect(fighter, borne)
            kept += borne.lasting.ac_bonus if borne.active else 0
        fighter.ac_bonus = kept
        if fighter.edition == THIRD:  # they go with the rage or the spell that gave them
            fighter.temp_hp = 0
        fighter.acting = fighter.reacted = False
        if fighter.status & FALLEN:
            fighter.hp = 1
            note(fight, "* {0} is tended and gets up", fighter)
        if fighter.status != DEAD:
            fighter.status = fighter.untimed = 0
            work_out(fighter)
            replenish(fighter, FIGHT)
            note(fight, "* {0} goes on: {1} of {2} hp", fighter, fighter.hp, fighter.max_hp)


def rest(fight: Fight, side: Side, length: int) -> None:
    """A SHORT or a LONG one, after `recover`."""
    note(fight, "# A {0:/short/long} rest", length)
    for fighter in side.members:
        if length == SHORT and not fighter.status & DEAD:
            tend_wounds(fight, fighter, length, False)
    for fighter in side.members:
        if not fighter.status & DEAD:
            if length == LONG:
                sleep(fight, fighter)
            elif fighter.edition == FIFTH:
                spend_hit_dice(fight, fighter)
            mend(fight, fighter)
    for fighter in side.members:
        if not fighter.status & DEAD:
            tend_wounds(fight, fighter, length, length == SHORT)
    for fighter in side.members:
        replenish(fighter, DAY if length == LONG else SHORT_REST)
        fire(fight, ON_SHORT_REST * (length == SHORT), fighter, fighter)


def spend_hit_dice(fight: Fight, fighter: Fighter) -> None:
    """Usually while an average die would not be wasted."""
    average = max(1, (fighter.hit_die + 1) // 2 + fighter.hit_die_bonus)
    while fighter.hit_dice and fighter.hp < fighter.max_hp:
        note(fight, "? {0.hp} of {0.max_hp} hp; d{0.hit_die}{0.hit_die_bonus:term}, {0.hit_dice} left", fighter)
        if not choose(fight, fighter, SPEND_HIT_DIE, NO_OR_YES, 1 if fighter.max_hp - fighter.hp >= average else 0, 0):
            return
        fighter.hit_dice -= 1
        face = roll(fight, fighter, "Hit Die", 1, fighter.hit_die)
        note(
            fight, "* {0} spends a Hit Die: {dice}{1:term}, {2} left", fighter, fighter.hit_die_bonus, fighter.hit_dice
        )
        heal(fight, fighter, max(0, face + fighter.hit_die_bonus))


def sleep(fight: Fight, fighter: Fighter) -> None:
    for borne in fighter.borne:
        if borne.active:
            end_effect(fight, fighter, borne)
    fighter.max_hp = fighter.full_hp
    fighter.hp, fighter.temp_hp = min(fighter.hp, fighter.max_hp), 0
    fighter.hit_dice = min(fighter.level, fighter.hit_dice + max(1, fighter.level // 2))
    if fighter.hp < fighter.max_hp:
        note(fight, "* {0} sleeps", fighter)
        if fighter.edition == FIFTH:
            heal(fight, fighter, fighter.max_hp)
        else:
            heal(fight, fighter, fighter.level if fighter.edition == THIRD else roll(fight, fighter, "rest", 1, 3))


def is_gentle(action: Action) -> bool:
    """It heals, and does nothing that could drop someone or last into the next fight."""
    return action.aim != FOES and action.estimate.heal > 0 and action.estimate.gentle


def is_daily(fighter: Fighter, action: Action) -> bool:
    daily = False
    for price in action.prices:
        daily |= fighter.counters[price.counter].per == DAY
    return daily


def tend_wounds(fight: Fight, healer: Fighter, length: int, costly: bool) -> None:
    """With the healing that the rest gives back, anyone who is hurt. With `costly` healing, those at half or less."""
    for action in healer.form.options:
        if not (is_gentle(action) and healer.side.healing):
            continue
        if costly != (length == SHORT and (action.slot > 0 or is_daily(healer, action))):
            continue
        for patient in healer.side.members:
            if (
                patient.status & DEAD
                or (action.aim == SELF and patient is not healer)
                or not works_on(action.effect, patient)
            ):
                continue
            enough = min(patient.max_hp * action.heals_to // 100, patient.max_hp // 2 + 1 if costly else patient.max_hp)
            for _ in range(patient.max_hp):  # bounded, as a heal at will might roll 0
                if patient.hp >= enough or not can_afford(healer, action):
                    break
                note(fight, "? {0} on {1}, who has {1.hp} of {1.max_hp} hp", action, patient)
                if costly and not choose(fight, healer, SPEND_HEALING, NO_OR_YES, 1, 0):
                    return
                fight.targets.clear()
                fight.targets.append(patient)
                if pay(fight, healer, action):
                    carry_out(fight, healer, action)
                healer.spent = 0
