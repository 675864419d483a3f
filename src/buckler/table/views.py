"""What the game master sees and what the players see, as plain data. Nothing else reaches a browser."""

import re
from typing import get_args

from buckler.core.actions import ACTION, ALLIES, LEGENDARY, OTHERS, TRIGGERED, Action
from buckler.core.flags import CANNOT_ACT, DEAD, FATAL, GONE
from buckler.core.state import UNROLLED, Borne, Fighter
from buckler.creatures import Creature
from buckler.creatures.actions import Aim
from buckler.creatures.spells import not_modelled
from buckler.errors import BucklerError
from buckler.fight import budget
from buckler.fight.describe import fatal_conditions, names_in, status_of
from buckler.fight.lasting import bears
from buckler.play.log import OPENING, in_words
from buckler.table import mobs, moves, turns
from buckler.table.asking import is_private
from buckler.table.calls import calls_open
from buckler.table.campaign import Campaign
from buckler.table.disguises import for_players, is_seen
from buckler.table.figures import figures_of, label_of, rounds_left
from buckler.table.live import LiveScene, actions_of
from buckler.table.odds import as_it_stands, option_odds
from buckler.table.reminders import bursts_due, cues, objections
from buckler.table.scene import Line, Prompt, Seat, unnumbered
from buckler.table.seating import listing
from buckler.table.view_types import (
    CharacterSeen,
    Condition,
    Figures,
    FoeSeen,
    MasterView,
    Move,
    PlayersView,
    PromptInFull,
    PromptSeen,
    SeatInFull,
    SeatSeen,
)
from buckler.table.wording import (
    action_text,
    choices_text,
    guard_of,
    keeps_a_mark,
    marks_of,
    meaning_of,
    question_text,
    standing_choices,
)
from buckler.words import counted

RECENT = 80  # entries of the log that a page shows


def _marked(live: LiveScene, borne: Borne) -> Fighter | None:
    """Whom an effect such as hex is kept on."""
    marks = borne.count > 0 and keeps_a_mark(borne.lasting.written.step)
    return live.fighters.get(borne.count - 1) if marks else None


def _condition(live: LiveScene, seat: Seat, borne: Borne, public: bool) -> Condition:
    effect, fighter, timed = borne.lasting, live[seat.id], not public or seat.side == "party"
    label = effect.label if public else label_of(fighter, borne)
    words = [label.removeprefix("under ") if effect.label == f"under {effect.name}" else label]
    shown = Condition(name=label, text="", private=is_private(effect, seat))
    if marked := _marked(live, borne):
        words[0] += f" on {marked}"
    if public:
        shown["name"], words[0] = for_players(live.scene, label), for_players(live.scene, words[0])
    if timed and borne.rounds:
        shown["rounds"] = rounds = rounds_left(fighter, borne).value
        words.append(counted(rounds, "round") if rounds else "ends this turn")
    shown["text"] = " · ".join(words + ["save ends"] * (timed and effect.written.step.repeat_save))
    return shown


def _is_shown(borne: Borne, bearer: Fighter) -> bool:
    """An aura is on its source's row alone, or it would crowd the board and give away what a foe has ready."""
    if borne.lasting.told or not borne.lasting.held:
        return borne.active
    features = borne.lasting.written.step.features
    return borne.active and borne.source is bearer and not (features and all(each.spend for each in features))


def conditions_of(live: LiveScene, who: int, public: bool = False) -> list[Condition]:
    """In `public`, there are no private reminders, no sources, and no times on a foe."""
    fighter, seat = live[who], live.scene.seat(who)
    lasting = [_condition(live, seat, each, public) for each in fighter.borne if _is_shown(each, fighter)]
    untimed = [
        Condition(name=name, text=name) for name in names_in(fighter, fighter.untimed & ~fatal_conditions(fighter))
    ]
    return untimed + [each for each in lasting if not (public and each["private"])]


def _in_order(live: LiveScene) -> list[Seat]:
    scene = live.scene
    return [scene.seat(who) for who in scene.order] or scene.side("party") + scene.side("foes")


def _seen(live: LiveScene, seat: Seat, public: bool) -> SeatSeen:
    fighter = live.fighters[seat.id]
    return {
        "id": seat.id,
        "name": seat.known_as if public else seat.name,
        "side": seat.side,
        "status": status_of(fighter),
        "up": not fighter.status,
        "gone": bool(fighter.status & GONE),
        "conditions": conditions_of(live, seat.id, public),
        "marks": [for_players(live.scene, each) if public else each for each in marks_of(live, fighter)],
    }


def _figures(live: LiveScene, fighter: Fighter) -> Figures:
    figures = {label: each for label, each in figures_of(live, fighter).items() if each.full is not None}
    armor = figures.pop("armor", None)
    if live.scene.round:
        figures.pop("Hit Dice", None)
    return {
        "hp": 0 if fighter.status == DEAD and not fighter.flags & FATAL else fighter.hp,
        "max_hp": fighter.max_hp,
        "temp_hp": fighter.temp_hp,
        "armor": {"left": armor.value, "full": armor.full or 0, "rating": live.presentation.armor(fighter)}
        if armor
        else None,
        "guard": guard_of(live, fighter),
        "budgets": [
            {"name": label, "short": each.short or label, "left": each.value, "full": each.full or 0}
            for label, each in figures.items()
        ],
        "concentrating": bool(fighter.concentrating),
        "choices": choices_text(live, fighter),
    }


