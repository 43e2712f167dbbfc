import socket

import pytest

from tests.mmlab.installation import CHECKOUT
from tests.mmlab.trainer import HUNG

FIXTURES = CHECKOUT / "configs_fixtures"


@pytest.fixture
def run_script(trainer, tmp_path):
    def run(source, **options):
        (tmp_path / "own.py").write_text(source)
        return trainer.train("mmcls-0", tmp_path, script="own.py", **options)

    return run


def test_a_crash_gives_its_error_and_does_not_reach_the_next_run(trainer):
    crashed = trainer.train("mmcls-0", FIXTURES, "_base_/mmcls0.py", ["--cfg-options", "model.head.num_classes=3"])
    assert crashed.ending == "IndexError: Target 3 is out of bounds."
    assert trainer.train("mmcls-0", FIXTURES, "_base_/mmcls0.py").finished


def test_a_failing_finaliser_does_not_hide_the_error(trainer, tmp_path):
    (tmp_path / "config.py").write_text("model = dict(")
    assert trainer.train("mmcls-0", tmp_path).ending.startswith("SyntaxError")


def test_nothing_is_written_to_the_project(trainer, tmp_path):
    (tmp_path / "data").symlink_to(FIXTURES / "data")
    (tmp_path / "extras.py").touch()
    base = str(FIXTURES / "_base_/mmcls0.py")
    (tmp_path / "config.py").write_text(f"_base_ = {base!r}\ncustom_imports = dict(imports=['extras'])\n")
    assert trainer.train("mmcls-0", tmp_path).finished
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.py", "data", "extras.py"]


def test_the_seed_decides_the_run(run_script):
    first, again, other = (run_script("import numpy; print(numpy.random.rand())", seed=n).log for n in (1, 1, 2))
    assert first == again != other


def test_an_endless_run_is_hung(run_script):
    assert run_script("while True: pass", time_limit=1).ending == HUNG


def test_memory_is_capped(run_script):
    assert run_script("bytes(5 * 2**30)").ending == "MemoryError"


def test_downloads_are_refused(run_script):
    with socket.create_server(("127.0.0.1", 0)) as server:
        run = run_script(f"import socket; socket.create_connection({server.getsockname()})")
    assert run.ending == "OSError: the test trainer does not download"
