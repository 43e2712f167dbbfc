"""mmcls 0.x and mmpretrain 1.x."""

from __future__ import annotations

import os
from abc import abstractmethod
from typing import Any, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import COUNTS, Keys, Required, Shape, one_of
from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting, is_softmax
from mmlint.experiment.run import Mixing, Normalisation, OneHot, SyncBn, TopK
from mmlint.experiment.sources.base import ClassNames, DataPath, Naming, Role, Source
from mmlint.experiment.sources.classification import FolderSource, LabelFileSource, ListSource
from mmlint.frameworks import steps
from mmlint.frameworks.adapter import Adapter
from mmlint.frameworks.backbones import RESNETS
from mmlint.frameworks.claims import HEAD_METHODS, WEIGHT_CRASH, claim_of_names, claim_of_samples
from mmlint.frameworks.mmcv_run import MmcvAdapter
from mmlint.frameworks.mmengine_run import MmengineAdapter
from mmlint.frameworks.norms import pooled_in_classifier

_EVALUATION_KEYS = tuple(
    """metric metric_options indices interval start by_epoch save_best rule test_fn greater_keys less_keys out_dir
    file_client_args broadcast_bn_buffer tmpdir gpu_collect""".split()
)
_SHAPES_DIFFER = "RuntimeError: the sizes of labels and scores must match"
_ONE_HOT_CRASH = "RuntimeError, at the first one-hot batch; on a GPU, too few classes give a device-side assert"


class Classification(Adapter):
    def add_task(self, model: Component) -> None:
        run, head = self.experiment, model.part("head")
        if head is None or not model.is_a("ImageClassifier", "ImageToImageRetriever"):
            self.skip("class counts", f"`{model.name}` is not a plain classifier")
            return
        run.pooled_norms.extend(
            pooled_in_classifier(model, run.train.sources[0] if run.train and run.train.sources else None)
        )
        self.add_batch_handling(model)
        for source in run.sources(Source):
            self.expects(
                Shape("True, as a classifier needs labels", lambda node: node.on), source.dataset.node["with_label"]
            )
        backbone = model.part("backbone")
        if (
            backbone
            and backbone.is_stock(*RESNETS, "MobileNetV2")
            and head.is_stock("LinearClsHead")
            and model.node["neck"].unset
        ):
            help = "add `neck=dict(type='GlobalAveragePooling')`"
            run.required.append(
                Required(model.node["neck"], "RuntimeError: mat1 and mat2 shapes cannot be multiplied", help)
            )
        if head.is_stock("MultiTaskHead"):
            for node in head.node["task_heads"].children():
                self._add_space(model, head.beside(node), node.name, head)
        else:
            self._add_space(model, head)

    @abstractmethod
    def add_batch_handling(self, model: Component) -> None:
        """Add what is done to a batch before the backbone: mixing, one-hot labels, normalisation."""

    @abstractmethod
    def evaluated_top_k(self, task: str | None) -> list[Node]: ...

    def expand(self, path: str) -> str:
        return os.path.expanduser(path)

    def _add_space(
        self, model: Component, part: Component, task: str | None = None, common: Component | None = None
    ) -> None:
        run = self.experiment
        head = self._head(model, part, common)
        if head is None:
            return
        space = LabelSpace([head], None, run.train, task)
        space.dataset = (None if task else claim_of_names(run.train)) or claim_of_samples(space, run.val)
        run.spaces.append(space)
        if space.dataset is None and space.labels is None:
            self.skip("class counts against the dataset", "its classes are unknown")
        if part["cal_acc"].on:
            run.top_ks.append(TopK(part["topk"], head, "the first training step"))
        if run.val:
            run.top_ks.extend(TopK(node, head, "the first validation") for node in self.evaluated_top_k(task))
        self.expects(COUNTS, *(top_k.node for top_k in run.top_ks))
        if run.one_hot:
            counts = [run.one_hot.width] if run.one_hot.width else [part["num_classes"] for part in self._augments()]
            for count in counts:
                if count.integer is not None and count.parent:
                    owner = model.beside(count.parent, "batch_augment")
                    head.sized_settings.append(SizedSetting(Sized.AUGMENT, owner, count, count.integer, _ONE_HOT_CRASH))

    def _single_labels(self) -> bool:
        sources = self.experiment.train.sources if self.experiment.train else []
        return bool(sources) and all(source.one_label_each and not source.relabelled for source in sources)

    def _augments(self) -> Sequence[Component]:
        """Those whose count is used. The first also lends its count to the batches that are left unmixed."""
        augments = self.experiment.mixing.augments if self.experiment.mixing else ()
        leftover = sum(part["prob"].number or 0 for part in augments) < 1
        return [
            part for part in augments if part.stock and (part["prob"].data != 0 or (leftover and part is augments[0]))
        ]

    def _head(self, model: Component, part: Component, common: Component | None) -> Head | None:
        def setting(name: str) -> Node:
            return common.node[name] if common and part.node[name].absent and common.node[name].given else part[name]

        owner, count = part, setting("num_classes")
        if (
            part.is_stock("ClsHead", "MultiLabelClsHead")
            and (backbone := model.part("backbone"))
            and model.node["neck"].unset
        ):
            owner, count = backbone, backbone["num_classes"]
        if not part.keeps(*HEAD_METHODS) or not owner.hands_on("num_classes"):
            self.skip("class counts", self.why_unknown(owner if part.stock else part))
            return None
        if count.integer is None or (owner is not part and count.integer < 1):
            self.skip("class counts", f"`{count.path}` is unknown")
            return None
        head = Head(owner, count, count.integer)
        if setting("loss").is_dict:
            loss = part.beside(setting("loss"))
            head.losses.append(loss)
            head.sized_settings.extend(_sized_settings_of(loss))
            # torch's own cross-entropy skips the label -100.
            if is_softmax(loss) and loss["use_soft"].off and self.experiment.indexed_labels:
                head.skipped_label = -100
            if not loss.stock:
                head.spare_labels = None
        return head


