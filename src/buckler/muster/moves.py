"""A creature's attacks and actions, converted once into what rules read."""

from dataclasses import dataclass, field, replace
from typing import get_args

from buckler.core.moves import ALLIES, FIGHT, FOES, Move, Outcome, Strike
from buckler.core.state import Supply
from buckler.core.tags import (
    BLINDED,
    LOOKING_AWAY,
    MAGIC,
    SPELL,
    harm_of,
)
from buckler.creatures import Action, Attack, Creature, Effect
from buckler.creatures.actions import Aim, Cost, Per
from buckler.creatures.derived import attack_bonus, attacks_in, attacks_of, damage_type_of, is_missile, routine
from buckler.creatures.spells import spell_actions
from buckler.dice import Pool
from buckler.muster.outcomes import NO_DICE, Places, openings, outcome_of
from buckler.muster.worth import sway, worth_of
from buckler.rulesets import RuleSet
from buckler.words import folded


def _needs_of(strikes: tuple[Strike, ...]) -> int:
    """The first need among some attacks that none before it sets up."""
    caused = 0
    for strike in strikes:
        if strike.needs and not strike.needs & caused:
            return strike.needs
        for rider in strike.riders:
            caused |= rider.conditions
    return 0


def _with_casts(creature: Creature) -> list[Action]:
    """Its actions and spells. An action that `casts` stands for each spell that it could."""
    actions = [action for action in creature.actions if not action.casts] + spell_actions(creature)
    for way in (action for action in creature.actions if action.casts):
        for spell in spell_actions(creature.model_copy(update={"innate_spells": {}})):
            if way.casts == "spell" or not spell.slot:
                cost = {"cost": way.cost, "legendary_cost": way.legendary_cost}
                actions.append(spell.model_copy(update=cost | {"name": f"{spell.name} ({way.name})"}))
    return actions


