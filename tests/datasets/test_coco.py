from __future__ import annotations

import json
from unittest import mock

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mmlint.cache import Cache
from mmlint.datasets.coco import parsing, reader, slices
from mmlint.datasets.coco.facts import BoxFault, Category, CocoFault
from mmlint.datasets.coco.ids import AnnotationIds
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning import json_stream, text
from mmlint.datasets.scanning.file_cache import load_entry, store_entry
from mmlint.datasets.scanning.files import attempt
from mmlint.datasets.scanning.workers import Workers

SQUARE = [1, 1, 9, 1, 9, 9, 1, 9]


def present(**fields):
    return {key: value for key, value in fields.items() if value is not ...}


def image(**changes):
    return present(**{**dict(id=1, file_name="a.jpg", width=64, height=48), **changes})


def box(**changes):
    fields = dict(id=1, image_id=1, category_id=1, bbox=[1, 1, 8, 8], area=64, iscrowd=0, segmentation=[SQUARE])
    return present(**{**fields, **changes})


def document(*annotations, **changes):
    fields = dict(images=[image()], annotations=annotations, categories=[dict(id=1, name="cat")])
    return json.dumps(present(**{**fields, **changes}))


@pytest.fixture
def read(write):
    return lambda content, **options: Scanner(Cache()).coco(write("coco.json", content), **options)


@pytest.mark.parametrize(
    ("changes", "faults", "kept"),
    [
        (dict(bbox=[-5, -5, 8, 8]), [], 1),
        (dict(image_id=1.0), [], 1),
        (dict(iscrowd=1), [], 0),
        (dict(iscrowd=...), [BoxFault.NO_ISCROWD], 1),
        (dict(iscrowd=None), [BoxFault.BAD_ISCROWD], 1),
        (dict(iscrowd="0"), [BoxFault.QUOTED_ISCROWD], 0),
        *((dict(image_id=other), [BoxFault.UNKNOWN_IMAGE], 0) for other in (2, 0, -1, 2**70)),
        (dict(image_id="1"), [BoxFault.IMAGE_ID_TYPE], 0),
        (dict(ignore=1, bbox=...), [BoxFault.IGNORED], 0),
        (dict(bbox=...), [BoxFault.NO_BBOX], 0),
        (dict(bbox=["1", "1", "8", "8"]), [BoxFault.BAD_BBOX], 0),
        (dict(bbox=[1, 1, 8]), [BoxFault.BAD_BBOX], 0),
        (dict(area=...), [BoxFault.NO_AREA], 0),
        (dict(bbox=[64, 1, 8, 8], area=...), [BoxFault.OUTSIDE, BoxFault.UNUSED_NO_AREA], 0),
        (dict(bbox=[0.1, 0.1, 0.5, 0.5]), [BoxFault.NORMALISED], 0),
        (dict(area=0), [BoxFault.ZERO_AREA], 0),
        (dict(bbox=[5, 5, 0.5, 8]), [BoxFault.THIN], 0),
    ],
)
def test_what_becomes_of_a_box(read, changes, faults, kept):
    use = read(document(box(id=0), box(**changes))).uses[1]
    assert (list(use.faults), use.boxes, use.annotations) == (faults, 1 + kept, 2)


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        (dict(), []),
        (dict(segmentation=...), [BoxFault.NO_SEGMENTATION]),
        (dict(segmentation=[]), [BoxFault.EMPTY_SEGMENTATION]),
        (dict(segmentation=[], iscrowd=1), [BoxFault.CROWD_WITHOUT_SEGMENTATION]),
        (dict(segmentation=[], area=0), [BoxFault.ZERO_AREA]),
        (dict(segmentation=SQUARE), [BoxFault.MALFORMED_SEGMENTATION]),
        (dict(segmentation=dict(counts="x", size=[48, 64])), [BoxFault.RLE]),
        (dict(segmentation=dict(counts="x")), [BoxFault.RLE, BoxFault.BAD_RLE]),
        (dict(segmentation=[SQUARE[:4], SQUARE]), [BoxFault.SHORT_FIRST_POLYGON, BoxFault.SHORT_POLYGON]),
        (dict(segmentation=[SQUARE[:7]]), [BoxFault.ODD_POLYGON, BoxFault.NO_VALID_POLYGON]),
    ],
)
@pytest.mark.parametrize("info", [0, float("nan")], ids=["msgspec", "json"])
def test_segmentation_faults(read, changes, faults, info):
    assert list(read(document(box(id=0), box(**changes), info=info), segmentations=True).uses[1].faults) == faults