def _group(fighter: Fighter, action: Action) -> str:
    """A spell goes with the lowest slot that casts it."""
    if not action.slot:
        return "" if not action.spell or action.during else "limited" if action.prices else "at will"
    castings = (each.slot for each in fighter.form.actions if action.recast and each.family == action.family)
    least = min(castings, default=action.slot)
    return f"level {next((n for n, full in enumerate(fighter.full_slots) if full and n >= least), least)}"


def _move(
    live: LiveScene, fighter: Fighter, name: str, action: Action, legal: budget.Move | None, kept: list[str]
) -> Move:
    progress = live.scene.progress.get(live.ids[fighter])
    made = progress.made.get(name, []) if progress else []
    count, left = budget.attacks_left(fighter, action, made) if action.only_attacks else (0, [])
    going_on, cost = bool(made and left), action.written.cost
    attacks = {each.name: each for each in action.attacks if not left or each.name in left}
    needs = {name: each.needs for name, each in attacks.items()} if action.only_attacks else {"": action.needs}
    family, recent = moves.family_of(name, action), live.asker.seats[fighter].recent
    slot = legal.slot if legal and not going_on else action.slot
    return {
        "name": name,
        "family": family,
        "group": _group(fighter, action),
        "switch": moves.is_switch(action),
        "running": moves.running(action, kept),
        "recent": len(recent) - recent.index(family) if family in recent else 0,
        "beats_weapon": max(0, action.estimate.damage - fighter.form.routine.estimate.damage) * action.written.cantrip,
        "tag": " ".join([f"L{slot}"] * bool(slot) + [cost] * (action.cost != ACTION)),
        "text": action_text(live, action),
        "cost": "action" if action.cost == ACTION else f"{cost} action",
        "legendary": action.cost == LEGENDARY,
        "concentration": action.concentration,
        "heals": action.aim in (ALLIES, OTHERS) and action.estimate.heal > 0,
        "slot": slot,
        "aim": get_args(Aim)[action.aim],
        "targets": action.targets,
        "several": action.targets > 1 or action.has_pool or action.cost == TRIGGERED,
        "attacks": action.only_attacks,
        "measured": moves.is_measured(action),
        "strikes": {
            name: live.presentation.attack(as_it_stands(live, fighter, each)) for name, each in attacks.items()
        },
        "objections": {name: found for name, need in needs.items() if (found := objections(live, fighter, need))},
        "left": count,
        "going_on": going_on,
        "spent": bool(progress or fighter.acting) and not going_on and not budget.has_time(fighter, action),
        "open": going_on or legal is not None,
    }


def _prompt(live: LiveScene, prompt: Prompt, public: bool) -> PromptSeen:
    name, pool = live.scene.seat(prompt.who).name, prompt.pool
    purpose = prompt.purpose if prompt.dice else question_text(live[prompt.who], prompt.purpose)
    reason = prompt.reason * (prompt.reason != name)
    if public:
        purpose, reason = for_players(live.scene, purpose), for_players(live.scene, reason)
    title = f"{name} rolls {in_words(pool)} for {purpose}" if prompt.dice else f"{name}: {purpose}?"
    return {
        "id": f"{prompt.number}/{prompt.who}",
        "who": prompt.who,
        "name": name,
        "purpose": purpose,
        "title": title,
        "reason": reason,
        "dice": pool.count,
        "lowest": pool.kept * pool.lowest_face,
        "highest": pool.kept * pool.sides,
        "explodes": pool.explodes,
        "bonus": prompt.bonus,
        "optional": prompt.options[:1] == ["no"],
    }


def _ending(live: LiveScene, public: bool = False) -> str:
    """The players are not told who may rise."""
    fight = live.fight
    if not (fight.round and fight.over):
        return ""
    if fight.second.up:
        return "The party is down"
    rising = [unnumbered(each.name) for each in fight.second.members if turns.may_rise(each)]
    if rising and not public:
        return f"{listing(rising)} may yet rise"
    return "Nobody is standing" if not fight.first.up else "The foes are down" if rising else "The party has won"


def _recent(campaign: Campaign, entries: int) -> list[Line]:
    """Damage to an old entry need not stop the game."""
    try:
        return campaign.log(entries)
    except BucklerError as error:
        return [Line(OPENING, f"The log cannot be shown. {error}", "", public=False)]


def moves_of(live: LiveScene, who: int) -> list[Move]:
    fighter = live[who]
    legal, due = {move.action: move for move in budget.legal_moves(fighter, over_budget=True)}, bursts_due(fighter)
    actions = {each.name: each for each in due[:1]} if fighter.flags & CANNOT_ACT else actions_of(fighter)
    # A spell has a repeat for each level of slot, which would bury the rest until it is cast.
    actions = {name: each for name, each in actions.items() if not (each.spell and each.during) or each in legal}
    kept = list(moves.kept_up(live, fighter))
    listed = ((name, each) for name, each in actions.items() if not each.during or bears(fighter, each.during))
    return [_move(live, fighter, name, action, legal.get(action), kept) for name, action in listed]


