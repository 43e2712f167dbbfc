import pytest

from mmlint.catalog import toolboxes_defining
from mmlint.catalog.snapshot import PARTIAL, PINNED


@pytest.mark.parametrize(
    ("toolbox", "generation", "registry", "name", "scope", "expected"),
    [
        ("mmdet", 2, "model", "ResNet", None, "mmdet.ResNet"),
        ("mmdet", 2, "model", "resnet", None, None),
        ("mmdet", 2, "dataset", "ResNet", None, None),
        ("mmdet", 2, "model", "BN", None, "torch.BatchNorm2d"),
        ("mmdet", 2, "model", "mmdet.BN", None, None),
        ("mmyolo", 2, "model", "mmdet.BN", None, "torch.BatchNorm2d"),
        ("mmdet", 2, "transform", "Resize", None, "mmdet.Resize"),
        ("mmdet", 2, "transform", "mmengine.Resize", None, "mmcv.Resize"),
        ("mmseg", 2, "transform", "RandomResize", None, "mmcv.RandomResize"),
        ("mmdet", 2, "model", "mmpretrain.ResNet", None, "mmpretrain.ResNet"),
        ("mmdet", 2, "model", "ResNet", "mmseg", "mmseg.ResNet"),
        ("mmyolo", 2, "model", "FocalLoss", None, None),
        ("mmyolo", 2, "model", "mmdet.FocalLoss", None, "mmdet.FocalLoss"),
        ("mmseg", 2, "sampler", "MultiDataSampler", None, "mmdet.MultiDataSampler"),
        ("mmdet", 2, "dataset", "LVISDataset", None, "mmdet.LVISV05Dataset"),
        ("mmdet", 2, "evaluator", "MultiDatasetsEvaluator", None, "mmdet.MultiDatasetsEvaluator"),
        ("mmdet", 2, "assigner", "MaxIoUAssigner", None, "mmdet.MaxIoUAssigner"),
        ("mmdet", 2, "batch_augment", "BatchSyncRandomResize", None, "mmdet.BatchSyncRandomResize"),
        ("mmpretrain", 2, "batch_augment", "Mixup", None, "mmpretrain.Mixup"),
        ("mmpretrain", 2, "batch_augment", "BatchMixup", None, None),
        ("mmpretrain", 2, "transform", "torchvision/RandomCrop", None, "torchvision.RandomCrop"),
        ("mmpretrain", 2, "model", "mmpretrain.models.ResNet", None, "mmpretrain.ResNet"),
        ("mmpretrain", 2, "optimizer", "torch.optim.SGD", None, "torch.SGD"),
        ("mmpretrain", 2, "optimizer", "torch.optim.adamw.AdamW", None, "torch.AdamW"),
        ("mmcls", 2, "model", "ImageClassifier", None, "mmcls.ImageClassifier"),
        ("mmcls", 1, "batch_augment", "BatchMixup", None, "mmcls.BatchMixupLayer"),
        ("mmcls", 1, "optimizer", "AdamW", None, "torch.AdamW"),
        ("mmcls", 1, "model", "mmcls.models.ResNet", None, None),
        ("mmdet", 1, "dataset", "mmdet.CocoDataset", None, "mmdet.CocoDataset"),
        ("mmdet", 1, "model", "mmcls.ConvNeXt", None, None),
        ("mmdet", 1, "model", "BN", None, None),
        ("mmdet", 1, "layer", "BN", None, "torch.BatchNorm2d"),
        ("mmdet", 1, "any", "BboxOverlaps2D", None, "mmdet.BboxOverlaps2D"),
        ("mmdet", 1, "bbox_coder", "MaxIoUAssigner", None, None),
        ("mmseg", 1, "pixel_sampler", "OHEMPixelSampler", None, "mmseg.OHEMPixelSampler"),
        ("mmrotate", 1, "model", "ResNet", None, "mmdet.ResNet"),
        ("mmrotate", 1, "dataset", "DOTADataset", None, "mmrotate.DOTADataset"),
    ],
)
def test_names_resolve_as_in_the_real_registries(project, toolbox, generation, registry, name, scope, expected):
    found = project.open(toolbox, generation).find(registry, name, scope)
    assert (found and f"{found.package}.{found.name}") == expected


def test_mmcv_reaches_an_imported_toolbox_through_a_common_parent_only(project):
    catalog = project.open("mmdet", 1, ["mmcls.models"])
    assert catalog.find("model", "mmcls.ConvNeXt").package == "mmcls"
    assert catalog.find("dataset", "mmcls.ImageNet") is None


@pytest.mark.parametrize(
    ("toolbox", "generation"),
    [(name, generation) for generation, names in PINNED.items() for name in names if name not in (*PARTIAL, "mmcv")],
)
def test_pinned_toolboxes_are_fully_known(project, toolbox, generation):
    catalog = project.open(toolbox, generation)
    assert not catalog.from_source
    assert catalog.doubt("any") is None
    assert all(catalog.find("any", name).signature for name in catalog.names("any"))


@pytest.mark.parametrize(
    ("name", "doubted"),
    [
        ("mmdet.Resnet", False),
        ("mmdet.models.Resnet", False),
        ("mmpose.HRNet", True),
        ("timm.models.ResNet", True),
        ("torch.nn.CrossEntropyLoss", True),
    ],
)
def test_a_dotted_name_is_missing_only_where_its_package_is_known(project, name, doubted):
    catalog = project.open()
    assert (catalog.doubt("model", name=name) is not None) == doubted


def test_a_toolbox_without_source_or_snapshot_is_doubted_but_keeps_mmengine(project):
    catalog = project.open("mmpose", 2)
    assert catalog.doubt("hook") == "the source of `mmpose` was not found"
    assert catalog.find("hook", "CheckpointHook").package == "mmengine"
    assert project.open().doubt("model", "mmpose") == "the registries of `mmpose` were not found"


def test_a_registry_that_the_generation_lacks_is_doubted(project):
    assert project.open("mmdet", 1).doubt("metric") == "`mmdet` has no metric registry"


def test_an_installed_provider_of_optimizers_raises_a_doubt(project):
    project.write(project.site / "bitsandbytes/__init__.py")
    catalog = project.open()
    assert "bitsandbytes" in catalog.doubt("optimizer")
    assert catalog.doubt("model") is None


def test_names_include_the_parents(project):
    assert {"YOLOXModeSwitchHook", "CheckpointHook"} <= set(project.open().names("hook"))


def test_an_unknown_registry_word_is_a_mistake_of_the_caller(project):
    with pytest.raises(ValueError, match="unknown registry `models`"):
        project.open().find("models", "ResNet")


def test_toolboxes_defining_a_name():
    assert toolboxes_defining("EncoderDecoder") == [("mmseg", 1), ("mmseg", 2)]
    assert toolboxes_defining("Nothing") == []
