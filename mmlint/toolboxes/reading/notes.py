"""What a reader notes down on its way through a config, and how it follows paths."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Sequence

from mmlint.cache import Cache
from mmlint.catalog.imports import UNKNOWN_MODULE
from mmlint.config import Config, Node
from mmlint.config.node import shared
from mmlint.config.values import Value
from mmlint.datasets.facts import Problem
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.components import Component, component_at
from mmlint.experiment.expectations import Built, Expectation, Keys, Required, Shape
from mmlint.experiment.sources.base import ClassNames, DataPath, Naming
from mmlint.findings import KeyPath, Skipped
from mmlint.toolboxes.behaviour import hooks
from mmlint.toolboxes.reading.release import find_release, gaps_of
from mmlint.toolboxes.record import Subject
from mmlint.toolboxes.scripts import as_built


class Notes:
    def __init__(self, subject: Subject) -> None:
        config, self.toolbox, self.package, self.invocation, self.project, self.scanner, _ = subject
        self.environment = self.project.environment
        self.root = self.environment.root
        self.imports = [*custom_imports(config), *self.invocation.imports]
        self.catalog = self.project.catalog(self.package, self.toolbox.generation, self.imports)
        self.installed = find_release(subject, self.toolbox_package, self.catalog)
        self.toolbox = self.toolbox.at(self.installed.number)
        self.loaded = as_built(config, self.toolbox.edits, self.toolbox.scripts, self.invocation)
        self.written, self.testing = config.root, self.invocation.testing
        self.config = self.loaded.root
        self.title = self.toolbox.title.format(package=self.toolbox_package or "an unknown toolbox")
        self.built: list[Built] = []
        self._by_registry: defaultdict[str, list[Component]] = defaultdict(list)
        self._by_key: dict[KeyPath, Component] = {}
        self._indexed = 0
        self.expectations: list[Expectation] = []
        self.missing: list[Required] = []
        self.files: list[DataPath] = []
        self.skipped = list(gaps_of(self.installed, self.toolbox))
        self.uncounted_heads = False

    @property
    def toolbox_package(self) -> str:
        """A scope of the user's own is not the toolbox that it extends."""
        packages = self.toolbox.packages
        return packages[0] if packages and self.package not in packages else self.package

    def component(self, node: Node, registry: str, default_type: str | None = None) -> Component:
        return component_at(node, registry, self.catalog, None, default_type)

    def builds(
        self, part: Component, *supplied: str, consumed: Sequence[str] = (), rewritten: Sequence[str] | None = ()
    ) -> None:
        if part.type_name != hooks.OWN_HOOK:
            self.built.append(_built(part, supplied, tuple(consumed), None if rewritten is None else tuple(rewritten)))

    def parts_from(self, registry: str) -> Sequence[Component]:
        self._index_built()
        return tuple(self._by_registry.get(registry, ()))

    def part_at(self, *key: str | int) -> Component | None:
        self._index_built()
        return self._by_key.get(key)

    def _index_built(self) -> None:
        for part, _, _, _ in self.built[self._indexed :]:
            self._by_registry[part.registry].append(part)
            self._by_key.setdefault(part.node.key, part)
        self._indexed = len(self.built)

    def expects(self, shape: Shape | Keys, *nodes: Node) -> None:
        for node in nodes:
            if not (node.absent or shape.fits(node)):
                self.expectations.append(Expectation(node, shape))

    def skip_head(self, why: str) -> None:
        self.uncounted_heads = True
        self.skip("class counts", why)

    def skip(self, what: str, why: str) -> None:
        self.skipped.append(Skipped(what, why))

    def path(self, node: Node, root: Node | None = None, *below: str) -> DataPath | None:
        """None if it is unknown or remote."""
        if not (node.unset or node.text is not None) or (root and not (root.unset or root.text is not None)):
            return None
        start, own = (root and root.text) or "", node.text or ""
        path, is_joined = _joined(self.root, self.expand(start), own if start else self.expand(own), *below)
        if path is None:
            return None
        # A slash at the end makes the name of a file unusable, which only a scan will notice.
        if self.scanner and (below[-1] if below else own).endswith("/") and os.path.isfile(path):
            path += os.sep
        return DataPath(path, root if root and start and not own else node, root if is_joined else None)

    def expand(self, path: str) -> str:
        return path

    def names_in(self, node: Node, *, tolerated: bool = False) -> ClassNames | None:
        """Names given as a list or as a file. With `tolerated`, a string that names no file is no error."""
        if (names := texts_in(node.value)) is not None:
            own = not node.written and node.span.path != self._type_above(node).span.path
            return ClassNames(
                names, Naming.WRITTEN if node.written else Naming.OWN_CLASS if own else Naming.BUILT_IN, node
            )
        file = self.path(node) if node.text is not None else None
        if file is None:
            return None
        looks_like_file = any(mark in node.data for mark in "./\\")
        if self.scanner is None and (looks_like_file or os.path.isfile(file.path)):
            self.skip("class names", "they are in a file, and data is not read")
            return None
        lines = (self.scanner or Scanner(Cache())).text_lines(file.path)
        if not isinstance(lines, Problem):
            return ClassNames(lines.lines, Naming.FILE, node, lines)
        if lines.cause.unchecked:
            return None
        naming = Naming.FILE if looks_like_file or os.path.isfile(file.path) else Naming.BARE_STRING
        return ClassNames((), naming, node, None, lines, tolerated and not os.path.exists(file.path))

    def _type_above(self, node: Node) -> Node:
        typed = (owner for owner in self.config.owners(node) if owner["type"].given)
        return next(typed, self.config)["type"]


def custom_imports(config: Config) -> list[str]:
    named = [] if config.pure_python else config.root["custom_imports"]["imports"].each()
    return [node.text or UNKNOWN_MODULE for node in named if not (node.text or "").startswith("mmlint.")]


_set = shared(frozenset)


@shared
def _built(part: Component, supplied: Sequence[str], consumed: Sequence[str], rewritten: Sequence[str] | None) -> Built:
    return Built(part, _set(supplied), _set(consumed), None if rewritten is None else _set(rewritten))


@shared
def _joined(working: str, start: str, own: str, *below: str) -> tuple[str | None, bool]:
    """The whole path unless it is remote, and whether `start` has a part in it."""
    if any("://" in part or "\0" in part for part in (start, own, *below)):
        return None, False
    return os.path.abspath(os.path.join(working, start, own, *below)), bool(start) and not os.path.isabs(own)


@shared
def texts_in(value: Value | None) -> list[str] | None:
    return Node(value).list_of(str)
