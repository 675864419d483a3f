"""The rules that a person has chosen, and those of their own that they have set aside."""

from typing import Any, NamedTuple

from buckler.files import toml_text
from buckler.lab.commands import as_typed
from buckler.lab.naming import is_own, own_name
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_rules, whole_document
from buckler.rulesets.code import admitted_paths
from buckler.web.rule_ticks import Ticked, is_tick, presets, saved_rules
from buckler.words import file_stem


def base_names() -> list[str]:
    """Those that are not house rules to tick."""
    return [*SYSTEM_NAMES, *admitted_paths(), *(each.name for each in presets() if not is_tick(each))]


def as_file(rules: RuleSet) -> tuple[str, str]:
    """The text and the name of a house-rule file."""
    base, changes = as_typed(rules)
    head: dict[str, Any] = {"extends": base, "name": own_name(rules)} | (
        {"description": rules.description} if rules.description else {}
    )
    own = whole_document(rules)
    if "rule" in own:
        head, changes = own | head | {"extends": own["extends"]}, {}
        if [rule["name"] for rule in own["rule"]] == [rules.name]:  # as someone would write it
            head = {"extends": own["extends"], **own.pop("rule")[0], **own, **head}
            del head["rule"]
    return toml_text(head | changes), f"{file_stem(own_name(rules))}.toml"


class RulesChoice(NamedTuple):
    rules: RuleSet
    others: tuple[RuleSet, ...] = ()

    def own(self, name: str) -> RuleSet | None:
        return next((each for each in (self.rules, *self.others) if each.name == name and is_own(each)), None)

    def offered(self) -> dict[str, RuleSet]:
        """Presets and rules of the person's own. Of two with one name, it has the one in force or last set aside."""
        now = Ticked.of(self.rules)
        every = (*presets(), *saved_rules(), *reversed(self.others), now.base, *now.ticks)
        return {each.name: each for each in every}

    def named(self, name: str) -> RuleSet:
        return self.offered().get(name) or load_rules(name)

    def ticked(self, ticked: Ticked) -> "RulesChoice":
        """With other parts. Any of the person's own that it leaves out is set aside."""
        now, parts = Ticked.of(self.rules), {each.name for each in filter(is_own, (ticked.base, *ticked.ticks))}
        aside = {each.name: each for each in filter(is_own, (*self.others, now.base, *now.ticks))}
        return RulesChoice(ticked.rules, tuple(each for each in aside.values() if each.name not in parts))

    def using(self, rules: RuleSet) -> "RulesChoice":
        """It takes the place of any of its name. The present rules are set aside, if they are the person's own."""
        aside = self.ticked(Ticked.of(rules)).others if rules.name != self.rules.name else self.others
        return RulesChoice(rules, tuple(each for each in aside if each.name != rules.name))

    def reset(self) -> "RulesChoice":
        """Without the present rules, and on those that they change."""
        base = as_typed(self.rules)[0]
        plain = self._replace(rules=load_rules(base))
        return plain.using(plain.own(base) or plain.rules)
