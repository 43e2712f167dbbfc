"""What every reader does: it asks its generation for the layout of the run, and its task for the rest."""

from __future__ import annotations

import os
from abc import abstractmethod
from typing import ClassVar, Iterator, Mapping, NamedTuple, Sequence

from mmlint.config import Node
from mmlint.config.bases import OPENMMLAB_PACKAGES
from mmlint.experiment.batches import BatchHandling
from mmlint.experiment.components import Component
from mmlint.experiment.context import Context, Vocabulary
from mmlint.experiment.expectations import Demands, PipelineNeeds
from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.network import Network
from mmlint.experiment.run import Checkpoint, Experiment
from mmlint.experiment.scoring import Scoring
from mmlint.experiment.sources.base import DataPath, Role, Source
from mmlint.experiment.splits import Split
from mmlint.toolboxes.behaviour import datasets, models, spellings, transforms
from mmlint.toolboxes.behaviour.arguments import ALWAYS_USED, expectations_of
from mmlint.toolboxes.behaviour.changes import is_published, where
from mmlint.toolboxes.behaviour.record import RECORDS
from mmlint.toolboxes.behaviour.slots import model_parts
from mmlint.toolboxes.reading.encodings import set_encodings
from mmlint.toolboxes.reading.features import trace_features
from mmlint.toolboxes.reading.installation import read_installation
from mmlint.toolboxes.reading.launch import read_launch
from mmlint.toolboxes.reading.norms import sync_norms
from mmlint.toolboxes.reading.own_builders import allow_for, edited_builders
from mmlint.toolboxes.reading.splits import SplitReader
from mmlint.toolboxes.reading.trained import Trained, trained_models
from mmlint.toolboxes.record import Subject


class Learning(NamedTuple):
    """What depends on the task."""

    spaces: Sequence[LabelSpace] = ()
    network: Network = Network()
    batches: BatchHandling = BatchHandling()
    scoring: Scoring = Scoring()
    pipelines: PipelineNeeds | None = None
    """Where they are not the toolbox's usual ones."""


