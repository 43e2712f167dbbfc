"""The cache, threads, the deadline, progress and Ctrl-C."""

from __future__ import annotations

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.coco import slices
from mmlint.datasets.facts import Cause
from mmlint.datasets.masks import pixels as mask_pixels
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.workers import Workers


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def write_mask(write, encode):
    return lambda name, label: write(f"masks/{name}", encode("BMP", Image.new("L", (4, 4), label)))


@pytest.fixture
def count(cache, tmp_path):
    return lambda *names: Scanner(cache).masks(str(tmp_path / "masks"), names).pixels()


@pytest.fixture
def decoded(monkeypatch):
    names, read_mask = [], mask_pixels.read_mask
    monkeypatch.setattr(mask_pixels, "read_mask", lambda path: names.append(os.path.basename(path)) or read_mask(path))
    return names


def test_splits_that_share_a_folder_are_all_cached(write_mask, count, decoded, tmp_path):
    write_mask("a", 1)
    write_mask("b", 2)
    assert [count("a"), count("b"), count("a", "b", "a")] == [{1: 16}, {2: 16}, {1: 32, 2: 16}]
    assert decoded == ["a", "b"]
    assert sorted(os.listdir(tmp_path / "masks")) == ["a", "b"]


@pytest.mark.skipif(sys.platform == "win32", reason="ctime is the time of creation there")
def test_a_change_that_keeps_size_and_mtime_is_noticed(write_mask, count):
    write_mask("a", 1)
    assert count("a") == {1: 16}
    time.sleep(0.02)
    write_mask("a", 2)
    assert count("a") == {2: 16}


def test_a_file_written_just_now_is_not_cached(write_mask, count, decoded):
    os.utime(write_mask("a", 1))
    assert count("a") == count("a")
    assert decoded == ["a", "a"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_listed_and_cached(write_mask, count, decoded, scanner, tmp_path):
    name = os.fsdecode(b"\xc3\xa8\xff.bmp")
    write_mask(name, 1)
    assert list(scanner.files(str(tmp_path / "masks"), [".bmp"]).names) == [name]
    assert count(name) == count(name) == {1: 16}
    assert decoded == [name]


def test_a_damaged_cache_is_no_cache(write_mask, count, cache):
    write_mask("a", 1)
    count("a")
    (entry,) = (path for path in cache.folder.rglob("*") if path.is_file())
    entry.write_bytes(entry.read_bytes()[:-3])
    assert count("a") == {1: 16}


def test_a_cache_that_cannot_be_written_is_no_cache(write_mask, count, write):
    write("cache")
    write_mask("a", 1)
    assert count("a") == count("a") == {1: 16}


def test_parallel_runs_agree(write_mask, count):
    names = [os.path.basename(write_mask(str(label), label)) for label in range(8)]
    with ThreadPoolExecutor(4) as runs:
        assert list(runs.map(count, names * 3)) == [{label: 16} for label in range(8)] * 3


def test_a_scanner_remembers_its_answers(scanner, write_mask):
    path = write_mask("a", 1)
    assert scanner.masks("", [path]) is scanner.masks("", (path,))


def test_after_the_deadline_scans_say_what_they_did_not_reach(write_mask, write, tmp_path):
    late, path = Scanner(Cache(), deadline=time.monotonic()), write_mask("a", 1)
    assert late.masks("", [path]).unreached == late.images("", [path]).unreached == 1
    assert late.voc(write("ids.txt", "a\nb"), "").unreached == 2
    assert late.class_folders(str(tmp_path)).cause is Cause.OUT_OF_TIME
    assert late.coco(write("a.json", '{"annotations": []}')).cause is Cause.OUT_OF_TIME


@pytest.mark.parametrize(
    ("scan", "name", "content"),
    [
        (Scanner.label_list, "a.txt", "a.png 0\n" * 50_000),
        (Scanner.label_file, "a.json", json.dumps(dict(data_list=[dict(img_path="a" * 99, gt_label=0)] * 30_000))),
        (Scanner.coco, "a.json", json.dumps(dict(images=[dict(id=1, file_name="a" * 99)] * 30_000, annotations=[]))),
    ],
    ids=["list", "json", "coco"],
)
def test_time_runs_out_inside_one_file(write, monkeypatch, scan, name, content):
    monkeypatch.setattr(time, "monotonic", itertools.count().__next__)
    monkeypatch.setattr(slices, "_BYTES_A_SECOND", 1000)
    assert scan(Scanner(Cache(), deadline=2), write(name, content)).cause is Cause.OUT_OF_TIME


def test_time_runs_out_while_files_are_looked_for(tmp_path):
    found = Scanner(Cache(), deadline=time.monotonic()).images(str(tmp_path), map(str, range(5000)))
    assert len(found.absent[Cause.MISSING].paths) + found.unreached == 5000
    assert found.unreached > 3000


def test_the_deadline_does_not_wait_for_a_stuck_read():
    release = threading.Event()
    results = list(Workers(time.monotonic() + 0.1).map_heavy("files", lambda _: release.wait(), range(50)))
    release.set()
    assert results == []


def test_progress_comes_on_the_calling_thread_and_reaches_the_total(write_mask):
    calls = []
    scanner = Scanner(Cache(), progress=lambda *call: calls.append((*call, threading.get_ident())))
    scanner.masks("", [write_mask("a", 1), write_mask("b", 1)])
    assert calls[-1] == ("masks", 2, 2, threading.get_ident())


def test_slow_storage_gets_more_threads_and_keeps_the_order():
    def slow_read(item):
        time.sleep(0.005)
        return item, threading.get_ident()

    items, threads = zip(*Workers().map_light("files", slow_read, range(200)))
    assert items == tuple(range(200))
    assert len(set(threads)) > 2


def test_a_bug_in_a_thread_is_not_swallowed():
    with pytest.raises(ZeroDivisionError):
        list(Workers().map_heavy("files", lambda item: 1 / item, [1, 0]))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_does_not_wait_for_a_stuck_read():
    script = """
import signal, time
from mmlint.datasets.scanning.workers import Workers
signal.signal(signal.SIGINT, signal.default_int_handler)
list(Workers(progress=lambda *_: print(flush=True)).map_heavy("files", time.sleep, [600] * 9))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            process.kill()


def test_a_cached_run_imports_no_heavy_library(write_mask, count, cache, tmp_path):
    write_mask("a", 1)
    count("a")
    script = f"""
import pathlib, sys
from mmlint.cache import Cache
from mmlint.datasets.scanner import Scanner
assert Scanner(Cache(pathlib.Path({str(cache.folder)!r}))).masks({str(tmp_path / "masks")!r}, ["a"]).files
print(sorted({{"PIL", "msgspec", "xml", "concurrent", "numpy", "yaml"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
