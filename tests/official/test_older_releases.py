"""The official configs of older releases, each read in a checkout of its release."""

import os
from pathlib import Path

import pytest

from mmlint import Severity, check
from mmlint.catalog.history.releases import Release
from tests.official.lowering import lower_counts

OLDER = [
    *(Release("mmseg", "mmsegmentation", v) for v in ("0.16.0", "0.18.0", "0.20.2", "0.24.1", "1.0.0rc2", "1.1.1")),
    *(Release("mmcls", "mmcls", v) for v in ("0.15.0", "0.18.0", "0.21.0", "0.23.2", "1.0.0rc1")),
    *(Release("mmdet", "mmdet", v) for v in ("2.15.1", "2.18.1", "2.22.0", "2.25.0", "3.0.0rc4", "3.1.0")),
]
FAULTS = Path(__file__).with_name("older_faults.txt").read_text("utf-8").splitlines()


pytestmark = [
    pytest.mark.exhaustive,
    pytest.mark.parametrize("release", OLDER, ids=lambda release: f"{release.package}-{release.version}"),
]


def test_the_only_errors_are_upstream_faults(mmlab, release):
    package, name = release.source(mmlab.home), f"{release.package}-{release.version}"
    result = check(package / ".mim/configs", data=False, gpus=8, root=package.parent)
    errors = (finding for finding in result.findings if finding.severity is Severity.ERROR)
    found = {f"{name} {error.rule} {os.path.basename(error.at.span.path)}" for error in errors}
    assert (result.failures, len(result.checked) > 50) == ([], True)
    assert found == {line for line in FAULTS if line.startswith(f"{name} ")}


def test_a_lowered_count_is_caught_at_its_key(mmlab, release):
    package = release.source(mmlab.home)
    outcome = lower_counts(package / ".mim/configs", package.parent)
    print(f"caught {len(outcome.caught)}; not checked:", *outcome.admitted, sep="\n")
    assert outcome.caught
    assert outcome.missed == []
