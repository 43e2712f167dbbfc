"""Detectors."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, Sequence

from mmlint.config import Node
from mmlint.datasets.coco.facts import BoxFault, Coco
from mmlint.experiment.batches import BatchHandling, Normalisation
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import PipelineNeeds, Required, Shape
from mmlint.experiment.labels import DatasetClaim, LabelSpace
from mmlint.experiment.network import Network
from mmlint.experiment.pipeline import Does
from mmlint.experiment.scoring import Evaluation, Scoring
from mmlint.experiment.sources.base import DataPath, Role, Source
from mmlint.experiment.sources.detection import CocoSource, ImageFilter, VocSource
from mmlint.records import cached_property, replace
from mmlint.toolboxes.behaviour import datasets, heads, hooks, metrics, models, transforms
from mmlint.toolboxes.behaviour.changes import framework_class, unchanged, why_unknown
from mmlint.toolboxes.behaviour.detector_settings import detector_settings
from mmlint.toolboxes.behaviour.shapes import (
    DICT,
    START_METHOD,
    never,
)
from mmlint.toolboxes.reading.claims import claim_of, claim_of_names
from mmlint.toolboxes.reading.detection_heads import find_heads
from mmlint.toolboxes.reading.mmcv_run import MmcvReader
from mmlint.toolboxes.reading.mmengine_run import MmengineReader
from mmlint.toolboxes.reading.reader import Learning, Reader
from mmlint.toolboxes.reading.trained import Trained

_ON = Shape("True, as the model learns from it", lambda node: node.on)
_SCORED = _ON._replace(description="True, as the metric compares with it")
_VOC_FOLDERS = {"ann_subdir": "Annotations", "img_subdir": "JPEGImages"}
_READS_COCO = never("'CocoDataset', as its `ann_file` is a COCO file", help="use `CocoDataset`")
_PLAIN_COCO = _READS_COCO._replace(
    description="'CocoDataset', as its images have no `segm_file`", outcome="KeyError: 'segm_file' or 'segmentation'"
)
_BEFORE_COLLECT = never(
    "above `Collect`, as this model refuses the keys that it adds",
    outcome="TypeError: forward_train() got an unexpected keyword argument 'pad_shape'",
    help="move it above `Collect`",
)
_WITHOUT_MASKS = Shape(
    "None for a test with `--tta`",
    lambda node: node.unset,
    outcome="AssertionError: TTA of instance segmentation does not support now",
    help="leave out `--tta`",
)
_SKIPS_DUPLICATES = Shape(
    "one with `bypass_duplicate=True`, as the head's levels share their weights",
    lambda node: not node.on or not node["bypass_duplicate"].off,
    outcome="ValueError: some parameters appear in more than one parameter group",
    help="add `bypass_duplicate=True`",
)


class Detection(Reader):
    head_slots = ("bbox_head", "roi_head", "panoptic_head", "mask_head", "query_head", "detector")

    def read_task(self, trained: Trained) -> Learning:
        model = trained.model
        learning = Learning(self._spaces(trained), _mask_use(model))
        if not trained.plain:
            return learning._replace(scoring=self.complete(model, learning).scoring)
        base = model.info and framework_class(model.info)
        of_mmdet = base and base.package == "mmdet"  # others bring their own NMS
        if self.val and of_mmdet and self.toolbox.settings_in_model and unchanged(model, "__init__"):
            self.expectations.extend(detector_settings(model))
        for source in self.train.sources if self.train and learning.spaces else ():
            loader = source.pipeline.find(Does.LOAD_LABELS)
            if loader and not source.pipeline.doubt and not source.unread:
                self.expects(
                    _ON, loader.node["with_label"], *([loader.node["with_bbox"]] if _learns_boxes(model) else [])
                )
        learning = self.complete(model, learning)
        return learning if model.node["detector"].unset else learning._replace(pipelines=PipelineNeeds())

    @abstractmethod
    def complete(self, model: Component, learning: Learning) -> Learning:
        """Add the batches and the scoring."""

    @abstractmethod
    def evaluates_on_coco(self) -> bool: ...

    @abstractmethod
    def is_evaluated(self, dataset: Component, file: DataPath) -> bool:
        """The COCO evaluation reads this validation set's file."""

    @abstractmethod
    def panoptic_names(self, dataset: Component, kind: str) -> Node: ...

    def _spaces(self, trained: Trained) -> list[LabelSpace]:
        model = trained.model
        dataset = self.first_source and self.first_source.dataset
        panoptic = dataset if dataset and datasets.is_panoptic(dataset) else None
        checkers = (hook for hook in self.parts_from("hook") if hook in hooks.COMPARES_COUNTS)
        hook = None if panoptic else next(checkers, None)
        # A tracker's detector often learns fewer classes than its dataset names.
        nested = model.node["detector"].is_dict
        tracker = nested and model.stock and model not in models.SEMI_SUPERVISED
        detector = model.beside(model.node["detector"]) if nested else model
        found = find_heads(
            trained._replace(model=detector), enforced=hook is not None, coco_evaluation=self.evaluates_on_coco()
        )
        for part in found.unknown:
            self.skip_head(f"the count of `{part.name}` is unknown" if part.stock else why_unknown(part))
        train = None if tracker else self.main
        claim = self._panoptic_claim(panoptic, "thing") if panoptic else claim_of_names(train)
        stuff_claim = self._panoptic_claim(panoptic, "stuff") if panoptic else None
        stuff = LabelSpace(found.stuff, stuff_claim, None, noun="stuff class")
        if claim and stuff.settled and not panoptic:
            claim = replace(claim, count=claim.count - stuff.settled)
        if claim and (extra := self.toolbox.background_classes):
            claim = replace(claim, count=claim.count + extra, subject=f"{claim.subject} and the background")
            train = None  # its labels start at 1
        if not found.things and not found.unknown:
            self.skip_head(f"`{model.name}` has no head that counts the dataset's classes")
        elif claim is None:
            why = "a tracker's detector may learn a subset" if tracker else "its class names are unknown"
            self.skip("class counts against the dataset", why)
        return [space for space in (LabelSpace(found.things, claim, train, enforced_by=hook), stuff) if space.heads]

    def _panoptic_claim(self, dataset: Component, kind: str) -> DatasetClaim | None:
        names = self.names_in(self.panoptic_names(dataset, kind))
        return claim_of(names, dataset.name, f"{kind} class") if names and names.usable else None

    def source(
        self, dataset: Component, common: dict[str, Any], annotations: Node, prefix: Node, filter: ImageFilter | None
    ) -> Source | None:
        root, old = dataset["data_root"], self.toolbox.generation == 1
        file, folder = self.path(annotations, root), self.path(prefix, root)
        if not file or not folder or annotations.off or not dataset.hands_on("ann_file") or _renames_late(dataset):
            return None
        if dataset in datasets.XML:
            xml, images = (
                self.path(prefix, root, dataset[name].defaulting_to(usual).text or "\0")
                for name, usual in _VOC_FOLDERS.items()
            )
            if xml is None or images is None:
                return None
            dated = old and dataset in datasets.VOC
            return VocSource(
                **common, id_list=file, xml_folder=xml, image_folder=images, filter=filter, needs_year=dated
            )
        if dataset in datasets.OWN_FORMAT and self._coco_in(file):
            self.expects(_READS_COCO, dataset.node["type"])
        if old and common["role"] is Role.TRAIN and dataset in datasets.NEEDS_SEGM_FILES:
            content = self._coco_in(file)
            self.expects(_PLAIN_COCO, *([dataset.node["type"]] if content and not content.has_segm_files else []))
        if dataset not in datasets.COCO:
            return None
        loader = common["pipeline"].find(Does.LOAD_LABELS)
        crashes = dict(self.toolbox.mask_crashes)
        if loader and not loader["poly2mask"].on:
            crashes.pop(BoxFault.SHORT_FIRST_POLYGON, None)
        return CocoSource(
            **common,
            file=file,
            prefix=folder,
            filter=filter,
            mask_loader=loader if loader and loader["with_mask"].on else None,
            mask_crashes=crashes,
            parses_boxes=not old or common["role"] is Role.TRAIN,
            filters_before_parsing=old,
            evaluated=common["role"] is not Role.TRAIN and self.is_evaluated(dataset, file),
        )

    def _coco_in(self, file: DataPath) -> Coco | None:
        content = self.scanner.coco(file.path) if self.scanner and file.path.endswith(".json") else None
        return content if isinstance(content, Coco) and not content.missing_lists else None


