"""The way in to every scan."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Callable, Iterable, Sequence, TypeVar

from mmlint.datasets.facts import Listing, Names, Problem, TextLines
from mmlint.datasets.images.facts import Decoding, Images
from mmlint.datasets.masks.facts import Masks, SegmentationPairs, SizeMismatch
from mmlint.datasets.scanning.files import attempt, file_problem, folder_problem, with_hint
from mmlint.datasets.scanning.locales import UTF_8, locale_encoding
from mmlint.datasets.scanning.workers import Progress, Workers

if TYPE_CHECKING:
    from mmlint.cache import Cache
    from mmlint.datasets.checkpoints.facts import SavedWeights
    from mmlint.datasets.classification.facts import ClassFolders, LabelFile, LabelList
    from mmlint.datasets.coco.facts import Coco
    from mmlint.datasets.images.twins import Twins
    from mmlint.datasets.points.facts import PointLabelFiles, Scene
    from mmlint.datasets.voc.facts import Voc

T = TypeVar("T")
_BY_DEFAULT = Decoding()


class Scanner:
    """Reads data for one lint run, and remembers each answer for the length of that run.

    Where the file or folder that a scan starts from cannot be read, the answer is a `Problem`.
    Each scan's module is imported on first use, so that a run pays only for the kinds of data it has.

    `full` decodes every image. After `deadline`, on `time.monotonic()`, scans of many files stop and count the
    rest as `unreached`, and a scan of one large file gives OUT_OF_TIME. `progress(what, done, total)` is called
    on the thread that asked for the scan.
    """

    def __init__(
        self, cache: Cache, full: bool = False, deadline: float | None = None, progress: Progress | None = None
    ) -> None:
        self._cache = cache
        self._full = full
        self._workers = Workers(deadline, progress)
        self._answers: dict[tuple[object, ...], Any] = {}
        self.coco_encoding = locale_encoding()
        self.encodings: dict[str, str] = {}
        """Of the lists that are not opened as UTF-8."""

    def file_problem(self, path: str) -> Problem | None:
        """Why the path is not a regular file, if it is not."""
        return self._once(file_problem, path)

    def folder_problem(self, path: str) -> Problem | None:
        """Why the path is not a folder, if it is not."""
        return self._once(folder_problem, path)

    def files(self, folder: str, suffixes: Sequence[str]) -> Listing | Problem:
        """The files at any depth that end, in any case, with one of the suffixes. Dot-files are left out."""
        from mmlint.datasets.scanning.folders import list_files

        return self._once(list_files, folder, tuple(suffixes), self._workers)

    def text_lines(self, path: str) -> TextLines | Problem:
        """A classes file, an id list or a split file."""
        from mmlint.datasets.scanning.text import read_lines

        return self._read(read_lines, path, self.encodings.get(path, UTF_8))

    def class_folders(
        self, root: str, extensions: Sequence[str] | None = None, torchvision: bool = False
    ) -> ClassFolders | Problem:
        """Class folders as CustomDataset reads them, which is the same in mmcls 0.x and mmpretrain.

        With `torchvision`, as ImageFolder does: it also takes dot-files, .tiff and .webp.
        """
        from mmlint.datasets.classification.class_folders import read_class_folders

        suffixes = None if extensions is None else tuple(extensions)
        return self._once(read_class_folders, root, suffixes, torchvision, self._workers)

    def label_list(self, path: str) -> LabelList | Problem:
        """CustomDataset's `ann_file`."""
        from mmlint.datasets.classification.labels import read_label_list

        return self._read(read_label_list, path, self.encodings.get(path, UTF_8), self._workers)

    def label_table(self, path: str, column: str | None = None) -> LabelList | Problem:
        """The labels of a CSV file. `column` is a name or a number from 1; without it, only a clear case is read."""
        from mmlint.datasets.classification.tables import read_label_table

        return self._read(read_label_table, path, column)

    def label_file(self, path: str) -> LabelFile | Problem:
        """The JSON `ann_file` of a MultiLabelDataset or a MultiTaskDataset."""
        from mmlint.datasets.classification.labels import read_label_file

        return self._read(read_label_file, path, self._workers)

    def images(self, folder: str, names: Iterable[str], decoding: Decoding = _BY_DEFAULT) -> Images:
        """Look for each `os.path.join(folder, name)`, and probe an even sample of those that exist."""
        from mmlint.datasets.images.reader import scan_images

        return self._once(scan_images, folder, _packed(names), decoding, self._full, self._workers)

    def twins(self, first: Iterable[str], second: Iterable[str]) -> tuple[Twins, ...]:
        """The paths in `second` that lead to a file of `first`, or to a copy of one."""
        from mmlint.datasets.images.twins import find_twins

        return find_twins(list(first), list(second), self._workers)

    def segmentation_pairs(
        self,
        image_folder: str,
        mask_folder: str | None,
        image_suffix: str = ".jpg",
        mask_suffix: str = ".png",
        split_file: str | None = None,
        replace_everywhere: bool = False,
    ) -> SegmentationPairs | Problem:
        """Images and their masks as mmseg lists them; the problem is the split file's, or else the image folder's.

        mmseg 1.x swaps the trailing suffix; 0.x uses `str.replace`, which is `replace_everywhere`.
        """
        from mmlint.datasets.masks.pairs import list_pairs

        split = None if split_file is None else self.text_lines(split_file)
        if isinstance(split, Problem):
            return split
        layout = (image_folder, mask_folder, image_suffix, mask_suffix, split, replace_everywhere)
        return self._once(list_pairs, *layout, self._workers)

    def masks(self, folder: str, names: Iterable[str]) -> Masks:
        """Count the labels in every mask. Cached file by file."""
        from mmlint.datasets.masks.reader import scan_masks

        return self._once(scan_masks, folder, _packed(names), self._cache, self._workers)

    def first_positions(self, path: str, values: Iterable[int]) -> dict[int, tuple[int, int]]:
        """The (x, y), from 0 and in reading order, at which a mask first has each label. Decodes the file."""
        from mmlint.datasets.masks.pixels import first_positions

        return self._once(first_positions, path, frozenset(values))

    def size_mismatches(self, pairs: SegmentationPairs, decoding: Decoding = _BY_DEFAULT) -> tuple[SizeMismatch, ...]:
        """The pairs whose sizes differ, among those whose image was probed and whose mask loads."""
        if pairs.mask_folder is None:
            return ()
        image_sizes = self.images(pairs.image_folder, pairs.images, decoding).size_by_name()
        mask_sizes = {mask.path: mask.size for mask in self.masks(pairs.mask_folder, pairs.masks).files}
        mismatches = []
        for image, mask in zip(pairs.images, pairs.masks):
            mask_path = os.path.join(pairs.mask_folder, mask)
            image_size, mask_size = image_sizes.get(image), mask_sizes.get(mask_path)
            if image_size and mask_size and image_size != mask_size:
                mismatches.append(
                    SizeMismatch(os.path.join(pairs.image_folder, image), image_size, mask_path, mask_size)
                )
        return tuple(mismatches)

    def coco(self, path: str, segmentations: bool = False) -> Coco | Problem:
        """A COCO file as pycocotools and mmdet read it. Cached.

        `segmentations` adds their faults and is slower. Without it, they may still be there from an earlier scan.
        """
        from mmlint.datasets.coco.reader import read_coco

        richer: Coco | Problem | None = self._answers.get(
            (_read_file, read_coco, path, True, self.coco_encoding, self._cache, self._workers)
        )
        return richer or self._read(read_coco, path, segmentations, self.coco_encoding, self._cache, self._workers)

    def voc(self, id_list: str, xml_folder: str) -> Voc | Problem:
        """`{xml_folder}/{id}.xml` for each line of the id list; the problem is the id list's. Cached file by file."""
        from mmlint.datasets.voc.reader import read_voc

        return self._read(read_voc, id_list, xml_folder, self._cache, self._workers)

    def checkpoint(self, path: str) -> SavedWeights | Problem:
        """Weight names and shapes from a file of `torch.save`, in either format. No pickled code is run."""
        from mmlint.datasets.checkpoints.reader import read_checkpoint

        return self._read(read_checkpoint, path)

    def class_weight_length(self, path: str) -> int | Problem:
        """The number of entries in a .npy, .json, .yaml or .pkl file of class weights."""
        from mmlint.datasets.arrays.class_weights import read_length

        return self._read(read_length, path)

    def point_labels(self, folder: str, names: Iterable[str], dtype: str = "int64") -> PointLabelFiles:
        """Count the labels in per-point files. Cached file by file.

        A .npy file states its own type; any other is raw values of `dtype`, a numpy name such as "int64" or "uint8".
        """
        from mmlint.datasets.points.reader import scan_point_labels

        return self._once(scan_point_labels, folder, _packed(names), dtype, self._cache, self._workers)

    def scenes(self, path: str) -> tuple[Scene, ...] | Problem:
        """The point and label files that an mmdet3d info .pkl names. No pickled code is run."""
        from mmlint.datasets.points.reader import read_scenes

        return self._read(read_scenes, path)

    def _read(self, read: Callable[..., T], path: str, *arguments: object) -> T | Problem:
        answer: T | Problem = self._once(_read_file, read, path, *arguments)
        return answer

    def _once(self, scan: Callable[..., T], *arguments: object) -> T:
        key = (scan, *arguments)
        if key not in self._answers:
            self._answers[key] = scan(*arguments)
        answer: T = self._answers[key]
        return answer


def _read_file(read: Callable[..., T], path: str, *arguments: object) -> T | Problem:
    answer = attempt(read, path, *arguments)
    return with_hint(answer) if isinstance(answer, Problem) else answer


def _packed(names: Iterable[str]) -> Names:
    return names if isinstance(names, Names) else Names(names)
