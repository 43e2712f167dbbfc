import ast
import json
import os
import re
import shutil
import struct
import sys
from pathlib import Path

import pytest
from PIL import Image

from mmlint.report.text import width
from mmlint.rules import all_rules
from mmlint.survey.bare import TITLES
from tests.command import FIXTURES, child_of
from tests.report.reading import mmlint
from tests.report.test_hostile_text import TEXTS, assert_inert

DATA = FIXTURES / "data"
CONFIG_WORDS = re.compile(
    r"\b(?:head|config|by default|train set|train mask|num_classes|ignore_index|extensions|reduce_zero_label)\b"
)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def survey(*words):
    run = mmlint("data", *words, "--format", "json")
    report = json.loads(run.out)
    assert run.status == int(any(finding["severity"] == "error" for finding in report["findings"]))
    assert all(finding["rule"] in all_rules() for finding in report["findings"])
    if report["checked"][0]["framework"] in TITLES:
        assert_no_config_shows(report)
    return report


def assert_no_config_shows(report):
    places = [place for finding in report["findings"] for place in (finding, *finding["related"])]
    assert all(place["key"] is None and os.path.lexists(place["path"]) for place in places)
    texts = [place.get(field) or "" for place in places for field in ("message", "outcome", "help")]
    assert not CONFIG_WORDS.findall(" ".join(texts))


def verdicts(report):
    return [f"{finding['severity']} {finding['rule']}" for finding in report["findings"]]


def counts(report, split=0):
    return {row["label"]: row["count"] for row in report["splits"][split]["classes"]}


def picture(path, mode="RGB", fill=0, spots=()):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image = Image.new(mode, (8, 8), fill)
    for position, value in dict(spots).items():
        image.putpixel(position, value)
    image.save(path)


def class_folders(root, **images):
    for name, count in images.items():
        Path(root, name).mkdir(parents=True)
        for index in range(count):
            picture(f"{root}/{name}/{index}.jpg")


def npy(path, values, code="q", descr="<i8"):
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': ({len(values)},), }}\n".encode()
    content = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header
    Path(path).write_bytes(content + struct.pack(f"<{len(values)}{code}", *values))


def config(base, text=""):
    return child_of(base, Path.cwd(), text), "--root", FIXTURES


def printed_weights(*words):
    lines = re.findall(r"(?m)^class_weight=(.*),$", mmlint("data", *words, "--class-weight").out)
    return [ast.literal_eval(line) for line in lines]


@pytest.mark.parametrize(
    ("base", "unit", "first", "entries"),
    [
        ("mmcls0", "image", "bird", 4),
        ("mmpretrain1", "image", "bird", 4),
        ("mmseg0", "pixel", "background", 3),
        ("mmseg1", "pixel", "background", 3),
        ("mmdet2", "box", "apple", 4),
        ("mmdet3", "box", "apple", 4),
    ],
)
def test_each_split_of_a_config_has_a_table(base, unit, first, entries):
    report = survey(*config(base), "--class-weight")
    assert not report["findings"]
    tables = [(split["name"], split["unit"], split["classes"][0]["name"]) for split in report["splits"]]
    assert tables == [("train", unit, first), ("val", unit, first)]
    assert [len(weights["values"]) for weights in report["class_weights"]] == [entries]


@pytest.mark.parametrize("base", ["mmpretrain1", "mmseg1", "mmdet2", "mmdet3"])
def test_the_printed_weights_pass_the_check(base):
    (weights,) = printed_weights(*config(base))
    losses = survey(*config(base), "--class-weight")["class_weights"][0]["losses"]
    overrides = [f"{loss}.class_weight={weights}" for loss in losses]
    assert overrides
    assert mmlint(*config(base), "--strict", "--cfg-options", *overrides).status == 0


def test_a_background_weight_of_the_config_is_kept():
    text = "model = dict(roi_head=dict(bbox_head=dict(loss_cls=dict(class_weight=[2, 2, 2, 0.1]))))"
    assert printed_weights(*config("mmdet3", text)) == [[1.0, 1.0, 1.0, 0.1]]


def test_an_ignored_class_keeps_its_entry():
    Path("list.txt").write_text("a 0\nb 1\nc 2\nd 2\ne 2\n")
    assert printed_weights("list.txt", "--num-classes", 3, "--ignore-index", 0) == [[0.0, 2.0, 0.6667]]


def test_missing_data_is_the_reason_for_no_table():
    path, *_ = config("mmseg1")
    report = survey(path)
    assert (verdicts(report), report["splits"]) == (["error missing-path"], [])
    assert "no class_weight" in mmlint("data", path, "--class-weight").out


