"""mmseg 0.x and 1.x."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, Iterator, Sequence

from mmlint.config import Node
from mmlint.datasets.facts import Problem
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import DICT, Keys, one_of, optional
from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting, is_softmax
from mmlint.experiment.pipeline import Pipeline, is_local
from mmlint.experiment.run import Normalisation, Padding, SyncBn
from mmlint.experiment.sources.base import ClassNames, Role, Source
from mmlint.experiment.sources.segmentation import IGNORED, MaskSource
from mmlint.frameworks import steps
from mmlint.frameworks.adapter import Adapter
from mmlint.frameworks.claims import HEAD_METHODS, WEIGHT_CRASH, claim_of_names
from mmlint.frameworks.mmcv_run import MmcvAdapter
from mmlint.frameworks.mmengine_run import MmengineAdapter
from mmlint.frameworks.norms import pooled_in_segmentor
from mmlint.frameworks.spellings import SEGMENTATION_SCORES

_OTHER_TARGETS = ("STDCHead", "VPDDepthHead")  # boundaries and depth
_QUERY_HEADS = ("MaskFormerHead", "Mask2FormerHead", "SideAdapterCLIPHead")
_REDUCED = [IGNORED, *range(IGNORED - 1), IGNORED]
_SETTINGS = ("img_suffix", "seg_map_suffix", "reduce_zero_label", "data_root")


class Segmentation(Adapter):
    def add_task(self, model: Component) -> None:
        run = self.experiment
        heads = [head for part in self._head_parts(model) if (head := self._head(part))]
        space = LabelSpace(heads, claim_of_names(run.train), run.train)
        # SAN learns from one vocabulary and may be sized for the one that it is evaluated on.
        evaluated = claim_of_names(run.val)
        if evaluated and any(
            head.component.is_a("SideAdapterCLIPHead") and head.count == evaluated.count for head in heads
        ):
            space = LabelSpace(heads, evaluated, None)
        run.spaces.append(space)
        if space.dataset is None and space.labels is None:
            self.skip("class counts against the dataset", "its classes are unknown")
        run.pooled_norms.extend(pooled_in_segmentor(model))
        if run.val and model.definer("inference") == "EncoderDecoder":
            settings = model.node["test_cfg"]
            self.expects(DICT, settings)
            self.expects(one_of("whole", "slide"), settings["mode"])
            self.expects(Keys(("stride", "crop_size") if settings["mode"].text == "slide" else ()), settings)
        self.add_batch_handling(model)

    @abstractmethod
    def add_batch_handling(self, model: Component) -> None:
        """Add the padding and the normalisation."""

    def weights_are_indexed_by_label(self) -> bool:
        return False

    def _head_parts(self, model: Component) -> Iterator[Component]:
        for slot in ("decode_head", "auxiliary_head"):
            for part in model.parts(slot) if not model.node[slot].unset else ():
                if part.is_stock("IterativeDecodeHead"):
                    yield from (*part.parts("kernel_generate_head"), *part.parts("kernel_update_head"))
                elif not part.is_a(*_OTHER_TARGETS):
                    yield part

    def _head(self, part: Component) -> Head | None:
        count = part["num_classes"]
        if not part.keeps(*HEAD_METHODS) or not part.hands_on("num_classes") or count.integer is None:
            self.skip("class counts", f"`{count.path}` is unknown" if part.stock else self.why_unknown(part))
            return None
        head = Head(part, count, count.integer, ignore_index=part["ignore_index"].defaulting_to(IGNORED))
        if part.is_a(*_QUERY_HEADS):
            head.spare_labels = 1
            if (loss := part.part("loss_cls")) and (size := loss.node["class_weight"].length) is not None:
                head.sized_settings.append(
                    SizedSetting(Sized.WEIGHTS, loss, loss["class_weight"], size, WEIGHT_CRASH, extra=1)
                )
            return head
        head.losses = part.parts("loss_decode") if part.is_a("BaseDecodeHead") else []
        one_channel = count.integer == 1 or (part["out_channels"].integer == 1 and count.integer == 2)
        head.binary = one_channel and bool(head.losses) and not any(is_softmax(loss) for loss in head.losses)
        sampler = part.part("sampler", "pixel_sampler")
        if sampler and sampler["thresh"].given:
            head.crash = "RuntimeError: index {label} is out of bounds, in the OHEM sampler"
        elif not any(loss.is_stock("CrossEntropyLoss", "OhemCrossEntropy") for loss in head.losses):
            head.spare_labels = None  # Dice and its kin clamp the labels
        if not head.binary:
            head.sized_settings.extend(filter(None, map(self._weights, head.losses)))
        return head

    def _weights(self, loss: Component) -> SizedSetting | None:
        node = loss.node["class_weight"]
        focal = loss.name == "FocalLoss" and node.length != 1
        if (
            not node.given
            or not loss.stock
            or (loss["use_sigmoid"].on and not focal)
            or not loss.accepts("class_weight")
        ):
            return None
        size, file = node.length, self.path(node) if node.text else None
        if file:
            self.experiment.files.append(file)
            read = self.scanner.class_weight_length(file.path) if self.scanner else None
            if read is None or (isinstance(read, Problem) and read.cause.unchecked):
                self.skip("class weights", f"`{node.text}` is not read")
            size = None if isinstance(read, Problem) else read
        if size is None:
            return None
        # The other losses index the list by class, so a long one goes unnoticed.
        strict = focal or loss.is_a("CrossEntropyLoss", "OhemCrossEntropy")
        indexed = loss.name == "CrossEntropyLoss" and self.weights_are_indexed_by_label()
        return SizedSetting(
            Sized.WEIGHTS, loss, node, size, WEIGHT_CRASH if strict else None, 0, file and file.path, indexed
        )

    def restricted(self, names: ClassNames | None, of_type: Node) -> ClassNames | None:
        own = self.names_in(of_type) if names and names.node.written else None
        return names._replace(within=own) if names and own and own.names else names

    def mask_source(
        self, dataset: Component, common: dict[str, Any], paths: Sequence[Node], reduces: Node, loader: Component | None
    ) -> MaskSource | None:
        """`paths` are the settings for the image folder, the mask folder and the split file."""
        images, masks, split = (self.path(node, dataset["data_root"]) for node in paths)
        suffixes = dataset["img_suffix"], dataset["seg_map_suffix"]
        if not (images and masks and split) or paths[1].unset or any(suffix.text is None for suffix in suffixes):
            return None
        by_pillow = loader is None or (loader["imdecode_backend"].text == "pillow" and is_local(loader))
        has_masks = loader is not None or (common["role"] is Role.VAL and self.generation == 1)
        names = common["names"]
        known = by_pillow and has_masks and not reduces.unknown and (common["nameless"] or (names and names.usable))
        return MaskSource(
            **common,
            image_folder=images,
            mask_folder=masks,
            split_file=split if paths[2].on else None,
            image_suffix=suffixes[0],
            mask_suffix=suffixes[1],
            replaces_everywhere=self.generation == 1,
            reduces_zero=reduces,
            table=self.label_table(_label_map(names), reduces.on) if known else None,
            loads_masks=loader,
        )

    @abstractmethod
    def label_table(self, label_map: Sequence[int], reduces: bool) -> Sequence[int]: ...


def _label_map(names: ClassNames | None) -> list[int]:
    """A subset of the type's classes renumbers them, and ignores the others."""
    table = list(range(256))
    if names and names.within and list(names.names) != list(names.within.names):
        for old, name in enumerate(names.within.names[:256]):
            table[old] = names.names.index(name) % 256 if name in names.names else IGNORED
    return table


