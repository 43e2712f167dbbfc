"""Classifiers."""

from __future__ import annotations

import os
import re
from abc import abstractmethod
from typing import Any, Iterator, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.batches import BatchHandling, Mixing, Normalisation, OneHot
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Required, Shape
from mmlint.experiment.labels import Head, LabelSpace, Loss, Sized, SizedSetting
from mmlint.experiment.network import Network
from mmlint.experiment.scoring import Scoring, TopK
from mmlint.experiment.sources.base import ClassNames, DataPath, Naming, Role, Source
from mmlint.experiment.sources.classification import FolderSource, LabelFileSource, ListSource
from mmlint.records import replace
from mmlint.toolboxes.behaviour import datasets, heads, losses, metrics, models
from mmlint.toolboxes.behaviour.backbones import BACKBONES
from mmlint.toolboxes.behaviour.changes import unchanged, why_unknown
from mmlint.toolboxes.behaviour.shapes import (
    COUNTS,
)
from mmlint.toolboxes.reading.claims import claim_of_names, claim_of_samples
from mmlint.toolboxes.reading.mmcv_run import MmcvReader
from mmlint.toolboxes.reading.mmengine_run import MmengineReader
from mmlint.toolboxes.reading.norms import pooled_in_classifier
from mmlint.toolboxes.reading.notes import texts_in
from mmlint.toolboxes.reading.reader import Learning, Reader
from mmlint.toolboxes.reading.trained import Trained, head_doubt, in_doubt

_SHAPES_DIFFER = "RuntimeError: the sizes of labels and scores must match"
_ONE_HOT_CRASH = "RuntimeError, at the first one-hot batch; on a GPU, too few classes give a device-side assert"

_join = shared(os.path.join)
_LABELLED = Shape("True, as a classifier needs labels", lambda node: node.on)
_NO_LIST = Shape("a whole number or a tuple", lambda node: not isinstance(node.data, list))


