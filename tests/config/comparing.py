"""Holding mmlint's reader to the real loaders."""

import json
import pickle
import subprocess
import tempfile
from pathlib import Path

from mmlint.config import BaseFinder, Loader
from mmlint.findings import Severity


def disagreements(mmlab, generation, jobs, packages=None):
    """Load each (path, options) both ways. Returns the differences, and how many the real loader rejected."""
    jobs = [(str(path), list(options)) for path, options in jobs]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "outcomes.pickle")
        command = [mmlab.python(generation), Path(__file__).with_name("real_loader.py"), str(generation), output]
        subprocess.run(command, input=json.dumps(jobs), text=True, env=mmlab.env(), check=True)
        outcomes = pickle.loads(output.read_bytes())
    packages = packages or mmlab.site_packages(generation)
    loader = Loader(str(Path.cwd()), BaseFinder(lambda name: str(packages / name)))
    found = []
    for (path, options), real in zip(jobs, outcomes):
        config = loader.load(path, generation, options)
        errors = [problem.message for problem in config.problems if problem.severity is not Severity.WARNING]
        if isinstance(real, str) or errors:
            difference = None if isinstance(real, str) and errors else f"real: {str(real)[:200]}, mmlint: {errors}"
        else:
            difference = first_difference(real, config.to_dict())
        if difference:
            found.append(f"{path} {options}: {difference}")
    return found, sum(isinstance(real, str) for real in outcomes)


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
