"""Who is at the table, and under what rules."""

from collections import Counter
from collections.abc import Sequence

from buckler.core.actions import LEGENDARY
from buckler.core.flags import FLED
from buckler.core.state import Fighter
from buckler.errors import BucklerError, quoted
from buckler.fight.dying import put_out
from buckler.fight.order import join_late
from buckler.fight.rests import roll_hit_points
from buckler.play.log import OPENING
from buckler.rulesets import load_rules, preset_names
from buckler.rulesets.wording import settings_in_words
from buckler.table import commands, turns
from buckler.table.disguises import free_name, is_seen, keep_names
from buckler.table.live import LiveScene
from buckler.table.questions import ALWAYS, ASK, USUAL, answers_kept, choices_of, is_for_a_slot
from buckler.table.scene import MOST_SEATS, PRESENT, Line, Scene, Seat, SideName, State, unnumbered
from buckler.table.wording import standing_text

BY_HAND = "by hand"


def listing(names: Sequence[str]) -> str:
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in Counter(names).items())


def _free_name(scene: Scene, name: str) -> str:
    taken = {seat.name: seat for seat in scene.seats}
    own, first = free_name(taken, name)
    if name in taken and first not in taken:
        taken[name].name = first
    return own


def _newcomers(live: LiveScene, side: SideName, keys: Sequence[str]) -> list[Seat]:
    """One more of a kind is hidden or disguised as the last of them is."""
    first, live.scene.last_id = live.scene.last_id + 1, live.scene.last_id + len(keys)
    seats = [Seat(id=n, name=live.cast.creature(k).name, side=side, creature=k) for n, k in enumerate(keys, first)]
    last = {seat.creature: seat for seat in live.scene.side(side)}
    for seat in seats:
        if like := last.get(seat.creature):
            seat.hidden, seat.alias = like.hidden, unnumbered(like.alias)
    return seats


def _seat(live: LiveScene, side: SideName, seats: Sequence[Seat]) -> None:
    scene, names = live.scene, [unnumbered(seat.name) for seat in seats]
    if len(scene.seats) + len(seats) > MOST_SEATS:
        raise BucklerError(f"The table seats at most {MOST_SEATS} creatures. Remove some first.")
    live.save()
    if any(seat.hidden or seat.alias for seat in seats):
        keep_names(scene)
    for seat, name in zip(seats, names, strict=True):
        seat.seen_as = ""
        if seat.name == name or any(other.name in (seat.name, name) for other in scene.seats):
            seat.name = _free_name(scene, name)
        scene.seats.append(seat)
    seen = [unnumbered(seat.known_as) for seat in seats if is_seen(scene, seat.id)]
    ours, theirs = (f"{listing(each)} join{'s' * (len(each) == 1)} the {side}" for each in (names, seen))
    live.asker.lines.append(Line(OPENING, ours, "", bool(seen), theirs * (bool(seen) and theirs != ours)))
    for seat in (new := [seat for seat in seats if not seat.state]):
        seat.state = State()
    live.reseat()
    for seat in seats:
        if seat in new or _is_due_hit_points(live, seat):
            _give_hit_points(live, seat)
    for seat in seats if scene.round else ():
        join_late(live.fight, live[seat.id], live.turn)


def _rolls_hit_points(live: LiveScene) -> bool:
    return live.rules.settings.hit_points == "rolled"


def _has_given_hit_points(fighter: Fighter, seat: Seat) -> bool:
    """As against a maximum that the game master has set on the board."""
    return fighter.max_hp == (seat.rolled_hp or fighter.creature.hp)


def _is_due_hit_points(live: LiveScene, seat: Seat) -> bool:
    return _has_given_hit_points(live[seat.id], seat) and _rolls_hit_points(live) != bool(seat.rolled_hp)


def _give_hit_points(live: LiveScene, seat: Seat) -> None:
    """A newcomer's, less any wounds."""
    fighter = live[seat.id]
    hp, max_hp, full_hp = fighter.hp, fighter.max_hp, fighter.full_hp
    fighter.full_hp = fighter.creature.hp
    roll_hit_points(live.fight, fighter)
    seat.rolled_hp = fighter.full_hp if _rolls_hit_points(live) else None
    gain = fighter.full_hp - full_hp
    fighter.hp, fighter.max_hp = max(1, hp + gain) if hp > 0 else hp, max(1, max_hp + gain)