class Classification(Reader):
    head_slots = ("head",)

    def read_task(self, trained: Trained) -> Learning:
        model = trained.model
        outer = model.part("head")
        if self.main and model is self.model and model in models.NEEDS_A_HEAD and model.node["head"].unset:
            self.missing.append(Required(model.node["head"], "AttributeError, at the first batch", "add one"))
        if outer is None or (model not in models.CLASSIFIER and (model.stock or model in models.UNSUPERVISED)):
            self.skip_head(f"`{model.name}` is not a plain classifier")
            return Learning()
        batches = self.read_batches(trained)
        labelled = (source for source in self.sources() if source.role is Role.TRAIN or self.needs_labels())
        self.expects(_LABELLED, *(source.dataset.node["with_label"] for source in labelled))
        backbone = BACKBONES.of(model.part("backbone"))
        if trained.plain and backbone and backbone.returns_maps and outer in heads.LINEAR and model.node["neck"].unset:
            outcome = "RuntimeError: mat1 and mat2 shapes cannot be multiplied"
            self.missing.append(Required(model.node["neck"], outcome, f"add {models.POOLING_NECK}"))
        tasks: dict[str | None, Component] = {None: outer}
        if outer in heads.MULTI_TASK:
            tasks = {node.name: outer.beside(node) for node in outer.node["task_heads"].children()}
        spaces, top_ks = [], []
        for task, part in tasks.items():
            if head := self._head(trained, part, outer, batches):
                spaces.append(self._space(head, task))
                top_ks += [TopK(part["topk"], head, in_training=True)] if part["cal_acc"].on and not head.doubt else []
                top_ks += [TopK(node, head) for node in self.evaluated_top_k(task) if self.val and not head.doubt]
        self.expects(COUNTS, *(top_k.node for top_k in top_ks))
        network = Network(pooled_norms=list(pooled_in_classifier(model, self.first_source)))
        one_hot = any(metric in metrics.ONE_HOT for metric in self.parts_from("metric"))
        return Learning(spaces, network, batches, Scoring(top_ks=top_ks, one_hot=one_hot))

    @abstractmethod
    def read_batches(self, trained: Trained) -> BatchHandling: ...

    @abstractmethod
    def evaluated_top_k(self, task: str | None) -> list[Node]: ...

    def expand(self, path: str) -> str:
        return os.path.expanduser(path) if self.toolbox.expands_home else path

    def has_single_labels(self) -> bool:
        sources = self.train.sources if self.train else []
        return bool(sources) and all(source.one_label_each and not source.relabelled for source in sources)

    def read_mixing(self, model: Component, node: Node, separate: Node | None = None) -> Mixing:
        augments = [model.beside(entry, "batch_augment") for entry in node.each()]
        for augment in augments:
            # A probability above 1 has a rule of its own.
            self.builds(augment, rewritten=["prob"] if (augment["prob"].number or 0) > 1 else [])
        probabilities = separate.each() if separate else [augment["prob"] for augment in augments]
        return Mixing(node, augments, probabilities, separate, any(part in models.NO_MIXING for part in augments))

    def _space(self, head: Head, task: str | None) -> LabelSpace:
        space = LabelSpace([head], None if task else claim_of_names(self.main), self.main, task)
        if space.dataset is None and not self.testing:
            space = replace(space, dataset=claim_of_samples(space, self.val))
        if space.dataset is None and space.labels is None:
            self.skip("class counts against the dataset", "its classes are unknown")
        return space

    def _head(self, trained: Trained, part: Component, outer: Component, batches: BatchHandling) -> Head | None:
        def setting(name: str) -> Node:
            return outer.node[name] if part.node[name].absent and outer.node[name].given else part[name]

        model = trained.model
        owner, count = part, setting("num_classes")
        if part in heads.WITHOUT_LAYERS and (backbone := model.part("backbone")) and model.node["neck"].unset:
            owner, count = backbone, backbone["num_classes"]
        if count.integer is None or (owner is not part and count.integer < 1):
            self.skip_head(f"`{count.path}` is unknown")
            return None
        used = [losses.read_loss(part.beside(setting("loss")))] if setting("loss").is_dict else []
        # torch's own cross-entropy skips the label -100.
        skips = batches.indexed_labels and any(loss.softmax and loss.component["use_soft"].off for loss in used)
        head = Head(
            owner,
            count,
            count.integer,
            spare_labels=0 if all(unchanged(loss.component) for loss in used) else None,
            skipped_label=-100 if skips else None,
            losses=used,
            sized_settings=[
                *(s for loss in used for s in _sized_in_loss(loss)),
                *_one_hot_widths(self.config, model, batches),
            ],
            one_label_each=owner in heads.CLASSIFIES and owner not in heads.MULTI_LABEL,
            accuracy=owner["cal_acc"] if unchanged(owner) else None,
        )
        own_scores = None if owner is part or owner.hands_on("num_classes") else why_unknown(owner)
        return in_doubt(
            head, own_scores or (head_doubt(part, "num_classes", trained) if owner is part else trained.doubt)
        )


def _sized_in_loss(loss: Loss) -> Iterator[SizedSetting]:
    part = loss.component
    if part in losses.COUNTS_CLASSES and (count := part["num_classes"].integer) is not None:
        crash = "AssertionError: num_classes should equal to cls_score.shape[1]"
        yield SizedSetting(Sized.LOSS, part, part["num_classes"], count, crash)
    if part in losses.CROSS_ENTROPY or part in losses.LABEL_SMOOTHING:
        strict = loss.softmax and part["use_soft"].off
        for name in ("class_weight", "pos_weight") if part["use_sigmoid"].on else ("class_weight",):
            size = part.node[name].length
            # Outside torch's own cross-entropy, one weight is broadcast over all classes.
            if size is not None and (strict or size != 1):
                crash = losses.WEIGHT_CRASH if strict else _SHAPES_DIFFER
                yield SizedSetting(Sized.WEIGHTS, part, part[name], size, crash)


