"""What one player sees and may do. The same view that offers a thing is what allows it."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from buckler.core.flags import GONE
from buckler.errors import BucklerError
from buckler.schema import Points
from buckler.table import commands
from buckler.table.campaign import Campaign, Stale, read_answer
from buckler.table.disguises import for_players, is_seen
from buckler.table.live import LiveScene, actions_of
from buckler.table.moves import kept_up
from buckler.table.odds import facing
from buckler.table.questions import ASK, is_defensive
from buckler.table.reminders import bursts_due
from buckler.table.scene import Prompt, SideName
from buckler.table.turns import lingers, yet_to_act
from buckler.table.view_types import Move, OwnMove, OwnView, PromptInFull
from buckler.table.views import moves_of, prompt_in_full
from buckler.table.wording import standing_choices


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    who: int


class _Answer(_Request):
    do: Literal["answer"]
    text: Annotated[str, Field(max_length=400)] = ""
    always: bool = False


class _Use(_Request):
    do: Literal["use"]
    move: str
    strike: str | None = None
    targets: commands.Several
    amount: Points | None = None


class _Step(_Request):
    do: Literal["next", "delay", "cancel"]


class _End(_Request):
    """What it keeps up, or a standing choice."""

    do: Literal["stop", "ask"]
    name: str


_Any = _Answer | _Use | _Step | _End
_ANY: TypeAdapter[_Any] = TypeAdapter(Annotated[_Any, Field(discriminator="do")])


class Refused(BucklerError):
    """In words that a player may read. Any other error may name a foe, or a file."""


def _has_the_floor(live: LiveScene, who: int) -> bool:
    """It is its turn, and nothing else must be settled first."""
    waits = live.scene.pending or any(map(bursts_due, live.fight.listed))
    return live.scene.turn == who and not waits and (not live.fight.over or lingers(live))


def _reachable(live: LiveScene, who: int, move: Move) -> list[int]:
    """An area may catch friends too."""
    if move["aim"] == "self":
        return [who]
    sides: list[SideName] = ["party"] if move["aim"] != "foes" else ["foes", "party"] if move["several"] else ["foes"]
    seats = (seat.id for side in sides for seat in live.scene.side(side) if is_seen(live.scene, seat.id))
    return [each for each in seats if not live[each].status & GONE and (each != who or move["aim"] != "others")]


def _own_move(live: LiveScene, who: int, move: Move) -> OwnMove:
    """Extra actions, and targets that the rules object to, are the game master's to allow."""
    action = actions_of(live[who])[move["name"]]
    reachable = _reachable(live, who, move)
    reaches = {
        strike: [each for each in reachable if each not in move["objections"].get(strike, ())]
        for strike in (move["strikes"] if move["attacks"] else [""])
    }
    # A pool limits itself, and a blast may catch more than it usually does.
    most = (
        len(reachable) if action.has_pool else move["targets"] * (2 if action.written.half and move["several"] else 1)
    )
    mine = move.copy()
    mine["objections"], mine["open"] = {}, move["open"] and not (move["spent"] or move["legendary"])
    return OwnMove(**mine, reaches=reaches, most=most)


def _tells_of_a_foe(live: LiveScene, prompt: Prompt) -> bool:
    """A figure in a choice's reason may be how far a roll fell short of a foe's AC or DC."""
    resting = live.scene.pending and live.scene.pending.action["do"] == "rest"
    if prompt.dice or resting or is_defensive(live[prompt.who], prompt.purpose):
        return False
    names = sorted((seat.name for seat in live.scene.seats), key=len, reverse=True)
    return bool(re.search("[0-9]", re.sub("|".join(map(re.escape, names)), "", prompt.reason)))


