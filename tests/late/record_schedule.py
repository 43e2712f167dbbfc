"""Runs the real loops, hooks and schedulers of some configs on a toy model, and prints what happened when.

Started by the test trainer: `record_schedule.py FOLDER --work-dir DIR SAMPLES`.
"""

import json
import logging
import sys
from pathlib import Path

import torch


class Toy(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.ones(1))
        self.seen = {"rates": [], "validation": [], "checkpoint": []}

    def note(self, event):
        self.seen[event].append(len(self.seen["rates"]))

    def train_step(self, batch, optimizer=None, optim_wrapper=None):
        self.seen["rates"].append((optimizer or optim_wrapper).param_groups[0]["lr"])
        return {"loss": self.weight.sum()}

    def val_step(self, batch):
        self.note("validation")
        return [{}]


def on_mmengine(path, toy, work_dir, samples):
    from mmengine import Config
    from mmengine.runner import Runner

    cfg = Config.fromfile(path)
    Runner._log_env = Runner.dump_config = Runner._init_model_weights = lambda *_: None
    Runner.save_checkpoint = lambda *_, **__: toy.note("checkpoint")
    loader = torch.utils.data.DataLoader
    Runner(
        toy,
        work_dir,
        train_dataloader=dict(
            dataset=range(samples), batch_size=cfg.train_dataloader.batch_size, sampler=dict(type="DefaultSampler")
        ),
        val_dataloader=loader([0]),
        val_evaluator=[],
        val_cfg={},
        default_hooks=dict(cfg.default_hooks, logger=None),
        log_level="ERROR",
        default_scope="mmyolo" if cfg.default_scope == "mmyolo" else "mmdet",
        **{name: cfg.get(name) for name in ("train_cfg", "optim_wrapper", "param_scheduler", "auto_scale_lr")},
    ).train()


def on_mmcv(path, toy, work_dir, samples):
    from mmcv import Config
    from mmcv.runner import EvalHook, build_optimizer, build_runner

    cfg = Config.fromfile(path)
    given = dict(
        model=toy, optimizer=build_optimizer(toy, cfg.optimizer), work_dir=work_dir, logger=logging.getLogger()
    )
    runner = build_runner(cfg.runner, default_args=given)
    runner.save_checkpoint = lambda *_, **__: toy.note("checkpoint")
    runner.register_training_hooks(cfg.lr_config, None, cfg.checkpoint_config)
    loader = torch.utils.data.DataLoader(range(samples), cfg.data.samples_per_gpu)
    scoring = EvalHook(loader, cfg.evaluation.get("start"), cfg.evaluation.interval, "Epoch" in cfg.runner.type)
    scoring._do_evaluate = lambda _: toy.note("validation")
    runner.register_hook(scoring)
    runner.run([loader], cfg.workflow)


if __name__ == "__main__":
    folder, _, work, count = sys.argv[1:]
    seen = {}
    for config in sorted(Path(folder).glob("*.py")):
        model = Toy()
        (on_mmengine if "mmengine" in sys.modules else on_mmcv)(str(config), model, work, int(count))
        seen[config.stem] = model.seen
    print(json.dumps(seen))
