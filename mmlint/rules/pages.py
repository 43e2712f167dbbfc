"""A rule's page: its docstring, with an example taken from the fixtures."""

from __future__ import annotations

import json
import os

from mmlint.rules.registry import Rule

EXAMPLES = os.path.join(os.path.dirname(__file__), "examples.json")
"""Written by `python -m tests.docs.make_rule_pages`."""


def page(rule: Rule, examples: dict[str, str] | None = None) -> str:
    """Markdown, with headings of the second level."""
    if examples is None:
        with open(EXAMPLES, encoding="utf-8") as file:
            examples = json.load(file)
    why, heading, fix = rule.explanation.partition("## Fix safety")
    parts = (rule.summary, why.strip(), examples.get(rule.name), (heading + fix).strip())
    return "\n\n".join(filter(None, parts)) + "\n"
