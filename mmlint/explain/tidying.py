"""Undoing what terminals, web pages and PowerShell do to a program's output."""

from __future__ import annotations

import html
import re

_COLOURS = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]")
_TAGS = re.compile(r"</?(?:code|pre|p|b|strong|em|span|div|blockquote)(?: [^<>\n]{0,200})?>|<br ?/?>")
_ENTITY = re.compile(r"&(?:amp;)*(?:amp|lt|gt|quot|nbsp|apos|#0?39|#34|#x27);")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[&<>`\[\]])|(?<=[a-z])\\(?=_[a-z](?!ase_))")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\xa0", "''\"\" ")

_RECORD_END = re.compile(r"\s*\+ FullyQualifiedErrorId\s*: NativeCommandError")
_RECORD_START = re.compile(r"[^+\s].*:\s?\d+ \S+:\s?\d+\s*$")
"""`At line:1 char:1`, in any language."""
_MOST_RECORD_LINES = 16
_EMPTY_LINE = "System.Management.Automation.RemoteException"
_NARROWEST_CONSOLE = 79
_FRESH_LINE = re.compile(r"\s*$|Traceback \(|  File\b|[\w.]+(?:Error|Exception)\b|[\d/-]+ \d\d:\d\d:\d\d")


def as_printed(text: str) -> str:
    """Each line stays a line."""
    text = _MARKDOWN_ESCAPE.sub("", _TAGS.sub("", _COLOURS.sub("", text)))
    text = _ENTITY.sub(lambda entity: html.unescape(re.sub("(?<=&)(?:amp;)+(?=.)", "", entity.group())), text)
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def without_powershell(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Under `2>&1`, version 5 frames the first line of stderr as an error of its own, and wraps every line."""
    ends = [index for index, (_, line) in enumerate(lines) if _RECORD_END.match(line)]
    if not ends:
        return lines
    framing: set[int] = set()
    for end in ends:
        above = range(end, max(end - _MOST_RECORD_LINES, -1), -1)
        start = next((index for index in above if _RECORD_START.match(lines[index][1][:400])), max(end - 1, 0))
        framing.update(range(start, end + 1))
    # Lines of stdout are not wrapped, and may be longer.
    broken = (len(line) for _, line in lines if line.endswith(" ") and line.strip())
    width = max(_NARROWEST_CONSOLE, *broken, 0)
    whole: list[tuple[int, str]] = []
    last = ""
    for index, (number, line) in enumerate(lines):
        if index in framing:
            last = ""
            continue
        line = "" if line.strip() == _EMPTY_LINE else line
        if _was_wrapped(last, line, width):
            whole[-1] = whole[-1][0], whole[-1][1] + line
        else:
            whole.append((number, line))
        last = line
    return whole


def _was_wrapped(line: str, following: str, width: int) -> bool:
    """It breaks after the last space or hyphen that fits, or inside a word that fills the console."""
    if not line.strip() or _FRESH_LINE.match(following):
        return False
    if line.endswith((" ", "-")):
        return line.strip("- ") != "" and len(line + following.partition(" ")[0]) >= _NARROWEST_CONSOLE
    return len(line) >= width and len(line) % 10 in (9, 0) and not line.endswith((",", "(", "[", ")"))
