"""A working directory, a script and an environment, with all that has been read of them."""

from __future__ import annotations

import itertools
import os
import re
from typing import Sequence

from mmlint.cache import Cache
from mmlint.catalog import Catalog, Catalogs, Environment
from mmlint.project.environments import find_interpreter
from mmlint.project.script import Script, is_training_script
from mmlint.records import cached_property

_MOST_WIDENINGS = 3
_MOST_OTHER_SCRIPTS = 12


class Project:
    def __init__(self, root: str, python: str | None, script: str | None, cache: Cache) -> None:
        """A `python` that is no interpreter raises `InterpreterError`."""
        self.root = root
        self.python_is_named = python is not None
        self._cache = cache
        self.environment = Environment(root, python or find_interpreter(root), script, ask=self.python_is_named)
        if script:
            from mmlint.catalog.side_effects import read_side_effects

            self.environment = self.environment.extended(*read_side_effects(script, root)[:2])
        self._catalogs: dict[tuple[str, ...], Catalogs] = {(): Catalogs(self.environment, cache)}

    def catalog(self, package: str, generation: int, imports: Sequence[str] = ()) -> Catalog:
        """What is registered once these modules, the script and all that they import have run."""
        key: tuple[str, ...] = ()
        for _ in range(_MOST_WIDENINGS):
            catalogs = self._catalogs[key]
            catalog = catalogs.open(package, generation, imports)
            first, last = catalog.imports.first_folders, catalog.imports.last_folders
            wider = catalogs.environment.extended(first, last)
            if wider is catalogs.environment:
                break
            key = (*key, *first, "", *last)
            if key not in self._catalogs:
                self._catalogs[key] = Catalogs(wider, self._cache)
        return catalog

    def has_checkout_of(self, package: str) -> bool:
        folder = self.environment.package_dir(package)
        return folder is not None and os.path.dirname(folder) in self.environment.own_folders

    @cached_property
    def script(self) -> Script | None:
        path = self.environment.script
        if path is None:
            return None
        from mmlint.project.script_reader import read_script_file

        return read_script_file(path, lambda reference: self.catalog("", 2).definition(reference))

    @cached_property
    def other_scripts(self) -> list[Project]:
        """The same project with each further file that may be meant to train."""
        folders = dict.fromkeys(
            folder for top in self.environment.own_folders for folder in (top, os.path.join(top, "tools"))
        )
        paths = (
            os.path.join(folder, name)
            for folder in folders
            if os.path.isdir(folder)
            for name in sorted(os.listdir(folder))
        )
        named = (path for path in paths if re.search(r"(train|main|run)[\w-]*\.py$", os.path.basename(path)))
        others = (path for path in named if path != self.environment.script and is_training_script(path))
        python = self.environment.python if self.python_is_named else None
        return [Project(self.root, python, path, self._cache) for path in itertools.islice(others, _MOST_OTHER_SCRIPTS)]
