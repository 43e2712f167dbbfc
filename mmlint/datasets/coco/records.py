"""The fields of a COCO file that mmdet reads. Types are left open, as they are for `json`."""

from __future__ import annotations

from typing import Any, List, Union

import msgspec
from msgspec import UNSET, UnsetType


class ImageRecord(msgspec.Struct, gc=False):
    id: Any = UNSET
    file_name: Any = UNSET
    width: Any = UNSET
    height: Any = UNSET
    segm_file: Any = UNSET


class CategoryRecord(msgspec.Struct, gc=False):
    id: Any = UNSET
    name: Any = UNSET


class Annotation(msgspec.Struct, gc=False):
    id: Any = UNSET
    image_id: Any = UNSET
    category_id: Any = UNSET
    bbox: Any = UNSET
    area: Any = UNSET
    iscrowd: Any = UNSET
    ignore: Any = False


class MaskAnnotation(Annotation, gc=False):
    segmentation: Any = UNSET


# msgspec evaluates these annotations, so they are spelt as Python 3.8 needs them.
class CocoDocument(msgspec.Struct):
    images: Union[List[ImageRecord], UnsetType] = UNSET  # noqa: UP006, UP007
    categories: Union[List[CategoryRecord], UnsetType] = UNSET  # noqa: UP006, UP007
    annotations: Union[List[Annotation], UnsetType] = UNSET  # noqa: UP006, UP007
