"""A command line that was written for tools/train.py or tools/test.py, turned into mmlint's own options."""

from __future__ import annotations

import os
import re

from mmlint.project.script import is_training_script
from mmlint.toolboxes.script_flags import ARITY

_CONFIG_SUFFIXES = (".py", ".yaml", ".yml", ".json")
_WEIGHT_SUFFIXES = (".pth", ".pt", ".ckpt")
_SCRIPT = r"(dist_)?(train|test)\.(py|sh)"


def own_options(words: list[str]) -> list[str]:
    rest = [] if "--only-configs" in words else _script(words)
    kept: list[str] = []
    handed: list[str] = []
    wanted = 0
    for word in rest or words:
        flag, equals, _ = word.partition("=")
        if flag in ARITY:
            handed.append(word)
            wanted = 0 if equals else ARITY[flag].most
        elif wanted and not word.startswith("--") and (_needs_value(handed[-1]) or not _is_config(word)):
            handed.append(word)
            wanted -= 1
        else:
            wanted = 0
            is_checkpoint = word.endswith(_WEIGHT_SUFFIXES) and "=" not in word and kept[-1:] != ["--checkpoint"]
            kept += ["--checkpoint", word] if is_checkpoint else ["--cfg-options" if word == "--options" else word]
    return [*(f"--script-args={word}" for word in handed), *kept]


def _needs_value(word: str) -> bool:
    return word in ARITY and ARITY[word].least > 0


def _is_config(word: str) -> bool:
    return word.endswith(_CONFIG_SUFFIXES)


def _script(words: list[str]) -> list[str]:
    """Without the `python tools/train.py` in front; empty if there is none."""
    if not any(map(_is_config, words[1:])):
        return []
    words = words[1:] if re.fullmatch(r"python[\d.]*|bash|sh", os.path.basename("".join(words[:1]))) else words
    named = re.fullmatch(_SCRIPT, os.path.basename("".join(words[:1])))
    if named is None or not any(map(_is_config, words[1:])):
        return []
    script, *rest = words
    if script.endswith(".sh"):
        count = next((index for index, word in enumerate(rest[:3]) if word.isdecimal()), None)
        gpus = [] if count is None else ["--gpus", rest.pop(count)]
        return ["--launcher", "pytorch", *gpus, *rest]
    if not os.path.isfile(script):
        return rest
    return ["--script", script, *rest] if is_training_script(script) else []