def _settings_reach_the_base(dataset: Component) -> bool:
    fixed = dataset.info.signature.fixed if dataset.info else {}
    # A user's constructor that names a setting is taken to pass it on, as the built-in ones do.
    named = dataset.info.signature.parameters if dataset.info else {}
    return all(name in fixed or name in named for name in _SETTINGS)


class Mmseg0(Segmentation, MmcvAdapter):
    name, title = "mmseg-0", "mmseg 0.x"
    sync_bn = SyncBn.CONVERTED_BY_SCRIPT
    lenient_wrappers = ("RepeatDataset",)
    drops_last = True
    needed_steps = {
        Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.TO_TENSOR, steps.COLLECT, steps.FLIP, steps.NORMALIZE),
        Role.VAL: (steps.LOAD_IMAGE, steps.TEST_AUGMENT, steps.TO_TENSOR, steps.COLLECT, steps.NORMALIZE),
    }
    needed_keys = {
        (Role.TRAIN, "Collect"): ("img", "gt_semantic_seg"),
        (Role.VAL, "Collect"): ("img",),
        (Role.VAL, "ImageToTensor"): ("img",),
    }

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        names, nameless = super().class_names(dataset)
        return self.restricted(names, dataset.attribute("CLASSES")), nameless

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        if dataset.definer("load_annotations") != "CustomDataset" or not _settings_reach_the_base(dataset):
            return None
        if not dataset.keeps(
            "__getitem__", "prepare_train_img", "pre_pipeline", "get_ann_info", "get_gt_seg_map_by_idx"
        ):
            return None
        pipeline: Pipeline = common["pipeline"]
        loader = pipeline.find("LoadAnnotations") if common["role"] is Role.TRAIN else None
        # The transform's flag acts on training alone, and the dataset's on evaluation alone.
        reduces = (loader or dataset)["reduce_zero_label"]
        settings = [dataset[name] for name in ("img_dir", "ann_dir", "split")]
        parts = max(setting.length or 1 for setting in settings)
        rows = [[setting[index] if setting.is_list else setting for setting in settings] for index in range(parts)]
        sources = [self.mask_source(dataset, common, row, reduces, loader) for row in rows]
        return [source for source in sources if source] if all(sources) else None

    def label_table(self, label_map: Sequence[int], reduces: bool) -> Sequence[int]:
        return [_REDUCED[label] for label in label_map] if reduces else label_map

    def add_batch_handling(self, model: Component) -> None:
        run = self.experiment
        run.normalisation = self.pipeline_normalisation()
        if run.val and all(source.dataset.definer("evaluate") == "CustomDataset" for source in run.val.sources):
            self.expects(one_of("mIoU", "mDice", "mFscore"), *run.metrics)
            self.expects(
                optional(one_of(*SEGMENTATION_SCORES)),
                *(best for best in [self.config["evaluation"]["save_best"]] if "." not in (best.text or "")),
            )
        if run.train and run.train.sources and (pad := run.train.sources[0].pipeline.find("Pad")):
            run.paddings.append(Padding(pad["seg_pad_val"], pad["size"], pad))


