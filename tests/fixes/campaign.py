"""Apply `--fix` to the mutation campaign's mutants and to any shared cases, and train what it edits.

A fix is harmful if it changes a `type`, or if the config then neither trains nor has fewer errors.
"""

import argparse
import difflib
import json
import re
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mmlint.engine import Linter, Settings
from tests.fixes.safety import effect_of_fixes
from tests.mmlab.cases import SHARED, shared_cases
from tests.mmlab.installation import TOOLBOXES, MMLab
from tests.mmlab.trainer import FINISHED, Trainer
from tests.mutation.mutants import draw_mutants
from tests.mutation.runs import Runs
from tests.mutation.seeds import load_seeds


def mutants(mmlab, trainer, options):
    seeds = load_seeds(Runs(mmlab, trainer), official=True, shared=not options.no_shared) if options.count else []
    for mutant in draw_mutants(seeds, options.seed, options.count):
        with tempfile.TemporaryDirectory() as scratch:
            project, folder = mutant.project, Path(scratch).resolve()
            project.write(folder, mmlab)
            case = dict(framework=project.framework, config=project.config, args=project.args)
            yield f"{mutant.name} ({mutant.change})", folder, case


def cases(options):
    for source, case in () if options.no_shared else shared_cases().items():
        if re.search(options.only, source.name):
            with runpy.run_path(str(SHARED / "tools/casebook.py"))["laid_out"](source, case) as folder:
                yield source.name, folder, case


def verdict(folder, case, mmlab, trainer, options):
    """In a word or two, and the details."""
    name, arguments = case.get("config", "config.py"), case.get("args", [])
    overrides = tuple(word for word in arguments if "=" in word and not word.startswith("-"))
    python = str(mmlab.python(TOOLBOXES[case["framework"]].generation))
    linter = Linter(Settings(root=str(folder), cfg_options=overrides, python=python))
    old = (folder / name).read_bytes().decode(errors="replace")
    effect = effect_of_fixes(linter, str(folder / name), old, unsafe=options.unsafe_fixes)
    if effect is None:
        return "not edited", ""
    new = effect.outcome.content
    edit = "\n".join(list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:])
    if effect.changed_types and not options.unsafe_fixes:
        return "HARMFUL", f"it changes the type of {effect.changed_types}\n{edit}"
    (folder / name).chmod(0o644)  # the originals may be read-only
    (folder / name).write_bytes(new.encode())
    ending = _train(folder, case, trainer)
    if ending == FINISHED:
        return "trains", f"\n{edit}"
    details = f"{effect.errors_before} errors, then {effect.errors_after}; {ending:.200}\n{edit}"
    return "fewer errors" if effect.errors_after < effect.errors_before else "HARMFUL", details


def _train(folder, case, trainer):
    if case.keys().isdisjoint(("checkout", "checkpoint")):
        name, arguments = case.get("config", "config.py"), case.get("args", [])
        return trainer.train(case["framework"], folder, name, arguments, script=case.get("entry")).ending
    # The trainer has the installed release loaded. The folder holds its own, and is laid out already.
    entry = {"entry": "tools/train.py"} if "checkpoint" not in case else {}
    spec = {key: value for key, value in {**entry, **case}.items() if key not in ("checkout", "edits")}
    (folder / "case.json").write_text(json.dumps(spec))
    said = subprocess.run([SHARED / "tools/train-case", folder], capture_output=True, text=True, check=True).stdout
    return said.partition("s: ")[2].strip()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fixes.campaign", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="decides which mutants are drawn")
    parser.add_argument("--count", type=int, default=600, help="how many")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the cases with this in their name")
    parser.add_argument("--no-shared", action="store_true", help="leave out the cases beside the checkout")
    parser.add_argument("--unsafe-fixes", action="store_true")
    options = parser.parse_args()
    mmlab = MMLab.locate()
    if not mmlab.installed:
        parser.error(mmlab.how_to_install)
    harmful = 0
    with Trainer(mmlab) as trainer:
        for title, projects in (
            ("cases", cases(options)),
            ("mutants", mutants(mmlab, trainer, options)),
        ):
            results = Counter()
            for name, folder, case in projects:
                result, details = verdict(folder, case, mmlab, trainer, options)
                results[result] += 1
                if details:
                    print(f"{name}: {result} {details}", flush=True)
            print(
                f"{sum(results.values())} {title}:", "; ".join(f"{n} {result}" for result, n in results.most_common())
            )
            harmful += results["HARMFUL"]
    sys.exit(bool(harmful))


if __name__ == "__main__":
    main()
