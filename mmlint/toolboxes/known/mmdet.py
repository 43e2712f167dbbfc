"""mmdetection."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.config import Node
from mmlint.datasets.coco.facts import BoxFault
from mmlint.experiment.components import Component
from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import Expectation, NeededStep, PipelineNeeds, Shape
from mmlint.experiment.sources.base import Role
from mmlint.records import replace
from mmlint.toolboxes import scripts
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.behaviour.record import Behaviour
from mmlint.toolboxes.behaviour.shapes import HOOK_LIST, HOOK_LIST_OR_DICT
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.detection import DetectionOnMmcv, DetectionOnMmengine
from mmlint.toolboxes.releases import Quirk, Releases
from mmlint.toolboxes.script_flags import Out, StockScripts

_HEADS = ("bbox_head", "roi_head", "panoptic_head")
_PIPELINES_2 = PipelineNeeds(
    {
        Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.TO_TENSOR, steps.COLLECT, steps.FLIP),
        Role.VAL: (steps.LOAD_IMAGE, steps.TEST_AUGMENT, steps.TO_TENSOR, steps.COLLECT),
    },
    {
        (Role.TRAIN, "Collect"): ("img", "gt_bboxes", "gt_labels"),
        (Role.VAL, "Collect"): ("img",),
        (Role.VAL, "ImageToTensor"): ("img",),
    },
)
_PIPELINES_3 = PipelineNeeds(
    {
        Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.pack("PackDetInputs")),
        Role.VAL: (steps.LOAD_IMAGE, steps.pack("PackDetInputs"), steps.RESIZE),
    },
    {(Role.VAL, "PackDetInputs"): ("scale_factor",)},
)
_DISTORTS_COLOURS = Behaviour("mmdet.PhotoMetricDistortion", "__call__")
_FLIP_TO_PACK = NeededStep(
    ("Flip",), "`PackDetInputs` reads `flip`; a probability of 0 will do", ("PackDetInputs", "meta_keys")
)


def _also(needs: PipelineNeeds, step: NeededStep, *roles: Role) -> PipelineNeeds:
    return needs._replace(steps={role: (*needs.steps[role], *[step] * (role in roles)) for role in needs.steps})


def _one_length(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    if (epochs := config["runner"]["max_epochs"].integer) is not None:
        help = "remove it, as `runner.max_epochs` has replaced it"
        shape = Shape(f"{epochs}, as `runner.max_epochs` is", lambda n: n.data == epochs, (), "AssertionError", help)
        yield Expectation(config["total_epochs"], shape)


def _floats_to_distort(config: Node, parts: Sequence[Component]) -> Iterator[Expectation]:
    outcome = "AssertionError: PhotoMetricDistortion needs the input image of dtype np.float32"
    for pipeline in (config.owner(part.node) for part in parts if part in _DISTORTS_COLOURS):
        kinds = [step["type"].text for step in pipeline.children()]
        before = kinds[: kinds.index("PhotoMetricDistortion")] if "PhotoMetricDistortion" in kinds else []
        if before[:1] == ["LoadImageFromFile"] and {*before[1:]} <= {"LoadAnnotations", "Resize", "RandomFlip"}:
            help = "add `to_float32=True`"
            shape = Shape("a loader of floats before mmdet 2.19", lambda n: n["to_float32"].on, (), outcome, help)
            yield Expectation(pipeline[0], shape)


_SCRIPTS_2 = StockScripts(
    """--resume-from --auto-resume --no-validate --gpu-ids --gpu-id --seed --diff-seed --deterministic
        --auto-scale-lr""",
    """--out --fuse-conv-bn --gpu-ids --gpu-id --format-only --eval --eval-options --show --show-dir
        --show-score-thr --gpu-collect --tmpdir""",
    Out.PICKLE,
    scaling_needs=(),
    tests_with_evaluation=True,
    keeps_train_cfg=False,
    looks_inside_wrapper=True,
)
_SCRIPTS_3 = StockScripts(
    "--amp --auto-scale-lr --resume",
    "--out --show --show-dir --wait-time --tta",
    Out.PICKLE,
    scaling_needs=("enable", "base_batch_size"),
)
_RELEASES_2 = Releases(
    "2.11",
    "2.28.2",
    (
        Quirk(
            "2.0",
            "models/bbox_heads/bbox_head.py",
            "BBoxHead.__init__",
            dict(background_classes=1, settings_in_model=False),
        ),
        Quirk(
            "2.10",
            "apis/train.py",
            "train_detector",
            dict(length_keys=("total_epochs",), edits=(scripts.IGNORE_RUNNER,)),
        ),
        Quirk("2.19", "apis/train.py", "train_detector build_dataloader", dict(loader_keys=(), custom_hooks=HOOK_LIST)),
        Quirk("2.19", "datasets/pipelines/transforms.py", "PhotoMetricDistortion.__call__", limit=_floats_to_distort),
        Quirk(
            "2.19",
            "datasets/pipelines/formating.py",
            "DefaultFormatBundle.__call__",
            dict(pipelines=_also(_PIPELINES_2, steps.NORMALIZE, Role.TRAIN)),
        ),
        Quirk("2.20", "tools/train.py", "train.py:main", dict(spreads_over_gpus=True)),
        Quirk("2.23", "tools/train.py", "train.py:main", dict(edits=())),
        Quirk(
            "2.24",
            "apis/train.py",
            "train_detector",
            dict(loader_keys=("persistent_workers",), required_data=MMCV.required_data),
        ),
        Quirk("2.25", "tools/train.py", "train.py:main", dict(edits=(scripts.MOVE_DATA,))),
        Quirk(
            "2.25.2", "tools/train.py", "train.py:main", dict(scripts=_SCRIPTS_2._replace(looks_inside_wrapper=False))
        ),
        Quirk("2.27", "utils/rfnext.py", "train.py:main", dict(custom_hooks=HOOK_LIST_OR_DICT)),
    ),
    landmarks={"models/anchor_heads": "1.2"},
)
_RELEASES_3 = Releases(
    "3.0.0rc0",
    "3.3.0",
    (
        Quirk(
            "3.0.0rc4",
            "tools/train.py",
            "train.py:main train.py:parse_args",
            dict(scripts=_SCRIPTS_3._replace(resume_takes_path=False, amp_reads_type=True)),
        ),
        Quirk("3.2", "tools/train.py", "train.py:main", dict(scripts=_SCRIPTS_3._replace(amp_reads_type=True))),
        Quirk(
            "3.0.0rc5",
            "datasets/coco.py",
            """CocoDataset.load_data_list CocoMetric.compute_metrics CocoMetric.gt_to_coco_json
            XMLDataset.load_data_list XMLDataset.parse_data_info NumClassCheckHook._check_head""",
            dict(names_key="CLASSES"),
        ),
        Quirk(
            "3.1",
            "engine/hooks/yolox_mode_switch_hook.py",
            "YOLOXModeSwitchHook.before_train_epoch PipelineSwitchHook.before_train_epoch",
            dict(switches_catch_up=False),
        ),
        Quirk(
            "3.2",
            "datasets/transforms/formatting.py",
            "PackDetInputs.transform",
            dict(pipelines=_also(_PIPELINES_3, _FLIP_TO_PACK, *Role)),
        ),
    ),
)

MMDET_2 = replace(
    MMCV,
    name="mmdet-2",
    title="mmdet 2.x",
    packages=("mmdet",),
    reader=DetectionOnMmcv,
    releases=_RELEASES_2,
    model_keys=_HEADS,
    edits=(scripts.FILL_IN_REFERENCES, scripts.MOVE_DATA),
    scripts=_SCRIPTS_2,
    sync_bn=SyncBn.CRASHES,
    persistent_workers=False,
    fills_batches=True,
    required_data=("train", "val", "test"),
    val_keys_consumed=("samples_per_gpu",),
    custom_hooks=HOOK_LIST,
    limits=(_one_length,),
    pipelines=_PIPELINES_2,
    mask_crashes={
        BoxFault.NO_SEGMENTATION: "TypeError: 'NoneType' object is not subscriptable",
        BoxFault.EMPTY_SEGMENTATION: "IndexError: list index out of range",
        BoxFault.MALFORMED_SEGMENTATION: "TypeError, in `LoadAnnotations`",
        BoxFault.BAD_RLE: "KeyError, in `LoadAnnotations`",
        BoxFault.SHORT_FIRST_POLYGON: "TypeError: Argument 'bb' has incorrect type",
    },
)
MMDET_3 = replace(
    MMENGINE,
    name="mmdet-3",
    title="mmdet 3.x",
    packages=("mmdet",),
    reader=DetectionOnMmengine,
    scripts=_SCRIPTS_3,
    releases=_RELEASES_3,
    model_keys=_HEADS,
    pipelines=_PIPELINES_3,
    mask_crashes=dict.fromkeys(
        (BoxFault.NO_SEGMENTATION, BoxFault.EMPTY_SEGMENTATION, BoxFault.CROWD_WITHOUT_SEGMENTATION), "KeyError: 'mask'"
    ),
)
