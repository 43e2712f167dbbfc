from tests.report.reading import FEWER_CLASSES, MASKS, mmlint, spoil_mask, workflow_commands, write_config


def annotations(config):
    return workflow_commands(mmlint(config, "--format", "github").out)


def test_finding_becomes_an_annotation(project):
    ((name, properties, message),) = annotations(write_config(FEWER_CLASSES, "a,b%0A.py"))
    assert name == "error"
    assert properties == dict(title="mmlint (head-num-classes)", file="a,b%0A.py", line="2", col="43", endColumn="44")
    assert message.startswith("a,b%0A.py:2:43: ")
    assert "\nhelp: " in message


def test_paths_start_at_the_checkout(project, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.parent))
    assert annotations(write_config(FEWER_CLASSES))[0].properties["file"] == "project/config.py"


def test_span_of_several_lines_has_no_columns(project):
    config = write_config("model = dict(decode_head=dict(loss_decode=dict(class_weight=[\n1.0,\n2.0])))")
    properties = annotations(config)[0].properties
    assert (properties["line"], properties["endLine"], properties.get("col")) == ("2", "4", None)


def test_fault_in_a_mask_is_shown_at_the_config(project):
    spoil_mask(MASKS / "train_00.png")
    (annotation,) = annotations("base.py")
    assert annotation.properties["file"] == "base.py"
    assert "train_00.png" in annotation.message


def test_clean_config_gets_a_verdict_only(project):
    run = mmlint("base.py", "--format", "github")
    assert (run.status, workflow_commands(run.out)) == (0, [])
    assert "no problems" in run.out
