"""Holding mmlint's reader to the real loaders."""

import json
import pickle
import subprocess
import tempfile
from pathlib import Path

from mmlint.config import BaseFinder, Loader, Unknown
from mmlint.findings import Severity


def write_files(folder, files):
    """Write texts or bytes by relative name; a text alone is `config.py`. Returns the path of the first."""
    files = files if isinstance(files, dict) else {"config.py": files}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def read(folder, files, generation=2, options=()):
    return Loader(str(folder)).load(str(write_files(folder, files)), generation, options)


def read_text(text, generation=2, name="config.py", options=()):
    path = str(Path(name).absolute())
    return Loader(".", buffers={path: text}).load(path, generation, options)


def loader_for(mmlab, generation):
    return Loader(str(Path.cwd()), BaseFinder(lambda name: str(mmlab.site_packages(generation) / name)))


def real_outcomes(mmlab, generation, jobs):
    """For each (path, options), the real loader's values, or the text of its exception."""
    jobs = [(str(path), list(options)) for path, options in jobs]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "outcomes.pickle")
        command = [mmlab.python(generation), Path(__file__).with_name("real_loader.py"), str(generation), output]
        subprocess.run(command, input=json.dumps(jobs), text=True, env=mmlab.env(), check=True)
        return pickle.loads(output.read_bytes())


def errors_of(config):
    return [problem for problem in config.problems if problem.level is Severity.ERROR]


def disagreement(real, config):
    errors = [problem.message for problem in errors_of(config)]
    if isinstance(real, str) or errors:
        return None if isinstance(real, str) and errors else f"real: {str(real)[:200]}, mmlint: {errors}"
    return first_difference(real, config.to_dict())


def disagreements(mmlab, generation, jobs):
    """Load each (path, options) both ways. Returns the differences, and how many the real loader rejected."""
    loader, outcomes = loader_for(mmlab, generation), real_outcomes(mmlab, generation, jobs)
    found = [
        f"{path} {options}: {difference}"
        for (path, options), real in zip(jobs, outcomes)
        if (difference := disagreement(real, loader.load(str(path), generation, options)))
    ]
    return found, sum(isinstance(real, str) for real in outcomes)


def false_claim(real, node):
    """Where mmlint holds something certain that is not so. An unknown value, or an open dict, claims nothing."""
    if isinstance(node.data, Unknown):
        return None
    if node.is_dict and isinstance(real, dict):
        lacking = [key for key in real if node[key].absent]
        invented = [key for key in node.data if key not in real and not node[key].unknown]
        if lacking or invented:
            return f"{node.path}: lacks {lacking}, invents {invented}"
        pairs = [(real[key], node[key]) for key in real]
    elif (
        node.is_list and isinstance(real, tuple if isinstance(node.data, tuple) else list) and len(real) == node.length
    ):
        pairs = zip(real, node.children())
    else:
        return first_difference(real, node.plain, node.path)
    return next(filter(None, (false_claim(*pair) for pair in pairs)), None)


def first_difference(real, ours, path=""):
    """Stricter than `==`: types and the order of keys count."""
    if type(real) is not type(ours):
        return f"{path}: {real!r} against {ours!r}"
    if isinstance(real, dict):
        if list(real) != list(ours):
            return f"{path}: keys {list(real)} against {list(ours)}"
        pairs = [(real[key], ours[key], f"{path}.{key}") for key in real]
    elif isinstance(real, (list, tuple)) and len(real) == len(ours):
        pairs = [(*pair, f"{path}[{index}]") for index, pair in enumerate(zip(real, ours))]
    else:
        return None if real == ours or repr(real) == repr(ours) == "nan" else f"{path}: {real!r} against {ours!r}"
    return next(filter(None, (first_difference(*pair) for pair in pairs)), None)
