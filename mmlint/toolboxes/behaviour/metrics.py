"""What scores the predictions: a metric on mmengine, and the dataset itself on mmcv 1.x."""

from __future__ import annotations

from typing import Any, Callable, Iterator, Sequence

from mmlint.config import Node
from mmlint.config.values import has_unknown
from mmlint.experiment.components import Component
from mmlint.experiment.scoring import Score
from mmlint.records import NamedTuple, dataclass
from mmlint.toolboxes.behaviour.record import Behaviour, Records

_PIXEL_SCORES = {"mIoU": ("IoU", "Acc"), "mDice": ("Dice", "Acc"), "mFscore": ("Fscore", "Precision", "Recall")}
SEGMENTATION_MEASURES = tuple(_PIXEL_SCORES)
_PRECISIONS = tuple("mAP mAP_50 mAP_75 mAP_s mAP_m mAP_l".split())
_RECALLS = tuple("AR@100 AR@300 AR@1000 AR_s@1000 AR_m@1000 AR_l@1000".split())
COCO_ITEMS = (*_PRECISIONS, *_RECALLS)
_COCO_MEASURES = ("bbox", "segm", "proposal", "proposal_fast")
_LABEL_MEASURES = ("accuracy", "precision", "recall", "f1_score", "support")


class Asked(NamedTuple):
    """What is asked of a scorer."""

    scorer: Component
    settings: Component | Node
    class_names: tuple[str, ...] | None

    def value(self, name: str, default: object = None) -> Any:
        return _plain(self.settings[name], default)

    def values(self, name: str, default: object = None) -> list[Any]:
        return _listed(self.value(name, default))

    def score(self, key: str, setting: str, **traits: bool) -> Score:
        return Score(key, self.scorer, self.settings[setting], **traits)

    def for_classes(self, key: str, setting: str) -> list[Score]:
        if self.class_names is None:
            return [self.score(key, setting, fraction=True, for_each_class=True)]
        return [self.score(key.replace("{}", name), setting, fraction=True) for name in self.class_names]


@dataclass(frozen=True, eq=False)
class Scorer(Behaviour):
    check: str = "the metrics"
    scores: Callable[[Asked], Iterator[Score]] = lambda asked: iter(())
    """It raises one of `UNFIT` where a setting is unknown or of the wrong kind."""
    needs_labels: bool = False
    """They must come through the pipeline."""
    measures: tuple[str, ...] = ()
    options: str | None = None
    """On mmcv 1.x, the keys of `evaluation` that it takes, if it takes no others."""


UNFIT = (TypeError, ValueError, KeyError, IndexError, OverflowError)


def _plain(node: Node, default: object = None) -> Any:
    if has_unknown(node.value):
        raise ValueError(node.path)
    return default if node.absent else node.plain


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _thresholds(asked: Asked) -> list[str]:
    limits = asked.values("thrs")
    return ["_no-thr" if limit is None else f"_thr-{limit:.2f}" for limit in limits] if len(limits) > 1 else [""]


def _accuracy(asked: Asked) -> Iterator[Score]:
    return (asked.score(f"top{k}{suffix}", "topk") for k in asked.values("topk") for suffix in _thresholds(asked))


def _items(asked: Asked, suffixes: Sequence[str]) -> Iterator[Score]:
    average = asked.value("average")
    ending = {None: "_classwise", "macro": ""}.get(average, f"_{average}")
    for suffix in suffixes:
        for item in ("precision", "recall", "f1-score", "support"):
            if item in asked.values("items"):
                yield asked.score(item + suffix + ending, "items", number=average is not None)


def _multi_label(asked: Asked) -> Iterator[Score]:
    limit, top = asked.value("thr"), asked.value("topk")
    if limit is None and top is None:
        limit = 0.5
    return _items(asked, [f"_top{top}" if not limit else "" if limit == 0.5 else f"_thr-{limit:.2f}"])


def _average_precision(asked: Asked) -> Iterator[Score]:
    averaged = asked.value("average") is not None
    yield asked.score("mAP" if averaged else "AP_classwise", "average", number=averaged)


def _pixel_scores(asked: Asked, setting: str) -> list[str]:
    return list(dict.fromkeys(name for measure in asked.values(setting, "mIoU") for name in _PIXEL_SCORES[measure]))


def _pixels(asked: Asked) -> Iterator[Score]:
    if not asked.value("format_only"):
        names = ["aAcc", *(f"m{name}" for name in _pixel_scores(asked, "iou_metrics"))]
        yield from (asked.score(name, "iou_metrics") for name in names)


def _old_pixels(asked: Asked) -> Iterator[Score]:
    names = _pixel_scores(asked, "metric")
    yield from (asked.score(name, "metric", fraction=True) for name in ("aAcc", *(f"m{name}" for name in names)))
    yield from (score for name in names for score in asked.for_classes(name + ".{}", "metric"))


