"""Any bytes may arrive as a log."""

import contextlib
import gzip
import io
import json
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmlint import UsageError
from mmlint.explain import read_log, reading, rendering
from mmlint.report.terminal import plain
from mmlint.report.text import printable
from tests.explain.logs import CONFIG, DEVICE_ASSERT, SCATTER, explained, mmcv_log, pointed_text, traceback

CRASH = traceback(DEVICE_ASSERT, "train.py:main")
PIECES = [
    *mmcv_log(SCATTER + CRASH).splitlines(keepends=True),
    CONFIG,
    "\r",
    "\0",
    "\x1b[31m",
    "\x1b]0;x\x07",
    "\ufeff",
]
SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@SEEDED
@given(
    st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=8), max_size=25).map(b"".join),
    st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"x - INFO - Config:\n"]),
)
def test_any_bytes_give_a_safe_report_or_a_usage_error(content, start):
    with contextlib.suppress(UsageError):
        explanation = explained(start + content)
        assert not explanation.lint.failures
        assert json.loads(rendering.as_json(explanation))["version"] == 1
        shown = plain(rendering.lines(explanation)).replace("\n", "")
        assert printable(shown) == shown
        for error, _, _ in explanation.diagnoses:
            assert error.text.startswith(pointed_text(explanation.lint.texts[explanation.path], error.span) or "?")


@SEEDED
@given(st.lists(st.text("aé中 ", max_size=30), min_size=1, max_size=40), st.sampled_from(["utf-8", "utf-16"]))
def test_kept_lines_have_their_own_numbers(lines, encoding):
    with mock.patch.multiple(reading, _BLOCK_BYTES=101, _SAMPLE=102):
        log = read_log(io.BytesIO("\r\n".join(lines).encode(encoding)), "log")
    assert [lines[number - 1] for number in log.numbers] == log.lines
    assert log.numbers[-1] == len(lines)


def test_a_huge_log_keeps_its_config_and_an_error_in_its_middle():
    filler = "2022-05-01 10:00:00,123 - mmcls - INFO - Epoch [1][100/5000] lr: 1.0e-01, loss: 0.5\n" * 150_000
    text = mmcv_log(filler + CRASH + filler)
    explanation = explained(text)
    assert pointed_text(text, explanation.diagnoses[0].error.span) == DEVICE_ASSERT
    assert explanation.diagnoses[0].suspects[0].finding.at.span.line == 9
    assert len(explanation.lint.texts[explanation.path]) < len(text) / 2


def test_an_endless_progress_bar_is_one_line():
    explanation = explained("[>>>   ] 1/9\r" * 400_000 + "\n" + CRASH)
    assert explanation.diagnoses[0].error.span.line == 5


@pytest.mark.parametrize("content", [gzip.compress(mmcv_log(CRASH).encode()), bytes(range(256)) * 9], ids=["gz", "bin"])
def test_a_binary_file_is_refused(content):
    with pytest.raises(UsageError, match="is not text"):
        explained(content)
