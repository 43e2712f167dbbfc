"""Lists of class names that are not what their author meant."""

from __future__ import annotations

import re
from collections import Counter
from typing import Iterator, Sequence

from mmlint.config import Node
from mmlint.config.values import JoinedText
from mmlint.datasets.facts import TextLines
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import ClassNames, Naming, Source
from mmlint.findings import Finding, KeyPath, Place, RenameKey, SetValue, Severity, Span
from mmlint.rules import symptoms
from mmlint.rules.registry import ANYTHING, Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import brief, plural, quoted, same_letters

_NUMBERED = r"\s*(\d+)[\s:.,;)]+\S|.*\S[\s:,;]+(\d+)\s*$"


def distinct_names(run: Experiment) -> Iterator[tuple[Source, ClassNames, tuple[KeyPath, ...]]]:
    """Each list of names once, with the keys of all the datasets that use it."""
    groups: dict[object, list[tuple[Source, ClassNames]]] = {}
    for source in run.sources(Source):
        if source.names:
            same = source.names.file.path if source.names.file else source.names.node.span
            within = source.names.within
            groups.setdefault((same, within and tuple(within.names)), []).append((source, source.names))
    for group in groups.values():
        yield (*group[0], tuple({names.node.key: None for _, names in group}))


@rule(
    Severity.ERROR,
    causes=ANYTHING,
    crash=Signs(
        {symptoms.COUNT_CHECK: 4, symptoms.NO_SAMPLES: 4, symptoms.FILE_NOT_FOUND: 5, symptoms.FOLDER_COUNT: 6},
        clue=r"classes",
    ),
)
def missing_comma(run: Experiment) -> Verdicts:
    """A list of class names lacks a comma.

    ## Why it matters

    `('cat')` is the string `'cat'`, not a tuple. mmcv 1.x takes it for the name of a file and fails; mmengine takes
    its letters for three classes and goes on. `('cat' 'dog')` is one class named `catdog`.

    ## Fix safety

    Safe where the comma makes the number of names equal to the class count of the heads, and unsafe otherwise.
    """
    for _, names, keys in distinct_names(run):
        node = names.node
        if names.naming is Naming.BARE_STRING:
            letters = f"training takes its {len(node.data)} letters for classes"
            yield Finding(
                f"the classes are the string {brief(node.text)}, not a tuple",
                node.place("a string"),
                outcome=letters if names.tolerated else f"FileNotFoundError: No such file or directory: {node.text!r}",
                help=f"write `({node.text!r},)`",
                fix=tuple(SetValue(key, (node.text,)) for key in keys) if node.written else (),
                fix_is_safe=_heads_have(run, 1),
                explains=keys,
                severity=Severity.WARNING if names.tolerated and not _rejects_letters(run) else Severity.ERROR,
            )
        elif joined := next((entry for entry in _written(node) if len(_parts(entry)) > 1), None):
            mended = type(node.plain)(part for entry in node.children() for part in _parts(entry))
            yield Finding(
                f"{quoted(_parts(joined))} are joined into one class name",
                joined.place(f"one class, {brief(joined.plain)}"),
                outcome=f"the dataset has {plural(len(names.names), 'class')} instead of {len(mended)}",
                help="put a comma between them",
                fix=tuple(SetValue(key, mended) for key in keys),
                fix_is_safe=_heads_have(run, len(mended)),
                explains=keys,
                severity=Severity.WARNING,
            )


def _written(names: Node) -> Sequence[Node]:
    return names.children() if names.written else []


def _parts(entry: Node) -> tuple[str, ...]:
    """A long name that is broken at a space is meant to be one."""
    parts = entry.data.parts if isinstance(entry.data, JoinedText) else ()
    return parts if parts and all(part == part.strip(" ,") for part in parts) else (entry.plain,)


def _heads_have(run: Experiment, count: int) -> bool:
    return {head.classes for head in run.heads} == {count}


def _rejects_letters(run: Experiment) -> bool:
    strict = any(source.conventions.rejects_letters for source in run.sources(Source))
    return strict or any(space.enforced_by for space in run.spaces)


@rule(
    Severity.WARNING,
    causes=ANYTHING,
    crash=Signs({symptoms.COUNT_CHECK: 3, symptoms.NO_SAMPLES: 3, symptoms.FOLDER_COUNT: 5}),
)
def untidy_classes_file(run: Experiment) -> Verdicts:
    """A classes file holds more than one plain name on each line.

    ## Why it matters

    The frameworks strip nothing but line ends. A blank line is a class, and a byte order mark, a number or a stray
    space becomes part of a name. The class count is then off, or a name no longer matches the annotations.
    """
    for _, names, keys in distinct_names(run):
        if names.file and (fault := _untidiness(names.file)):
            line, message, outcome, help = fault
            at = Place("", Span(names.file.path, line, 1), names.node.key)
            yield Finding(message, at, (names.node.place("classes file named here"),), outcome, help, explains=keys)


