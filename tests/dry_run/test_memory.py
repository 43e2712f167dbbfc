import json

import pytest

import mmlint
from mmlint.engine import Checked, Result
from mmlint.experiment.memory import MemoryUse, parse_size
from mmlint.findings import Severity, format_key
from mmlint.report import concise, full, html
from mmlint.report import json as json_report
from mmlint.report.terminal import plain
from tests.command import child_of
from tests.dry_run.conftest import gaps

GB = 2**30
USE = MemoryUse(GB, GB, 2 * GB, training=16 * GB, batch_size=16, image=(512, 1024))


@pytest.mark.parametrize(
    ("text", "size"),
    [
        *((text, 24 * GB) for text in ("24G", "24g", "24GB", " 24 GiB", "24576MiB", str(24 * GB))),
        ("10.5G", 10.5 * GB),
        *((text, None) for text in ("24", "", "0G", "-8G", "G", "24X", "1,5G", "nanG", "9" * 400 + "G", "\u0662G")),
    ],
)
def test_sizes(text, size):
    assert parse_size(text) == size


def test_a_wrong_size_in_the_settings_names_the_file(tmp_path):
    child_of("mmseg1", tmp_path, "", "config.py")
    (tmp_path / "mmlint.toml").write_text("gpu-memory = '24'")
    with pytest.raises(mmlint.UsageError, match=r"mmlint\.toml: .* such as `24G`"):
        mmlint.check(tmp_path / "config.py")


def test_a_size_alone_runs_no_code_and_says_so(tmp_path):
    child_of("mmseg1", tmp_path, "", "config.py")
    assert "GPU memory: it takes --dry-run" in gaps(mmlint.check(tmp_path / "config.py", gpu_memory="8G", data=False))
    with pytest.raises(mmlint.UsageError, match="add --dry-run"):
        mmlint.check(tmp_path / "config.py", compute=True)


def test_only_training_activations_shrink_with_the_batch():
    assert USE.with_batch(4)[:4] == (GB, GB, 2 * GB, 4 * GB)
    largest = USE.largest_batch(12 * GB)
    assert USE.with_batch(largest).fits(12 * GB)
    assert not USE.with_batch(largest + 1).fits(12 * GB)
    assert USE._replace(validation=12 * GB).largest_batch(12 * GB) == USE.largest_batch(4 * GB) == 0
    assert USE._replace(distributed=True).peak == USE.peak + USE.gradients


def test_the_batch_size_that_a_finding_names_fits(dry_run):
    framework, key = "mmseg-0", "data.samples_per_gpu"
    result = dry_run(framework, cfg_options={key: 8}, gpu_memory="7M")
    (finding,) = result.findings
    assert (finding.rule, finding.severity, format_key(finding.at.key)) == (
        "gpu-memory-exceeded",
        Severity.WARNING,
        key,
    )
    largest = int(finding.message.rpartition("the largest batch size that fits is ")[2])
    assert 2 <= largest < 8
    assert dry_run(framework, cfg_options={key: largest}, gpu_memory="7M").findings == []


def test_the_reports_show_it():
    result = Result(checked=[Checked("<a>.py", "mmseg-1", "mmseg", [], memory=USE), Checked("b.py", "", "", [])])
    (entry,) = json.loads(json_report.render(result))["memory"]
    parts = [entry[f"{part}_bytes"] for part in ("weights", "gradients", "optimizer", "activations", "overhead")]
    assert (entry["config"], parts[:4]) == ("<a>.py", [GB, GB, 2 * GB, 16 * GB])
    assert entry["low_bytes"] < sum(parts) == entry["peak_bytes"] < entry["high_bytes"]
    headline = f"GPU memory of <a>.py: about {USE.peak / GB:.1f} GB"
    assert headline in concise.render(result)
    assert headline in plain(full.lines(result))
    assert "optimizer state    2.0 GB" in plain(full.lines(result))
    page = html.render(result)
    assert "activations 16.0 GB" in page
    assert "a batch of 16 at 512x1024" in page
    assert "<a>.py" not in page
