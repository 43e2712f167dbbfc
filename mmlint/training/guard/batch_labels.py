"""The labels that a model accepts, and those that a batch holds, in both generations."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

_CROSS_ENTROPY_IGNORES = -100
_FEW = 256
"""Up to this many labels, plain Python is quicker than numpy."""


class LabelRange(NamedTuple):
    head: str
    num_classes: int
    ignored: int | None
    noun: str
    batch_keys: tuple[str, ...]
    """Where an mmcv 1.x batch may hold the labels."""
    sample_paths: tuple[str, ...]
    """Where an mmengine data sample may hold them."""

    @property
    def end(self) -> int:
        # A classifier or a segmentor with one output is binary.
        return self.num_classes if self.ignored is None else max(self.num_classes, 2)


def label_range(model: Any) -> LabelRange | None:
    model = getattr(model, "module", model)
    found = _head(model, "decode_head")
    if found:
        ignored = getattr(found.module, "ignore_index", 255)
        keys, paths = ("gt_semantic_seg", "pts_semantic_mask"), ("gt_sem_seg.data", "gt_pts_seg.pts_semantic_mask")
        return LabelRange(found.path, found.num_classes, ignored, "mask value", keys, paths)
    found = _head(model, "roi_head.bbox_head", "bbox_head", "mask_head", "panoptic_head")
    if found:
        # A proposal network discards the labels, and a grounding model's labels index its prompt.
        if "RPN" in type(found.module).__name__ or hasattr(model, "language_model"):
            return None
        return LabelRange(found.path, found.num_classes, None, "box label", ("gt_labels",), ("gt_instances.labels",))
    found = _head(model, "head")
    if found:
        paths = ("gt_label.label", "gt_label")
        return LabelRange(found.path, found.num_classes, _CROSS_ENTROPY_IGNORES, "label", ("gt_label",), paths)
    return None


def labels_by_sample(batch: Any, accepted: LabelRange) -> list[Any]:
    """A tensor for each sample; none at all if the batch is laid out in another way."""
    if not isinstance(batch, dict):
        return []
    if isinstance(batch.get("data_samples"), (list, tuple)):
        for path in accepted.sample_paths:
            labels = [_attribute(sample, path) for sample in batch["data_samples"]]
            if all(hasattr(tensor, "dtype") for tensor in labels):
                return labels
    key = next((key for key in accepted.batch_keys if key in batch), None)
    labels = list(_samples(batch[key])) if key else []
    # An mmcls 0.x row of several entries holds a flag for each class, and -1 for "difficult".
    return [] if key == "gt_label" and any(row.numel() > 1 for row in labels) else labels


def out_of_range(labels: Any, accepted: LabelRange) -> list[int]:
    """The distinct values that are out of range."""
    if labels.is_floating_point():
        return []
    if labels.numel() > _FEW and _all_accepted(labels.cpu().numpy(), accepted):
        return []
    end = accepted.end
    return sorted(
        value for value in set(labels.reshape(-1).tolist()) if not 0 <= value < end and value != accepted.ignored
    )


def _all_accepted(mask: Any, accepted: LabelRange) -> bool:
    import numpy

    # Comparing 32 bits is several times quicker than 64, and as unsigned numbers the negative ones are large.
    values = mask.astype(numpy.uint32)
    outside = numpy.count_nonzero(values >= accepted.end)
    if not outside or accepted.ignored is None or 0 <= accepted.ignored < accepted.end:
        return not outside
    return bool(outside == numpy.count_nonzero(values == accepted.ignored % 2**32))


def sample_name(batch: dict[str, Any], position: int) -> str:
    if "data_samples" in batch:
        meta = batch["data_samples"][position].metainfo
    else:
        metas = list(_samples(batch.get("img_metas", ())))
        meta = metas[position] if position < len(metas) else {}
    keys = ("seg_map_path", "img_path", "filename", "lidar_path", "pts_filename")
    path = next(filter(None, map(meta.get, keys)), None)
    if path:
        return f"`{path}`"
    if meta.get("sample_idx") is not None:
        return f"sample {meta['sample_idx']} of the dataset"
    return f"sample {position} of the batch"


class _Head(NamedTuple):
    path: str
    module: Any
    num_classes: int


def _head(model: Any, *paths: str) -> _Head | None:
    for path in paths:
        module = _attribute(model, path)
        module = module[-1] if hasattr(module, "__getitem__") else module  # the stages of a cascade
        count = getattr(module, "num_classes", None)
        if isinstance(count, int):
            return _Head(path, module, count)
    return None


def _attribute(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = getattr(value, name, None)
    return value


def _samples(field: Any) -> Iterator[Any]:
    """mmcv's `DataContainer` holds a chunk of samples for each GPU."""
    for chunk in field.data if type(field).__name__ == "DataContainer" else [field]:
        yield from chunk
