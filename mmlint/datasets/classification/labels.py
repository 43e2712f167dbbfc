"""Classification labels in a text list or a JSON file."""

from __future__ import annotations

from collections import defaultdict
from itertools import count
from typing import Any, Iterable, Iterator, Sequence

from mmlint.datasets.classification.facts import LabelFile, LabelList, LabelUse, LineFault, SampleFault
from mmlint.datasets.facts import Cause, Names
from mmlint.datasets.scanning.files import UnreadableFile, open_file, require_file
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES
from mmlint.datasets.scanning.json_stream import JsonStream
from mmlint.datasets.scanning.tallies import Tallies
from mmlint.datasets.scanning.text import BOM, read_lines
from mmlint.datasets.scanning.workers import Workers

MAX_LABEL_DIGITS = 100
"""int() takes quadratic time, and no label this long fits a tensor."""

_SEPARATORS = {"\t": LineFault.TAB, ",": LineFault.COMMA, ";": LineFault.SEMICOLON}


class _LabelCounter:
    def __init__(self) -> None:
        self._samples: dict[int, int] = {}
        self._first: dict[int, int] = {}

    def add(self, label: int, position: int) -> None:
        if label in self._samples:
            self._samples[label] += 1
        else:
            self._samples[label], self._first[label] = 1, position

    def result(self) -> dict[int, LabelUse]:
        return {label: LabelUse(self._samples[label], self._first[label]) for label in sorted(self._samples)}


def read_label_list(path: str, encoding: str, workers: Workers) -> LabelList:
    text = read_lines(path, encoding)
    counter = _LabelCounter()
    faults: Tallies[LineFault] = Tallies()
    images = Names(_image_names(text.lines, counter, faults, workers))
    labels = counter.result()
    return LabelList(path, sum(use.samples for use in labels.values()), images, labels, faults.result())


def _image_names(
    lines: Sequence[str], counter: _LabelCounter, faults: Tallies[LineFault], workers: Workers
) -> Iterator[str]:
    for number, line in enumerate(workers.in_time(lines), 1):
        name, space, last_word = line.strip().rpartition(" ")
        label = _integer(last_word) if space else None
        if label is None:
            faults.add(_diagnose(lines, number), number, line)
            continue
        counter.add(label, number)
        if number == 1 and name.startswith(BOM):
            faults.add(LineFault.BOM, number, line)
        elif name[-1] == " ":
            faults.add(LineFault.DOUBLE_SPACE, number, line)
        else:
            yield name


def _integer(text: str) -> int | None:
    try:
        return int(text) if len(text) <= MAX_LABEL_DIGITS else None
    except ValueError:
        return None


def _diagnose(lines: Sequence[str], number: int) -> LineFault:
    line = lines[number - 1].lstrip(BOM).strip()
    if not line:
        return LineFault.BLANK
    if number == 1 and _is_header(line) and len(lines) > 1 and lines[1].rstrip()[-1:].isdigit():
        return LineFault.HEADER
    for separator, fault in _SEPARATORS.items():
        if separator in line and _integer(line.rpartition(separator)[2]) is not None:
            return fault
    if " " not in line or line.lower().endswith(PICTURE_SUFFIXES):
        return LineFault.TAB if "\t" in line else LineFault.NO_LABEL
    return LineFault.NOT_INTEGER


def _is_header(line: str) -> bool:
    return "." not in line and "/" not in line and not line[-1].isdigit()


def read_label_file(path: str, workers: Workers) -> LabelFile:
    if not path.endswith(".json"):  # mmengine.load also takes YAML and pickles.
        require_file(path)
        raise UnreadableFile(Cause.OPAQUE, "only .json label files are read")
    with open_file(path) as file:
        members = JsonStream(file, workers.check_time).members()
        document = {name: _samples(path, value) if name == "data_list" else value for name, value in members}
    content, metainfo = document.get("data_list"), document.get("metainfo", {})
    if not isinstance(content, LabelFile):
        raise UnreadableFile(Cause.STRUCTURE, "it is not an object with a `data_list` list")
    if not isinstance(metainfo, dict):
        raise UnreadableFile(Cause.STRUCTURE, "`metainfo` is not an object")
    classes = metainfo.get("classes")
    names = tuple(map(str, classes)) if isinstance(classes, list) else None
    return content._replace(has_metainfo="metainfo" in document, classes=names)


def _samples(path: str, samples: Any) -> LabelFile | None:
    if not isinstance(samples, Iterator):
        return None
    counters: dict[str | None, _LabelCounter] = defaultdict(_LabelCounter)
    faults: Tallies[SampleFault] = Tallies()
    positions = count()
    images = Names(_sample_images(zip(samples, positions), counters, faults))
    labels = {task: counter.result() for task, counter in counters.items()}
    return LabelFile(path, False, None, next(positions), images, labels, faults.result())


def _sample_images(
    samples: Iterable[tuple[Any, int]], counters: dict[str | None, _LabelCounter], faults: Tallies[SampleFault]
) -> Iterator[str]:
    for sample, index in samples:
        if not isinstance(sample, dict):
            faults.add(SampleFault.NOT_OBJECT, index, repr(sample))
            continue
        image = sample.get("img_path")
        if isinstance(image, str):
            yield image
        else:
            faults.add(SampleFault.NO_IMAGE, index, f"its keys are {list(sample)}")
        if "gt_label" not in sample:
            faults.add(SampleFault.NO_LABEL, index, f"its keys are {list(sample)}")
            continue
        given = sample["gt_label"]
        for task, value in given.items() if isinstance(given, dict) else [(None, given)]:
            labels = value if isinstance(value, list) else [value]
            if not all(isinstance(label, int) for label in labels):
                faults.add(SampleFault.ODD_LABEL, index, repr(given))
                continue
            counter = counters[task]
            for label in set(labels):
                counter.add(int(label), index)
