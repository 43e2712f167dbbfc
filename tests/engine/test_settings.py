import pytest

from tests.command import FIXTURES, child_of, lint, mmlint

TOO_FEW = "model = dict(head=dict(num_classes=2))\n"
IGNORE = 'ignore = ["head-num-classes"]\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mmlint.toml", IGNORE.encode()),
        ("pyproject.toml", f"[tool.mmlint]\n{IGNORE}".encode()),
        ("mmlint.toml", IGNORE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("mmlint.toml", IGNORE.encode("utf-16")),
    ],
)
def test_the_nearest_settings_file_counts_however_it_is_saved(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    path = child_of("mmpretrain1", tmp_path, TOO_FEW, "configs/config.py")
    (tmp_path / "configs/pyproject.toml").write_text("[tool.other]\n")
    assert lint(path).verdicts == []


def test_flags_outweigh_the_file(tmp_path):
    (tmp_path / "mmlint.toml").write_text(IGNORE + "gpus = 8\n")
    path = child_of("mmcls0", tmp_path, "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))\n")
    assert lint(path).verdicts == []
    assert lint(path, "--gpus", "1").verdicts == [("error", "sync-bn-single-gpu")]
    path = child_of("mmpretrain1", tmp_path, TOO_FEW)
    assert lint(path, "--select", "head-num-classes").verdicts == [("error", "head-num-classes")]


def test_paths_in_the_file_are_relative_to_it(tmp_path):
    (tmp_path / "project").symlink_to(FIXTURES)
    (tmp_path / "mmlint.toml").write_text('root = "project"\nexclude = ["old/*"]\n')
    child_of("mmseg1", tmp_path, "", "new/config.py")
    child_of("mmseg1", tmp_path, "model = dict(", "old/config.py")
    assert mmlint(tmp_path / "new", tmp_path / "old").status == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ignroe = []", "unknown setting `ignroe`; did you mean `ignore`?"),
        ('ignore = ["missing-bse"]', "did you mean `missing-base`?"),
        ('gpus = "8"', "`gpus` must be a whole number"),
        ('select = "classes"', "`select` must be a list of strings"),
        ("strict = true\ngpus = ", "mmlint.toml: Invalid value"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(content, message, tmp_path):
    (tmp_path / "mmlint.toml").write_text(content)
    ran = lint(child_of("mmseg1", tmp_path, ""))
    assert ran.status == 2
    assert "mmlint.toml" in ran.err
    assert message in ran.err


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (TOO_FEW.strip() + "  # mmlint: ignore[head-num-classes]", []),
        (TOO_FEW.strip() + "  # why # mmlint: ignore[missing-base, head-num-classes]", []),
        (TOO_FEW.strip() + "  # mmlint: ignore", []),
        ("# mmlint: ignore[head-num-classes]\n" + TOO_FEW, []),
        (TOO_FEW + "\n\n# mmlint: ignore-file[head-num-classes]", []),
        (TOO_FEW.strip() + "  # mmlint: ignore[missing-base]", ["head-num-classes"]),
        ("x = 1  # mmlint: ignore[head-num-classes]\n" + TOO_FEW, ["head-num-classes"]),
        (TOO_FEW.strip() + "; x = '# mmlint: ignore'", ["head-num-classes"]),
        (TOO_FEW.strip() + "  # mmlint: ignore[head-num-class]", ["head-num-classes", "unknown-rule"]),
    ],
)
def test_suppression_comments(text, rules, tmp_path):
    assert [rule for _, rule in lint(child_of("mmpretrain1", tmp_path, text)).verdicts] == rules
