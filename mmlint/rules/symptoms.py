"""How a rule's crash reads in a log, for `mmlint explain`. The errors that have several causes are named here."""

from __future__ import annotations

from typing import Mapping

from mmlint.records import NamedTuple


class Symptom(NamedTuple):
    """An error that ends a run."""

    pattern: str
    meaning: str
    general: bool = False
    """It counts only if no other one matches."""
    within: str | None = None
    """For a text that any code may raise: what the last frames must hold, if the log has any."""


class Signs(NamedTuple):
    """What a mistake leaves in a log."""

    symptoms: Mapping[Symptom, int]
    """Each with the mistake's rank among its causes: 1 is the likeliest, and ranks may be shared."""
    clue: str | None = None
    """A pattern for the frames, as `path:function`, that speak for it."""
    packages: tuple[str, ...] = ()
    """The toolboxes in which it can happen, if not in all."""


def own_error(pattern: str, meaning: str, *, clue: str | None = None, within: str | None = None) -> Signs:
    """An error that has no other cause."""
    return Signs({Symptom(pattern, meaning, within=within): 1}, clue)


WITH_MASKS = ("mmseg", "mmdet")
CLASSIFIERS = ("mmcls", "mmpretrain")

_LABEL_AS_INDEX = "a label is used as an index and is out of range"
SCATTER_INDEX = Symptom(r"idx_dim >= 0 && idx_dim < index_size|indexValue >= 0 && indexValue <", _LABEL_AS_INDEX)
TENSOR_INDEX = Symptom(
    r"index -?\d+ is out of bounds for dimension|index >= -sizes\[i\]|-sizes\[i\] <= index|srcIndex < srcSelectDimSize",
    _LABEL_AS_INDEX,
    general=True,
)
IGNORED_INDEX = Symptom(r"index 255 is out of bounds for dimension 0", "an ignored pixel is used as an index")
LOSS_TARGET = Symptom(
    r"(?:t|cur_target) >= 0 && (?:t|cur_target) < n_classes|Target -?\d+ is out of bounds",
    "a label lies outside the classes that the loss has scores for",
)
ONE_HOT = Symptom(
    r"Class values must be (?:smaller than num_classes|non-negative)", "a label does not fit its one-hot vector"
)
DEVICE_ASSERT = Symptom(
    r"device-side assert triggered", "a GPU kernel met a value out of range, nearly always a label", general=True
)
ILLEGAL_ACCESS = Symptom(
    r"an illegal memory access was encountered",
    "a GPU kernel read outside a tensor, often at a label out of range",
    general=True,
)
NAN_LOSS = Symptom(
    r"(?i:\bloss\w{0,20}: (?:nan|inf)\b)|loss become infinite or NaN", "the loss is no longer a number", general=True
)
NO_PROCESS_GROUP = Symptom(
    r"Default process group (?:has not been|is not) initialized", "something needs several processes, and there is one"
)
MASK_SHAPE = Symptom(r"The shape of the mask \[", "a prediction and its mask differ in shape")
TARGET_SHAPE = Symptom(
    r"requires output and target to be same shape|Target size \(.{0,80}must be the same as input size"
    r"|Cannot generate one-hot format labels",
    "the labels' vectors do not fit the head's output",
)
TENSOR_SIZES = Symptom(
    r"The size of tensor a \(\d+\) must match", "two tensors differ in a size, often the number of classes"
)
LAYER_WIDTH = Symptom(
    r"Given groups=\d+, weight of size|mat1 and mat2 shapes cannot be multiplied|mat1 dim 1 must match mat2",
    "a layer gets other channels than it was built for",
)
COUNT_CHECK = Symptom(r"The `num_classes` \(\d+\) in \w+ of", "a head and the dataset count classes differently")
FOLDER_COUNT = Symptom(r"The number of subfolders \(\d+\)", "the class folders and the class names differ in number")
UNNAMED_PREDICTION = Symptom(
    r"IndexError: list index out of range", "a predicted label has no class in the dataset", within=r"coco"
)
NO_SAMPLES = Symptom(
    r"need at least one array to concatenate|num_samples should be a positive integer",
    "no sample is left in the dataset",
)
NO_INSTANCE_MASKS = Symptom(
    r"object has no attribute 'masks'|KeyError: '(?:mask|gt_masks|segmentation)'", "instance masks are missing"
)
FILE_NOT_FOUND = Symptom(r"FileNotFoundError|No such file or directory", "a file does not exist", general=True)
UNEXPECTED_ARGUMENT = Symptom(
    r"__init__\(\) got an unexpected keyword argument", "a class got an argument that it does not have", general=True
)
MISSING_KEY = Symptom(
    r"must contain the key \\?\"type|__init__\(\) missing \d+ required", "a dict lacks a key that is needed to build it"
)
NOT_REGISTERED = Symptom(r"is not in the [\w: ]{1,60} registry", "a `type` is not registered")
BARE_ASSERTION = Symptom(
    r"\AAssertionError\Z",
    "an assertion without a message failed; only its traceback tells which",
    within=r"seesaw|transforms\.py:(_mixup|_mosaic)",
)