@pytest.mark.parametrize("keys", [(7, 0, 3), (7, -1, 3), (7, 2**40, 3), (7, "0", 3), (7, 0.0, 3)])
def test_each_box_is_held_against_its_own_image_whatever_the_ids(read, keys):
    images = [image(id=key, width=10 * place) for place, key in enumerate(keys, 1)]
    boxes = [box(id=place, image_id=key, bbox=[15, 1, 8, 8]) for place, key in enumerate(keys * 2)]
    use = read(document(*boxes, images=images)).uses[1]
    assert (list(use.images), list(use.faults[BoxFault.OUTSIDE].positions)) == ([0, 1, 2, 0, 1, 2], [0, 3])


@pytest.mark.parametrize(
    ("batches", "repeats"),
    [
        ([[1, 2], [], [3, 4]], []),
        ([[1, 2], [3, 4], [4, 5]], [(4, 4)]),
        ([[3, 4], [1, 2], [3]], [(4, 3)]),
        ([[1, 2], ["a", 2.0], [3, 4]], [(3, 2)]),
    ],
)
def test_repeated_ids_are_found_across_batches(batches, repeats):
    ids = AnnotationIds()
    for batch in batches:
        ids.add(batch)
    assert list(ids.repeats()) == repeats


@pytest.mark.parametrize(
    ("content", "faults"),
    [
        (document(box(), box()), [CocoFault.DUPLICATE_ANNOTATION_ID]),
        (document(box(), box(image_id=9)), []),
        (document(box(id=2**70), box(id=2**70 + 1), box(id="1"), box(id=1)), []),
        (document(box(), box(id=...)), [CocoFault.ANNOTATION_FIELD]),
        (document(box(), box(id=[2])), [CocoFault.ANNOTATION_FIELD]),
        (document(box(), images=[image(), image()]), [CocoFault.DUPLICATE_IMAGE_ID]),
        (document(box(), images=[image(width=...)]), [CocoFault.IMAGE_FIELD]),
        (document(box(), images=[image(width="64")]), [CocoFault.IMAGE_SIZE_TYPE]),
        (document(categories=[dict(id=1)]), [CocoFault.CATEGORY_FIELD]),
        (document(categories=[dict(id=1, name="a")] * 2), [CocoFault.DUPLICATE_CATEGORY_ID]),
    ],
    ids=range(10),
)
def test_faults_of_the_file(read, content, faults):
    assert list(read(content).faults) == faults


def test_queries_for_a_class_subset(read):
    images = [image(id=1, file_name="lost"), image(id=2, width=20), image(id=3), image(id=4), image(id=1)]
    categories = [dict(id=7, name="dog"), dict(id=1, name="cat")]
    boxes = [box(area=0), box(id=2, image_id=2), box(id=3, image_id=3, category_id=7), box(id=4, category_id="7")]
    coco = read(document(*boxes, images=images, categories=categories))
    assert (coco.image_ids, coco.file_names[0]) == ((1, 2, 3, 4), "a.jpg")
    assert coco.category_ids(["cat", "dog"]) == [7, 1]
    assert coco.undeclared_categories() == {"7": Category(7, "dog")}
    assert coco.surviving_images([1], True, 0) == [0, 1]
    assert coco.surviving_images([1, 7], True, 32) == [0, 2]
    assert coco.surviving_images([], False, 32) == [0, 2, 3]
    assert coco.tally(BoxFault.ZERO_AREA).total == 1
    assert coco.tally(BoxFault.ZERO_AREA, [7]) is coco.tally(BoxFault.ZERO_AREA, images=[1]) is None


@pytest.mark.parametrize("value", ["NaN", "-Infinity", '"\\ud800"', "1e999"])
def test_what_only_json_accepts(read, value):
    assert read(document(box(note="?")).replace('"?"', value)).uses[1].boxes == 1


@pytest.mark.parametrize(
    ("content", "cause", "hint"),
    [
        (document(box()).encode("utf-8-sig"), Cause.BOM, None),
        (document(box()).encode("utf-16"), Cause.ENCODING, "UTF-16"),
        (document(box()).encode("utf-16-le"), Cause.ENCODING, "UTF-16"),
        (document(box(note="?")).replace("?", "狗").encode("gbk"), Cause.ENCODING, "GBK"),
        (document(box(), info="?").replace("?", "狗").encode("gbk"), Cause.ENCODING, "GBK"),
        (document(box(note="?")).replace('"?"', "[" * 2_000_000 + "]" * 2_000_000), Cause.SYNTAX, None),
        (document(box())[:-1], Cause.CUT, None),
        ("", Cause.EMPTY, None),
        ("[]", Cause.STRUCTURE, None),
        (document(7), Cause.STRUCTURE, None),
    ],
    ids=range(10),
)
def test_what_pycocotools_cannot_load(read, content, cause, hint):
    problem = read(content)
    assert (problem.cause, problem.hint) == (cause, hint)


def test_a_trailing_comma_has_a_position(read):
    problem = read('{"annotations":\n [{"id": 1},]}')
    assert (problem.cause, problem.line) == (Cause.SYNTAX, 2)


def test_missing_lists(read):
    assert read(document(annotations=..., categories=...)).missing_lists == ("annotations", "categories")


