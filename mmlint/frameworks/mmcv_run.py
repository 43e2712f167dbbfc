"""How a run is laid out on mmcv 1.x."""

from __future__ import annotations

from typing import ClassVar

from mmlint.config import Node
from mmlint.config.generation import MMCV_KEYS
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import (
    COUNT,
    DICT,
    DICTS,
    INTERVAL,
    LOG_LEVEL,
    POSITIVE,
    TEXT,
    Keys,
    Required,
    Shape,
    optional,
)
from mmlint.experiment.run import Normalisation, SyncBn
from mmlint.experiment.sources.base import ClassNames, Role
from mmlint.experiment.splits import DataLoader, Split
from mmlint.frameworks.adapter import Adapter
from mmlint.frameworks.spellings import COMMON_KEYS, NEW_KEYS_IN_OLD_CONFIGS

_REQUIRED = """model data optimizer optimizer_config lr_config checkpoint_config log_config log_level load_from
resume_from workflow""".split()


def _is_phase(node: Node) -> bool:
    return isinstance(node.data, tuple) and node.length == 2 and node[0].text in ("train", "val")


# The hook hands what it does not know to `save_checkpoint`, which fails only when the first checkpoint is due.
_CHECKPOINT_KEYS = """interval by_epoch save_optimizer out_dir max_keep_ckpts save_last sync_buffer file_client_args
filename_tmpl meta create_symlink""".split()
_WORKFLOW = Shape(
    "a list of tuples such as [('train', 1)]",
    lambda node: isinstance(node.data, list) and node.on and all(map(_is_phase, node.children())),
)


