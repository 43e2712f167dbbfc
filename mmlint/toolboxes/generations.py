"""What all the toolboxes of a generation share. These records also stand in for a toolbox that has none."""

from __future__ import annotations

from mmlint.experiment.context import SyncBn
from mmlint.toolboxes.behaviour.datasets import BALANCED, CONCAT, REPEAT
from mmlint.toolboxes.reading.mmcv_run import MmcvReader
from mmlint.toolboxes.reading.mmengine_run import MmengineReader
from mmlint.toolboxes.record import Toolbox

MMCV = Toolbox(
    "other-mmcv",
    "{package} on mmcv 1.x",
    packages=(),
    generation=1,
    reader=MmcvReader,
    required_data=("train", "val", "samples_per_gpu", "workers_per_gpu"),
    lenient_wrappers=(REPEAT, BALANCED, CONCAT),
)
MMENGINE = Toolbox(
    "other-mmengine",
    "{package} on mmengine",
    packages=(),
    generation=2,
    reader=MmengineReader,
    sync_bn=SyncBn.CONVERTED,
)
