"""A creature's attacks and actions, converted once into what rules read."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from buckler.core.moves import ACTION, ALLIES, FIGHT, FOES, NO_SAVE, Move, Outcome, Strike
from buckler.core.state import Supply
from buckler.core.tags import (
    ASLEEP,
    BLINDED,
    FATAL,
    HELPLESS,
    INCAPACITATED,
    LOOKING_AWAY,
    MAGIC,
    PRONE,
    SPELL,
    STUNNED,
    SURPRISED,
    harm_of,
    tags_of,
)
from buckler.creatures import Action, Attack, Creature, Effect, Rider
from buckler.creatures.actions import Aim, Cost, Per, Until, When
from buckler.creatures.derived import attack_bonus, attacks_in, attacks_of, damage_type_of, is_missile, rank_of, routine
from buckler.creatures.spells import spell_actions
from buckler.creatures.terms import NATURES, ConditionName, NatureName
from buckler.dice import Dice, Pool
from buckler.muster.saves import save_numbers
from buckler.muster.worth import sway, worth_of
from buckler.rulesets import RuleSet
from buckler.words import folded

NO_DICE = Dice()
NOBODY = 1 << len(NATURES)


def nature_bits(*natures: NatureName) -> int:
    return sum(1 << NATURES.index(nature) for nature in set(natures))


def _label(effect: Effect, name: str) -> str:
    return " and ".join(effect.conditions) or f"under {name}"


def _openings(needs: tuple[ConditionName, ...]) -> int:
    """The conditions that meet a need: a sleeper lies prone, and the stunned are incapacitated."""
    tags = tags_of(*needs)
    return tags | (ASLEEP if tags & PRONE else 0) | (HELPLESS | STUNNED if tags & INCAPACITATED else 0)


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
    places: dict[Hashable, Outcome]  # the kinds of lasting effect, shared by everyone in the fight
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
            needs=_openings(action.needs) or _needs_of(strikes),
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
            needs=_openings(attack.needs),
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

    def _later(self, conditions: tuple[ConditionName, ...], name: str, **keys: Any) -> tuple[Outcome, ...]:
        """What an effect may turn into."""
        return (self.outcome(Effect.model_construct(conditions=conditions, **keys), name),) if conditions else ()

    def outcome(self, effect: Effect, name: str, within: Action | None = None) -> Outcome:
        """`within` is the action that it is part of."""
        spell, breath = bool(within and within.spell), bool(within and within.breath)
        save, old_save = save_numbers(effect.save, spell, breath, effect.half) if effect.save else (NO_SAVE, NO_SAVE)
        usual_dc = self.creature.spell_dc if spell and self.creature.spell_dc else 10 + int(rank_of(self.creature)) // 2
        conditions = tags_of(*effect.conditions)
        bonuses = (effect.attack_bonus, effect.damage_bonus, effect.ac_bonus, effect.save_bonus, effect.bonus_die)
        timed = bool(conditions & ~(PRONE | SURPRISED | FATAL) or effect.each_turn or any(bonuses))
        kind = (name.split(" (")[0].casefold(), conditions, effect.each_turn is None, bonuses)
        barred = nature_bits(*effect.not_on)
        ending = {key: getattr(effect, key) for key in ("save", "dc", "rounds", "until", "repeat_save", "held")}
        # These take their places first.
        worse, at_zero = self._later(effect.worse, name, **ending), self._later(effect.at_zero, name)
        second_failure = self._later(effect.second_failure, name)
        averted = self._later(("looking away",) if within and within.gaze else (), "a gaze", held=True)
        outcome = Outcome(
            name=name,
            hurts=effect.damage is not None,
            damage=effect.damage or NO_DICE,
            harm=(harm_of(effect.damage_type) if effect.damage_type else 0) | (MAGIC | SPELL) * spell,
            save=save,
            old_save=old_save,
            dc=usual_dc if effect.dc is None else effect.dc,
            shares_save=False,
            half=effect.half,
            drain=effect.drain,
            leech=effect.leech,
            heals=effect.heal is not None,
            heal=effect.heal or NO_DICE,
            shields=effect.temp_hp is not None,
            temp_hp=effect.temp_hp or NO_DICE,
            spell=spell,
            only=(nature_bits(*(effect.only or NATURES)) & ~barred or NOBODY) if effect.only or barred else 0,
            when=get_args(When).index(effect.when) if isinstance(effect, Rider) else 0,
            once_per_turn=isinstance(effect, Rider) and effect.once_per_turn,
            needs=_openings(effect.needs) if isinstance(effect, Rider) else 0,
            by_blow=effect.damage is None and effect.each_turn is None and effect.by_damage,
            follows_up=isinstance(effect, Rider) and effect.follow_up is not None,
            cures=tags_of(*effect.cures),
            worse=worse,
            worse_by=effect.worse_by,
            second_failure=second_failure,
            at_zero=at_zero,
            averted=averted,
            lasts=effect.lasts,
            place=(self.places[kind].place if kind in self.places else len(self.places)) if timed else -1,
            label=_label(effect, name),
            conditions=conditions,
            burns=effect.each_turn is not None,
            each_turn=effect.each_turn or NO_DICE,
            attack_bonus=effect.attack_bonus,
            damage_bonus=effect.damage_bonus,
            ac_bonus=effect.ac_bonus,
            save_bonus=effect.save_bonus,
            bonus_die=effect.bonus_die,
            rounds=effect.rounds,
            until=get_args(Until).index(effect.until),
            repeat_save=effect.repeat_save,
            first_save=effect.first_save,
            held=effect.held,
            ends_on_attack=effect.ends_on_attack,
            spat_out_at=effect.spat_out_at,
            spat_out_dc=effect.spat_out_dc,
            concentration=bool(within and within.concentration),
        )
        if timed:
            self.places.setdefault(kind, outcome)
        return outcome


def worthwhile(moves: list[Move], back: bool) -> tuple[Move, ...]:
    """The moves that tactics need consider: not a bow in the front rank, nor a weapon that is simply worse."""

    def is_plain(move: Move) -> bool:
        weapons = move.only_attacks and not any(strike.spell for strike in move.strikes)
        return weapons and move.cost == ACTION and move.supply < 0 and not (move.slot or move.needs)

    plain = [move for move in moves if is_plain(move) and move.strikes]
    fitting = [move for move in plain if move.ranged == back or (move is moves[0] and not back)] or plain
    kept: dict[tuple[int, int], Move] = {}
    for move in sorted(fitting, key=lambda move: -move.mean_damage * move.reliability):
        kept.setdefault((move.harm, move.conditions), move)
    return tuple(move for move in moves if move in kept.values() or (not is_plain(move)))
