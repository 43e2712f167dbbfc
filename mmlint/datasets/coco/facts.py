"""Facts about COCO files."""

from __future__ import annotations

from typing import Hashable, Iterable, Mapping, Sequence

from mmlint.datasets.facts import MAX_EXAMPLES, Example, Names, Size, Tally, large_enough
from mmlint.records import Enum, NamedTuple


class CocoFault(str, Enum):
    """Faults whose effect does not depend on the classes. Examples are indices in the list that the name implies."""

    IMAGE_FIELD = "an image lacks `id`, `file_name`, `width` or `height`"
    IMAGE_SIZE_TYPE = "an image's `width` or `height` is not a number"
    CATEGORY_FIELD = "a category lacks `id` or `name`"
    ANNOTATION_FIELD = "an annotation lacks `id`, `image_id` or `category_id`"
    DUPLICATE_IMAGE_ID = "an image repeats an earlier id"
    DUPLICATE_CATEGORY_ID = "a category repeats an earlier id"
    DUPLICATE_ANNOTATION_ID = "an annotation repeats an earlier id"
    """Among the annotations of listed images, as mmdet asserts it."""


class BoxFault(str, Enum):
    """What is the matter with one annotation, in the order in which mmdet looks."""

    UNKNOWN_IMAGE = "`image_id` matches no image"
    IMAGE_ID_TYPE = "`image_id` matches an image only if strings and numbers are taken as equal"
    IGNORED = "`ignore` is set"
    # mmdet reads these three before it looks at the category, so they crash for every category.
    NO_BBOX = "`bbox` is missing"
    BAD_BBOX = "`bbox` is not four numbers"
    NO_AREA = "`area` is missing or not a number"
    # Dropped without a word.
    OUTSIDE = "the box lies outside its image"
    NORMALISED = "the box is given in fractions of the image"
    ZERO_AREA = "`area` is not positive"
    THIN = "the box is less than a pixel wide or high"
    # Any annotation of a listed image may have these as well; COCO evaluation reads both fields.
    NO_ISCROWD = "`iscrowd` is missing"
    BAD_ISCROWD = "`iscrowd` is not a number"
    QUOTED_ISCROWD = "`iscrowd` is a string, which counts as true whatever it says"
    UNUSED_NO_AREA = "`area` is missing from an annotation that training skips"
    # Only for kept boxes, and only when segmentations were asked for. One annotation may have several.
    NO_SEGMENTATION = "`segmentation` is missing"
    EMPTY_SEGMENTATION = "`segmentation` is empty"
    CROWD_WITHOUT_SEGMENTATION = "a crowd's `segmentation` is missing or empty"
    """The only one recorded for crowds, whose masks mmdet 3 loads and mmdet 2 does not."""
    MALFORMED_SEGMENTATION = "`segmentation` is neither a list of polygons nor RLE"
    RLE = "`segmentation` is RLE"
    BAD_RLE = "the RLE lacks `counts` or `size`"
    SHORT_FIRST_POLYGON = "the first polygon has four numbers or fewer"
    SHORT_POLYGON = "a polygon has fewer than six numbers"
    ODD_POLYGON = "a polygon has an odd count of numbers"
    NO_VALID_POLYGON = "no polygon has an even count of six or more numbers"


class Category(NamedTuple):
    id: Hashable
    """As Python reads it: "1" is not 1, but 1.0 is."""
    name: Hashable
    """A string in any sound file."""


class Occurrences(NamedTuple):
    """The annotations of one category that have one fault."""

    positions: Sequence[int]
    images: Sequence[int]
    """The index of each one's image; -1 for an unknown image."""
    examples: tuple[Example, ...]


class CategoryUse(NamedTuple):
    annotations: int
    first: int
    """The index of its first annotation."""
    boxes: int
    """Those that mmdet keeps for training, crowds apart."""
    crowds: int
    images: Sequence[int]
    """For each of its annotations, kept or dropped, the index of the image, if that is listed."""
    faults: Mapping[BoxFault, Occurrences]


class Coco(NamedTuple):
    path: str
    missing_lists: tuple[str, ...]
    """Which of "images", "annotations" and "categories" the file lacks."""
    categories: tuple[Category, ...]
    """In file order, which is label order."""
    image_ids: tuple[Hashable, ...]
    """Distinct, in file order; of two entries with one id, the later counts. An image's index is its place here."""
    file_names: Names
    sizes: tuple[Size | None, ...]
    """As the file states them."""
    annotations: int
    uses: Mapping[Hashable, CategoryUse]
    """By the `category_id` of the annotations, declared or not. A category without annotations is not a key."""
    faults: Mapping[CocoFault, Tally]
    has_segm_files: bool = False
    """An image names its map of classes, as in Cityscapes."""

    def category_ids(self, classes: Iterable[str]) -> list[Hashable]:
        """mmdet's `cat_ids`: the position in this list is the label."""
        wanted = set(classes)
        return [category.id for category in self.categories if category.name in wanted]

    def undeclared_categories(self) -> dict[Hashable, Category | None]:
        """The ids in `uses` that no category has, each with the category that is its twin, as "3" is of 3."""
        declared = {category.id for category in self.categories}
        by_text = {str(category.id): category for category in self.categories}
        return {used: by_text.get(str(used)) for used in self.uses if used not in declared}

    def surviving_images(self, category_ids: Iterable[Hashable], filter_empty: bool, min_size: float) -> list[int]:
        """The indices of the images that mmdet's training filter keeps."""
        indices: Iterable[int] = range(len(self.sizes))
        if filter_empty:
            indices = sorted(set().union(*(self.uses[key].images for key in category_ids if key in self.uses)))
        return large_enough(indices, self.sizes, min_size)

    def tally(
        self, fault: BoxFault, category_ids: Iterable[Hashable] | None = None, images: Iterable[int] | None = None
    ) -> Tally | None:
        """The annotations with a fault, among the given categories and images (by default, all)."""
        uses = self.uses.values() if category_ids is None else [self.uses[k] for k in {*category_ids} if k in self.uses]
        groups = [use.faults[fault] for use in uses if fault in use.faults]
        among = set(images) if groups and images is not None else None
        positions = sorted(
            position
            for group in groups
            for position, image in zip(group.positions, group.images)
            if among is None or image in among
        )
        if not positions:
            return None
        texts = dict(example for group in groups for example in group.examples)
        examples = (Example(at, texts.get(at, f"annotations[{at}]")) for at in positions[:MAX_EXAMPLES])
        return Tally(len(positions), tuple(examples))