def _in_full(live: LiveScene, seat: Seat) -> SeatInFull:
    scene, fighter = live.scene, live.fighters[seat.id]
    return {
        **_seen(live, seat, public=False),
        **_figures(live, fighter),
        "hidden": seat.hidden,
        "alias": seat.known_as * (seat.known_as != seat.name),
        "keeps_up": list(moves.kept_up(live, fighter)),
        "standing": standing_choices(seat) if seat.side == "party" else {},
        "initiative": None if fighter.initiative == UNROLLED else fighter.initiative,
        "done": 0 < scene.round == fighter.last_turn,
        "bursts": bool(bursts_due(fighter)),
        "acted": seat.id in scene.progress,
        "moves": moves_of(live, seat.id),
    }


def prompt_in_full(campaign: Campaign, prompt: Prompt, public: bool = False) -> PromptInFull:
    live, pending = campaign.live, campaign.scene.pending
    return {
        **_prompt(live, prompt, public),
        "options": option_odds(live, prompt) if prompt.options else [],
        "usual": prompt.usual,
        "meaning": meaning_of(live[prompt.who].creature, prompt.purpose) if prompt.options else "",
        "calls": calls_open(pending, prompt) if pending else [],
        "after": _recent(campaign, 1)[-1:] if pending and pending.lines and prompt is pending.prompt else [],
    }


def _left_out(creature: Creature) -> list[tuple[str, str]]:
    """Each ability that is the game master's to run, without its kind, and its words."""
    return [(re.sub(r"^(?:bonus )?\w+: ", "", each), creature.words_for(each)) for each in not_modelled(creature)]


def master_view(campaign: Campaign) -> MasterView:
    live, scene = campaign.live, campaign.scene
    prompts = [prompt_in_full(campaign, prompt) for prompt in campaign.prompts.values()]
    return {
        "rules": live.rules.name,
        "caveat": live.rules.caveat,
        "round": scene.round,
        "turn": scene.turn,
        "waiting": turns.yet_to_act(live),
        "ending": _ending(live),
        "lingers": turns.lingers(live),
        "ready": not live.fight.over,
        "seats": [_in_full(live, seat) for seat in _in_order(live)],
        "prompt": prompts[0] if prompts else None,
        "prompts": prompts,
        "cues": cues(live),
        "mob": [live.ids[each] for each in mobs.mob_of(live)],
        "log": _recent(campaign, RECENT),
        "fresh": len(_recent(campaign, 1)),
        "not_modelled": [] if scene.turn is None else _left_out(live[scene.turn].creature),
    }


def _in_public(live: LiveScene, seat: Seat) -> CharacterSeen | FoeSeen:
    """A foe's wounds are told in a word."""
    fighter, seen = live.fighters[seat.id], _seen(live, seat, public=True)
    if seat.side == "party":
        return CharacterSeen(**seen, **_figures(live, fighter))
    wounds = (fighter.hp < fighter.max_hp) + (2 * fighter.hp <= fighter.max_hp)
    return FoeSeen(**seen, looks=("unhurt", "hurt", "bloodied")[wounds], hurt=wounds > 0, bloodied=wounds > 1)


def _turn_in_public(live: LiveScene) -> int | None:
    """A gap would give a hidden foe away, so its turn is shown as a neighbour's: a foe's, or else the next one's."""
    scene = live.scene
    if scene.turn not in scene.order or is_seen(scene, scene.turn):
        return scene.turn if is_seen(scene, scene.turn) else None
    at = scene.order.index(scene.turn)
    ring = [who for who in scene.order[at:] + scene.order[:at] if is_seen(scene, who) and not live[who].status]
    return min(ring[:1] + ring[-1:], key=lambda who: scene.seat(who).side == "party", default=None)


def players_view(campaign: Campaign) -> PlayersView:
    live, scene = campaign.live, campaign.scene
    asked = scene.pending.prompt if scene.pending else None
    prompt = _prompt(live, asked, public=True) if asked and scene.seat(asked.who).side == "party" else None
    if prompt and scene.side("foes") and not (scene.order and prompt["dice"]):
        prompt["reason"] = ""  # it may name one who is unseen, or say by how much its AC was missed
    goes_on = not live.fight.over or turns.lingers(live)
    turn = _turn_in_public(live) if goes_on else None
    return {
        "title": campaign.name,
        "round": scene.round,
        "turn": turn,
        "waiting": [who for who in turns.yet_to_act(live) if goes_on and is_seen(scene, who) and who != turn],
        "ending": _ending(live, public=True),
        "seats": [_in_public(live, seat) for seat in _in_order(live) if is_seen(scene, seat.id)],
        "prompt": prompt,
        "log": [(line.depth, line.for_players) for line in _recent(campaign, RECENT) if line.public][-40:],
    }