def test_an_unknown_transform_is_the_reason_for_no_table():
    text = "train_dataloader = dict(dataset=dict(pipeline=[dict(type='Remap')]))"
    report = survey(*config("mmseg1", text))
    assert [split["name"] for split in report["splits"]] == ["val"]
    assert any(entry["what"] == "train labels" and "Remap" in entry["why"] for entry in report["skipped"])


def test_a_config_that_does_not_load_is_an_error():
    Path("config.py").write_text("model = dict(\n")
    assert verdicts(survey("config.py")) == ["error syntax-error"]


@pytest.mark.parametrize(("encoding", "bar"), [("utf-8", "█"), ("ascii", "#"), ("cp1252", "#"), ("gbk", "█")])
def test_columns_line_up_on_any_console(encoding, bar):
    class_folders("set", cat=4, **{"道路と車": 2, "長" * 40: 1})
    rows = mmlint("data", "set", encoding=encoding).out.splitlines()[2:5]
    assert len({width(row[: row.index("%")]) for row in rows}) == 1
    assert [row.count(bar) for row in rows] == [24, 12, 6]


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("pets/train", "folders"),
        ("pets/meta/train.txt", "list"),
        ("street/masks", "masks"),
        ("street/masks/train", "masks"),
        ("street/masks/train/train_00.png", "masks"),
        ("fruit/annotations/train.json", "coco"),
    ],
)
def test_sound_data_is_recognised_and_clean(path, kind):
    report = survey(DATA / path)
    assert (report["checked"][0]["framework"], verdicts(report)) == (kind, [])
    assert any("--num-classes" in entry["why"] for entry in report["skipped"])


def test_nested_masks_are_told_from_grey_class_folders():
    shutil.copytree(DATA / "street" / "masks", "truth")
    for digit in "01":
        picture(f"digits/{digit}/a.png", "L", spots={(1, 1): 230})
    assert survey("truth")["checked"][0]["framework"] == "masks"
    assert survey("digits")["checked"][0]["framework"] == "folders"
    assert survey("digits", "--kind", "masks")["checked"][0]["framework"] == "masks"


@pytest.mark.parametrize(
    ("count", "expected"), [(2, ["error label-out-of-range"]), (3, []), (4, ["warning head-num-classes"])]
)
def test_class_folders_against_the_count(count, expected):
    class_folders("set", a=1, b=2, c=1)
    report = survey("set", "--num-classes", count)
    assert verdicts(report) == expected
    assert counts(report)[1] == 2


@pytest.mark.parametrize(("count", "severity"), [(2, "error"), (3, "warning")])
def test_one_level_too_high_is_one_finding(count, severity):
    for split in ("test", "train", "val"):
        class_folders(f"set/{split}", cat=1, dog=1)
    report = survey("set", "--num-classes", count)
    assert verdicts(report) == [f"{severity} prefix-too-high"]
    assert os.path.join("set", "train") in report["findings"][0]["help"]
    assert report["findings"][0]["key"] is None


def test_one_level_too_low():
    class_folders("set", cat=2)
    picture("set/cat/0.jpg", fill="red")
    picture("set/cat/1.jpg", fill="red")
    assert verdicts(survey("set/cat")) == ["error empty-dataset"]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({".ipynb_checkpoints": 0}, "error stray-class-folder"),
        ({"__MACOSX": 1}, "warning stray-class-folder"),
        ({"empty": 0}, "error class-without-samples"),
    ],
)
def test_stray_and_empty_folders(extra, expected):
    class_folders("set", cat=1, dog=1, **extra)
    assert verdicts(survey("set")) == [expected]


def test_images_that_are_left_out_or_broken():
    class_folders("set", cat=2, dog=1)
    picture("set/cat/moving.gif")
    Path("set/dog/0.jpg").write_bytes(b"")
    assert verdicts(survey("set")) == ["error unreadable-file", "warning images-left-out"]
    assert "decoded" in survey("set", "--full")["checked"][0]["what"][-1]


def test_an_empty_class_is_no_consequence_of_a_stray_folder():
    class_folders("set", cat=1, dog=0, __MACOSX=1)
    assert verdicts(survey("set")) == ["error class-without-samples", "warning stray-class-folder"]


def test_images_are_judged_as_pillow_loads_them():
    class_folders("set", cat=1, dog=1)
    picture("moving.gif")
    os.replace("moving.gif", "set/cat/0.jpg")
    assert verdicts(survey("set")) == []
    Path("set/dog/0.jpg").write_bytes(Path("set/dog/0.jpg").read_bytes()[:-8])
    assert verdicts(survey("set")) == ["error unreadable-file"]


