"""Point-cloud segmentation, as far as S3DIS goes."""

from __future__ import annotations

from typing import Any, Sequence

from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting
from mmlint.experiment.pipeline import Pipeline
from mmlint.experiment.sources.base import Source
from mmlint.experiment.sources.segmentation import PointSource
from mmlint.toolboxes.behaviour import datasets, heads, losses, transforms
from mmlint.toolboxes.behaviour.changes import unchanged
from mmlint.toolboxes.behaviour.record import Behaviour
from mmlint.toolboxes.reading.claims import claim_of, claim_of_names
from mmlint.toolboxes.reading.mmengine_run import MmengineReader
from mmlint.toolboxes.reading.reader import Learning
from mmlint.toolboxes.reading.trained import Trained


class PointSegmentation(MmengineReader):
    def read_task(self, trained: Trained) -> Learning:
        model, source = trained.model, self.first_source
        if source is None or source.dataset not in datasets.S3DIS:
            return super().read_task(trained)
        parts = [
            part for slot in ("decode_head", "auxiliary_head") if model.node[slot].given for part in model.parts(slot)
        ]
        counted = [
            part for part in parts if unchanged(part, heads.LOSS_METHODS) and part["num_classes"].integer is not None
        ]
        # The mapping is built from the class's own list, so a subset in `metainfo` leaves the labels as they are.
        mapped = _step(source.pipeline, transforms.POINT_MAPPING)
        built_in = self.names_in(self.type_metainfo(source.dataset, "classes")) if mapped else None
        claim = claim_of(built_in, source.dataset.name) if built_in else claim_of_names(self.main)
        return Learning([LabelSpace(list(map(_head, counted)), claim, self.main)])

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        loader = _step(common["pipeline"], transforms.POINT_LOADER)
        if dataset not in datasets.S3DIS or loader is None:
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
        mapping = _step(common["pipeline"], transforms.POINT_MAPPING)
        return [
            PointSource(**common, infos=file, label_folder=folder, dtype=dtype, mapping=mapping, table=table)
            for file in files
            if file
        ]


def _step(pipeline: Pipeline, kind: Behaviour) -> Component | None:
    return next((step.component for step in pipeline.steps if step.component in kind), None)


def _head(part: Component) -> Head:
    weights = [
        SizedSetting(Sized.WEIGHTS, loss, loss["class_weight"], size, losses.WEIGHT_CRASH)
        for loss in part.parts("loss_decode")
        if loss in losses.CROSS_ENTROPY and (size := loss.node["class_weight"].length) is not None
    ]
    count = part["num_classes"]
    return Head(part, count, count.data, ignore_index=part["ignore_index"].defaulting_to(255), sized_settings=weights)
