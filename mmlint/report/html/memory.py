"""A dry run's estimate of GPU memory: one bar of its parts, against the range and the GPU's size."""

from __future__ import annotations

from typing import Iterator

from mmlint.engine import Result
from mmlint.experiment.memory import MemoryUse, shown_size
from mmlint.report.html.markup import Content, Markup, left_out, tag
from mmlint.report.memory import PART_NAMES, conditions
from mmlint.report.text import relative

_MOST_CARDS = 20


def memory_cards(result: Result) -> Iterator[Content]:
    gpus = {run.config.path: run.dry_run.gpu_memory for run in result.experiments if run.dry_run}
    measured = [(entry.config, entry.memory) for entry in result.checked if entry.memory]
    for config, use in measured[:_MOST_CARDS]:
        yield _card(use, gpus.get(config), relative(config) if len(result.checked) > 1 else None)
    yield left_out(len(measured) - _MOST_CARDS)


def _card(use: MemoryUse, gpu: int | None, config: str | None) -> Markup:
    whole = 1.02 * max(use.high, gpu or 0, 1)
    names = {part: f"{PART_NAMES.get(part, part)} {shown_size(size, use.peak)}" for part, size in use.parts.items()}
    pieces = [
        tag(f"i.{part}", style=f"width:{size / whole:.2%}", title=names[part]) for part, size in use.parts.items()
    ]
    marks = [tag("b.range", style=f"left:{use.low / whole:.2%};width:{(use.high - use.low) / whole:.2%}")]
    keys = [tag("span", tag(f"i.{part}"), name) for part, name in names.items()] + [
        tag("span", tag("b.range"), "range")
    ]
    if gpu:
        marks.append(tag("b.gpu", style=f"left:{gpu / whole:.2%}"))
        keys.append(tag("span", tag("b.gpu"), f"the GPU's {shown_size(gpu)}"))
    return tag(
        "div.card.memory",
        tag(
            "h3", f"About {shown_size(use.peak)} on each GPU", tag("span.path.muted", f" {config}") if config else None
        ),
        tag("p.muted", conditions(use)),
        tag("div.stack", pieces, marks, role="img", aria_label=", ".join(names.values())),
        tag("div.keys", keys),
    )
