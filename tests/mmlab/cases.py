"""Projects with a known outcome, where a folder of them lies beside the checkout.

Run as a module, it scores them, and tries the awkward input that the folder has.
"""

import json
import os
import subprocess
import sys

from tests.mmlab.installation import CHECKOUT

SHARED = CHECKOUT.parent / "shared"
TIERS = ("core", "data", "config", "projects", "releases", "untidy", "reports", "testing")
"""Those that mmlint is held to. The folder has others."""


def shared_cases():
    """Each case's folder, and what its case.json says."""
    cases = {file.parent: json.loads(file.read_text("utf-8")) for file in sorted(SHARED.glob("cases/*/*/case.json"))}
    return {folder: case for folder, case in cases.items() if case["tier"] in TIERS}


if __name__ == "__main__" and (folders := shared_cases()):
    mmlint = os.path.join(os.path.dirname(sys.executable), "mmlint")
    commands = [SHARED / "tools/score-cases", *folders], [SHARED / "tools/try-rough-edges"]
    running = [subprocess.Popen(command, env={**os.environ, "MMLINT": mmlint}) for command in commands]
    sys.exit(max(abs(process.wait()) for process in running))