def _coco(asked: Asked, *, old: bool = False) -> Iterator[Score]:
    chosen = None if asked.value("metric_items") is None else asked.values("metric_items")
    setting = "metric" if chosen is None else "metric_items"
    keys: dict[str, Score] = {}
    for measure in () if asked.value("format_only") else asked.values("metric", "bbox"):
        if measure == "proposal_fast":
            names = [f"AR@{count}" for count in asked.values("proposal_nums", (100, 300, 1000))]
        else:
            items = chosen if chosen is not None else list(_RECALLS if measure == "proposal" else _PRECISIONS)
            names = items if measure == "proposal" else [f"{measure}_{item}" for item in items]
            chosen = items if old else chosen  # mmdet 2 keeps the first measure's default for the others
        boxes_or_masks = measure in ("bbox", "segm")
        if measure not in _COCO_MEASURES:
            raise KeyError(measure)
        if boxes_or_masks and not old and asked.value("classwise"):
            keys.update({score.key: score for score in asked.for_classes("{}_precision", "classwise")})
        keys.update({name: asked.score(name, setting, fraction=True) for name in names})
        if boxes_or_masks and old:
            keys[f"{measure}_text"] = asked.score(f"{measure}_mAP_copypaste", "metric", number=False)
    return iter(keys.values())


def _voc(overlaps: str, *, mean_first: bool = True) -> Callable[[Asked], Iterator[Score]]:
    def scores(asked: Asked) -> Iterator[Score]:
        limits, (measure,) = asked.values(overlaps, 0.5), asked.values("metric", "mAP")
        counts = asked.values("proposal_nums", (100, 300, 1000))
        each = [f"AP{int(limit * 100):02d}" for limit in limits]
        recalls = [f"recall@{count}@{limit}" for count in counts for limit in limits]
        recalls += [f"AR@{count}" for count in counts if len(limits) > 1]
        names = {"mAP": ["mAP", *each] if mean_first else [*each, "mAP"], "recall": recalls}[measure]
        return (asked.score(name, "metric", fraction=True) for name in dict.fromkeys(names))

    return scores


def _old_labels(asked: Asked) -> Iterator[Score]:
    measures, options = asked.values("metric", "accuracy"), asked.value("metric_options") or {}
    if not isinstance(options, dict) or not set(measures) <= set(_LABEL_MEASURES):
        raise TypeError(options)
    top, limits = options.get("topk", (1, 5)), options.get("thrs")
    suffixes = [f"_thr_{limit:.2f}" for limit in limits] if isinstance(limits, tuple) else [""]
    if "accuracy" in measures:
        names = [f"accuracy_top-{k}" for k in top] if isinstance(top, tuple) else ["accuracy"]
        yield from (asked.score(name + suffix, "metric_options") for name in names for suffix in suffixes)
    for name in ("support", "precision", "recall", "f1_score"):
        for suffix in ([""] if name == "support" else suffixes) if name in measures else ():
            yield asked.score(name + suffix, "metric", number=options.get("average_mode") != "none")


ACCURACY = Scorer("Accuracy", scores=_accuracy, needs_labels=True)
IOU = Scorer("IoUMetric", scores=_pixels, needs_labels=True)
COCO = Scorer("mmdet.CocoMetric", scores=_coco)
VOC = Scorer("mmdet.VOCMetric", scores=_voc("iou_thrs"), needs_labels=True)
ONE_HOT = Behaviour("SingleLabelMetric MultiLabelMetric AveragePrecision")
METRICS = Records(
    ACCURACY,
    IOU,
    COCO,
    VOC,
    Scorer("SingleLabelMetric", scores=lambda asked: _items(asked, _thresholds(asked)), needs_labels=True),
    Scorer("MultiLabelMetric", scores=_multi_label, needs_labels=True),
    Scorer("AveragePrecision", scores=_average_precision, needs_labels=True),
    Scorer(
        "ConfusionMatrix", scores=lambda asked: iter([asked.score("result", "type", number=False)]), needs_labels=True
    ),
    Scorer("DumpResults DumpDetResults"),
)
BY_TASK = Behaviour("MultiTasksMetric")
PLAIN_EVALUATOR = Behaviour("Evaluator")
ONE_FOR_EACH_DATASET = Behaviour("MultiDatasetsEvaluator")


def _dataset(classes: str, scores: Callable[[Asked], Iterator[Score]], *measures: str, options: str | None) -> Scorer:
    return Scorer(classes, "", defines="evaluate", scores=scores, measures=measures, options=options)


_BOX_OPTIONS = "proposal_nums iou_thr scale_ranges"
CLASSIFICATION_DATASET = _dataset("mmcls.BaseDataset", _old_labels, *_LABEL_MEASURES, options="metric_options indices")
COCO_DATASET = _dataset(
    "CocoDataset",
    lambda asked: _coco(asked, old=True),
    *_COCO_MEASURES,
    options="jsonfile_prefix classwise proposal_nums iou_thrs metric_items",
)
SCORING_DATASETS = Records(
    CLASSIFICATION_DATASET,
    COCO_DATASET,
    _dataset("mmseg.CustomDataset", _old_pixels, *SEGMENTATION_MEASURES, options=None),
    _dataset("VOCDataset", _voc("iou_thr"), "mAP", "recall", options=_BOX_OPTIONS),
    _dataset("mmdet.CustomDataset", _voc("iou_thr", mean_first=False), "mAP", "recall", options=_BOX_OPTIONS),
)
EVALUATION_KEYS = """metric interval start by_epoch save_best rule test_fn greater_keys less_keys out_dir
file_client_args broadcast_bn_buffer tmpdir gpu_collect dynamic_intervals"""
"""Those of the hook itself, on mmcv 1.x."""
