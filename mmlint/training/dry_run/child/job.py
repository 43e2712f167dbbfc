"""Doing one job, and reporting how it ended."""

from __future__ import annotations

import faulthandler
import gc
import json
import os
import sys
import tempfile
import threading
import time
from typing import Any

from . import adjustments, confinement, loading, mmcv_steps, mmengine_steps, preamble
from .arithmetic import Arithmetic, start_arithmetic
from .failures import describe_failure
from .journal import LOADING, Finished, Journal

_GRACE_SECONDS = 10


def main(job_file: str) -> None:
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    # The parent keeps the time limit. This one holds if the parent is killed.
    faulthandler.dump_traceback_later(job["seconds"] + _GRACE_SECONDS, exit=True)
    threading.Thread(target=_end_with_parent, args=(os.getppid(), time.sleep), daemon=True).start()
    sys.path[:0] = job.get("folders", ())
    tempfile.tempdir = job["scratch"]
    sys.argv[:] = ["train.py", job["config"]]
    journal = Journal(job["answers"])
    try:
        (_train if job["task"] == "train" else _load)(job, journal)
    except Finished:
        pass
    except loading.MissingPackage as missing:
        journal.tell("missing", package=missing.args[0], why=missing.args[1])
    except (Exception, SystemExit) as error:
        steered = {name: getattr(journal.arithmetic, name, False) for name in ("steered", "steered_lately")}
        journal.tell("failure", **describe_failure(error, journal.model, job["scratch"]), **steered)
    journal.tell("end")
    # Threads and exit handlers of the user's must not hold up the answer.
    os._exit(0)


def _end_with_parent(parent: int, sleep: Any) -> None:
    """An editor may kill mmlint outright. Windows keeps the parent's number, so there the time limit ends this."""
    while os.getppid() == parent:
        sleep(0.5)
    os._exit(1)


def _load(job: dict[str, Any], journal: Journal) -> None:
    generation, library = loading.first_library(job["generations"])
    cfg = library.Config.fromfile(job["config"], import_custom_modules=False)
    loading.apply_options(library, cfg, job["options"])
    journal.tell("config", generation=generation, values=loading.encode_config(cfg))


def _train(job: dict[str, Any], journal: Journal) -> None:
    confinement.confine(job["scratch"])
    journal.enter("importing the framework")
    # The collector would walk the growing heap of modules again and again.
    gc.disable()
    generation, library = loading.first_library(job["generations"])
    loading.require("torch")
    confinement.hide_gpus()
    script = {}
    try:
        if job["script"]:
            journal.enter(f"running the imports of {os.path.basename(job['script'])}")
            script = preamble.run_preamble(job["script"], journal)
    finally:
        # The script may know where the toolbox is. If it fails for lack of one, that is the thing to report.
        for package in job["packages"]:
            loading.require(package)
    # With several threads, oneDNN's backward pass in torch 1.13 can spin for ever on small feature maps.
    loading.require("torch.backends.mkldnn").enabled = False
    journal.enter(LOADING, "custom_imports")
    cfg = library.Config.fromfile(job["config"])
    if generation == 1 and job["toolbox"] == "mmdet":
        cfg = mmcv_steps.with_references_replaced(cfg)
    loading.apply_options(library, cfg, job["options"])
    preamble.apply_edits(cfg, job["edits"])
    cfg.work_dir = os.path.join(job["scratch"], "work")
    if generation == 2:
        mmengine_steps.import_toolbox(job["toolbox"])
    confinement.hide_gpus()
    gc.freeze()
    gc.enable()
    adjustments.skip_laying_out(library)
    adjustments.skip_remote_loads(journal)
    adjustments.stay_on_cpu(journal)
    journal.arithmetic = arithmetic = start_arithmetic(not job["compute"], journal) if job["watch"] else Arithmetic()
    if generation == 1:
        mmcv_steps.train(cfg, job, journal, arithmetic, script)
    else:
        mmengine_steps.train(cfg, job, journal, arithmetic)
