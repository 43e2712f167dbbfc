"""Files as people and Windows save them: the clean file's result, or one finding that names the cause."""

import json
import shutil

import pytest
import yaml

import mmlint
from tests.mmlab.installation import CHECKOUT

FIXTURES = CHECKOUT / "configs_fixtures"
SETTINGS = {"_base_": str(FIXTURES / "_base_/mmpretrain1.py"), "model": {"head": {"num_classes": 2}}}
CONFIGS = {
    "c.py": "".join(f"{name} = {value!r}\n" for name, value in SETTINGS.items()),
    "c.json": json.dumps(SETTINGS, indent=2) + "\n",
    "c.yaml": yaml.safe_dump(SETTINGS),
}
FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: (text + "\n  \n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "Chinese comment": lambda text: f"# 苹果\n{text}".encode(),
    "GBK comment": lambda text: f"# 苹果\n{text}".encode("gbk"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "fence": lambda text: f"```\n{text}```\n".encode(),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "no-break space": lambda text: text.replace(": ", ":\xa0", 1).encode(),
    "empty": lambda text: b"",
}
WHITESPACE = ["CRLF", "CR", "no final newline", "blank lines", "trailing spaces"]
ACCEPTED = [
    *((name, form) for name in CONFIGS for form in WHITESPACE),
    *(("c.py", "Chinese comment"), ("c.yaml", "Chinese comment"), ("c.yaml", "BOM"), ("c.json", "tabs")),
]
REJECTED = [
    *((name, "UTF-16", "UTF-16") for name in CONFIGS),
    *((name, "fence", "Markdown") for name in CONFIGS),
    *((name, "no-break space", "no-break space") for name in CONFIGS),
    ("c.py", "BOM", "byte order mark"),
    ("c.py", "GBK comment", "not UTF-8"),
    ("c.json", "BOM", "byte order mark"),
    ("c.json", "Chinese comment", "no comments"),
    ("c.json", "empty", "empty"),
    ("c.yaml", "GBK comment", "not UTF-8"),
    ("c.yaml", "tabs", "not tabs"),
    ("c.yaml", "empty", "empty"),
]


def check(path, content):
    path.write_bytes(content)
    return mmlint.check(path, root=FIXTURES).findings


@pytest.mark.parametrize(("name", "form"), ACCEPTED)
def test_an_accepted_form_gives_the_clean_result(tmp_path, name, form):
    [clean] = check(tmp_path / name, CONFIGS[name].encode())
    [untidy] = check(tmp_path / name, FORMS[form](CONFIGS[name]))
    assert (untidy.message, untidy.at.key) == (clean.message, clean.at.key)


@pytest.mark.parametrize(("name", "form", "cause"), REJECTED)
def test_a_rejected_form_is_named(tmp_path, name, form, cause):
    findings = check(tmp_path / name, FORMS[form](CONFIGS[name]))
    [finding] = [finding for finding in findings if finding.rule != "head-num-classes"]
    assert finding.rule == "syntax-error"
    assert cause in f"{finding.message} {finding.help}"


@pytest.mark.parametrize("form", [*WHITESPACE, "Chinese comment", "BOM", "UTF-16"])
def test_settings_are_read_in_any_form(tmp_path, form):
    (tmp_path / "mmlint.toml").write_bytes(FORMS[form]('ignore = ["head-num-classes"]\nstrict = true\n'))
    assert check(tmp_path / "c.py", CONFIGS["c.py"].encode()) == []


DATA = {
    "classes": ("untidy_classes_file/mmpretrain1_mended.py", "data/pets/meta/classes.txt"),
    "labels": ("malformed_annotation_line/mmcls0_mended.py", "data/pets/meta/train.txt"),
    "split": ("malformed_annotation_line/mmseg1_mended.py", "data/street/splits/train.txt"),
    "COCO": ("_base_/mmdet3.py", "data/fruit/annotations/train.json"),
    "VOC": ("invalid_voc_data/mmdet3_mended.py", "data/VOC2007/Annotations/train_01.xml"),
}


@pytest.mark.parametrize(("form", "cause"), [("CRLF", None), ("BOM", "byte order mark"), ("UTF-16", "UTF-16")])
@pytest.mark.parametrize("kind", DATA)
def test_a_data_file_is_read_or_its_form_is_named(tmp_path, kind, form, cause):
    config, name = DATA[kind]
    shutil.copytree(FIXTURES / "data", tmp_path / "data")
    (tmp_path / name).write_bytes(FORMS[form]((FIXTURES / name).read_text()))
    findings = mmlint.check(FIXTURES / config, root=tmp_path).findings
    # An XML parser tells the encoding by itself.
    assert [cause in finding.message for finding in findings] == ([True] if cause and kind != "VOC" else [])
