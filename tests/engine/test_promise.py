"""An error means the run really fails; silence means it was checked; one mistake gives one finding."""

import shutil

import pytest

import mmlint
from mmlint.rules import registry
from tests.command import FIXTURES, child_of, lint

OWN_TRANSFORM = """
from mmseg.registry import TRANSFORMS

@TRANSFORMS.register_module()
class MergeClasses:
    def __call__(self, results):
        return results
"""


def reasons(ran):
    return " ".join(f"{entry['what']}: {entry['why']}" for entry in ran.report["skipped"])


def test_a_computed_count_is_not_checked_and_exec_is_offered(tmp_path):
    text = "import os\nmodel = dict(head=dict(num_classes=int(os.environ['N'])))"
    ran = lint(child_of("mmpretrain1", tmp_path, text))
    assert ran.verdicts == []
    assert "`model.head.num_classes`" in reasons(ran)
    assert "--exec" in reasons(ran)


def test_what_a_config_sets_itself_is_checked_without_its_base(tmp_path):
    path = tmp_path / "config.py"
    head = "dict(type='LinearClsHead', num_classes=4, loss=dict(type='CrossEntropyLoss', class_weight=[1.0, 2.0]))"
    path.write_text(f"_base_ = 'gone.py'\nmodel = dict(type='ImageClassifier', head={head})\n")
    assert sorted(rule for _, rule in lint(path).verdicts) == ["class-weight-length-mismatch", "missing-base"]


def test_a_transform_of_the_users_makes_labels_unchecked(tmp_path):
    shutil.copytree(FIXTURES / "data/street", tmp_path / "data/street")
    (tmp_path / "mine.py").write_text(OWN_TRANSFORM)
    text = """
        custom_imports = dict(imports=['mine'])
        _base_.train_dataloader.dataset.pipeline.insert(2, dict(type='MergeClasses'))
        two = dict(dataset=dict(metainfo=dict(classes=('a', 'b'), palette=[])))
        train_dataloader, val_dataloader = two, two
        model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))
    """
    ran = lint(child_of("mmseg1", tmp_path, text), "--root", tmp_path)
    assert "error" not in dict(ran.verdicts)
    assert "train labels: `MergeClasses` may change them" in reasons(ran)


def test_remote_data_is_not_checked(tmp_path):
    ran = lint(child_of("mmseg1", tmp_path, "train_dataloader = dict(dataset=dict(data_root='s3://bucket/street'))"))
    assert ran.verdicts == []
    assert "train data: it lies on remote storage" in reasons(ran)


def test_an_override_and_the_crash_that_it_causes_are_one_finding(tmp_path):
    child_of("mmpretrain1", tmp_path, "num_classes = 2\nmodel = dict(head=dict(num_classes=num_classes))", "base.py")
    (tmp_path / "config.py").write_text("_base_ = 'base.py'\nnum_classes = 4\n")
    [finding] = lint(tmp_path / "config.py").report["findings"]
    assert (finding["severity"], finding["rule"], finding["line"]) == ("error", "ineffective-override", 2)
    assert "has 2 classes but the dataset has 4" in finding["message"]
    assert "model = dict(head=dict(num_classes=num_classes))" in finding["help"]


def test_a_variable_that_is_only_counted_is_not_passed_on(tmp_path):
    text = "classes = ('apple', 'plum')\nmodel = dict(roi_head=dict(bbox_head=dict(num_classes=len(classes))))"
    assert [rule for _, rule in lint(child_of("mmdet2", tmp_path, text)).verdicts] == ["ineffective-override"]


def test_a_rule_that_raises_is_mmlints_own_failure_and_the_others_still_report(tmp_path, monkeypatch):
    def broken(run):
        raise ZeroDivisionError

    rules = registry.all_rules()
    monkeypatch.setitem(rules, "missing-base", rules["missing-base"]._replace(check=broken))
    ran = lint(child_of("mmpretrain1", tmp_path, "model = dict(head=dict(num_classes=2))"))
    assert (ran.status, ran.verdicts) == (2, [("error", "head-num-classes")])
    assert ran.report["failures"][0]["during"] == "the rule missing-base"
    assert "ZeroDivisionError" in ran.err


@pytest.mark.parametrize(
    ("root", "help"),
    [
        (r"data\\street", "separates folders on Windows only"),
        ("D:/data/street", "Windows path"),
        ("data/stret", "`street`"),
    ],
)
def test_a_path_that_is_not_there_is_one_finding_with_its_likely_cause(root, help, tmp_path):
    text = f"train_dataloader = val_dataloader = dict(dataset=dict(data_root='{root}'))"
    [finding] = lint(child_of("mmseg1", tmp_path, text)).report["findings"]
    assert (finding["rule"], finding["key"]) == ("missing-path", "train_dataloader.dataset.data_root")
    assert help in finding["help"]


@pytest.mark.parametrize(
    ("base", "text"),
    [
        ("mmpretrain1", "val_evaluator = dict(topk=(0,))"),
        ("mmdet3", "_base_.val_dataloader.dataset.pipeline[1].update(scale=(64,), keep_ratio=True)"),
    ],
)
def test_odd_values_that_train_are_no_errors(base, text, tmp_path):
    assert lint(child_of(base, tmp_path, text)).verdicts == []


@pytest.mark.parametrize(("floor", "fails"), [("", True), ("min_lr=0", False), ("min_lr=0, min_lr_ratio=0.1", True)])
def test_an_annealing_policy_needs_exactly_one_lowest_rate(floor, fails, tmp_path):
    text = f"lr_config = dict(_delete_=True, policy='CosineAnnealing', by_epoch=False, {floor})"
    assert lint(child_of("mmseg0", tmp_path, text)).verdicts == [("error", "invalid-setting")] * fails


@pytest.mark.parametrize(
    ("base", "text"),
    [
        ("mmcls0", "lr_config = dict(policy=['step'])"),
        ("mmdet3", "model = dict(roi_head=dict(bbox_roi_extractor=dict(roi_layer=dict(sampling_ratio=None))))"),
    ],
)
def test_odd_values_that_crash_are_errors(base, text, tmp_path):
    assert lint(child_of(base, tmp_path, text)).verdicts == [("error", "invalid-setting")]


def test_the_python_interface(tmp_path):
    path = child_of("mmpretrain1", tmp_path, "")
    result = mmlint.check(path, root=FIXTURES, cfg_options={"model.head.num_classes": 2})
    assert not result.ok
    assert [(finding.rule, finding.severity) for finding in result.findings] == [("head-num-classes", "error")]
    assert mmlint.check([path], root=FIXTURES).ok
    assert mmlint.load(path).to_dict()["model"]["head"]["num_classes"] == 4
    with pytest.raises(mmlint.UsageError):
        mmlint.check(tmp_path / "gone.py")
