"""The config that a log holds is linted where it stands."""

import pytest

from tests.explain.logs import CONFIG, DEVICE_ASSERT, diagnosed, explained, mmcv_log, pointed_text, traceback
from tests.mmlab.installation import CHECKOUT

CRASH = traceback(DEVICE_ASSERT, "train.py:main")


@pytest.mark.parametrize("prefix", ["", "[rank0]: ", "0: "])
def test_the_configs_mistake_comes_first_and_at_the_logs_line(prefix):
    text = "".join(f"{prefix}{line}\n" for line in mmcv_log(CRASH).splitlines())
    finding = diagnosed(text).suspects[0].finding
    assert (finding.rule, finding.at.span.line) == ("augment-num-classes", 9)
    assert pointed_text(text, finding.at.span) == "2"


def test_only_the_last_run_counts():
    explanation = explained(mmcv_log(CRASH) + mmcv_log("", CONFIG.replace("num_classes=2", "num_classes=4")))
    assert not explanation.diagnoses
    assert "augment-num-classes" not in [finding.rule for finding in explanation.lint.findings]


@pytest.mark.parametrize("distributed", [False, True])
def test_the_launch_is_read_from_the_log(distributed):
    config = CONFIG.replace("depth=18", "depth=18, norm_cfg=dict(type='SyncBN')")
    rules = [finding.rule for finding in explained(mmcv_log(CRASH, config, distributed)).lint.findings]
    assert ("sync-bn-single-gpu" in rules) is not distributed


def test_a_config_that_is_cut_off_is_not_checked():
    lint = explained(mmcv_log(CRASH, CONFIG[:120])).lint
    assert not lint.findings
    assert "cut off" in lint.skipped[0].why


@pytest.mark.parametrize(
    ("framework", "option"), [("mmcls-0", "model.head.num_classes=3"), ("mmseg-1", "model.decode_head.num_classes=2")]
)
def test_real_logs_of_both_generations(trainer, framework, option):
    config = f"_base_/{framework.replace('-', '')}.py"
    log = trainer.train(framework, CHECKOUT / "configs_fixtures", config, ["--cfg-options", option]).log
    finding = diagnosed(log).suspects[0].finding
    assert finding.rule == "head-num-classes"
    assert pointed_text(log, finding.at.span) == option[-1]
