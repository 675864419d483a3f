"""Who is at the table, and under what rules."""

from collections import Counter
from collections.abc import Sequence

from buckler.core.tags import FLED
from buckler.errors import BucklerError, quoted
from buckler.fight.dying import put_out
from buckler.table import actions, turns
from buckler.table.asking import ASK, USUAL
from buckler.table.scene import MOST_SEATS, Scene, Seat, SideName
from buckler.table.sitting import Sitting
from buckler.table.state import QUESTIONS, options_of

BY_HAND = "by hand"


def listing(names: Sequence[str]) -> str:
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in Counter(names).items())


def _free_name(scene: Scene, name: str) -> str:
    """A second goblin makes the first one #1."""
    taken = {seat.name: seat for seat in scene.seats}
    numbers = [int(n) for other in taken if (n := other.removeprefix(f"{name} #")) != other and n.isdecimal()]
    if name in taken and not numbers:
        taken[name].name, numbers = f"{name} #1", [1]
    return f"{name} #{max(numbers) + 1}" if numbers else name


def _seat(sitting: Sitting, side: SideName, keys: Sequence[str]) -> None:
    scene = sitting.scene
    if len(scene.seats) + len(keys) > MOST_SEATS:
        raise BucklerError(f"The table seats at most {MOST_SEATS} creatures. Remove some first.")
    sitting.save()
    names, first = [sitting.cast.creature(key).name for key in keys], scene.last_id + 1
    for key, name in zip(keys, names, strict=True):
        scene.last_id += 1
        scene.seats.append(Seat(id=scene.last_id, name=_free_name(scene, name), side=side, creature=key))
    tell = sitting.note if scene.round or side == "party" else sitting.asker.aside
    tell("* {0} {1:joins/join} the {2}", listing(names), len(names) > 1, side)
    sitting.reseat()
    for who in range(first, scene.last_id + 1) if scene.round else ():
        turns.join(sitting, who)


def add(sitting: Sitting, action: actions.Add) -> None:
    _seat(sitting, action.side, action.creatures)


def _unseat(sitting: Sitting, targets: Sequence[int]) -> None:
    scene = sitting.scene
    for fighter in sitting.each(targets):
        put_out(sitting.fight, fighter, FLED)  # which ends what it was holding or concentrating on
    sitting.save()
    scene.seats = [seat for seat in scene.seats if seat.id not in targets]
    for ids in (scene.order, scene.done, scene.delayed):
        ids[:] = [who for who in ids if who not in targets]
    sitting.reseat()
    if scene.turn in targets:
        turns.advance(sitting)


def remove(sitting: Sitting, action: actions.Remove) -> None:
    names = [each.name for each in sitting.each(action.targets)]
    sitting.asker.aside("* {0} {1:leaves/leave} the table", listing(names), len(names) > 1)
    _unseat(sitting, action.targets)


def edit(sitting: Sitting, action: actions.Edit) -> None:
    """Wounds and spent slots carry over. A different suit is a new one."""
    new = sitting.cast.creature(action.creature)
    sitting.save()
    for seat in map(sitting.scene.seat, action.targets):
        old, state = sitting.cast.creature(seat.creature), seat.state
        assert state
        sitting.asker.aside("* {0} is edited: {1}", seat.name, ", ".join(_differences(old.written(), new.written())))
        for name in ("hp", "max_hp", "full_hp"):
            if (count := state.counts.get(name, 0)) > 0:
                state.counts[name] = max(1, count + new.hp - old.hp)
        spent = [full - left for full, left in zip(old.slots, state.slots, strict=False)] + [0] * len(new.slots)
        state.slots = [max(0, full - used) for full, used in zip(new.slots, spent, strict=False)]
        state.armor = state.armor if new.armor == old.armor else None
        if new.percentile != old.percentile:
            state.system = {key: value for key, value in state.system.items() if not isinstance(value, str)}
        if new.name != old.name:
            seat.name = ""
            seat.name = _free_name(sitting.scene, new.name)
        seat.creature = action.creature
    sitting.reseat()


def _differences(old: dict[str, object], new: dict[str, object]) -> list[str]:
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key) and key != "inferred"]
    return [f"{key} {new[key]}" if isinstance(new.get(key), int | str) else key for key in changed]


def keep(sitting: Sitting, action: actions.Keep) -> None:
    scene, foes = sitting.scene, sitting.scene.side("foes")
    sitting.between_fights()
    if not foes:
        raise BucklerError("There are no foes to keep. Add some first.")
    if action.name in scene.kept:
        raise BucklerError(f"An encounter called {quoted(action.name)} is already kept. Give this one another name.")
    scene.kept[action.name] = [seat.creature for seat in foes]
    sitting.asker.aside("* {0} is kept for later", action.name)
    _unseat(sitting, [seat.id for seat in foes])


def bring(sitting: Sitting, action: actions.Bring) -> None:
    if (keys := sitting.scene.kept.pop(action.name, None)) is None:
        raise BucklerError(f"No encounter called {quoted(action.name)} is kept.")
    if action.forget:
        sitting.asker.aside("* {0} is no longer kept", action.name)
    else:
        _seat(sitting, "foes", keys)


def set_rules(sitting: Sitting, action: actions.SetRules) -> None:
    sitting.save()
    sitting.scene.rules = action.rules
    changes = ", ".join(_differences({}, action.rules.changes)).replace("_", " ")
    sitting.asker.aside("* The rules are now {0}: {1}", action.rules.name, changes)
    if action.rules.system != sitting.rules.system_name:
        for seat in sitting.scene.seats:
            assert seat.state
            seat.state.system = {}
            seat.state.counts.pop("given_up", None)
    sitting.reseat()


def set_dice(sitting: Sitting, action: actions.SetDice) -> None:
    sitting.scene.typed[action.side] = action.typed
    sitting.asker.aside("* Real dice for the {0}: {1}", action.side, ", ".join(action.typed) or "none")


def set_initiative(sitting: Sitting, action: actions.SetInitiative) -> None:
    sitting.scene.initiative = action.ordering
    sitting.asker.aside("* Initiative from the next fight: {0}", action.ordering)


def standing_options(sitting: Sitting, who: int) -> dict[str, list[str]]:
    """For each question that a creature may face, the standing answers that it can keep."""
    fighter = sitting[who]
    asked = {q.name: [ASK, USUAL, *options_of(fighter, q)] for q in QUESTIONS.get(sitting.rules.system_name, ())}
    return asked | ({"legendary": [BY_HAND, USUAL]} if fighter.full_legendary else {})


def set_standing(sitting: Sitting, action: actions.SetStanding) -> None:
    for who in action.targets:
        if action.option not in standing_options(sitting, who).get(action.question, ()):
            raise BucklerError(f"{sitting[who]} cannot keep {quoted(action.option)} as its {action.question}.")
        sitting.scene.seat(who).standing[action.question] = action.option
        sitting.asker.aside("* {0}'s standing {1}: {2}", sitting[who], action.question, action.option)