def _renames_late(dataset: Component) -> bool:
    """Its labels were numbered by other names than those that it ends up with."""
    return any(found and found[1] for found in (dataset.assigned("CLASSES"), dataset.assigned("_metainfo", "classes")))


def _learns_boxes(model: Component) -> bool:
    return model.node["bbox_head"].given or model.node["roi_head"].given


def _mask_use(model: Component) -> Network:
    node = model.node
    slots = (node["roi_head"]["mask_head"], node["mask_head"], node["panoptic_head"])
    head = next((slot for slot in slots if not slot.unset), None)
    if head is None:
        return Network(boxes_only=model if model in models.BOXES_UNLESS_MASK_HEAD else None)
    needs_masks = head.given and model in models.DETECTOR and model not in models.MASKS_FROM_BOXES
    return Network(mask_head=head if needs_masks else None)


class DetectionOnMmcv(Detection, MmcvReader):
    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        annotations, prefix, drops = dataset["ann_file"], dataset["img_prefix"], dataset["filter_empty_gt"]
        filter = None if drops.unknown else ImageFilter(drops.on, 32)
        if common["role"] is not Role.TRAIN or dataset["test_mode"].on:
            filter = ImageFilter(False, 0)
        pairs = [(file, prefix[index] if prefix.is_list else prefix) for index, file in enumerate(annotations.each())]
        sources = [self.source(dataset, common, file, folder, filter) for file, folder in pairs]
        return [source for source in sources if source] if all(sources) else None

    def complete(self, model: Component, learning: Learning) -> Learning:
        self.expects(START_METHOD, self.config["mp_start_method"])
        for source in self.train.sources if self.train and model in models.ONE_STAGE else ():
            last = source.pipeline.steps[-2:]
            if [step.does for step in last] == [Does.COLLECT, Does.MAKE_TENSOR] and last[1].order.wraps:
                self.expects(_BEFORE_COLLECT, last[1].component.node)
        needs = self.toolbox.pipelines
        # For batches of several, the script swaps `ImageToTensor` for a step that makes up `img_norm_cfg`.
        sizes = (
            (self.val.loader.batch_size, self.config["data"][self.scored.value]["samples_per_gpu"]) if self.val else ()
        )
        if all(size.unset or size.integer == 1 for size in sizes):
            needs = needs._replace(
                steps={**needs.steps, Role.VAL: (*needs.steps.get(Role.VAL, ()), transforms.NORM_SETTINGS)}
            )
        return learning._replace(batches=BatchHandling(self.pipeline_normalisation()), pipelines=needs)

    def evaluates_on_coco(self) -> bool:
        if self.only_writes() and not self.invocation.flags.has("--format-only"):
            return False
        return self.val is not None and any(source.dataset in metrics.COCO_DATASET for source in self.val.sources)

    def is_evaluated(self, dataset: Component, file: DataPath) -> bool:
        return dataset in metrics.COCO_DATASET and not self.only_writes()

    def panoptic_names(self, dataset: Component, kind: str) -> Node:
        # With a list of its own, the user has edited the class or means something that mmlint cannot tell.
        return dataset.attribute(f"{kind.upper()}_CLASSES" if dataset.node["classes"].unset else "")


