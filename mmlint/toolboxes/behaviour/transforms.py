"""Transforms. Those of the frameworks that have no record leave labels alone, and may do anything to the image."""

from __future__ import annotations

import functools
from typing import Callable, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.datasets.images.facts import Decoding
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import NeededStep
from mmlint.experiment.pipeline import Does, Harm, Order, Pipeline, SizeSet, Step
from mmlint.records import dataclass
from mmlint.toolboxes.behaviour import sizes
from mmlint.toolboxes.behaviour.changes import EVERYTHING, changes_in, framework_class, unchanged, why_unknown
from mmlint.toolboxes.behaviour.record import Behaviour, Records

SAMPLE_KEYS = frozenset(
    "img gt_label gt_semantic_seg gt_bboxes gt_labels gt_masks gt_bboxes_ignore proposals img_metas".split()
)

# What pipelines cannot do without. A name stands for every transform whose name contains it.
LOAD_IMAGE = NeededStep(("LoadImageFromFile", "ImageFrom", "LoadBiomedical"), "the dataset gives only file names")
LOAD_LABELS = NeededStep(("LoadAnnotations", "Annotation"), "nothing else puts the labels into a sample")
NORMALIZE = NeededStep(
    ("Normalize", "ToFloat", "Rerange"),
    "nothing else makes the image a float",
    ("LoadImageFromFile", "to_float32"),
    on_image=True,
)
_collected = functools.partial(NeededStep, unless=("Collect", "meta_keys"), before=Does.COLLECT)
FLIP = _collected(("RandomFlip", "MultiScaleFlipAug"), "`Collect` reads `flip`; a probability of 0 will do")
NORM_SETTINGS = _collected(("Normalize", "FormatBundle"), "`Collect` reads `img_norm_cfg`")
TO_TENSOR = NeededStep(
    ("DefaultFormatBundle", "ImageToTensor", "Transpose"), "nothing else puts the channels first", on_image=True
)
IMAGE_TO_TENSOR = TO_TENSOR._replace(names=("ImageToTensor", "Transpose"))
COLLECT = NeededStep(("Collect",), "it picks what the model gets")
TEST_AUGMENT = NeededStep(("MultiScaleFlipAug",), "at test time the model expects a list of views")
RESIZE = NeededStep(("Resize", "Scale"), "boxes are scaled back by its `scale_factor`")


def pack(name: str) -> NeededStep:
    return NeededStep((name, "Pack"), "it makes what the model gets")


@dataclass(frozen=True, eq=False)
class Transform(Behaviour):
    check: str = "the effect"
    does: Does | None = None
    order: Order = Order()
    size: Callable[[Component, SizeSet], SizeSet] = sizes.same
    keeps_channels: bool = True
    details: Callable[[Step], Step] = lambda step: step
    """Adds what depends on its arguments."""


@shared
def is_local(part: Component) -> bool:
    """It has no storage backend that could map its paths elsewhere."""
    backends = (part.node[name] for name in ("backend_args", "file_client_args"))
    return all(node.off or node.plain in ({"backend": "disk"}, {"backend": "local"}) for node in backends)


def _decoding(loader: Component, flag: str | None) -> Decoding | None:
    backend = loader["imdecode_backend"]
    name = "cv2" if backend.unset else backend.text
    return Decoding(name, flag) if name in ("cv2", "pillow", "tifffile") and is_local(loader) else None


def _image_loader(step: Step) -> Step:
    loader = step.component
    kind, backend = loader["color_type"], loader["imdecode_backend"]
    count = {"color": 3, "grayscale": 1}.get((kind.text or "").replace("_ignore_orientation", ""))
    channels: tuple[int | None, Node] | None = None
    if backend.text == "tifffile":  # it pays no heed to `color_type`
        channels = None, backend
    elif (count or kind.text == "unchanged") and not backend.unknown:
        channels = count, kind if kind.written else loader.node
    return step._replace(
        channels=channels, decoding=None if loader.node["ignore_empty"].on else _decoding(loader, kind.text)
    )


def _home(part: Component) -> str | None:
    base = part.info and framework_class(part.info)
    return base.package if base else None


def _label_loader(step: Step) -> Step:
    loader = step.component
    # Those of the mmengine generation that load boxes find no instances, and load nothing.
    strict = _home(loader) == "mmseg" or (_home(loader) == "mmdet" and loader.catalog.generation == 1)
    order = Order(packed=Harm.FAILS) if strict else Order()
    # Instance masks are made in the size of the image.
    if _home(loader) == "mmdet" and not strict and loader["with_mask"].on:
        order = Order(unloaded=Harm.FAILS)
    return step._replace(decoding=_decoding(loader, "unchanged"), order=order)


