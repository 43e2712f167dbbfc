"""What every adapter does. A toolbox's adapter combines a generation (how a run is laid out) with a task."""

from __future__ import annotations

import functools
import os
from abc import ABC, abstractmethod
from types import MappingProxyType
from typing import Any, ClassVar, Mapping, Sequence

from mmlint.cache import Cache
from mmlint.catalog import Catalogs
from mmlint.config import Config, Node
from mmlint.config.values import Value
from mmlint.datasets.facts import Problem
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, NeededStep, Shape
from mmlint.experiment.pipeline import Pipeline, is_local
from mmlint.experiment.run import Built, Checkpoint, Experiment, Launch, SyncBn
from mmlint.experiment.sources.base import ClassNames, DataPath, Naming, Role, Source
from mmlint.experiment.splits import Split, Wrapper
from mmlint.frameworks.features import trace_features
from mmlint.frameworks.slots import model_parts, transform_parts

_LOADS_MODEL = ("loss", "forward_train", "train_step", "forward")


class Adapter(ABC):
    name: ClassVar[str]
    """As `--framework` spells it."""
    title: ClassVar[str]
    generation: ClassVar[int]
    sync_bn: ClassVar[SyncBn | None]
    read_keys: ClassVar[frozenset[str]]
    ignored_keys: ClassVar[Mapping[str, str]]
    wrappers: ClassVar[tuple[str, ...]] = ("RepeatDataset", "ClassBalancedDataset", "ConcatDataset")
    lenient_wrappers: ClassVar[tuple[str, ...]] = ()
    needed_steps: Mapping[Role, Sequence[NeededStep]] = MappingProxyType({})
    needed_keys: Mapping[tuple[Role, str], Sequence[str]] = MappingProxyType({})

    def __init__(
        self, config: Config, package: str, catalogs: Catalogs, scanner: Scanner | None, launch: Launch
    ) -> None:
        self.config, self.root, self.scanner, self.package = config.root, catalogs.environment.root, scanner, package
        self.environment = catalogs.environment
        named = [] if config.pure_python else self.config["custom_imports"]["imports"].each()
        # An unknown entry is kept as a module that cannot be found, so that the catalog has its doubts.
        imports = [node.text or "?" for node in named if not (node.text or "").startswith("mmlint.")]
        self.catalog = catalogs.open(package, self.generation, [*imports, *launch.imports])
        self.experiment = Experiment(
            config,
            self.name,
            self.title.format(package=package),
            self.catalog,
            scanner,
            self.root,
            launch,
            self.sync_bn,
            self.read_keys,
            self.ignored_keys,
            self.respell,
            environment_known=self.environment.python is not None,
        )
        self.skip = self.experiment.skip

    def describe(self) -> Experiment:
        run = self.experiment
        if self.config["model"].is_dict:
            run.model = self.component(self.config["model"], "model")
            run.built.extend(model_parts(run.model))
        self.add_run()
        self._add_checkpoints()
        if run.model is None or not run.model.keeps(*_LOADS_MODEL):
            self.skip("class counts", self.why_unknown(run.model) if run.model else "the config's model is unknown")
        else:
            trace_features(run, run.model)
            self.add_task(run.model)
        if run.heads and run.model and run.model.node["detector"].unset:
            run.needed_steps, run.needed_keys = self.needed_steps, self.needed_keys
        return run

    @abstractmethod
    def add_run(self) -> None:
        """Add the splits, and all else that is built besides the model."""

    @abstractmethod
    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        """A dataset's names, and whether it certainly has none."""

    def add_task(self, model: Component) -> None:
        """Add the label spaces, and whatever else depends on what the model learns."""
        self.skip("class counts and data", f"mmlint knows only the general rules for {self.experiment.title}")

    def read_dataset(self, dataset: Component, common: dict[str, Any]) -> Sequence[Source] | None:
        """The sources of a dataset whose files mmlint reads. `common` holds the fields of a plain `Source`."""
        return None

    @staticmethod
    def respell(component: Component, argument: str | None) -> str | None:
        return None

    def component(self, node: Node, registry: str, default_type: str | None = None) -> Component:
        return Component(node, registry, self.catalog, default_type=default_type)

    def builds(self, component: Component, *supplied: str, consumed: Sequence[str] = ()) -> None:
        if component.type_name != "LabelGuardHook":  # mmlint's own, which it registers at run time
            self.experiment.built.append(Built(component, frozenset(supplied), frozenset(consumed)))

    def expects(self, shape: Shape | Keys, *nodes: Node) -> None:
        self.experiment.expectations.extend(Expectation(node, shape) for node in nodes if not node.absent)

    @staticmethod
    def why_unknown(component: Component) -> str:
        if component.node.unknown or component.type_name is None:
            return f"the type of `{component.node.path}` is unknown"
        return f"`{component.name}` is {'your own class' if component.info else 'not a class that mmlint knows'}"

    def path(self, node: Node, root: Node | None = None, *below: str) -> DataPath | None:
        """None if it is unknown or remote."""
        if not all(part.unset or part.text is not None for part in (node, root or node)):
            return None
        parts = [(root.text if root else None) or "", node.text or "", *below]
        if any("://" in part or "\0" in part for part in parts):
            return None
        joined = root if root and root.on and not os.path.isabs(parts[1]) else None
        path = os.path.abspath(os.path.join(self.root, self.expand(os.path.join(*parts))))
        # A slash at the end makes the name of a file unusable.
        path += os.sep if parts[-1].endswith("/") and os.path.isfile(path) else ""
        return DataPath(path, root if root and root.on and node.off else node, joined)

    def expand(self, path: str) -> str:
        return path

    def names_in(self, node: Node, *, tolerated: bool = False) -> ClassNames | None:
        """Names given as a list or as a file. With `tolerated`, a string that names no file is no error."""
        if (names := _texts(node.value)) is not None:
            own = not node.written and node.span.path != (node.parent or node)["type"].span.path
            return ClassNames(
                names, Naming.WRITTEN if node.written else Naming.OWN_CLASS if own else Naming.BUILT_IN, node
            )
        file = self.path(node) if node.text is not None else None
        if file is None:
            return None
        looks_like_file = any(mark in node.data for mark in "./\\")
        if self.scanner is None and (looks_like_file or os.path.isfile(file.path)):
            self.skip("class names", "they are in a file, and data is not read")
            return None
        lines = (self.scanner or Scanner(Cache())).text_lines(file.path)
        if not isinstance(lines, Problem):
            return ClassNames(lines.lines, Naming.FILE, node, lines)
        if lines.cause.unchecked:
            return None
        naming = Naming.FILE if looks_like_file or os.path.isfile(file.path) else Naming.BARE_STRING
        return ClassNames((), naming, node, None, lines, tolerated and not os.path.exists(file.path))

    def add_dataset(
        self, split: Split, dataset: Component, times: int | None = 1, outer: Sequence[Component] = ()
    ) -> None:
        if dataset.node.is_list:
            for part in dataset.node.children():
                self.add_dataset(split, dataset.beside(part, "dataset"), times, outer)
        elif not dataset.node.is_dict:
            split.complete = False
            self.skip(f"{split.role.value} data", f"`{dataset.node.path}` is unknown")
        elif dataset.is_a(*self.wrappers) or dataset.name in self.lenient_wrappers:
            self._add_wrapper(split, dataset, times, outer)
        else:
            self._add_sources(split, dataset, times, outer)

    def _add_wrapper(self, split: Split, wrapper: Component, times: int | None, outer: Sequence[Component]) -> None:
        lenient = wrapper.name in self.lenient_wrappers
        inner = wrapper.node["datasets" if wrapper.name.endswith("ConcatDataset") else "dataset"]
        split.wrappers.append(Wrapper(wrapper, inner, lenient))
        if not lenient:
            self.builds(wrapper, "test_mode")
            outer = [*self._steps(wrapper), *outer] if wrapper.is_a("MultiImageMixDataset") else outer
        repeats = {"RepeatDataset": wrapper.node["times"].integer, "ConcatDataset": 1, "MultiImageMixDataset": 1}
        factor = repeats.get(wrapper.name)
        self.add_dataset(split, wrapper.beside(inner, "dataset"), times and factor and times * factor, outer)

    def _add_sources(self, split: Split, dataset: Component, times: int | None, outer: Sequence[Component]) -> None:
        self.builds(dataset, "test_mode", consumed=("separate_eval",) if self.generation == 1 else ())
        names, nameless = self.class_names(dataset)
        pipeline = Pipeline(dataset.node["pipeline"], self._steps(dataset), outer)
        common: dict[str, Any] = dict(
            dataset=dataset, role=split.role, pipeline=pipeline, names=names, nameless=nameless
        )
        known = dataset.node.is_complete and is_local(dataset)
        sources = self.read_dataset(dataset, dict(common, scanner=self.scanner, unread=None)) if known else None
        if sources is None:
            sources = [Source(**common, scanner=None, unread=self._why_unread(dataset))]
            indexed = (
                known
                and dataset.stock
                and (dataset.is_a("CocoDataset") or dataset.is_stock("MultiLabelDataset", "MultiTaskDataset"))
                and dataset.node["ann_file"].text
            )
            if indexed and (file := self.path(dataset["ann_file"], dataset["data_root"])):
                self.experiment.files.append(file)
        for source in sources:
            split.sources.append(source)
            split.repeats[source] = None if source.is_subset else times

    def _why_unread(self, dataset: Component) -> str:
        if dataset.info is None:
            return self.why_unknown(dataset)
        texts = [node for node in dataset.node.walk() if "pipeline" not in node.key]
        if not is_local(dataset) or any("://" in (node.text or "") for node in texts):
            return "it lies on remote storage"
        if not dataset.node.is_complete or any(node.unknown for node in texts):
            return f"part of `{dataset.node.path}` is unknown"
        return (
            f"mmlint does not read the files of `{dataset.name}`"
            if dataset.stock
            else f"`{dataset.name}` reads its own format"
        )

    def _steps(self, dataset: Component) -> list[Component]:
        steps = dataset.parts("pipeline", "transform") if dataset.node["pipeline"].given else []
        for step in steps:
            self.experiment.built.extend(transform_parts(step))
        return steps

    def _add_checkpoints(self) -> None:
        resumed = self.config["resume_from"]
        self._add_checkpoint(resumed if resumed.on and "resume_from" in self.read_keys else self.config["load_from"])
        for init in [built.component for built in self.experiment.built if built.component.is_stock("PretrainedInit")]:
            owner = self.config.follow(init.node.key[: init.node.key.index("init_cfg")])
            self._add_checkpoint(init["checkpoint"], init.node["prefix"], init.beside(owner))

    def _add_checkpoint(self, node: Node, prefix: Node | None = None, into: Component | None = None) -> None:
        if node.on and self.path(node):
            path = os.path.abspath(os.path.join(self.root, os.path.expanduser(node.data)))
            self.experiment.checkpoints.append(Checkpoint(DataPath(path, node), prefix, into))
        elif node.text:
            self.skip("checkpoints", "they are downloaded")


@functools.lru_cache(maxsize=256)  # the configs of a folder share their long lists of names
def _texts(value: Value | None) -> list[str] | None:
    return Node(value).list_of(str)