def _untidiness(file: TextLines) -> tuple[int, str, str, str] | None:
    lines = file.lines
    misnamed = "it becomes part of the class's name"
    if not lines:
        return 1, "the classes file is empty", "the dataset has no classes", "write one name on each line"
    if blanks := [number for number, line in enumerate(lines, 1) if not line.strip("\ufeff \t,;")]:
        outcome = f"the dataset has {plural(len(lines), 'class')} instead of {len(lines) - len(blanks)}"
        return blanks[0], "a blank line in the classes file counts as a class", outcome, "delete it"
    if file.bom:
        return 1, "the classes file starts with a byte order mark", misnamed, "save it as UTF-8 without BOM"
    numbers = [int((match[1] or match[2])[:9]) for line in lines if (match := re.match(_NUMBERED, line[:500]))]
    # Names such as "grade 1" and "grade 2" differ in nothing but their number.
    stems = {re.sub(r"\d+", "", line) for line in lines}
    if len(stems) > 1 and numbers in (list(range(len(lines))), list(range(1, len(lines) + 1))):
        return (
            1,
            "the lines of the classes file are numbered",
            f"the first class is named {brief(lines[0])}",
            "leave only the names",
        )
    for number, line in enumerate(lines, 1):
        if line != line.strip().strip(",;") or (len(line) > 2 and line[0] == line[-1] in "'\""):
            return (
                number,
                f"the class name {brief(line)} has a space, quote or separator at its end",
                misnamed,
                "leave only the name",
            )
    if len(lines) == 1 and re.search(r"[,;\t]", lines[0]):
        return (
            1,
            "the classes file has all its names on one line",
            "the dataset has 1 class",
            "write one name on each line",
        )
    return None


@rule(Severity.WARNING)
def duplicate_class_name(run: Experiment) -> Verdicts:
    """A class is named twice.

    ## Why it matters

    Two labels share a name, so results for them cannot be told apart, and a detector never uses one of the two.
    Large vocabularies, which have true homonyms, are left alone.
    """
    evaluated = run.val.names.node.key if run.val and run.val.names else None
    for _, names, keys in distinct_names(run):
        if names.naming in (Naming.WRITTEN, Naming.FILE, Naming.OWN_CLASS) and len(names.names) <= 100:
            repeated = [name for name, count in Counter(names.names).items() if count > 1 and name.strip()]
            if repeated:
                at, *related = names.places(plural(len(names.names), "name"))
                # COCO labels are the categories that match, so the last output has none.
                heads = filter(run.predicts_last_class, run.heads if evaluated in keys else [])
                crash = next((head.surplus_crash for head in heads if head.count >= len(names.names)), None)
                outcome, severity = crash or "two labels have the same name", Severity.ERROR if crash else None
                yield Finding(
                    f"the class {quoted(repeated)} is named twice",
                    at,
                    tuple(related),
                    outcome,
                    "rename or remove one",
                    severity=severity,
                )


@rule(
    Severity.WARNING,
    causes=(
        "head-num-classes",
        "class-list-length-mismatch",
        "class-not-in-annotations",
        "folder-count-mismatch",
        "missing-class-names",
        "empty-dataset",
        "class-names-differ",
        "mask-value-out-of-range",
    ),
    crash=Signs(
        {symptoms.NO_SAMPLES: 1, symptoms.COUNT_CHECK: 2, symptoms.FOLDER_COUNT: 2, symptoms.UNNAMED_PREDICTION: 2}
    ),
)
def ignored_class_names(run: Experiment) -> Verdicts:
    """Class names are written down where the dataset does not look for them.

    ## Why it matters

    mmengine reads `metainfo['classes']` in lower case, and a class's `METAINFO` but not its `CLASSES`. A top-level
    `classes` or `metainfo` is a plain variable that has to be passed to every dataset. Otherwise the dataset silently
    keeps the names of its type, such as COCO's 80.

    ## Fix safety

    Safe where it corrects the case of the key. Renaming any other key is unsafe.
    """
    lacking: dict[Span, list[tuple[Source, Node, str]]] = {}
    for source in run.sources(Source):
        own = source.nameless or (source.names and source.names.naming is Naming.BUILT_IN)
        if own and (found := _overlooked(run, source)):
            lacking.setdefault(found[0].span, []).append((source, *found))
    for group in lacking.values():
        source, node, help = group[0]
        instead = f"its own {plural(len(source.names.names), 'name')}" if source.names else "no names"
        key = source.conventions.names_key
        misspelt = run.config.root.owner(node).name == "metainfo" and node.name != key
        yield Finding(
            f"these class names never reach `{source.dataset.node.path}`",
            node.key_place("not used"),
            tuple(member.dataset.place(f"`{member.dataset.name}` has {instead}") for member, _, _ in group),
            outcome=f"the dataset goes on with {instead}",
            help=help,
            fix=tuple(RenameKey(entry.key, key) for _, entry, _ in group) if misspelt else (),
            fix_is_safe=same_letters(node.name, [key]),
            explains=tuple(member.dataset.node.key for member, _, _ in group),
        )


def _overlooked(run: Experiment, source: Source) -> tuple[Node, str] | None:
    dataset, key = source.dataset, source.conventions.names_key
    for entry in dataset.node["metainfo"].children():
        if entry.name != key and entry.name.lower() in ("classes", "class", "class_names") and entry.on:
            return entry, f"name the key `{key}`"
    if source.conventions.overlooked:
        return source.conventions.overlooked
    root = run.config.root
    for variable, names in ((root["metainfo"], root["metainfo"][key]), (root["classes"], root["classes"])):
        written = variable.written and names.list_of(str)
        # Class folders name themselves, and a dataset of the user's may need no names.
        matters = source.names is not None or source.conventions.needs_names
        if (
            written
            and matters
            and _is_meant_for(run, variable, dataset.node)
            and written != list(source.class_names or ())
        ):
            passed = source.conventions.naming.format("classes")
            if passed.startswith(variable.name):
                passed = f"{variable.name}={variable.name}"
            return variable, f"pass `{passed}` to every dataset"
    return None


def _is_meant_for(run: Experiment, variable: Node, dataset: Node) -> bool:
    """Names that are passed on elsewhere may belong to other data, unless their file sets up this dataset too."""
    span = variable.key_place().span
    if span not in run.config.variables_read:
        return not run.config.may_be_passed_on(variable)
    return span.path == run.config.path and any(key.span.path == span.path for key in dataset.children())
