"""Effects that come from the game master, and are on nobody's sheet."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from buckler import creatures
from buckler.core.actions import ALLIES, Action, Lasting
from buckler.core.state import Fighter
from buckler.creatures.terms import INFLICTED, rulebook
from buckler.errors import BucklerError
from buckler.features.names import key_of_text
from buckler.features.stored import StoredLasting, knowing, read_lasting
from buckler.fight.counters import set_count
from buckler.fight.lasting import begin_effect, drop_effect
from buckler.setup.actions import convert_action
from buckler.table import commands
from buckler.table.live import LiveScene
from buckler.words import folded

CHOSEN_AMOUNT = "chosen amount"  # a counter, which holds what a person asks for while the move is made


def conditions_known(live: LiveScene) -> list[str]:
    """Those that can be inflicted: Buckler's, and those that anyone at the table brought."""
    return [*INFLICTED, *(name for name, (each, _) in live.roster.book.own.items() if not each.hidden)]


def _lasting(live: LiveScene, name: str, **step: Any) -> Lasting:
    lasting = read_lasting(live.roster.book, StoredLasting(name=name, label=name, step=step))
    live.roster.make_room()
    return lasting


def condition_or_reminder(live: LiveScene, name: str) -> Lasting:
    others = {word: each for each, rule in rulebook("conditions").items() for word in rule.get("also", ())}
    word = others.get(folded(name), folded(name))
    return _lasting(live, word, conditions=[word]) if word in conditions_known(live) else _lasting(live, name)


@contextmanager
def granting(
    live: LiveScene, fighter: Fighter, edge: int, bonus: int, more: Sequence[dict[str, Any]] = (), name: str = "ruling"
) -> Iterator[None]:
    """Meanwhile its attacks have an edge or a bonus, and it has any `more` features."""
    edges = ["advantage"] * (edge > 0) + ["disadvantage"] * (edge < 0)
    said = {"say": f"+ {' and '.join(edges + [f'{bonus:+}'] * bool(bonus))} from the game master"}
    features = [{"on": "attack", "do": [*edges, f"bonus += {bonus}", said]}] * bool(edge or bonus) + [*more]
    lasting = _lasting(live, f"the game master's {name}", feature=features) if features else None
    borne = lasting and begin_effect(fighter, fighter, lasting, 0, 0)
    try:
        yield
    finally:
        if borne and borne.active and borne.lasting is lasting:
            drop_effect(fighter, borne)


@contextmanager
def ruling(live: LiveScene, use: commands.Use, action: Action, targets: Sequence[Fighter]) -> Iterator[None]:
    """All that a person has said about one move."""
    fighter, features = live[use.who], list[dict[str, Any]]()
    event, rolled = "damage" if action.attacks else "harms", {"roll": "the extra"}
    if use.hit_for is not None:
        if not action.only_attacks:
            raise BucklerError(f"Only an attack can hit for {use.hit_for}. Roll for {action}, or hurt its targets.")
        live.asker.called, amount = fighter, live.presentation.blow(targets[0], use.hit_for)
        said = "Damage {amount}: " + f"{use.hit_for} " * (amount != use.hit_for) + "as called"
        features += [{"on": "attack", "do": "hit"}, {"on": "damage", "do": [f"amount = {amount}", {"say": said}]}]
    if use.extra and action.attacks:  # with the weapon's dice, unless a 3.5 critical would multiply it
        said = "+ with {dice: = }{more} extra"
        for on, test, figure in (
            ("hit", "not (third and critical)", "damage"),
            (event, "third and critical", "amount"),
        ):
            steps = [f"let more = {use.extra}; {figure} += more", {"say": said}]
            features.append({"on": on, "if": test, "do": steps, **rolled})
    elif use.extra:  # rolled once, for all its targets
        once = {"if": "not count", "do": f"count = {use.extra}"}
        features.append(
            {"on": event, "do": [once, "amount += count", {"say": "+ with {dice: = }{count} extra"}], **rolled}
        )
    halved = {"do": ["amount = amount / 2", {"say": "+ halved to {amount}"}]}
    by_type = not action.attacks and any(each.damage for each in action.written.riders)  # only its targets hear of each
    features += [{"on": event, **halved}] * (use.half and not by_type)
    with ExitStack() as rulings:
        rulings.enter_context(granting(live, fighter, use.edge, use.bonus, features))
        for target in targets if use.half and by_type else ():
            rulings.enter_context(granting(live, target, 0, 0, [{"on": "damaged", **halved}], "half"))
        set_count(fighter, key_of_text(CHOSEN_AMOUNT), use.amount or 0)
        rulings.callback(set_count, fighter, key_of_text(CHOSEN_AMOUNT), 0)
        yield


def action_of(live: LiveScene, source: Fighter, given: Mapping[str, Any]) -> Action:
    """It is no hostile act of `source`, who only rolls its dice."""
    with knowing(live.roster.book.own):
        written = creatures.Action.read(given)
    repertoire = replace(live.roster.pattern(source.creature).repertoire, book=live.roster.book)
    armory = repertoire.armory(source.creature, repertoire.scope(source.creature))
    action = convert_action(armory, written, [], {name: place for place, name in enumerate(repertoire.counters)})
    live.roster.make_room()
    return action if action.spell else replace(action, aim=ALLIES)
