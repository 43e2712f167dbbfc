"""`mmlint.preflight(cfg)` on live configs and live registries."""

import pytest

import mmlint
from tests.training.hooked_project import AUTO, Project, assert_clean, assert_stopped

OWN_HEAD = """
from mmseg.models import HEADS, FCNHead as Stock

@HEADS.register_module(force=True)
class {name}(Stock):
    def __init__(self, extra=0, **kwargs):
        super().__init__(**kwargs)
"""


@pytest.fixture(params=["mmseg-0", "mmseg-1"])
def project(request, tmp_path, trainer, mmlab):
    return Project(tmp_path, request.param, trainer, mmlab)


def on(*frameworks):
    return pytest.mark.parametrize("project", frameworks, indirect=True)


def test_one_line_in_the_stock_script_reports_once_beside_the_other_ways_in(project):
    last_step = (
        "    cfg.resume = args.resume\n" if project.generation == 2 else "    cfg.auto_resume = args.auto_resume\n"
    )
    source = project.stock_script.read_text()
    assert last_step in source
    project.write("train.py", source.replace(last_step, f"{last_step}    import mmlint; mmlint.preflight(cfg)\n"))
    project.configure(AUTO)
    assert_clean(project.run(script="train.py"))


def test_an_edit_in_code_counts_and_other_values_keep_their_lines(project):
    run = project.execute("cfg.model.decode_head.num_classes = 2\nmmlint.preflight(cfg)")
    assert_stopped(run, "head-num-classes")
    assert "`model.decode_head.num_classes`, set in code" in run.log
    assert "base.py:" in run.log


@pytest.mark.parametrize("made", ["Config(cfg._cfg_dict)", "Config.fromstring(open('base.py').read(), '.py')"])
def test_a_config_needs_no_file(project, made):
    run = project.execute(f"cfg = {made}\ncfg.model.backbone.type = 'ResNetV1C'\nmmlint.preflight(cfg)")
    assert_stopped(run, "unknown-type")
    assert "<config>: not registered (`model.backbone.type`, set in code)" in run.log


def test_random_state_cuda_and_the_config_are_untouched(project):
    run = project.execute("""
        import os, pickle, random, warnings, numpy, torch
        def state():
            generators = random.getstate(), numpy.random.get_state(), torch.get_rng_state().tolist()
            process = torch.cuda.is_initialized(), dict(os.environ), list(warnings.filters)
            return pickle.dumps(generators), repr(cfg), process
        before = state()
        assert mmlint.preflight(cfg).ok
        assert state() == before
    """)
    assert_clean(run)


@pytest.mark.parametrize("name", ["MyHead", "FCNHead"])
@pytest.mark.parametrize("home", ["script", "module", "notebook"])
def test_the_live_registry_decides_what_a_type_is(project, name, home):
    source = OWN_HEAD.format(name=name)
    project.write("heads.py", source)
    project.configure(head=f"type={name!r}, extra=1")
    registers = {"script": source, "module": "import heads", "notebook": f"exec({source!r}, dict(__name__='cell'))"}
    run = project.execute(f"{registers[home]}\nmmlint.preflight(cfg)")
    assert_clean(run)
    assert (f"`{name}` is defined or changed as the script runs" in run.log) is (home == "notebook")


def test_a_class_of_the_script_is_still_checked(project):
    project.configure(head="type='MyHead', extrah=1")
    assert_stopped(project.execute(OWN_HEAD.format(name="MyHead") + "mmlint.preflight(cfg)"), "unknown-argument")


@on("mmdet-2", "mmdet-3")
def test_class_names_that_the_script_assigns_are_not_mistaken_for_the_stock_ones(project):
    base = project.folder / "base.py"
    base.write_text(base.read_text().replace("classes=classes,", "").replace("metainfo=metainfo,", ""))
    assigned = "CLASSES = cfg.classes" if project.generation == 1 else "METAINFO = cfg.metainfo"
    run = project.execute(f"from mmdet.datasets import CocoDataset\nCocoDataset.{assigned}\nmmlint.preflight(cfg)")
    assert_clean(run)
    assert "`CocoDataset` is defined or changed as the script runs" in run.log


@on("mmseg-1")
def test_a_pure_python_config_is_checked(project):
    source = (project.folder / "base.py").read_text().replace("type='FCNHead'", "type=FCNHead, chanels=1")
    project.write("config.py", f"from mmseg.models import FCNHead\n{source}")
    run = project.execute("mmlint.preflight(cfg)")
    assert_stopped(run, "unknown-argument")
    assert "type=FCNHead, chanels=1" in run.log


@pytest.mark.parametrize(
    ("project", "setting", "arguments"),
    [
        ("mmseg-1", "model = dict(decode_head=dict(num_classes=2))", "--cfg-options model.decode_head.num_classes=3"),
        ("mmseg-1", "optim_wrapper = dict(loss_scale='dynamic')", "--amp"),
        ("mmpretrain-1", "val_dataloader = dict(dataset=dict(data_prefix='gone'))", "--no-val"),
        ("mmcls-0", "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))", "--launcher=pytorch"),
    ],
    indirect=["project"],
)
def test_options_that_the_script_has_yet_to_apply_count(project, setting, arguments):
    project.configure(setting)
    assert project.execute("mmlint.preflight(cfg)").ending == "exit 1"
    assert_clean(project.execute("mmlint.preflight(cfg)", *arguments.split()))


@pytest.mark.parametrize("project", ["mmdet-3"], indirect=True)
def test_resuming_sets_a_missing_checkpoint_aside(project):
    project.configure("load_from = 'gone.pth'")
    assert project.execute("mmlint.preflight(cfg)").ending == "exit 1"
    run = project.execute("mmlint.preflight(cfg)", "--resume")
    assert (run.finished, "warning[does-not-resume]" in run.log) == (True, True)


@on("mmpretrain-1")
def test_the_stock_scripts_loader_defaults_are_not_assumed_of_another_script(project):
    project.configure("train_dataloader = dict(num_workers=0)")
    assert_stopped(project.run(), "persistent-workers-without-workers")
    assert_clean(project.execute("mmlint.preflight(cfg)"))


@on("mmdet-2")
def test_references_that_mmdet_fills_in_later_are_no_errors(project):
    project.configure("folder = 'data/fruit'\ndata = dict(train=dict(img_prefix='${folder}/train/'))")
    assert_clean(project.execute("mmlint.preflight(cfg)"))


@on("mmseg-1")
def test_the_scan_is_bounded_and_says_what_it_did_not_reach(project):
    run = project.execute("""
        import os
        os.environ.update(MMLINT_TIME_LIMIT="0", MMLINT_CACHE_DIR="cache")
        mmlint.preflight(cfg)
    """)
    assert_clean(run)
    assert "not checked: `data/street/images/train`" in run.log


def test_a_wrong_argument_is_told_and_stops_nothing(capsys):
    assert mmlint.preflight("config.py") is None
    assert "`preflight` takes a Config, not a str" in capsys.readouterr().err


def test_wrong_switches_are_told_and_leave_the_prehook_on(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MMLINT", "of")
    monkeypatch.setenv("MMLINT_TIME_LIMIT", "soon")
    with pytest.raises(SystemExit):
        mmlint.preflight(dict(default_scope="mmseg", model=dict(type="EncoderDecodr")))
    messages = capsys.readouterr().err
    assert "MMLINT=of is ignored" in messages
    assert "MMLINT_TIME_LIMIT=soon is ignored" in messages
