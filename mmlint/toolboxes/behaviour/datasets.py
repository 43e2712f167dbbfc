"""Datasets: the formats that they read, and the wrappers around them."""

from __future__ import annotations

from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import Conventions
from mmlint.toolboxes.behaviour.changes import unchanged
from mmlint.toolboxes.behaviour.record import Behaviour, kin

DATA = "the files"
_SAMPLING = "__getitem__ prepare_data prepare_train_img pre_pipeline get_data_info"
_PARSING = "parse_data_info _parse_ann_info _parse_instance_info get_ann_info filter_data _filter_imgs"
_LISTING = "load_annotations load_data_list"

FOLDERS_OR_LIST = Behaviour(
    "mmcls.CustomDataset mmpretrain.CustomDataset mmcls.ImageNet",
    f"{_SAMPLING} _find_samples is_valid_file",
    defines=_LISTING,
    check=DATA,
)
_COUNTS_FOLDERS = kin("CustomDataset")
"""`ImageNet` was a class by itself before mmcls 0.22."""
CLASS_COUNTS = {Behaviour("CIFAR10", "load_annotations"): 10, Behaviour("CIFAR100", "load_annotations"): 100}
"""Before mmcls 0.22 these have their names only in the files that they download."""
HAS_SPLITS = kin("ImageNet ImageNet21k")
MULTI_LABEL = Behaviour("MultiLabelDataset", "parse_data_info", defines=_LISTING, check=DATA)
MULTI_TASK = Behaviour("MultiTaskDataset", "parse_data_info", defines=_LISTING, check=DATA)

MASK_FOLDERS = Behaviour(
    "mmseg.CustomDataset BaseSegDataset",
    f"{_SAMPLING} get_ann_info get_gt_seg_map_by_idx filter_data",
    defines=_LISTING,
    check=DATA,
)
SELECTS_CLASSES = Behaviour("BaseSegDataset", "get_label_map _update_palette", family=True, check="the class names")
"""Names in the config pick a subset of its own."""
_NEW_SEGMENTATION = kin("BaseSegDataset")
_COUNTS_NAMES = Behaviour("mmseg.CustomDataset BaseSegDataset", "", defines=_LISTING, check="the class names")

COCO = Behaviour("CocoDataset", _SAMPLING, defines=f"{_LISTING} {_PARSING}", check=DATA)
XML = Behaviour("XMLDataset", _SAMPLING, defines=f"{_LISTING} {_PARSING}", check=DATA)
ANY_XML = kin("XMLDataset")
VOC = kin("VOCDataset")
_PANOPTIC = kin("CocoPanopticDataset")
OPENS_ANN_FILE = Behaviour(
    "CocoDataset MultiLabelDataset MultiTaskDataset", f"__init__ {_LISTING}", family=True, check=DATA
)

S3DIS = Behaviour("S3DISSegDataset")

WRAPPERS = kin("RepeatDataset ClassBalancedDataset ConcatDataset MultiImageMixDataset KFoldDataset")
REPEAT, CONCAT, BALANCED, MIX = "RepeatDataset", "ConcatDataset", "ClassBalancedDataset", "MultiImageMixDataset"
WRAPPER_NEEDS = {REPEAT: ("times",), BALANCED: ("oversample_thr",)}
"""What the builders on mmcv 1.x look up in a wrapper's dict, besides what it wraps."""
TESTS_WITHOUT_LABELS = Behaviour("mmseg.CustomDataset mmdet.CustomDataset", "", defines="__getitem__ prepare_test_img")
OWN_FORMAT = Behaviour("mmdet.CustomDataset BaseDetDataset")
"""They read a list of samples in a layout of OpenMMLab's own."""
BALANCES = Behaviour(BALANCED)
WITHOUT_CATEGORIES = Behaviour("BaseSegDataset BaseCDDataset", "", defines="get_cat_ids")
CANNOT_SCORE = Behaviour(f"{REPEAT} {BALANCED} {MIX}")
DOWNLOADS = Behaviour("CIFAR10 CIFAR100 MNIST FashionMNIST")
HAS_OWN_PIPELINE = kin(MIX)
COMPARES_PARTS = Behaviour(f"mmengine.{CONCAT}", "__init__")
LISTS_METAINFO = Behaviour(f"mmdet.{CONCAT}", "__init__")
"""Where its parts differ it has a list of their metainfo, which only `MultiDatasetsEvaluator` shares out."""
NEEDS_SEGM_FILES = Behaviour("mmdet.CityscapesDataset", "_parse_ann_info")


def is_panoptic(dataset: Component) -> bool:
    return dataset in _PANOPTIC or "Panoptic" in dataset.name


def _reads_as_published(dataset: Component) -> bool:
    return unchanged(dataset, f"{_LISTING} {_PARSING} {_SAMPLING}")


def _keeps_own_names(dataset: Component) -> bool:
    return dataset.node["classes"].unset and dataset.node["metainfo"]["classes"].unset


@shared
def conventions(dataset: Component, names_key: str, *, validates_by_names: bool) -> Conventions:
    new = dataset.catalog.generation == 2
    plain_type = (
        "XMLDataset" if dataset in VOC else "BaseSegDataset" if dataset in _NEW_SEGMENTATION else "CustomDataset"
    )
    misplaced = dataset.attribute("CLASSES" if new else "METAINFO")
    is_misplaced = not dataset.stock and (misplaced.is_list if new else misplaced.is_dict)
    advice = f"write `METAINFO = dict({names_key}=...)`" if new else "write `CLASSES = (...)`"
    return Conventions(
        naming=f"metainfo=dict({names_key}={{}})" if new else "classes={}",
        names_key=names_key,
        counts_folders=dataset in _COUNTS_FOLDERS,
        plain_type=None if dataset in FOLDERS_OR_LIST and dataset not in _COUNTS_FOLDERS else plain_type,
        needs_names=validates_by_names and dataset in _COUNTS_NAMES and dataset.accepts("seg_map_suffix"),
        rejects_letters=dataset in ANY_XML,
        refuses_empty=dataset.accepts("serialize_data"),
        # A type's own names say nothing of the labels in a list of the user's.
        names_are_labels=_reads_as_published(dataset)
        and not (dataset in FOLDERS_OR_LIST and dataset.node["ann_file"].given and _keeps_own_names(dataset)),
        overlooked=(misplaced, advice) if is_misplaced else None,
    )