def _sized_settings_of(loss: Component) -> list[SizedSetting]:
    settings = []
    if loss.is_stock("LabelSmoothLoss", "SeesawLoss") and (count := loss["num_classes"].integer) is not None:
        crash = "AssertionError: num_classes should equal to cls_score.shape[1]"
        settings.append(SizedSetting(Sized.LOSS, loss, loss["num_classes"], count, crash))
    if loss.is_stock("CrossEntropyLoss", "LabelSmoothLoss"):
        softmax = loss.name == "CrossEntropyLoss" and loss["use_sigmoid"].off and loss["use_soft"].off
        for name in ("class_weight", "pos_weight") if loss["use_sigmoid"].on else ("class_weight",):
            size = loss.node[name].length
            # Outside torch's own cross-entropy, one weight is broadcast over all classes.
            if size is not None and (softmax or size != 1):
                settings.append(
                    SizedSetting(Sized.WEIGHTS, loss, loss[name], size, WEIGHT_CRASH if softmax else _SHAPES_DIFFER)
                )
    return settings


def _custom_dataset(
    dataset: Component, common: dict[str, Any], annotations: DataPath | None, prefix: DataPath | None
) -> list[Source] | None:
    if prefix is None or not dataset.keeps(
        "_find_samples", "is_valid_file", "__getitem__", "prepare_data", "get_data_info"
    ):
        return None
    if annotations:
        return [ListSource(**common, file=annotations, prefix=prefix)]
    extensions = dataset.attribute("IMG_EXTENSIONS") if dataset.node["extensions"].absent else dataset["extensions"]
    if not extensions.unset and extensions.list_of(str) is None:
        return None
    return [FolderSource(**common, folder=prefix, extensions=extensions.list_of(str))]


class Mmcls0(Classification, MmcvAdapter):
    name, title = "mmcls-0", "mmcls 0.x"
    sync_bn = SyncBn.CRASHES
    stacks_images = True
    needed_steps = dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.IMAGE_TO_TENSOR, steps.COLLECT, steps.NORMALIZE))
    needed_keys = {
        (Role.TRAIN, "Collect"): ("img", "gt_label"),
        (Role.VAL, "Collect"): ("img",),
        **{(role, "ImageToTensor"): ("img",) for role in Role},
    }

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        if dataset.definer("load_annotations") != "CustomDataset" or not dataset.hands_on("ann_file"):
            return None
        annotations = dataset["ann_file"]
        file = None if annotations.unset else self.path(annotations)
        return (
            _custom_dataset(dataset, common, file, self.path(dataset["data_prefix"]))
            if file or annotations.unset
            else None
        )

    def add_batch_handling(self, model: Component) -> None:
        run, node = self.experiment, model.node["train_cfg"]["augments"]
        if node.given:
            augments = [model.beside(entry, "batch_augment") for entry in node.each()]
            for augment in augments:
                self.builds(augment)
            run.mixing, run.one_hot = Mixing(node, augments, [augment["prob"] for augment in augments]), OneHot(node)
        elif node.unknown:
            self.skip("Mixup and CutMix", f"`{node.path}` is unknown")
        run.indexed_labels = node.unset and self._single_labels()
        run.normalisation = self.pipeline_normalisation()

    def evaluated_top_k(self, task: str | None) -> list[Node]:
        evaluation, val = self.config["evaluation"], self.experiment.val
        if val is None or not all(source.dataset.definer("evaluate") == "BaseDataset" for source in val.sources):
            return []
        metrics = evaluation["metric"].defaulting_to("accuracy").each()
        top_k = evaluation["metric_options"]["topk"].defaulting_to((1, 5))
        self.expects(Keys(allowed=_EVALUATION_KEYS), evaluation)
        self.expects(one_of("accuracy", "precision", "recall", "f1_score", "support"), *metrics)
        if any(metric.text == "accuracy" for metric in metrics):
            self.expects(Shape("a whole number or a tuple", lambda node: not isinstance(node.data, list)), top_k)
        return [top_k] if any(metric.text == "accuracy" for metric in metrics) else []


