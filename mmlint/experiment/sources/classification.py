"""Class folders, label lists and JSON label files."""

from __future__ import annotations

import os
from typing import Iterable, Iterator, Mapping, Sequence

from mmlint.datasets.classification.facts import ClassFolder, ClassFolders, LabelFile, LabelList
from mmlint.datasets.facts import Problem
from mmlint.experiment.sources.base import DataPath, FileGroup, LabelSeen, Numbering, Source, fact, problems_of
from mmlint.findings import Place, Span
from mmlint.records import cached_property, dataclass
from mmlint.wording import quoted


@dataclass(frozen=True, eq=False)
class FolderSource(Source):
    folder: DataPath
    extensions: Sequence[str] | None
    one_label_each = True

    @cached_property
    def _scan(self) -> ClassFolders | Problem | None:
        return (
            self.scanner.class_folders(self.folder.path, self.extensions, torchvision=self.bare)
            if self.scanner
            else None
        )

    @property
    def folders(self) -> ClassFolders | None:
        return fact(self._scan)

    def place_of(self, folder: ClassFolder, message: str = "") -> Place:
        return Place(message, Span(self._inside + folder.name), self.folder.node.key)

    @cached_property
    def _inside(self) -> str:
        return os.path.join(self.folder.path, "")

    def problems(self) -> list[tuple[DataPath, Problem]]:
        return problems_of((self.folder, self._scan))

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        return self._labels

    @cached_property
    def _labels(self) -> Mapping[int, LabelSeen] | None:
        if self.folders is None or self.relabelled:
            return None
        filled = ((label, folder) for label, folder in enumerate(self.folders.classes) if folder.images)
        return {label: LabelSeen(folder.images, self.place_of(folder)) for label, folder in filled}

    def size(self) -> int | None:
        return len(self.folders.images) if self.folders else None

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        return self.folders and (self.folder, self.folders.images)

    def numbering(self) -> Numbering | None:
        folders = self.folders.classes if self.folders and self.folders.images else ()
        last = max((label for label, folder in enumerate(folders) if folder.images), default=-1)
        named = folders if self.class_names or self.bare else folders[: last + 1]
        return Numbering([folder.name for folder in named], self.folder.place()) if named else None

    def file_groups(self) -> Iterator[FileGroup]:
        yield from super().file_groups()
        if self.folders:
            yield FileGroup("folder", self.folder, self.folders.faults)

    def how_to_read(self, suffixes: Iterable[str]) -> str:
        names = quoted(suffixes)
        return f"convert the {names} files" if self.bare else f"add {names} to the dataset's `extensions`"

    def why_empty(self) -> tuple[Place, str]:
        if self.folders and self.folders.loose_images:
            help = "point it at the folder above the class folders" + (", or say --kind masks" if self.bare else "")
            return self.folder.node.place("holds images, not class folders"), help
        folders = self.folders.classes if self.folders else ()
        skipped = sorted({suffix for folder in folders for suffix in folder.skipped})
        help = self.how_to_read(skipped) if skipped else "it needs one folder of images for each class"
        return self.folder.node.place("no images in class folders"), help

    def coverage(self) -> list[tuple[int, str]]:
        return [(len(self.folders.classes), "class folder")] if self.folders else []


@dataclass(frozen=True, eq=False)
class ListSource(Source):
    file: DataPath
    prefix: DataPath
    one_label_each = True

    @cached_property
    def _scan(self) -> LabelList | Problem | None:
        return self.scanner.label_list(self.file.path) if self.scanner else None

    @property
    def lines(self) -> LabelList | None:
        return fact(self._scan)

    def problems(self) -> list[tuple[DataPath, Problem]]:
        return problems_of((self.file, self._scan))

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        if self.lines is None or self.relabelled:
            return None
        return {
            label: LabelSeen(use.samples, self.file.place("", use.first)) for label, use in self.lines.labels.items()
        }

    def size(self) -> int | None:
        return self.lines.samples if self.lines and not self.lines.faults else None

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        return self.lines and (self.prefix, self.lines.images)

    def index(self) -> DataPath:
        return self.file

    def coverage(self) -> list[tuple[int, str]]:
        return [(self.lines.samples, "label")] if self.lines else []


@dataclass(frozen=True, eq=False)
class LabelFileSource(Source):
    file: DataPath
    prefix: DataPath
    needs_metainfo: bool

    @cached_property
    def _scan(self) -> LabelFile | Problem | None:
        return self.scanner.label_file(self.file.path) if self.scanner else None

    @property
    def content(self) -> LabelFile | None:
        return fact(self._scan)

    def problems(self) -> list[tuple[DataPath, Problem]]:
        return problems_of((self.file, self._scan))

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        if self.content is None or self.relabelled or task not in self.content.labels:
            return None
        uses = self.content.labels[task].items()
        return {label: LabelSeen(use.samples, self.file.place(f"data_list[{use.first}]")) for label, use in uses}

    def size(self) -> int | None:
        return self.content.samples if self.content else None

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        return self.content and (self.prefix, self.content.images)

    def index(self) -> DataPath:
        return self.file

    def coverage(self) -> list[tuple[int, str]]:
        return [(self.content.samples, "labelled sample")] if self.content else []
