"""What is known of the images of a dataset."""

from __future__ import annotations

from typing import Mapping, NamedTuple

from mmlint.datasets.facts import FileFaults, Size


class Images(NamedTuple):
    folder: str
    total: int
    """All of these were checked for existence."""
    probed: int
    """Those whose header and end were read."""
    decoded: int
    """Those that were also decoded, in a full scan."""
    unreached: int
    """Those that were to be probed when time ran out."""
    absent: FileFaults
    """Names that lead to no regular file."""
    faults: FileFaults
    """Probed files that do not load, and those with the milder CUT_JPEG and RECENT_FORMAT."""
    size_of: Mapping[str, Size]
    """The size of each probed image, by name, after EXIF rotation."""

    def sizes(self) -> dict[Size, list[str]]:
        """The distinct sizes, each with the names that have it, the commonest first."""
        names: dict[Size, list[str]] = {}
        for name, size in self.size_of.items():
            names.setdefault(size, []).append(name)
        return dict(sorted(names.items(), key=lambda item: -len(item[1])))
