import random

import pytest

from tests.benchmark.big_data import KINDS
from tests.command import mmlint

COVERED = {"masks": "3 masks", "coco": "520 annotations", "voc": "41 images", "images": "2,000 images"}


@pytest.mark.parametrize("kind", KINDS)
def test_the_benchmarks_data_is_sound_and_is_read(tmp_path, kind):
    KINDS[kind](random.Random(0), tmp_path, 0.002)
    ran = mmlint("config.py", cwd=tmp_path)
    assert ran.status == 0
    assert COVERED[kind] in ran.out
