"""A unified diff that `patch -p0` and `git apply -p0` take."""

from __future__ import annotations

import difflib
import os
import re

from mmlint.findings import shown_path
from mmlint.report.text import printable


def unified_diff(path: str, old: str, new: str) -> list[str]:
    name = _header_name(path)
    # `patch` knows no other line end than this one.
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", content) for content in (old, new))
    lines = difflib.unified_diff(before, after, name, name)
    return [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines]


def _header_name(path: str) -> str:
    """As git writes it: a tab ends a name that has spaces, and stranger ones are quoted as in C."""
    # Neither program writes through a symbolic link.
    name = shown_path(os.path.realpath(path), os.path.realpath(os.getcwd())).replace(os.sep, "/")
    if printable(name) == name == name.strip() and not re.search(r'["\\]', name):
        return name + "\t" * (" " in name)
    plain = re.compile(rb"[\w ./-]")
    return '"{}"'.format("".join(chr(b) if plain.match(bytes([b])) else f"\\{b:03o}" for b in os.fsencode(name)))