class Reader(SplitReader):
    read_keys: ClassVar[frozenset[str]]
    ignored_keys: ClassVar[Mapping[str, str]]
    head_slots: ClassVar[tuple[str, ...]] = ()
    """The keys under which a model of this task has its main head."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.model = self.component(self.config["model"], "model") if self.config["model"].is_dict else None
        self.built.extend(model_parts(self.model) if self.model else ())
        self.train, self.val = self.split(Role.TRAIN), self.split(Role.VAL)
        set_encodings(self, self.sources())

    @abstractmethod
    def split(self, role: Role) -> Split | None: ...

    @abstractmethod
    def read_run(self) -> None:
        """Note all that is built or expected besides the model and the data."""

    @abstractmethod
    def measures(self) -> Sequence[Node]:
        """The names of what validation computes."""

    def read_task(self, trained: Trained) -> Learning:
        self.skip("class counts and data", f"mmlint knows only the general rules for {self.title}")
        return Learning()

    def describe(self) -> Experiment:
        self.read_run()
        checkpoints = list(self._checkpoints())
        learning = self._learning()
        return Experiment(
            self.loaded,
            self._context(),
            read_launch(self, own_loop=bool(self.own_loop())),
            self._demands(learning),
            self.train,
            self.val,
            learning.spaces,
            self.uncounted_heads,
            learning.network._replace(sync_norms=sync_norms(self.model) if self.model else ()),
            learning.batches,
            learning.scoring._replace(metrics=self.measures() if self.val else ()),
            checkpoints,
            skipped=self.skipped,
            installation=read_installation(self, loads_checkpoint=bool(checkpoints)),
        )

    @abstractmethod
    def own_loop(self) -> str | None:
        """Why the framework's training function may not be the one that runs."""

    def sources(self) -> list[Source]:
        return [source for split in (self.train, self.val) if split for source in split.sources]

    @property
    def first_source(self) -> Source | None:
        return self.train.sources[0] if self.train and self.train.sources else None

    def _context(self) -> Context:
        environment, package = self.environment, self.toolbox_package
        is_toolbox = self.toolbox.packages or package in OPENMMLAB_PACKAGES
        return Context(
            self.toolbox.name,
            self.title,
            self.root,
            self.catalog,
            self.scanner,
            Vocabulary(
                self.read_keys,
                self.ignored_keys,
                ALWAYS_USED,
                transforms.SAMPLE_KEYS,
                spellings.new_spelling,
                spellings.home_of,
            ),
            self.installed if is_toolbox else None,
            environment.script,
            environment.python,
            self.project.python_is_named,
            self._script_that_finds,
        )

    def _script_that_finds(self, part: Component) -> str | None:
        for project in self.project.other_scripts() if self.invocation.script is self.project.script else ():
            catalog = project.catalog(self.package, self.toolbox.generation, self.imports)
            if catalog.find(part.registry, part.type_name or "", part.scope):
                return project.environment.script
        return None

    def _learning(self) -> Learning:
        if self.model is None:
            self.skip_head("the config's model is unknown")
            return Learning()
        trained, *others = trained_models(self.model, self.head_slots)
        if trained.model is not self.model and trained.model.info:
            built = {entry.component.node.key for entry in self.built}
            self.built += (part for part in model_parts(trained.model, None) if part.component.node.key not in built)
        learning = self.read_task(trained)
        spaces = [*learning.spaces, *(space for other in others for space in self.read_task(other).spaces)]
        for head in (head for space in spaces for head in space.heads if head.doubt):
            self.skip(f"the labels against `{head.component.name}`", head.doubt or "")
        features = trace_features(trained.model, self.skip)
        plain = trained.plain and any(not head.doubt for space in spaces for head in space.heads)
        pipelines = (learning.pipelines or self.toolbox.pipelines) if plain else PipelineNeeds()
        return learning._replace(
            spaces=spaces, network=learning.network._replace(features=features), pipelines=pipelines
        )

    def _demands(self, learning: Learning) -> Demands:
        built = [entry for entry in self.built if not self.is_ambiguous(entry.component)]
        of_parts = [expectation for entry in built for expectation in expectations_of(entry.component)]
        unedited = [entry.component for entry in built if entry.component.info and is_published(entry.component.info)]
        of_parts += [expectation for limit in self.toolbox.limits for expectation in limit(self.config, unedited)]
        demands = Demands(
            built, [*self.expectations, *of_parts], self.missing, self.files, learning.pipelines or PipelineNeeds()
        )
        for change in edited_builders(self.catalog):
            demands = allow_for(change, demands, self.root, self.skip)
        for part in (entry.component for entry in built):
            self._note_lapses(part)
        return demands

    def _note_lapses(self, part: Component) -> None:
        """Where a record is for this class but for the user's code, say which check that costs."""
        if part.info is None or part.registry == "transform":
            return
        for record in RECORDS if not is_published(part.info) else (record for record in RECORDS if record.functions):
            if record.check != datasets.DATA and (change := record.lapse(part)):
                self.skip(f"{record.check} of `{part.name}`", where(change, self.root))

    def _checkpoints(self) -> Iterator[Checkpoint]:
        resumed = self.config["resume_from"]
        yield from self._checkpoint(
            resumed if resumed.on and "resume_from" in self.read_keys else self.config["load_from"]
        )
        for init in (built.component for built in self.built if built.component in models.PRETRAINED):
            owner = self.config.follow(init.node.key[: init.node.key.index("init_cfg")])
            yield from self._checkpoint(init["checkpoint"], init.node["prefix"], init.beside(owner))

    def _checkpoint(
        self, node: Node, prefix: Node | None = None, into: Component | None = None
    ) -> Iterator[Checkpoint]:
        if node.on and self.path(node):
            path = os.path.abspath(os.path.join(self.root, os.path.expanduser(node.data)))
            yield Checkpoint(DataPath(path, node), prefix, into)
        elif node.text:
            self.skip("checkpoints", "they are downloaded")