@dataclass
class Repertoire:
    """All that one creature can do under one rule set."""

    creature: Creature
    rules: RuleSet
    places: Places
    supplies: list[Supply] = field(default_factory=list)
    _strikes: dict[Attack, Strike] = field(default_factory=dict)

    def moves(self) -> list[Move]:
        """The routine, then each attack that is not in it, then its actions and spells."""
        creature = self.creature
        usual = routine(creature)
        moves = [
            self.move(
                Action.model_construct(name=" and ".join(dict.fromkeys(a.name for a in usual)) or "nothing"), usual
            )
        ]
        if not all(strike.needs for strike in moves[0].strikes):  # it can always make the rest of its routine
            moves[0] = replace(moves[0], needs=0)
        moves += [self.move(Action.model_construct(name=a.name), [a]) for a in attacks_of(creature) if not a.count]
        actions = [self.rules.system.adapt(a, self.rules.settings) for a in _with_casts(creature)]
        supplies = [-1 if action.shares else self._supply(action) for action in actions]
        shared = {folded(action.name): supply for action, supply in zip(actions, supplies, strict=True) if supply >= 0}
        for action, own in zip(actions, supplies, strict=True):
            supply = shared.get(folded(action.shares), -1) if action.shares else own
            moves.append(replace(self.move(action, attacks_in(action, creature)), supply=supply, announced=True))
        return moves

    def _supply(self, action: Action) -> int:
        if not (action.uses or action.recharge):
            return -1
        per = FIGHT if action.recharge else get_args(Per).index(action.per)
        self.supplies.append(Supply(action.name, action.uses or 1, per, action.recharge))
        return len(self.supplies) - 1

    def move(self, action: Action, attacks: list[Attack]) -> Move:
        strikes = tuple(self.strike(attack, action.concentration) for attack in attacks)
        parts: list[Effect] = [action] if action.does_something or (action.save and action.riders) else []
        outcomes = [self.outcome(effect, action.name, action) for effect in parts]
        for rider in action.riders:
            outcome = self.outcome(rider, rider.name or action.name, action)
            if outcomes and rider.save is None:
                main = outcomes[0]
                outcome = replace(outcome, shares_save=True, save=main.save, old_save=main.old_save, half=main.half)
                outcome = replace(outcome, only=outcome.only or main.only)
            outcomes.append(outcome)
        worth = worth_of(strikes, outcomes)
        harmless = not strikes and all(not (o.hurts or o.burns) and sway(o) <= 0 for o in outcomes)
        helps = harmless and (worth["mean_heal"] + worth["mean_temp_hp"] + worth["help"] > 0 or bool(action.cures))
        lasting = [o for o in (*outcomes, *(rider for strike in strikes for rider in strike.riders)) if o.lasts]
        helps &= action.cost not in ("when hit", "on death")
        return Move(
            name=action.name,
            cost=get_args(Cost).index(action.cost),
            legendary_cost=action.legendary_cost,
            strikes=strikes,
            outcomes=tuple(outcomes),
            only_attacks=not (outcomes or action.hp_pool or action.needs)
            and action.targets == 1
            and not self._meets_resistance(action),
            announced=False,
            verb=1 if action.spell else 2 * action.breath,
            spell=action.spell,
            aim=get_args(Aim).index(action.aim) if action.aim else ALLIES if helps else FOES,
            targets=action.targets,
            supply=-1,
            slot=action.slot,
            concentration=action.concentration,
            has_pool=action.hp_pool is not None,
            hp_pool=action.hp_pool or NO_DICE,
            max_hit_dice=action.max_hit_dice,
            needs=openings(action.needs) or _needs_of(strikes),
            one_at_a_time=action.one_at_a_time and bool(lasting) and lasting[0].place >= 0,
            lost_on=BLINDED | LOOKING_AWAY if action.gaze else 0,
            mean_pool=round(100 * (action.hp_pool or NO_DICE).mean),
            ranged=all(strike.ranged for strike in strikes),
            only=outcomes[0].only if outcomes else 0,
            place=lasting[0].place if lasting else -1,
            conditions=lasting[0].conditions if lasting else 0,
            **worth,
        )

    def _meets_resistance(self, action: Action) -> bool:
        """Spell resistance is checked for a spell's target, so a 3.5 ray keeps to one."""
        return action.spell and self.creature.edition == "3.5"

    def strike(self, attack: Attack, concentration: bool = False) -> Strike:
        if attack not in self._strikes:
            self._strikes[attack] = self._new_strike(attack, concentration)
        return self._strikes[attack]

    def _new_strike(self, attack: Attack, concentration: bool) -> Strike:
        creature = self.creature
        magical = attack.magic > 0 or attack.spell or "magic weapons" in creature.traits
        qualities = harm_of(*attack.qualities) | MAGIC * magical | SPELL * attack.spell
        harm = harm_of(damage_type_of(attack)) | qualities
        within = Action.model_construct(name=attack.name, spell=attack.spell, concentration=concentration)
        extras, riders = [], []
        for rider in attack.riders:
            outcome = self.outcome(rider, rider.name or attack.name, within)
            outcome = replace(outcome, harm=outcome.harm | qualities if rider.damage_type else harm)
            if outcome.hurts and not (outcome.only or (rider.save and rider.first_save)):
                extras.append(outcome)
                outcome = replace(outcome, hurts=False, damage=NO_DICE)
            besides_damage = rider.model_copy(update={"damage": None}).does_something
            if outcome.hurts or outcome.by_blow or outcome.follows_up or besides_damage:
                riders.append(outcome)
        lesser = [attack.model_copy(update={"damage": attack.bloodied_damage, "bloodied_damage": None})]
        bloodied = tuple(self.strike(each, concentration) for each in lesser if attack.bloodied_damage)
        follow_up = tuple(self._follow_up(rider.follow_up) for rider in attack.riders if rider.follow_up)
        pool = next(iter(attack.damage.pools), Pool(0, 0))
        return Strike(
            name=attack.name,
            bonus=attack_bonus(creature, attack),
            damage=attack.damage,
            odd_dice=attack.damage.pools != (Pool(pool.count, pool.sides),),
            count=pool.count,
            sides=pool.sides,
            modifier=attack.damage.modifier,
            least=int(creature.edition != "5e" and attack.damage != NO_DICE),
            harm=harm,
            ranged=is_missile(attack),
            spell=attack.spell,
            crit_range=attack.crit_range,
            crit_multiplier=attack.crit_multiplier,
            has_riders=bool(extras or riders),
            extras=tuple(extras),
            riders=tuple(riders),
            needs=openings(attack.needs),
            dwindles=bool(bloodied),
            bloodied=bloodied,
            follow_up=follow_up,
            by_strength=not (attack.spell or is_missile(attack)) and creature.strength >= creature.dexterity,
            weapon=self.rules.system.weapon(creature, attack, self.rules.settings),
        )

    def _follow_up(self, name: str) -> Strike:
        """It leads to no follow-up of its own, and is no second charge."""
        (attack,) = attacks_in(Action.model_construct(name=name, attacks=(name,)), self.creature)
        riders = tuple(rider for rider in attack.riders if not rider.follow_up and rider.when != "charge")
        return self.strike(attack.model_copy(update={"riders": riders}))

    def outcome(self, effect: Effect, name: str, within: Action | None = None) -> Outcome:
        return outcome_of(self.creature, self.places, effect, name, within)
