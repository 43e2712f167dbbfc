from __future__ import annotations

from xml.etree import ElementTree

import pytest

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanner import Scanner

BOX = "<bndbox><xmin>1.5</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax></bndbox>"
BOMB = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><annotation>&b;</annotation>'


def annotation(*names, body=BOX, width="64"):
    objects = "".join(f"<object><name>{name}</name>{body}</object>" for name in names)
    return f"<annotation><size><width>{width}</width><height>48</height></size>{objects}</annotation>"


@pytest.fixture
def read(scanner, write, tmp_path):
    def read_files(*contents, more_ids=""):
        for number, content in enumerate(contents):
            write(f"{number}.xml", content)
        ids = "".join(f"{number}\r\n" for number in range(len(contents))) + more_ids
        return scanner.voc(write("ids.txt", ids), str(tmp_path))

    return read_files


def test_names_and_surviving_images(read, tmp_path):
    voc = read("\ufeff" + annotation("cat", "cat"), annotation("cat", "Dog ", width="20"), annotation())
    assert {name: use.objects for name, use in voc.names.items()} == {"cat": 3, "Dog ": 1}
    assert voc.names["Dog "].first_file == str(tmp_path / "1.xml")
    assert (voc.faults, voc.nameless, voc.names["cat"].fault) == ({}, None, None)
    assert voc.surviving_images(["cat"], True, 0) == [0, 1]
    assert voc.surviving_images(["cat"], False, 32) == [0, 2]


def test_a_blank_id_asks_for_a_file_without_a_stem(read, tmp_path):
    assert list(read(more_ids="\n").absent[Cause.MISSING].paths) == [str(tmp_path / ".xml")]


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        ("<annotation>\n<object></annotation>", Cause.SYNTAX, 2),
        ('<?xml version="1.0" encoding="GB2312"?><annotation/>', Cause.SYNTAX, 1),
        ('<?xml version="1.0" encoding="nonsense"?><annotation/>', Cause.SYNTAX, 1),
        (BOMB, Cause.OPAQUE, None),
        (BOMB.encode("utf-16"), Cause.OPAQUE, None),
        (annotation(width="64.0"), Cause.STRUCTURE, None),
        ("", Cause.EMPTY, None),
    ],
    ids=range(7),
)
def test_unusable_files(read, content, cause, line):
    assert read(content).faults[cause].examples[0].line == line


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ("", "an <object> has no <bndbox>"),
        (BOX.replace("1.5", "1,5"), "<xmin> is '1,5', not a number"),
        (BOX.replace("ymax", "bottom"), "<bndbox> has no <ymax>"),
        (BOX + "<difficult/>", "<difficult> is '', not an integer"),
    ],
)
def test_bad_objects_are_kept_by_name(read, body, detail):
    assert [problem.detail for problem in read(annotation("cat", body=body)).names["cat"].fault.examples] == [detail]


def test_an_object_without_a_name(read):
    assert len(read("<annotation><object/></annotation>").nameless.paths) == 1


def test_only_changed_files_are_parsed_again(write, tmp_path, monkeypatch):
    parsed, parse = [], ElementTree.fromstring
    monkeypatch.setattr(ElementTree, "fromstring", lambda content: parsed.append(content.decode()) or parse(content))
    write("a.xml", annotation("cat", body=""))
    write("b.xml", annotation("dog", width="x"))
    ids = write("ids.txt", "a\nb\na\nc")

    def scan():
        return Scanner(Cache(tmp_path / "cache")).voc(ids, str(tmp_path))

    assert scan() == scan()
    write("b.xml", annotation("bird"))
    assert {name: use.objects for name, use in scan().names.items()} == {"cat": 2, "bird": 1}
    assert parsed == [annotation("cat", body=""), annotation("dog", width="x"), annotation("bird")]
