"""The packages below a toolbox: their versions, and what those change. All is read from files."""

from __future__ import annotations

import functools
import os
import re
from typing import Iterable, Iterator, Sequence

from mmlint.catalog import Catalog, Environment
from mmlint.catalog.interpreter import read_source
from mmlint.catalog.versions import Bound
from mmlint.config import Node
from mmlint.datasets.scanning.locales import UTF_8, locale_encoding
from mmlint.experiment.components import Component
from mmlint.experiment.installation import (
    Distribution,
    Installation,
    MisreadConfig,
    MissingOperators,
    Requirement,
    StrictLoader,
)
from mmlint.experiment.splits import DataLoader
from mmlint.findings import Place, Span
from mmlint.toolboxes.reading.notes import Notes

_ON_PYPI = {"mmseg": "mmsegmentation"}
_OPERATORS = "mmcv.ops"
_CORE = {1: "mmcv", 2: "mmengine"}
_CONFIG_MODULE = {1: "utils/config.py", 2: "config/config.py"}
_VERIFIES = rb"(?m)^ +text, _ = FormatCode\([^)]*verify=True"
_UNLOCKS_LOADING = rb"weights_only|safe_globals|TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD|torch\.load\s*=[^=]"
_LOOSE_BY_DEFAULT = rb"(?m)^\s+weights_only\s*:[^=\n]*=\s*False"


def version_is(package: str, sign: str, number: str, notes: Notes) -> bool:
    """False where that is unknown."""
    installed = _installed(notes.environment, package) if _is_in_use(notes) else None
    return bool(installed and Bound(sign, number).admits(installed.number))


def _is_in_use(notes: Notes) -> bool:
    """An environment that was only found says nothing about a config of the other generation."""
    catalog = notes.catalog
    fits = (
        catalog.folder_of("mmcv")
        if notes.environment.package_dir("mmcv")
        else catalog.folder_of(_CORE[catalog.generation])
    )
    return notes.project.python_is_named or fits is not None


def as_torch_takes(loader: DataLoader, notes: Notes) -> DataLoader:
    """`persistent_workers` came with torch 1.7, and the toolboxes that switch it on wait for 1.8."""
    flag, toolbox = loader.persistent_workers, notes.toolbox
    by_toolbox = toolbox.persistent_workers and not (flag.written and toolbox.generation == 2)
    if flag.on and version_is("torch", "<", "1.8" if by_toolbox else "1.7", notes):
        return loader._replace(persistent_workers=Node(None, flag.key, notes.config.owner(flag)).defaulting_to(False))
    return loader


def read_installation(notes: Notes, *, loads_checkpoint: bool) -> Installation:
    environment, catalog = notes.environment, notes.catalog
    guarded = (package.name for package in catalog.imports.foundation if package.location)
    return Installation(
        [
            *(requirement for name in guarded for requirement in _asserted(environment, name)),
            *(_numpy_of_torch(environment) if version_is("torch", "<", "2.3", notes) else ()),
            *(_yapf_of_config(environment, catalog.generation) if _prints_config(notes) else ()),
        ],
        _missing_operators(environment, catalog, (built.component for built in notes.built)),
        _strict_loader(notes) if loads_checkpoint and version_is("torch", ">=", "2.6", notes) else None,
        list(_misread_configs(notes)),
    )


@functools.lru_cache(maxsize=256)
def _installed(environment: Environment, name: str) -> Distribution | None:
    folder, number = environment.package_dir(name), environment.version(name)
    return Distribution(_ON_PYPI.get(name, name), number, folder) if folder and number else None


def _source(package: Distribution, file: str) -> bytes:
    return read_source(os.path.join(package.folder, file)) or b""


def _mmcv_with_operators(bounds: Iterable[Bound]) -> str:
    return "mmcv-full" if all(bound.admits("1.7.2") for bound in bounds if ">" in bound.sign) else "mmcv"


@functools.lru_cache(maxsize=64)
def _asserted(environment: Environment, name: str) -> Sequence[Requirement]:
    from mmlint.catalog.guards import read_guards

    by, found = _installed(environment, name), []
    path = os.path.join(by.folder, "__init__.py") if by else ""
    for guard in read_guards(path) if by else ():
        if by and (of := _installed(environment, guard.about)):
            found.append(
                Requirement(
                    by,
                    of._replace(name=_mmcv_with_operators(guard.bounds)) if guard.about == "mmcv" else of,
                    guard.bounds,
                    Place("checked here, at import", Span(path, guard.line, 1)),
                    f"AssertionError: {guard.about.upper()}=={of.number} is used but incompatible",
                    # PyPI has no wheels of mmcv; mim finds the one for the installed torch.
                    "mim" if guard.about == "mmcv" else "pip",
                )
            )
    return found


def _numpy_of_torch(environment: Environment) -> Iterator[Requirement]:
    if (torch := _installed(environment, "torch")) and (numpy := _installed(environment, "numpy")):
        yield Requirement(
            torch,
            numpy,
            (Bound("<", "2"),),
            Place("built for NumPy 1", Span(torch.folder)),
            "RuntimeError: Numpy is not available, or an ImportError from a module that was built for NumPy 1",
            otherwise="torch 2.3 and later take NumPy 2",
        )


