import pytest

from mmlint.catalog import UNKNOWN, Catalogs
from mmlint.findings import Span


def classes_of(project, source):
    return project.open_with(source).find("dataset", "mine.Data").attribute("CLASSES")


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("class Data:\n    CLASSES = ('cat')", "cat"),
        ("class Data:\n    CLASSES: tuple = ('cat', 'dog')", ("cat", "dog")),
        ("PETS = ['cat']\nNAMES = PETS + ['dog']\nclass Data:\n    CLASSES = tuple(NAMES)", ("cat", "dog")),
        ("class Data:\n    THINGS = ['cat']\n    CLASSES = THINGS + ['sky']", ["cat", "sky"]),
        ("class Old:\n    CLASSES = ['cat']\nclass Data:\n    CLASSES = Old.CLASSES.copy()", ["cat"]),
        ("class Old:\n    CLASSES = ['cat']\nclass Data(Old): pass", ["cat"]),
        ("class Data:\n    CLASSES = None", None),
        ("INFO = dict(names=('a', 'b', 'c'))\nclass Data:\n    CLASSES = INFO['names'][1:]", ("b", "c")),
    ],
)
def test_literals_are_followed(project, source, value):
    constant = classes_of(project, source)
    assert (constant.value, constant.known) == (value, True)


@pytest.mark.parametrize(
    "source",
    [
        "class Data:\n    CLASSES = read_names()",
        "class Data:\n    CLASSES = ['cat', other()]",
        "class Data:\n    CLASSES = ['cat']\n    CLASSES += more()",
        "class Data:\n    CLASSES = ['cat']\nData.CLASSES = read_names()",
        "class Data:\n    @property\n    def CLASSES(self): pass",
        "NAMES = []\nfor name in found:\n    NAMES.append(name)\nclass Data:\n    CLASSES = NAMES",
        "NAMES = ['cat']\nif big:\n    NAMES = ['cat', 'dog']\nclass Data:\n    CLASSES = NAMES",
        "NAMES = ['cat']\nclass Data:\n    CLASSES = NAMES\nNAMES = ['cat', 'dog']",
        "NAMES = ['cat']\ndef load():\n    NAMES.append('dog')\nload()\nclass Data:\n    CLASSES = NAMES",
        "A = B + B\nB = A + A\nclass Data:\n    CLASSES = A",
        "from mine_too import sorted\nclass Data:\n    CLASSES = sorted(['b', 'a'])",
        "class Data:\n    CLASSES = list({'a', 'b'})",
        "class Data:\n    CLASSES = list(range(10000000000000))",
        "from elsewhere import Base\nclass Data(Base): pass",
    ],
)
def test_computed_values_are_unknown(project, source):
    assert classes_of(project, source).known is False


@pytest.mark.parametrize("patch", ["CocoDataset.METAINFO = dict()", "CocoDataset.METAINFO['classes'] = ('cat',)"])
def test_a_stock_attribute_patched_by_a_custom_import_is_unknown_to_that_catalog_alone(project, patch):
    project.write("mine.py", f"from mmdet.datasets import CocoDataset\n{patch}")
    catalogs = Catalogs(project.environment(), project.cache)
    assert not catalogs.open("mmdet", 2, ["mine"]).find("dataset", "CocoDataset").attribute("METAINFO").known
    assert catalogs.open("mmdet", 2).find("dataset", "CocoDataset").attribute("METAINFO").known


def test_an_absent_attribute_is_none(project):
    assert classes_of(project, "class Data: pass") is None


def test_a_dict_keeps_its_known_entries(project):
    source = "class Old:\n    METAINFO = dict(classes=('cat',), palette=paint())\nclass Data(Old): pass"
    constant = project.open_with(source).find("dataset", "mine.Data").attribute("METAINFO")
    assert (constant.value, constant.known) == (dict(classes=("cat",), palette=UNKNOWN), True)
    assert (constant.span, constant.owner) == (Span(str(project.root / "mine.py"), 3), "Old")


def test_stock_class_lists_and_palettes_have_their_lengths(project):
    imagenet = project.open("mmpretrain", 2).find("dataset", "ImageNet").attribute("METAINFO")
    assert (len(imagenet.value["classes"]), imagenet.span) == (1000, None)
    ade = project.open("mmseg", 1).find("dataset", "ADE20KDataset")
    assert len(ade.attribute("CLASSES").value) == len(ade.attribute("PALETTE").value) == 150