def test_images_beside_the_class_folders_are_found_with_and_without_a_config():
    shutil.copytree(DATA / "pets" / "train", "set")
    for index in range(3):
        picture(f"set/{index}.jpg")
    text = f"data = dict(train=dict(data_prefix={os.path.abspath('set')!r}))"
    for report in (survey("set"), survey(*config("mmcls0", text))):
        assert verdicts(report) == ["warning images-left-out"]
        assert report["findings"][0]["files"] == [os.path.join("set", f"{index}.jpg") for index in range(3)]


@pytest.mark.parametrize(("words", "severity"), [(("--num-classes", 3), "error"), ((), "warning")])
def test_labels_from_one(words, severity):
    Path("list.txt").write_text("a.jpg 1\nb.jpg 2\nc.jpg 3\n")
    report = survey("list.txt", *words)
    assert verdicts(report) == [f"{severity} label-out-of-range"]
    assert (report["findings"][0]["line"], "from 0" in report["findings"][0]["help"]) == (3, True)


def test_malformed_lines_are_located():
    Path("list.txt").write_text("a.jpg 0\nb.jpg\t1\n\nc.jpg one\n")
    report = survey("list.txt", "--num-classes", 2)
    assert set(verdicts(report)) == {"error malformed-annotation-line"}
    assert sorted(finding["line"] for finding in report["findings"]) == [2, 3, 4]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", ["error empty-dataset"]),
        ("a 0\n".encode("utf-16"), ["error unreadable-file"]),
        (b"a 0\nb 1\nc -100\n", []),
        (b"a 0\nb 1\nc -1\n", ["error label-out-of-range"]),
        (b"a 0\nb 1\nc " + b"9" * 90 + b"\n", ["error label-out-of-range"]),
        (b"a 1\n", ["warning class-without-samples"]),
    ],
)
def test_odd_lists(content, expected):
    Path("list.txt").write_bytes(content)
    assert verdicts(survey("list.txt", "--num-classes", 2)) == expected


def test_a_table_is_read_by_its_label_column():
    Path("list.csv").write_text('label,file\n0,"a,b.jpg"\n\n1,c.jpg\n1,d.jpg\nx,e.jpg\n')
    report = survey("list.csv")
    assert counts(report) == {0: 1, 1: 2}
    assert [finding["line"] for finding in report["findings"]] == [6]


def test_a_stray_value_has_its_file_count_and_position():
    picture("masks/a.png", "L", 0, {(0, 0): 1, (1, 0): 255})
    picture("masks/b.png", "L", 1, {(5, 2): 7, (6, 3): 7})
    report = survey("masks", "--num-classes", 2, "--ignore-index", 255)
    assert verdicts(report) == ["error mask-value-out-of-range"]
    assert report["findings"][0]["files"] == [os.path.join("masks", "b.png")]
    out = mmlint("data", "masks", "--num-classes", 2, "--ignore-index", 255).out
    assert "b.png: 2 pixels of value 7, the first at x=5, y=2" in out
    assert re.search(r"255 +\(ignored\) +1 ", out)


@pytest.mark.parametrize(
    ("other", "words", "expected"),
    [
        (0, (), ["warning foreground-is-ignored"]),
        (0, ("--num-classes", 2), ["error mask-value-out-of-range"]),
        (0, ("--num-classes", 2, "--ignore-index", 255), ["warning foreground-is-ignored"]),
        (1, (), ["warning mask-value-out-of-range"]),
        (1, ("--num-classes", 2), ["error mask-value-out-of-range"]),
        (1, ("--num-classes", 2, "--ignore-index", 255), []),
    ],
)
def test_the_value_255(other, words, expected):
    picture("masks/a.png", "L", 0, {(0, 0): 255, (1, 0): other})
    assert verdicts(survey("masks", *words)) == expected


def test_a_class_is_called_unused_only_if_every_mask_was_read():
    picture("masks/a.png", "L", 0, {(0, 0): 2})
    assert verdicts(survey("masks", "--num-classes", 3)) == ["warning class-without-samples"]
    assert verdicts(survey("masks", "--num-classes", 3, "--ignore-index", 1)) == []
    Path("masks/b.png").touch()
    assert verdicts(survey("masks", "--num-classes", 3)) == ["error unreadable-file"]


def test_a_negative_label_is_an_error_under_any_count():
    picture("masks/a.tif", "I", 0, {(0, 0): -1, (1, 0): 1, (2, 0): 255})
    assert verdicts(survey("masks")) == ["error mask-value-out-of-range"]


def test_unused_labels_share_a_row():
    picture("masks/a.png", "L", 0, {(0, 0): 200})
    assert re.search(r"\n +1\.\.199 +0 ", mmlint("data", "masks").out)


def test_colour_and_jpeg_masks():
    picture("colour/a.png", fill="red")
    picture("lossy/a.jpg", "L", 0, {(3, 3): 200})
    assert verdicts(survey("colour")) == ["error multi-channel-mask"]
    assert verdicts(survey("lossy")) == ["warning lossy-mask"]
    assert verdicts(survey("lossy", "--num-classes", 2)) == ["error lossy-mask"]


