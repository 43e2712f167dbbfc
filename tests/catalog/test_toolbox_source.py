"""The user's copy of a toolbox wins over the snapshot."""

import shutil

import pytest

from mmlint.catalog import indexer

ADDED = """
    from mmseg.registry import DATASETS
    from .basesegdataset import BaseSegDataset
    @DATASETS.register_module()
    class Leaves(BaseSegDataset): pass
"""


@pytest.fixture
def checkout(project, mmlab):
    skipped = shutil.ignore_patterns(".mim", "__pycache__")
    return shutil.copytree(mmlab.site_packages(2) / "mmseg", project.root / "mmseg", ignore=skipped)


@pytest.fixture
def parsed(monkeypatch):
    modules = []
    index_source = indexer.index_source

    def recording(source, module, is_package):
        modules.append(module)
        return index_source(source, module, is_package)

    monkeypatch.setattr(indexer, "index_source", recording)
    return modules


def edit(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


def test_an_unchanged_toolbox_is_not_parsed_whatever_its_line_ends(project, checkout, parsed):
    edit(checkout / "datasets/voc.py", b"\n", b"\r\n")
    catalog = project.open("mmseg")
    found = catalog.find("dataset", "PascalVOCDataset")
    assert (catalog.from_source, found.edited, found.span.path) == (True, False, str(checkout / "datasets/voc.py"))
    assert parsed == []


def test_an_edited_class_is_parsed_alone_and_once(project, checkout, parsed):
    project.open("mmseg")
    edit(checkout / "datasets/voc.py", b"'aeroplane', ", b"")
    for _ in range(2):
        found = project.open("mmseg").find("dataset", "PascalVOCDataset")
        assert (len(found.attribute("METAINFO").value["classes"]), found.stock, found.edited) == (20, True, True)
    assert parsed == ["mmseg.datasets.voc"]


def test_an_added_class_counts_once_something_imports_it(project, checkout):
    project.write("mmseg/datasets/leaves.py", ADDED)
    catalog = project.open("mmseg")
    assert (catalog.find("dataset", "Leaves"), catalog.doubt("dataset")) == (None, None)
    assert catalog.unimported("Leaves").module == "mmseg.datasets.leaves"
    assert project.open("mmseg", imports=["mmseg.datasets.leaves"]).find("dataset", "Leaves").stock is False
    edit(checkout / "datasets/__init__.py", b"from .voc ", b"from .leaves import Leaves\nfrom .voc ")
    assert project.open("mmseg").find("dataset", "Leaves").is_a("BaseSegDataset")


def test_a_broken_file_raises_a_doubt(project, checkout):
    project.write("mmseg/datasets/voc.py", "class Broken(:")
    assert project.open("mmseg").doubt("dataset") == "`mmseg.datasets.voc` cannot be parsed"


def test_source_of_the_other_generation_is_left_alone(project, checkout):
    catalog = project.open("mmseg", 1)
    assert not catalog.from_source
    assert catalog.find("dataset", "CustomDataset").span is None


def test_a_toolbox_without_a_snapshot_is_read_from_source(project):
    toolbox = project.site / "mmtoy"
    project.write(toolbox / "__init__.py")
    project.write(
        toolbox / "registry.py",
        "import mmengine\nMODELS = mmengine.Registry('model', parent=mmengine.MODELS, locations=['mmtoy.nets'])",
    )
    project.write(toolbox / "nets.py", "from .registry import MODELS\n@MODELS.register_module()\nclass Net: pass")
    catalog = project.open("mmtoy")
    assert (catalog.find("model", "Net").stock, catalog.doubt("model")) == (True, None)
    assert catalog.find("hook", "LoggerHook").package == "mmengine"
    assert project.open("mmdet").find("model", "mmtoy.Net").module == "mmtoy.nets"
