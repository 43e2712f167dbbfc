"""The language server, through a real client. One server serves all tests, each in a workspace folder of its own."""

import os

import pytest

pytest.importorskip("pytest_lsp", reason="needs pytest-lsp, and so Python 3.10")

import pytest_asyncio
from lsprotocol import types

from tests.lsp.editor import Buffer, running_server

pytestmark = pytest.mark.asyncio(loop_scope="module")

START = "_base_ = 'base.py'\n"
TYPO = START + "model = dict(head=dict(init_cfg=dict(type='Normal', layer='😀'), num_clases=4))\n"
NO_FOLDER = START + "train_dataloader = dict(dataset=dict(data_prefix='trian'))\n"
OWN_HEAD = """from mmpretrain.models import LinearClsHead
from mmpretrain.registry import MODELS

@MODELS.register_module()
class OwnHead(LinearClsHead):
    pass
"""
USES_OWN_HEAD = START + "custom_imports = dict(imports=['own'])\nmodel = dict(head=dict(type='OwnHead'))\n"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client(tmp_path_factory):
    env = {**os.environ, "MMLINT_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}
    async with running_server(tmp_path_factory.mktemp("workspace"), "--stdio", env=env) as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def edit(client, project):
    """Opens a file of the project."""
    added = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(project.as_uri(), "project")], [])
    client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(added))
    buffers = []

    def open_file(text=None, name="config.py"):
        buffers.append(Buffer(client, project / name, text))
        return buffers[-1]

    yield open_file
    for buffer in buffers:
        buffer.close()
    assert not client.log_messages and not client.messages


async def test_an_unsaved_edit_is_checked_with_columns_in_utf_16(edit):
    config = edit(START)
    assert await config.rules() == []
    config.type(TYPO)
    (problem,) = await config.problems()
    assert (problem.code, config.marked(problem.range)) == ("unknown-argument", "num_clases")


async def test_related_places_point_into_the_base(edit, project):
    (problem,) = await edit(START + "model = dict(head=dict(num_classes=2))\n").problems()
    assert (project / "base.py").as_uri() in {place.location.uri for place in problem.related_information}


async def test_editing_a_base_checks_its_child_and_closing_it_undoes_that(edit):
    config, base = edit(START), edit(name="base.py")
    base.type(base.text.replace("'RandomFlip'", "'RandomFlop'"))
    (problem,) = await config.problems()
    assert config.marked(problem.range) == "'base.py'"
    assert "(in base.py:" in problem.message
    assert [base.marked(problem.range) for problem in await base.problems()] == ["'RandomFlop'"]
    base.close()
    assert (await config.rules(), await base.rules()) == ([], [])


async def test_a_base_that_changes_on_disk_is_seen_at_the_next_edit(edit, project):
    config, base = edit(START), project / "base.py"
    for text, rules in ((TYPO, ["unknown-argument"]), (START, [])):
        config.type(text)
        assert await config.rules() == rules
    base.write_text(base.read_text().replace("'RandomFlip'", "'RandomFlipp'"))
    config.type(START + "\n")
    assert await config.rules() == ["unknown-type"]


async def test_a_piece_shows_what_its_open_child_finds_in_it(edit):
    piece = edit("custom_hooks = [dict(type='EMAHok')]\n", "hooks.py")
    assert await piece.rules() == []
    edit("_base_ = ['base.py', 'hooks.py']\n")
    piece.type(piece.text)
    (problem,) = await piece.problems()
    assert "(for config.py)" in problem.message


async def test_data_is_checked_on_save_and_its_findings_follow_edits(edit):
    config = edit(START)
    config.type(NO_FOLDER)
    assert await config.rules() == []
    config.save()
    (problem,) = await config.until(["missing-path"])
    config.type("# moved down\n" + NO_FOLDER)
    (moved,) = await config.problems()
    assert (moved.range.start.line, config.marked(moved.range)) == (problem.range.start.line + 1, "'trian'")
    config.type(NO_FOLDER.replace("trian", "train"))
    assert await config.rules() == []


async def test_a_data_check_that_ends_after_a_further_edit_is_not_shown(edit):
    config = edit(NO_FOLDER)
    config.type(START)
    # Checks run in order, so once this one has ended the first has too.
    await edit(NO_FOLDER, "later.py").until(["missing-path"])
    assert await config.rules() == []


async def test_a_fault_in_a_data_file_is_shown_in_the_config(edit, project):
    labels = project / "data/pets/meta/train.txt"
    labels.write_text(labels.read_text().replace(" 3", " 9", 1))
    config = edit(START + "train_dataloader = dict(dataset=dict(ann_file='meta/train.txt'))\n")
    (problem,) = await config.until(["label-out-of-range"])
    assert problem.range.end.line <= 1
    assert labels.as_uri() in {place.location.uri for place in problem.related_information}


