"""mmrotate."""

from __future__ import annotations

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import ClassNames
from mmlint.records import replace
from mmlint.toolboxes.behaviour.record import Behaviour, kin
from mmlint.toolboxes.known.mmdet import MMDET_2, MMDET_3
from mmlint.toolboxes.reading.detection import DetectionOnMmcv, DetectionOnMmengine
from mmlint.toolboxes.script_flags import StockScripts

_SHIPS = kin("HRSCDataset")
_SWITCHED_BY_CLASSWISE = Behaviour("HRSCDataset", "__init__ load_annotations load_data_list", check="the class names")
"""It has one class, or with `classwise` the 31 kinds of ship."""


class RotatedOnMmcv(DetectionOnMmcv):
    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if dataset not in _SWITCHED_BY_CLASSWISE or dataset["classwise"].unknown or not dataset.node["classes"].unset:
            return super().class_names(dataset)
        return self.names_in(dataset.attribute("HRSC_CLASSES" if dataset["classwise"].on else "HRSC_CLASS")), False


class RotatedOnMmengine(DetectionOnMmengine):
    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if dataset not in _SHIPS or dataset["classwise"].on:
            return super().class_names(dataset)
        # Loading replaces the names, those of the config too.
        ship = Node(None, dataset.node["type"].key, dataset.node).defaulting_to(("ship",))
        return self.names_in(ship) if dataset in _SWITCHED_BY_CLASSWISE and dataset["classwise"].off else None, False


MMROTATE_0 = replace(
    MMDET_2,
    name="mmrotate-0",
    title="mmrotate 0.x",
    packages=("mmrotate",),
    reader=RotatedOnMmcv,
    model_keys=(),
    builds_on="mmdet",
    releases=None,
    edits=(),
    scripts=StockScripts(tests_with_evaluation=True, keeps_train_cfg=False),
)
MMROTATE_1 = replace(
    MMDET_3,
    name="mmrotate-1",
    scripts=StockScripts(),
    title="mmrotate 1.x",
    packages=("mmrotate",),
    reader=RotatedOnMmengine,
    model_keys=(),
    builds_on="mmdet",
    releases=None,
)