def _own_prompt(campaign: Campaign, prompt: Prompt) -> PromptInFull:
    """Without what Buckler would choose, which goes by the foes' figures."""
    live, full = campaign.live, prompt_in_full(campaign, prompt, public=True)
    reason = "" if _tells_of_a_foe(live, prompt) else full["reason"]
    full["reason"], full["usual"], full["after"], full["calls"] = facing(live, prompt) or reason, "", [], []
    return full


def own_view(campaign: Campaign, who: int) -> OwnView:
    """What its player gets on top of the players' view."""
    live, scene, prompt = campaign.live, campaign.scene, campaign.prompts.get(who)
    acts, pending = _has_the_floor(live, who), scene.pending
    # Once a die has been cast, only the game master can take it back.
    unrolled = pending and pending.action["do"] == "use" and not pending.answers and pending.entries == 1
    steps = {
        "next": acts,
        "delay": acts and who not in scene.progress and any(is_seen(scene, each) for each in yet_to_act(live)),
        "cancel": pending and unrolled and prompt and pending.action["who"] == who == scene.turn,
    }
    return {
        "who": who,
        "prompt": _own_prompt(campaign, prompt) if prompt else None,
        "moves": [_own_move(live, who, move) for move in moves_of(live, who)] if acts and not live[who].status else [],
        "steps": [step for step, may in steps.items() if may],
        "keeps_up": list(kept_up(live, live[who])) if acts else [],
        "standing": {for_players(scene, name): kept for name, kept in standing_choices(scene.seat(who)).items()},
        "awaited": [scene.seat(each).name for each in campaign.prompts if scene.seat(each).side == "party"],
        "rolled": scene.seat(who).rolled,
    }


def _check_use(view: OwnView, use: _Use) -> None:
    move = next((move for move in view["moves"] if move["name"] == use.move and move["open"]), None)
    if not move:
        raise Refused("You cannot use that now.")
    if not set(use.targets) <= set(move["reaches"].get(use.strike or "", ())) or len(use.targets) > move["most"]:
        raise Refused("You cannot aim that there. Ask the game master.")


def _read(given: Any) -> _Any:
    try:
        return _ANY.validate_python(given)
    except ValueError:
        raise Refused("Only the game master can do that.") from None


def _answer(campaign: Campaign, answer: _Answer, seen: int) -> None:
    if not campaign.is_still_open(answer.who, seen):
        raise Stale
    try:
        read_answer(campaign.prompts[answer.who], answer.text)
    except BucklerError as error:
        raise Refused(str(error)) from None
    campaign.answer(answer.text, seen, always=answer.always, who=answer.who)


def act_as(campaign: Campaign, who: int, given: Any, seen: int) -> None:
    """Do what the player of `who` asks, if it may. `seen` is the revision that its phone was showing."""
    if (request := _read(given)).who != who:
        raise Refused("That is not your character.")
    if isinstance(request, _Answer):
        _answer(campaign, request, seen)
        return
    if seen != campaign.revision:
        raise Stale
    view = own_view(campaign, who)
    if (request.do if isinstance(request, _Step) else "next") not in view["steps"]:
        raise Refused("You cannot do that now." if campaign.scene.turn == who else "It is not your turn.")
    if isinstance(request, _Use):
        _check_use(view, request)
        campaign.do(commands.Use(**request.model_dump()), seen)
    elif isinstance(request, _End):
        if request.name not in (view["keeps_up"] if request.do == "stop" else view["standing"]):
            raise Refused("That has already ended.")
        known = {for_players(campaign.scene, name): name for name in standing_choices(campaign.scene.seat(who))}
        ask = commands.SetStanding(targets=[who], question=known.get(request.name, request.name), option=ASK)
        campaign.do(commands.Stop(who=who, name=request.name) if request.do == "stop" else ask, seen)
    elif request.do == "cancel":
        campaign.cancel(seen)
    elif request.do == "delay":
        after = next(each for each in yet_to_act(campaign.live) if is_seen(campaign.scene, each))
        campaign.do(commands.Delay(after=after), seen)
    else:
        campaign.do(commands.Next(), seen)
