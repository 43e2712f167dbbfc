"""A dry run's estimate of GPU memory, with a bar for each part."""

from __future__ import annotations

import sys
from typing import Iterator

from mmlint.engine import Result
from mmlint.experiment.memory import MemoryUse, shown_size
from mmlint.report.terminal import Line
from mmlint.report.text import printable, relative

PART_NAMES = {"optimizer": "optimizer state"}


def memory_lines(result: Result, *, drawn: bool) -> Iterator[Line]:
    for entry in result.checked:
        if use := entry.memory:
            from mmlint.report.balance import bar, has_blocks

            blocks = has_blocks(sys.stdout.encoding or "ascii")
            of = f" of {printable(relative(entry.config))}" if len(result.checked) > 1 else ""
            yield [(f"GPU memory{of}", "bold"), (f": about {shown_size(use.peak)} ({conditions(use)})", "")]
            for name, size in use.parts.items() if drawn else ():
                drawing = bar(size / max(use.parts.values()), blocks) if size else ""
                yield [(f"  {PART_NAMES.get(name, name):<15} {shown_size(size, use.peak):>9}  ", ""), (drawing, "cyan")]
            yield from [[]] * drawn


def conditions(use: MemoryUse) -> str:
    size = " at {}x{}".format(*use.image) if use.image else ""
    precision = ", mixed precision" if use.mixed_precision else ""
    return f"{shown_size(use.low)} to {shown_size(use.high)}; a batch of {use.batch_size}{size}{precision}"
