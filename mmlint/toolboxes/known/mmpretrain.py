"""mmpretrain, which was still called mmcls in its release candidates."""

from __future__ import annotations

from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.sources.base import Role
from mmlint.records import replace
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.generations import MMENGINE
from mmlint.toolboxes.reading.classification import ClassificationOnMmengine
from mmlint.toolboxes.releases import Quirk, Releases
from mmlint.toolboxes.script_flags import StockScripts

_RELEASES = Releases(
    "1.0.0rc0",
    "1.2.0",
    (
        Quirk("1.0.0rc1", "tools/train.py", "train.py:merge_args", dict(persistent_workers=False, stacks_images=False)),
        Quirk(
            "1.0.0rc3",
            "models/utils/data_preprocessor.py",
            "ClsDataPreprocessor.forward",
            dict(augments_count_classes=True),
        ),
    ),
)

MMPRETRAIN_1 = replace(
    MMENGINE,
    name="mmpretrain-1",
    title="{package} 1.x",
    packages=("mmpretrain", "mmcls"),
    reader=ClassificationOnMmengine,
    scripts=StockScripts(
        "--resume --amp --no-validate --auto-scale-lr --no-pin-memory --no-persistent-workers",
        "--out --out-item --amp --show --show-dir --interval --wait-time --no-pin-memory --tta",
    ),
    releases=_RELEASES,
    model_keys=("head",),
    persistent_workers=True,
    stacks_images=True,
    loader_defaults_in="merge_args",
    pipelines=PipelineNeeds(dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.pack("PackInputs")))),
)
