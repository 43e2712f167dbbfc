"""Measure how many of the shared `crash` cases train after `mmlint --fix`.

usage: python -m tests.fixes.shared_cases [--diffs] [--no-training]
"""

import argparse
import contextlib
import difflib
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mmlint.engine import Linter, Settings
from mmlint.fixes import files, fix_text
from tests.mmlab.cases import shared_cases
from tests.mmlab.installation import MMLab
from tests.mmlab.trainer import Trainer


def settings_of(case, folder):
    arguments = case.get("args", [])
    overrides = tuple(word for word in arguments if "=" in word and not word.startswith("-"))
    return Settings(root=str(folder), cfg_options=overrides, cache=False)


def try_case(source, case, trainer, show_diff):
    """The case's result in a word or two, and the details."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(source, Path(scratch, "case"), symlinks=True).resolve()
        name = case.get("config", "config.py")
        path, settings = str(folder / name), settings_of(case, folder)
        old = (folder / name).read_bytes().decode(errors="replace")
        outcome = fix_text(Linter(settings), path, old)
        if not outcome.fixed:
            return ("declined", outcome.declined[0][1]) if outcome.declined else ("advice only", "")
        (folder / name).chmod(0o644)  # the originals may be read-only
        files.replace(path, old, outcome.content)
        if show_diff:
            print_changed_lines(old, outcome.content)
        if fix_text(Linter(settings), path, outcome.content).fixed:
            return "unstable", ""
        left = "" if Linter(settings).lint([path]).ok else ", errors left"
        if trainer is None:
            return f"edited{left}", ""
        run = trainer.train(case["framework"], folder, name, case.get("args", ()), script=case.get("entry"))
        return (f"trains{left}", "") if run.finished else (f"fails{left}", run.ending)


def print_changed_lines(old, new):
    print(*list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=1, lineterm=""))[2:], sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--diffs", action="store_true", help="print each edit")
    parser.add_argument("--no-training", action="store_true", help="only apply the fixes")
    options = parser.parse_args()
    crashes = {folder: case for folder, case in shared_cases().items() if case["verdict"] == "crash"}
    mmlab = MMLab.locate()
    if not crashes:
        sys.exit("there is no crash case beside the checkout")
    if not options.no_training and not mmlab.installed:
        sys.exit(mmlab.how_to_install)
    results = Counter()
    for framework in sorted({case["framework"] for case in crashes.values()}):
        with contextlib.nullcontext() if options.no_training else Trainer(mmlab) as trainer:
            for folder, case in crashes.items():
                if case["framework"] == framework:
                    result, details = try_case(folder, case, trainer, options.diffs)
                    results[result] += 1
                    print(f"{folder.name}: {result} {details}".rstrip(), flush=True)
    print(f"{len(crashes)} crash cases:", "; ".join(f"{count} {result}" for result, count in results.most_common()))


if __name__ == "__main__":
    main()
