"""The folders that an interpreter imports from, found without running it where its layout is plain."""

from __future__ import annotations

import ast
import contextlib
import json
import os
import re
import sys
from pathlib import Path

from mmlint.records import dataclass, field

_PRINT_PATH = "import json, sys; print(json.dumps(sys.path))"


class InterpreterError(ValueError):
    """The path given for the training environment is not a Python interpreter."""


@dataclass
class ImportPath:
    folders: list[str] = field(default_factory=list)
    editable: dict[str, str] = field(default_factory=dict)
    """Top-level packages that setuptools' editable finders map to a path of their own."""


def import_path(python: str | None, root: str, *, ask: bool = True) -> ImportPath:
    # The first entry of our own sys.path is the folder of mmlint's script, which training never sees.
    sites = sys.path[1:] if python is None else _site_folders(executable_of(python), root, ask)
    path = ImportPath()
    for site in filter(os.path.isdir, sites):
        path.folders.append(os.path.abspath(site))
        if is_site_folder(site):
            _add_editable_installs(site, path)
    return path


def is_site_folder(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages")


def executable_of(python: str) -> Path:
    given = os.path.expanduser(python)
    inside = [os.path.join(given, name) for name in ("bin/python", "Scripts/python.exe", "python.exe")]
    for candidate in inside if os.path.isdir(given) else [given, given + ".exe"]:
        if found := _which(candidate):
            # Links stay unresolved: a virtual environment's python points out of the environment.
            return Path(os.path.abspath(found))
    raise InterpreterError(f"no Python interpreter at `{python}`")


def _which(command: str) -> str | None:
    if os.path.isabs(command) and os.path.isfile(command) and os.access(command, os.X_OK):
        return command
    import shutil  # It brings three compressors along, which every start would pay for.

    return shutil.which(command)


def _site_folders(executable: Path, root: str, ask: bool) -> list[str]:
    prefix = executable.parent.parent if executable.parent.name in ("bin", "Scripts") else executable.parent
    sites, settings = _sites_below(prefix), _text(str(prefix / "pyvenv.cfg"))
    if len(sites) == 1 and executable.name.startswith("python"):
        if re.search(r"(?im)^include-system-site-packages\s*=\s*false", settings):
            return sites
        if (prefix / "conda-meta").is_dir():
            return [_user_site(prefix, Path(sites[0]).parent.name), *sites]
    if ask and not _is_in_project(executable, root):
        return _ask(executable)
    if not ask and not settings:
        version = Path(sites[0]).parent.name if len(sites) == 1 else executable.resolve().name
        return [_user_site(prefix, version), *_system_sites(executable.parent, version)]
    if len(sites) != 1:
        raise InterpreterError(
            f"`{executable}` lies inside the project, so mmlint does not run it, and no single `site-packages` "
            "folder is beside it; name the interpreter of a virtual or conda environment"
        )
    home = re.search(r"(?im)^home\s*=\s*(.*\S)", settings)
    return [*sites, *_system_sites(Path(home[1]), Path(sites[0]).parent.name)] if home else sites


def _user_site(prefix: Path, version: str) -> str:
    """Empty where it is switched off."""
    if os.environ.get("PYTHONNOUSERSITE"):
        return ""
    base = os.environ.get("PYTHONUSERBASE")
    # On Windows no folder is named for the version, but python310.dll is.
    for library in prefix.glob("python3?*.dll"):
        roaming = os.path.join(os.environ.get("APPDATA") or os.path.expanduser("~"), "Python")
        return os.path.join(base or roaming, library.stem.capitalize(), "site-packages")
    return os.path.join(base or os.path.expanduser("~/.local"), "lib", version, "site-packages")


def _sites_below(prefix: Path) -> list[str]:
    found = {os.path.realpath(site) for site in prefix.glob("lib/python*/site-packages")}
    return sorted(found) or [str(site) for site in prefix.glob("Lib/site-packages")]


def _system_sites(home: Path, version: str) -> list[str]:
    """Where the interpreter that a virtual environment was made from may keep its packages."""
    debian = (f"local/lib/{version}/dist-packages", "lib/python3/dist-packages")
    folders = [home.parent / folder for folder in (f"lib/{version}/site-packages", *debian)]
    return [str(folder) for folder in (*folders, home / "Lib/site-packages")]


def _is_in_project(executable: Path, root: str) -> bool:
    """A project's settings can name any program among its files, and linting must not run a stranger's code."""
    places = (executable, executable.parent.resolve() / executable.name, executable.resolve())
    projects = {Path(spell(folder)) for folder in (root, os.curdir) for spell in (os.path.abspath, os.path.realpath)}
    return any(not projects.isdisjoint(place.parents) for place in places)


def _ask(executable: Path) -> list[str]:
    import subprocess

    try:
        # `-c` imports from the working directory, so that must not be the project being linted.
        answer = subprocess.run(
            [str(executable), "-c", _PRINT_PATH],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=30,
            cwd=executable.parent,
        )
        return [str(folder) for folder in json.loads(answer.stdout.splitlines()[-1])]
    except (OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError) as error:
        raise InterpreterError(f"`{executable}` does not run as a Python interpreter") from error


def _add_editable_installs(site: str, path: ImportPath) -> None:
    try:
        names = sorted(os.listdir(site))
    except OSError:
        return
    for name in names:
        if name.endswith((".pth", ".egg-link")):
            lines = _text(os.path.join(site, name)).splitlines()
            listed = [line.strip() for line in lines if line.strip() and not line.startswith(("#", "import "))]
            folders = (os.path.normpath(os.path.join(site, line)) for line in listed)
            path.folders.extend(filter(os.path.isdir, folders))
        elif name.startswith("__editable__") and name.endswith("_finder.py"):
            mapping = re.search(r"(?m)^MAPPING\b[^=]*=\s*(\{.*\})", _text(os.path.join(site, name)))
            with contextlib.suppress(SyntaxError, ValueError, TypeError):
                path.editable.update(ast.literal_eval(mapping[1]) if mapping else {})


def _text(path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
