"""mmdet 2.x and 3.x, and the toolboxes that build on them."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, ClassVar, Mapping, Sequence

from mmlint.config import Node
from mmlint.datasets.coco.facts import BoxFault
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import DICT, DICTS, START_METHOD, Required, Shape, one_of
from mmlint.experiment.labels import DatasetClaim, LabelSpace
from mmlint.experiment.run import Evaluation, Normalisation, SyncBn
from mmlint.experiment.shapes import detector_settings
from mmlint.experiment.sources.base import Role, Source
from mmlint.experiment.sources.detection import CocoSource, ImageFilter, VocSource
from mmlint.frameworks import steps
from mmlint.frameworks.adapter import Adapter
from mmlint.frameworks.claims import claim_of, claim_of_names
from mmlint.frameworks.detection_heads import find_heads
from mmlint.frameworks.mmcv_run import MmcvAdapter
from mmlint.frameworks.mmengine_run import MmengineAdapter

_READING = (
    *("parse_data_info", "_parse_ann_info", "_parse_instance_info", "get_ann_info", "filter_data", "_filter_imgs"),
    *("__getitem__", "prepare_data", "prepare_train_img", "pre_pipeline", "get_data_info"),
)
_ON = Shape("True, as the model learns from it", lambda node: node.on)
_OFF = Shape("False in a training set", lambda node: node.off)


class Detection(Adapter):
    mask_crashes: ClassVar[Mapping[BoxFault, str]]

    def add_task(self, model: Component) -> None:
        run = self.experiment
        self._add_spaces(model)
        self.add_batch_handling(model)
        if run.val and model.stock and model.info and model.info.package == "mmdet":  # others bring their own NMS
            run.expectations.extend(detector_settings(model))
        for source in run.train.sources if run.train and run.heads else ():
            if (
                not source.pipeline.foreign
                and not source.unread
                and (loader := source.pipeline.find("LoadAnnotations"))
            ):
                self.expects(
                    _ON, loader.node["with_label"], *([loader.node["with_bbox"]] if self.learns_boxes(model) else [])
                )
        for source in run.sources(CocoSource):
            own_file = all(evaluation.file.path == source.file.path for evaluation in run.evaluations)
            source.evaluated = source.role is Role.VAL and self.evaluates_on_coco() and own_file

    def _add_spaces(self, model: Component) -> None:
        run = self.experiment
        dataset = run.train.sources[0].dataset if run.train and run.train.sources else None
        panoptic = dataset is not None and (dataset.is_a("CocoPanopticDataset") or "Panoptic" in dataset.name)
        hooks = (built.component for built in run.built if built.component.is_stock("NumClassCheckHook"))
        hook = None if panoptic else next(hooks, None)
        # A tracker's detector often learns fewer classes than its dataset names.
        nested = model.node["detector"].is_dict
        tracker = nested and not model.is_a("SemiBaseDetector")
        detector = model.beside(model.node["detector"]) if nested else model
        found = find_heads(detector, enforced=hook is not None, coco_evaluation=self.evaluates_on_coco())
        for part in found.unknown:
            why = f"the count of `{part.name}` is unknown" if part.stock else self.why_unknown(part)
            self.skip("class counts", why)
        train = None if tracker else run.train
        things = LabelSpace(found.things, claim_of_names(train), train, enforced_by=hook)
        stuff = LabelSpace(found.stuff, None, None, noun="stuff class")
        if dataset and panoptic:
            things.dataset, stuff.dataset = (
                self._panoptic_claim(dataset, "thing"),
                self._panoptic_claim(dataset, "stuff"),
            )
        elif things.dataset and stuff.settled:
            things.dataset.count -= stuff.settled
        if not found.things and not found.unknown:
            self.skip("class counts", f"`{model.name}` has no head that counts the dataset's classes")
        elif things.dataset is None:
            why = "a tracker's detector may learn a subset" if tracker else "its class names are unknown"
            self.skip("class counts against the dataset", why)
        run.spaces.extend(space for space in (things, stuff) if space.heads)

    def _panoptic_claim(self, dataset: Component, kind: str) -> DatasetClaim | None:
        names = self.names_in(self.panoptic_names(dataset, kind))
        return claim_of(names, dataset.name, f"{kind} class") if names and names.usable else None

    @staticmethod
    def learns_boxes(model: Component) -> bool:
        return model.node["bbox_head"].given or model.node["roi_head"].given

    @abstractmethod
    def add_batch_handling(self, model: Component) -> None: ...

    @abstractmethod
    def evaluates_on_coco(self) -> bool: ...

    @abstractmethod
    def panoptic_names(self, dataset: Component, kind: str) -> Node: ...

    def source(
        self, dataset: Component, common: dict[str, Any], annotations: Node, prefix: Node, filter: ImageFilter | None
    ) -> Source | None:
        root = dataset["data_root"]
        file, folder = self.path(annotations, root), self.path(prefix, root)
        reader = dataset.definer("load_annotations" if self.generation == 1 else "load_data_list")
        if (
            not file
            or not folder
            or annotations.off
            or not dataset.keeps(*_READING)
            or not dataset.hands_on("ann_file")
        ):
            return None
        if not all(
            dataset.definer(method) in (None, reader, "CustomDataset", "BaseDataset") for method in _READING[:6]
        ):
            return None
        if reader == "XMLDataset":
            xml, images = (self.path(prefix, root, dataset[name].text or "\0") for name in ("ann_subdir", "img_subdir"))
            return (
                VocSource(
                    **common,
                    id_list=file,
                    xml_folder=xml,
                    image_folder=images,
                    filter=filter,
                    needs_year=self.generation == 1 and dataset.is_a("VOCDataset"),
                )
                if xml and images
                else None
            )
        if reader != "CocoDataset":
            return None
        loader = common["pipeline"].find("LoadAnnotations")
        crashes = dict(self.mask_crashes)
        if loader and not loader["poly2mask"].on:
            crashes.pop(BoxFault.SHORT_FIRST_POLYGON, None)
        return CocoSource(
            **common,
            file=file,
            prefix=folder,
            filter=filter,
            mask_loader=loader if loader and loader["with_mask"].on else None,
            mask_crashes=crashes,
            parses_boxes=self.generation == 2 or common["role"] is Role.TRAIN,
            filters_before_parsing=self.generation == 1,
        )


class Mmdet2(Detection, MmcvAdapter):
    name, title = "mmdet-2", "mmdet 2.x"
    sync_bn = SyncBn.CRASHES
    persistent_workers = False
    fills_batches = True
    hook_list = Shape("a list of dicts", lambda node: node.off or (isinstance(node.data, list) and DICTS.fits(node)))
    mask_crashes: ClassVar[Mapping[BoxFault, str]] = {
        BoxFault.NO_SEGMENTATION: "TypeError: 'NoneType' object is not subscriptable",
        BoxFault.EMPTY_SEGMENTATION: "IndexError: list index out of range",
        BoxFault.MALFORMED_SEGMENTATION: "TypeError, in `LoadAnnotations`",
        BoxFault.BAD_RLE: "KeyError, in `LoadAnnotations`",
        BoxFault.SHORT_FIRST_POLYGON: "TypeError: Argument 'bb' has incorrect type",
    }
    needed_steps = {
        Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.TO_TENSOR, steps.COLLECT, steps.FLIP),
        Role.VAL: (steps.LOAD_IMAGE, steps.TEST_AUGMENT, steps.TO_TENSOR, steps.COLLECT),
    }
    needed_keys = {
        (Role.TRAIN, "Collect"): ("img", "gt_bboxes", "gt_labels"),
        (Role.VAL, "Collect"): ("img",),
        (Role.VAL, "ImageToTensor"): ("img",),
    }
    required_data = ("train", "val", "test")

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        annotations, prefix, drops = dataset["ann_file"], dataset["img_prefix"], dataset["filter_empty_gt"]
        filter = None if drops.unknown else ImageFilter(drops.on, 32)
        if common["role"] is Role.VAL or dataset["test_mode"].on:
            filter = ImageFilter(False, 0)
        pairs = [(file, prefix[index] if prefix.is_list else prefix) for index, file in enumerate(annotations.each())]
        sources = [self.source(dataset, common, file, folder, filter) for file, folder in pairs]
        return [source for source in sources if source] if sources and all(sources) else None

    def add_batch_handling(self, model: Component) -> None:
        run = self.experiment
        run.normalisation = self.pipeline_normalisation()
        self.expects(START_METHOD, self.config["mp_start_method"])
        self.expects(
            _OFF,
            *(
                source.dataset.node["test_mode"]
                for source in (run.train.sources if run.train else ())
                if not source.unread
            ),
        )
        readers = {source.dataset.definer("evaluate") for source in run.val.sources} if run.val else set()
        if readers == {"CocoDataset"}:
            self.expects(one_of("bbox", "segm", "proposal", "proposal_fast"), *run.metrics)
        elif readers == {"VOCDataset"}:
            self.expects(one_of("mAP", "recall"), *run.metrics)

    def evaluates_on_coco(self) -> bool:
        val = self.experiment.val
        return val is not None and any(source.dataset.definer("evaluate") == "CocoDataset" for source in val.sources)

    def panoptic_names(self, dataset: Component, kind: str) -> Node:
        # With a list of its own, the user has edited the class or means something that mmlint cannot tell.
        return dataset.attribute(f"{kind.upper()}_CLASSES" if dataset.node["classes"].unset else "")


class Mmdet3(Detection, MmengineAdapter):
    name, title = "mmdet-3", "mmdet 3.x"
    mask_crashes: ClassVar[Mapping[BoxFault, str]] = {
        BoxFault.NO_SEGMENTATION: "KeyError: 'mask'",
        BoxFault.EMPTY_SEGMENTATION: "KeyError: 'mask'",
        BoxFault.CROWD_WITHOUT_SEGMENTATION: "KeyError: 'mask'",
    }
    needed_steps = {
        Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.pack("PackDetInputs")),
        Role.VAL: (steps.LOAD_IMAGE, steps.pack("PackDetInputs"), steps.RESIZE),
    }
    needed_keys: Mapping[tuple[Role, str], Sequence[str]] = {(Role.VAL, "PackDetInputs"): ("scale_factor",)}

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        settings = dataset["filter_cfg"]
        drops, min_size = settings["filter_empty_gt"], settings["min_size"]
        filter = None if drops.unknown or min_size.unknown else ImageFilter(drops.on, min_size.number or 0)
        if dataset["test_mode"].on:
            filter = ImageFilter(False, 0)
        prefix = dataset["data_prefix"]["sub_data_root" if dataset.is_a("XMLDataset") else "img"]
        if prefix.absent and not dataset.is_a("XMLDataset"):
            return None
        source = self.source(dataset, common, dataset["ann_file"], prefix, filter)
        return [source] if source else None

    def add_batch_handling(self, model: Component) -> None:
        run, preprocessor = self.experiment, self.preprocessor(model)
        self.expects(DICT, *([model.node["data_preprocessor"]] if self.learns_boxes(model) else []))
        if preprocessor and preprocessor.is_stock("DetDataPreprocessor"):
            run.normalisation = Normalisation(preprocessor["mean"], preprocessor["std"], broadcasts=True)
        for metric in self._coco_metrics():
            self.needed_keys = {(Role.VAL, "PackDetInputs"): ("img_id", "ori_shape", "img_shape", "scale_factor")}
            if metric["ann_file"].on and (file := self.path(metric["ann_file"])):
                run.evaluations.append(Evaluation(metric, file))
            elif metric["ann_file"].unset and metric["format_only"].off:
                self._require_ground_truth(metric)
        if not any(head.component.is_a("BBoxHead", "AnchorHead", "AnchorFreeHead", "YOLOXHead") for head in run.heads):
            # Other heads scale their predictions back without `scale_factor`.
            self.needed_keys, self.needed_steps = {}, {Role.TRAIN: self.needed_steps[Role.TRAIN]}

    def _require_ground_truth(self, metric: Component) -> None:
        """With no file of its own, the metric takes the annotations from the samples."""
        val = self.experiment.val
        pack = val.sources[0].pipeline.find("PackDetInputs") if val and val.sources else None
        keys = pack["meta_keys"].list_of(str) if pack else None
        if keys and "instances" not in keys:
            help = "set it to the val set's file, or add 'instances' to the `meta_keys` of `PackDetInputs`"
            self.experiment.required.append(
                Required(metric.node["ann_file"], "AssertionError: ground truth is required", help)
            )

    def _coco_metrics(self) -> list[Component]:
        return [metric for metric in self.evaluators() if metric.is_stock("CocoMetric")] if self.experiment.val else []

    def evaluates_on_coco(self) -> bool:
        return bool(self._coco_metrics())

    def panoptic_names(self, dataset: Component, kind: str) -> Node:
        return self.metainfo(dataset, f"{kind}_classes")


class Mmyolo(Mmdet3):
    name, title = "mmyolo", "mmyolo"


class Mmrotate0(Mmdet2):
    name, title = "mmrotate-0", "mmrotate 0.x"


class Mmrotate1(Mmdet3):
    name, title = "mmrotate-1", "mmrotate 1.x"
