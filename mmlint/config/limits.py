"""Bounds on what one config may ask of the reader. All lie far above real use."""

from __future__ import annotations

from mmlint.findings import Span

MOST_BYTES = 2 * 1024 * 1024
MOST_YAML_BYTES = 512 * 1024
MOST_STEPS = 1_000_000
MOST_DEPTH = 60
MOST_TEXT = 1_000_000
MOST_INTEGER_BITS = 4096
MOST_BASE_DEPTH = 40
MOST_PROBLEMS = 20
MOST_SUGGESTION_CANDIDATES = 1000

OPERATION_STEPS = 4
"""What a statement, or an expression other than a literal, costs: steps are to take about equal time."""


class LimitExceeded(Exception):
    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class Budget:
    """The work left for one config and its bases. Making or copying an element is one step."""

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = MOST_STEPS

    def spend(self, steps: int, span: Span) -> None:
        self.left -= steps
        if self.left < 0:
            raise self.exhausted(span)

    def spend_on_text(self, length: int, span: Span) -> None:
        if length > MOST_TEXT:
            raise LimitExceeded(f"this makes a string of more than {MOST_TEXT:,} characters", span)
        self.spend(length // 50, span)

    def spend_on_parsing(self, text: str, span: Span) -> None:
        """Charged beforehand, by the punctuation: a parser cannot be stopped, and takes 1 KB for each value."""
        encoded = text.encode(errors="replace")
        marks = len(encoded) - len(encoded.translate(None, b",;\n([{.+-*/%&|^<>=@"))
        self.spend(len(text) // 20 + 3 * marks, span)

    @staticmethod
    def exhausted(span: Span) -> LimitExceeded:
        return LimitExceeded(f"reading the config takes more than {MOST_STEPS:,} steps or values", span)


def check_bits(bits: int, span: Span) -> None:
    if bits > MOST_INTEGER_BITS:
        raise LimitExceeded(f"this makes a number of more than {MOST_INTEGER_BITS:,} bits", span)


def check_depth(depth: int, span: Span) -> None:
    if depth > MOST_DEPTH:
        raise LimitExceeded(f"this value contains itself, or is nested more than {MOST_DEPTH} levels deep", span)
