"""Configs that crash in the real framework, and that it trains once they are fixed."""

from pathlib import Path

import pytest

from mmlint.engine import Linter, Settings
from mmlint.fixes import fix_text

FIXTURES = Path(__file__).resolve().parents[2] / "configs_fixtures"

# For each framework: its base, a faulty base in between, and a faulty child.
CRASHES = {
    "mmcls-0": (
        "mmcls0.py",
        "model = dict(train_cfg=dict(augments=[dict(type='BatchMixup', alpha=0.8, num_classes=2, prob=1.0)]))\n",
        "optimizer = dict(type='AdamW', lr=1e-4)\nevaluation = dict(metric_options=dict(topk=(1, 5)))\n",
    ),
    "mmpretrain-1": (
        "mmpretrain1.py",
        "steps = _base_.train_dataloader.dataset.pipeline\n"
        "steps[1].type = 'RandomResizeCrop'\nsteps[2].direktion = steps[2].pop('direction')\n",
        "model = dict(head=dict(num_clases=2))\n",
    ),
}


@pytest.mark.parametrize("framework", CRASHES)
def test_a_crashing_config_trains_once_fixed(trainer, tmp_path, framework):
    base, between, child = CRASHES[framework]
    (tmp_path / "between.py").write_text(f"_base_ = {(FIXTURES / '_base_' / base).as_posix()!r}\n{between}")
    config = tmp_path / "config.py"
    config.write_text(f"_base_ = 'between.py'\n{child}")
    assert not trainer.train(framework, FIXTURES, config).finished

    outcome = fix_text(Linter(Settings(root=str(FIXTURES))), str(config), config.read_text(), unsafe=True)
    config.write_text(outcome.content)
    run = trainer.train(framework, FIXTURES, config)
    assert run.finished, f"{outcome.content}\n{run.ending}"
