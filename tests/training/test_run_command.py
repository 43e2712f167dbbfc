"""`mmlint run` as a stand-in for `python`, alone and under a launcher."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from tests.mmlab.installation import CHECKOUT
from tests.training.hooked_project import STOPPED, TRAINED, Project

COMMAND = [sys.executable, "-m", "mmlint", "run"]


@pytest.fixture
def start(tmp_path):
    def started(source, *words):
        (tmp_path / "tools").mkdir(exist_ok=True)
        (tmp_path / "tools/own.py").write_text(source)
        environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
        pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        return subprocess.Popen([*COMMAND, *(words or ["tools/own.py"])], cwd=tmp_path, env=environment, **pipes)

    return started


def test_the_script_gets_its_arguments_and_its_folder(start, tmp_path):
    source = "import sys; print(__name__, sys.argv, sys.path[0], 'torch' in sys.modules)"
    output, _ = start(source, "--local_rank=1", "tools/own.py", "a b", "--help").communicate()
    assert output == f"__main__ ['tools/own.py', '--local_rank=1', 'a b', '--help'] {tmp_path / 'tools'} False\n"


def test_the_exit_status_is_the_scripts(start):
    process = start("raise SystemExit(7)")
    assert process.communicate() == ("", "")
    assert process.returncode == 7


def test_a_crash_shows_only_the_scripts_frames(start):
    process = start("raise BrokenPipeError('a worker died')")
    _, errors = process.communicate()
    assert process.returncode == 1
    assert errors.count('File "') == 1
    assert errors.endswith("BrokenPipeError: a worker died\n")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("handler", "status"), [("", -signal.SIGTERM), ("signal.signal(signal.SIGTERM, lambda *_: sys.exit(9))", 9)]
)
def test_signals_reach_the_script(start, handler, status):
    with start(f"import signal, sys, time\n{handler}\nprint('ready', flush=True)\ntime.sleep(60)") as process:
        assert process.stdout.readline() == "ready\n"
        process.terminate()
    assert process.returncode == status


def test_a_script_that_never_trains_is_said_to_be_unchecked(start):
    process = start("pass")
    assert "nothing was checked" in process.communicate()[1]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gone.py"], "cannot read the script `gone.py`"),
        (["--strict", "tools/own.py"], "has no option `--strict`"),
        (["python", "tools/own.py"], "without `python`"),
    ],
)
def test_a_wrong_call_exits_with_2(start, words, message):
    process = start("", *words)
    assert message in process.communicate()[1]
    assert process.returncode == 2


def test_help(start):
    assert start("", "--help").communicate()[0].startswith("Usage: mmlint run [--python PATH] SCRIPT")


def launch_two_ranks(mmlab, project, script):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1", f"--master_port={port}"]
    command = ["-m", "mmlint", "run", script, "config.py", "--launcher", "pytorch", "--work-dir", "work"]
    return subprocess.run(
        [mmlab.python(project.generation), *launcher, "--monitor_interval=0.2", *command],
        cwd=project.folder,
        env={**mmlab.env(), "GLOO_SOCKET_IFNAME": "lo"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


# The frameworks' own `init_dist` and model wrappers pick a GPU for each rank.
ON_THE_CPU = """
import runpy, torch
torch.cuda.set_device = lambda device: None
torch.cuda.device_count = lambda: 1
runpy.run_path({script!r}, run_name="__main__")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="binds to Linux's loopback interface")
def test_with_two_ranks_the_report_prints_once_and_the_job_fails(tmp_path, trainer, mmlab):
    project = Project(tmp_path, "mmseg-1", trainer, mmlab)
    project.configure("env_cfg = dict(dist_cfg=dict(backend='gloo'))", head="num_classes=2")
    project.write("train.py", ON_THE_CPU.format(script=str(project.stock_script)))
    job = launch_two_ranks(mmlab, project, "train.py")
    assert job.returncode == 1
    assert job.stdout.count("error[head-num-classes]") == job.stdout.count(STOPPED) == 1, job.stdout
    assert TRAINED not in job.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="binds to Linux's loopback interface")
def test_ranks_of_a_process_group_share_each_verdict(tmp_path, trainer, mmlab):
    project = Project(tmp_path, "mmcls-0", trainer, mmlab)
    project.configure("model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))")
    project.write(
        "train.py",
        """
        import pathlib, mmcv, mmlint, torch.distributed as group
        group.init_process_group("gloo")
        cfg = mmcv.Config.fromfile("config.py")
        mmlint.preflight(cfg)
        cfg.model.head.num_classes = 3
        try:
            mmlint.preflight(cfg)
        except SystemExit:
            pathlib.Path(f"stopped-{group.get_rank()}").touch()
            group.barrier()
            raise
        """,
    )
    job = launch_two_ranks(mmlab, project, "train.py")
    assert job.returncode == 1
    assert job.stdout.count("no problems in") == job.stdout.count(STOPPED) == 1, job.stdout
    assert sorted(path.name for path in tmp_path.glob("stopped-*")) == ["stopped-0", "stopped-1"]