def _one_hot_widths(config: Node, model: Component, batches: BatchHandling) -> Iterator[SizedSetting]:
    augments = batches.mixing.augments if batches.mixing else ()
    # The first augment also lends its count to the batches that are left unmixed.
    lender = augments[0] if augments and sum(part["prob"].number or 0 for part in augments) < 1 else None
    drawn = [part["num_classes"] for part in augments if unchanged(part) and (part["prob"].data != 0 or part is lender)]
    for count in [batches.one_hot.width] if batches.one_hot and batches.one_hot.width else drawn:
        if count.integer is not None:
            around = config.owner(count)
            owner = next((part for part in augments if part.node.key == around.key), None)
            owner = owner or model.beside(around, "batch_augment")
            yield SizedSetting(Sized.AUGMENT, owner, count, count.integer, _ONE_HOT_CRASH)


def _folders_or_list(
    dataset: Component, common: dict[str, Any], annotations: DataPath | None, prefix: DataPath
) -> list[Source] | None:
    if annotations:
        return [ListSource(**common, file=annotations, prefix=prefix)]
    extensions = dataset.attribute("IMG_EXTENSIONS") if dataset.node["extensions"].absent else dataset["extensions"]
    if (listed := texts_in(extensions.value)) is None and not extensions.unset:
        return None
    return [FolderSource(**common, folder=prefix, extensions=listed)]


class ClassificationOnMmcv(Classification, MmcvReader):
    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        if dataset not in datasets.FOLDERS_OR_LIST or not dataset.hands_on("ann_file"):
            return None
        annotations, prefix = dataset["ann_file"], self.path(dataset["data_prefix"])
        file = None if annotations.unset else self.path(annotations)
        return _folders_or_list(dataset, common, file, prefix) if prefix and (file or annotations.unset) else None

    def read_batches(self, trained: Trained) -> BatchHandling:
        model = trained.model
        node = model.node["train_cfg"]["augments"]
        if not trained.plain:
            if not node.unset:
                self.skip("Mixup and CutMix", why_unknown(self.model or model, models.TRAINING_METHODS))
            return BatchHandling()
        if node.given:
            return BatchHandling(
                self.pipeline_normalisation(), mixing=self.read_mixing(model, node), one_hot=OneHot(node)
            )
        settings = model.node["train_cfg"]
        named = {name: kind for name, kind in self.toolbox.mixing_keys.items() if not settings[name].unset}
        if named and node.unset:
            return self._mixing_by_key([model.beside(settings[name], "batch_augment", named[name]) for name in named])
        if node.unknown:
            self.skip("Mixup and CutMix", f"`{node.path}` is unknown")
        return BatchHandling(self.pipeline_normalisation(), indexed_labels=node.unset and self.has_single_labels())

    def _mixing_by_key(self, augments: Sequence[Component]) -> BatchHandling:
        first, *others = augments
        alone = Shape(f"None beside `{first.node.name}`", lambda node: False, help="list both under `augments`")
        self.expects(alone, *(other.node for other in others if first.node.given))
        self.builds(first, "prob", consumed=("cutmix_prob",))
        mixing = Mixing(first.node, [first], [], None, False)
        return BatchHandling(self.pipeline_normalisation(), mixing=mixing, one_hot=OneHot(first.node))

    def evaluated_top_k(self, task: str | None) -> list[Node]:
        evaluation = self.config["evaluation"]
        if not self.is_scored_by(metrics.CLASSIFICATION_DATASET):
            return []
        measures = evaluation["metric"].defaulting_to("accuracy").each()
        if not any(measure.text == "accuracy" for measure in measures):
            return []
        top_k = evaluation["metric_options"]["topk"].defaulting_to((1, 5))
        self.expects(_NO_LIST, top_k)
        return [top_k]


