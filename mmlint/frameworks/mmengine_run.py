"""How a run is laid out on mmengine."""

from __future__ import annotations

from mmlint.catalog import toolboxes_defining
from mmlint.config import Node
from mmlint.config.generation import MMENGINE_KEYS
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import (
    COUNT,
    DICT,
    DICTS,
    LOG_LEVEL,
    POSITIVE,
    START_METHOD,
    TEXT,
    WHOLE,
    Keys,
    Required,
    Shape,
    one_of,
    optional,
)
from mmlint.experiment.run import Experiment, SyncBn
from mmlint.experiment.sources.base import ClassNames, Role
from mmlint.experiment.splits import DataLoader, Split
from mmlint.frameworks.adapter import Adapter
from mmlint.frameworks.slots import model_parts
from mmlint.frameworks.spellings import COMMON_KEYS, OLD_KEYS_IN_NEW_CONFIGS, SEGMENTATION_SCORES, new_spelling
from mmlint.wording import is_typo, listing

_DEFAULT_HOOKS = {
    "runtime_info": "RuntimeInfoHook",
    "timer": "IterTimerHook",
    "sampler_seed": "DistSamplerSeedHook",
    "logger": "LoggerHook",
    "param_scheduler": "ParamSchedulerHook",
    "checkpoint": "CheckpointHook",
}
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
_DICTS = """model train_dataloader val_dataloader train_cfg val_cfg optim_wrapper default_hooks randomness env_cfg
log_processor""".split()


