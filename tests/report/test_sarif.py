import json

import pytest

from mmlint.engine import Result
from mmlint.engine.result import Failure
from mmlint.report import sarif
from tests.report.reading import FEWER_CLASSES, MASKS, mmlint, spoil_mask, write_config

CALLS = {
    "clean": ("", []),
    "finding": (FEWER_CLASSES, []),
    "not checked": (FEWER_CLASSES, ["--no-data"]),
    "syntax error": ("model = dict(", []),
    "override": ("", ["--cfg-options", "model.decode_head.num_classes=2"]),
    "folder": (FEWER_CLASSES, ["."]),
}


def sarif_run(*arguments):
    return json.loads(mmlint(*arguments, "--format", "sarif").out)["runs"][0]


@pytest.mark.parametrize("call", CALLS)
def test_report_is_valid(project, sarif_validator, call):
    text, arguments = CALLS[call]
    report = json.loads(mmlint(write_config(text), "--format", "sarif", *arguments).out)
    sarif_validator.validate(report)
    results = report["runs"][0]["results"]
    assert bool(results) == (call != "clean")
    places = [place for result in results for place in (*result["locations"], *result["relatedLocations"])]
    assert all(place["physicalLocation"]["region"]["startLine"] for place in places)


def test_an_override_stands_at_its_config(project):
    (result,) = sarif_run("base.py", "--cfg-options", "model.decode_head.num_classes=2")["results"]
    (place,) = [place for place in result["relatedLocations"] if "--cfg-options" in place["message"]["text"]]
    assert place["physicalLocation"]["artifactLocation"]["uri"] == "base.py"


def test_result_names_its_rule_and_place(project):
    run = sarif_run(write_config(FEWER_CLASSES, "my config.py"))
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "head-num-classes"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20config.py", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 2, "startColumn": 43, "endLine": 2, "endColumn": 44},
    }
    assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == project.as_uri() + "/"


def test_fault_in_a_mask_is_shown_at_the_config(project):
    spoil_mask(MASKS / "train_00.png")
    (result,) = sarif_run("base.py")["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "base.py"
    assert result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"].endswith("train_00.png")
    assert "train_00.png" in result["message"]["text"]


def test_file_outside_the_current_directory_has_an_absolute_uri(project, monkeypatch):
    config = project / write_config(FEWER_CLASSES)
    monkeypatch.chdir("data")
    (result,) = sarif_run(config, "--root", project)["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": config.as_uri()}


def test_unchecked_parts_are_notifications(project):
    (invocation,) = sarif_run("base.py", "--no-data")["invocations"]
    assert invocation["executionSuccessful"]
    assert invocation["toolExecutionNotifications"][0]["message"]["text"].startswith("not checked")


def test_own_failure_is_no_success(project, sarif_validator):
    report = json.loads(sarif.render(Result(failures=[Failure(str(project / "base.py"), "a rule", "KeyError")])))
    sarif_validator.validate(report)
    assert not report["runs"][0]["invocations"][0]["executionSuccessful"]
