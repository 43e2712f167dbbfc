"""Running the command line in this process, and small projects for it to check."""

import contextlib
import io
import json
import os
import textwrap
from pathlib import Path
from typing import NamedTuple

from mmlint.cli import main

FIXTURES = Path(__file__).resolve().parents[1] / "configs_fixtures"


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return [(finding["severity"], finding["rule"]) for finding in self.report["findings"]]


def mmlint(*words, cwd=None):
    out, err, before = io.StringIO(), io.StringIO(), Path.cwd()
    os.chdir(cwd or before)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            main([str(word) for word in words])
    except SystemExit as end:
        return Ran(end.code, out.getvalue(), err.getvalue())
    finally:
        os.chdir(before)
    raise AssertionError("the command returned without an exit status")


def child_of(base, folder, text, name="config.py"):
    """A config that inherits one of the fixtures' bases; its `text` starts on line 2."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    inherit = f"_base_ = {str(FIXTURES / '_base_' / f'{base}.py')!r}\n"
    path.write_text(inherit + textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def lint(path, *words):
    """The JSON report, with the fixtures' data."""
    return mmlint(path, "--root", FIXTURES, "--format", "json", *words)


def replaced(data, key, value):
    """A copy of nested data with another value at a path."""
    if not key:
        return value
    if isinstance(data, dict):
        return {**data, key[0]: replaced(data[key[0]], key[1:], value)}
    return type(data)(replaced(item, key[1:], value) if index == key[0] else item for index, item in enumerate(data))
