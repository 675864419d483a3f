"""Stacks taken apart and put together, with nothing of a person's own lost."""

from random import Random

import pytest

from buckler.errors import BucklerError
from buckler.lab.naming import is_own
from buckler.rulesets import load_rules, read_rules, stack_rules
from buckler.rulesets.saved import Draft, discard, save, saved, saved_names
from buckler.web.rule_ticks import Ticked, is_tick, presets
from buckler.web.rules_choice import RulesChoice, as_file, base_names

KEEN = 'setting.keen = 1\nfeature = { on = "attack", do = "bonus += keen" }\n'
OWN = [
    KEEN,
    'extends = "orc"\nparry_bonus = 1\n' + KEEN,
    'extends = "flanking"\n' + KEEN,
    'initiative = "side"\n' + KEEN,
]


def test_any_stack_comes_apart_into_what_was_ticked():
    random, ticks, made = Random(1), [*filter(is_tick, presets())], 0
    bases = [*map(load_rules, base_names()), *(read_rules(text, "keen.toml") for text in OWN[1:3])]
    for _ in range(40):
        base = random.choice(bases).changed({"max_rounds": random.choice([9, 200])})
        some = [each for each in random.sample(ticks, 2) if each.house[0] not in base.house]
        try:
            whole = Ticked(base, tuple(some)).rules
        except BucklerError:
            continue
        again, made = Ticked.of(whole), made + 1
        assert again.base == base and again.ticks == tuple(some)
    assert made > 20


@pytest.mark.parametrize("text", OWN)
def test_own_rules_are_written_out_whole_and_as_a_person_would(text):
    mine = read_rules(text, "keen.toml").changed({"keen": 3})
    assert "rule" not in as_file(mine)[0]
    for rules in (mine, stack_rules([mine, "escalation"])):
        assert read_rules(*as_file(rules)).fingerprint == rules.fingerprint == Ticked.of(rules).rules.fingerprint


def test_changes_are_set_aside_and_plain_stacks_are_not():
    changed, mine = load_rules("classic", {"initiative": "side"}), read_rules(KEEN, "keen.toml")
    choice = RulesChoice(changed).using(mine).using(load_rules("orc+escalation")).using(load_rules("orc"))
    assert not is_own(load_rules("orc+escalation"))
    assert [each.fingerprint for each in choice.others] == [changed.fingerprint, mine.fingerprint]


def test_a_saved_rule_keeps_its_words_and_tables_and_stays_in_its_folder(home):
    draft = Draft("../a b", '# Mine\ntable.luck = "luck.csv"\n' + KEEN, {"..\\luck.csv": b"Level,Luck\n1,2\n"})
    assert save(draft) == home / "rules/a-b/a-b.toml" and saved_names() == ["a-b"]
    assert saved("a-b").text == draft.text and saved("a-b").read().fingerprint == draft.read().fingerprint
    discard("a-b")
    assert saved_names() == [] and len(list(home.glob("rules/*/luck.csv"))) == 1