class Mmpretrain1(Classification, MmengineAdapter):
    name, title = "mmpretrain-1", "{package} 1.x"
    persistent_workers = stacks_images = True  # set by the package's tools/train.py
    needed_steps = dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.pack("PackInputs")))

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if dataset.info and dataset["metainfo"]["classes"].absent and not dataset.node["classes"].unset:
            return (self.names_in(dataset["classes"]) if dataset.hands_on("classes") else None), False
        return super().class_names(dataset)

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        root, annotations, prefix = dataset["data_root"], dataset["ann_file"], dataset["data_prefix"]
        if not all(dataset.hands_on(name) for name in ("data_root", "ann_file")):
            return None
        prefix = prefix["img_path"] if prefix.is_dict else prefix
        file, folder = self.path(annotations, root), self.path(prefix, root)
        reader = dataset.definer("load_data_list")
        if file is None or folder is None:
            return None
        if reader == "CustomDataset" and dataset.node["with_label"].defaulting_to(True).on:
            split = dataset["split"].text if dataset.is_a("ImageNet", "ImageNet21k") else None
            if split and prefix.off:
                folder = folder._replace(path=os.path.join(folder.path, split))
            if split and annotations.off and os.path.isfile(listed := os.path.join(file.path, "meta", f"{split}.txt")):
                return _custom_dataset(dataset, common, DataPath(listed, dataset["split"], root), folder)
            return (
                _custom_dataset(dataset, common, file if annotations.on else None, folder) if split != "test" else None
            )
        multi_label = reader == "BaseDataset" and dataset.is_a("MultiLabelDataset")
        if (
            (multi_label or reader == "MultiTaskDataset")
            and file.path.endswith(".json")
            and dataset.keeps("parse_data_info")
        ):
            # MultiTaskDataset accepts `data_prefix` but never applies it.
            base = folder if multi_label else self.path(root)
            return [
                self._with_own_names(
                    LabelFileSource(**common, file=file, prefix=base or folder, needs_metainfo=multi_label)
                )
            ]
        return None

    @staticmethod
    def _with_own_names(source: LabelFileSource) -> Source:
        if source.nameless and source.content and source.content.classes:
            source.names, source.nameless = (
                ClassNames(source.content.classes, Naming.IN_ANNOTATIONS, source.file.node),
                False,
            )
        return source

    def add_batch_handling(self, model: Component) -> None:
        run, own = self.experiment, model.node["data_preprocessor"]
        node = self.config["data_preprocessor"] if own.absent else own
        preprocessor = self.preprocessor(model)
        if node.unknown or (preprocessor and not preprocessor.is_stock("ClsDataPreprocessor")):
            self.skip("Mixup and CutMix", self.why_unknown(preprocessor or model.beside(node)))
            return
        run.normalisation = Normalisation(node["mean"], node["std"], broadcasts=True)
        mixing = model.node["train_cfg"] if node["batch_augments"].absent else node["batch_augments"]
        if mixing.on and mixing["augments"].given:
            augments = [model.beside(entry, "batch_augment") for entry in mixing["augments"].each()]
            for augment in augments:
                self.builds(augment)
            run.mixing = Mixing(mixing["augments"], augments, mixing["probs"].each(), mixing["probs"])
        if run.mixing or node["to_onehot"].on:
            run.one_hot = OneHot(run.mixing.node if run.mixing else node["to_onehot"], node["num_classes"])
        run.indexed_labels = mixing.off and node["to_onehot"].off and self._single_labels()

    def evaluated_top_k(self, task: str | None) -> list[Node]:
        metrics = self.evaluators()
        if task:
            metrics = [
                part.beside(node, "metric") for part in metrics for node in part.node["task_metrics"][task].each()
            ]
        return [metric["topk"] for metric in metrics if metric.is_stock("Accuracy")]
