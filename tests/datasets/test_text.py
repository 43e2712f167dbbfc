from __future__ import annotations

import io
import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mmlint.datasets.classification.facts import LabelUse, LineFault, SampleFault
from mmlint.datasets.classification.labels import read_label_list
from mmlint.datasets.facts import Cause, Example, Names, Pack
from mmlint.datasets.scanning import text
from mmlint.datasets.scanning.workers import Workers


def list_from_file(path):
    with open(path, encoding="utf-8") as file:
        return [line.rstrip("\n\r") for line in io.StringIO(file.read())]


@seed(1)
@settings(deadline=None, database=None)
@given(st.text("ab 12-_\t,\r\n\x0c\x85\u2028\ufeff猫"))
def test_lines_and_labels_are_those_of_the_framework(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(content.encode())
    lines = list_from_file(path)
    assert list(text.read_lines(str(path)).lines) == lines

    labels = []
    for line in lines:
        try:
            _, label = line.strip().rsplit(" ", 1)
            labels.append(int(label))
        except ValueError:
            pass
    found = read_label_list(str(path), "utf-8", Workers())
    assert {label: use.samples for label, use in found.labels.items()} == {n: labels.count(n) for n in labels}
    assert len(found.images) + sum(tally.total for tally in found.faults.values()) == len(lines)


@seed(2)
@settings(database=None)
@given(st.lists(st.text()))
def test_packed_names_behave_as_a_list(names):
    packed = Names(names)
    assert list(packed) == names
    assert [packed[index] for index in range(-len(names), len(names))] == names * 2
    assert list(packed[1::2]) == names[1::2]
    assert {packed} == {Names(iter(names))}
    with pytest.raises(IndexError):
        packed[len(names)]


def test_names_are_found_across_packs_with_and_without_a_prefix():
    loose = [f"{number}.jpg" if number != 1500 else "a\0b" for number in range(2500)]
    packed = Names(loose, packs=[Pack.of(["a", "b"], "cat/"), Pack.of([]), Pack.of(["c"], "dog/")])
    names, places = ["cat/a", "cat/b", "dog/c", *loose], [2502, 0, 2, 1026, 1027, 1503, 1]
    assert (list(packed), packed.pick(places)) == (names, [names[place] for place in places])
    assert {packed} == {Names(names)} != {Names([*names[:-1], "other"])}


def test_a_bom_stays_in_the_first_line(scanner, write):
    found = scanner.text_lines(write("classes.txt", "\ufeffcat\r\n\r\ndog "))
    assert (found.lines, found.bom) == (("\ufeffcat", "", "dog "), True)


@pytest.mark.parametrize(
    ("content", "codec", "hint", "line"),
    [
        ("cat\n狗\n", "gbk", "GBK", 2),
        ("cat\ndog\nvélo\ncafé\n", "cp1252", "cp1252", 3),
        ("猫\n狗\n", "gbk", "GBK", 2),
        pytest.param("a 0\n" * 9000 + "苹果 1\n" + "a 0\n" * 9000, "gbk", "GBK", 9001, id="one line of many"),
        ("cat\n", "utf-16", "UTF-16", 1),
        ("cat\n", "utf-32", "UTF-32", 1),
    ],
)
def test_another_encoding_is_named(scanner, write, content, codec, hint, line):
    problem = scanner.text_lines(write("classes.txt", content.encode(codec)))
    assert (problem.cause, problem.hint, problem.line) == (Cause.ENCODING, hint, line)


def test_a_file_beyond_the_limit_is_not_checked(scanner, write, monkeypatch):
    monkeypatch.setattr(text, "MAX_TEXT_BYTES", 3)
    assert scanner.text_lines(write("classes.txt", "mouse")).cause.unchecked


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("", LineFault.BLANK),
        ("a b.jpg\t1", LineFault.TAB),
        ("a.jpg,1", LineFault.COMMA),
        ("a.jpg;1", LineFault.SEMICOLON),
        ("my cat.jpg", LineFault.NO_LABEL),
        ("a.jpg cat", LineFault.NOT_INTEGER),
        ("a.jpg 1.0", LineFault.NOT_INTEGER),
        ("filename label", LineFault.HEADER),
        ("image,label", LineFault.HEADER),
        ("\ufeffa.jpg 1", LineFault.BOM),
        ("a.jpg  1", LineFault.DOUBLE_SPACE),
    ],
)
def test_a_bad_line_has_its_cause(scanner, write, line, fault):
    found = scanner.label_list(write("train.txt", f"{line}\n my dog.jpg 0 \r\n"))
    assert found.faults == {fault: (1, (Example(1, line),))}
    assert list(found.images) == ["my dog.jpg"]


def test_labels_have_counts_and_first_lines(scanner, write):
    found = scanner.label_list(write("train.txt", "a 2\nb -1\nc 2"))
    assert (found.samples, list(found.labels.items())) == (3, [(-1, LabelUse(1, 2)), (2, LabelUse(2, 1))])


def test_a_multi_label_file(scanner, write):
    samples = [dict(img_path="a", gt_label=[0, 2]), dict(img_path="b", gt_label=[2]), dict(gt_label=["cat"]), 7]
    found = scanner.label_file(write("a.json", json.dumps(dict(metainfo=dict(classes=["x"]), data_list=samples))))
    assert (found.classes, found.samples, list(found.images)) == (("x",), 4, ["a", "b"])
    assert found.labels == {None: {0: LabelUse(1, 0), 2: LabelUse(2, 0)}}
    assert set(found.faults) == {SampleFault.NO_IMAGE, SampleFault.ODD_LABEL, SampleFault.NOT_OBJECT}


def test_a_multi_task_file(scanner, write):
    samples = [dict(img_path="a", gt_label=dict(age=1)), dict(img_path="b", gt_label=dict(age=1, wear=[3]))]
    found = scanner.label_file(write("a.json", json.dumps(dict(data_list=samples))))
    assert not found.has_metainfo
    assert found.labels == {"age": {1: LabelUse(2, 0)}, "wear": {3: LabelUse(1, 1)}}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.json", "[]", Cause.STRUCTURE), ("a.json", "{", Cause.CUT), ("a.pkl", "", Cause.OPAQUE)],
)
def test_an_unusable_label_file(scanner, write, name, content, cause):
    assert scanner.label_file(write(name, content)).cause is cause
