"""Transforms and datasets."""

from __future__ import annotations

import math

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape
from mmlint.toolboxes.behaviour.arguments.record import Arguments, Expectations, each
from mmlint.toolboxes.behaviour.record import Behaviour
from mmlint.toolboxes.behaviour.shapes import (
    DICT,
    NUMBER,
    POSITIVE,
    TEXT,
    list_of_length,
    one_of,
    optional,
)

_SIZE = Shape("a number, or two", lambda node: node.list_of(int) is None or node.length == 2)
_BOTH_SIDES = _SIZE._replace(fits=lambda node: node.length not in (0, 1))
_PIXELS = Shape("in whole pixels", lambda node: not any(type(side.data) is float for side in node.each()))
_NO_LIST = Shape("a number or a tuple, to keep the ratio", lambda node: not isinstance(node.data, list))
_RESCALES = Behaviour("mmcv.Resize mmseg.Resize mmdet.Resize", "_resize_img")
_KEY_LIST = Shape("a list of keys", lambda node: node.text is None and not node.unset)
_EACH_ONCE = Shape("a list without repeats", lambda node: len(set(keys := node.list_of(str) or ())) == len(keys))
_FORMATS = (".json", ".yaml", ".yml", ".pkl", ".pickle")
_SERIALISED = Shape(
    "a .json, .yaml or .pkl file, for this type",
    lambda node: all(file.text.endswith(_FORMATS) for file in node.each() if file.text),
)
_ASCENDING = Shape("the least and then the most", lambda node: (node[0].number or 0) <= (node[1].number or math.inf))
_RANGE = optional(list_of_length(2, "the least and the most"))
_INTERPOLATION = one_of("nearest", "bilinear", "bicubic", "area", "lanczos", "box", "hamming")
_COLOURS = one_of("color", "grayscale", "unchanged", "color_ignore_orientation", "grayscale_ignore_orientation")


def _resize(part: Component) -> Expectations:
    if part.accepts("scale_factor") and part.node["scale_factor"].unset and part.node["scale"].unset:
        yield Expectation(part.node, Keys(("scale",)))
    # One that keeps the ratio takes only the largest and the smallest number.
    if part["keep_ratio"].off:
        yield from (Expectation(part.node[name], _SIZE) for name in ("scale", "img_scale"))
    if part["keep_ratio"].off and part["ratio_range"].unset and part.node["img_scale"].absent:
        yield from (Expectation(part.node[name], _PIXELS) for name in ("scale", "size"))
    if part["keep_ratio"].on and part.catalog.generation == 2 and part in _RESCALES:
        yield Expectation(part.node["scale"], _NO_LIST)
    if part["ratio_range"].given and part.node["img_scale"].list_of(int):
        yield Expectation(part.node["img_scale"], _SIZE)
        yield Expectation(part.node["ratio_range"], _ASCENDING)
    yield Expectation(part.node["ratio_range"], _RANGE)


def _normalize(part: Component) -> Expectations:
    mean = part.node["mean"].length
    same = Shape("as long as `mean`", lambda std: std.length in (1, None, mean) or mean in (1, None))
    yield Expectation(part.node["std"], same)


def _random_resize(part: Component) -> Expectations:
    scale = part.node["scale"]
    sizes = Shape("a tuple, or a list of tuples", lambda node: type(node.data) is tuple or type(node[0].data) is tuple)
    yield Expectation(scale, sizes)
    if type(scale.data) is tuple and scale.list_of(int):
        yield Expectation(scale, _SIZE)
        yield Expectation(part.node, Keys(("ratio_range",)))
        yield Expectation(part.node["ratio_range"], list_of_length(2, "the least and the most"))
        yield Expectation(part.node["ratio_range"], _ASCENDING)


def _colours(loader: Component) -> Expectations:
    if loader["color_type"].text and loader["imdecode_backend"].text == "cv2":
        yield Expectation(loader.node["color_type"], _COLOURS)


def _prefixes(dataset: Component) -> Expectations:
    if dataset.node["data_root"].on and dataset.node["data_prefix"].is_dict:
        yield from (Expectation(prefix, TEXT) for prefix in dataset.node["data_prefix"].children())


def _coco(dataset: Component) -> Expectations:
    yield Expectation(dataset.node["ann_file"], Shape("a path", lambda node: not node.off))
    if dataset.accepts("filter_cfg") and dataset["test_mode"].off:
        yield Expectation(dataset.node["filter_cfg"]["min_size"], NUMBER)


def _mask_folders(dataset: Component) -> Expectations:
    if any(step["type"].text == "LoadAnnotations" for step in dataset.node["pipeline"].each()):
        yield Expectation(dataset.node["data_prefix"], Keys(("img_path", "seg_map_path")))


def _folder(dataset: Component) -> Expectations:
    if dataset.accepts("metainfo"):
        yield Expectation(dataset.node["data_prefix"], Shape("a folder, or ''", lambda node: not node.unset))
    else:
        yield Expectation(dataset.node["data_prefix"], TEXT)
        yield Expectation(dataset.node["ann_file"], optional(TEXT))


RECORDS = (
    Arguments("LoadImageFromFile", relate=_colours),
    Arguments("Resize", expect=_resize),
    Arguments("RandomResize", relate=_random_resize),
    Arguments("Resize", expect=each(size=_SIZE)),
    Arguments("RandomCrop CenterCrop Pad", expect=each(crop_size=_BOTH_SIDES, size=_BOTH_SIDES)),
    Arguments("mmpretrain.RandomResizedCrop", expect=each(scale=_PIXELS)),
    Arguments("mmcls.RandomResizedCrop", expect=each(size=_PIXELS)),
    Arguments("mmseg.RandomCrop", expect=each(cat_max_ratio=NUMBER)),
    Arguments(
        "mmcv.Resize mmcls.Resize ResizeEdge RandomResizedCrop",
        expect=each(interpolation=_INTERPOLATION, backend=optional(one_of("cv2", "pillow"))),
    ),
    Arguments("Normalize", expect=_normalize),
    Arguments("RepeatDataset", expect=each(times=POSITIVE)),
    Arguments(
        "mmcls.CustomDataset mmpretrain.CustomDataset", defines="load_annotations load_data_list", expect=_folder
    ),
    Arguments("CocoDataset", defines="load_data_list", expect=each(data_prefix=Keys(("img",)))),
    Arguments("BaseSegDataset", defines="load_data_list", expect=_mask_folders),
    Arguments(
        "CustomDataset BaseSegDataset CocoDataset XMLDataset",
        family=True,
        relate=each(data_root=optional(TEXT), metainfo=optional(DICT)),
    ),
    Arguments("BaseSegDataset CocoDataset", defines="_join_prefix", relate=_prefixes),
    Arguments("CocoDataset", relate=_coco),
    Arguments("mmdet.CustomDataset BaseDetDataset", relate=each(ann_file=_SERIALISED)),
    Arguments("ToTensor ImageToTensor mmcls.Collect mmseg.Collect mmdet.Collect", relate=each(keys=_KEY_LIST)),
    Arguments("ImageToTensor", relate=each(keys=_EACH_ONCE)),
)
