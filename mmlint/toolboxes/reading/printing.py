"""mmcv 1.x logs a config as Python code, and puts its strings between quotes without escaping them."""

from __future__ import annotations

import os
import re
import warnings

from mmlint.config import Node
from mmlint.config.revision import texts_with
from mmlint.experiment.expectations import Expectation, Shape
from mmlint.toolboxes.reading.installation import how_mmcv_prints
from mmlint.toolboxes.reading.notes import Notes

_ENDS_WHERE_IT_SHOULD = r"(?s)(?:[^'\\\n]|\\.)*"


def _compiles(node: Node) -> bool:
    import ast

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(f"print('{node.text}')")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def printable_texts(notes: Notes) -> list[Expectation]:
    by_hand, compiled = how_mmcv_prints(notes)
    # A running script is past this point.
    if not by_hand or notes.invocation.edited or not notes.invocation.calls("pretty_text"):
        return []
    shape = Shape(
        "a text that mmcv can put between single quotes",
        lambda node: bool(not compiled and re.fullmatch(_ENDS_WHERE_IT_SHOULD, node.data)) or _compiles(node),
        outcome="SyntaxError or an error of yapf, when the script logs the config",
        help="write `/` for `\\`, and leave out apostrophes",
    )
    risky = texts_with(notes.config, ("\\", "'", "\n"))
    found = [Expectation(node, shape) for node in risky if all(map(_is_written_by_hand, notes.config.owners(node)))]
    # On Windows the default has a backslash, which makes an escape of a name such as `upernet`.
    default = os.path.join("./work_dirs", os.path.splitext(os.path.basename(notes.loaded.path))[0])
    if (folder := notes.config["work_dir"]).absent and "\\" in default:
        found.append(Expectation(folder.defaulting_to(default), shape._replace(help="set it, or pass `--work-dir`")))
    return found


def _is_written_by_hand(owner: Node) -> bool:
    """Tuples, and lists that hold anything but dicts, are left to `str`."""
    return owner.is_dict or (isinstance(owner.data, list) and all(entry.is_dict for entry in owner.children()))