class MmcvAdapter(Adapter):
    name = "other-mmcv"
    title = "a toolbox on mmcv 1.x"
    generation = 1
    sync_bn: ClassVar[SyncBn | None] = None
    read_keys = MMCV_KEYS | COMMON_KEYS | {"optimizer", "sampler", "gpu_ids", "seed", "cudnn_benchmark"}
    ignored_keys = NEW_KEYS_IN_OLD_CONFIGS
    wrappers = ("MultiImageMixDataset", "KFoldDataset")
    lenient_wrappers: ClassVar[tuple[str, ...]] = ("RepeatDataset", "ClassBalancedDataset", "ConcatDataset")
    required_data: ClassVar[tuple[str, ...]] = ("train", "val", "samples_per_gpu", "workers_per_gpu")
    hook_list = optional(DICTS)
    persistent_workers = True
    drops_last = fills_batches = stacks_images = False

    def add_run(self) -> None:
        run, config = self.experiment, self.config
        run.train = self._split(Role.TRAIN)
        if self._validates():
            run.val = self._split(Role.VAL)
            run.metrics = config["evaluation"]["metric"].each()
        if config["optimizer"]["type"].given or (config["optimizer"].is_dict and self.name != MmcvAdapter.name):
            optimizer = self.component(config["optimizer"], "optimizer")
            # Another constructor may read the keys as it likes.
            if config["optimizer"]["constructor"].unset:
                self.builds(optimizer, "params", consumed=("paramwise_cfg", "constructor"))
        if config["runner"].is_dict:
            runner = self.component(config["runner"], "runner")
            self.builds(runner, "model", "logger", consumed=("options_cfg", "ipu_model_cfg"))  # for IPUs
        for hook in (*config["custom_hooks"].each(), *config["log_config"]["hooks"].each()):
            if hook.is_dict:
                self.builds(self.component(hook, "hook"), "interval", consumed=("priority",))
        if config["checkpoint_config"].is_dict:
            self.builds(self.component(config["checkpoint_config"], "hook", "CheckpointHook"))
        if config["optimizer_config"].is_dict and config["fp16"].unset and self.name != MmcvAdapter.name:
            self.builds(self.component(config["optimizer_config"], "hook", "OptimizerHook"))
        self._add_schedule(config["lr_config"])
        if self.name != MmcvAdapter.name:
            self._add_requirements()

    def _add_requirements(self) -> None:
        config, data = self.config, self.config["data"]
        missing = [config[name] for name in _REQUIRED if config[name].absent]
        if len(missing) > 2 and not all(config[name].given for name in ("model", "data", "optimizer")):
            self.skip("the run's own settings", "the file is not a whole training config")
            return
        if all(config[name].absent for name in ("runner", "total_epochs", "total_iters")):
            missing.append(config["runner"])
        missing += [
            data[name]
            for name in self.required_data
            if data.is_dict and data[name].absent and data["train_dataloader"][name].absent
        ]
        help = "add it, or inherit the toolbox's runtime and schedule bases"
        self.experiment.required = [
            Required(node, f"AttributeError or TypeError, for `{node.name}`", help) for node in missing
        ]
        self.expects(DICT, config["model"], data, config["optimizer"], config["runner"], config["evaluation"])
        self.expects(optional(DICT), *(config[f"{name}_config"] for name in ("lr", "optimizer", "checkpoint", "log")))
        self.expects(self.hook_list, config["custom_hooks"])
        self.expects(DICTS, config["log_config"]["hooks"])
        self.expects(optional(TEXT), config["load_from"], config["resume_from"])
        self.expects(POSITIVE, data["samples_per_gpu"])
        self.expects(INTERVAL, config["evaluation"]["interval"])
        self.expects(COUNT, data["workers_per_gpu"])
        if config["checkpoint_config"]["type"].absent:
            self.expects(Keys(allowed=tuple(_CHECKPOINT_KEYS)), config["checkpoint_config"])
        self.expects(Keys(("policy",)), config["lr_config"])
        self.expects(Keys(("interval", "hooks")), config["log_config"])
        self.expects(_WORKFLOW, config["workflow"])
        self.expects(LOG_LEVEL, *([config["log_level"]] if config["log_level"].integer is None else []))

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if (
            dataset.info is None
            or not dataset.hands_on("classes")
            or not dataset.keeps("get_classes", "get_classes_and_palette")
        ):
            return None, False
        node = dataset["classes"] if not dataset["classes"].unset else dataset.attribute("CLASSES")
        return self.names_in(node), node.unset

    def pipeline_normalisation(self) -> Normalisation | None:
        train = self.experiment.train
        step = train.sources[0].pipeline.find("Normalize") if train and train.sources else None
        return Normalisation(step["mean"], step["std"], broadcasts=False) if step else None

    def _add_schedule(self, schedule: Node) -> None:
        if policy := schedule["policy"].text:
            hook = f"{policy.title() if policy.islower() else policy}LrUpdaterHook"
            self.builds(self.component(schedule, "hook", hook), consumed=("policy",))

    def _validates(self) -> bool:
        interval, runner = self.config["evaluation"]["interval"].integer, self.config["runner"]
        length = runner["max_epochs"].integer or runner["max_iters"].integer
        if interval and length and interval > length and self.config["evaluation"]["start"].unset:
            self.skip("val data", "the run ends before its first evaluation")
            return False
        return True

    def _split(self, role: Role) -> Split | None:
        data = self.config["data"]
        if data[role.value].unset:
            return None

        def setting(name: str, default: object = None) -> Node:
            specific = data[f"{role.value}_dataloader"][name]
            return (data[name] if specific.absent else specific).defaulting_to(default)

        batch, drop_last = setting("samples_per_gpu"), setting("drop_last", self.drops_last and role is Role.TRAIN)
        workers, persistent = setting("workers_per_gpu"), setting("persistent_workers", self.persistent_workers)
        by_epoch = self.config["runner"]["type"].text == "EpochBasedRunner"
        finite, steps = (
            self.config["sampler"].unset and not self.fills_batches,
            self.config["runner"]["max_iters"].integer,
        )
        loader = DataLoader(data, batch, workers, persistent, drop_last, finite, by_epoch, steps, self.stacks_images)
        split = Split(role, loader)
        self.add_dataset(split, self.component(data[role.value], "dataset"))
        return split
