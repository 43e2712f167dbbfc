"""mmdet3d 1.x, as far as point-cloud segmentation on S3DIS goes."""

from __future__ import annotations

from typing import Any, Sequence

from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting
from mmlint.experiment.sources.base import ClassNames, Source
from mmlint.experiment.sources.segmentation import PointSource
from mmlint.frameworks.claims import HEAD_METHODS, WEIGHT_CRASH, claim_of, claim_of_names
from mmlint.frameworks.mmengine_run import MmengineAdapter


class Mmdet3d(MmengineAdapter):
    name, title = "mmdet3d", "mmdet3d"

    def add_task(self, model: Component) -> None:
        run = self.experiment
        source = run.train.sources[0] if run.train and run.train.sources else None
        if source is None or not source.dataset.is_a("S3DISSegDataset"):
            super().add_task(model)
            return
        parts = [
            part for slot in ("decode_head", "auxiliary_head") if model.node[slot].given for part in model.parts(slot)
        ]
        heads = [_head(part) for part in parts if part.keeps(*HEAD_METHODS) and part["num_classes"].integer is not None]
        # The mapping is built from the class's own list, so a subset in `metainfo` leaves the labels as they are.
        built_in = self._built_in_names(source.dataset) if source.pipeline.find("PointSegClassMapping") else None
        claim = claim_of(built_in, source.dataset.name) if built_in else claim_of_names(run.train)
        run.spaces.append(LabelSpace(heads, claim, run.train))

    def _built_in_names(self, dataset: Component) -> ClassNames | None:
        return self.names_in(self.type_metainfo(dataset, "classes"))

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        loader = common["pipeline"].find("LoadAnnotations3D")
        if not dataset.is_stock("S3DISSegDataset") or loader is None:
            return None
        root, valid = dataset["data_root"], self.type_metainfo(dataset, "seg_valid_class_ids").list_of(int)
        folder = self.path(dataset["data_prefix"]["pts_semantic_mask"], root)
        files = [self.path(node, root) for node in dataset["ann_files"].each()]
        if folder is None or not all(files):
            return None
        valid = valid or list(range(13))  # the class computes its ids with `range`
        # Ids 13 and 14 become the class count, which stands for "ignored" whatever `ignore_index` says.
        table = [valid.index(raw) if raw in valid else len(valid) for raw in range(len(valid) + 2)]
        dtype = (loader["seg_3d_dtype"].text or "int64").rpartition(".")[2]
        mapping = common["pipeline"].find("PointSegClassMapping")
        return [
            PointSource(**common, infos=file, label_folder=folder, dtype=dtype, mapping=mapping, table=table)
            for file in files
            if file
        ]


def _head(part: Component) -> Head:
    head = Head(
        part, part["num_classes"], part["num_classes"].data, ignore_index=part["ignore_index"].defaulting_to(255)
    )
    for loss in part.parts("loss_decode"):
        weights = loss.node["class_weight"]
        if loss.is_stock("CrossEntropyLoss") and weights.length is not None:
            head.sized_settings.append(SizedSetting(Sized.WEIGHTS, loss, weights, weights.length, WEIGHT_CRASH))
    return head