def _crop(step: Step) -> Step:
    """mmseg's looks for a crop that no class fills."""
    balanced = step.component.accepts("cat_max_ratio") and (step.component["cat_max_ratio"].number or 1) < 1
    return step._replace(order=_CROPS._replace(unlabelled=Harm.FAILS)) if balanced else step


def _by_pillow(step: Step) -> Step:
    takes_bytes_only = step.component["backend"].text == "pillow"
    return step._replace(order=step.order._replace(normalised=Harm.FAILS)) if takes_bytes_only else step


def _flip(step: Step) -> Step:
    flip = step.component
    chance = next((node for name in ("prob", "flip_prob", "flip_ratio") if (node := flip.node[name]).on), None)
    if chance is None:
        return step
    # mmcls 0.x flips to a view, of which torch makes no tensor.
    return step._replace(order=_ON_PIXELS._replace(leaves_view=flip.accepts("flip_prob"), chance=chance.number or 1))


def _resize(step: Step) -> Step:
    """mmcv 2 passes over a sample that has no image. mmdet's own class does not, nor do those on mmcv 1.x."""
    part = step.component
    inner = part["resize_type"].text
    resizer = part.beside(Node(None).defaulting_to({"type": inner}), "transform") if inner else part
    if part.catalog.generation == 2 and (_home(resizer) != "mmdet" or resizer.name != "Resize"):
        return step
    once = part.accepts("override") and part["override"].off
    return step._replace(order=_ON_PIXELS._replace(repeated=Harm.FAILS if once else Harm.NONE))


def _tensor(step: Step) -> Step:
    """The last mmdet 2.x and mmdet 3 permute a tensor as they do an array."""
    on_tensor = Harm.DOUBTFUL if _home(step.component) == "mmdet" else Harm.FAILS
    return _named_keys(step)._replace(order=_ON_PIXELS._replace(on_tensor=on_tensor, may_follow_collecting=True))


def _collect(step: Step) -> Step:
    """The `meta_keys` of a classifier's are optional."""
    part = step.component
    strict = _home(part) in ("mmseg", "mmdet") and part.node["meta_keys"].absent
    unloaded = Harm.FAILS if "img" in (part.node["keys"].list_of(str) or ()) else Harm.NONE
    return _named_keys(step)._replace(order=Order(unloaded, packed=Harm.FAILS if strict else Harm.DOUBTFUL))


def _named_keys(step: Step) -> Step:
    return step._replace(keys=step.component.node["keys"])


def _meta_keys(step: Step) -> Step:
    return step._replace(keys=step.component.node["meta_keys"], tolerant=True)


def _rotation(step: Step) -> Step:
    return step._replace(fills=step.component["seg_pad_val"]) if step.component["prob"].on else step


def _mixing(step: Step) -> Step:
    return step if step.component["prob"].data == 0 else step._replace(needs_wrapper="MultiImageMixDataset")


def _nesting(step: Step) -> Step:
    def flattened(node: Node) -> Sequence[Node]:
        return [inner for part in node.children() for inner in flattened(part)] if node.is_list else node.each()

    nodes = flattened(step.component.node["transforms"])
    return step._replace(inner=tuple(read_step(step.component.beside(node, "transform")) for node in nodes))


def _views(step: Step) -> Step:
    step = _nesting(step)._replace(always_runs_inner=True)
    if step.component.accepts("flip"):  # it decides for the flips inside
        flips = Order() if not step.component["flip"].on else _ON_PIXELS
        step = step._replace(inner=tuple(s._replace(order=flips) if s.name == "RandomFlip" else s for s in step.inner))
    keeps_channels = all(inner.keeps_channels for inner in step.inner)
    return step._replace(resize=functools.partial(sizes.of_views, step), keeps_channels=keeps_channels)


_ON_PIXELS = Order(Harm.FAILS, Harm.FAILS, Harm.FAILS)
_CROPS = _ON_PIXELS._replace(on_tensor=Harm.DOUBTFUL)
_RESHAPES = Order(Harm.DOUBTFUL, Harm.FAILS)
_PACKS = Order(Harm.FAILS, packed=Harm.FAILS)
_FORMATS = Order(may_follow_collecting=True)
_BUNDLES = _FORMATS._replace(unloaded=Harm.DOUBTFUL, on_tensor=Harm.FAILS, wraps=True)
_opaque = functools.partial(Transform, size=sizes.unknown, keeps_channels=False)

