import base64
import io
import re
from dataclasses import replace

import pytest
from PIL import Image

from mmlint.engine import Linter, Result
from mmlint.engine.result import Failure
from mmlint.experiment.balance import Balance, ClassShare, Standing
from mmlint.findings import Skipped
from mmlint.report import html
from mmlint.report.html import balance
from mmlint.report.html.thumbnails import BAD_COLOUR, draw_mask
from tests.report.reading import FEWER_CLASSES, MASKS, Page, mmlint, spoil_mask, write_config


def page_of(*arguments):
    run = mmlint(*arguments, "--format", "html")
    assert run.status in (0, 1), run.err
    return Page(run.out)


def bad_pixels(png):
    picture = Image.open(io.BytesIO(png))
    return {colour: count for count, colour in picture.getcolors(1 << 16)}.get(BAD_COLOUR, 0)


def test_page_is_self_contained(project):
    spoil_mask(MASKS / "train_00.png")
    source = mmlint("base.py", "--format", "html").out
    page = Page(source)
    targets = [found[name] for _, found in page.elements for name in ("src", "href") if name in found]
    assert targets
    assert all(target.startswith(("#", "data:image/png")) for target in targets)
    assert not re.search(r"<script|<link|url\(|@import", source)
    assert "prefers-color-scheme: dark" in source


def test_finding_shows_its_source(project):
    source = mmlint(write_config(FEWER_CLASSES), "--format", "html").out
    assert "decode_head=dict(num_classes=<mark>2</mark>))" in source
    assert "Training will fail" in source


def test_table_marks_the_claims_that_differ(project):
    config = write_config("model = dict(decode_head=dict(loss_decode=dict(class_weight=[1.0, 2.0])))")
    rows = page_of(config).rows
    (odd,) = [row for row in rows if "differs" in row]
    assert "class_weight config.py:2:61 2 differs from 3" in odd
    assert [row.split()[0] for row in rows if row.endswith("3 agrees")] == ["Dataset", "Training", "FCNHead", "FCNHead"]


def test_balance_counts_each_split(project):
    for path in MASKS.iterdir():
        spoil_mask(path)
    page = page_of("base.py")
    assert {"0 background 32,760 100.0%", "1 road none 0 0.0%", "7 out of range 8 <0.1%"} <= set(page.rows)
    assert re.findall(r"Class balance: (train|val)", page.text) == ["train", "val"]


def test_unchecked_parts_qualify_the_verdict(project):
    text = page_of("base.py", "--no-data").text
    assert "No problems in what was checked" in text
    assert "Not checked" in text


def test_own_failure_is_not_a_clean_bill():
    text = Page(html.render(Result(failures=[Failure("config.py", "a rule", "Traceback\nKeyError: 3")]))).text
    assert "KeyError: 3" in text
    assert "No problems" not in text


def test_faulty_masks_get_thumbnails(project):
    spoil_mask(MASKS / "train_00.png")
    Image.new("RGB", (64, 64)).save(MASKS / "train_01.png")
    page = page_of("base.py")
    pictures = [base64.b64decode(image["src"].partition(",")[2]) for image in page.find("img", "mask")]
    assert sorted(bool(bad_pixels(png)) for png in pictures) == [False, True]
    assert "1 pixel of value 7, the first at x=5, y=9" in page.text


@pytest.mark.parametrize("mode", ["L", "P", "I;16"])
@pytest.mark.parametrize(("size", "at"), [((4001, 1001), (4000, 1000)), ((9000, 2), (4321, 1)), ((1, 1), (0, 0))])
def test_one_bad_pixel_stays_visible(tmp_path, mode, size, at):
    mask = Image.new(mode, size)
    mask.putpixel(at, 7)
    if mode == "P":
        mask.putpalette(bytes(range(256)) * 3)
    mask.save(tmp_path / "mask.png")
    thumbnail = draw_mask(str(tmp_path / "mask.png"), [7, 8])
    assert (thumbnail.first, thumbnail.bad) == (at, {7: 1})
    assert bad_pixels(thumbnail.png) >= 3
    assert bad_pixels(thumbnail.close_up) == 1


def test_mask_that_cannot_be_read_has_no_thumbnail(tmp_path):
    (tmp_path / "cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    assert draw_mask(str(tmp_path / "cut.png"), [7]) is None
    assert draw_mask(str(tmp_path / "gone.png"), [7]) is None


def test_size_is_bounded_for_many_classes_and_configs(project, monkeypatch):
    shares = [
        ClassShare(n, f"class {n}", n + 1, Standing.CLASS if n < 1000 else Standing.OUT_OF_RANGE) for n in range(1100)
    ]
    many = Balance("train", "image", shares, 1000)
    monkeypatch.setattr(balance, "balances", lambda run: [many, many])
    spoil_mask(MASKS / "train_00.png")
    one = Linter(keep_experiments=True).lint(["base.py"])
    configs = [str(project / f"{number}.py") for number in range(900)]
    source = html.render(
        Result(
            findings=[replace(one.findings[0], config=config, also_in=tuple(configs)) for config in configs],
            skipped=[Skipped("labels", f"a reason of {config}", config) for config in configs],
            checked=[one.checked[0]._replace(config=config) for config in configs],
            experiments=one.experiments * 900,
        )
    )
    assert len(source) < 1_500_000
    for told in ("900 errors", "and 700 more", "988 more classes", "88 more labels", "class 999", "class 0"):
        assert told in source
