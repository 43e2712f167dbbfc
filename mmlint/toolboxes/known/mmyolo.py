"""mmyolo: mmdet 3, with heads that keep their count in a module, and with batches of its own kind."""

from __future__ import annotations

from typing import Any, Iterator, Sequence

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Required, Shape
from mmlint.experiment.labels import Head, Sized, SizedSetting
from mmlint.experiment.sources.base import Source
from mmlint.experiment.sources.detection import CocoSource
from mmlint.records import replace
from mmlint.toolboxes.behaviour import heads
from mmlint.toolboxes.behaviour.changes import unchanged, why_unknown
from mmlint.toolboxes.behaviour.record import Behaviour, kin
from mmlint.toolboxes.known.mmdet import MMDET_3
from mmlint.toolboxes.reading.detection import DetectionOnMmengine
from mmlint.toolboxes.reading.detection_heads import SURPLUS_CRASH
from mmlint.toolboxes.reading.reader import Learning
from mmlint.toolboxes.reading.trained import Trained, in_doubt
from mmlint.toolboxes.script_flags import StockScripts

_HEADS = kin("YOLOv5Head")
_NO_LOSS_FOR_ONE_CLASS = Behaviour("YOLOv5Head YOLOv5InsHead", heads.LOSS_METHODS)
_TWO_ASSIGNERS = kin("YOLOv6Head")
_SCORES_FROM_ASSIGNER = kin("YOLOv6Head YOLOv8Head")
_ONE_HOT_ASSIGNERS = Behaviour("BatchTaskAlignedAssigner BatchATSSAssigner")
_BACKGROUND_ASSIGNER = Behaviour("BatchDynamicSoftLabelAssigner")
"""Its count is only the label of the background, for which any number beyond the classes does."""
_STRICT_LOSSES = Behaviour("CrossEntropyLoss VarifocalLoss")
_TAKES_A_TENSOR = Behaviour("YOLOv5DetDataPreprocessor")
_TAKES_A_LIST = Behaviour("PPYOLOEDetDataPreprocessor")
_TAKES_SAMPLES = Behaviour("DetDataPreprocessor")
_MIXES = Behaviour("mmyolo.Mosaic Mosaic9 YOLOv5MixUp YOLOXMixUp")
_KEEPS_TO_ITSELF = Behaviour("CocoDataset VOCDataset", "prepare_data __getitem__")
"""Unlike mmyolo's datasets, these do not put themselves into each sample."""
_DROPS_MASKLESS = kin("mmyolo.LoadAnnotations")

_COLLATE = "yolov5_collate"
_LOWER_CASE = Shape(
    "a dict with lower-case keys, such as `classes` and `palette`",
    lambda node: not node.is_dict or all(str(key).islower() for key in node.data),
)


