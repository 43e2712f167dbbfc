"""Running mmlint, and reading its reports as their consumers do."""

import contextlib
import io
import re
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import pytest
from PIL import Image

from mmlint.cli import main

FEWER_CLASSES = "model = dict(decode_head=dict(num_classes=2))"
MASKS = Path("data/street/masks/train")


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Command(NamedTuple):
    name: str
    properties: dict
    message: str


def mmlint(*arguments, encoding="utf-8"):
    """In this process, on a console that raises on what it cannot encode."""
    out, err = io.TextIOWrapper(io.BytesIO(), encoding, newline=""), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    out.flush()
    return Run(stop.value.code, out.buffer.getvalue().decode(encoding), err.getvalue())


def write_config(text, name="config.py"):
    Path(name).write_text(f"_base_ = ['base.py']\n{text}\n", encoding="utf-8")
    return name


def spoil_mask(path):
    mask = Image.new("L", (64, 64))
    mask.putpixel((5, 9), 7)
    mask.save(path, "PNG")


def workflow_commands(log):
    """What GitHub's runner would obey: `::name ...::` at the start of a line, and `##[name]` anywhere in others."""
    commands = []
    for line in re.split("[\r\n]", log):
        if match := re.match(r"\s*::([\w-]+)(?: (.*?))?::(.*)", line):
            pairs = (pair.split("=", 1) for pair in (match[2] or "").split(",") if "=" in pair)
            commands.append(Command(match[1], {key: _unescaped(value) for key, value in pairs}, _unescaped(match[3])))
        elif match := re.search(r"##(?:vso)?\[(.*?)\](.*)", line):
            commands.append(Command(match[1], {}, match[2]))
    return commands


def _unescaped(text):
    return re.sub("%(0A|0D|3A|2C|25)", lambda match: chr(int(match[1], 16)), text)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text, self.rows = [], "", []
        self._row_start = 0
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag == "tr":
            self._row_start = len(self.text)

    def handle_endtag(self, tag):
        if tag in ("td", "th", "div", "span"):
            self.text += " "
        if tag == "tr":
            self.rows.append(" ".join(self.text[self._row_start :].split()))

    def handle_data(self, data):
        self.text += data

    def find(self, tag, kind=None):
        return [
            found for name, found in self.elements if name == tag and kind in (None, *found.get("class", "").split())
        ]
