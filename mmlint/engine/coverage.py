"""What a run checked, and what it could not."""

from __future__ import annotations

from collections import defaultdict
from typing import Iterator

from mmlint.config import Node, Unknown
from mmlint.config.values import has_unknown
from mmlint.engine.result import Checked
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Source
from mmlint.findings import Skipped
from mmlint.wording import listing, plural


def what_was_checked(run: Experiment) -> Checked:
    context = run.context
    counted = [space for space in run.spaces if space.heads]
    compared = bool(counted) and all(space.dataset or space.labels is not None for space in counted)
    return Checked(
        run.config.path,
        context.framework,
        context.title,
        _amounts(run),
        compared and not run.uncounted_heads,
        context.script,
        context.toolbox,
        context.python,
        run.dry_run.memory if run.dry_run else None,
    )


def _amounts(run: Experiment) -> list[str]:
    known = [built for built in run.demands.built if built.component.info]
    counts = defaultdict(int, component=len(known), head=len(run.heads))
    probed = decoded = 0
    for source in run.sources(Source):
        for count, noun in source.coverage():
            counts[noun] += count
        if source.images:
            counts["image"] += source.images.total
            probed, decoded = probed + source.images.probed, decoded + source.images.decoded
    images = counts.pop("image", 0)
    words = [plural(count, noun) for noun, count in counts.items() if count]
    if images:
        depth = f" ({decoded:,} decoded)" if decoded else f" ({probed:,} by header)" if probed < images else ""
        words.append(plural(images, "image") + depth)
    return [*words, run.dry_run.summary] if run.dry_run else words


def what_was_not(run: Experiment) -> Iterator[Skipped]:
    yield from _unknown_values(run)
    yield from run.skipped
    if run.train is None and not run.testing and run.config.root.is_complete:
        yield Skipped("the data", "the config has no training set")
    if run.context.scanner is None and run.splits:
        yield Skipped("the data", "it is switched off", switched_off=True)
        return
    for source in run.sources(Source):
        role = source.role.value
        if source.unread:
            yield Skipped(f"{role} data", source.unread)
        elif not source.problems():
            if source.relabelled:
                yield Skipped(f"{role} labels", source.relabelled)
            if source.image_files() and source.images is None and not source.is_subset:
                yield Skipped(f"{role} images", "they are not loaded by a plain `LoadImageFromFile`")
            if unreached := source.unreached():
                yield Skipped(plural(unreached, f"{role} file"), "time ran out")


def _unknown_values(run: Experiment) -> Iterator[Skipped]:
    root = run.config.root
    keys: dict[Unknown, list[str]] = {}
    if root.data.open:
        keys[root.data.open] = ["inherited values"]
    for name, value in root.data.items() if has_unknown(root.value) else ():
        if name in run.context.vocabulary.read_keys and has_unknown(value):
            for node in root[name].walk():
                if (why := _why_unknown(node)) and why != root.data.open:
                    keys.setdefault(why, []).append(f"`{node.path}`")
    for why, names in keys.items():
        yield Skipped(listing(names), why.why + ("; --exec would resolve it" if why.computed else ""))


def _why_unknown(node: Node) -> Unknown | None:
    why: Unknown | None = node.data if node.unknown else getattr(node.data, "open", None)
    return why
