"""A COCO file. A label is a category's position in it, as in mmdet."""

from __future__ import annotations

from collections import Counter

from mmlint.datasets.coco.facts import BoxFault, Coco, CocoFault
from mmlint.datasets.facts import Problem, Tally
from mmlint.datasets.scanner import Scanner
from mmlint.findings import Finding, Place, Severity, Skipped
from mmlint.report.text import relative
from mmlint.survey.files import add_empty, add_problem
from mmlint.survey.ranges import check_numbering, out_of_range, stray_labels
from mmlint.survey.request import Reading, Request, file_place
from mmlint.wording import brief, plural, quoted

_MISSING_FIELDS = (CocoFault.IMAGE_FIELD, CocoFault.CATEGORY_FIELD, CocoFault.ANNOTATION_FIELD)
_IN_PIXELS = "write `bbox` as [x, y, width, height] in pixels"
_READER_DEPENDENT = {
    BoxFault.NO_BBOX: "any loader of boxes fails",
    BoxFault.BAD_BBOX: "any loader of boxes fails",
    BoxFault.NO_AREA: "the COCO evaluation fails on this file",
    BoxFault.NO_ISCROWD: "the COCO evaluation fails on this file",
}
_LOST = {
    BoxFault.IMAGE_ID_TYPE: "write `image_id` as the images' `id` is written",
    BoxFault.UNKNOWN_IMAGE: "add the images, or remove the annotations",
    BoxFault.NORMALISED: _IN_PIXELS,
    BoxFault.OUTSIDE: _IN_PIXELS,
    BoxFault.ZERO_AREA: "set `area` to the size of the box or mask",
    BoxFault.THIN: _IN_PIXELS,
}
_DROPPED = "they are not counted here, and loaders drop them or learn nonsense from them"


def read_coco(request: Request, scanner: Scanner) -> Reading:
    reading, coco = Reading("box"), scanner.coco(request.path)
    if isinstance(coco, Problem):
        add_problem(reading, coco)
        return reading
    reading.names = [f"{category.name} (id {category.id})" for category in coco.categories]
    uses = [coco.uses.get(category.id) for category in coco.categories]
    reading.amounts = {label: use.boxes if use else 0 for label, use in enumerate(uses)}
    reading.covered.append(plural(coco.annotations, "annotation"))
    reading.skipped.append(Skipped("the images", "a COCO file does not say which folder they are in"))
    _check_structure(reading, coco)
    _check_losses(reading, coco)
    _check_names(reading, coco)
    _check_count(reading, coco, request)
    return reading


def _in_file(coco: Coco, tally: Tally, what: str, outcome: str, help: str | None = None) -> Finding:
    times = f" ({tally.total:,} times)" if tally.total > 1 else ""
    at = file_place(coco.path, "; ".join(example.text for example in tally.examples[:3]))
    return Finding(f"in `{relative(coco.path)}`, {what}{times}", at, outcome=outcome, help=help)


def _check_structure(reading: Reading, coco: Coco) -> None:
    for name in coco.missing_lists:
        outcome = "the dataset cannot be built, or is empty"
        reading.add("invalid-coco-file", _in_file(coco, Tally(1, ()), f"the list `{name}` is missing", outcome))
    if not coco.missing_lists and not coco.annotations:
        add_empty(reading, coco.path, "its list `annotations` is empty")
    for fault, tally in coco.faults.items():
        if fault in _MISSING_FIELDS:
            reading.add("invalid-coco-file", _in_file(coco, tally, fault.value, "KeyError"))
        elif fault is CocoFault.IMAGE_SIZE_TYPE:
            finding = _in_file(coco, tally, fault.value, "TypeError, in a loader that uses the size")
            reading.add("invalid-coco-file", finding, Severity.WARNING)
        else:
            outcome = "pycocotools keeps only the last entry with an id; mmdet refuses repeated annotation ids"
            finding = _in_file(coco, tally, fault.value, outcome, "number the entries anew")
            reading.add("invalid-coco-file", finding, Severity.WARNING)
    for box_fault, outcome in _READER_DEPENDENT.items():
        if found := coco.tally(box_fault):
            help = "give every annotation `bbox`, `area` and `iscrowd`"
            reading.add("invalid-coco-file", _in_file(coco, found, box_fault.value, outcome, help), Severity.WARNING)


def _check_losses(reading: Reading, coco: Coco) -> None:
    if coco.categories and (undeclared := coco.undeclared_categories()):
        first, twin = next(iter(undeclared.items()))
        total = sum(coco.uses[key].annotations for key in undeclared)
        declared = f"the categories have the ids {quoted(category.id for category in coco.categories)}"
        finding = Finding(
            f"in `{relative(coco.path)}`, `category_id` {quoted(undeclared)} matches no category",
            file_place(coco.path, f"{plural(total, 'annotation')}, first annotations[{coco.uses[first].first}]"),
            outcome=_DROPPED,
            help=f"write it as {brief(twin.id)}, like the category" if twin else declared,
        )
        reading.add("dropped-annotations", finding)
    for fault, help in _LOST.items():
        if found := coco.tally(fault):
            # Public datasets have a few degenerate boxes too.
            is_rare = fault not in (BoxFault.IMAGE_ID_TYPE, BoxFault.UNKNOWN_IMAGE) and (
                found.total < coco.annotations / 100
            )
            finding = _in_file(coco, found, fault.value, _DROPPED, help)
            reading.add("dropped-annotations", finding, Severity.NOTE if is_rare else Severity.WARNING)


def _check_names(reading: Reading, coco: Coco) -> None:
    names = Counter(category.name for category in coco.categories)
    if repeated := [name for name, count in names.items() if count > 1]:
        finding = Finding(
            f"`{relative(coco.path)}` has {names[repeated[0]]} categories named {quoted(repeated)}",
            file_place(coco.path, f"{plural(len(coco.categories), 'label')} for {plural(len(names), 'class')}"),
            outcome="each gets a label of its own, so the labels after them move up",
            help="remove or rename the category that has no annotations",
        )
        reading.add("duplicate-category", finding)


def _check_count(reading: Reading, coco: Coco, request: Request) -> None:
    def place_of(label: int) -> Place:
        category = coco.categories[label]
        return file_place(coco.path, f"{brief(category.name)}, first in annotations[{coco.uses[category.id].first}]")

    count = request.num_classes
    if count is None:
        return
    if strays := stray_labels(reading, request):
        subject = f"{plural(len(coco.categories), 'category')} give the label"
        help = f"give the model {len(coco.categories)} classes, or leave categories out"
        reading.add("label-out-of-range", out_of_range(subject, strays, request, place_of(strays[0]), help))
        return
    if not reading.findings:
        check_numbering(reading, request, "label-out-of-range", place_of)
    if ids := [key for key in coco.uses if isinstance(key, int) and request.rejects(key)]:
        finding = Finding(
            f"`category_id` goes up to {max(ids)}, so it is no label for {plural(count, 'class')} as it stands",
            file_place(coco.path, f"annotations[{coco.uses[max(ids)].first}]"),
            outcome="mmdet numbers the categories from 0; torchvision's CocoDetection hands the ids on",
            help="in a loader of your own, map each id to its position among the categories",
        )
        reading.add("label-out-of-range", finding, Severity.NOTE)
