"""How a run is laid out on mmcv 1.x."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.config.bases import OPENMMLAB_PACKAGES
from mmlint.config.generation import MMCV_KEYS
from mmlint.config.values import same_data
from mmlint.experiment.batches import Normalisation
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Keys, Required, Shape
from mmlint.experiment.pipeline import Does
from mmlint.experiment.schedule import Schedule
from mmlint.experiment.sources.base import ClassNames, Role, Source
from mmlint.experiment.splits import DataLoader, Split
from mmlint.findings import shown_path
from mmlint.records import cached_property
from mmlint.toolboxes.behaviour import datasets, spellings
from mmlint.toolboxes.behaviour.changes import unchanged
from mmlint.toolboxes.behaviour.record import Behaviour
from mmlint.toolboxes.behaviour.shapes import (
    DICT,
    DICTS,
    INTERVAL,
    LOG_LEVEL,
    OFF,
    POSITIVE,
    TEXT,
    WORKERS,
    never,
    optional,
)
from mmlint.toolboxes.reading.printing import printable_texts
from mmlint.toolboxes.reading.reader import Reader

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
_NO_LABELS = never(
    "another step, as a scored set hands its pipeline no annotations",
    outcome="KeyError: 'ann_info', at the first sample that is scored",
    help="remove it; the dataset reads the annotations for the evaluation itself",
)


class MmcvReader(Reader):
    read_keys = MMCV_KEYS | spellings.COMMON_KEYS | {"optimizer", "sampler", "gpu_ids", "seed", "cudnn_benchmark"}
    ignored_keys = spellings.NEW_KEYS_IN_OLD_CONFIGS
    reads_instance_names = False
    """A dataset's constructor starts from `self.CLASSES`, rather than from the class's."""
    dataset_keys_consumed = ("separate_eval",)
    # The builder makes a wrapper's datasets first, and one dataset for each entry of a list of paths.
    dataset_keys_rewritten = tuple(
        "dataset datasets ann_file img_prefix seg_prefix proposal_file data_prefix img_dir ann_dir split".split()
    )

    def schedule(self) -> Schedule | None:
        from mmlint.toolboxes.reading.late.mmcv_schedule import read_schedule

        return read_schedule(self)

    def measures(self) -> Sequence[Node]:
        return self.config["evaluation"]["metric"].each()

    @cached_property
    def own_loop(self) -> str | None:
        script = self.invocation.script
        module = script and script.trainer_module
        if self.testing:
            return None
        if script is None or script.path is None or (module and module.partition(".")[0] in OPENMMLAB_PACKAGES):
            return None
        return f"`{shown_path(script.path, self.root)}` trains with " + (f"`{module}`" if module else "code of its own")

    def read_run(self) -> None:
        config, known = self.config, bool(self.toolbox.packages) and self.usual_trainer
        if why := self.own_loop:
            self.skip("the run's own settings", why)
            return
        if self.testing:
            lacking = [node for node in (config["model"], config["data"]["test"]) if node.unset]
            for name in () if self.invocation.script or lacking else self.toolbox.scripts.test_reads:
                lacking += [node] if (node := self._setting(name, Role.TEST)).absent else []
            self.missing += [Required(node, f"AttributeError, for `{node.name}`", "add it") for node in lacking]
            self.expects(WORKERS, *([self.val.loader.workers] if self.val and self.val.loader.workers.written else []))
            return
        if config["optimizer"]["type"].given or (config["optimizer"].is_dict and known):
            optimizer = self.component(config["optimizer"], "optimizer")
            # Another constructor may read the keys as it likes.
            if config["optimizer"]["constructor"].unset:
                self.builds(optimizer, "params", consumed=("paramwise_cfg", "constructor"))
        if config["runner"].is_dict and config["runner"]["constructor"].unset:
            runner = self.component(config["runner"], "runner")
            self.builds(runner, "model", "logger", consumed=("options_cfg", "ipu_model_cfg"))  # for IPUs
        custom = config["custom_hooks"].each() if self.toolbox.custom_hooks else ()
        for hook in (*custom, *config["log_config"]["hooks"].each()):
            if hook.is_dict:
                self.builds(self.component(hook, "hook"), "interval", consumed=("priority",))
        if config["checkpoint_config"].is_dict:
            self.builds(self.component(config["checkpoint_config"], "hook", "CheckpointHook"))
        if config["optimizer_config"].is_dict and config["fp16"].unset and known:
            self.builds(self.component(config["optimizer_config"], "hook", "OptimizerHook"))
        self._add_schedule(config["lr_config"])
        self.expectations += printable_texts(self)
        if known:
            self._add_requirements()

    def _add_requirements(self) -> None:
        config, data = self.config, self.config["data"]
        missing = [config[name] for name in _REQUIRED if name not in config.data and config[name].absent]
        lacks_much = len(missing) > 2 and not all(config[name].given for name in ("model", "data", "optimizer"))
        if lacks_much and self.is_only_a_piece():
            return
        if all(config[name].absent for name in self.toolbox.length_keys):
            missing.append(config[self.toolbox.length_keys[0]])
        missing += [
            node for name in self.toolbox.required_data if data.is_dict and (node := self._setting(name)).absent
        ]
        # Where validation is switched off, the None is the script's.
        emptied = (node for node in (data["train"], data["val"]) if node.unset and node.value)
        missing += [node for node in emptied if node.value is self.written.follow(node.key).value]
        help = "add it, or inherit the toolbox's runtime and schedule bases"
        self.missing += [Required(node, f"AttributeError or TypeError, for `{node.name}`", help) for node in missing]
        self.expects(DICT, config["model"], data, config["optimizer"], config["runner"], config["evaluation"])
        self.expects(optional(DICT), *(config[f"{name}_config"] for name in ("lr", "optimizer", "checkpoint", "log")))
        if self.toolbox.custom_hooks:
            self.expects(self.toolbox.custom_hooks, config["custom_hooks"])
        self.expects(DICTS, config["log_config"]["hooks"])
        self.expects(optional(TEXT), config["load_from"], config["resume_from"])
        self.expects(POSITIVE, data["samples_per_gpu"])
        self.expects(INTERVAL, config["evaluation"]["interval"])
        self.expects(WORKERS, data["workers_per_gpu"])
        if config["checkpoint_config"]["type"].absent:
            self.expects(Keys(allowed=tuple(_CHECKPOINT_KEYS)), config["checkpoint_config"])
        self.expects(Keys(("policy",)), config["lr_config"])
        self.expects(TEXT, config["lr_config"]["policy"])
        self.expects(Keys(("interval", "hooks")), config["log_config"])
        self.expects(_WORKFLOW, config["workflow"])
        self.expects(LOG_LEVEL, *([config["log_level"]] if config["log_level"].integer is None else []))

    def class_names(self, dataset: Component) -> tuple[ClassNames | None, bool]:
        if dataset.info is None or not unchanged(dataset, "get_classes get_classes_and_palette"):
            return None, False
        node, assigned = dataset.passed_as("classes"), dataset.assigned("CLASSES")
        if assigned and (assigned[1] or (node.unset and self.reads_instance_names)):
            node = assigned[0]
        elif assigned and node.unset:
            return None, False  # it counts if it is set on the class, and is overwritten if it is set on the object
        elif node.unset:
            node = dataset.attribute("CLASSES")
        return self.names_in(node), node.unset

    def has_own_test_split(self) -> bool:
        data = self.config["data"]
        return data["test"].given and not same_data(data["test"].value, data["val"].value)

    def only_writes(self) -> bool:
        """The test script was told to save or show the predictions, and not to score them."""
        return self.testing and self.config["evaluation"]["metric"].length == 0

    def is_scored_by(self, kind: Behaviour) -> bool:
        return self.val is not None and all(source.dataset in kind for source in self.val.sources)

    def pipeline_normalisation(self) -> Normalisation | None:
        step = self.first_source.pipeline.find(Does.NORMALISE) if self.first_source else None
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

    def split(self, role: Role) -> Split | None:
        data, toolbox = self.config["data"], self.toolbox
        if (role is Role.VAL and not self._validates()) or data[role.value].unset:
            return None

        def setting(name: str, default: object) -> Node:
            node = self._setting(name, role) if reads(name) else Node(None, (*data.key, name), data)
            return node.defaulting_to(default)

        def reads(name: str) -> bool:
            return toolbox.loader_keys is None or name in toolbox.loader_keys

        batch, workers = (
            self._setting(name, role).defaulting_to(None) for name in ("samples_per_gpu", "workers_per_gpu")
        )
        if role is not Role.TRAIN and not toolbox.stacks_images and "_dataloader" not in batch.path:
            batch = Node(None, (*data.key, f"{role.value}_dataloader", batch.name), data).defaulting_to(1)
        drop_last = setting("drop_last", toolbox.drops_last and role is Role.TRAIN)
        persistent = setting("persistent_workers", toolbox.persistent_workers)
        by_epoch = self.config["runner"]["type"].text == "EpochBasedRunner"
        finite, steps = (
            self.config["sampler"].unset and data["sampler"].unset and not toolbox.fills_batches,
            self.config["runner"]["max_iters"].integer,
        )
        loader = DataLoader(data, batch, workers, persistent, drop_last, finite, by_epoch, steps, toolbox.stacks_images)
        fixed = frozenset(name for name in ("drop_last", "persistent_workers") if not reads(name))
        split = self.read_split(role, loader._replace(fixed=fixed), data[role.value])
        for source in split.sources:
            self._expect_labels_only_in_training(source)
        return split

    def _expect_labels_only_in_training(self, source: Source) -> None:
        loaders = (step.component for step in source.pipeline.unrolled if step.does is Does.LOAD_LABELS)
        step, mode = next(loaders, None), source.dataset.node["test_mode"]
        if step is None or source.dataset not in datasets.TESTS_WITHOUT_LABELS or source.pipeline.doubt:
            return
        if source.role is Role.TRAIN:
            self.expects(OFF._replace(description="False in a training set"), mode)
        elif mode.absent:
            self.expects(_NO_LABELS, step.node["type"])

    def _setting(self, name: str, role: Role = Role.TRAIN) -> Node:
        data = self.config["data"]
        specific = data[f"{role.value}_dataloader"][name]
        if not specific.absent and self.toolbox.loader_keys is None:
            return specific
        renamed = data["imgs_per_gpu"]  # mmdet 2 still takes this name, and prefers it
        return renamed if name == "samples_per_gpu" and renamed.given and self.toolbox.fills_batches else data[name]
