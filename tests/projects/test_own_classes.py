"""A class of the user's keeps each check whose methods it leaves alone."""

import pytest

IMPORTS = """
from mmseg.datasets import BaseSegDataset, CityscapesDataset, LoadAnnotations
from mmseg.models import BaseSegmentor, EncoderDecoder, FCNHead
from mmseg.registry import DATASETS, MODELS, TRANSFORMS
NAMES = ('background', 'road', 'car', 'bus')
"""


@pytest.fixture
def lint(repository):
    def with_plugin(source, text, *words):
        repository.write("mine.py", IMPORTS + source)
        return repository.lint("mmseg1", f"custom_imports = dict(imports=['mine'])\n{text}", *words)

    return with_plugin


def head(body):
    return f"@MODELS.register_module()\nclass Mine(FCNHead):\n    {body}\n"


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("pass", "error"),
        ("def forward(self, inputs): return self.cls_seg(self._forward_feature(inputs) * 2)", "error"),
        ("def loss_by_feat(self, logits, samples): return dict(loss=logits.mean())", "warning"),
    ],
)
def test_a_head_keeps_its_label_check_unless_it_computes_its_own_loss(lint, body, severity):
    text = "model = dict(auxiliary_head=None, decode_head=dict(type='Mine', num_classes=2))"
    assert lint(head(body), text).verdicts == [(severity, "head-num-classes")]


@pytest.mark.parametrize(
    ("body", "checked"), [("pass", True), ("def _load_seg_map(self, results): results['gt_seg_map'] = 0", False)]
)
def test_a_transform_keeps_the_labels_checked_unless_it_changes_how_they_load(lint, body, checked):
    text = """
_base_.train_dataloader.dataset.pipeline[1].update(type='Mine')
train_dataloader = dict(dataset=dict(metainfo=dict(classes=('a', 'b'), palette=[])))
val_dataloader = val_cfg = val_evaluator = None
model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))
"""
    report = lint(f"@TRANSFORMS.register_module()\nclass Mine(LoadAnnotations):\n    {body}\n", text)
    assert (("error", "mask-value-out-of-range") in report.verdicts) == checked
    assert ("train labels" in report.skipped) != checked


@pytest.mark.parametrize(
    "body",
    [
        "METAINFO = dict(classes=NAMES)",
        "def __init__(self, **kwargs): super().__init__(metainfo=dict(classes=NAMES), **kwargs)",
    ],
)
def test_class_names_are_read_from_a_constant_and_from_the_constructor(lint, body):
    source = f"@DATASETS.register_module()\nclass Mine(BaseSegDataset):\n    {body}\n"
    text = """
for loader in (_base_.train_dataloader, _base_.val_dataloader):
    loader.dataset.pop('metainfo')
    loader.dataset.update(type='Mine')
classes = metainfo = None
"""
    [finding] = lint(source, text, "--no-data").findings
    assert (finding["rule"], "has 4 classes" in finding["message"]) == ("head-num-classes", True)


def test_a_subclass_under_its_parents_name_inherits_the_names(lint):
    source = "@DATASETS.register_module(force=True)\nclass CityscapesDataset(CityscapesDataset):\n    pass\n"
    text = "train_dataloader = val_dataloader = dict(dataset=dict(type='CityscapesDataset', metainfo=None))"
    [finding] = lint(source, text, "--no-data").findings
    assert (finding["rule"], "has 19 classes" in finding["message"]) == ("head-num-classes", True)


def test_the_student_in_a_wrapper_is_checked_and_the_teacher_is_not(lint):
    source = """
@MODELS.register_module()
class Distiller(BaseSegmentor):
    def __init__(self, student, teacher):
        super().__init__()
        self.student, self.teacher = MODELS.build(student), MODELS.build(teacher)
"""
    text = """
import copy
student, teacher = copy.deepcopy(_base_.model), copy.deepcopy(_base_.model)
student['decode_head']['num_classes'], teacher['decode_head']['num_classes'] = 2, 150
model = dict(_delete_=True, type='Distiller', student=student, teacher=teacher)
"""
    [finding] = lint(source, text).findings
    assert (finding["rule"], finding["key"]) == ("head-num-classes", "model.student.decode_head.num_classes")