async def test_ordinary_python_is_left_alone_and_no_config_is_run(edit, client, project):
    script = edit("import torch\nmodel = dict(net=torch.nn.Linear(1, 1))\nprint(undefined)\n", "train.py")
    config = edit(START + f"open({str(project / 'ran')!r}, 'w')\n")
    await config.problems()
    assert script.uri not in client.diagnostics
    assert not (project / "ran").exists()


async def test_saving_a_module_updates_its_classes(edit, project):
    (project / "own.py").write_text(OWN_HEAD.replace("OwnHead", "OldHead"))
    config, module = edit(USES_OWN_HEAD), edit(name="own.py")
    assert await config.rules() == ["unknown-type"]
    module.type(OWN_HEAD)
    module.save()
    await config.until([])
    target = await config.definition("OwnHead")
    assert (target.uri, module.marked(target.range)) == (module.uri, "class OwnHead(LinearClsHead):")


async def test_broken_settings_are_told(edit, project):
    (project / "mmlint.toml").write_text("gpus = 'many'\n")
    (problem,) = await edit(START).problems()
    assert "`gpus` must be a whole number" in problem.message


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_quick_fix(edit, end):
    config = edit(TYPO.replace("\n", end))
    (problem,) = await config.problems()
    assert not await config.actions(types.Range(types.Position(0, 0), types.Position(0, 0)))
    (action,) = await config.actions(problem.range)
    assert not action.is_preferred
    config.apply(action)
    assert config.text == TYPO.replace("clases", "classes").replace("\n", end)
    assert await config.rules() == []


async def test_fix_all(edit):
    config = edit(TYPO + "val_evaluator = dict(topk=(1, 5))\noptim_wrapper = dict(optimizer=dict(type='AdamW'))\n")
    problems = await config.problems()
    (action,) = await config.actions(problems[0].range, ["source.fixAll"])
    config.apply(action)
    # Renaming the argument is a guess, and top-k waits for the count that it holds.
    assert len(problems) == 3 and await config.rules() == ["unknown-argument", "topk-above-class-count"]


async def test_hover_shows_the_merged_value_and_what_it_overrides(edit):
    config = edit(START + "model = dict(backbone=dict(depth=34))\nnote = '```<b>'\n")
    assert "model.backbone.depth = 34\n# overrides 18 from base.py:" in await config.hover("depth")
    assert "'type': 'ResNet'" in await config.hover("backbone")
    assert await config.hover("note") == "````python\nnote = '```<b>'\n````"


async def test_definition_of_a_base_a_key_and_a_variable(edit):
    config, base = edit(START + "deep = 34\nmodel = dict(backbone=dict(depth=deep))\n"), edit(name="base.py")
    assert (await config.definition("base.py")).uri == base.uri
    key = await config.definition("depth")
    assert (key.uri, base.marked(key.range)) == (base.uri, "depth")
    assert (await config.definition("deep)")).range.start == types.Position(1, 0)


@pytest.mark.parametrize(
    ("typed", "offered", "left_out"),
    [
        ("model = dict(backbone=dict(type='Res|", "ResNeXt", "RandomFlip"),
        ("model = dict(backbone=dict(type='|'))\n", "ResNeXt", "RandomFlip"),
        ("model = {'backbone': {'type': \"|\n\nx = 1\n", "ResNeXt", "RandomFlip"),
        ("train_pipeline = [  # it's (new\n    dict(type='Ra|\n]\n", "RandomFlip", "ResNet"),
        ("steps = [dict(type='|)]\ntrain_dataloader = dict(dataset=dict(pipeline=steps))\n", "RandomFlip", "ResNet"),
        ("model = dict(backbone=dict(depth=34, fro|", "frozen_stages", "depth"),
        ("model = dict(neck=dict(\n    |\n    type='LinearNeck'))\n", "out_channels", "type"),
        ("model = dict(head=dict(num_|classes=4))\n", "cal_acc", "depth"),
        ("model = {'backbone': {'fro|'}}\n", "frozen_stages", "num_classes"),
    ],
)
async def test_completion_in_half_typed_text(edit, typed, offered, left_out):
    items = await edit(START).completions(START + typed)
    assert offered in items and left_out not in items


@pytest.mark.parametrize("typed", ["x = dict(a='|", "x = dict(  # ty|", "x = [|", "x = dict(a=|", "|"])
async def test_no_completion_elsewhere(edit, typed):
    assert await edit(START).completions(START + typed) == {}


async def test_completion_replaces_the_word_and_tells_the_inherited_value(edit):
    config = edit(START)
    item = (await config.completions(START + "model = dict(x='😀', backbone=dict(de|p"))["depth"]
    assert (config.marked(item.text_edit.range), item.text_edit.new_text, item.detail) == (
        "dep",
        "depth=",
        "inherited: 18",
    )
