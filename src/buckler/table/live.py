"""A scene brought to life, as a fight that the engine can run."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from buckler.core import hooks
from buckler.core.actions import TRIGGERED, Action
from buckler.core.state import BY_GROUP, BY_SIDE_DICE, LISTED, ROLLED, Fighter
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.fight.ranks import step_in
from buckler.fight.rests import roll_hit_points
from buckler.setup import Roster
from buckler.table.asking import Asker
from buckler.table.disguises import name_for_players, veiled_names
from buckler.table.scene import SIDES, Ordering, Rules, Seat
from buckler.table.scoring import Scorer
from buckler.table.state import restore, snapshot, state_of

ORDERINGS: dict[Ordering, int] = {"individual": ROLLED, "group": BY_GROUP, "side": BY_SIDE_DICE, "listed": LISTED}


class Cast:
    """A campaign's creatures by key, and its rule sets, each read once."""

    def __init__(self, read: Callable[[str], Creature]) -> None:
        self.creature = lru_cache(maxsize=None)(read)
        self._rules = lru_cache(maxsize=4)(lambda text: Rules.model_validate_json(text).load())

    def roster(self, rules: Rules) -> Roster:
        return Roster(self._rules(rules.model_dump_json()))


class LiveScene:
    """Its fighters are made anew from the scene, so nothing survives an action but what the scene stores."""

    def __init__(self, cast: Cast, asker: Asker) -> None:
        self.cast, self.asker, self.scene = cast, asker, asker.scene
        asker.reveal = self.reveal
        self.reseat()

    def reseat(self) -> None:
        """After a change to the scene's seats or rules, which should follow `save`."""
        scene = self.scene
        self.roster = roster = self.cast.roster(scene.rules)
        self.rules = roster.rules
        self.presentation = self.asker.presentation = roster.rules.system.presentation
        self.fighters = {  # numbered by seat, so that a mark stays on the same one whoever leaves
            seat.id: roster.enlist(self.cast.creature(seat.creature), seat.name, seat.id) for seat in scene.seats
        }
        self.ids = {fighter: who for who, fighter in self.fighters.items()}
        self.asker.seats = seats = {self.fighters[seat.id]: seat for seat in scene.seats}
        one_of_each = {seat.creature: fighter for fighter, seat in seats.items()}
        self._fresh = {key: snapshot(fighter, self.ids) for key, fighter in one_of_each.items()}
        for fighter, seat in seats.items():
            if seat.state:
                if self._is_new(seat):
                    seat.state.changes |= {"all_stats": {}, "given_up": 0}
                restore(fighter, seat.state, self.fighters, roster.book)
        party, foes = ([self.fighters[seat.id] for seat in scene.side(side)] for side in SIDES)
        self.fight = fight = roster.fight(party, foes, initiative=ORDERINGS.get(scene.ordering))
        fight.driver, fight.round = self.asker, scene.round
        if scene.round:
            fight.order[:] = [self.fighters[who] for who in scene.order]
        for fighter, seat in seats.items():
            if not seat.state:
                roll_hit_points(fight, fighter)
            if self._is_new(seat):
                hooks.prepare(fight, fighter)
            if not fighter.status:
                step_in(fighter)
        fight.first.unsorted = fight.second.unsorted = True
        fight.over = not (fight.first.up and fight.second.up)
        self.scorer = Scorer(scene, seats)
        self.disguise()

    def disguise(self) -> None:
        """After a change to who is hidden or disguised."""
        name_for_players(self.scene)
        self.scene.veiled = veiled_names(self.asker.seats)

    def _is_new(self, seat: Seat) -> bool:
        """To the present system."""
        return not seat.state or seat.state.system != self.rules.system_name

    def save(self) -> None:
        self.scene.round = self.fight.round
        self.scorer.keep_score()
        if self.fight.round:
            self.scene.order = [self.ids[each] for each in self.fight.order]
        for fighter, seat in self.asker.seats.items():
            wear = seat.state.armor if seat.state else None
            fresh = self._fresh[seat.creature]
            seat.state = state_of(fighter, fresh, self.ids, self.roster.book, self.rules.system_name)
            if not fighter.full_durability:  # wear outlasts a spell under rules that have none
                seat.state.armor = wear

    @property
    def turn(self) -> Fighter | None:
        return None if self.scene.turn is None else self[self.scene.turn]

    def __getitem__(self, who: int) -> Fighter:
        return self.fighters[self.scene.seat(who).id]

    def each(self, targets: Iterable[int]) -> list[Fighter]:
        return [self[who] for who in dict.fromkeys(targets)]

    def note(self, template: str, *values: object) -> None:
        self.asker.note(template, values)

    def reveal(self, fighter: Fighter) -> None:
        if (seat := self.asker.seats[fighter]).hidden:
            seat.hidden = False
            self.disguise()
            self.note("* {0} appears", fighter)

    def between_fights(self) -> None:
        if self.scene.round:
            raise BucklerError("A fight is under way. End it first.")


def actions_of(fighter: Fighter) -> dict[str, Action]:
    """All that it can choose to do, the routine first, under names that differ."""
    actions: dict[str, Action] = {}
    seen: Counter[str] = Counter()
    for action in fighter.form.actions:
        if (action.attacks or action.steps or action.rolls) and action.cost != TRIGGERED:
            seen[action.name] += 1
            actions[action.name if seen[action.name] == 1 else f"{action.name} ({seen[action.name]})"] = action
    return actions