def add(live: LiveScene, command: commands.Add) -> None:
    _seat(live, command.side, _newcomers(live, command.side, command.creatures))


def change_sides(live: LiveScene, command: commands.ChangeSides) -> None:
    live.save()
    for seat in map(live.scene.seat, dict.fromkeys(command.targets)):
        seat.side, seat.hidden = "foes" if seat.side == "party" else "party", False
        live.asker.aside("* {0} goes over to the {1}", seat.name, seat.side)
    live.reseat()


def disguise(live: LiveScene, command: commands.Disguise) -> None:
    keep_names(live.scene)
    for fighter in live.each(command.targets):
        seat = live.asker.seats[fighter]
        if seat.side == "party":
            raise BucklerError(f"{fighter} is in the party. Only a foe can be hidden, or go by another name.")
        if command.alias is not None:
            seat.alias, seat.seen_as = command.alias, ""
            live.disguise()
            live.asker.aside("* The players know {0} as {1}", fighter, seat.known_as)
        if command.hidden:
            seat.hidden = True
            live.asker.aside("* {0} is hidden from the players", fighter)
        elif command.hidden is not None:
            live.reveal(fighter)


def _unseat(live: LiveScene, targets: Sequence[int]) -> None:
    scene = live.scene
    for fighter in live.each(targets):
        live.scorer.note_fate(fighter)
        put_out(live.fight, fighter, FLED)  # which ends what it was holding or concentrating on
    live.save()
    scene.seats = [seat for seat in scene.seats if seat.id not in targets]
    for ids in (scene.order, scene.delayed):
        ids[:] = [who for who in ids if who not in targets]
    live.reseat()
    if scene.turn in targets:
        turns.advance(live)


def remove(live: LiveScene, command: commands.Remove) -> None:
    names = [each.name for each in live.each(command.targets)]
    live.asker.aside("* {0} {1:leaves/leave} the table", listing(names), len(names) > 1)
    _unseat(live, command.targets)


def edit(live: LiveScene, command: commands.Edit) -> None:
    """Wounds and spent slots carry over. A different suit is a new one."""
    new, before = live.cast.creature(command.creature), live.each(command.targets)
    live.save()
    for fighter in before:
        seat, old = live.asker.seats[fighter], fighter.creature
        assert seat.state
        live.asker.aside("* {0} is edited: {1}", seat.name, ", ".join(_differences(old.written(), new.written())))
        seat.state.armor = seat.state.armor if new.armor == old.armor else None
        if new.name != old.name:
            seat.name = ""
            seat.name = _free_name(live.scene, new.name)
        seat.creature = command.creature
    live.reseat()
    for who, was in zip(dict.fromkeys(command.targets), before, strict=True):
        _carry_over(live, live.scene.seat(who), was)


def _carry_over(live: LiveScene, seat: Seat, was: Fighter) -> None:
    """From what it was before an edit."""
    fighter = live[seat.id]
    new, old = fighter.creature, was.creature
    fighter.hp, fighter.max_hp, fighter.full_hp = was.hp, was.max_hp, was.full_hp
    other_dice = any(getattr(new, key) != getattr(old, key) for key in ("hp_dice", "hit_dice", "hit_dice_plus"))
    if new.hp != old.hp or (other_dice and _has_given_hit_points(was, seat)):
        _give_hit_points(live, seat)
    spent = [full - left for full, left in zip(was.full_slots, was.slots, strict=True)] + [0] * len(fighter.slots)
    fighter.slots[:] = [max(0, full - used) for full, used in zip(fighter.full_slots, spent, strict=False)]
    starts = {counter.name: counter.start for counter in was.counters}
    for counter in fighter.counters:  # a new level's further uses are unspent
        counter.left = min(counter.left + max(0, counter.start - starts.get(counter.name, counter.start)), counter.most)
    for choice, option in answers_kept(live.presentation, fighter).items():
        if option not in choice.options:
            setattr(fighter.stats, choice.field, getattr(live.roster.pattern(new).stats[0], choice.field))


