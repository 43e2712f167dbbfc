import os

import pytest

from tests.mmlab.installation import MMLab
from tests.mmlab.trainer import Trainer


def pytest_configure(config):
    config.addinivalue_line("markers", "frameworks: needs the real OpenMMLab frameworks (tests/mmlab/install)")
    config.addinivalue_line("markers", "exhaustive: runs only with MMLINT_EXHAUSTIVE=1, to keep CI short")


@pytest.hookimpl(tryfirst=True)  # before `-m` deselects
def pytest_collection_modifyitems(items):
    for item in items:
        if "mmlab" in getattr(item, "fixturenames", ()):
            item.add_marker("frameworks")
        if item.get_closest_marker("exhaustive") and not os.environ.get("MMLINT_EXHAUSTIVE"):
            item.add_marker(pytest.mark.skip("slow: set MMLINT_EXHAUSTIVE=1"))


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Keep every test out of the user's cache, and out of other tests' entries."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MMLINT_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def mmlab():
    installation = MMLab.locate()
    if not installation.installed:
        give_up = pytest.fail if os.environ.get("MMLINT_REQUIRE_FRAMEWORKS") == "1" else pytest.skip
        give_up(installation.how_to_install)
    return installation


@pytest.fixture(scope="session")
def trainer(mmlab):
    with Trainer(mmlab) as running:
        yield running
