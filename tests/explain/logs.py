"""Logs for the tests, imitating what the frameworks and CUDA print."""

import io

from mmlint.engine import Settings
from mmlint.explain import explain, read_log

SCATTER = (
    "/pytorch/aten/src/ATen/native/cuda/ScatterGatherKernel.cu:312: operator(): block: [0,0,0], thread: [{},0,0] "
    'Assertion `idx_dim >= 0 && idx_dim < index_size && "index out of bounds"` failed.\n'
)
DEVICE_ASSERT = "RuntimeError: CUDA error: device-side assert triggered"
CONFIG = """\
model = dict(
    type='ImageClassifier',
    backbone=dict(type='ResNet', depth=18),
    neck=dict(type='GlobalAveragePooling'),
    head=dict(type='LinearClsHead', num_classes=4, in_channels=512, loss=dict(type='LabelSmoothLoss', label_smooth_val=0.1, mode='original')),
    train_cfg=dict(augments=[
        dict(type='BatchMixup', alpha=0.8, num_classes=2, prob=0.5)
    ]))
data = dict(train=dict(type='CustomDataset', data_prefix='data', classes=['a', 'b', 'c', 'd'], pipeline=[]))
runner = dict(type='EpochBasedRunner', max_epochs=3)
"""  # noqa: E501


def traceback(error, *frames, folder="/env/lib/python3.8/site-packages/"):
    lines = ["Traceback (most recent call last):"]
    for frame in frames:
        path, function = frame.split(":")
        lines += [f'  File "{folder}{path}", line 12, in {function}', "    return work(x)"]
    return "\n".join([*lines, error, ""])


def mmcv_log(ending, config=CONFIG, distributed=False):
    stamp = "2022-05-01 10:00:00,123 - mmcls - INFO - "
    return f"{stamp}Distributed training: {distributed}\n{stamp}Config:\n{config}\n{stamp}Set random seed\n{ending}"


def explained(content):
    data = content if isinstance(content, bytes) else content.encode()
    return explain(read_log(io.BytesIO(data), "/logs/run.log"), Settings(data=False, cache=False))


def diagnosed(content):
    return explained(content).diagnoses[0]


def rules_of(diagnosis):
    return [suspect.cause.rule for suspect in diagnosis.suspects]


def pointed_text(content, span):
    return content.split("\n")[span.line - 1][span.column - 1 : span.end_column - 1]
