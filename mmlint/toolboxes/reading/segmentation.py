"""Segmentors."""

from __future__ import annotations

import os
from abc import abstractmethod
from typing import Any, Iterator, Sequence

from mmlint.config import Node
from mmlint.datasets.facts import Problem
from mmlint.experiment.batches import BatchHandling, Normalisation, Padding
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Keys, Required
from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting
from mmlint.experiment.network import Network
from mmlint.experiment.pipeline import Does, Pipeline
from mmlint.experiment.sources.base import ClassNames, Role, Source
from mmlint.experiment.sources.segmentation import IGNORED, MaskSource
from mmlint.records import replace
from mmlint.toolboxes.behaviour import datasets, heads, losses, metrics, models, transforms
from mmlint.toolboxes.behaviour.changes import unchanged, why_unknown
from mmlint.toolboxes.behaviour.shapes import (
    DICT,
    one_of,
)
from mmlint.toolboxes.reading.claims import claim_of_names
from mmlint.toolboxes.reading.mmcv_run import MmcvReader
from mmlint.toolboxes.reading.mmengine_run import MmengineReader
from mmlint.toolboxes.reading.norms import pooled_in_segmentor
from mmlint.toolboxes.reading.reader import Learning, Reader
from mmlint.toolboxes.reading.trained import Trained, head_doubt, in_doubt

_REDUCED = [IGNORED, *range(IGNORED - 1), IGNORED]
_SETTINGS = ("img_suffix", "seg_map_suffix", "reduce_zero_label", "data_root")


