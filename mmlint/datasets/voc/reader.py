"""Pascal VOC annotations, as mmdet's XMLDataset reads them."""

from __future__ import annotations

import os
from array import array
from xml.etree import ElementTree

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause, Names, Problem, Size
from mmlint.datasets.scanning.file_cache import read_files
from mmlint.datasets.scanning.files import FaultLog, UnreadableFile, read_bytes
from mmlint.datasets.scanning.text import read_lines
from mmlint.datasets.scanning.workers import Workers
from mmlint.datasets.voc.facts import ObjectName, Voc
from mmlint.records import NamedTuple

MAX_XML_BYTES = 4 << 20
MAX_NAMESPACED_XML_BYTES = 32 << 10
"""The parser copies a namespace into every tag, which can square a file's size."""


class _Annotation(NamedTuple):
    size: Size | None
    size_fault: str | None
    objects: list[tuple[str | None, str | None]]
    """Each object's name, and what is the matter with its numbers."""


class _NameUse:
    def __init__(self, first_file: str) -> None:
        self.first_file = first_file
        self.objects = 0
        self.images = array("i")
        self.log = FaultLog()

    def result(self) -> ObjectName:
        return ObjectName(self.objects, self.first_file, self.images, self.log.faults().get(Cause.STRUCTURE))


def read_voc(id_list: str, xml_folder: str, cache: Cache, workers: Workers) -> Voc:
    ids = read_lines(id_list)
    names = Names(f"{image_id}.xml" for image_id in ids.lines)
    readings = read_files("annotation files", "voc-1", _read_record, xml_folder, names, cache, workers, heavy=False)
    records = dict(readings.records)
    uses: dict[str, _NameUse] = {}
    sizes: list[Size | None] = [None] * len(names)
    faults, nameless = FaultLog(readings.problems), FaultLog()
    for index, name in enumerate(names):
        path = os.path.join(xml_folder, name)
        if path not in records:
            continue
        annotation = _Annotation(*records[path])
        sizes[index] = annotation.size
        if annotation.size_fault:
            faults.add(Problem(path, Cause.STRUCTURE, annotation.size_fault))
        if any(name is None for name, _ in annotation.objects):
            nameless.add(Problem(path, Cause.STRUCTURE, "an <object> has no <name>"))
        _count_objects(annotation, path, index, uses)
    return Voc(
        ids,
        {name: use.result() for name, use in uses.items()},
        tuple(sizes),
        FaultLog(readings.absent).faults(),
        faults.faults(),
        nameless.faults().get(Cause.STRUCTURE),
        readings.unreached,
    )


def _count_objects(annotation: _Annotation, path: str, index: int, uses: dict[str, _NameUse]) -> None:
    faulty = set()
    for name, fault in annotation.objects:
        if name is None:
            continue
        if name not in uses:
            uses[name] = _NameUse(path)
        use = uses[name]
        use.objects += 1
        if not use.images or use.images[-1] != index:
            use.images.append(index)
        if fault and name not in faulty:
            faulty.add(name)
            use.log.add(Problem(path, Cause.STRUCTURE, fault))


def _read_record(path: str) -> tuple[object, ...]:
    return tuple(_read_annotation(path))


def _read_annotation(path: str) -> _Annotation:
    content = read_bytes(path, MAX_XML_BYTES)
    if not content:
        raise UnreadableFile(Cause.EMPTY)
    # Entities and default attributes can both multiply a file's size. Dropping NULs finds them in UTF-16 too.
    markup = content.replace(b"\0", b"")
    if (
        b"<!ENTITY" in markup
        or b"<!ATTLIST" in markup
        or (len(markup) > MAX_NAMESPACED_XML_BYTES and b"xmlns" in markup)
    ):
        raise UnreadableFile(Cause.OPAQUE, "it has XML declarations that could expand without bound")
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        line, column = error.position
        raise UnreadableFile(Cause.SYNTAX, str(error).rpartition(": line")[0], line, column + 1) from None
    except (ValueError, LookupError) as error:  # It declares an encoding that expat lacks, such as GB2312.
        raise UnreadableFile(Cause.SYNTAX, str(error), 1) from None
    objects = [(entry.findtext("name"), _object_fault(entry)) for entry in root.findall("object")]
    size = root.find("size")
    if size is None:
        return _Annotation(None, None, objects)
    try:
        return _Annotation((_number(size, "width"), _number(size, "height")), None, objects)
    except ValueError as error:
        return _Annotation(None, str(error), objects)


def _object_fault(entry: ElementTree.Element) -> str | None:
    box = entry.find("bndbox")
    try:
        if entry.find("difficult") is not None:
            _number(entry, "difficult")
        if box is None:
            return "an <object> has no <bndbox>"
        for corner in "xmin", "ymin", "xmax", "ymax":
            _number(box, corner, fractions=True)
    except ValueError as error:
        return str(error)
    return None


def _number(parent: ElementTree.Element, tag: str, fractions: bool = False) -> int:
    text = parent.findtext(tag)
    if text is None:
        raise ValueError(f"<{parent.tag}> has no <{tag}>")
    try:
        return int(float(text)) if fractions else int(text.strip()[:100])
    except (ValueError, OverflowError):
        raise ValueError(f"<{tag}> is {text[:40]!r}, not {'a number' if fractions else 'an integer'}") from None
