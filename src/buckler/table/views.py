"""What the game master sees and what the players see, as plain data. Nothing else reaches a browser."""

from typing import Any, get_args

from buckler.core.moves import ON_DEATH, Move
from buckler.core.state import Fighter
from buckler.core.tags import CANNOT_ACT, OUT, SLOWED, names_in
from buckler.creatures.actions import Aim, Cost
from buckler.creatures.spells import not_modelled
from buckler.dice import Pool
from buckler.errors import BucklerError
from buckler.fight.attack import at_its_strength
from buckler.fight.moves import can_afford
from buckler.play.log import OPENING
from buckler.table import turns
from buckler.table.campaign import Campaign
from buckler.table.odds import option_odds
from buckler.table.reminders import bursts_due, cues, objections
from buckler.table.scene import Line, Progress, Prompt, Seat
from buckler.table.sitting import Sitting, moves_of, status_of, strikes_left
from buckler.table.state import UNTIMED, choices_of, figures_of, is_reminder
from buckler.table.wording import guard_of, move_text, strike_text

View = dict[str, Any]
RECENT = 80  # entries of the log that a page shows


def conditions_of(fighter: Fighter) -> list[View]:
    lasting = [
        {"name": each.outcome.label, "rounds": each.rounds, "save": each.outcome.repeat_save}
        for each in fighter.lasting
        if each.active
    ]
    return [{"name": name} for name in names_in(fighter.tags, UNTIMED)] + lasting


def _in_order(sitting: Sitting) -> list[Seat]:
    scene = sitting.scene
    return [scene.seat(who) for who in scene.order] or scene.side("party") + scene.side("foes")


def _seen_by_all(sitting: Sitting, seat: Seat) -> View:
    fighter = sitting.fighters[seat.id]
    return {"id": seat.id, "name": seat.name, "side": seat.side, "status": status_of(fighter)}


def _numbers(sitting: Sitting, seat: Seat) -> View:
    fighter = sitting.fighters[seat.id]
    figures = {label: each for label, each in figures_of(sitting.fight, fighter).items() if each.full}
    armor = figures.pop("armor", None)
    if sitting.scene.round:
        figures.pop("Hit Dice", None)
    worn = getattr(fighter.sheet, "worn", "")
    return {
        "hp": fighter.hp,
        "max_hp": fighter.max_hp,
        "temp_hp": fighter.temp_hp,
        "armor": armor and {"left": armor.value, "full": armor.full, "rating": str(worn)},
        "guard": guard_of(sitting, fighter),
        "budgets": [{"name": label, "left": each.value, "full": each.full} for label, each in figures.items()],
        "conditions": conditions_of(fighter),
        "concentrating": bool(fighter.concentrating),
        **choices_of(fighter),
    }


def _move(sitting: Sitting, fighter: Fighter, name: str, move: Move, progress: Progress) -> View:
    left = strikes_left(fighter, name, move, progress) if move.only_attacks else []
    going_on, cost = name in progress.made and bool(left), get_args(Cost)[move.cost]
    forfeited = fighter.given_up if move is fighter.routine else 0
    slowed, usual = fighter.tags & SLOWED, {"action", "bonus"}
    strikes = {each.name: each for each in move.strikes if not left or each.name in left}
    needs = {name: each.needs for name, each in strikes.items()} if move.only_attacks else {"": move.needs}
    return {
        "name": name,
        "text": move_text(sitting, move),
        "cost": cost,
        "slot": move.slot,
        "aim": get_args(Aim)[move.aim],
        "targets": move.targets,
        "several": move.targets > 1 or move.has_pool or move.cost == ON_DEATH,
        "attacks": move.only_attacks,
        "strikes": {
            name: strike_text(sitting, at_its_strength(fighter, each) if each.dwindles else each)
            for name, each in strikes.items()
        },
        "objections": {name: found for name, need in needs.items() if (found := objections(sitting, fighter, need))},
        "left": max(0, min(len(left) - forfeited, 1 if slowed and not move.spell else len(left))),
        "going_on": going_on,
        "spent": cost in usual and bool((usual if slowed else {cost}) & {*progress.spent}) and not going_on,
        "open": going_on or (can_afford(fighter, move) and not (forfeited and forfeited >= len(move.strikes))),
    }


