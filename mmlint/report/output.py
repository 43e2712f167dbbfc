"""Writing a result in a chosen format."""

from __future__ import annotations

import importlib
from typing import IO

from mmlint.engine import Result
from mmlint.report import full, terminal


def write_report(result: Result, format: str, stream: IO[str]) -> None:
    if format == "full":
        terminal.show(full.lines(result), stream)
    else:
        terminal.write(importlib.import_module(f"mmlint.report.{format}").render(result), stream)
