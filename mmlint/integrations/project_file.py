"""Editing a file that belongs to the user."""

from __future__ import annotations

import contextlib
import os
import shutil
from pathlib import Path
from typing import Callable

from mmlint.engine import UsageError
from mmlint.findings import shown_path

_BOM = "\ufeff"


class Malformed(Exception):
    """The text cannot be edited safely, because of what stands at an offset."""

    def __init__(self, why: str, offset: int = 0) -> None:
        super().__init__(why)
        self.offset = offset


def update(path: Path, edit: Callable[[str], str]) -> bool:
    """Whether the file changed. `edit` gets its text without a BOM, and "" if it does not exist."""
    shown = shown_path(str(path), os.getcwd())
    try:
        # Bytes of another encoding, as in a comment, pass through unchanged.
        content = path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""
        bom = _BOM if content.startswith(_BOM) else ""
        text = content[len(bom) :]
        if "\0" in text:
            raise Malformed("this is not UTF-8 text")
        edited = edit(text)
        if edited != text:
            _write(Path(os.path.realpath(path)), (bom + edited).encode("utf-8", "surrogateescape"))
    except Malformed as error:
        line, column = text.count("\n", 0, error.offset) + 1, error.offset - text.rfind("\n", 0, error.offset)
        raise UsageError(f"{shown}:{line}:{column}: {error}; the file is left as it is") from None
    except RecursionError:
        raise UsageError(f"{shown}: nested too deeply; the file is left as it is") from None
    except OSError as error:
        raise UsageError(f"{shown}: {error.strerror}") from None
    return edited != text


def insert(text: str, offset: int, addition: str) -> str:
    """The addition gets the line ends of the text."""
    return text[:offset] + addition.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[offset:]


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            draft.unlink()
