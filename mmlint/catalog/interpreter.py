"""The folders that an interpreter imports from, found without running it where its layout is plain."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
import sys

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


def folders_above(path: str) -> list[str]:
    """The nearest first. pathlib is kept out of every start, as it brings the parsers of URLs along."""
    folder = os.path.dirname(path)
    return [] if folder == path else [folder, *folders_above(folder)]


def executable_of(python: str) -> str:
    given = os.path.expanduser(python)
    inside = [os.path.join(given, name) for name in ("bin/python", "Scripts/python.exe", "python.exe")]
    for candidate in inside if os.path.isdir(given) else [given, given + ".exe"]:
        if found := _which(candidate):
            # Links stay unresolved: a virtual environment's python points out of the environment.
            return os.path.abspath(found)
    raise InterpreterError(f"no Python interpreter at `{python}`")


def _which(command: str) -> str | None:
    if os.path.isabs(command) and os.path.isfile(command) and os.access(command, os.X_OK):
        return command
    import shutil  # It brings three compressors along, which every start would pay for.

    return shutil.which(command)


def _site_folders(executable: str, root: str, ask: bool) -> list[str]:
    home, name = os.path.split(executable)
    prefix = os.path.dirname(home) if os.path.basename(home) in ("bin", "Scripts") else home
    sites, settings = _sites_below(prefix), read_text(os.path.join(prefix, "pyvenv.cfg"))
    version = os.path.basename(os.path.dirname(sites[0]) if len(sites) == 1 else os.path.realpath(executable))
    if len(sites) == 1 and name.startswith("python"):
        if re.search(r"(?im)^include-system-site-packages\s*=\s*false", settings):
            return sites
        if os.path.isdir(os.path.join(prefix, "conda-meta")):
            return [_user_site(prefix, version), *sites]
    if ask and not _is_in_project(executable, root):
        return _ask(executable)
    if not ask and not settings:
        return [_user_site(prefix, version), *_system_sites(home, version)]
    if len(sites) != 1:
        raise InterpreterError(
            f"`{executable}` lies inside the project, so mmlint does not run it, and no single `site-packages` "
            "folder is beside it; name the interpreter of a virtual or conda environment"
        )
    made_from = re.search(r"(?im)^home\s*=\s*(.*\S)", settings)
    return [*sites, *_system_sites(made_from[1], version)] if made_from else sites


def matching(folder: str, *pattern: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(folder), *pattern)))


def _user_site(prefix: str, version: str) -> str:
    """Empty where it is switched off."""
    if os.environ.get("PYTHONNOUSERSITE"):
        return ""
    base = os.environ.get("PYTHONUSERBASE")
    # On Windows no folder is named for the version, but python310.dll is.
    for library in matching(prefix, "python3?*.dll"):
        roaming = os.path.join(os.environ.get("APPDATA") or os.path.expanduser("~"), "Python")
        return os.path.join(base or roaming, os.path.basename(library)[: -len(".dll")].capitalize(), "site-packages")
    return os.path.join(base or os.path.expanduser("~/.local"), "lib", version, "site-packages")


def _sites_below(prefix: str) -> list[str]:
    found = set(map(os.path.realpath, matching(prefix, "lib", "python*", "site-packages")))
    return sorted(found) or matching(prefix, "Lib", "site-packages")


def _system_sites(home: str, version: str) -> list[str]:
    """Where the interpreter that a virtual environment was made from may keep its packages."""
    debian = (f"local/lib/{version}/dist-packages", "lib/python3/dist-packages")
    folders = (f"../{folder}" for folder in (f"lib/{version}/site-packages", *debian))
    return [os.path.normpath(os.path.join(home, folder)) for folder in (*folders, "Lib/site-packages")]


def _is_in_project(executable: str, root: str) -> bool:
    """A project's settings can name any program among its files, and linting must not run a stranger's code."""
    home, name = os.path.split(executable)
    places = (executable, os.path.join(os.path.realpath(home), name), os.path.realpath(executable))
    projects = {spell(folder) for folder in (root, os.curdir) for spell in (os.path.abspath, os.path.realpath)}
    above = {os.path.normcase(folder) for place in places for folder in folders_above(place)}
    return not above.isdisjoint(map(os.path.normcase, projects))


def _ask(executable: str) -> list[str]:
    import subprocess

    try:
        # `-c` imports from the working directory, so that must not be the project being linted.
        answer = subprocess.run(
            [executable, "-c", _PRINT_PATH],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=30,
            cwd=os.path.dirname(executable),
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
            lines = read_text(os.path.join(site, name)).splitlines()
            listed = [line.strip() for line in lines if line.strip() and not line.startswith(("#", "import "))]
            folders = (os.path.normpath(os.path.join(site, line)) for line in listed)
            path.folders.extend(filter(os.path.isdir, folders))
        elif name.startswith("__editable__") and name.endswith("_finder.py"):
            import ast

            mapping = re.search(r"(?m)^MAPPING\b[^=]*=\s*(\{.*\})", read_text(os.path.join(site, name)))
            with contextlib.suppress(SyntaxError, ValueError, TypeError):
                path.editable.update(ast.literal_eval(mapping[1]) if mapping else {})


def read_text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def read_source(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return None
