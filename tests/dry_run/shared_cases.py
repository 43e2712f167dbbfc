"""Dry-runs the shared cases and prints those it gets wrong: `python -m tests.dry_run.shared_cases [-v] [PART...]`.

Only the dry run's own rules count. A case is chosen if its name holds one of the parts.
"""

import json
import sys
from collections import Counter
from unittest import mock

import mmlint
from mmlint.findings import format_key
from mmlint.training.dry_run import process
from tests.dry_run.preloaded import forking
from tests.mmlab.cases import shared_cases
from tests.mmlab.installation import TOOLBOXES, MMLab
from tests.mmlab.trainer import Trainer


def read_case(folder):
    return json.loads((folder / "case.json").read_text(encoding="utf-8"))


def dry_run(folder, mmlab, trainer):
    case = read_case(folder)
    with mock.patch.object(process, "execute", forking(trainer, case["framework"])):
        return mmlint.check(
            folder / case.get("config", "config.py"),
            cfg_options=case.get("args", [])[1:],
            python=mmlab.python(TOOLBOXES[case["framework"]].generation),
            root=folder,
            select=["running", "merge-conflict"],
            cache=False,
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
    folders = [folder for folder in shared_cases() if any(part in folder.name for part in parts)]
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
