"""mmcls 0.x, and mmpretrain, which was still called mmcls in its release candidates."""

from __future__ import annotations

from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.sources.base import Role
from mmlint.records import replace
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.classification import ClassificationOnMmcv, ClassificationOnMmengine
from mmlint.toolboxes.releases import Quirk, Releases
from mmlint.toolboxes.script_flags import StockScripts

_RELEASES_0 = Releases(
    "0.15",
    "0.25.0",
    (
        Quirk("0.14", "datasets/builder.py", "build_dataloader", dict(persistent_workers=False)),
        Quirk(
            "0.21",
            "models/classifiers/image.py",
            "ImageClassifier.__init__",
            dict(mixing_keys={"mixup": "BatchMixup", "cutmix": "BatchCutMix"}),
        ),
        Quirk("0.21", "tools/train.py", "train.py:main", dict(spreads_over_gpus=True)),
        Quirk("0.22", "datasets/base_dataset.py", "BaseDataset.__init__", dict(expands_home=False)),
        Quirk("0.22", "datasets/imagenet.py", "ImageNet.load_annotations", dict(lists_in_locale=True)),
        Quirk("0.22.1", "apis/train.py", "train_model", dict(loader_keys=())),
    ),
)
_RELEASES_1 = Releases(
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

MMCLS_0 = replace(
    MMCV,
    name="mmcls-0",
    title="mmcls 0.x",
    packages=("mmcls",),
    reader=ClassificationOnMmcv,
    scripts=StockScripts(
        "--resume-from --no-validate --device --gpu-ids --gpu-id --ipu-replicas --seed --diff-seed --deterministic",
        """--out --out-items --metrics --metric-options --show --show-dir --show-options --gpu-collect --tmpdir
        --gpu-ids --gpu-id --device""",
    ),
    releases=_RELEASES_0,
    model_keys=("head",),
    sync_bn=SyncBn.CRASHES,
    persistent_workers=True,
    stacks_images=True,
    pipelines=PipelineNeeds(
        dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.IMAGE_TO_TENSOR, steps.COLLECT, steps.NORMALIZE)),
        {
            (Role.TRAIN, "Collect"): ("img", "gt_label"),
            (Role.VAL, "Collect"): ("img",),
            **{(role, "ImageToTensor"): ("img",) for role in Role},
        },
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
    releases=_RELEASES_1,
    model_keys=("head",),
    persistent_workers=True,
    stacks_images=True,
    loader_defaults_in="merge_args",
    pipelines=PipelineNeeds(dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.pack("PackInputs")))),
)
