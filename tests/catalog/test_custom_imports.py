import pytest

from mmlint.catalog import MissingImport
from mmlint.findings import Span

NET = "from mmdet.registry import MODELS\n@MODELS.register_module()\nclass Net: pass\n"


def test_a_users_class_is_read_and_not_run(project):
    found = project.open_with("""
        from mmdet.datasets import CocoDataset
        raise SystemExit
        @DATASETS.register_module()
        class Fruit(CocoDataset):
            def parse_data_info(self, raw): pass
    """).find("dataset", "Fruit")
    assert (found.module, found.stock, found.span) == ("mine", False, Span(str(project.root / "mine.py"), 5))
    assert found.lineage == ("Fruit", "CocoDataset", "BaseDetDataset", "BaseDataset", "Dataset")
    assert found.lineage_complete
    assert found.is_a("VOCDataset", "CocoDataset")
    assert found.methods == {"parse_data_info"}
    assert found.definer("parse_data_info") is found
    assert found.definer("load_data_list").name == "CocoDataset"
    assert found.definer("load_data_list").stock


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("@MODELS.register_module(name='Alias')\nclass Net: pass", "Alias"),
        ("@MODELS.register_module(['One', 'Two'])\nclass Net: pass", "Two"),
        ("@MODELS.register_module('ResNet', force=True)\nclass Net: pass", "ResNet"),
        ("@MODELS.register_module\nclass Net: pass", "Net"),
        ("class Net: pass\nMODELS.register_module(module=Net)", "Net"),
        ("class Net: pass\nMODELS.register_module()(Net)", "Net"),
        ("class Net: pass\nfor each in [Net]:\n    MODELS.register_module(module=each)", "Net"),
        ("HEADS = MODELS\n@HEADS.register_module()\nclass Net: pass", "Net"),
        ("import mmengine\n@mmengine.MODELS.register_module()\nclass Net: pass", "Net"),
        ("@MODELS.register_module()\ndef Net(depth): pass", "Net"),
        ("class Net: pass", "mine.Net"),
    ],
)
def test_every_way_of_registering_is_seen(project, source, name):
    catalog = project.open_with(source)
    found = catalog.find("model", name)
    assert (found.module, found.name) == ("mine", "Net")
    assert catalog.doubt("model") is None


def test_a_main_block_registers_nothing(project):
    catalog = project.open_with("class Net: pass\nif __name__ == '__main__':\n    MODELS.register_module(module=Net)")
    assert catalog.find("model", "Net") is None


@pytest.mark.parametrize(
    "source",
    [
        "for name, each in table():\n    MODELS.register_module(name=name, module=each)",
        "def register(each):\n    return MODELS.register_module()(each)",
        "register = MODELS.register_module",
        "MODELS.module_dict['Net'] = object",
    ],
)
def test_computed_names_put_their_registry_alone_in_doubt(project, source):
    catalog = project.open_with(source)
    assert "registers classes under computed names" in catalog.doubt("model")
    assert catalog.doubt("dataset") is None


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def broken(:", "`mine` cannot be parsed"),
        ("import importlib\nimportlib.import_module(chosen)", "computed names"),
        ("import sys\nsys.path.append('lib')\nimport nets", "computed names or paths"),
        ("def register(registry, each):\n    registry.register_module(module=each)", "computed names"),
        ("import mmpose.models", "`mmpose` was not found"),
    ],
)
def test_what_may_register_anywhere_puts_every_registry_in_doubt(project, source, reason):
    assert reason in project.open_with(source).doubt("hook")


@pytest.mark.parametrize(
    "statement",
    [
        "from .nets import *",
        "from . import nets",
        "from plugin import nets",
        "import plugin.nets",
        "__all__ = ['nets']",
    ],
)
def test_imports_are_followed_inside_the_project(project, statement):
    project.write("plugin/__init__.py", statement)
    project.write("plugin/nets.py", "import plugin\n" + NET)
    assert project.open(imports=["plugin"]).find("model", "Net").module == "plugin.nets"


def test_folders_without_init_are_importable(project):
    project.write("projects/my-demo/nets.py", NET)
    assert project.open(imports=["projects.my-demo.nets"]).find("model", "Net")


def test_missing_imports_are_certain_only_inside_the_project(project):
    project.write("plugin/__init__.py")
    project.write("plugin/fast.cpython-310-x86_64-linux-gnu.so")
    catalog = project.open(imports=["plugin.nets", "plugin.fast", "elsewhere", "mmdet.mine", "mmdet.models", ""])
    assert catalog.missing_imports == (
        MissingImport("plugin.nets", certain=True),
        MissingImport("plugin.fast", certain=False),
        MissingImport("elsewhere", certain=False),
        MissingImport("mmdet.mine", certain=False),
        MissingImport("", certain=False),
    )
    assert catalog.doubt("model") == "the custom import `plugin.nets` was not found"


def test_a_users_child_registry_answers_to_its_scope(project):
    catalog = project.open_with("""
        import mmengine
        OWN = mmengine.Registry('model', parent=mmengine.MODELS, scope='lab')
        @OWN.register_module()
        class Net: pass
    """)
    assert catalog.find("model", "Net") is None
    assert catalog.find("model", "lab.Net").module == "mine"
    assert catalog.find("model", "Net", scope="lab").module == "mine"


@pytest.mark.parametrize(
    ("path", "module"), [("nets.py", "nets"), ("lab/models/nets.py", "lab.models.nets"), ("my code/nets.py", "nets")]
)
def test_a_class_that_nothing_imports_is_found_on_request(project, path, module):
    file = project.write(path, NET)
    catalog = project.open()
    assert catalog.find("model", "Net") is None
    assert (catalog.unimported("Net").module, catalog.unimported("Net").span) == (module, Span(str(file), 3))
    assert catalog.unimported("Other") is None


def test_an_edit_is_seen_despite_the_cache(project):
    assert project.open_with("@MODELS.register_module()\nclass Net: pass").find("model", "Net")
    assert project.open_with("@MODELS.register_module()\nclass New: pass").find("model", "Net") is None
