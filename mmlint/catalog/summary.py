"""What importing a whole framework package registers, so that its modules need not be opened to find out."""

from __future__ import annotations

import json
from typing import Callable, Collection, Iterator, Optional

from mmlint.catalog.outline import Outline, Registration
from mmlint.records import NamedTuple

# What the training scripts import, beside the locations that the registries name.
_ENTRY_POINTS = ("registry", "apis", "core", "datasets", "models", "utils", "runner")
_MMCV_ENTRY_POINTS = ("cnn", "cnn.bricks.transformer", "ops", "parallel")

Outlines = Callable[[str], Optional[Outline]]


class Summary(NamedTuple):
    registries: dict[str, str]
    """The module that defines each registry variable."""
    foreign_imports: list[str]
    """Modules of other OpenMMLab packages that it always imports."""
    optional_frameworks: list[str]
    """OpenMMLab packages that it imports if they are installed."""
    idle: list[str]
    """Modules that nothing imports."""
    doubts: list[str]
    registrations: list[Registration]


def empty_summary() -> Summary:
    return Summary({}, [], [], [], [], [])


def summarise(package: str, modules: Collection[str], outline_of: Outlines) -> Summary:
    summary = empty_summary()
    entries = _ENTRY_POINTS + (_MMCV_ENTRY_POINTS if package == "mmcv" else ())
    pending = [*(f"{package}.{entry}" for entry in entries), package]
    seen = set()
    while pending:
        module = pending.pop()
        if module in seen or module not in modules:
            continue
        seen.add(module)
        pending.append(module.rpartition(".")[0])
        outline = outline_of(module)
        if outline is None:
            summary.doubts.append(f"`{module}` cannot be parsed")
            continue
        if outline.hidden_imports and any(other.startswith(module + ".") for other in modules):
            summary.doubts.append(f"`{module}` imports modules by computed names")
        summary.registries.update({name: module for name in outline.registries if name not in summary.registries})
        summary.registrations.extend(outline.registrations)
        summary.foreign_imports.extend(name for name in outline.imports if _is_other_framework(name, package))
        optional = (name for name in outline.possible_imports if _is_other_framework(name, package))
        summary.optional_frameworks.extend(name.partition(".")[0] for name in optional)
        pending.extend([*outline.imports, *imported_names(outline)])
    return summary._replace(
        registries=dict(sorted(summary.registries.items())),
        foreign_imports=sorted(set(summary.foreign_imports)),
        optional_frameworks=sorted(set(summary.optional_frameworks)),
        idle=sorted(set(modules) - seen),
        registrations=sorted(summary.registrations, key=lambda entry: (entry.registry or "", entry.name or "")),
    )


def imported_names(outline: Outline) -> Iterator[str]:
    """The `a.b` of each `from a import b`, which imports a module if `b` is one."""
    return (origin.replace(":", ".") for origin in outline.aliases.values() if not origin.endswith(":"))


def _is_other_framework(module: str, package: str) -> bool:
    return is_framework_name(module) and module.partition(".")[0] != package


def is_framework_name(module: str) -> bool:
    return module.startswith("mm") and module != "mmap"


def dump_summary(summary: Summary) -> bytes:
    """JSON with one entry a line."""
    parts = [json.dumps(summary.registries, indent=0)]
    for entries in summary[1:]:
        parts.append("[" + ",".join("\n" + json.dumps(entry, separators=(",", ":")) for entry in entries) + "]")
    return ("[" + ",\n".join(parts) + "]").encode()


def load_summary(text: bytes) -> Summary:
    stored = json.loads(text)
    stored[-1] = [Registration(*row) for row in stored[-1]]
    return Summary(*stored)