def _prints_config(notes: Notes) -> bool:
    """mmengine's runner does; on mmcv 1.x it is up to the script."""
    calls = ("Runner", "RUNNERS", "pretty_text") if notes.catalog.generation == 2 else ("pretty_text",)
    return _is_in_use(notes) and any(map(notes.invocation.calls, calls))


def how_mmcv_prints(notes: Notes) -> tuple[bool, bool]:
    """Whether it quotes strings by hand, as 1.7.2 still does, and whether it is certain to compile the result."""
    return _printing_of(notes.environment) if notes.catalog.folder_of("mmcv") else (True, False)


@functools.lru_cache(maxsize=64)
def _printing_of(environment: Environment) -> tuple[bool, bool]:
    mmcv = _installed(environment, "mmcv")
    source = _source(mmcv, _CONFIG_MODULE[1]) if mmcv else b""
    by_hand, formats = b"""v_str = f"'{v}'\"""" in source, re.search(_VERIFIES, source) is not None
    return by_hand and formats, formats and b"yapf.__version__" not in source


@functools.lru_cache(maxsize=64)
def _yapf_of_config(environment: Environment, generation: int) -> Sequence[Requirement]:
    core, file = _installed(environment, _CORE[generation]), _CONFIG_MODULE[generation]
    source = _source(core, file) if core else b""
    call = re.search(_VERIFIES, source)
    if not core or not call or b"yapf.__version__" in source or not (yapf := _installed(environment, "yapf")):
        return ()
    span = Span(os.path.normpath(os.path.join(core.folder, file)), source.count(b"\n", 0, call.start()) + 1, 1)
    crash = "TypeError: FormatCode() got an unexpected keyword argument 'verify', when the config is logged"
    return [Requirement(core, yapf, (Bound("<", "0.40.2"),), Place("it passes `verify`", span), crash)]


@functools.lru_cache(maxsize=64)
def _build_without_operators(environment: Environment) -> Distribution | None:
    mmcv = _installed(environment, "mmcv")
    if mmcv is None or any(name.startswith("_ext") for name in os.listdir(mmcv.folder)):
        return None
    # People who cannot compile them make the loader return stand-ins.
    loader = _source(mmcv, "utils/ext_loader.py").partition(b"\nelse:")[0]
    return mmcv if b"import_module" in loader and b"except" not in loader else None


def _missing_operators(
    environment: Environment, catalog: Catalog, components: Iterable[Component]
) -> MissingOperators | None:
    build = _build_without_operators(environment) if catalog.folder_of("mmcv") else None
    if build is None:
        return None
    light, full = ("mmcv", "mmcv-full") if catalog.generation == 1 else ("mmcv-lite", "mmcv")
    build, parts = build._replace(name=light), list(components)
    for part in parts:
        if part.info and part.info.module.startswith(_OPERATORS + "."):
            return MissingOperators(build, f"`{part.name}`", part.place("one of these operators"), full)
    modules = (f"{catalog.toolbox}.models", *dict.fromkeys(part.info.module for part in parts if part.info))
    if module := catalog.importer_of(_OPERATORS, modules):
        place = Place(f"it imports `{_OPERATORS}`", Span(catalog.path_of(module) or build.folder))
        return MissingOperators(build, f"`{module}`", place, full)
    return None


def _strict_loader(notes: Notes) -> StrictLoader | None:
    """None if anything that the run executes speaks of the switch, as people get round it in many ways."""
    environment, catalog, name = notes.environment, notes.catalog, _CORE[notes.catalog.generation]
    torch, core = _installed(environment, "torch"), _installed(environment, name)
    if not torch or not core or re.search(_LOOSE_BY_DEFAULT, _source(torch, "serialization.py")):
        return None
    if os.environ.get("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "").lower() in ("1", "y", "yes", "true"):
        return None
    modules = [f"{name}.runner.checkpoint", f"{name}.runner.runner", name, "sitecustomize", "usercustomize"]
    paths = [
        *map(catalog.path_of, (*modules, catalog.toolbox, *catalog.imports.own_modules)),
        *(notes.loaded.path, *notes.loaded.bases.values()),
    ]
    unlocked = any(re.search(_UNLOCKS_LOADING, read_source(path) or b"") for path in paths if path)
    return None if unlocked else StrictLoader(torch, core)


def _misread_configs(notes: Notes) -> Iterator[MisreadConfig]:
    encoding = locale_encoding()
    in_use = encoding != UTF_8 and notes.catalog.generation == 1 and notes.catalog.folder_of("mmcv")
    mmcv = _installed(notes.environment, "mmcv") if in_use else None
    if mmcv is None or b"encoding" in _source(mmcv, _CONFIG_MODULE[1]):
        return
    for path in dict.fromkeys((notes.loaded.path, *notes.loaded.bases.values())):
        try:
            (read_source(path) or b"").decode(encoding)
        except UnicodeDecodeError as error:
            yield MisreadConfig(mmcv, encoding.upper(), Span(path, error.object.count(b"\n", 0, error.start) + 1, 1))
