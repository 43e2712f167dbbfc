"""Dry-runs official configs at full size: `python -m tests.benchmark.dry_run FOLDER [PART...]`.

FOLDER keeps the synthetic data and one result for each config, so a second call runs only what is missing.
A config is chosen if its name holds one of the parts. Estimates are worked out anew from the stored measurements.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from mmlint.experiment.memory import MemoryUse
from tests.benchmark.dry_run.data import write_datasets
from tests.benchmark.dry_run.draw import draw, without_local_weights
from tests.mmlab.installation import TOOLBOXES, MMLab

_COCO_NAMES = "from mmdet.datasets import CocoDataset; print(*CocoDataset.CLASSES, sep='\\n')"
_GB = 2**30


def measure(mmlab, drawn, folder):
    python = mmlab.python(TOOLBOXES[drawn.framework].generation)
    # The published figures are those of distributed training.
    options = ["--dry-run", "--python", python, "--gpus", "8", "--format", "json", *without_local_weights(drawn)]
    command = [sys.executable, "-m", "mmlint", drawn.path, *options]
    environment = {**mmlab.env(), "MMLINT_TIME_LIMIT": "1200"}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as process:
        report = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    return {"seconds": usage.ru_utime + usage.ru_stime, "ram": usage.ru_maxrss * 1024, "report": report}


def errors(result):
    return [finding["message"] for finding in result["report"]["findings"] if finding["severity"] == "error"]


def stop(result):
    """Why it did not run to its end, or with skipped arithmetic."""
    report = result["report"]
    early = [entry["why"] for entry in report["skipped"] if entry["what"].startswith("the dry run")]
    return next(iter([*errors(result), *early, *([] if report["memory"] else ["no step"])]), None)


def estimate(result):
    for entry in result["report"]["memory"]:
        parts = (entry[f"{part}_bytes"] for part in ("weights", "gradients", "optimizer", "activations"))
        return MemoryUse(*parts, batch_size=entry["batch_size"], distributed=True)
    return None


def row(drawn, result):
    use = estimate(result)
    memory = f"{use.peak / _GB:5.1f}" if use else "    -"
    published = f"{drawn.published / _GB:5.1f}{'c' if drawn.calibrates else ' '}" if drawn.published else "    - "
    return f"{result['seconds']:6.1f} {result['ram'] / _GB:4.1f} {memory} {published} {drawn.name} {stop(result) or ''}"


def summary(results):
    seconds, rams = ([result[key] for result in results.values()] for key in ("seconds", "ram"))
    through = sum(not stop(result) for result in results.values())
    yield f"{through} of {len(results)} ran through; {sum(bool(errors(r)) for r in results.values())} got an error"
    yield f"CPU time: median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s"
    above = sum(ram >= 4 * _GB for ram in rams)
    yield f"RAM: median {statistics.median(rams) / _GB:.1f} GB, most {max(rams) / _GB:.1f} GB, {above} above 4 GB"
    known = [(drawn, use) for drawn, result in results.items() if drawn.published and (use := estimate(result))]
    for side, calibrates in (("calibration", True), ("held-out", False)):
        if pairs := [(drawn.published, use) for drawn, use in known if drawn.calibrates == calibrates]:
            error = statistics.median(abs(use.peak / published - 1) for published, use in pairs)
            held = sum(use.low <= published <= use.high for published, use in pairs)
            yield f"memory, {side} families: median error {error:.1%}; the range holds {held} of {len(pairs)}"


def main(folder, *parts):
    mmlab, folder = MMLab.locate(), Path(folder).resolve()
    if not (folder / "data/ade").is_dir():
        names = subprocess.check_output([mmlab.python(1), "-W", "ignore", "-c", _COCO_NAMES], text=True)
        write_datasets(folder / "data", names.splitlines())
    print(" CPU s  RAM   GPU published (GB; c: calibration)")
    results = {}
    for drawn in (drawn for framework in TOOLBOXES for drawn in draw(mmlab, framework)):
        if any(part in drawn.name for part in parts or [""]):
            file = folder / "results" / f"{drawn.name.replace('/', '.')}.json"
            if not file.exists():
                file.parent.mkdir(exist_ok=True)
                file.write_text(json.dumps(measure(mmlab, drawn, folder)))
            results[drawn] = json.loads(file.read_text())
            print(row(drawn, results[drawn]), flush=True)
    print(*summary(results), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
