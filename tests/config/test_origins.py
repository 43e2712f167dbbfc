import json
import subprocess

import pytest

from mmlint.config import Loader
from tests.config import origins
from tests.config.behaviours import child
from tests.config.comparing import read, read_text, write_files
from tests.config.pythons import find_python
from tests.mmlab.installation import CHECKOUT


@pytest.mark.parametrize("generation", [1, 2])
def test_values_and_keys_point_at_their_text(generation):
    assert origins.found(generation) == origins.EXPECTED


@pytest.mark.parametrize("version", ["3.8", "3.13"])
def test_other_pythons_give_the_same_places(version):
    output = subprocess.check_output([find_python(version), "-m", "tests.config.origins"], cwd=CHECKOUT)
    assert json.loads(output) == [origins.EXPECTED] * 2


def test_yaml_columns_count_characters():
    root = read_text("a: {猫: 🐈, b: '{{fileBasename}}', c: 22}\n", name="c.yaml").root
    assert root["a"]["c"].span[1:] == (1, 37, 1, 39)


def test_a_value_remembers_its_variable_and_what_it_overrode(tmp_path):
    value = read(tmp_path, child("count = 5\nmodel = dict(head=dict(n=count))")).root["model"]["head"]["n"].value
    assert [(use.name, use.defined.line, use.at.line) for use in value.uses] == [("count", 2, 3)]
    assert (value.replaced.data, value.replaced.span.path) == (3, str(tmp_path / "base.py"))


def test_an_override_points_into_the_command_line(tmp_path):
    root = read(tmp_path, child(""), options=["n=1", "model.head.n=20"]).root
    assert root["model"]["head"]["n"].span == ("--cfg-options", 2, 14, 2, 16)


def test_editing_the_bases_leaves_them_whole_for_the_next_config(tmp_path):
    files = {**child("_base_.model.head.n = 7\n_base_.pipeline.pop()"), "other.py": "_base_ = 'base.py'"}
    loader = Loader(str(tmp_path))
    assert loader.load(str(write_files(tmp_path, files)), 2).root["model"]["head"]["n"].integer == 7
    root = loader.load(str(tmp_path / "other.py"), 2).root
    assert (root["model"]["head"]["n"].integer, root["pipeline"].length) == (3, 2)