_REMARKS = "inferred", "not_modelled", "no_effect"


def _differences(old: dict[str, object], new: dict[str, object]) -> list[str]:
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key) and key not in _REMARKS]
    return [key.replace("_", " ") + f" {new.get(key)}" * isinstance(new.get(key), int | str) for key in changed]


def _move_notes(scene: Scene, old: str, new: str) -> None:
    if text := scene.notes.pop(old, ""):
        scene.notes[new] = f"{scene.notes.get(new, '')}\n\n{text}".strip()


def set_notes(live: LiveScene, command: commands.SetNotes) -> None:
    if command.name not in (PRESENT, *live.scene.kept):
        raise BucklerError(f"No encounter called {quoted(command.name)} is kept.")
    live.scene.notes[command.name] = command.text.strip()
    live.asker.aside("* The notes on {0} are changed", command.name or "the encounter")


def keep(live: LiveScene, command: commands.Keep) -> None:
    scene, foes = live.scene, live.scene.side("foes")
    live.between_fights()
    if not foes:
        raise BucklerError("There are no foes to keep. Add some first.")
    if command.name in scene.kept:
        raise BucklerError(f"An encounter called {quoted(command.name)} is already kept. Give this one another name.")
    live.save()
    scene.kept[command.name] = [seat.creature for seat in foes]
    scene.kept_seats[command.name] = [seat.model_copy(deep=True) for seat in foes]
    _move_notes(scene, PRESENT, command.name)
    live.asker.aside("* {0} is kept for later", command.name)
    _unseat(live, [seat.id for seat in foes])


def bring(live: LiveScene, command: commands.Bring) -> None:
    if (keys := live.scene.kept.pop(command.name, None)) is None:
        raise BucklerError(f"No encounter called {quoted(command.name)} is kept.")
    seats = live.scene.kept_seats.pop(command.name, None)
    if command.forget:
        live.scene.notes.pop(command.name, None)
        live.asker.aside("* {0} is no longer kept", command.name)
    else:
        _move_notes(live.scene, command.name, PRESENT)
        _seat(live, "foes", seats or _newcomers(live, "foes", keys))


def set_rules(live: LiveScene, command: commands.SetRules) -> None:
    live.save()
    scene, rolled = live.scene, _rolls_hit_points(live)
    scene.rules = command.rules
    scene.other_rules = scene.other_rules if command.others is None else command.others
    name, changes = command.rules.name, command.rules.changes
    as_bundled = name in preset_names() and changes == load_rules(name).changes()
    live.asker.aside("* The rules are now {0}: {1}", name, "" if as_bundled else settings_in_words(changes))
    live.reseat()
    for seat in scene.seats if rolled != _rolls_hit_points(live) else ():
        if _is_due_hit_points(live, seat):
            _give_hit_points(live, seat)


def set_dice(live: LiveScene, command: commands.SetDice) -> None:
    live.scene.typed[command.side] = command.typed
    live.asker.aside("* Real dice for the {0}: {1}", command.side, ", ".join(command.typed) or "none")


def set_initiative(live: LiveScene, command: commands.SetInitiative) -> None:
    live.scene.initiative = command.ordering
    live.asker.aside("* Initiative from the next fight: {0}", command.ordering)


def standing_options(live: LiveScene, who: int) -> dict[str, list[str]]:
    """For each question that a creature may face, the standing answers that it can keep."""
    fighter = live[who]
    asked = {
        each.question.name: [ASK, USUAL, *[ALWAYS] * is_for_a_slot(each.options), *each.options]
        for each in choices_of(live.presentation, fighter)
    }
    legend = any(action.cost == LEGENDARY for action in fighter.form.actions)
    return asked | ({"legendary": [BY_HAND, USUAL]} if legend else {})


def set_standing(live: LiveScene, command: commands.SetStanding) -> None:
    for who in command.targets:
        if command.option not in standing_options(live, who).get(command.question, ()):
            raise BucklerError(f"{live[who]} cannot keep {quoted(command.option)} as its {command.question}.")
        live.scene.seat(who).standing[command.question] = command.option
        live.asker.aside("* {0}'s standing {1}: {2}", live[who], command.question, standing_text(command.option))
