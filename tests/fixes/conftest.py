import textwrap

import pytest

from mmlint.engine import Linter, Settings
from mmlint.findings import Finding, Place, Span
from mmlint.fixes import apply_fix

MODEL = """
norm_cfg = dict(type='SyncBN', requires_grad=True)
model = dict(
    type='ImageClassifier',
    backbone=dict(type='ResNet', depth=18, norm_cfg=norm_cfg),
    head=dict(type='LinearClsHead', num_classes=10, loss=dict(type='CrossEntropyLoss', loss_weight=1.0)),
    train_cfg=None)
pipeline = [dict(type='LoadImageFromFile'), dict(type='Resize', scale=64)]
"""
BASES = {
    "mmcv.py": MODEL + "data = dict(train=dict(type='CustomDataset', pipeline=pipeline))\n",
    "mmengine.py": MODEL
    + "default_scope = 'mmpretrain'\ntrain_dataloader = dict(dataset=dict(type='CustomDataset', pipeline=pipeline))\n",
}


@pytest.fixture
def fixed(tmp_path):
    """Applies changes, as one finding's fix, to a text that lies beside `mmcv.py` and `mmengine.py`."""
    for name, content in BASES.items():
        (tmp_path / name).write_text(content)

    def apply(content, *changes, name="config.py", options=()):
        path = str(tmp_path / name)
        linter = Linter(Settings(root=str(tmp_path), data=False, cfg_options=options))
        return apply_fix(linter, path, textwrap.dedent(content), Finding("", Place("", Span(path)), fix=changes))

    return apply