class Segmentation(Reader):
    head_slots = ("decode_head",)

    def read_task(self, trained: Trained) -> Learning:
        model = trained.model
        counted = [head for part in _head_parts(model) if (head := self._head(part))]
        found = [in_doubt(head, head_doubt(head.component, "num_classes", trained)) for head in counted]
        if not found and not self.uncounted_heads:
            self.skip_head(f"`{model.name}` has no head that counts the dataset's classes")
        space = LabelSpace(found, claim_of_names(self.main), self.main)
        evaluated = claim_of_names(self.val)
        if evaluated and any(h.component in heads.OPEN_VOCABULARY and h.count == evaluated.count for h in found):
            space = LabelSpace(found, evaluated, None)
        if space.dataset is None and space.labels is None:
            self.skip("class counts against the dataset", "its classes are unknown")
        if self.val and model is self.model and model in models.SLIDES:
            settings = model.node["test_cfg"]
            self.expects(DICT, settings)
            self.expects(one_of("whole", "slide"), settings["mode"])
            self.expects(Keys(("stride", "crop_size") if settings["mode"].text == "slide" else ("mode",)), settings)
        batches = self.read_batches(model) if model is self.model and not trained.doubt else BatchHandling()
        return Learning([space], Network(pooled_norms=list(pooled_in_segmentor(model))), batches)

    @abstractmethod
    def read_batches(self, model: Component) -> BatchHandling: ...

    def scores_itself(self) -> bool:
        """The dataset reads its masks for the evaluation, without the pipeline."""
        return False

    def _head(self, part: Component) -> Head | None:
        count = part["num_classes"]
        if count.integer is None:
            self.skip_head(f"`{count.path}` is unknown" if part.stock else why_unknown(part))
            return None
        head = Head(part, count, count.integer, ignore_index=part["ignore_index"].defaulting_to(IGNORED))
        if part in heads.MASK_QUERIES:
            weights = [
                SizedSetting(Sized.WEIGHTS, loss, loss["class_weight"], size, losses.WEIGHT_CRASH, extra=1)
                for loss in part.parts("loss_cls")
                if (size := loss.node["class_weight"].length) is not None
            ]
            return replace(head, spare_labels=1, sized_settings=weights)
        used = list(map(losses.read_loss, part.parts("loss_decode"))) if part in heads.DECODES else []
        one_channel = count.integer == 1 or (part["out_channels"].integer == 1 and count.integer == 2)
        binary = self.toolbox.takes_one_logit and one_channel and bool(used) and not any(loss.softmax for loss in used)
        weights = [] if binary else [setting for loss in used if (setting := self._weights(loss.component))]
        head = replace(
            head,
            losses=used,
            binary=binary,
            sized_settings=weights,
            outputs=part.node["out_channels"] if used else None,
            may_be_binary=self.toolbox.takes_one_logit,
        )
        sampler = part.part("sampler", "pixel_sampler")
        if sampler and sampler["thresh"].given:
            return replace(head, crash="RuntimeError: index {label} is out of bounds, in the OHEM sampler")
        if any(loss.component in losses.INDEXES_BY_LABEL for loss in used):
            return head
        if any(loss.component in losses.FOCAL for loss in used) and not one_channel:
            crash = "RuntimeError: Class values must be smaller than num_classes, for the label {label}"
            return replace(head, spare_labels=self.toolbox.focal_spare_labels, crash=crash)
        return replace(head, spare_labels=None)

    def _weights(self, loss: Component) -> SizedSetting | None:
        node = loss.node["class_weight"]
        focal = loss in losses.FOCAL and node.length != 1
        if not (node.given and unchanged(loss) and loss.accepts("class_weight")) or (
            loss["use_sigmoid"].on and not focal
        ):
            return None
        size, file = node.length, self.path(node) if node.text else None
        if file:
            self.files.append(file)
            read = self.scanner.class_weight_length(file.path) if self.scanner else None
            if read is None or (isinstance(read, Problem) and read.cause.unchecked):
                self.skip("class weights", f"`{node.text}` is not read")
            size = None if isinstance(read, Problem) else read
        if size is None:
            return None
        crash = losses.WEIGHT_CRASH if focal or loss in losses.INDEXES_BY_LABEL else None
        indexed = loss in losses.CROSS_ENTROPY and self.toolbox.weights_indexed_by_label
        return SizedSetting(Sized.WEIGHTS, loss, node, size, crash, 0, file and file.path, indexed)

    def restricted(self, names: ClassNames | None, of_type: Node) -> ClassNames | None:
        own = self.names_in(of_type) if names and names.node.written else None
        return names._replace(within=own) if names and own and own.names else names

    def mask_source(
        self, dataset: Component, common: dict[str, Any], paths: Sequence[Node], reduces: Node, loader: Component | None
    ) -> MaskSource | None:
        """`paths` are the settings for the image folder, the mask folder and the split file."""
        images, masks, split = (self.path(node, dataset.passed_as("data_root")) for node in paths)
        suffixes = dataset.passed_as("img_suffix"), dataset.passed_as("seg_map_suffix")
        if not (images and masks and split) or any(suffix.text is None for suffix in suffixes):
            return None
        if paths[1].unset and (loader or common["role"] is Role.TRAIN):
            return None
        by_pillow = loader is None or (loader["imdecode_backend"].text == "pillow" and transforms.is_local(loader))
        has_masks = loader is not None or (common["role"] is not Role.TRAIN and paths[1].given and self.scores_itself())
        names = common["names"]
        known = by_pillow and has_masks and not reduces.unknown and (common["nameless"] or (names and names.usable))
        return MaskSource(
            **common,
            image_folder=images,
            mask_folder=masks,
            split_file=split if paths[2].on and (self.toolbox.needs_split_file or os.path.isfile(split.path)) else None,
            image_suffix=suffixes[0],
            mask_suffix=suffixes[1],
            replaces_everywhere=self.toolbox.replaces_suffix_everywhere,
            reduces_zero=reduces,
            table=self.label_table(_label_map(names), reduces.on) if known else None,
            loads_masks=loader,
        )

    def label_table(self, label_map: Sequence[int], reduces: bool) -> Sequence[int]:
        if reduces and self.toolbox.maps_before_reducing:
            return [_REDUCED[label] for label in label_map]
        return [label_map[label] for label in _REDUCED] if reduces else label_map


