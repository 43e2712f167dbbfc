"""The calls that editors and hooks make on every save, read without typer, whose import takes longer than the check.

Anything else, and any mistake, is left to the full parser.
"""

from __future__ import annotations

from typing import Any, Sequence

from mmlint.report import FORMATS

SWITCHES = ("--no-data", "--no-cache", "--only-configs", "--strict")
WITH_VALUE = ("--format", "--gpus", "--python", "--root")


def parse(words: Sequence[str]) -> dict[str, Any] | None:
    """The parameters of `mmlint check`, under the names that the full parser gives them."""
    parameters: dict[str, Any] = {"paths": [], "format": "full", "only_configs": False}
    rest = iter(words)
    for word in rest:
        name = word[2:].replace("-", "_")
        if not word.startswith("-"):
            parameters["paths"].append(word)
        elif word in SWITCHES:
            parameters[name] = True
        elif word in WITH_VALUE and not (value := next(rest, "-")).startswith("-"):
            parameters[name] = int(value) if name == "gpus" and value.isdecimal() else value
        else:
            return None
    is_sound = parameters["paths"] and parameters["format"] in FORMATS and isinstance(parameters.get("gpus", 0), int)
    return parameters if is_sound else None
