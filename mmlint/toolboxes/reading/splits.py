"""From a dataset's dict, through its wrappers, to the sources of a split."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Iterable, Iterator, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Built, Keys
from mmlint.experiment.pipeline import Step
from mmlint.experiment.sources.base import ClassNames, Role, Source
from mmlint.experiment.splits import DataLoader, Split, Wrapper
from mmlint.toolboxes.behaviour import datasets, metrics, transforms
from mmlint.toolboxes.behaviour.changes import is_published, where, why_unknown
from mmlint.toolboxes.behaviour.record import ON_FUNCTIONS, all_records
from mmlint.toolboxes.behaviour.shapes import DICT
from mmlint.toolboxes.reading.installation import as_torch_takes
from mmlint.toolboxes.reading.notes import Notes

_NO_ARGUMENTS: frozenset[str] = frozenset()


class SplitReader(Notes, ABC):
    dataset_keys_consumed: ClassVar[tuple[str, ...]] = ()
    dataset_keys_rewritten: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        """A dataset's names, and whether it certainly has none."""

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        """The sources of a dataset whose files mmlint reads. `common` holds the fields of a plain `Source`."""
        return None

    def ambiguous(self, parts: Iterable[Component]) -> tuple[Component, ...]:
        """Where the toolbox is a guess: those for which another has its own class of the same name."""
        return ()

    def read_split(self, role: Role, loader: DataLoader, node: Node) -> Split:
        found = list(self._unwrap(role, self.component(node, "dataset"), 1, ()))
        sources = [entry for entry in found if isinstance(entry, Source)]
        wrappers = [entry for entry in found if isinstance(entry, Wrapper)]
        return Split(role, as_torch_takes(loader, self), sources, wrappers, complete=None not in found)

    def _unwrap(
        self, role: Role, dataset: Component, times: int | None, outer: Sequence[Step]
    ) -> Iterator[Source | Wrapper | None]:
        """None stands for a dataset that is unknown."""
        lenient = dataset.name in self.toolbox.lenient_wrappers
        if dataset.node.is_list:
            for part in dataset.node.children():
                yield from self._unwrap(role, dataset.beside(part, "dataset"), times, outer)
        elif not dataset.node.is_dict:
            if dataset.node.name in ("dataset", "datasets"):
                self.expects(DICT, dataset.node)
            self.skip(f"{role.value} data", f"`{dataset.node.path}` is unknown")
            yield None
        elif lenient or dataset in datasets.WRAPPERS:
            inner = dataset.node["datasets" if dataset.name.endswith(datasets.CONCAT) else "dataset"]
            yield Wrapper(dataset, inner, lenient, self._on_differing_parts(role, dataset))
            if lenient:
                self.expects(Keys((inner.name, *datasets.WRAPPER_NEEDS.get(dataset.name, ()))), dataset.node)
            else:
                self._builds_dataset(dataset)
                outer = [*self.steps_in(dataset), *outer] if dataset in datasets.HAS_OWN_PIPELINE else outer
            repeats = {datasets.REPEAT: dataset.node["times"].integer, datasets.CONCAT: 1, datasets.MIX: 1}
            factor = repeats.get(dataset.name)
            yield from self._unwrap(role, dataset.beside(inner, "dataset"), times and factor and times * factor, outer)
        else:
            yield from self._sources(role, dataset, times, outer)

    def _on_differing_parts(self, role: Role, wrapper: Component) -> str | None:
        if not (wrapper.accepts("ignore_keys") and wrapper.node["ignore_keys"].unset):
            return None
        if wrapper in datasets.COMPARES_PARTS:
            return "ValueError: The meta information of the datasets does not match"
        scorers = (self.component(node, "metric") for node in self.config[f"{role.value}_evaluator"].each())
        fails = wrapper in datasets.LISTS_METAINFO and any(scorer in metrics.COCO for scorer in scorers)
        return "TypeError: list indices must be integers or slices, not str" if fails else None

    def _sources(self, role: Role, dataset: Component, times: int | None, outer: Sequence[Step]) -> Sequence[Source]:
        self._builds_dataset(dataset, *self.dataset_keys_consumed)
        names, nameless = self.class_names(dataset)
        is_subset = not dataset.node["indices"].unset
        common: dict[str, Any] = dict(
            dataset=dataset,
            role=role,
            pipeline=transforms.make_pipeline(dataset.node["pipeline"], self.steps_in(dataset), outer),
            names=names,
            nameless=nameless,
            conventions=datasets.conventions(
                dataset, self.toolbox.names_key, validates_by_names=self.toolbox.needs_class_names(self.config)
            ),
            is_subset=is_subset,
            repeats=None if is_subset else times,
        )
        if dataset.node.is_complete and transforms.is_local(dataset):
            if sources := self.read_dataset(dataset, dict(common, scanner=self.scanner, unread=None)):
                return sources
            opened = dataset in datasets.OPENS_ANN_FILE and dataset.node["ann_file"].text
            if opened and (file := self.path(dataset["ann_file"], dataset["data_root"])):
                self.files.append(file)
        return [Source(**common, scanner=None, unread=_why_unread(dataset))]

    def _builds_dataset(self, dataset: Component, *consumed: str) -> None:
        outermost = (
            self.toolbox.val_keys_consumed if dataset.node.key[:2] in (("data", "val"), ("data", "test")) else ()
        )
        self.builds(dataset, "test_mode", consumed=(*consumed, *outermost), rewritten=self.dataset_keys_rewritten)

    def steps_in(self, owner: Component, argument: str = "pipeline") -> Sequence[Step]:
        parts = tuple(owner.parts(argument, "transform") if owner.node[argument].given else ())
        steps, built = _read_steps(parts, self.ambiguous(parts))
        self.built += built
        return steps


@shared
def _read_steps(parts: Sequence[Component], ambiguous: Sequence[Component]) -> tuple[Sequence[Step], Sequence[Built]]:
    steps = [
        Step(part, part.name, f"several toolboxes have a `{part.name}`")
        if part in ambiguous
        else transforms.read_step(part)
        for part in parts
    ]
    every = (step.component for outermost in steps for step in outermost.with_inner())
    return steps, [Built(part, _NO_ARGUMENTS) for part in every if part.node.is_dict]


@shared
def _why_unread(dataset: Component) -> str:
    if dataset.info is None:
        return why_unknown(dataset)
    texts = [node for setting in dataset.node.children() if setting.name != "pipeline" for node in setting.walk()]
    if not dataset.node.is_complete or any(node.unknown for node in texts):
        return f"part of `{dataset.node.path}` is unknown"
    if not transforms.is_local(dataset) or any("://" in (node.text or "") for node in texts):
        return "it lies on remote storage"
    for record in ON_FUNCTIONS if is_published(dataset.info) else all_records():
        if record.check == datasets.DATA and (change := record.lapse(dataset)):
            return where(change, dataset.catalog.root)
    if dataset.stock:
        return f"mmlint does not read the files of `{dataset.name}`"
    return f"`{dataset.name}` reads its own format"
