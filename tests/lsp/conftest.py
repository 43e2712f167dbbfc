import shutil

import pytest

from tests.mmlab.installation import CHECKOUT


@pytest.fixture
def project(tmp_path):
    """A folder with `base.py`, a working classifier of four classes, and its data."""
    shutil.copy(CHECKOUT / "configs_fixtures/_base_/mmpretrain1.py", tmp_path / "base.py")
    shutil.copytree(CHECKOUT / "configs_fixtures/data/pets", tmp_path / "data/pets")
    return tmp_path
