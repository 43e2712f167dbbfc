"""Holds the snapshots to the frameworks' source and to their live registries."""

import json
import subprocess
from pathlib import Path

import pytest

from mmlint.cache import Cache
from mmlint.catalog import UNKNOWN, Catalogs, Environment
from mmlint.catalog.regenerate import build_snapshot
from mmlint.catalog.snapshot import PINNED, snapshot_path
from tests.mmlab.installation import TOOLBOXES

# Registered only beside Graphcore's SDK, transformers, DeepSpeed, lion-pytorch or torch 2.5.
OPTIONAL_MODULES = ("mmcv.device.ipu", "mmpretrain.models.multimodal", "deepspeed", "lion_pytorch", "transformers")
OPTIONAL_NAMES = {
    *("AutoModelForCausalLM", "OPTForCausalLM", "TorchAdafactor", "COCOCaption", "COCORetrieval", "COCOVQA", "GQA"),
    *("FlamingoEvalCOCOCaption", "FlamingoEvalCOCOVQA", "Flickr30kCaption", "Flickr30kRetrieval", "IconQA", "VSR"),
    *("InfographicVQA", "MiniGPT4Dataset", "NoCaps", "OCRVQA", "RefCOCO", "ScienceQA", "TextVQA", "VisualGenomeQA"),
    "VizWiz",
}


@pytest.mark.parametrize(
    ("name", "generation"),
    [
        # A change to the indexer shows in any toolbox's snapshot.
        pytest.param(name, key, marks=[] if name in ("mmseg", "mmcv") else [pytest.mark.exhaustive])
        for key, names in PINNED.items()
        for name in names
    ],
)
def test_snapshot_equals_a_regeneration(mmlab, name, generation):
    shipped = Path(snapshot_path(name, generation)).read_bytes().splitlines()
    is_current = build_snapshot(mmlab.home, name, generation).splitlines() == shipped
    assert is_current, "run `python -m mmlint.catalog.regenerate`"


@pytest.fixture(scope="module", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in TOOLBOXES])
def live(request, mmlab, tmp_path_factory):
    """The catalog of an installed toolbox, and what its registries hold after importing it."""
    generation, toolbox = TOOLBOXES[request.param]
    python = str(mmlab.python(generation))
    command = [python, str(Path(__file__).with_name("live_registries.py")), toolbox, str(generation)]
    printed = subprocess.run(command, env=mmlab.env(), stdout=subprocess.PIPE, check=True).stdout
    environment = Environment(str(tmp_path_factory.mktemp("empty")), python)
    return Catalogs(environment, Cache()).open(toolbox, generation), json.loads(printed.splitlines()[-1])


def readable_classes(live):
    catalog, held = live
    pairs = [(catalog.find(word, name), real) for word in held for name, real in held[word].items() if real]
    readable = [(found, real) for found, real in pairs if found.lineage_complete]
    assert len(readable) > 0.97 * len(pairs)
    return readable


def test_every_live_name_is_found_without_a_doubt(live):
    catalog, held = live
    assert catalog.from_source
    assert [word for word in held if catalog.doubt(word)] == []
    missed = {name for word in held for name in held[word] if catalog.find(word, name) is None}
    # mmpretrain 1.2 has placeholders, which raise when built, for two classes that it never registers.
    assert missed <= {"CLIP", "RAM"}


def test_no_name_is_a_phantom(live):
    catalog, held = live
    extra = [(word, name) for word in held for name in set(catalog.names(word)) - set(held[word]) - OPTIONAL_NAMES]
    assert [name for word, name in extra if not catalog.find(word, name).module.startswith(OPTIONAL_MODULES)] == []


def test_lineages_and_class_lists_are_the_real_ones(live):
    for found, real in readable_classes(live):
        assert (found.module, list(found.lineage)) == (real["module"], real["lineage"])
        if real["classes"] is not None:
            metainfo = found.attribute("METAINFO")
            assert list(metainfo.value["classes"] if metainfo else found.attribute("CLASSES").value) == real["classes"]


def test_signatures_agree_with_inspect(live):
    for found, real in readable_classes(live):
        if not real["constructors"]:
            continue
        own, parameters = real["constructors"][0], found.signature.parameters
        required = {name for name, parameter in parameters.items() if parameter.required}
        assert set(own["named"]) <= set(parameters), found
        assert required <= {name for constructor in real["constructors"] for name in constructor["required"]}, found
        assert required.isdisjoint(own["defaults"]), found
        if not own["kwargs"]:
            renamed = found.definer("__init__").definition.constructor.taken
            assert set(parameters) - set(renamed) == set(own["named"]), found
        for name, shown in own["defaults"].items():
            value = repr(parameters[name].default.value)
            # An enum's member is read as the literal that defines it.
            assert value == shown or repr(UNKNOWN) in value or shown.endswith(f": {value}>"), (found, name)
