"""Labels that only a transform of the user's makes wrong, which no scan of the files can see."""

import re

import pytest

from tests.training.hooked_project import Project

SPOILER = """
from {package}.{home} import {registry}

@{registry}.register_module()
class Spoil:
    def __call__(self, results):
        if "{sample}" in results.get("img_path", results.get("filename")):
            {edit}
        return results
"""
CLASSIFIER = r"`data/pets/train/dog/01.jpg` has the label 7 in iteration \d, but `model.head` has 4 classes \(0 to 3\)"
SEGMENTOR = (
    r"`data/street/\w+/train/train_01.\w+` has the mask value 7 in iteration \d, "
    r"but `model.decode_head` has 3 classes \(0 to 2, or 255 to ignore\)"
)
DETECTOR = (
    r"`data/fruit/train/train_01.jpg` has the box label -1 in iteration \d, "
    r"but `model.roi_head.bbox_head` has 3 classes \(0 to 2\)"
)
CASES = {
    "mmcls-0": ("dog/01", 'results["gt_label"] += 5', CLASSIFIER),
    "mmpretrain-1": ("dog/01", 'results["gt_label"] = 7', CLASSIFIER),
    "mmseg-0": ("train_01", 'results["gt_semantic_seg"][0, :2] = 7, 255', SEGMENTOR),
    "mmseg-1": ("train_01", 'results["gt_seg_map"][0, :2] = 7, 255', SEGMENTOR),
    "mmdet-2": ("train_01", 'results["gt_labels"][0] = -1', DETECTOR),
    "mmdet-3": ("train_01", 'results["gt_bboxes_labels"][0] = -1', DETECTOR),
}


@pytest.fixture
def spoiled(tmp_path, trainer, mmlab):
    def make(framework, edit=None):
        project = Project(tmp_path, framework, trainer, mmlab)
        sample, usual_edit, _ = CASES[framework]
        home, registry = ("datasets", "PIPELINES") if project.generation == 1 else ("registry", "TRANSFORMS")
        fields = dict(package=project.package, home=home, registry=registry, sample=sample, edit=edit or usual_edit)
        project.write("spoiler.py", SPOILER.format(**fields))
        position = 1 if sample == "dog/01" else 2
        extended = f"\ntrain_pipeline.insert({position}, dict(type='Spoil'))\ntest_pipeline = ["
        project.write("base.py", (tmp_path / "base.py").read_text().replace("\ntest_pipeline = [", extended))
        project.configure(
            "custom_imports = dict(imports=['mmlint.auto', 'spoiler'])\ncustom_hooks = [dict(type='LabelGuardHook')]"
        )
        return project

    return make


@pytest.mark.parametrize("framework", CASES)
def test_the_guard_names_sample_and_value(spoiled, framework):
    run = spoiled(framework).train()
    assert re.search(f"LabelOutOfRangeError: {CASES[framework][2]}$", run.ending), run.log


def test_ignored_pixels_pass(spoiled):
    assert spoiled("mmseg-1", 'results["gt_seg_map"][0] = 255').train().finished


def test_with_warn_the_guard_speaks_and_leaves_the_crash_to_torch(spoiled):
    run = spoiled("mmseg-1").run(MMLINT="warn")
    assert re.search(f"mmlint: {SEGMENTOR}", run.log)
    assert run.ending == "IndexError: Target 7 is out of bounds."


def test_a_model_that_the_guard_cannot_read_is_said_to_be_unchecked_once(tmp_path, trainer, mmlab):
    run = Project(tmp_path, "mmseg-1", trainer, mmlab).execute("""
        import types, torch, mmlint.auto
        from mmengine.registry import HOOKS
        hook = HOOKS.build(dict(type="LabelGuardHook"))
        for index in range(2):
            hook.before_train_iter(types.SimpleNamespace(model=torch.nn.Linear(1, 1)), index, dict(inputs=[]))
    """)
    assert run.finished
    assert run.log.count("labels are not checked") == 1
