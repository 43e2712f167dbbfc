"""The errors that mmlint knows: how each reads, what it means, and its causes, likeliest first."""

from __future__ import annotations

from typing import NamedTuple

from mmlint.crashlog import causes as c


class KnownError(NamedTuple):
    pattern: str
    meaning: str
    causes: tuple[c.Mistake, ...]
    within: str | None = None
    """For a text that any code may raise: what the last frames must hold, if the log has any."""


_LABELS = (c.HEAD_CLASSES, c.LABEL_RANGE, c.FOLDER_LEVEL, c.MASK_VALUES, c.LOSSY_MASKS, c.IGNORED_VALUE)
_INDICES = (c.AUGMENT_CLASSES, c.MASK_VALUES, c.HEAD_CLASSES, c.LABEL_RANGE, c.POINT_LABELS)

# The first match counts, so the specific texts come before the general ones.
SIGNATURES = (
    KnownError(r"idx_dim >= 0 && idx_dim < index_size", "a label is used as an index and is out of range", _INDICES),
    KnownError(
        r"(?:t|cur_target) >= 0 && (?:t|cur_target) < n_classes|Target -?\d+ is out of bounds",
        "a label lies outside the classes that the loss has scores for",
        _LABELS,
    ),
    KnownError(
        r"Class values must be (?:smaller than num_classes|non-negative)",
        "a label does not fit its one-hot vector",
        (c.AUGMENT_CLASSES, c.LABEL_RANGE, c.HEAD_CLASSES),
    ),
    KnownError(
        r"index 255 is out of bounds for dimension 0",
        "an ignored pixel is used as an index",
        (c.WEIGHT_AND_IGNORE, c.MASK_VALUES),
    ),
    KnownError(
        r"index -?\d+ is out of bounds for dimension|index >= -sizes\[i\]|-sizes\[i\] <= index",
        "a label is used as an index and is out of range",
        (c.MASK_VALUES, c.HEAD_CLASSES, c.LABEL_RANGE, c.WEIGHT_AND_IGNORE),
    ),
    KnownError(
        r"input_val >= zero && input_val <= one|all elements of input should be between 0 and 1",
        "a probability is NaN or lies outside 0 to 1",
        (c.DIVERGED, c.MIXED_PRECISION),
    ),
    KnownError(
        r"device-side assert triggered",
        "a GPU kernel met a value out of range, nearly always a label",
        (c.HEAD_CLASSES, c.LABEL_RANGE, c.AUGMENT_CLASSES, c.MASK_VALUES, c.POINT_LABELS),
    ),
    KnownError(
        r"an illegal memory access was encountered",
        "a GPU kernel read outside a tensor, often at a label out of range",
        (c.MASK_VALUES, c.HEAD_CLASSES, c.MASK_CHANNELS, c.MIXED_PRECISION),
    ),
    KnownError(r"CUDA out of memory|CUDA error: out of memory", "the GPU's memory is full", (c.MEMORY,)),
    KnownError(
        r"Expected more than 1 value per channel", "BatchNorm got a single value for each channel", (c.BATCH_OF_ONE,)
    ),
    KnownError(
        r"Default process group (?:has not been|is not) initialized",
        "something needs several processes, and there is one",
        (c.SYNC_BN, c.NO_LAUNCHER),
    ),
    KnownError(r"SyncBatchNorm expected input tensor to be on", "SyncBN cannot run on a CPU", (c.SYNC_BN,)),
    KnownError(
        r"weight tensor should be defined either for all",
        "the loss has another number of weights than classes",
        (c.WEIGHT_LENGTH,),
    ),
    KnownError(
        r"only batches of spatial targets supported", "the masks have one dimension too many", (c.MASK_CHANNELS,)
    ),
    KnownError(
        r"The shape of the mask \[", "a prediction and its mask differ in shape", (c.MASK_SIZE, c.MASK_CHANNELS)
    ),
    KnownError(
        r"num_classes should equal to cls_score", "the loss and the head count classes differently", (c.LOSS_CLASSES,)
    ),
    KnownError(
        r"requires output and target to be same shape|Target size \(.{0,80}must be the same as input size"
        r"|Cannot generate one-hot format labels",
        "the labels' vectors do not fit the head's output",
        (c.AUGMENT_CLASSES, c.HEAD_CLASSES, c.LOSS_FORMAT),
    ),
    KnownError(
        r"The size of tensor a \(\d+\) must match",
        "two tensors differ in a size, often the number of classes",
        (c.AUGMENT_CLASSES, c.WEIGHT_LENGTH, c.INPUT_CHANNELS, c.LOSS_FORMAT),
    ),
    KnownError(
        r"The `num_classes` \(\d+\) in \w+ of",
        "a head and the dataset count classes differently",
        (c.HEAD_CLASSES, c.BUILT_IN_CLASSES, c.CLASS_LIST),
    ),
    KnownError(
        r"The number of subfolders \(\d+\)",
        "the class folders and the class names differ in number",
        (c.BUILT_IN_CLASSES, c.FOLDER_LEVEL, c.CLASS_LIST),
    ),
    KnownError(
        r"classes is not a subset of CLASSES|new classes .{0,300}is not a subset",
        "a built-in dataset type lacks these classes",
        (c.BUILT_IN_CLASSES,),
    ),
    KnownError(r"palette does not match classes", "colours and classes differ in number", (c.PALETTE,)),
    KnownError(r"out_channels should be equal to num_classes", "the head contradicts itself", (c.OUT_CHANNELS,)),
    KnownError(r"Initialize dataset with `reduce_zero_label`", "labels are shifted in one place", (c.IGNORED_VALUE,)),
    KnownError(r"index k out of range|Top-\d+ accuracy is unavailable", "there are fewer than k classes", (c.TOP_K,)),
    KnownError(r"sum of augmentation probabilities", "the augments cannot be drawn", (c.AUGMENT_PROBABILITIES,)),
    KnownError(
        r"Given groups=\d+, weight of size|mat1 and mat2 shapes cannot be multiplied|mat1 dim 1 must match mat2",
        "a layer gets other channels than it was built for",
        (c.FEATURE_WIDTH, c.INPUT_CHANNELS),
    ),
    KnownError(r"stack expects each tensor to be equal size", "samples cannot be batched", (c.IMAGE_SIZES,)),
    KnownError(r"only one of size and size_divisor", "the preprocessor cannot tell how to pad", (c.PADDING_SIZE,)),
    KnownError(r"persistent_workers option needs num_workers", "the loader has no workers", (c.NO_WORKERS,)),
    KnownError(r"unexpected keyword argument '_delete_'", "`_delete_` reached a constructor", (c.STRAY_DELETE,)),
    KnownError(
        r"__init__\(\) got an unexpected keyword argument",
        "a class got an argument that it does not have",
        (c.INHERITED_KEY, c.WRONG_ARGUMENT),
    ),
    KnownError(
        r"must contain the key \\?\"type|__init__\(\) missing \d+ required",
        "a dict lacks a key that is needed to build it",
        (c.PARTIAL_DICT,),
    ),
    KnownError(r"in child config cannot inherit from base", "a dict cannot be merged", (c.DICT_OVER_LIST,)),
    KnownError(r"is not in the [\w: ]{1,60} registry", "a `type` is not registered", (c.WRONG_TYPE, c.NOT_IMPORTED)),
    KnownError(
        r"need at least one array to concatenate|num_samples should be a positive integer",
        "no sample is left in the dataset",
        (c.BUILT_IN_CLASSES, c.CLASS_LIST, c.NO_SAMPLES),
    ),
    KnownError(r"Annotation ids in .{0,400}are not unique", "the annotations cannot be indexed", (c.COCO_IDS,)),
    KnownError(
        r"Results do not correspond to current coco set",
        "predictions name images that the evaluator does not know",
        (c.EVALUATOR_FILE,),
    ),
    KnownError(
        r"object has no attribute 'masks'|KeyError: '(?:mask|gt_masks|segmentation)'",
        "instance masks are missing",
        (c.NO_MASKS,),
    ),
    KnownError(
        r"failed to load image|cannot identify image file|image file is truncated",
        "an image cannot be decoded",
        (c.BROKEN_FILE,),
    ),
    KnownError(
        r"FileNotFoundError|No such file or directory",
        "a file does not exist",
        (c.WRONG_PATH, c.MISSING_SAMPLE, c.LIST_LINE, c.CLASSES_AS_PATH),
    ),
    KnownError(
        r"(?i:\bloss\w{0,20}: (?:nan|inf)\b)|loss become infinite or NaN",
        "the loss is no longer a number",
        (c.DIVERGED, c.MIXED_PRECISION, c.MASK_VALUES),
    ),
    KnownError(
        r"(?:not enough|too many) values to unpack|invalid literal for int\(\)",
        "a line of an annotation list cannot be split into a path and a label",
        (c.LIST_LINE,),
        within=r"datasets/|build_from_cfg",
    ),
    KnownError(
        r"IndexError: tuple index out of range",
        "there are fewer feature maps than a head asks for",
        (c.FEATURE_INDEX,),
        within=r"heads/|necks/",
    ),
    KnownError(
        r"IndexError: list index out of range",
        "a predicted label has no class in the dataset",
        (c.HEAD_CLASSES, c.BUILT_IN_CLASSES),
        within=r"coco",
    ),
    KnownError(
        r"\AAssertionError\Z",
        "an assertion without a message failed; only its traceback tells which",
        (c.NO_WRAPPER, c.LOSS_CLASSES),
        within=r"seesaw|transforms\.py:(_mixup|_mosaic)",
    ),
)
