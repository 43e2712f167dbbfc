"""What to check and how: from arguments, laid over the nearest settings file."""

from __future__ import annotations

import os
import sys
from typing import Any, Iterable

from mmlint.encoding import readable
from mmlint.experiment.memory import parse_size
from mmlint.records import NamedTuple
from mmlint.rules import all_rules
from mmlint.toolboxes import all_toolboxes, named_toolbox
from mmlint.wording import did_you_mean, listing, near_matches

LAUNCHERS = ("none", "pytorch", "slurm", "mpi")


class UsageError(ValueError):
    """A wrong argument or setting."""


class Settings(NamedTuple):
    """None leaves a choice to the settings file, and then to the default."""

    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] | None = None
    strict: bool | None = None
    gpus: int | None = None
    gpu_memory: str | None = None
    launcher: str | None = None
    framework: str | None = None
    python: str | None = None
    script: str | None = None
    root: str | None = None
    data: bool | None = None
    cache: bool | None = None
    full: bool | None = None
    base_path: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None
    cfg_options: tuple[str, ...] = ()
    checkpoint: str | None = None
    script_args: tuple[str, ...] | None = None

    def over(self, file: Settings) -> Settings:
        chosen = file._replace(**{name: value for name, value in self._asdict().items() if value is not None})
        # Selecting a rule by name outweighs the file's ignoring it.
        ignored = [name for name in file.ignore or () if name not in (self.select or ())]
        return chosen._replace(ignore=(*ignored, *(self.ignore or ())))

    @property
    def working_directory(self) -> str:
        return os.path.abspath(self.root or os.getcwd())

    def validate(self) -> None:
        for name in (*(self.select or ()), *(self.ignore or ())):
            _one_of("rule", name, rule_selectors())
        if self.launcher is not None:
            _one_of("launcher", self.launcher, LAUNCHERS)
        if self.framework is not None and named_toolbox(self.framework)[0] is None:
            if "=" in self.framework:
                raise UsageError(f"`{self.framework}` is not a toolbox and its release, such as `mmseg==0.18`")
            _one_of("framework", self.framework, all_toolboxes())
        if self.gpus is not None and self.gpus < 0:
            raise UsageError("the number of GPUs cannot be negative")
        if self.gpu_memory is not None and parse_size(self.gpu_memory) is None:
            raise UsageError(f"the GPU memory must be a size with its unit, such as `24G`, not `{self.gpu_memory}`")
        if self.script is not None and not (os.path.isfile(self.script) and self.script.endswith(".py")):
            raise UsageError(f"the script `{self.script}` is not a .py file")
        for folder in filter(None, (self.root, *(self.base_path or ()))):
            if not os.path.isdir(folder):
                raise UsageError(f"`{folder}` is not a folder")

    def runs(self, rule: str, topic: str) -> bool:
        names = {rule, topic, "all"}
        selectors = {rule} if all_rules()[rule].on_request else names
        return bool(selectors.intersection(self.select or ["all"])) and names.isdisjoint(self.ignore or ())


_TYPES: dict[str, type] = {
    **dict.fromkeys(("select", "ignore", "base-path", "exclude", "script-args"), list),
    **dict.fromkeys(("strict", "data", "cache", "full"), bool),
    **dict.fromkeys(("gpu-memory", "launcher", "framework", "python", "script", "root"), str),
    "gpus": int,
}
_TYPE_NAMES = {list: "a list of strings", bool: "true or false", str: "a string", int: "a whole number"}


def rule_selectors() -> list[str]:
    return [*all_rules(), *dict.fromkeys(rule.topic for rule in all_rules().values()), "all"]


def _one_of(kind: str, name: str, known: Iterable[str]) -> None:
    names = list(known)
    if name not in names:
        others = "`mmlint rule` lists them" if kind == "rule" else f"choose {listing(names, 20, 'or')}"
        raise UsageError(f"unknown {kind} `{name}`; {did_you_mean(near_matches(name, names)) or others}")


class SettingsFiles:
    """Finds the settings for a folder: the nearest mmlint.toml, or pyproject.toml with a [tool.mmlint] table."""

    def __init__(self) -> None:
        self._by_folder: dict[str, Settings] = {}

    def nearest(self, folder: str) -> Settings:
        if folder not in self._by_folder:
            found = _read(os.path.join(folder, "mmlint.toml")) or _read(os.path.join(folder, "pyproject.toml"))
            parent = os.path.dirname(folder)
            self._by_folder[folder] = found or (Settings() if parent == folder else self.nearest(parent))
        return self._by_folder[folder]


def _read(path: str) -> Settings | None:
    if not os.path.isfile(path):
        return None
    own_file = path.endswith("mmlint.toml")
    try:
        with open(path, "rb") as file:
            text = readable(file.read())
        if not own_file and "mmlint" not in text:
            return None
        document = _parse_toml(text.replace("\r\n", "\n").replace("\r", "\n"))
        tools = document.get("tool")
        table = tools.get("mmlint") if isinstance(tools, dict) else None
        table = document if table is None and own_file else table
        return None if table is None else _from_table(table, os.path.dirname(path))
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from error


def _parse_toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        document: dict[str, Any] = tomllib.loads(text)
    except ValueError as error:
        pasted = {"\xa0": "a no-break space", "```": "a Markdown code fence", "\u201c": "a curly quote"}
        hints = [f"; the file holds {name}" for mark, name in pasted.items() if mark in text]
        hints += ["; in a Windows path write `/` for `\\`, or use single quotes"] * ("\\" in text)
        raise ValueError(f"{error}{''.join(hints)}") from error
    return document


def _from_table(table: Any, folder: str) -> Settings:
    if not isinstance(table, dict):
        raise UsageError("`tool.mmlint` must be a table")
    values: dict[str, Any] = {}
    for name, value in table.items():
        _one_of("setting", name, _TYPES)
        if type(value) is not _TYPES[name] or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
            raise UsageError(f"`{name}` must be {_TYPE_NAMES[_TYPES[name]]}")
        parts: list[Any] = value if isinstance(value, list) else [value]
        if name in ("root", "python", "script", "base-path", "exclude"):
            parts = [os.path.normpath(os.path.join(folder, os.path.expanduser(part))) for part in parts]
        values[name.replace("-", "_")] = tuple(parts) if isinstance(value, list) else parts[0]
    settings = Settings(**values)
    settings.validate()
    return settings