class MmengineAdapter(Adapter):
    name = "other-mmengine"
    title = "{package} on mmengine"
    generation = 2
    sync_bn = SyncBn.CONVERTED
    read_keys = MMENGINE_KEYS | COMMON_KEYS | {"data_preprocessor", "resume", "launcher", "tta_model", "tta_pipeline"}
    ignored_keys = OLD_KEYS_IN_NEW_CONFIGS
    wrappers = (*Adapter.wrappers, "MultiImageMixDataset", "KFoldDataset")
    persistent_workers = False
    stacks_images = False

    def add_run(self) -> None:
        run, config = self.experiment, self.config
        if run.model and run.model.node["data_preprocessor"].absent and (preprocessor := self.preprocessor(run.model)):
            run.built.extend(model_parts(preprocessor))
        run.train = self._split(Role.TRAIN)
        if not config["val_cfg"].unset:
            run.val = self._split(Role.VAL)
            for metric in self.evaluators():
                self.builds(metric)
                for node in (node for task in metric.node["task_metrics"].children() for node in task.each()):
                    self.builds(metric.beside(node, "metric"))
                run.metrics.extend(metric.node["metric"].each())
        self._add_loops()
        self._add_optimization()
        self._add_requirements()
        for hook in config["custom_hooks"].each():
            if hook.is_dict:
                self.builds(self.component(hook, "hook"), consumed=("priority",))
        for hook in config["default_hooks"].children():
            if hook.is_dict:
                self.builds(self.component(hook, "hook", _DEFAULT_HOOKS.get(hook.name)), consumed=("priority",))

    def describe(self) -> Experiment:
        run = super().describe()
        if self.config["default_scope"].unknown:
            # The toolbox is then a guess, and another may have its own class of the same name.
            run.built = [built for built in run.built if _is_unambiguous(built.component.name)]
        return run

    def preprocessor(self, model: Component) -> Component | None:
        """The model's own replaces the top-level one whole."""
        own = model.node["data_preprocessor"]
        node = self.config["data_preprocessor"] if own.absent else own
        default = "ClsDataPreprocessor" if model.is_a("ImageClassifier") else None
        typed = node.is_dict and ("type" in node.data or default or model.is_a("BaseSegmentor", "BaseDetector"))
        return model.beside(node, "model", default) if typed and node.data else None

    def evaluators(self) -> list[Component]:
        node = self.config["val_evaluator"]
        metrics = node["metrics"] if node.is_dict and node["metrics"].given and node["type"].unset else node
        return [
            self.component(metric, "metric")
            for metric in metrics.each()
            if metric.is_dict and not _is_evaluator(metric)
        ]

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if dataset.info is None or not dataset.hands_on("metainfo") or not dataset.keeps("_load_metainfo"):
            return None, False
        node = self.metainfo(dataset, "classes")
        return self.names_in(node, tolerated=True), node.unset

    def metainfo(self, dataset: Component, key: str) -> Node:
        given = dataset["metainfo"][key]
        return self.type_metainfo(dataset, key) if given.absent else given

    def type_metainfo(self, dataset: Component, key: str) -> Node:
        """What the class itself says, which counts as set by `type`."""
        built_in = dataset.attribute("METAINFO")
        return Node(built_in[key].value, built_in.key, dataset.node, written=False)

    @staticmethod
    def respell(component: Component, argument: str | None) -> str | None:
        return new_spelling(component, argument)

    def _split(self, role: Role) -> Split | None:
        node = self.config[f"{role.value}_dataloader"]
        if node.unset:
            return None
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
            node["persistent_workers"].defaulting_to(self.persistent_workers),
            node["drop_last"].defaulting_to(False),
            finite=sampler.is_stock("DefaultSampler") and node["batch_sampler"].unset,
            by_epoch=by_epoch,
            steps=loop["max_iters"].integer,
            stacks_images=(node["collate_fn"]["type"].text or "").endswith("default_collate")
            or (self.stacks_images and node["collate_fn"].absent),
        )
        split = Split(role, loader)
        self.add_dataset(split, self.component(node["dataset"], "dataset"))
        return split

    def _add_requirements(self) -> None:
        run, config = self.experiment, self.config
        if sum(config[name].given for name in _TOGETHER[0]) < 2:
            self.skip("the run's own settings", "the file is not a whole training config")
            return
        for names in _TOGETHER:
            if any(config[name].given for name in names):
                outcome = f"ValueError: {listing(names)} should be either all None or not None"
                help = f"set {listing(f'`{name}`' for name in names)} together, or none of them"
                run.required += [Required(config[name], outcome, help) for name in names if config[name].unset]
        if config["model"].absent:
            run.required.append(Required(config["model"], "KeyError: 'model'", "add it, or inherit it"))
        kind = config["model"]["type"].text or "."
        if (
            config["default_scope"].unset
            and "." not in kind
            and config["model"]["_scope_"].unset
            and run.model
            and run.model.stock
        ):
            outcome = f"KeyError: {kind} is not in the mmengine::model registry"
            run.required.append(Required(config["default_scope"], outcome, f"add `default_scope = {self.package!r}`"))
        scope = config["default_scope"]
        self.expects(optional(TEXT), scope, config["load_from"])
        if scope.text and is_typo(scope.text, self.package) and not self.experiment.config.pure_python:
            self.expects(one_of(self.package), scope)
        self.expects(optional(DICT), *(config[name] for name in _DICTS))
        self.expects(optional(DICTS), config["custom_hooks"])
        self.expects(optional(DICT), *config["default_hooks"].children())
        self.expects(
            Shape("a dict or a list", lambda node: not isinstance(node.data, tuple)),
            *([config["val_evaluator"]] if run.val else []),
        )
        self.expects(LOG_LEVEL, *([config["log_level"]] if config["log_level"].integer is None else []))
        for split in run.splits:
            self.expects(optional(POSITIVE), split.loader.batch_size)
            self.expects(COUNT, split.loader.workers)
            self.expects(DICT, split.loader.node["dataset"])
            self.expects(Keys(("dataset",), _LOADER_KEYS), split.loader.node)
        self.expects(Keys(("seed",), ("diff_rank_seed", "deterministic")), config["randomness"])
        self.expects(optional(WHOLE), config["randomness"]["seed"])
        self.expects(START_METHOD, config["env_cfg"]["mp_cfg"]["mp_start_method"])
        wrapper = config["optim_wrapper"]
        if wrapper["constructor"].unset:
            self.expects(Keys(("optimizer",)), wrapper)
            self.expects(DICT, wrapper["optimizer"])
        if run.val:
            endless = Shape(
                "a sampler that ends, or validation never does", lambda node: "Infinite" not in (node.text or "")
            )
            self.expects(endless, run.val.loader.node["sampler"]["type"])
        self._expect_best_metric()

    def _expect_best_metric(self) -> None:
        """`save_best` names a result of the validation. mmlint knows those of `Accuracy` and `IoUMetric`."""
        metrics = self.evaluators() if self.experiment.val else []
        if len(metrics) != 1 or not metrics[0].node["prefix"].unset:
            return
        best, metric = self.config["default_hooks"]["checkpoint"]["save_best"].each(), metrics[0]
        if metric.is_stock("Accuracy") and metric.node["thrs"].absent:
            self.expects(one_of("auto", *(f"accuracy/top{k.data}" for k in metric["topk"].each())), *best)
        elif metric.is_stock("IoUMetric"):
            self.expects(one_of(*SEGMENTATION_SCORES), *best)

    def _add_loops(self) -> None:
        train, val = self.config["train_cfg"], self.config["val_cfg"]
        if train["type"].given:
            self.builds(self.component(train, "loop"), "runner", "dataloader")
        elif train.is_complete and train.on:
            loop = "EpochBasedTrainLoop" if train["by_epoch"].on else "IterBasedTrainLoop"
            if not train["by_epoch"].unknown:
                self.builds(self.component(train, "loop", loop), "runner", "dataloader", consumed=("by_epoch",))
        if val.is_dict and self.experiment.val:
            self.builds(self.component(val, "loop", "ValLoop"), "runner", "dataloader", "evaluator")

    def _add_optimization(self) -> None:
        wrapper = self.config["optim_wrapper"]
        # Another constructor may read the keys as it likes.
        if wrapper["optimizer"].is_dict and wrapper["constructor"].unset:
            outer = self.component(wrapper, "optim_wrapper", "OptimWrapper")
            self.builds(outer, "optimizer", consumed=("paramwise_cfg", "constructor"))
            self.builds(outer.beside(wrapper["optimizer"], "optimizer"), "params")
        for node in self.config["param_scheduler"].each():
            if node["type"].given or (node.is_dict and node.parent and node.parent.is_list):
                scheduler = self.component(node, "param_scheduler")
                self.builds(scheduler, "optimizer", "end", "param_name", consumed=("convert_to_iter_based",))


def _is_evaluator(node: Node) -> bool:
    """An evaluator holds metrics, and comes from a registry of its own."""
    return node["metrics"].given and (node["type"].text or "").endswith("Evaluator")


def _is_unambiguous(name: str) -> bool:
    return sum(generation == 2 and package != "mmcls" for package, generation in toolboxes_defining(name)) < 2
