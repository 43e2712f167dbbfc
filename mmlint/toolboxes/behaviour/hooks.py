"""Hooks, loops and samplers."""

from __future__ import annotations

from mmlint.toolboxes.behaviour.record import Behaviour

DEFAULT_HOOKS = {
    "runtime_info": "RuntimeInfoHook",
    "timer": "IterTimerHook",
    "sampler_seed": "DistSamplerSeedHook",
    "logger": "LoggerHook",
    "param_scheduler": "ParamSchedulerHook",
    "checkpoint": "CheckpointHook",
}
OWN_HOOK = "LabelGuardHook"
"""mmlint's, which it registers at run time."""
COMPARES_COUNTS = Behaviour("NumClassCheckHook")
FINITE_SAMPLER = Behaviour("DefaultSampler")
