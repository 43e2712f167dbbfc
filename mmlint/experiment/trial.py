"""What a short real run showed."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Trial:
    summary: str
    """What ran, in a few words for the line on what was checked."""