class ClassificationOnMmengine(Classification, MmengineReader):
    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        listed = dataset.passed_as("classes")
        late = dataset.assigned("_metainfo", "classes")
        if dataset.info and dataset.passed_as("metainfo")["classes"].absent and not listed.unset and not late:
            return self.names_in(listed), False
        return super().class_names(dataset)

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        root, annotations, prefix = dataset["data_root"], dataset["ann_file"], dataset["data_prefix"]
        prefix = prefix["img_path"] if prefix.is_dict else prefix
        file, folder = self.path(annotations, root), self.path(prefix, root)
        if folder and dataset in datasets.DOWNLOADS and dataset["download"].off:
            self._expect_downloaded(dataset, folder)
        if (
            file is None
            or folder is None
            or (prefix.written and prefix.unset)
            or not all(dataset.hands_on(name) for name in ("data_root", "ann_file"))
        ):
            return None
        if dataset in datasets.FOLDERS_OR_LIST and dataset.node["with_label"].defaulting_to(True).on:
            split = dataset["split"].text if dataset in datasets.HAS_SPLITS else None
            if split and prefix.off:
                folder = folder._replace(path=_join(folder.path, split))
            if split and annotations.off and os.path.isfile(listed := _join(file.path, "meta", f"{split}.txt")):
                return _folders_or_list(dataset, common, DataPath(listed, dataset["split"], root), folder)
            return (
                None if split == "test" else _folders_or_list(dataset, common, file if annotations.on else None, folder)
            )
        multi_label = dataset in datasets.MULTI_LABEL
        if not (multi_label or dataset in datasets.MULTI_TASK) or not file.path.endswith(".json"):
            return None
        # The multi-task dataset accepts `data_prefix` but never applies it.
        base = folder if multi_label else self.path(root) or folder
        source = LabelFileSource(**common, file=file, prefix=base, needs_metainfo=multi_label)
        if source.nameless and source.content and source.content.classes:
            names = ClassNames(source.content.classes, Naming.IN_ANNOTATIONS, file.node)
            return [replace(source, names=names, nameless=False)]
        return [source]

    def _expect_downloaded(self, dataset: Component, folder: DataPath) -> None:
        """It checks the files of both of its splits, once they are unpacked."""
        listed = (entry[0].text for name in ("train_list", "test_list") for entry in dataset.attribute(name).each())
        below = dataset.attribute("base_folder").text or ""
        paths = (os.path.join(folder.path, below, re.sub(r"\.gz$", "", name)) for name in listed if name)
        if self.scanner and (absent := next(filter(self.scanner.file_problem, paths), None)):
            self.files.append(folder._replace(path=absent))

    def read_batches(self, trained: Trained) -> BatchHandling:
        model = trained.model
        if model is not self.model or model not in models.PREPARES_BATCHES:
            self.skip("Mixup and CutMix", why_unknown(self.model or model, "train_step"))
            return BatchHandling()
        own = model.node["data_preprocessor"]
        node = self.config["data_preprocessor"] if own.absent else own
        preprocessor = self.preprocessor(model)
        if node.unknown or (preprocessor and preprocessor not in models.CLS_PREPROCESSOR):
            self.skip("Mixup and CutMix", why_unknown(preprocessor or model.beside(node)))
            return BatchHandling()
        normalisation = Normalisation(node["mean"], node["std"], broadcasts=True)
        settings = model.node["train_cfg"] if node["batch_augments"].absent else node["batch_augments"]
        if settings.on and settings["augments"].given:
            mixing = self.read_mixing(model, settings["augments"], settings["probs"])
            width = None if self.toolbox.augments_count_classes else node["num_classes"]
            return BatchHandling(normalisation, mixing=mixing, one_hot=OneHot(mixing.node, width))
        if node["to_onehot"].on:
            return BatchHandling(normalisation, one_hot=OneHot(node["to_onehot"], node["num_classes"]))
        return BatchHandling(
            normalisation,
            indexed_labels=trained.plain and settings.off and node["to_onehot"].off and self.has_single_labels(),
        )

    def evaluated_top_k(self, task: str | None) -> list[Node]:
        scorers = self.evaluators
        if task:
            scorers = [
                part.beside(node, "metric") for part in scorers for node in part.node["task_metrics"][task].each()
            ]
        return [metric["topk"] for metric in scorers if metric in metrics.ACCURACY]