def test_a_file_that_needs_too_much_memory_is_not_checked(read, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_RECORDS", 1)
    assert read(document(box(), box(id=2), info=float("nan"))).cause is Cause.OVER_LIMIT


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[:-900], Cause.CUT),
        (lambda content: content[: content.rindex("]]}") + 3], Cause.CUT),
        (lambda content: content[:-5], Cause.CUT),
        (lambda content: content[:300], Cause.CUT),
        (lambda content: content.replace('"id": 77,', '"id": 77,,'), Cause.SYNTAX),
        (lambda content: content * 2, Cause.SYNTAX),
        (lambda content: "\ufeff" + content, Cause.BOM),
    ],
    ids=range(7),
)
def test_a_file_too_large_to_hold_gets_the_verdict_of_a_small_one(read, monkeypatch, damage, cause):
    content = damage(document(*(box(id=number) for number in range(99))))
    small = read(content)
    for module, limit in (parsing, "MAX_RECORDS"), (text, "MAX_JSON_MEMORY"), (json_stream, "BLOCK_BYTES"):
        monkeypatch.setattr(module, limit, 50)
    assert (read(content), small.cause) == (small, cause)


def test_the_cache_returns_the_same_facts_until_the_file_changes(write, tmp_path):
    cache, path = Cache(tmp_path / "cache"), write("a.json", document(box(area=0), box(segmentation=[])))
    first = Scanner(cache).coco(path)
    with mock.patch.object(parsing, "parse_coco", side_effect=AssertionError):
        assert Scanner(cache).coco(path) == first
    assert Scanner(cache).coco(path, segmentations=True).tally(BoxFault.EMPTY_SEGMENTATION)
    write("a.json", document())
    assert Scanner(cache).coco(path).annotations == 0


def test_a_cache_entry_cannot_run_code(write, tmp_path):
    cache, path = Cache(tmp_path / "cache"), write("a.json", document(box()))
    first = Scanner(cache).coco(path)
    call = f"cos\nmkdir\n(V{tmp_path / 'made'}\ntR.".encode()
    entry = load_entry(cache, reader._KIND, path)
    assert "coco" in entry
    store_entry(cache, reader._KIND, path, {**entry, "coco": call})
    assert Scanner(cache).coco(path) == first
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("order", ["images annotations categories", "annotations categories images"])
@pytest.mark.parametrize("indent", [None, 2])
def test_ordinary_layouts_are_never_read_whole(read, monkeypatch, order, indent):
    monkeypatch.setattr(slices, "SLICE_BYTES", 1000)
    monkeypatch.setattr(parsing, "JsonStream", None)
    content = json.loads(document(*(box(id=number, parts=[dict(id=1), dict(id=2)]) for number in range(99))))
    assert read(json.dumps({key: content[key] for key in order.split()}, indent=indent)).uses[1].boxes == 99


DECOYS = st.sampled_from(
    ['},{"id":', '"annotations":[', "}]", "\\", "猫", [dict(id=1), dict(id=2)], dict(annotations=[dict(id=5)]), None]
)
BOXES = st.builds(
    box,
    id=st.integers(0, 30),
    image_id=st.sampled_from([1, 2, "1"]),
    category_id=st.integers(1, 2),
    area=st.sampled_from([0, 9, ...]),
    note=DECOYS,
)
MEMBERS = st.one_of(
    st.tuples(st.just("annotations"), st.lists(BOXES, max_size=12)),
    st.tuples(st.just("images"), st.lists(st.builds(image, id=st.integers(1, 2), note=DECOYS), max_size=2)),
    st.tuples(st.just("categories"), st.just([dict(id=1, name="cat")])),
    st.tuples(st.sampled_from(["info", 'x"annotations']), DECOYS),
)


@seed(6)
@settings(deadline=None, database=None, max_examples=400)
@given(
    members=st.lists(MEMBERS, max_size=5),
    indent=st.sampled_from([None, 1]),
    slice_bytes=st.integers(16, 900),
    damage=st.none() | st.tuples(st.integers(0, 3000), st.sampled_from(["", *',]}"\n\\0-.e'])),
)
def test_slices_give_what_json_gives(tmp_path_factory, members, indent, slice_bytes, damage):
    pairs = (f"{json.dumps(key)}:{json.dumps(value, indent=indent, ensure_ascii=False)}" for key, value in members)
    content = "{" + ",".join(pairs) + "}"
    if damage:
        at = damage[0] % len(content)
        content = content[:at] + damage[1] + content[at + 1 :]
    path = tmp_path_factory.getbasetemp() / "sliced.json"
    path.write_bytes(content.encode())
    with mock.patch.object(slices, "SLICE_BYTES", slice_bytes):
        assert Scanner(Cache()).coco(str(path)) == attempt(parsing._parse_with_json, str(path), False, Workers())
