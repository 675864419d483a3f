"""Tactics: what a move is worth just now, in hundredths of a hit point."""

from buckler.core.hooks import usual_share, usual_soak
from buckler.core.moves import ACTION, BONUS, FOES, NO_SAVE, SELF, USUAL_FAILURES, Move
from buckler.core.state import NEVER_HEAL, NEVER_SPEND, Fight, Fighter, Side
from buckler.core.tags import ASLEEP, CANNOT_HEAL, FALLEN, GRAPPLED, SLOWED, SWALLOWED, WARDED
from buckler.fight.effects import works_on
from buckler.fight.harm import applies, past_ward
from buckler.fight.moves import share_of_pool, slot_for
from buckler.fight.openings import has_victim
from buckler.fight.saves import save_bonus, save_dc, save_kind
from buckler.fight.targeting import (
    NEARBY,
    fits_pool,
    gather_openings,
    gather_patients,
    gather_strongest,
    is_choosy,
    is_open_to,
    likely_target,
    to_burn,
)

RESCUE = 10_000  # getting an ally up comes before nearly anything
EARLY_ROUNDS = 2  # later than this, a blessing would not pay for its turn


def merit(fight: Fight, fighter: Fighter, move: Move) -> int:
    if move.one_at_a_time and has_victim(fighter, move.place):
        return 0
    if move.aim == FOES:
        worth = harm_done(fight, fighter, move)
        if fighter.tags & SLOWED and len(move.strikes) > 1 and not move.spell:
            worth //= len(move.strikes)
    elif fighter.tags & SWALLOWED and move.aim != SELF:
        worth = 0
    elif move.mean_heal:
        worth = healing_done(fight, fighter, move)
    else:
        worth = help_given(fight, fighter, move)
    if not move.slot:
        return worth
    last_resort = worth > 0 and move.aim == FOES and move.cost == ACTION and fighter.side.thrift < NEVER_SPEND
    return max(worth - fighter.side.thrift * slot_for(fighter, move), 1 if last_resort else 0)


def harm_done(fight: Fight, fighter: Fighter, move: Move) -> int:
    worth = 0
    if is_choosy(fighter, move):
        gather_openings(fight, fighter, move)
        for place in range(fight.target_count):
            worth += harm_to(fight, fighter, fight.targets[place], move)
        if move.needs:
            worth *= 2  # an opening may not come again
    elif not move.mean_damage:
        gather_strongest(fight, fighter, fighter.foes, move)
        pool = move.mean_pool
        for place in range(fight.target_count):
            pool -= 100 * share_of_pool(fight.targets[place], move)
            if pool >= 0 or not move.has_pool:
                worth += hindrance_to(fighter, fight.targets[place], move)
    elif to_burn(fighter, move) >= 0:
        troll = fighter.foes.revivers[to_burn(fighter, move)]
        worth = (troll.threat + 100 * troll.regeneration) * move.reliability // 100
    elif move.targets == 1:
        target = likely_target(fighter, move.ranged)
        worth = 0 if target is fighter else harm_to(fight, fighter, target, move)
        if worth and fight.round <= 1:
            worth += move.charge
        if worth and fighter.wants_a_hold and move.conditions & GRAPPLED and not has_victim(fighter, move.place):
            worth += fighter.threat >> 1  # for what the hold will let it do
    else:
        for place in range(min(move.targets, fighter.foes.up)):
            worth += harm_to(fight, fighter, fighter.foes.standing[place], move)
    return worth


def against_saves(fighter: Fighter, target: Fighter, move: Move, worth: int, half: bool) -> int:
    """A move's own figures assume a usual save. Allow for this target's, and for its spell resistance."""
    if move.spell and target.spell_resistance:
        worth = worth * min(max(21 + fighter.caster_level - target.spell_resistance, 0), 20) // 20
    if len(move.strikes) or not len(move.outcomes):
        return worth
    outcome = move.outcomes[0]
    if outcome.save == NO_SAVE or not outcome.first_save:
        return worth
    kind = save_kind(target, outcome)
    fails = 5 * min(max(save_dc(target, kind, outcome.dc) - save_bonus(target, kind) - 1, 1), 20)
    if half and outcome.half:
        return worth * (100 + fails) // (100 + USUAL_FAILURES)
    return worth * fails // USUAL_FAILURES


def hindrance_to(fighter: Fighter, target: Fighter, move: Move) -> int:
    """No more than killing it would be worth, and little while it can choose to save."""
    worth = against_saves(fighter, target, move, min(move.hindrance * target.threat // 100, 100 * target.hp), False)
    return worth >> 2 if target.legendary_resistance else worth


def harm_to(fight: Fight, fighter: Fighter, target: Fighter, move: Move) -> int:
    if target.tags & (SWALLOWED | move.lost_on):
        return 0
    if not works_on(move.only, target) or not fits_pool(target, move):
        return 0
    precious = move.slot > 0 or move.supply >= 0
    if precious and target.tags & ASLEEP:
        return 1
    amount = move.mean_damage
    if len(move.strikes):
        amount = max(amount >> 3, amount - len(move.strikes) * usual_soak(fight, target))
    if target.tags & WARDED:
        for ward in target.wards:
            if applies(ward, move.harm):
                amount = 100 * past_ward(ward, amount // 100)
        if move.harm & target.regeneration_stopped_by and not target.scorched:
            amount += 100 * target.regeneration
    if len(move.strikes) < 2 or target.side.up == 1:  # several attacks can go on to another foe
        amount = min(amount, 100 * target.hp + min(amount >> 3, 25 * target.hp))
    share = usual_share(fight, fighter, target, move.strikes[0]) if len(move.strikes) else 0
    worth = against_saves(fighter, target, move, amount * move.reliability // 100, True)
    if share:
        worth = worth * share // move.usual_hit
    if move.hindrance and is_open_to(target, move):
        worth += hindrance_to(fighter, target, move)
    return 0 if precious and not worth else 2 + worth


def healing_done(fight: Fight, fighter: Fighter, move: Move) -> int:
    if move.aim == SELF:
        wanted = 2 * fighter.hp <= fighter.max_hp and fighter.side.healing != NEVER_HEAL
        return move.mean_heal if wanted and not fighter.tags & CANNOT_HEAL else 0
    gather_patients(fight, fighter, move)
    worth = 0
    for place in range(min(fight.target_count, move.targets)):
        patient = fight.targets[place]
        worth += min(move.mean_heal, 100 * (patient.max_hp - patient.hp)) >> 1
        if patient.tags & FALLEN:
            worth += RESCUE + (RESCUE >> 3 if move.cost == BONUS else 0)
    return worth


def help_given(fight: Fight, fighter: Fighter, move: Move) -> int:
    if fight.round > EARLY_ROUNDS:
        return 0
    if move.aim == SELF:
        return while_it_matters(fighter.foes, help_to(fighter, move)) if is_open_to(fighter, move) else 0
    gather_strongest(fight, fighter, fighter.side, move)
    worth = 0
    for place in range(fight.target_count):
        worth += help_to(fight.targets[place], move)
    return while_it_matters(fighter.foes, worth)


def while_it_matters(foes: Side, worth: int) -> int:
    """Help is worth at most a quarter of the hit points still to be fought."""
    most = 0
    for place in range(foes.up):
        if not foes.standing[place].tags & ASLEEP:
            most += 25 * foes.standing[place].hp
        if most >= worth or place == NEARBY:
            return worth
    return most


def help_to(ally: Fighter, move: Move) -> int:
    return move.help * ally.threat // 100 + max(0, move.mean_temp_hp - 100 * ally.temp_hp) // 2
