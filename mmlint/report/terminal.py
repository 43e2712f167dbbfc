"""Writing styled lines. rich is loaded only where there is colour to show, which keeps piped runs quick."""

from __future__ import annotations

import os
from typing import IO, TYPE_CHECKING, Iterable, List, Tuple

if TYPE_CHECKING:
    from rich.text import Text

Line = List[Tuple[str, str]]
"""Pieces of text, each with a rich style. The text is never read as markup."""


def wants_colour(stream: IO[str]) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


def plain(lines: Iterable[Line]) -> str:
    return "".join("".join(text for text, _ in line).rstrip() + "\n" for line in lines)


def styled(lines: Iterable[Line]) -> Text:
    from rich.text import Text

    return Text("\n").join(Text.assemble(*line) for line in lines)


def escaped(text: str, encoding: str) -> str:
    """A console that cannot encode a name shows its escapes instead."""
    return text.encode(encoding, "backslashreplace").decode(encoding)


def write(text: str, stream: IO[str]) -> None:
    stream.write(escaped(text, getattr(stream, "encoding", None) or "utf-8"))
    stream.flush()


def show(lines: Iterable[Line], stream: IO[str]) -> None:
    if not wants_colour(stream):
        write(plain(lines), stream)
        return
    from rich.console import Console

    console = Console(file=stream, force_terminal=True, soft_wrap=True, highlight=False)
    if console.legacy_windows:  # it shows escape codes as text; rich colours it through calls to Windows
        console.print(styled([[(escaped(text, console.encoding), style) for text, style in line] for line in lines]))
        return
    with console.capture() as captured:
        console.print(styled(lines))
    write(captured.get(), stream)
