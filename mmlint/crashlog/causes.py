"""The mistakes that lie behind known errors."""

from __future__ import annotations

from typing import NamedTuple


class Mistake(NamedTuple):
    text: str
    rules: str = ""
    """The rules that detect it, separated by spaces."""
    clue: str | None = None
    """A pattern for the frames, as `path:function`, that speak for it."""
    toolboxes: tuple[str, ...] = ()
    """Where it can happen, if not everywhere."""


_SEGMENTATION = ("mmseg", "mmdet")
_CLASSIFICATION = ("mmcls", "mmpretrain")

AUGMENT_CLASSES = Mistake(
    "Mixup, CutMix or the preprocessor has a `num_classes` that is missing or is not the head's",
    "augment-num-classes",
    r"mixup|cutmix|resizemix|augment|one_?hot",
    _CLASSIFICATION,
)
AUGMENT_PROBABILITIES = Mistake("the batch augments' `prob` values add up to more than 1", "augment-probabilities")
HEAD_CLASSES = Mistake("a head's `num_classes` differs from the number of classes in the data", "head-num-classes")
LABEL_RANGE = Mistake(
    "a label is negative or not below `num_classes`, as when labels are numbered from 1", "label-out-of-range"
)
MASK_VALUES = Mistake(
    "a mask holds a value that is not below `num_classes` and is not `ignore_index`",
    "mask-value-out-of-range",
    r"ohem|mmseg/|decode_head",
    _SEGMENTATION,
)
POINT_LABELS = Mistake(
    "a point's label is not below `num_classes`",
    "label-out-of-range",
    r"mmdet3d|point_?net|points?_?cloud|s3dis",
    ("mmdet3d",),
)
LOSSY_MASKS = Mistake(
    "masks are stored as JPEG or with 16 bits, which changes their values", "lossy-mask", toolboxes=_SEGMENTATION
)
IGNORED_VALUE = Mistake(
    "`reduce_zero_label`, `ignore_index` and the padding value do not agree",
    "reduce-zero-label-mismatch padding-is-not-ignored",
    toolboxes=_SEGMENTATION,
)
MASK_CHANNELS = Mistake("masks have three colour channels instead of one of class indices", "multi-channel-mask")
MASK_SIZE = Mistake(
    "masks are resized before validation, or differ in size from their images",
    "masks-resized-before-validation mask-size-mismatch",
)
FOLDER_LEVEL = Mistake(
    "the dataset points one level too high or holds a stray folder, so other folders became classes",
    "prefix-too-high stray-class-folder folder-count-mismatch",
    toolboxes=_CLASSIFICATION,
)
BUILT_IN_CLASSES = Mistake(
    "the dataset never gets your class names (`classes` in mmcv configs, `metainfo` in mmengine ones), so its "
    "built-in ones apply",
    "ignored-class-names class-not-in-dataset-type folder-count-mismatch class-not-in-annotations",
)
CLASS_LIST = Mistake(
    "the list of classes has a blank line, lacks a comma, or spells a name unlike the data",
    "untidy-classes-file missing-comma class-not-in-annotations",
)
WEIGHT_LENGTH = Mistake(
    "`class_weight` or `pos_weight` does not have one entry for each class; softmax detectors need one more",
    "class-weight-length-mismatch",
)
WEIGHT_AND_IGNORE = Mistake(
    "mmseg 1.2 looks ignored pixels up in `class_weight`", "class-weight-with-ignored-pixels", r"cross_entropy_loss"
)
LOSS_CLASSES = Mistake(
    "a loss has a `num_classes` of its own that is not the head's", "loss-num-classes", r"seesaw|label_smooth"
)
LOSS_FORMAT = Mistake(
    "the loss expects labels in another form than it gets", "loss-label-mismatch out-channels-mismatch"
)
OUT_CHANNELS = Mistake("`out_channels` stayed behind when `num_classes` changed", "out-channels-mismatch")
TOP_K = Mistake("`topk` asks for more classes than the head has", "topk-above-class-count", r"accuracy")
BATCH_OF_ONE = Mistake(
    "the batch size is 1, or an epoch's last batch holds one sample: raise it, or set `drop_last=True`",
    "batch-of-one",
    r"batchnorm|batch_norm",
)
SYNC_BN = Mistake(
    "SyncBN is used in a single process: change it to BN, or use a launcher", "sync-bn-single-gpu", r"batchnorm"
)
NO_LAUNCHER = Mistake("a sampler, a hook or your own code calls `torch.distributed` without a launcher")
MIXED_PRECISION = Mistake("mixed precision overflowed: train in float32 to tell", clue=r"fp16|amp_|grad_scaler")
DIVERGED = Mistake("the learning rate is too high, or a box or a `std` is degenerate")
FEATURE_WIDTH = Mistake(
    "a neck's or a head's `in_channels` is not what the part before it gives", "channel-mismatch", r"necks/|heads/"
)
INPUT_CHANNELS = Mistake(
    "the image, `mean` and `std`, and the backbone's `in_channels` disagree", "input-channel-mismatch", r"backbones/"
)
FEATURE_INDEX = Mistake(
    "`in_index` asks for an output beyond the backbone's `out_indices`", "feature-index-out-of-range", r"_inputs"
)
IMAGE_SIZES = Mistake("images of different sizes reach one batch", "image-sizes-differ", r"collate")
INHERITED_KEY = Mistake(
    "a child config changed `type` without `_delete_=True`, so the old class's arguments stayed", "missing-delete"
)
WRONG_ARGUMENT = Mistake(
    "the argument is misspelt, belongs to the other generation, or stands on a dataset's wrapper",
    "unknown-argument key-on-wrapper",
)
STRAY_DELETE = Mistake("`_delete_` stands in a dict that replaces nothing", "stray-delete")
PARTIAL_DICT = Mistake(
    "a list or a dict with `_delete_` replaced the base's whole, and lacks some of its keys",
    "missing-type missing-argument",
)
DICT_OVER_LIST = Mistake(
    "a child config gives a dict where the base has a list; write the whole list", "merge-conflict"
)
WRONG_TYPE = Mistake("the `type` is misspelt, or belongs to another generation or toolbox", "unknown-type")
NOT_IMPORTED = Mistake("the class is your own, and `custom_imports` does not name its module", "class-not-imported")
WRONG_PATH = Mistake(
    "a path is wrong: it is relative to another folder, `data_root` is joined twice, or an override of `data_root` "
    "came after the base had used it",
    "missing-path missing-checkpoint",
)
MISSING_SAMPLE = Mistake(
    "a listed sample is missing or has another suffix", "missing-sample-file", r"loading\.py|imfrombytes"
)
LIST_LINE = Mistake(
    "a line of a label list or split file is blank, or has a tab, a name, a suffix or a byte order mark too many",
    "malformed-annotation-line",
)
CLASSES_AS_PATH = Mistake(
    "`classes=('cat')` lacks its comma, so it is read as a file name", "missing-comma", r"classes"
)
BROKEN_FILE = Mistake("a file is cut off, or is no image", "unreadable-file")
NO_SAMPLES = Mistake("the dataset is empty: check its folder and `img_suffix`", "empty-dataset images-left-out")
COCO_IDS = Mistake("the COCO file repeats an id, as after merging two files", "invalid-coco-file")
EVALUATOR_FILE = Mistake("the evaluator's `ann_file` is not the validation set's", "evaluator-file-mismatch")
NO_MASKS = Mistake(
    "the model needs instance masks, but `with_mask=True` is missing or the annotations have none",
    "masks-not-loaded missing-segmentation",
)
NO_WRAPPER = Mistake(
    "Mosaic, MixUp or CopyPaste is not in the pipeline of a `MultiImageMixDataset`",
    "mixing-without-wrapper",
    r"transforms\.py:(_mixup|_mosaic|transform|__call__)",
)
NO_WORKERS = Mistake(
    "`persistent_workers` is on, or defaults to on, with no workers", "persistent-workers-without-workers"
)
PADDING_SIZE = Mistake("`SegDataPreProcessor` needs exactly one of `size` and `size_divisor`", "preprocessor-size")
PALETTE = Mistake("the palette does not have one colour for each class", "palette-length-mismatch")
MEMORY = Mistake("the batch or the images are too large for the GPU, or another process is using it")