class Yolo(DetectionOnMmengine):
    def read_task(self, trained: Trained) -> Learning:
        learning = super().read_task(trained)
        model, owner = trained.model, trained.model.part("bbox_head")
        if owner is None or owner not in _HEADS:
            return learning
        if trained.plain:
            self._expect_batches(self.preprocessor(model))
        spaces = [replace(space, heads=[self._head(model, owner, h) for h in space.heads]) for space in learning.spaces]
        plain = trained.plain and unchanged(owner, "predict_by_feat")
        return learning._replace(spaces=spaces, pipelines=None if plain else learning.pipelines)

    def read_run(self) -> None:
        super().read_run()
        if (
            self.invocation.calls("is_metainfo_lower")
            and self.catalog.definition("mmyolo.utils:is_metainfo_lower").stock
        ):
            for node in (self.config[f"{role}_dataloader"] for role in ("train", "val", "test")):
                while node["dataset"].given:
                    node = node["dataset"]
                self.expects(_LOWER_CASE, node["metainfo"])
        for source in self.train.sources if self.train else ():
            self._expect_mixing(source)

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        sources = super().read_dataset(dataset, common)
        return sources and [
            replace(source, mask_crashes={})
            if isinstance(source, CocoSource) and source.mask_loader in _DROPS_MASKLESS
            else source
            for source in sources
        ]

    def _head(self, model: Component, owner: Component, head: Head) -> Head:
        """The module has the count, and the head around it the loss."""
        if head.doubt or head.component.node.name != "head_module":
            return head
        head = replace(
            head,
            spare_labels=None if head.count == 1 and owner in _NO_LOSS_FOR_ONE_CLASS else 0,
            crash="IndexError or RuntimeError for the label {label}",
            surplus_crash=SURPLUS_CRASH if self.evaluates_on_coco() else None,
            sized_settings=list(self._assigner_counts(model, owner, head.count)),
        )
        return in_doubt(head, None if unchanged(owner, heads.LOSS_METHODS) else why_unknown(owner, heads.LOSS_METHODS))

    def _assigner_counts(self, model: Component, owner: Component, classes: int) -> Iterator[SizedSetting]:
        settings = model.node["train_cfg"]
        switch = settings["initial_epoch"].integer if owner in _TWO_ASSIGNERS else 0
        epochs, from_start = self.config["train_cfg"]["max_epochs"].integer, self.config["resume"].off
        used = {
            "initial_assigner": "in the first step" if switch and from_start else None,
            "assigner": "in the first step"
            if switch == 0
            else f"in epoch {switch + 1}, when this assigner takes over"
            if switch and epochs and epochs > switch
            else None,
        }
        strict = owner in _SCORES_FROM_ASSIGNER and owner.part("loss_cls") in _STRICT_LOSSES
        for name, when in used.items():
            part, count = model.beside(settings[name], "assigner"), settings[name]["num_classes"]
            if count.integer is None or not part.stock or (part in _BACKGROUND_ASSIGNER and count.data > classes):
                continue
            fails = when and strict and part in _ONE_HOT_ASSIGNERS
            crash = f"the targets and the scores differ in width: an error {when}" if fails else None
            yield SizedSetting(Sized.LOSS, part, count, count.data, crash)

    def _expect_batches(self, preprocessor: Component | None) -> None:
        """The fast preprocessors and the fast collate function work only with each other."""
        if self.train is None or preprocessor is None:
            return
        collate = self.train.loader.node["collate_fn"]
        kind, as_list = collate["type"], collate["use_ms_training"]
        if preprocessor in _TAKES_SAMPLES and kind.text == _COLLATE:
            shape = Shape(f"'YOLOv5DetDataPreprocessor', for the batches of `{_COLLATE}`", lambda node: False)
            self.expects(shape, preprocessor.node["type"])
        if preprocessor not in _TAKES_A_TENSOR and preprocessor not in _TAKES_A_LIST:
            return
        wants_list, why = preprocessor in _TAKES_A_LIST, f"for `{preprocessor.name}`"
        outcome = f"AssertionError, in `{preprocessor.name}`"
        self.expects(Shape(f"{_COLLATE!r}, {why}", lambda n: n.text not in ("pseudo_collate", "default_collate")), kind)
        if collate.unset:
            wanted = f"dict(type={_COLLATE!r}{', use_ms_training=True' * wants_list})"
            self.missing.append(Required(collate, outcome, f"set it to `{wanted}`"))
        elif kind.text == _COLLATE and wants_list and as_list.absent:
            self.missing.append(Required(as_list, outcome, "set it to True"))
        elif kind.text == _COLLATE and (wants_list or preprocessor["mean"].on or preprocessor["batch_augments"].off):
            self.expects(Shape(f"{wants_list}, {why}", lambda node: node.on is wants_list), as_list)

    def _expect_mixing(self, source: Source) -> None:
        """Without a cache, these transforms fetch and load further samples themselves."""
        for step in source.pipeline.own_steps:
            part = step.component
            if step.doubt:
                return
            if part not in _MIXES or not part["use_cached"].off or not part["prob"].on:
                continue
            if source.dataset in _KEEPS_TO_ITSELF:
                shape = Shape(f"one of mmyolo's datasets, from which `{part.name}` takes samples", lambda node: False)
                self.expects(shape, source.dataset.node["type"])
            if part["pre_transform"].off:
                help = "give it the steps that load an image and its labels, or set `use_cached=True`"
                self.missing.append(Required(part.node["pre_transform"], "KeyError: 'img'", help))


MMYOLO = replace(
    MMDET_3,
    name="mmyolo",
    scripts=StockScripts(),
    title="mmyolo",
    packages=("mmyolo",),
    reader=Yolo,
    model_keys=(),
    builds_on="mmdet",
    releases=None,
)
