"""Dry-runs the shared cases and prints those it gets wrong: `python -m tests.dry_run.shared_cases [-v] [PART...]`.

Only the dry run's own rules count. A case is chosen if its name holds one of the parts.
Cases of `tools/test.py` are left out.
"""

import contextlib
import json
import runpy
import sys
from collections import Counter
from unittest import mock

import mmlint
from mmlint.findings import format_key
from mmlint.training.dry_run import process
from tests.dry_run.preloaded import forking
from tests.mmlab.cases import SHARED
from tests.mmlab.installation import TOOLBOXES, MMLab
from tests.mmlab.trainer import Trainer


def read_case(folder):
    return json.loads((folder / "case.json").read_text(encoding="utf-8"))


def dry_run(folder, mmlab, trainer):
    case = read_case(folder)
    laid_out = runpy.run_path(str(SHARED / "tools/casebook.py"))["laid_out"]
    # A preloaded process has the installed toolbox, where a checkout's is wanted.
    preloaded = mock.patch.object(process, "execute", forking(trainer, case["framework"]))
    with laid_out(folder, case) as root, contextlib.nullcontext() if "checkout" in case else preloaded:
        return mmlint.check(
            root / case.get("config", "config.py"),
            cfg_options=case.get("args", [])[1:],
            python=mmlab.python(TOOLBOXES[case["framework"]].generation),
            script=root / case["entry"] if "entry" in case else None,
            root=root,
            select=["running", "merge-conflict"],
            dry_run=True,
        )


def mistake(case, result):
    """What the dry run got wrong, if anything."""
    crashed = result.count(mmlint.Severity.ERROR)
    if result.failures:
        return result.failures[0].traceback
    # The dry run always converts SyncBN; `sync-bn-single-gpu` judges it.
    if case["verdict"] == "crash" and case["kind"] != "syncbn-single-process":
        return None if crashed else f"missed {case['observed']}"
    if crashed or (result.findings and case["verdict"] == "fine"):
        return f"false alarm: {result.findings[0].message}"
    return None if "training step" in result.checked[0].what[-1] else f"did not train: {result.skipped}"


def main(arguments):
    parts = [argument for argument in arguments if argument != "-v"] or [""]
    folders = [file.parent for file in SHARED.glob("cases/*/*/case.json") if "checkpoint" not in read_case(file.parent)]
    folders = [folder for folder in folders if any(part in folder.name for part in parts)]
    mmlab, right, total = MMLab.locate(), Counter(), Counter()
    for framework in TOOLBOXES:
        with Trainer(mmlab) as trainer:
            for folder in sorted(folder for folder in folders if read_case(folder)["framework"] == framework):
                case, result = read_case(folder), dry_run(folder, mmlab, trainer)
                wrong = mistake(case, result)
                total[case["verdict"]] += 1
                right[case["verdict"]] += not wrong
                if wrong:
                    print(f"WRONG {folder.name}: {wrong}", flush=True)
                for finding in result.findings if "-v" in arguments else ():
                    print(f"{folder.name}: {format_key(finding.at.key or ())}: {finding.message}", flush=True)
    print(", ".join(f"{verdict}: {right[verdict]} of {count} right" for verdict, count in total.items()))
    return int(right != total)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
