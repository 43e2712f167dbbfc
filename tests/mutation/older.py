"""An installation like the pinned one, but with one older release of each toolbox."""

import shutil

from mmlint.catalog.history.releases import Release
from tests.mmlab.installation import MMLab
from tests.mmlab.variant import Variant

RELEASES = {
    1: (
        Release("mmcls", "mmcls", "0.22.0"),
        Release("mmseg", "mmsegmentation", "0.20.2"),
        Release("mmdet", "mmdet", "2.20.0"),
    ),
    2: (
        Release("mmpretrain", "mmpretrain", "1.0.0"),
        Release("mmseg", "mmsegmentation", "1.0.0"),
        Release("mmdet", "mmdet", "3.0.0"),
    ),
}
_MMCV_BOUND = r"(?m)^((?:mmcv_maximum_version|MMCV_MAX) = )'[^']+'"
# Stands in for the GPU and the numpy of their day. Editing their source instead would make them forks to mmlint.
_OF_THEIR_DAY = """
import numpy, torch
torch.nn.Module.cuda = lambda module, device=None: module
numpy.int, numpy.float, numpy.bool = int, float, bool
"""


def older_installation(pinned: MMLab) -> MMLab:
    """Made on first use, of links to the pinned one. Its runs are kept apart from that one's."""
    older = MMLab(pinned.home / "older")
    for generation, releases in RELEASES.items():
        folder = older.home / f"gen{generation}"
        if not (folder / ".ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            environment = Variant(pinned, generation, folder)
            for release in releases:
                environment.add(release.source(pinned.home))
                environment.edit(f"{release.package}/__init__.py", _MMCV_BOUND, r"\1'9.0.0'")
            (environment.site / "sitecustomize.py").write_text(_OF_THEIR_DAY)
            (folder / ".ready").touch()
    return older
