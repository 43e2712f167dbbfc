"""Models too large to compute quickly."""

import functools

import pytest

from mmlint.findings import Severity, format_key
from mmlint.training.dry_run import process
from tests.dry_run.conftest import gaps

# The smallest model and batch that are not computed.
LARGE = """
model = dict(backbone=dict(stem_channels=36, base_channels=36), head=dict(in_channels=288))
"""
PIPELINE = "[dict(type='LoadImageFromFile'), dict(type='Resize', scale={}), dict(type='PackInputs')]"
LOADER = f"train_dataloader = dict(batch_size=8, dataset=dict(pipeline={PIPELINE.format(208)}))\n"
TRUE_IF_COMPUTED = "assert (x @ torch.zeros(x.shape[-1], 2) == 0).all()"
OWN_NECK = """
    import torch
    from mmpretrain.registry import MODELS

    @MODELS.register_module()
    class Own(torch.nn.Module):
        def forward(self, features):
            x = features[-1]
            {}
            return (x.mean((2, 3)),)
"""


@pytest.fixture
def jobs(monkeypatch):
    started, run_job = [], process.run_job
    monkeypatch.setattr(
        "mmlint.training.dry_run.outcome.run_job", lambda job, *rest: started.append(job) or run_job(job, *rest)
    )
    return started


@pytest.fixture
def large(check):
    def run(body="", statement=None, **options):
        neck = "model['neck'] = dict(type='Own')\n" if statement else ""
        code = statement and OWN_NECK.format(statement)
        return check("mmpretrain-1", LARGE + LOADER + neck + body, code=code, dry_run=True, **options)

    return functools.partial(run, select=["running"])


def test_it_runs_at_its_own_size_and_says_what_that_leaves_out(large):
    result = large("model['data_preprocessor'] = dict(std=[0, 0, 0])")
    assert result.findings == []
    assert result.checked[0].what[-1].startswith("a dry run at full size without the heavy arithmetic (2 training")
    assert "NaN" in gaps(result)
    assert (result.checked[0].memory.batch_size, result.checked[0].memory.image) == (8, (208, 208))


def test_a_shape_fault_is_placed_in_own_code_without_a_second_run(large, jobs, tmp_path):
    (finding,) = large(statement="x = x.view(2, 288, 7, 7)").findings
    assert (finding.severity, finding.at.span[:2]) == (Severity.ERROR, (str(tmp_path / "own.py"), 9))
    assert "shape '[2, 288, 7, 7]' is invalid" in finding.message
    assert finding.outcome is None
    assert len(jobs) == 1


def test_a_label_fault_needs_no_second_run(large, jobs):
    (finding,) = large("model['head']['num_classes'] = 2").findings
    assert "out of bounds" in finding.message
    assert (format_key(finding.at.key), len(jobs)) == ("model.head.loss", 1)


def test_a_failure_on_invented_values_alone_is_no_finding(large):
    result = large(statement=TRUE_IF_COMPUTED)
    assert result.findings == []
    assert "fails with the arithmetic skipped, but not computed" in gaps(result)
    assert "real arithmetic" in result.checked[0].what[-1]


def test_a_failure_on_values_is_an_error_once_confirmed(large, jobs):
    (finding,) = large(statement="assert x.min() < 0").findings
    assert finding.severity is Severity.ERROR
    assert [job["compute"] for job in jobs] == [False, True]


def test_it_is_a_warning_if_real_arithmetic_cannot_tell(large):
    (finding,) = large(statement=f"{TRUE_IF_COMPUTED}; raise MemoryError").findings
    assert finding.severity is Severity.WARNING
    assert "invented values may be the cause" in finding.message


def test_a_wrong_save_best_needs_no_second_run(large, jobs):
    (finding,) = large("default_hooks = dict(checkpoint=dict(save_best='accuracy/top3'))").findings
    assert (finding.severity, len(jobs)) == (Severity.ERROR, 1)
    assert "accuracy/top3" in finding.message


def test_the_estimate_follows_the_settings_that_save_memory(large):
    plain = large().checked[0].memory
    assert plain.weights == pytest.approx(plain.gradients, rel=0.01) == plain.optimizer  # SGD's momentum
    # By hand: the stem keeps 2 maps and its pooling 3 of a quarter that size; each of the 8 blocks keeps 4.
    maps = 3 * 208**2 + 36 * (2 * 104**2 + 3 * 52**2) + sum(8 * 36 * 2**n * (52 / 2**n) ** 2 for n in range(4))
    assert plain.training == pytest.approx(8 * 4 * maps, rel=0.25)
    mixed = large("optim_wrapper = dict(type='AmpOptimWrapper', accumulative_counts=16)").checked[0].memory
    assert 0.5 < mixed.training / plain.training < 0.7
    assert mixed.optimizer == plain.optimizer
    recomputed = large("model['backbone']['with_cp'] = True").checked[0].memory
    assert recomputed.training < 0.9 * plain.training
    frozen = large("model['backbone']['frozen_stages'] = 4").checked[0].memory
    assert frozen.gradients < plain.gradients / 100
    assert frozen.training < 0.7 * plain.training