TRANSFORMS = Records(
    Transform("LoadImageFromFile", does=Does.LOAD_IMAGE, order=_ON_PIXELS, details=_image_loader),
    Transform("LoadAnnotations", does=Does.LOAD_LABELS, details=_label_loader),
    Transform("Resize", does=Does.RESIZE, order=_RESHAPES, size=sizes.resized, details=_resize),
    Transform("RandomResize", order=_RESHAPES, size=sizes.randomly_resized, details=_resize),
    Transform("RandomChoiceResize", order=_RESHAPES, size=sizes.unknown, details=_resize),
    Transform("ResizeEdge", order=_ON_PIXELS, size=sizes.edge_resized, details=_by_pillow),
    Transform("RandomCrop", order=_CROPS, size=sizes.cropped, details=_crop),
    Transform("CenterCrop", order=_CROPS, size=sizes.centre_cropped),
    Transform("RandomResizedCrop", order=_ON_PIXELS, size=sizes.cropped_and_resized, details=_by_pillow),
    Transform("Pad", does=Does.PAD, order=_ON_PIXELS, size=sizes.padded),
    Transform("RandomFlip", order=Order(Harm.DOUBTFUL, Harm.DOUBTFUL), details=_flip),
    Transform("RandomRotate", size=sizes.unknown, details=_rotation),
    Transform("RandomAffine", order=_ON_PIXELS, size=sizes.unknown),
    Transform("FilterAnnotations", order=Order(Harm.DOUBTFUL), size=sizes.unknown),
    Transform("Normalize", does=Does.NORMALISE, order=_ON_PIXELS),
    Transform("PhotoMetricDistortion YOLOXHSVRandomAug", order=_ON_PIXELS),
    Transform("ColorJitter RandomErasing", order=Order(packed=Harm.FAILS)),
    Transform("Lighting CLAHE AdjustGamma RandomCutOut GenerateEdge Rerange GaussianBlur RandAugment AutoAugment"),
    Transform("RandomGrayscale RGB2Gray", keeps_channels=False),
    Transform("ImageToTensor", does=Does.MAKE_TENSOR, details=_tensor),
    Transform("DefaultFormatBundle", does=Does.MAKE_TENSOR, order=_BUNDLES),
    Transform("ToTensor", order=_FORMATS, details=_named_keys),
    _opaque("ToDataContainer WrapFieldsToLists", order=_FORMATS),
    Transform("Collect", does=Does.COLLECT, details=_collect),
    Transform("PackInputs PackClsInputs PackMultiTaskInputs", does=Does.PACK, order=_PACKS),
    Transform("PackSegInputs", does=Does.PACK, order=_ON_PIXELS),
    Transform("PackDetInputs", does=Does.PACK, order=_ON_PIXELS, size=sizes.unknown, details=_meta_keys),
    # mmyolo's transforms of the same names fetch their own samples.
    _opaque("mmdet.Mosaic mmdet.MixUp mmdet.CopyPaste RandomMosaic", details=_mixing),
    _opaque("MultiScaleFlipAug", order=_ON_PIXELS, details=_views),
    _opaque(
        "RandomChoice RandomApply TestTimeAug RandomOrder Compose TransformBroadcaster KeyMapper", details=_nesting
    ),
)
NORMALISES = Behaviour("Normalize")
POINT_LOADER = Behaviour("LoadAnnotations3D")
POINT_MAPPING = Behaviour("PointSegClassMapping")


@shared
def read_step(part: Component) -> Step:
    base = part.info and framework_class(part.info)
    name = base.name if base and not part.stock else part.name
    if not unchanged(part):
        from mmlint.toolboxes.behaviour.label_edits import untouched_labels

        changes = changes_in(part.info, EVERYTHING) if part.info else ()
        edited = part.stock and changes
        doubt = why_unknown(part) if edited else f"`{part.name}` may change them"
        untouched = untouched_labels(changes[0]) if edited and len(changes) == 1 else frozenset()
        return Step(part, name, doubt, untouched_labels=untouched)
    record = TRANSFORMS.of(part)
    if record is None or not (part.stock or all(map(part.hands_on, part.node.data.keys() - {"type", "_scope_"}))):
        return Step(part, name)
    resize = functools.partial(record.size, part)
    return record.details(Step(part, name, None, record.does, record.order, resize, record.keeps_channels))


def make_pipeline(node: Node, own: Sequence[Step], outer: Sequence[Step]) -> Pipeline:
    return _pipeline(node, tuple(own), tuple(outer))


@shared
def _pipeline(node: Node, own: Sequence[Step], outer: Sequence[Step]) -> Pipeline:
    sized = (step.name for step in (*own, *outer) if not step.name.startswith(("Load", "PhotoMetric", "RandomFlip")))
    return Pipeline(node, own, outer, resizes_first="Resize" in next(sized, ""))
