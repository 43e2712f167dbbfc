"""Rules judge an experiment. Each is one function in a topic folder, found without being listed anywhere."""

from mmlint.rules.registry import Rule, all_rules

__all__ = ["Rule", "all_rules"]