def test_wide_masks_are_not_cast():
    picture("masks/a.png", "I;16", 0, {(0, 0): 1, (4, 4): 256})
    report = survey("masks", "--num-classes", 2)
    assert (counts(report), verdicts(report)) == ({0: 62, 1: 1, 256: 1}, ["error mask-value-out-of-range"])


def test_the_cache_is_written_unless_refused(private_cache):
    picture("masks/a.png", "L")
    os.utime("masks/a.png", (0, 0))
    first = survey("masks", "--no-cache")
    assert not list(private_cache.iterdir())
    assert survey("masks") == survey("masks") == first
    assert list(private_cache.iterdir())


@pytest.mark.parametrize(
    ("change", "count", "expected"),
    [
        ({}, 2, ["error label-out-of-range"]),
        ({}, 3, ["note label-out-of-range"]),
        ({"category_id": "1"}, None, ["warning dropped-annotations"]),
        ({"bbox": [0.1, 0.1, 0.2, 0.2]}, None, ["warning dropped-annotations"]),
        ({"id": 2}, None, ["warning invalid-coco-file"]),
        ({"bbox": None}, None, ["warning invalid-coco-file"]),
    ],
)
def test_coco_files(change, count, expected):
    document = json.loads((DATA / "fruit/annotations/train.json").read_text())
    document["annotations"][0].update(change)
    Path("coco.json").write_text(json.dumps(document))
    assert verdicts(survey("coco.json", *(["--num-classes", count] if count else []))) == expected


@pytest.mark.parametrize("content", ["", "[1]", '{"images": [', "{}"])
def test_json_that_is_no_coco_file(content):
    Path("coco.json").write_text(content)
    assert {verdict.split()[0] for verdict in verdicts(survey("coco.json"))} == {"error"}


def test_point_labels():
    Path("scenes").mkdir()
    npy("scenes/a.npy", [0, 1, 1])
    Path("scenes/b.bin").write_bytes(struct.pack("<3i", 0, 13, 13))
    report = survey("scenes", "--num-classes", 2, "--dtype", "int32")
    assert (counts(report), verdicts(report)) == ({0: 2, 1: 2, 13: 2}, ["error label-out-of-range"])
    assert report["findings"][0]["path"] == os.path.join("scenes", "b.bin")
    assert report["findings"][0]["files"] == [os.path.join("scenes", "b.bin")]
    assert not verdicts(survey("scenes", "--num-classes", 2, "--dtype", "int32", "--ignore-index", 13))
    assert not verdicts(survey("scenes/a.npy", "--num-classes", 2))
    assert "--dtype" in survey("scenes/b.bin")["findings"][0]["help"]


def test_coordinates_are_no_labels():
    npy("room.npy", [0.5, 1.25, float("nan"), 3], "f", "<f4")
    assert verdicts(survey("room.npy")) == ["error unreadable-file"]


@pytest.mark.parametrize("kind", ["folders", "list", "masks", "coco", "points"])
@pytest.mark.parametrize("path", ["empty", "odd.dat"])
def test_a_wrong_kind_is_an_error_and_no_crash(path, kind):
    Path("empty").mkdir()
    Path("odd.dat").write_bytes(b"\xff\x00\xfe")
    assert verdicts(survey(path, "--kind", kind))[0].startswith("error")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["lisst.txt"], "did you mean `list.txt`"),
        (["odd.dat"], "--kind"),
        (["list.txt", "--kind", "voc"], "unknown kind"),
        (["list.txt", "--dtype", "long"], "unknown dtype"),
        (["list.txt", "--format", "sarif"], "unknown format"),
        (["list.txt", "--num-classes", "0"], "--num-classes"),
        (["list.txt", "--root", "."], "--root is for a config"),
        (["config.py", "--num-classes", "3"], "--num-classes is for data"),
        ([".", "--kind", "config"], "is a folder"),
    ],
)
def test_wrong_calls(words, complaint):
    for name in ("list.txt", "odd.dat", "config.py"):
        Path(name).touch()
    run = mmlint("data", *words)
    assert (run.status, run.out) == (2, "")
    assert complaint in run.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")
@pytest.mark.parametrize("kind", TEXTS)
def test_text_stays_text(kind):
    name = TEXTS[kind]
    class_folders(name, **{"!": 1, name: 1})
    for encoding in ("utf-8", "ascii"):
        for format in ("full", "json"):
            run = mmlint("data", name, "--num-classes", 1, "--format", format, encoding=encoding)
            assert (run.status, "EVIL" in run.out) == (1, True)
            assert_inert(run.out, format, coloured=False)
