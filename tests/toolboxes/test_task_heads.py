"""The heads inside a `MultiTaskHead` are held to the backbone's width."""

import pytest

from tests.command import child_of, lint


@pytest.mark.parametrize(
    ("shared", "own", "mismatches"),
    [(64, {}, 0), (32, {}, 1), (32, dict(in_channels=64), 0), (64, dict(in_channels=32), 1)],
)
def test_a_task_takes_its_own_width_or_else_the_shared_one(shared, own, mismatches, tmp_path):
    tasks = dict(kind=dict(type="LinearClsHead", num_classes=4, **own))
    head = dict(_delete_=True, type="MultiTaskHead", task_heads=tasks, in_channels=shared)
    verdicts = lint(child_of("mmpretrain1", tmp_path, f"model = dict(head={head!r})"), "--no-data").verdicts
    assert verdicts.count(("error", "channel-mismatch")) == mismatches
