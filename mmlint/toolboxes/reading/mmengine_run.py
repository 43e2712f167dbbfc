"""How a run is laid out on mmengine."""

from __future__ import annotations

from typing import Iterable, Iterator, Sequence

from mmlint.catalog import toolboxes_defining
from mmlint.config import Node, Unknown
from mmlint.config.generation import MMENGINE_KEYS
from mmlint.config.values import same_data
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Required, Shape, unmet
from mmlint.experiment.schedule import Schedule
from mmlint.experiment.sources.base import ClassNames, Role, Source
from mmlint.experiment.splits import DataLoader, Split
from mmlint.findings import shown_path
from mmlint.records import cached_property
from mmlint.toolboxes.behaviour import hooks, metrics, models, spellings
from mmlint.toolboxes.behaviour.changes import unchanged
from mmlint.toolboxes.behaviour.shapes import (
    COUNT,
    DICT,
    DICTS,
    LOG_LEVEL,
    OFF,
    POSITIVE,
    START_METHOD,
    TEXT,
    WORKERS,
    one_of,
    optional,
)
from mmlint.toolboxes.behaviour.slots import default_preprocessor, model_parts
from mmlint.toolboxes.reading.reader import Reader
from mmlint.wording import is_typo, listing

_TOGETHER = (
    ("train_dataloader", "train_cfg", "optim_wrapper"),
    ("val_dataloader", "val_cfg", "val_evaluator"),
    ("test_dataloader", "test_cfg", "test_evaluator"),
)
_LOADER_KEYS = tuple(
    """batch_size shuffle sampler batch_sampler num_workers collate_fn pin_memory drop_last timeout worker_init_fn
    multiprocessing_context generator prefetch_factor persistent_workers pin_memory_device in_order
    num_batch_per_epoch""".split()
)
_EXCLUSIVE = "ValueError: the two options are mutually exclusive"
_NO_TUPLE = Shape("a dict or a list", lambda node: not isinstance(node.data, tuple))
_ENDS = Shape("a sampler that ends, or validation never does", lambda node: "Infinite" not in (node.text or ""))
_SET_THE_SCOPE = {"register_all_modules", "init_default_scope", "DefaultScope"}
_DICTS = """model train_dataloader val_dataloader test_dataloader train_cfg val_cfg test_cfg optim_wrapper default_hooks
env_cfg log_processor""".split()