def _prompt(sitting: Sitting, prompt: Prompt) -> View:
    view = {"who": prompt.who, "name": sitting.scene.seat(prompt.who).name, "purpose": prompt.purpose}
    if not prompt.dice:
        return view
    pool = Pool(*prompt.dice)
    kept = f", {'highest' if pool.keep > 0 else 'lowest'}{f' {pool.kept}' * (pool.kept > 1)}" * bool(pool.keep)
    return view | {"dice": f"{pool.count if pool.count > 1 else ''}d{pool.sides}{kept}", "count": pool.count}


def _ending(sitting: Sitting) -> str:
    fight = sitting.fight
    if not (fight.round and fight.over):
        return ""
    return "The party has won" if fight.first.up else "The party is down" if fight.second.up else "Nobody is standing"


def _recent(campaign: Campaign, entries: int) -> list[Line]:
    """Damage to an old entry need not stop the game."""
    try:
        return campaign.log(entries)
    except BucklerError as error:
        return [Line(OPENING, f"The log cannot be shown. {error}", "", public=False)]


def master_view(campaign: Campaign) -> View:
    sitting, scene = campaign.sitting, campaign.scene
    seats = []
    for seat in _in_order(sitting):
        fighter, progress = sitting.fighters[seat.id], scene.progress.get(seat.id) or Progress()
        moves = {due.name: due for due in bursts_due(fighter)[:1]} if fighter.tags & CANNOT_ACT else moves_of(fighter)
        seats.append(
            _seen_by_all(sitting, seat)
            | _numbers(sitting, seat)
            | {
                "initiative": seat.initiative,
                "done": seat.id in scene.done,
                "bursts": bool(bursts_due(fighter)),
                "acted": seat.id in scene.progress,
                "moves": [_move(sitting, fighter, name, move, progress) for name, move in moves.items()],
            }
        )
    prompt = None
    if pending := scene.pending:
        options = option_odds(sitting, pending.prompt) if pending.prompt.options else []
        last = _recent(campaign, 1)[-1:] if pending.lines else []
        prompt = _prompt(sitting, pending.prompt) | {"options": options, "usual": pending.prompt.usual, "after": last}
        if pending.action["do"] == "use":
            prompt["targets"] = pending.action["targets"]
    return {
        "rules": sitting.rules.name,
        "caveat": sitting.rules.caveat,
        "round": scene.round,
        "turn": scene.turn,
        "waiting": [who for who in turns.waiting(sitting) if not sitting.fighters[who].tags & OUT],
        "ending": _ending(sitting),
        "lingers": turns.lingers(sitting),
        "ready": not sitting.fight.over,
        "seats": seats,
        "prompt": prompt,
        "cues": cues(sitting),
        "log": _recent(campaign, RECENT),
        "fresh": len(_recent(campaign, 1)),
        "not_modelled": [] if scene.turn is None else not_modelled(sitting[scene.turn].creature),
    }


def _as_it_looks(fighter: Fighter) -> View:
    """A monster's wounds in a word, and its conditions without their time or the game master's reminders."""
    private = [each.outcome.label for each in fighter.lasting if each.active and is_reminder(each.outcome)]
    names = [each["name"] for each in conditions_of(fighter) if each["name"] not in private]
    looks = "unhurt" if fighter.hp >= fighter.max_hp else "hurt" if 2 * fighter.hp > fighter.max_hp else "bloodied"
    return {"looks": looks, "conditions": [{"name": name} for name in names]}


def players_view(campaign: Campaign) -> View:
    """Foes appear only once the fight begins."""
    sitting, scene = campaign.sitting, campaign.scene
    seats = [
        _seen_by_all(sitting, seat)
        | (_numbers(sitting, seat) if seat.side == "party" else _as_it_looks(sitting.fighters[seat.id]))
        for seat in _in_order(sitting)
        if seat.side == "party" or scene.order
    ]
    prompt = scene.pending.prompt if scene.pending else None
    return {
        "title": campaign.name,
        "round": scene.round,
        "turn": scene.turn,
        "ending": _ending(sitting),
        "seats": seats,
        "prompt": _prompt(sitting, prompt) if prompt and scene.seat(prompt.who).side == "party" else None,
        "log": [(line.depth, line.text) for line in _recent(campaign, RECENT) if line.public][-40:],
    }
