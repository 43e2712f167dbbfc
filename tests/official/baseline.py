"""The errors and warnings on the official configs. Run as a module, it prints them as baseline.txt lists them."""

import os
import tempfile

from mmlint import Severity, check
from tests.mmlab.installation import TOOLBOXES, MMLab


def lint_official(mmlab, framework):
    python = mmlab.python(TOOLBOXES[framework].generation)
    with tempfile.TemporaryDirectory() as root:
        return check(mmlab.official_configs(framework), data=False, gpus=8, python=python, root=root)


def entries(mmlab, framework, result):
    folder = mmlab.official_configs(framework)
    return {
        f"{framework} {finding.severity.value} {finding.rule} {os.path.relpath(config, folder)}"
        for finding in result.findings
        if finding.severity is not Severity.NOTE
        for config in (finding.config, *finding.also_in)
    }


if __name__ == "__main__":
    installation = MMLab.locate()
    for name in TOOLBOXES:
        print(*sorted(entries(installation, name, lint_official(installation, name))), sep="\n")