class DetectionOnMmengine(Detection, MmengineReader):
    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        settings = dataset["filter_cfg"]
        drops, min_size = settings["filter_empty_gt"], settings["min_size"]
        filter = None if drops.unknown or min_size.unknown else ImageFilter(drops.on, min_size.number or 0)
        if dataset["test_mode"].on:
            filter = ImageFilter(False, 0)
        prefix = dataset["data_prefix"]["sub_data_root" if dataset in datasets.ANY_XML else "img"]
        if prefix.absent and dataset not in datasets.ANY_XML:
            return None
        source = self.source(dataset, common, dataset["ann_file"], prefix, filter)
        return [source] if source else None

    def complete(self, model: Component, learning: Learning) -> Learning:
        preprocessor, normalisation = self.preprocessor(model), None
        self.expects(DICT, *([model.node["data_preprocessor"]] if _learns_boxes(model) else []))
        if preprocessor and preprocessor in models.DET_PREPROCESSOR:
            swaps = [preprocessor["bgr_to_rgb"], preprocessor["rgb_to_bgr"]]
            keeps_three = None if any(node.unknown for node in swaps) else any(node.on for node in swaps)
            normalisation = Normalisation(preprocessor["mean"], preprocessor["std"], False, keeps_three)
        head = model.part("bbox_head")
        shares = head and head in heads.SHARES_WEIGHTS and head["share_conv"].on and head["stacked_convs"].on
        if shares and self.part_at("optim_wrapper", "optimizer"):
            self.expects(_SKIPS_DUPLICATES, self.config["optim_wrapper"]["paramwise_cfg"])
        for source in self.val.sources if self.val and any(m in metrics.VOC for m in self.evaluators) else ():
            if (loader := source.pipeline.find(Does.LOAD_LABELS)) and not source.pipeline.doubt:
                self.expects(_SCORED, loader.node["with_bbox"], loader.node["with_label"])
        if self._merges_boxes():
            self.expects(_WITHOUT_MASKS, model.node["roi_head"]["mask_head"])
        for metric in self._coco_metrics if self.val else ():
            if metric["ann_file"].unset:
                self._require_ground_truth(metric)
        needs = self.toolbox.pipelines
        if not any(head.component in heads.READS_SCALE_FACTOR for space in learning.spaces for head in space.heads):
            needs = PipelineNeeds({Role.TRAIN: needs.steps[Role.TRAIN]})
        elif self.evaluates_on_coco():
            needs = needs._replace(keys=dict.fromkeys(needs.keys, ("img_id", "ori_shape", "img_shape", "scale_factor")))
        scoring = Scoring(evaluations=self._evaluations if self.val else ())
        return learning._replace(batches=BatchHandling(normalisation), scoring=scoring, pipelines=needs)

    def _merges_boxes(self) -> bool:
        if not (self.testing and self.invocation.flags.has("--tta")) or self.invocation.script:
            return False
        return self.config["tta_model"].absent or self.part_at("tta_model") in models.MERGES_BOXES

    def _require_ground_truth(self, metric: Component) -> None:
        """With no file of its own, the metric takes the annotations from the samples."""
        pack = self.val.sources[0].pipeline.find(Does.PACK) if self.val and self.val.sources else None
        keys = pack["meta_keys"].list_of(str) if pack else None
        if pack and keys and "instances" not in keys:
            help = f"set it to the val set's file, or add 'instances' to the `meta_keys` of `{pack.name}`"
            self.missing.append(Required(metric.node["ann_file"], "AssertionError: ground truth is required", help))

    @cached_property
    def _coco_metrics(self) -> list[Component]:
        return [metric for metric in self.evaluators if metric in metrics.COCO]

    @cached_property
    def _evaluations(self) -> list[Evaluation]:
        named = (metric for metric in self._coco_metrics if metric["ann_file"].on)
        return [
            Evaluation(metric, file, self.sources_seen_by(metric) if metric["format_only"].off else ())
            for metric in named
            if (file := self.path(metric["ann_file"]))
        ]

    def evaluates_on_coco(self) -> bool:
        return bool(self.val and self._coco_metrics)

    def is_evaluated(self, dataset: Component, file: DataPath) -> bool:
        scoring = [metric for metric in self._coco_metrics if metric["format_only"].off]
        named = (self.path(metric["ann_file"]) for metric in scoring if metric["ann_file"].on)
        return bool(scoring) and all(other.path == file.path for other in named if other)

    def panoptic_names(self, dataset: Component, kind: str) -> Node:
        key = f"{kind}_classes"
        return self.metainfo(dataset, key.upper() if self.toolbox.names_key.isupper() else key)
