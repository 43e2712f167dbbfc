"""Single operations under the dispatch mode, held against the real kernels of both generations' torch."""

import json
from pathlib import Path

import pytest

SKIPPED = [
    "F.conv2d(x, torch.ones(4, 8, 3, 3), torch.ones(4), stride=2, padding=1)",
    "F.conv_transpose2d(x, torch.ones(8, 4, 2, 2), stride=2)",
    "F.conv1d(x.flatten(2), torch.ones(8, 1, 5), groups=8)",
    "F.linear(x, torch.ones(99, 96), torch.ones(99))",
    "x @ x.transpose(2, 3)",
    "F.batch_norm(x, torch.zeros(8), torch.ones(8), training=True).relu_()",
    "F.group_norm(x, 4)",
    "F.layer_norm(x, (96,))",
    "F.max_pool2d(x, 3, 2)",
    "F.interpolate(x, scale_factor=1.5, mode='bilinear')",
    "torch.cat([x, x.softmax(1)], 1)",
    "x.argmax(1)",
    "x.masked_fill(labels[:, None] > 0, 1)",
]
COMPUTED = [
    "torch.ones(2, 8, 96, 96).cumsum(1)",
    "x.new_zeros(2, 8, 96, 96) + 1",
    "F.one_hot(labels, 8).float() * 2",
    "torch.Tensor([1.0, 2.0])",
    "torch.ones(3).as_subclass(torch.Tensor)",
]
FAULTS = [
    "F.conv2d(x, torch.ones(4, 7, 3, 3))",
    "F.conv2d(x, torch.ones(4, 8, 99, 99))",
    "F.conv2d(x, torch.ones(4, 8, 3, 3), torch.ones(5))",
    "F.conv2d(x.double(), torch.ones(4, 8, 3, 3))",
    "F.linear(x, torch.ones(5, 95))",
    "F.linear(x, torch.ones(5, 96).double())",
    "F.batch_norm(x, torch.zeros(7), torch.ones(7))",
    "F.layer_norm(x, (95,))",
    "F.group_norm(x, 3)",
    "F.max_pool2d(x, 99)",
    "x + x[:, :7]",
    "x.clone().add_(x[None])",
    "torch.cat([x, x[..., :95]], 1)",
    "x.view(5, -1)",
    "x.sum(4)",
    "F.cross_entropy(x, labels + 8)",
    "F.cross_entropy(x, labels, torch.ones(7))",
    "F.cross_entropy(x, labels[:, :95])",
    "F.cross_entropy(x, labels.int())",
    "x.gather(1, labels[:, None] + 8)",
    "x[:, torch.tensor([8])]",
    "F.binary_cross_entropy_with_logits(x, labels[:, None].expand_as(x))",
]
STEERED = [
    "torch.ones(int(x.mean() * 0))",
    "torch.ones(int(bool(x.sum() > 0)) * 0)",
    "x[x > 2]",
    "(x > 2).nonzero()",
    "torch.ones(len(x.detach().numpy()))",
    "torch.ones(len(x[0, 0, 0].tolist()))",
    "torch.ones(3)[x.argmax(1) * 0 + 3]",
    "F.binary_cross_entropy(x[0, 0] + 2, torch.ones(96, 96))",
    "x.transpose(0, 1).view(-1)",
]


@pytest.fixture(scope="module", params=["mmseg-0", "mmseg-1"], ids=["torch1", "torch2"])
def answers(request, trainer, tmp_path_factory):
    job = tmp_path_factory.mktemp("mode") / "job.json"
    job.write_text(json.dumps([*SKIPPED, *COMPUTED, *FAULTS, *STEERED]))
    run = trainer.train(request.param, job.parent, job, script=Path(__file__).with_name("under_the_mode.py"))
    assert run.finished, run.log
    return json.loads(job.read_text())


def wrong(answers, expressions, *, fails, **wanted):
    chosen = {text: answers[text] for text in expressions}
    return {
        text: answer
        for text, answer in chosen.items()
        if answer["ending"] != answer["real"]
        or any(answer[name] != value for name, value in wanted.items())
        or (fails is not None and ("Error" in answer["real"]) != fails)
    }


def test_a_skipped_operation_gives_the_real_shape_and_type(answers):
    assert wrong(answers, SKIPPED, fails=False, skipped=True, steered=False) == {}


def test_what_does_not_come_from_invented_values_is_computed(answers):
    assert wrong(answers, COMPUTED, fails=False, skipped=False, steered=False) == {}


def test_a_fault_of_shape_type_or_label_raises_the_real_error_and_needs_no_confirming(answers):
    assert wrong(answers, FAULTS, fails=True, steered=False) == {}


def test_it_is_noticed_where_invented_values_decide(answers):
    assert wrong(answers, STEERED, fails=None, steered=True) == {}
