"""mmsegmentation."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import Expectation, PipelineNeeds, Shape
from mmlint.experiment.sources.base import Role
from mmlint.records import replace
from mmlint.toolboxes.behaviour import heads, losses, models
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.behaviour.datasets import REPEAT
from mmlint.toolboxes.behaviour.shapes import HOOK_LIST, never
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.segmentation import SegmentationOnMmcv, SegmentationOnMmengine
from mmlint.toolboxes.releases import Quirk, Releases
from mmlint.toolboxes.script_flags import Out, StockScripts


def _no_f_score(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    shape = Shape("'mIoU' or 'mDice' before mmseg 0.13", lambda node: node.text != "mFscore")
    return (Expectation(node, shape) for node in config["evaluation"]["metric"].each() if config["data"]["val"].given)


def _one_loss(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    shape = Shape("one dict before mmseg 0.18", lambda node: not node.is_list, help="keep one loss, or upgrade")
    return (Expectation(part.node["loss_decode"], shape) for part in parts if part in heads.DECODES)


def _single_val_images(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    outcome = "AssertionError: Batch inference is not support currently, at the first validation"
    shape = Shape("1 before mmseg 1.1.1", lambda node: (node.integer or 1) == 1, outcome=outcome, help="set it to 1")
    if config["val_cfg"].given and any(part in models.SEG_PREPROCESSOR for part in parts):
        yield Expectation(config["val_dataloader"]["batch_size"], shape)


def _decode_losses(parts: Sequence[Component]) -> Iterator[Component]:
    return (loss for part in parts if part in heads.DECODES for loss in part.parts("loss_decode"))


def _no_dice_loss(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    outcome = "TypeError: forward() got an unexpected keyword argument 'ignore_index'"
    shape = never("another loss in mmseg 1.1.0 and 1.1.1", outcome=outcome, help="upgrade to mmseg 1.1.2")
    return (Expectation(loss.node["type"], shape) for loss in _decode_losses(parts) if loss in losses.DICE)


def _no_class_weights(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    outcome = "ValueError: only one element tensors can be converted to Python scalars"
    shape = Shape("None in mmseg 1.2.0 and 1.2.1", lambda node: node.off, (), outcome, "upgrade to mmseg 1.2.2")
    for loss in _decode_losses(parts):
        plain = loss["use_sigmoid"].off and loss["use_mask"].off and loss["reduction"].text == "mean"
        if plain and loss in losses.CROSS_ENTROPY:
            yield Expectation(loss.node["class_weight"], shape)


_LOSSES, _DATASET = "models/losses/cross_entropy_loss.py", "datasets/basesegdataset.py"
_SCRIPTS_1 = StockScripts(
    "--resume --amp",
    "--out --show --show-dir --wait-time --tta",
    Out.FOLDER,
    resume_takes_path=False,
    default_tta=False,
    amp_reads_type=True,
)
_RELEASES_0 = Releases(
    "0.11",
    "0.30.0",
    (
        Quirk("0.13", "datasets/custom.py", "CustomDataset.evaluate", limit=_no_f_score),
        Quirk("0.15", "datasets/builder.py", "build_dataloader", dict(persistent_workers=False)),
        Quirk("0.17", "datasets/custom.py", "CustomDataset.evaluate", dict(needs_class_names=lambda config: False)),
        Quirk(
            "0.18",
            "datasets/custom.py",
            "CustomDataset.evaluate",
            dict(needs_class_names=lambda config: config["evaluation"]["pre_eval"].on),
        ),
        Quirk("0.18", "tools/train.py", "train.py:main", dict(sync_bn=SyncBn.CRASHES)),
        Quirk("0.18", "models/decode_heads/decode_head.py", "BaseDecodeHead.__init__", limit=_one_loss),
        Quirk("0.19", "apis/train.py", "train_segmentor", dict(custom_hooks=None)),
        Quirk("0.21", "tools/train.py", "train.py:main", dict(spreads_over_gpus=True)),
        Quirk("0.23", "datasets/custom.py", "CustomDataset.load_annotations", dict(lists_in_locale=True)),
        Quirk("0.24", "apis/train.py", "train_segmentor", dict(loader_keys=())),
        Quirk("0.24", _LOSSES, "binary_cross_entropy", dict(takes_one_logit=False)),
    ),
)
_RELEASES_1 = Releases(
    "1.0.0rc0",
    "1.2.2",
    (
        Quirk(
            "1.0.0rc1",
            "tools/train.py",
            "train.py:main train.py:parse_args",
            dict(scripts=_SCRIPTS_1._replace(resume_takes_path=True)),
        ),
        Quirk(
            "1.0.0rc4",
            "datasets/transforms/loading.py",
            "LoadAnnotations._load_seg_map",
            dict(maps_before_reducing=True),
        ),
        Quirk(
            "1.1",
            _DATASET,
            "BaseSegDataset.load_data_list",
            dict(replaces_suffix_everywhere=True, needs_split_file=False),
        ),
        Quirk("1.1", "models/losses/focal_loss.py", "FocalLoss.forward", dict(focal_spare_labels=0)),
        Quirk("1.1.1", "models/data_preprocessor.py", "SegDataPreProcessor.forward", limit=_single_val_images),
        Quirk("1.1.2", "models/losses/dice_loss.py", "DiceLoss.forward", limit=_no_dice_loss, since="1.1"),
        Quirk("1.2", _LOSSES, "cross_entropy", dict(weights_indexed_by_label=False)),
        Quirk("1.2.2", _LOSSES, "cross_entropy", limit=_no_class_weights, since="1.2"),
    ),
)

MMSEG_0 = replace(
    MMCV,
    name="mmseg-0",
    title="mmseg 0.x",
    packages=("mmseg",),
    reader=SegmentationOnMmcv,
    scripts=StockScripts(
        "--load-from --resume-from --auto-resume --no-validate --gpu-ids --gpu-id --seed --diff_seed --deterministic",
        """--aug-test --out --format-only --eval --eval-options --show --show-dir --gpu-collect --gpu-id --tmpdir
        --opacity""",
        Out.PICKLE,
        test_reads=("workers_per_gpu",),
        keeps_train_cfg=False,
    ),
    releases=_RELEASES_0,
    custom_hooks=HOOK_LIST,
    model_keys=("decode_head",),
    sync_bn=SyncBn.CONVERTED_BY_SCRIPT,
    persistent_workers=True,
    drops_last=True,
    lenient_wrappers=(REPEAT,),
    pipelines=PipelineNeeds(
        {
            Role.TRAIN: (
                steps.LOAD_IMAGE,
                steps.LOAD_LABELS,
                steps.TO_TENSOR,
                steps.COLLECT,
                steps.FLIP,
                steps.NORMALIZE,
            ),
            Role.VAL: (steps.LOAD_IMAGE, steps.TEST_AUGMENT, steps.TO_TENSOR, steps.COLLECT, steps.NORMALIZE),
        },
        {
            (Role.TRAIN, "Collect"): ("img", "gt_semantic_seg"),
            (Role.VAL, "Collect"): ("img",),
            (Role.VAL, "ImageToTensor"): ("img",),
        },
    ),
)
MMSEG_1 = replace(
    MMENGINE,
    name="mmseg-1",
    title="mmseg 1.x",
    packages=("mmseg",),
    reader=SegmentationOnMmengine,
    scripts=_SCRIPTS_1,
    releases=_RELEASES_1,
    focal_spare_labels=1,
    weights_indexed_by_label=True,
    maps_before_reducing=False,
    replaces_suffix_everywhere=False,
    model_keys=("decode_head",),
    pipelines=PipelineNeeds(
        {
            Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.pack("PackSegInputs")),
            Role.VAL: (steps.LOAD_IMAGE, steps.pack("PackSegInputs")),
        }
    ),
)
