"""Hooks, loops, samplers and optimizers."""

from __future__ import annotations

from mmlint.toolboxes.behaviour.record import Behaviour

DEFAULT_HOOKS = ("runtime_info", "timer", "sampler_seed", "logger", "param_scheduler", "checkpoint")
"""mmengine has its own for these names. A config replaces one whole, or removes it with None."""
OWN_HOOK = "LabelGuardHook"
"""mmlint's, which it registers at run time."""
COMPARES_COUNTS = Behaviour("NumClassCheckHook")
SAVES = Behaviour("CheckpointHook")
STEPS_SCHEDULERS = Behaviour("ParamSchedulerHook")
STOPS_EARLY = Behaviour("EarlyStoppingHook")
ENDS_MIXING = Behaviour("mmdet.YOLOXModeSwitchHook")
SWITCHES_PIPELINE = Behaviour("PipelineSwitchHook")
RULE_HINTS = {"greater": tuple("acc top ar@ auc precision map mdice miou".split()), "less": ("loss",)}
ONLOOKERS = Behaviour(
    """RuntimeInfoHook IterTimerHook DistSamplerSeedHook LoggerHook ParamSchedulerHook EmptyCacheHook SyncBuffersHook
    SyncNormHook SetEpochInfoHook CheckInvalidLossHook MemoryProfilerHook ProfilerHook VisualizationHook
    DetVisualizationHook SegVisualizationHook Det3DVisualizationHook TrackVisualizationHook TextLoggerHook
    TensorboardLoggerHook EMAHook ExpMomentumEMAHook LinearMomentumEMAHook OptimizerHook Fp16OptimizerHook
    GradientCumulativeOptimizerHook GradientCumulativeFp16OptimizerHook DistOptimizerHook"""
)
"""They take nothing for granted about the rest of the config."""
KNOWN_HOOKS = (COMPARES_COUNTS, SAVES, STOPS_EARLY, ENDS_MIXING, SWITCHES_PIPELINE)
"""Besides the onlookers."""

BY_EPOCH = Behaviour("EpochBasedTrainLoop EpochBasedRunner", check="the schedule")
BY_ITERATION = Behaviour("IterBasedTrainLoop IterBasedRunner", check="the schedule")
SCORING_LOOP = Behaviour("ValLoop TestLoop")
FINITE_SAMPLER = Behaviour("DefaultSampler")
ENDLESS_SAMPLER = Behaviour("InfiniteSampler MultiSourceSampler GroupMultiSourceSampler")
KEEPS_BATCH_COUNT = Behaviour("AspectRatioBatchSampler")

DECAY_FACTORS = ("bias_decay_mult", "norm_decay_mult", "dwconv_decay_mult")
ADAM = Behaviour("Adam AdamW Adamax NAdam RAdam")
OPTIMIZER_READS = {
    Behaviour("SGD"): "dampening",
    ADAM: "betas",
    Behaviour("RMSprop"): "centered",
}
