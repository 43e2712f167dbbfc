"""Which files of a run are opened in the system's encoding, where that is not UTF-8."""

from __future__ import annotations

import re
from typing import Sequence

from mmlint.catalog.interpreter import read_source
from mmlint.datasets.scanning.locales import UTF_8, locale_encoding
from mmlint.experiment.sources.base import Source
from mmlint.experiment.sources.classification import ListSource
from mmlint.experiment.sources.segmentation import MaskSource
from mmlint.toolboxes.reading.notes import Notes

_NAMES_AN_ENCODING = rb"""open\(annotation_file[^)]*(encoding|b['"])"""


def set_encodings(notes: Notes, sources: Sequence[Source]) -> None:
    """Before any of them is scanned."""
    scanner, encoding = notes.scanner, locale_encoding()
    if scanner is None or encoding == UTF_8:
        return
    # The usual cure is to edit the installed pycocotools.
    if re.search(_NAMES_AN_ENCODING, read_source(notes.catalog.path_of("pycocotools.coco") or "") or b""):
        scanner.coco_encoding = UTF_8
    for source in sources if notes.toolbox.lists_in_locale else ():
        file = source.file if isinstance(source, ListSource) else None
        if file := source.split_file if isinstance(source, MaskSource) else file:
            scanner.encodings[file.path] = encoding
