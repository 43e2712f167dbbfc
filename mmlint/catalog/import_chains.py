"""Whether importing some modules is certain to import another."""

from __future__ import annotations

from typing import Sequence

from mmlint.catalog.imports import CORE
from mmlint.catalog.interpreter import read_source
from mmlint.catalog.library import Library
from mmlint.catalog.summary import imported_names, is_framework_name


def importer_of(target: str, starts: Sequence[str], library: Library) -> str | None:
    """A module that imports `target` unguarded, and that is one of `starts` or is reached through the toolboxes."""
    pending, seen = list(starts), set(starts)
    for module in pending:
        package, outline = library.package(module), library.outline(module)
        if package is None or outline is None or package.name in CORE[library.generation]:
            continue
        if any(f"{imported}.".startswith(f"{target}.") for imported in outline.imports):
            return module
        # An outline does not say which imports from its own package are guarded.
        if not package.is_trusted(module) and b"except" in (read_source(package.path(module) or "") or b""):
            continue
        own = (name for name in imported_names(outline) if name.partition(".")[0] == package.name)
        for name in (*outline.imports, *own, module.rpartition(".")[0]):
            if name not in seen and is_framework_name(name):
                seen.add(name)
                pending.append(name)
    return None
