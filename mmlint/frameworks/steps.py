"""Transforms that a toolbox's pipelines cannot do without. A name stands for every transform that contains it."""

from __future__ import annotations

from mmlint.experiment.expectations import NeededStep

LOAD_IMAGE = NeededStep(("LoadImageFromFile", "ImageFrom", "LoadBiomedical"), "the dataset gives only file names")
LOAD_LABELS = NeededStep(("LoadAnnotations", "Annotation"), "nothing else puts the labels into a sample")
NORMALIZE = NeededStep(
    ("Normalize", "ToFloat", "Rerange"), "nothing else makes the image a float", ("LoadImageFromFile", "to_float32")
)
FLIP = NeededStep(
    ("RandomFlip", "MultiScaleFlipAug"), "`Collect` reads `flip`; a probability of 0 will do", ("Collect", "meta_keys")
)
TO_TENSOR = NeededStep(("DefaultFormatBundle", "ImageToTensor", "Transpose"), "nothing else puts the channels first")
IMAGE_TO_TENSOR = TO_TENSOR._replace(names=("ImageToTensor", "Transpose"))
COLLECT = NeededStep(("Collect",), "it picks what the model gets")
TEST_AUGMENT = NeededStep(("MultiScaleFlipAug",), "at test time the model expects a list of views")
RESIZE = NeededStep(("Resize", "Scale"), "boxes are scaled back by its `scale_factor`")


def pack(name: str) -> NeededStep:
    return NeededStep((name, "Pack"), "it makes what the model gets")
