"""Imports one toolbox, then forks a training run for each line of JSON on stdin.

Run by the framework's own interpreter: `python worker.py PACKAGE GENERATION TRAIN_SCRIPT`.
Each answer is a line with the run's exit status, negative for a signal.
"""

import contextlib
import gc
import importlib.util
import json
import os
import random
import resource
import runpy
import signal
import socket
import sys
import tempfile
import time
import traceback
import unittest.mock

# The limit is on CPU time, so that a busy machine changes no ending. The clock only catches deadlocks.
CLOCK_SECONDS_PER_CPU_SECOND = 10

# mmengine's registries import these at the first look-up; mmcv 1.x scripts import theirs at the top.
IMPORTED_ON_DEMAND = ("datasets", "engine", "evaluation", "models", "visualization")


def preload(package, generation, train_script):
    import_toolbox(package, train_script)
    runpy.run_path(train_script, run_name="preloaded")
    if generation == "2":
        for part in IMPORTED_ON_DEMAND:
            if importlib.util.find_spec(f"{package}.{part}"):
                importlib.import_module(f"{package}.{part}")
        importlib.import_module("torch._dynamo")  # torch 2 imports it with the first optimizer
    importlib.import_module("cv2").setNumThreads(0)
    replace_pretty_printer(sys.modules["mmengine.config.config" if generation == "2" else "mmcv.utils.config"])
    shorten_pauses()
    gc.freeze()


def import_toolbox(package, train_script):
    """The script lies in the toolbox, which need not be installed."""
    home = train_script.rpartition(f"/{package}/")[0]
    if home not in sys.path:
        sys.path.append(home)
    mmcv = importlib.import_module("mmcv")
    # mmyolo refuses mmcv 2.1 by its number alone; its users raise the bound.
    with unittest.mock.patch.object(mmcv, "__version__", "2.0.1" if package == "mmyolo" else mmcv.__version__):
        importlib.import_module(package)


def replace_pretty_printer(config_module):
    """yapf takes longer to lay out the logged config than the model takes to train."""
    lay_out = config_module.FormatCode

    def keep_layout(text, **options):
        try:
            compile(text, "config", "exec")
        except SyntaxError:
            return lay_out(text, **options)  # a real way to crash, so let it happen
        return text, False

    config_module.FormatCode = keep_layout


def shorten_pauses():
    """The runners sleep for seconds between epochs, for the sake of distributed training."""
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(min(seconds, 0.01))


def refuse_network(event, arguments):
    # Data loader workers talk over Unix sockets.
    if event == "socket.getaddrinfo" or (event == "socket.connect" and arguments[0].family != socket.AF_UNIX):
        raise OSError("the test trainer does not download")


def confine(job):
    os.setpgid(0, 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(job["log"], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (job["time_limit"], job["time_limit"] + 5))
    resource.setrlimit(resource.RLIMIT_DATA, (job["memory_cap"], job["memory_cap"]))
    signal.alarm(job["time_limit"] * CLOCK_SECONDS_PER_CPU_SECOND)
    sys.addaudithook(refuse_network)
    sys.dont_write_bytecode = True
    tempfile.tempdir = os.environ["TORCH_HOME"] = job["scratch"]


def train(job):
    """Do what `PYTHONPATH=. python SCRIPT ARGS` does, and return its exit status."""
    try:
        confine(job)
        os.chdir(job["cwd"])
        sys.argv = job["argv"]
        sys.path[:1] = [os.path.dirname(sys.argv[0]), job["cwd"]]
        # Without a seed of its own, either generation draws one from numpy.
        random.seed(job["seed"])
        sys.modules["numpy"].random.seed(job["seed"])
        sys.modules["torch"].manual_seed(job["seed"])
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def train_in_child(job):
    child = os.fork()
    if child == 0:
        os._exit(train(job))
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)  # its data loader workers


def main():
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    preload(*sys.argv[1:])
    for line in sys.stdin:
        print(train_in_child(json.loads(line)), file=answers)


if __name__ == "__main__":
    main()
