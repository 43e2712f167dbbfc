import pytest

from tests.mmlab.variant import Variant


@pytest.fixture
def variant(mmlab, tmp_path):
    return lambda generation: Variant(mmlab, generation, tmp_path / "environment")
