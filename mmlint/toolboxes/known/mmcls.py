"""mmcls 0.x."""

from __future__ import annotations

from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.sources.base import Role
from mmlint.records import replace
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.generations import MMCV
from mmlint.toolboxes.reading.classification import ClassificationOnMmcv
from mmlint.toolboxes.releases import Quirk, Releases
from mmlint.toolboxes.script_flags import StockScripts

_RELEASES = Releases(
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
        test_reads=("samples_per_gpu", "workers_per_gpu"),
        out_has_names=True,
    ),
    releases=_RELEASES,
    model_keys=("head",),
    sync_bn=SyncBn.CRASHES,
    persistent_workers=True,
    stacks_images=True,
    sample_keys=frozenset(("img", "gt_label", "img_metas")),
    pipelines=PipelineNeeds(
        dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.IMAGE_TO_TENSOR, steps.COLLECT, steps.NORMALIZE)),
        {
            (Role.TRAIN, "Collect"): ("img", "gt_label"),
            (Role.VAL, "Collect"): ("img",),
            **{(role, "ImageToTensor"): ("img",) for role in Role},
        },
    ),
)
