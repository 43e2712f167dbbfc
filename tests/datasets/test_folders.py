from __future__ import annotations

import errno
import os
import sys

import pytest

from mmlint.datasets.facts import MAX_EXAMPLES, Cause
from mmlint.datasets.scanning import folders

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and FIFOs")


@pytest.fixture
def root(tmp_path, write):
    names = "bus/1.JPG bus/._1.jpg bus/2.webp bus/notes.txt bus/.old/3.png SUV/4.tiff .ipynb_checkpoints/x 10/5.jpg"
    for name in [*names.split(), "loose.png"]:
        write(name)
    return str(tmp_path)


def test_class_folders_follow_custom_dataset(scanner, root):
    found = scanner.class_folders(root)
    assert found.classes == (
        (".ipynb_checkpoints", 0, {}, ()),
        ("10", 1, {}, ()),
        ("SUV", 0, {".tiff": 1}, ()),
        ("bus", 2, {".webp": 1}, (".old",)),
    )
    assert [name.replace(os.sep, "/") for name in found.images] == ["10/5.jpg", "bus/.old/3.png", "bus/1.JPG"]
    assert list(found.loose_images) == ["loose.png"]


def test_image_folder_takes_dot_files_and_more_suffixes(scanner, root):
    assert [folder.images for folder in scanner.class_folders(root, torchvision=True).classes] == [0, 1, 1, 4]


def test_extensions_replace_the_default(scanner, root):
    assert [os.path.basename(name) for name in scanner.class_folders(root, [".WEBP"]).images] == ["2.webp"]


def test_a_root_that_is_no_folder(scanner, root):
    assert scanner.class_folders(os.path.join(root, "loose.png")).cause is Cause.NOT_FOLDER
    assert scanner.class_folders(os.path.join(root, "absent")).cause is Cause.MISSING
    assert scanner.text_lines(root).cause is Cause.IS_FOLDER
    assert scanner.folder_problem(root) is None


@posix_only
@pytest.mark.parametrize("target", ["..", "again"])
def test_a_link_loop_is_reported_and_the_rest_is_read(scanner, root, target):
    link = os.path.join(root, "bus", "again")
    os.symlink(target, link)
    found = scanner.class_folders(root)
    assert list(found.faults[Cause.LINK_LOOP].paths) == [link]
    assert len(found.images) == 3


@posix_only
def test_links_to_a_sibling_are_followed_up_to_a_limit(scanner, root, monkeypatch):
    os.symlink("10", os.path.join(root, "11"))
    assert "11/5.jpg" in scanner.class_folders(root).images
    monkeypatch.setattr(folders, "MAX_REPEATED_FOLDERS", 0)
    assert scanner.files(root, [".png"]).cause is Cause.OVER_LIMIT


@posix_only
def test_fifos_and_dangling_links_are_not_listed_but_are_reported_when_named(scanner, root):
    pipe = os.path.join(root, "10", "pipe.jpg")
    os.mkfifo(pipe)
    os.symlink("nowhere", os.path.join(root, "10", "link.jpg"))
    assert len(scanner.class_folders(root).images) == 3
    for scan in scanner.images, scanner.masks:
        assert set(scan(root, ["10/pipe.jpg", "10/link.jpg"]).absent) == {Cause.NOT_REGULAR, Cause.DANGLING_LINK}
    for read in scanner.text_lines, scanner.coco, scanner.checkpoint, scanner.file_problem:
        assert read(pipe).cause is Cause.NOT_REGULAR


def test_a_folder_that_cannot_be_listed_is_not_clean(scanner, root, monkeypatch):
    scandir = os.scandir

    def refuse_one(path):
        if str(path).endswith("bus"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse_one)
    assert list(scanner.class_folders(root).faults) == [Cause.UNREADABLE]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore case")
@pytest.mark.parametrize(("asked", "meant"), [("1.jpg", "1.JPG"), ("2.jpg", "2.webp"), ("1.JPG.jpg", "1.JPG")])
def test_a_missing_file_points_at_its_near_twin(scanner, root, asked, meant):
    (problem,) = scanner.images(root, [f"bus/{asked}"]).absent[Cause.MISSING].examples
    assert problem.hint == os.path.join(root, "bus", meant)


def test_a_fault_in_every_file_is_one_fact(scanner, root):
    missing = scanner.images(root, (f"gone/{number}.jpg" for number in range(5000))).absent[Cause.MISSING]
    assert (len(missing.paths), len(missing.examples)) == (5000, MAX_EXAMPLES)


@pytest.mark.parametrize("name", ["a\0.jpg", "\ud800.jpg", "a[/b].jpg", "x" * 5000])
def test_an_impossible_name_is_missing_and_is_kept_as_it_is(scanner, root, name):
    for scan in scanner.images, scanner.masks:
        assert list(scan(root, [name]).absent[Cause.MISSING].paths) == [os.path.join(root, name)]


def test_remote_paths_are_not_checked(scanner):
    assert scanner.class_folders("s3://bucket/train").cause is Cause.REMOTE
    assert scanner.coco("s3://bucket/train.json").cause is Cause.REMOTE
    assert list(scanner.images("s3://bucket", ["a.jpg"]).absent) == [Cause.REMOTE]


def test_pairs_from_a_walk(scanner, write, tmp_path):
    for name in "img/a.jpg", "img/b.jpg", "img/c.JPG", "img/d.png", "img/.e.jpg", "ann/a.png", "ann/c.png":
        write(name)
    pairs = scanner.segmentation_pairs(str(tmp_path / "img"), str(tmp_path / "ann"))
    assert list(zip(pairs.images, pairs.masks)) == [("a.jpg", "a.png"), ("b.jpg", "b.png")]
    absent = scanner.masks(pairs.mask_folder, pairs.masks).absent
    assert list(absent[Cause.MISSING].paths) == [str(tmp_path / "ann" / "b.png")]
    assert {suffix: other.with_mask for suffix, other in pairs.other_images.items()} == {".JPG": 1, ".png": 0}


@pytest.mark.parametrize(("everywhere", "mask"), [(False, "a.jpg.rf.png"), (True, "a.png.rf.png")])
def test_the_two_suffix_rules_in_a_shared_folder(scanner, write, tmp_path, everywhere, mask):
    write("a.jpg.rf.jpg")
    write(mask)
    pairs = scanner.segmentation_pairs(str(tmp_path), str(tmp_path), replace_everywhere=everywhere)
    assert (list(pairs.masks), pairs.other_images) == ([mask], {})


def test_pairs_from_a_split_file(scanner, write, tmp_path):
    pairs = scanner.segmentation_pairs(str(tmp_path), None, split_file=write("split.txt", "a b \r\n\nc.jpg"))
    assert (list(pairs.images), list(pairs.masks)) == (["a b.jpg", ".jpg", "c.jpg.jpg"], [])