def _head_parts(model: Component) -> Iterator[Component]:
    for slot in ("decode_head", "auxiliary_head"):
        for part in model.parts(slot) if not model.node[slot].unset else ():
            if part in heads.ITERATIVE:
                yield from (*part.parts("kernel_generate_head"), *part.parts("kernel_update_head"))
            elif part not in heads.OTHER_PIXEL_TARGETS:
                yield part


def _label_map(names: ClassNames | None) -> list[int]:
    """A subset of the type's classes renumbers them, and ignores the others."""
    table = list(range(256))
    if names and names.within and list(names.names) != list(names.within.names):
        for old, name in enumerate(names.within.names[:256]):
            table[old] = names.names.index(name) % 256 if name in names.names else IGNORED
    return table


def _settings_reach_the_base(dataset: Component) -> bool:
    return not any(dataset.passed_as(name).unknown for name in _SETTINGS)


class SegmentationOnMmcv(Segmentation, MmcvReader):
    reads_instance_names = True

    def _scores_masks(self, dataset: Component) -> bool:
        return metrics.SCORING_DATASETS.of(dataset) is not None and self.config["evaluation"]["metric"].on

    def scores_itself(self) -> bool:
        return not self.only_writes()

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        names, nameless = super().class_names(dataset)
        return names if dataset.assigned("CLASSES") else self.restricted(names, dataset.attribute("CLASSES")), nameless

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        if dataset not in datasets.MASK_FOLDERS or not _settings_reach_the_base(dataset):
            return None
        pipeline: Pipeline = common["pipeline"]
        loader = pipeline.find(Does.LOAD_LABELS) if common["role"] is Role.TRAIN else None
        # The transform's flag acts on training alone, and the dataset's on evaluation alone.
        reduces = loader["reduce_zero_label"] if loader else dataset.passed_as("reduce_zero_label")
        settings = [dataset.passed_as(name) for name in ("img_dir", "ann_dir", "split")]
        parts = max(setting.length or 1 for setting in settings)
        rows = [[setting[index] if setting.is_list else setting for setting in settings] for index in range(parts)]
        if common["role"] is not Role.TRAIN and settings[1].unset and self._scores_masks(dataset):
            help = "set it, or only write the predictions"
            self.missing.append(Required(dataset.node["ann_dir"], "KeyError: 'ann', when the scoring begins", help))
        sources = [self.mask_source(dataset, common, row, reduces, loader) for row in rows]
        return [source for source in sources if source] if all(sources) else None

    def read_batches(self, model: Component) -> BatchHandling:
        pad = self.first_source.pipeline.find(Does.PAD) if self.first_source else None
        return BatchHandling(
            self.pipeline_normalisation(), Padding(pad["seg_pad_val"], pad["size"], pad) if pad else None
        )


class SegmentationOnMmengine(Segmentation, MmengineReader):
    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        names, nameless = super().class_names(dataset)
        if names is None or dataset not in datasets.SELECTS_CLASSES:
            return names, nameless
        names = names._replace(palette=self.metainfo(dataset, "palette"))
        return self.restricted(names, self.type_metainfo(dataset, "classes")), nameless

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        if dataset not in datasets.MASK_FOLDERS or not _settings_reach_the_base(dataset):
            return None
        prefix, loader = dataset.passed_as("data_prefix"), common["pipeline"].find(Does.LOAD_LABELS)
        paths = prefix["img_path"], prefix["seg_map_path"], dataset.passed_as("ann_file")
        source = self.mask_source(dataset, common, paths, dataset.passed_as("reduce_zero_label"), loader)
        return [source] if source else None

    def read_batches(self, model: Component) -> BatchHandling:
        preprocessor = self.preprocessor(model)
        self.expects(DICT, model.node["data_preprocessor"])
        if preprocessor is None or preprocessor not in models.SEG_PREPROCESSOR:
            return BatchHandling()
        return BatchHandling(
            Normalisation(preprocessor["mean"], preprocessor["std"], broadcasts=True),
            Padding(preprocessor["seg_pad_val"], preprocessor["size"], None, preprocessor["size_divisor"]),
        )