class Mmseg1(Segmentation, MmengineAdapter):
    name, title = "mmseg-1", "mmseg 1.x"
    needed_steps = dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.pack("PackSegInputs")))

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        names, nameless = super().class_names(dataset)
        if names is None or not dataset.is_a("BaseSegDataset") or not dataset.keeps("get_label_map", "_update_palette"):
            return names, nameless
        names = names._replace(palette=self.metainfo(dataset, "palette"))
        return self.restricted(names, self.type_metainfo(dataset, "classes")), nameless

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> list[Source] | None:
        if dataset.definer("load_data_list") != "BaseSegDataset" or not _settings_reach_the_base(dataset):
            return None
        if not dataset.keeps("__getitem__", "prepare_data", "get_data_info", "filter_data"):
            return None
        prefix, loader = dataset["data_prefix"], common["pipeline"].find("LoadAnnotations")
        paths = prefix["img_path"], prefix["seg_map_path"], dataset["ann_file"]
        source = self.mask_source(dataset, common, paths, dataset["reduce_zero_label"], loader)
        return [source] if source else None

    def label_table(self, label_map: Sequence[int], reduces: bool) -> Sequence[int]:
        return [label_map[label] for label in _REDUCED] if reduces else label_map

    def add_batch_handling(self, model: Component) -> None:
        run, preprocessor = self.experiment, self.preprocessor(model)
        self.expects(DICT, model.node["data_preprocessor"])
        if preprocessor and preprocessor.is_stock("SegDataPreProcessor"):
            run.normalisation = Normalisation(preprocessor["mean"], preprocessor["std"], broadcasts=True)
            run.paddings.append(Padding(preprocessor["seg_pad_val"], preprocessor["size"], None))

    def weights_are_indexed_by_label(self) -> bool:
        # Releases 1.0 and 1.1 did not yet weight the average in this way.
        return not (self.environment.version("mmseg") or "").startswith(("1.0", "1.1."))