class MmengineReader(Reader):
    read_keys = (
        MMENGINE_KEYS | spellings.COMMON_KEYS | {"data_preprocessor", "resume", "launcher", "tta_model", "tta_pipeline"}
    )
    ignored_keys = spellings.OLD_KEYS_IN_NEW_CONFIGS

    def schedule(self) -> Schedule | None:
        from mmlint.toolboxes.reading.late.mmengine_schedule import read_schedule

        return read_schedule(self)

    def measures(self) -> Sequence[Node]:
        return [name for metric in self.evaluators for name in metric.node["metric"].each()]

    @cached_property
    def own_loop(self) -> str | None:
        script, runner = self.invocation.script, self.config["runner_type"]
        if runner.unknown:
            return "`runner_type` is unknown"
        if not runner.unset and not (
            runner.text and (found := self.catalog.find("runner", runner.text)) and found.stock
        ):
            return "`runner_type` names a runner of your own"
        if script and script.path and script.names.isdisjoint(("Runner", "RUNNERS")):
            return f"`{shown_path(script.path, self.root)}` trains with code of its own"
        return None

    def read_run(self) -> None:
        model, config = self.model, self.config
        if self._toolbox_is_unseen:
            self.skip("the arguments of classes", f"the source of `{self.package}` was not found")
        if model and model.node["data_preprocessor"].absent and (preprocessor := self.preprocessor(model)):
            self.built.extend(model_parts(preprocessor))
        for metric in self.evaluators:
            self.builds(metric)
            for node in (node for task in metric.node["task_metrics"].children() for node in task.each()):
                self.builds(metric.beside(node, "metric"))
        if self.val and self._one_for_each_dataset:
            self.builds(self._one_for_each_dataset, rewritten=None)
        self._add_loops()
        if self.testing:
            self._add_test_augmentation()
        else:
            self._add_optimization()
        self._add_requirements()
        for hook in config["custom_hooks"].each():
            if hook.is_dict:
                self.builds(self.component(hook, "hook"), consumed=("priority",))
        for hook in config["default_hooks"].children():
            if hook.is_dict:
                self.builds(self.component(hook, "hook"), consumed=("priority",))

    @cached_property
    def _toolbox_is_unseen(self) -> bool:
        return bool(self.package) and self.package not in self.catalog.imports.frameworks

    @cached_property
    def _scope(self) -> Node:
        return self.config["default_scope"]

    def ambiguous(self, parts: Iterable[Component]) -> tuple[Component, ...]:
        return () if self._scope.given and not self._toolbox_is_unseen else tuple(filter(self._is_ambiguous, parts))

    def _is_ambiguous(self, part: Component) -> bool:
        scope = self._scope
        if self._toolbox_is_unseen and part.info and part.name == part.type_name and not part.scope:
            return part.registry != "optimizer"  # the toolbox may have its own class of this name
        if scope.unset and part.info is None and part.type_name:
            return self.catalog.find("any", part.type_name) is not None
        if not scope.unknown:
            return False
        homes = toolboxes_defining(part.name)
        return sum(generation == 2 and package != "mmcls" for package, generation in homes) > 1

    def preprocessor(self, model: Component) -> Component | None:
        """The model's own replaces the top-level one whole."""
        own = model.node["data_preprocessor"]
        node = self.config["data_preprocessor"] if own.absent else own
        default = default_preprocessor(model)
        typed = node.is_dict and ("type" in node.data or default or model in models.BUILDS_PREPROCESSOR)
        return model.beside(node, "model", default) if typed and node.data else None

    @cached_property
    def evaluators(self) -> list[Component]:
        node = self.config[f"{self.scored.value}_evaluator"]
        listed = node["metrics"] if node["metrics"].given and (node["type"].unset or self._shares_out(node)) else node
        return [
            self.component(metric, "metric")
            for metric in listed.each()
            if self.config[f"{self.scored.value}_cfg"].given and metric.is_dict and not _is_evaluator(metric)
        ]

    def _shares_out(self, node: Node) -> bool:
        """It is an evaluator that hands its `metrics` on as they are."""
        outer = self.component(node, "evaluator")
        return outer in metrics.PLAIN_EVALUATOR or outer in metrics.ONE_FOR_EACH_DATASET

    @cached_property
    def _one_for_each_dataset(self) -> Component | None:
        node = self.config[f"{self.scored.value}_evaluator"]
        # Looking for a metric among the evaluators would go through every other toolbox.
        if node["type"].given and not self.component(node, "metric").info:
            outer = self.component(node, "evaluator")
            return outer if outer in metrics.ONE_FOR_EACH_DATASET else None
        return None

    def sources_seen_by(self, metric: Component) -> Sequence[Source]:
        sources, index = super().sources_seen_by(metric), metric.node.key[-1]
        if not self._one_for_each_dataset:
            return sources
        parts = self.config[f"{self.scored.value}_dataloader"]["dataset"]["datasets"].key
        return [source for source in sources if source.dataset.node.key[: len(parts) + 1] == (*parts, index)]

    def has_own_test_split(self) -> bool:
        pairs = ((self.config[f"val_{name}"], self.config[f"test_{name}"]) for name in ("dataloader", "evaluator"))
        return any(test.given and not same_data(test.value, val.value) for val, test in pairs)

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if dataset.info is None or not unchanged(dataset, "_load_metainfo"):
            return None, False
        if assigned := dataset.assigned("_metainfo", self.toolbox.names_key):
            return self.names_in(assigned[0]) if assigned[1] else None, False
        node = self.metainfo(dataset, self.toolbox.names_key)
        return self.names_in(node, tolerated=True), node.unset

    def metainfo(self, dataset: Component, key: str) -> Node:
        given = dataset.passed_as("metainfo")[key]
        return self.type_metainfo(dataset, key) if given.absent else given

    def type_metainfo(self, dataset: Component, key: str) -> Node:
        """What the class itself says, which counts as set by `type`."""
        built_in = dataset.attribute("METAINFO")
        if dataset.assigned("METAINFO"):
            # It counts if it is set on the class, and not if it is set on the object.
            return Node(None, built_in.key, dataset.node).defaulting_to(
                Unknown("its constructor sets it", computed=False)
            )
        return Node(built_in[key].value, built_in.key, dataset.node)

    def split(self, role: Role) -> Split | None:
        node, toolbox = self.config[f"{role.value}_dataloader"], self.toolbox
        if node.unset or (role is not Role.TRAIN and self.config[f"{role.value}_cfg"].unset):
            return None
        defaults = self.invocation.calls(toolbox.loader_defaults_in) and not self.invocation.edited
        sampler = self.component(node["sampler"], "sampler")
        if sampler.node.is_dict:
            self.builds(sampler, "dataset", "seed")
        if node["batch_sampler"].is_dict:
            self.builds(self.component(node["batch_sampler"], "sampler"), "sampler", "batch_size")
        loop = self.config["train_cfg"]
        by_epoch = loop["by_epoch"].on or (loop["type"].text or "").endswith("EpochBasedTrainLoop")
        loader = DataLoader(
            node,
            node["batch_size"].defaulting_to(1),
            node["num_workers"].defaulting_to(0),
            node["persistent_workers"].defaulting_to(defaults and toolbox.persistent_workers and not self.testing),
            node["drop_last"].defaulting_to(False),
            finite=sampler in hooks.FINITE_SAMPLER and node["batch_sampler"].unset,
            pads_ranks=not sampler["round_up"].off,
            by_epoch=by_epoch,
            steps=loop["max_iters"].integer,
            stacks_images=(node["collate_fn"]["type"].text or "").endswith("default_collate")
            or (defaults and toolbox.stacks_images and node["collate_fn"].absent),
        )
        return self.read_split(role, loader, node["dataset"])

    def _add_requirements(self) -> None:
        config = self.config
        if why := self.own_loop:
            self.skip("the run's own settings", why)
            return
        if self.testing and all(config[name].unset for name in _TOGETHER[2]):
            outcome, help = "RuntimeError: `self._test_loop` should not be None", "repeat those of the validation"
            self.missing += [Required(config[name], outcome, help) for name in _TOGETHER[2]]
        elif not self.testing and sum(config[name].given for name in _TOGETHER[0]) < 2 and self.is_only_a_piece():
            return
        for names in _TOGETHER:
            unset = [config[name] for name in names if config[name].unset]
            if unset and any(config[name].given for name in names):
                outcome = f"ValueError: {listing(names)} should be either all None or not None"
                help = f"set {listing(f'`{name}`' for name in names)} together, or none of them"
                self.missing += [Required(node, outcome, help) for node in unset]
        if config["model"].absent:
            self.missing.append(Required(config["model"], "KeyError: 'model'", "add it, or inherit it"))
        kind, script = config["model"]["type"].text or ".", self.invocation.script
        if (
            config["default_scope"].unset
            and "." not in kind
            and config["model"]["_scope_"].unset
            and self.model
            and self.model.stock
            and not (script and script.names & _SET_THE_SCOPE)
        ):
            outcome = f"KeyError: {kind} is not in the mmengine::model registry"
            self.missing.append(Required(config["default_scope"], outcome, f"add `default_scope = {self.package!r}`"))
        self.expects(DICT, config["model"], config["randomness"])
        scope, unused = config["default_scope"], self._unused
        self.expects(optional(TEXT), scope, config["load_from"])
        if scope.text and is_typo(scope.text, self.package) and not self.loaded.pure_python:
            self.expects(one_of(self.package), scope)
        self.expects(optional(DICT), *[config[name] for name in _DICTS if name in config.data and name not in unused])
        self.expects(optional(DICTS), config["custom_hooks"])
        for hook in config["default_hooks"].children():
            self.expects(optional(DICT) if hook.name in hooks.DEFAULT_HOOKS else DICT, hook)
        self.expects(_NO_TUPLE, *([config[f"{self.scored.value}_evaluator"]] if self.val else []))
        self.expects(LOG_LEVEL, *([config["log_level"]] if config["log_level"].integer is None else []))
        for split in filter(None, (self.train, self.val)):
            self.expectations += _expectations_of_loader(split.loader.node)
        self._add_logging()
        self.expects(Keys(("seed",), ("diff_rank_seed", "deterministic")), config["randomness"])
        self.expects(optional(COUNT), config["randomness"]["seed"])
        self.expects(START_METHOD, config["env_cfg"]["mp_cfg"]["mp_start_method"])
        wrapper = config["optim_wrapper"]
        if wrapper["constructor"].unset and not self.testing:
            self.expects(Keys(("optimizer",)), wrapper)
            self.expects(DICT, wrapper["optimizer"])
        if self.val:
            self.expects(_ENDS, self.val.loader.node["sampler"]["type"])

    def _add_logging(self) -> None:
        processor, visualizer = self.config["log_processor"], self.config["visualizer"]
        if processor.is_dict:
            self.builds(self.component(processor, "log_processor", "LogProcessor"))
        self.expects(optional(DICT), visualizer)
        if visualizer.is_dict:
            drawer = self.component(visualizer, "visualizer")
            self.builds(drawer, "name", "save_dir")
            for node in visualizer["vis_backends"].each() if drawer.stock else ():
                if node.is_dict:
                    self.builds(drawer.beside(node, "vis_backend"), "save_dir", consumed=("name",))

    @property
    def _unused(self) -> Sequence[str]:
        return (*_TOGETHER[0], *_TOGETHER[1]) if self.testing else _TOGETHER[2]

    def _add_test_augmentation(self) -> None:
        if self.invocation.flags.has("--tta") and not self.invocation.edited and self.config["tta_model"].is_dict:
            self.builds(self.component(self.config["tta_model"], "model"), "module")

    def _add_loops(self) -> None:
        train, val = self.config["train_cfg"], self.config[f"{self.scored.value}_cfg"]
        if val.is_dict and self.val:
            self.builds(
                self.component(val, "loop", f"{self.scored.value.title()}Loop"), "runner", "dataloader", "evaluator"
            )
        if self.testing:
            return
        if train["type"].given:
            self.builds(self.component(train, "loop"), "runner", "dataloader")
        elif train.is_complete and train.on:
            loop = "EpochBasedTrainLoop" if train["by_epoch"].on else "IterBasedTrainLoop"
            if not train["by_epoch"].unknown:
                self.builds(self.component(train, "loop", loop), "runner", "dataloader", consumed=("by_epoch",))

    def _add_optimization(self) -> None:
        wrapper = self.config["optim_wrapper"]
        # Another constructor may read the keys as it likes.
        if one_optimizer := wrapper["optimizer"].is_dict and wrapper["constructor"].unset:
            outer = self.component(wrapper, "optim_wrapper", "OptimWrapper")
            self.builds(outer, "optimizer", consumed=("paramwise_cfg", "constructor"))
            self.builds(outer.beside(wrapper["optimizer"], "optimizer"), "params")
        for node in self.config["param_scheduler"].each():
            if node["type"].given or (node.is_dict and (one_optimizer or self.config["param_scheduler"].is_list)):
                scheduler = self.component(node, "param_scheduler")
                as_written = () if node["convert_to_iter_based"].off else None  # another factory rescales them
                self.builds(
                    scheduler,
                    "optimizer",
                    "end",
                    "param_name",
                    consumed=("convert_to_iter_based",),
                    rewritten=as_written,
                )


@unmet
def _expectations_of_loader(node: Node) -> Iterator[Expectation]:
    makes_batches = node["sampler"].given and node["batch_sampler"].unset and node["collate_fn"].absent
    yield Expectation(node["batch_size"], POSITIVE if makes_batches else optional(POSITIVE))
    yield Expectation(node["num_workers"], WORKERS)
    yield Expectation(node["dataset"], DICT)
    yield Expectation(node, Keys(("dataset",), _LOADER_KEYS))
    for setting, sampler in (("shuffle", "sampler"), ("drop_last", "batch_sampler")):
        yield Expectation(node[sampler], optional(DICT))
        if node[sampler].given:
            yield Expectation(node[setting], OFF._replace(description=f"False beside `{sampler}`", outcome=_EXCLUSIVE))


def _is_evaluator(node: Node) -> bool:
    """An evaluator holds metrics, and comes from a registry of its own."""
    return node["metrics"].given and (node["type"].text or "").endswith("Evaluator")
