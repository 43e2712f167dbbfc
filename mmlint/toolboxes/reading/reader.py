"""What every reader does: it asks its generation for the layout of the run, and its task for the rest."""

from __future__ import annotations

from abc import abstractmethod
from itertools import chain
from typing import ClassVar, Mapping, Sequence

from mmlint.config import Node
from mmlint.config.bases import OPENMMLAB_PACKAGES
from mmlint.experiment.batches import BatchHandling
from mmlint.experiment.components import Component
from mmlint.experiment.context import Context, Launch, Vocabulary
from mmlint.experiment.expectations import Demands, PipelineNeeds
from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.network import Network
from mmlint.experiment.run import Experiment
from mmlint.experiment.schedule import Schedule
from mmlint.experiment.scoring import Scoring
from mmlint.experiment.sources.base import Role, Source
from mmlint.experiment.splits import Split
from mmlint.records import NamedTuple, cached_property
from mmlint.toolboxes.behaviour import datasets, hooks, spellings, transforms
from mmlint.toolboxes.behaviour.arguments import computes_with, expectations_of
from mmlint.toolboxes.behaviour.changes import is_published, where
from mmlint.toolboxes.behaviour.metrics import METRICS
from mmlint.toolboxes.behaviour.record import ON_FUNCTIONS, all_records
from mmlint.toolboxes.behaviour.slots import model_parts
from mmlint.toolboxes.reading.encodings import set_encodings
from mmlint.toolboxes.reading.features import trace_features
from mmlint.toolboxes.reading.installation import read_installation
from mmlint.toolboxes.reading.late.course import read_rest
from mmlint.toolboxes.reading.launch import read_launch
from mmlint.toolboxes.reading.norms import sync_norms
from mmlint.toolboxes.reading.own_builders import TRAINERS, allow_for, edited_builders
from mmlint.toolboxes.reading.splits import SplitReader
from mmlint.toolboxes.reading.trained import Trained, trained_models
from mmlint.toolboxes.record import Steps, Subject
from mmlint.toolboxes.script_flags import needs_of_flags, refused_flags
from mmlint.wording import is_typo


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
    usual_trainer: ClassVar[bool] = True
    """The toolbox's training function reads the settings that those of the others read."""
    head_slots: ClassVar[tuple[str, ...]] = ()
    """The keys under which a model of this task has its main head."""
    # The first steps of `describe` set these four.
    model: Component | None
    train: Split | None
    val: Split | None
    main: Split | None
    """The split whose classes the model is held to."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.scored = Role.TEST if self.testing else Role.VAL

    @abstractmethod
    def split(self, role: Role) -> Split | None: ...

    @abstractmethod
    def read_run(self) -> None:
        """Note all that is built or expected besides the model and the data."""

    @abstractmethod
    def schedule(self) -> Schedule | None: ...

    @abstractmethod
    def measures(self) -> Sequence[Node]:
        """The names of what validation computes."""

    @cached_property
    def evaluators(self) -> list[Component]:
        return []

    @cached_property
    def acting_hooks(self) -> list[Component]:
        """Once the run is read: those that do more than look on."""
        return [hook for hook in self.parts_from("hook") if hook not in hooks.ONLOOKERS]

    def preprocessor(self, model: Component) -> Component | None:
        return None

    def sources_seen_by(self, metric: Component) -> Sequence[Source]:
        return self.val.sources if self.val else ()

    @abstractmethod
    def has_own_test_split(self) -> bool: ...

    def needs_labels(self) -> bool:
        """A metric takes them from the scored samples."""
        scorers = ((METRICS.of(metric), metric) for metric in self.evaluators)
        return any(record and record.needs_labels and metric["format_only"].off for record, metric in scorers)

    def is_edited(self, what: str, words: str) -> bool:
        """The user has changed the function that trains, where it deals with one of these."""
        change = self.catalog.changed_function(*TRAINERS)
        if change and not (change.words and change.words.isdisjoint(words.split())):
            self.skip(what, where(change, self.root))
            return True
        return False

    def is_only_a_piece(self) -> bool:
        """For a config that lacks much. One with a misspelt `_base_` is meant to be whole."""
        if any(name == "base" or is_typo(str(name), "_base_") for name in self.config.data):
            return False
        self.skip("the run's own settings", "the file is not a whole training config")
        return True

    def read_task(self, trained: Trained) -> Learning:
        self.skip("class counts and data", f"mmlint knows only the general rules for {self.title}")
        return Learning()

    def describe(self) -> Steps[Experiment]:
        yield
        self.model = self.component(self.config["model"], "model") if self.config["model"].is_dict else None
        self.built.extend(model_parts(self.model) if self.model else ())
        yield
        self.train, self.val = None if self.testing else self.split(Role.TRAIN), self.split(self.scored)
        self.main = self.val if self.testing else self.train
        set_encodings(self, self.sources())
        yield
        self.read_run()
        yield
        learning = yield from self._learning()
        yield
        rest = yield from read_rest(self, learning)
        checkpoints, scripts = rest.checkpoints, self.toolbox.scripts
        self.missing += needs_of_flags(scripts, self.invocation, self.written)
        yield
        launch, demands = self.launch, self._demands(learning)  # reading the launch adds to the demands
        yield
        run = Experiment(
            self.loaded,
            self._context(),
            launch,
            demands,
            self.train,
            self.val,
            learning.spaces,
            self.uncounted_heads,
            learning.network._replace(sync_norms=sync_norms(self.model) if self.model else ()),
            learning.batches,
            rest.scoring,
            checkpoints,
            skipped=self.skipped,
            installation=read_installation(self, loads_checkpoint=bool(checkpoints)),
            schedule=rest.schedule,
            inputs=rest.inputs,
            stages=rest.stages,
            weights=rest.weights,
            testing=self.testing,
            has_own_test_split=self.train is not None and self.runs_as_usual() and self.has_own_test_split(),
        )
        if not self.testing:
            return run
        from mmlint.toolboxes.reading.late.testing import without_training

        return without_training(run)

    @property
    @abstractmethod
    def own_loop(self) -> str | None:
        """Why the framework's training function may not be the one that runs."""

    def sources(self) -> list[Source]:
        return [source for split in (self.train, self.val) if split for source in split.sources]

    @property
    def first_source(self) -> Source | None:
        return self.main.sources[0] if self.main and self.main.sources else None

    @cached_property
    def launch(self) -> Launch:
        refused = list(refused_flags(self.toolbox.scripts, self.invocation))
        return read_launch(self, own_loop=bool(self.own_loop))._replace(refused_flags=refused)

    def runs_as_usual(self) -> bool:
        """On mmcv 1.x each toolbox has a training function of its own."""
        usual = self.toolbox.generation == 2 or (self.usual_trainer and bool(self.toolbox.packages))
        return usual and not self.own_loop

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
                computes_with,
                self.toolbox.sample_keys,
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
        for project in self.project.other_scripts if self.invocation.script is self.project.script else ():
            catalog = project.catalog(self.package, self.toolbox.generation, self.imports)
            if catalog.find(part.registry, part.type_name or "", part.scope):
                return project.environment.script
        return None

    def _learning(self) -> Steps[Learning]:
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
        yield
        features = trace_features(trained.model, self.skip)
        plain = trained.plain and any(not head.doubt for space in spaces for head in space.heads)
        pipelines = self._for_this_run(learning.pipelines or self.toolbox.pipelines) if plain else PipelineNeeds()
        return learning._replace(
            spaces=spaces, network=learning.network._replace(features=features), pipelines=pipelines
        )

    def _for_this_run(self, needs: PipelineNeeds) -> PipelineNeeds:
        """The records speak of validation, and leave out what depends on the metrics."""
        scored, loads = needs.steps.get(Role.VAL, ()), transforms.LOAD_LABELS in needs.steps.get(Role.TRAIN, ())
        return PipelineNeeds(
            {
                **needs.steps,
                self.scored: [*scored, *([transforms.LOAD_LABELS] if loads and self.needs_labels() else [])],
            },
            {(self.scored if role is Role.VAL else role, name): keys for (role, name), keys in needs.keys.items()},
        )

    def _demands(self, learning: Learning) -> Demands:
        built, parts = list(self.built), [entry.component for entry in self.built]
        if ambiguous := set(self.ambiguous(parts)):
            built = [entry for entry in built if entry.component not in ambiguous]
            parts = [entry.component for entry in built]
        of_parts = list(chain.from_iterable(map(expectations_of, parts)))
        for limit in self.toolbox.limits:
            of_parts += limit(self.config, [part for part in parts if part.info and is_published(part.info)])
        demands = Demands(
            built, [*self.expectations, *of_parts], self.missing, self.files, learning.pipelines or PipelineNeeds()
        )
        for change in edited_builders(self.catalog):
            demands = allow_for(change, demands, self.root, self.skip)
        self._note_lapses(parts)
        return demands

    def _note_lapses(self, parts: Sequence[Component]) -> None:
        """Where a record is for a class but for the user's code, say which check that costs."""
        undermined = [record for record in ON_FUNCTIONS if self.catalog.changed_function(*record.functions.split())]
        for part in parts:
            if part.info and part.registry != "transform":
                for record in undermined if is_published(part.info) else all_records():
                    if record.check != datasets.DATA and (change := record.lapse(part)):
                        self.skip(f"{record.check} of `{part.name}`", where(change, self.root))
