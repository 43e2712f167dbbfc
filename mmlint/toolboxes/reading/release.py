"""Which release of its toolbox a run has."""

from __future__ import annotations

import os
from typing import Iterator

from mmlint.catalog import Catalog, Environment
from mmlint.catalog.versions import version_key
from mmlint.experiment.context import Installed
from mmlint.findings import Skipped
from mmlint.toolboxes.record import Subject, Toolbox


def find_release(subject: Subject, package: str, catalog: Catalog) -> Installed:
    folder, toolbox = catalog.folder_of(package), subject.toolbox
    found = _stated(subject.project.environment, package, toolbox) if folder else None
    if subject.release is None:
        return Installed(package, found, folder)
    read = found or (toolbox.releases.last if toolbox.releases and not folder else None)
    # `==0.18` means any 0.18.x.
    same = (
        read is None
        or f"{read}.".startswith(f"{subject.release}.")
        or version_key(read) == version_key(subject.release)
    )
    return Installed(package, found if same and found else subject.release, folder, None if same else read)


def _stated(environment: Environment, package: str, toolbox: Toolbox) -> str | None:
    number, folder = environment.version(package), environment.package_dir(package) or ""
    landmarks = toolbox.releases.landmarks.items() if toolbox.releases else ()
    shown = (release for path, release in landmarks if os.path.isdir(os.path.join(folder, path)))
    return number if version_key(number) else next(shown, None)


def gaps_of(installed: Installed, toolbox: Toolbox) -> Iterator[Skipped]:
    name = f"{installed.package} {installed.number}"
    if installed.number and toolbox.releases and not toolbox.releases.include(installed.number):
        yield Skipped(f"what is particular to {name}", f"mmlint knows the releases from {toolbox.releases}")
    if installed.stand_in:
        why = f"the source in sight is that of {installed.stand_in}; --python names the training environment"
        yield Skipped(f"which types and arguments {name} has", why)
