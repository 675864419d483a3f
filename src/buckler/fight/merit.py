"""Tactics: what a move is worth just now, in hundredths of a hit point."""

from buckler.core.hooks import usual_soak
from buckler.core.moves import BONUS, FOES, SELF, Move
from buckler.core.state import NEVER_HEAL, Fight, Fighter
from buckler.core.tags import FALLEN, WARDED
from buckler.fight.harm import applies, past_ward
from buckler.fight.moves import slot_for
from buckler.fight.targeting import gather_patients, gather_strongest, is_open_to, likely_target

RESCUE = 10_000  # getting an ally up comes before nearly anything
EARLY_ROUNDS = 2  # later than this, a blessing would not pay for its turn


def merit(fight: Fight, fighter: Fighter, move: Move) -> int:
    if move.aim == FOES:
        worth = harm_done(fight, fighter, move)
    elif move.mean_heal:
        worth = healing_done(fight, fighter, move)
    else:
        worth = help_given(fight, fighter, move)
    return worth - fighter.side.thrift * slot_for(fighter, move) if move.slot else worth


def harm_done(fight: Fight, fighter: Fighter, move: Move) -> int:
    worth = 0
    if not move.mean_damage:
        gather_strongest(fight, fighter.foes, move)
        pool = move.mean_pool
        for place in range(fight.target_count):
            pool -= 100 * fight.targets[place].hp
            if pool >= 0 or not move.has_pool:
                worth += move.hindrance * fight.targets[place].threat // 100
    elif move.targets == 1:
        worth = harm_to(fight, likely_target(fighter, move.ranged), move)
    else:
        for place in range(min(move.targets, fighter.foes.up)):
            worth += harm_to(fight, fighter.foes.standing[place], move)
    return worth


def harm_to(fight: Fight, target: Fighter, move: Move) -> int:
    if (move.only and not move.only & target.nature) or (move.has_pool and 100 * target.hp > move.mean_pool):
        return 0
    amount = move.mean_damage
    if len(move.strikes):
        amount = max(amount >> 3, amount - len(move.strikes) * usual_soak(fight, target))
    if target.tags & WARDED:
        for ward in target.wards:
            if applies(ward, move.harm):
                amount = 100 * past_ward(ward, amount // 100)
        if move.harm & target.regeneration_stopped_by and not target.scorched:
            amount += 100 * target.regeneration
    if len(move.strikes) < 2:  # several attacks can go on to another foe
        amount = min(amount, 100 * target.hp + (amount >> 3))
    hindrance = move.hindrance if move.hindrance and is_open_to(target, move) else 0
    return 1 + (amount * move.reliability + hindrance * target.threat) // 100


def healing_done(fight: Fight, fighter: Fighter, move: Move) -> int:
    if move.aim == SELF:
        wanted = 2 * fighter.hp <= fighter.max_hp and fighter.side.healing != NEVER_HEAL
        return move.mean_heal if wanted else 0
    gather_patients(fight, fighter.side)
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
        return help_to(fighter, move) if is_open_to(fighter, move) else 0
    gather_strongest(fight, fighter.side, move)
    worth = 0
    for place in range(fight.target_count):
        worth += help_to(fight.targets[place], move)
    return worth


def help_to(ally: Fighter, move: Move) -> int:
    return move.help * ally.threat // 100 + max(0, move.mean_temp_hp - 100 * ally.temp_hp) // 2
