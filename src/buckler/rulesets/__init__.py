"""Rule sets: a system with its settings, from a name, a preset or a house-rule file."""

from buckler.rulesets.loading import SYSTEM_NAMES, load_each, load_rules, parse_settings, preset_names
from buckler.rulesets.ruleset import RuleSet

__all__ = ["SYSTEM_NAMES", "RuleSet", "load_each", "load_rules", "parse_settings", "preset_names"]
