"""File names, class names and config text stay text, in every format and on every console."""

import io
import json
import os
import re
import sys
from urllib.parse import unquote_to_bytes

import pytest

from mmlint.engine import Linter
from mmlint.report import FORMATS
from mmlint.report.output import write_report
from tests.report.reading import FEWER_CLASSES, MASKS, Page, mmlint, spoil_mask, workflow_commands, write_config

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")

TEXTS = {
    "rich markup": "[blink]EVIL[on red] :smile: [link=x]",
    "escapes": "\x1b[5mEVIL\x1b]0;title\x07\x9b2J\u202e",
    "line breaks": "a\n::evil::EVIL\r::evil::b\u2028c",
    "html": "\"'><script onload=x>EVIL<!--&lt;",
    "command": "::evil::EVIL",
    "older commands": "##[evil]EVIL ##vso[evil]",
    "escaped command": "%0A::evil::EVIL,line=9",
    "link": "[EVIL](x) {0}",
    "not utf-8": os.fsdecode(b"EVIL\xff\xfe"),
    "cjk": "EVIL道路と車",
}
CONSOLES = {"plain": ("utf-8", ""), "colour": ("utf-8", "1"), "ascii": ("ascii", ""), "ascii colour": ("ascii", "1")}
OWN_COLOURS = re.compile(r"\x1b\[(?:0|1|2|1;3[1-6])m")
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]")


def in_config_name(text):
    return write_config(FEWER_CLASSES, f"{text}.py")


def in_mask_name(text):
    os.rename("data/street/images/train/train_00.jpg", f"data/street/images/train/{text}.jpg")
    spoil_mask(MASKS / f"{text}.png")
    return "base.py"


def in_class_name(text):
    dataset = f"dict(dataset=dict(metainfo=dict(classes=({text!a}, 'road', 'car'))))"
    return write_config(f"{FEWER_CLASSES}\ntrain_dataloader = {dataset}\nval_dataloader = {dataset}")


def in_values(text):
    dataset = f"dict(dataset=dict(data_root={text!a}))"
    return write_config(
        f"model = dict(backbone=dict(type={text!a}), decode_head={{{text!a}: 1}})\nval_dataloader = {dataset}"
    )


def in_source_line(text):
    one_line = re.sub("[\r\n]", " ", text).encode("utf-8", "replace").decode()
    return write_config(f"{FEWER_CLASSES}  # {one_line}")


def assert_inert(report, format, coloured):
    if coloured and format == "full":
        assert OWN_COLOURS.search(report)
        report = OWN_COLOURS.sub("", report)
    assert not CONTROLS.search(report)
    commands = workflow_commands(report)
    assert all(
        format == "github" and command.properties.get("title", "").startswith("mmlint (") for command in commands
    )
    assert not any(command.properties["line"] == "9" or "\r" in command.message for command in commands)
    if format == "html":
        page = Page(report)
        assert not page.find("script")
        assert not any(name.startswith("on") for _, attributes in page.elements for name in attributes)
        assert page.find("footer")
    if format == "sarif":
        for result in json.loads(report)["runs"][0]["results"]:
            assert not CONTROLS.search(result["message"]["text"])
            assert not re.search(r"(?<!\\)\]\(|(?<!\{)\{0\}", result["message"]["text"])


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("plant", [in_config_name, in_mask_name, in_class_name, in_values, in_source_line])
def test_text_stays_text(project, monkeypatch, plant, kind):
    result = Linter(keep_experiments=True).lint([plant(TEXTS[kind])])
    assert result.exit_status == 1, result.failures
    monkeypatch.setenv("TERM", "xterm")
    reports = {}
    for console, (encoding, colour) in CONSOLES.items():
        monkeypatch.setenv("FORCE_COLOR", colour)
        for format in FORMATS:
            stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="")
            write_report(result, format, stream)
            reports[format, console] = stream.buffer.getvalue().decode(encoding)
            assert_inert(reports[format, console], format, colour)
    # Nothing was swallowed as markup, and nothing added a line.
    assert OWN_COLOURS.sub("", reports["full", "colour"]).split() == reports["full", "plain"].split()
    assert "EVIL" in reports["full", "plain"]
    assert "EVIL" in Page(reports["html", "ascii"]).text
    assert len(workflow_commands(reports["github", "plain"])) == len(result.findings)
    assert len(re.findall(r"(?m)^.*:\d+:\d+: \w+\[", reports["concise", "plain"])) == len(result.findings)


@pytest.mark.parametrize("kind", TEXTS)
def test_programs_get_the_exact_name(project, sarif_validator, kind):
    config = in_config_name(TEXTS[kind])
    assert json.loads(mmlint(config, "--format", "json", encoding="ascii").out)["findings"][0]["path"] == config
    report = json.loads(mmlint(config, "--format", "sarif", encoding="ascii").out)
    sarif_validator.validate(report)
    place = report["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
    assert unquote_to_bytes(place["artifactLocation"]["uri"]) == os.fsencode(config)


@pytest.mark.parametrize("kind", TEXTS)
def test_wrong_call_stays_text(project, kind):
    run = mmlint(TEXTS[kind])
    assert run.status == 2
    assert "EVIL" in run.err
    assert_inert(run.err, "concise", coloured=False)


def test_wide_characters_are_shown_as_they_are(project):
    config = in_config_name(TEXTS["cjk"])
    assert config in mmlint(config).out
    assert config in Page(mmlint(config, "--format", "html", encoding="ascii").out).text
