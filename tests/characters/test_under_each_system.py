"""Our rulings on features are what each system really does."""

import tomllib

import pytest
from scripted import Scripted, hero, left, pikeman

from buckler.creatures.terms import rulebook
from buckler.library.builder import build_character
from buckler.rulesets import load_rules
from buckler.rulesets.feature_rulings import kinds_by_feature, rulings_for

SYSTEMS = ["orc", "percentile", "weapon-class"]


class Loaded(Scripted):
    """Each roll comes to what is given for its purpose, or else to its least."""

    def blow(self, by=None, on=None, **totals):
        self.totals, self.asked, said = totals, [], len(self.log.entries)
        lost = self.attack(by=by, on=on)
        self.said = "\n".join(map(str, self.log.entries[said:]))
        return lost

    def roll(self, who, purpose, count, sides, keep, low, high):
        self.asked.append((purpose, count, sides, keep))
        total = self.totals.get(purpose.replace(" ", "_"), abs(keep) or count)
        self.log.rolled(count, sides, keep, [total])
        return total


def hits(system):
    return {"attack": 1 if system == "percentile" else 19}


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_kind_has_a_ruling(system):
    assert list(tomllib.loads(load_rules(system).system.feature_rulings.read_text("utf-8"))) == list(rulebook("kinds"))


@pytest.mark.parametrize(
    ("name", "edition", "feature", "kinds"),
    [
        ("barbarian", "5e", "rage", {"further damage", "less damage"}),
        ("barbarian", "5e", "reckless attack", {"aim"}),
        ("barbarian", "5e", "unarmored defense", {"defence"}),
        ("barbarian", "2024", "savage attacker", {"damage dice"}),
        ("wizard", "5e", "shield", {"defence", "after the roll"}),
        ("wizard", "5e", "fire bolt", set()),
        ("sorcerer", "5e", "draconic resilience", {"hide"}),
        ("druid", "5e", "wild shape", {"form"}),
        ("fighter", "5e", "improved critical", {"critical"}),
        ("fighter", "2024", "graze", {"hit or miss", "further damage"}),
        ("paladin", "2024", "radiant strikes", {"further damage"}),
        ("rogue", "2024", "nick", {"further attacks"}),
    ],
)
def test_a_feature_is_of_the_kinds_that_it_does(name, edition, feature, kinds):
    assert kinds_by_feature(build_character(name, 11, edition=edition))[feature] == kinds


def test_show_names_the_features_beside_each_ruling(cli):
    assert "wears as usual. (rage)" in " ".join(cli("show", "barbarian-3", "--rules", "orc")[1].split())
    assert rulings_for([pikeman()], load_rules("orc").system) == []


@pytest.mark.parametrize(
    ("system", "barely", "well"),
    [
        ("orc", {"attack": 10, "defence": 10}, {"attack": 11, "defence": 9}),  # 15 against a parry of 10 + 0
        ("percentile", {"attack": 6}, {"attack": 5}),  # against 30%, and 5 points are 25%
        ("weapon-class", {"attack": 9}, {"attack": 10}),  # 4 and 5 to spare
    ],
)
def test_a_shield_spell_closes_a_gap_of_five(system, barely, well):
    mage = hero("Mage", spells="shield", slots=[1], attack={"name": "club", "bonus": 0, "damage": 1})
    outcomes = []
    for rolls in (barely, well):
        duel = Loaded(pikeman(pike={"bonus": 5}), mage, system)
        outcomes.append((duel.blow(**rolls) > 0, duel.b.slots[1], duel.said))
    assert [each[:2] for each in outcomes] == [(False, 0), (True, 1)], outcomes


@pytest.mark.parametrize("system", SYSTEMS)
def test_rage_halves_what_armor_leaves(system):
    lost = []
    for raging in (False, True):
        duel = Loaded(hero(traits="rage", armor="leather"), pikeman("B", pike={"damage": "1d10+20"}), system)
        if raging:
            duel.use("rage", on=duel.a)
        lost.append((duel.blow(duel.b, duel.a, **hits(system), damage=5, armor=6), duel.a.durability))
    assert lost[0][0] > 10
    assert lost[1] == (lost[0][0] // 2, lost[0][1])


@pytest.mark.parametrize("system", SYSTEMS)
def test_further_damage_meets_armor_with_the_blow(system):
    def dealt(attacker, **rolls):
        return Loaded(attacker, pikeman("B", armor="chain shirt", hp=99), system).blow(**hits(system), **rolls)

    assert dealt(hero(traits="improved divine smite"), damage=2, extra_damage=7) == dealt(hero(), damage=9) > 0


@pytest.mark.parametrize("system", SYSTEMS)
def test_recklessness_helps_both_attackers_and_no_defence(system):
    duel = Loaded(hero(traits="reckless attack", str=16), pikeman("B"), system)
    duel.answers, duel.a.acting = {"reckless attack": "yes"}, True
    for attacker, target in ((duel.a, duel.b), (duel.b, duel.a)):
        duel.blow(attacker, target)
        assert "+ 20 effects" in duel.said if system == "percentile" else duel.asked[0] == ("attack", 2, 20, 1)
        assert all(keep == 0 for purpose, _, _, keep in duel.asked if purpose == "defence")
        duel.a.acting = False


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_graze_passes_armor_by(system):
    duel = Loaded(hero(str=16, pike={"mastery": "graze"}), pikeman("B", armor="full plate", shield=2), system)
    assert duel.blow(attack=100 if system == "percentile" else 2, defence=20) == 3
    assert duel.b.durability == duel.b.full_durability


def test_a_sapped_foe_parries_with_disadvantage():
    duel = Loaded(hero(pike={"mastery": "sap"}), pikeman("B", pike={"count": 2}), "orc")
    duel.answers = {"defence": "parry"}
    duel.blow(attack=19)
    duel.blow(attack=19)
    assert ("defence", 2, 20, -1) in duel.asked


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_wider_critical_range_does_nothing(system):
    duel = Loaded(hero(pike={"crit_range": 19}), pikeman("B"), system)
    assert duel.blow(**hits(system))
    assert ("damage", 1, 10, 0) in duel.asked


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_form_has_its_own_figures_and_spares_the_suit(system):
    druid = build_character("druid", 8)
    duel = Loaded(druid, pikeman("B", pike={"damage": "1d10+20"}), system)
    duel.totals, duel.asked = {}, []
    duel.use("wild shape (brown bear)", on=duel.a)
    assert duel.a.stats is duel.a.all_stats[1]
    assert duel.blow(duel.b, duel.a, **hits(system)) == 0
    assert (duel.a.durability, left(duel.a, "wild shapes")) == (duel.a.full_durability, 1)
    assert 0 < duel.a.temp_hp < 34
    if system == "percentile":
        duel.blow()
        assert f"CR {druid.hp}" in duel.said
