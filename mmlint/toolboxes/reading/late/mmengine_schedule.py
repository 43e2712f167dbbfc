"""The schedule of a run on mmengine."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Keys, Shape
from mmlint.experiment.schedule import Phase, Schedule
from mmlint.toolboxes.behaviour import hooks, schedulers
from mmlint.toolboxes.behaviour.changes import is_published, why_unknown
from mmlint.toolboxes.behaviour.shapes import NUMBER
from mmlint.toolboxes.reading.installation import version_is
from mmlint.toolboxes.reading.late import timing

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_IN_EPOCHS = Shape("True, as `convert_to_iter_based` converts from epochs", lambda node: node.on)
_ABOVE_ZERO = Shape("above 0, as each step divides by it", lambda node: node.data != 0)
_ENDS_SCHEDULER = _ABOVE_ZERO._replace(
    description="above 0, as a scheduler ends with the run", outcome="ValueError: end should be larger than begin"
)
_BESIDE_ARGUMENTS = ("type", "_scope_", "_delete_", "priority", "meta", "callback")
_NUMBERS = Shape("a list of numbers", lambda node: node.is_list or isinstance(node.data, (range, set, str, dict)))


def read_schedule(reader: Reader) -> Schedule | None:
    loop = reader.part_at("train_cfg")
    by_epoch = loop in hooks.BY_EPOCH
    if loop is None or not (by_epoch or loop in hooks.BY_ITERATION):
        if loop:
            reader.skip("the schedule", why_unknown(loop))
        return None
    length = loop["max_epochs" if by_epoch else "max_iters"]
    if (total := timing.whole_count(length)) is None:
        if length.integer == 0 and any(part.node["end"].absent for part in reader.parts_from("param_scheduler")):
            reader.expects(_ENDS_SCHEDULER, length)
        return None
    sampler = reader.part_at("train_dataloader", "sampler")
    schedule = Schedule(
        length,
        total,
        by_epoch,
        _epoch_length(reader, sampler),
        validations=_validations(reader, loop, total),
        validation_settings=(loop["val_interval"], loop["val_begin"]),
        endless_sampler=sampler if sampler in hooks.ENDLESS_SAMPLER and _follows_sampler(reader) else None,
    )
    saver = _checkpoint_hook(reader)
    saving = timing.read_saving(saver, schedule, saver["by_epoch"], saver["filename_tmpl"]) if saver else None
    if saver and saving and any(saving.times) and saver.info and is_published(saver.info):
        # It hands what it does not know to `save_checkpoint`.
        reader.expects(Keys(allowed=(*saver.info.signature.parameters, *_BESIDE_ARGUMENTS)), saver.node)
    if reader.config["auto_scale_lr"]["enable"].on:
        reader.expects(Keys(("base_batch_size",)), reader.config["auto_scale_lr"])
    return _with_phases(reader, schedule._replace(saving=saving))


def _checkpoint_hook(reader: Reader) -> Component | None:
    """The only one that saves; mmengine's default stands in where the config names none."""
    node = reader.config["default_hooks"]["checkpoint"]
    savers = [hook for hook in reader.acting_hooks if hook in hooks.SAVES]
    if node.absent:
        savers.append(reader.component(node.defaulting_to({"interval": 1}), "hook", "CheckpointHook"))
    return savers[0] if len(savers) == 1 else None


def _follows_sampler(reader: Reader) -> bool:
    batches = reader.config["train_dataloader"]["batch_sampler"]
    return batches.unset or reader.component(batches, "sampler") in hooks.KEEPS_BATCH_COUNT


def _epoch_length(reader: Reader, sampler: Component | None) -> int | None:
    whole = reader.config["train_dataloader"]["num_batch_per_epoch"].unset
    plain = sampler is not None and sampler in hooks.FINITE_SAMPLER and sampler["round_up"].on
    return timing.epoch_length(reader) if whole and plain and _follows_sampler(reader) else None


def _validations(reader: Reader, loop: Component, total: int) -> list[range] | None:
    first = loop["val_begin"].integer
    if reader.val is None:
        return []
    if first is None:
        return None
    times = timing.by_intervals(loop["val_interval"], loop["dynamic_intervals"], max(first, 1), total, early=1)
    at_the_end = first <= total and not version_is("mmengine", "<", "0.10.4", reader)
    return timing.with_last(times, total) if times and at_the_end else times


def _with_phases(reader: Reader, schedule: Schedule) -> Schedule:
    config, optimizer = reader.config, reader.part_at("optim_wrapper", "optimizer")
    # Another constructor builds the optimizer, but is taken to leave the rate that it is given.
    optimizer = optimizer or reader.component(config["optim_wrapper"]["optimizer"], "optimizer")
    base, parts = timing.base_rate(reader, optimizer), reader.parts_from("param_scheduler")
    stepper = config["default_hooks"]["param_scheduler"]
    hook = reader.part_at(*stepper.key)
    if hook and hook in schedulers.SCHEDULING_HOOK:
        return _set_by_hook(hook, schedule, base)
    stepped = stepper.absent or hook in hooks.STEPS_SCHEDULERS
    phases = [phase for part in parts if stepped and (phase := _phase(reader, part, schedule, base))]
    known = stepped and len(phases) == len(config["param_scheduler"].each())

    def rates(epoch_length: int) -> Iterator[float]:
        iterations = schedule.total * (epoch_length if schedule.by_epoch else 1)
        return schedulers.stepped_rates(phases, base or 0, iterations, epoch_length)

    return schedule._replace(phases=phases, all_phases_known=known, rates=rates if known and base else None)


def _set_by_hook(hook: Component, schedule: Schedule, base: float | None) -> Schedule:
    if not (schedule.by_epoch and base and hook.node["end"].absent):
        return schedule._replace(all_phases_known=False)

    def rates(epoch_length: int) -> Iterator[float]:
        return schedulers.hook_rates(hook, base or 0, schedule.total * epoch_length, epoch_length)

    return schedule._replace(phases=schedulers.hook_phases(hook), rates=rates)


def _phase(reader: Reader, part: Component, schedule: Schedule, base: float | None) -> Phase | None:
    record, converted = schedulers.SCHEDULERS.of(part), part.node["convert_to_iter_based"]
    if record is None:
        reader.skip(f"the scheduler `{part.name}`", why_unknown(part))
        return None
    unit, begin, end = part["by_epoch"], part["begin"], part.node["end"]
    reader.expects(NUMBER, part.node["begin"], end)
    reader.expects(_NUMBERS, part.node["milestones"])
    reader.expects(_IN_EPOCHS, *([unit] if converted.on else []))
    if unit.unknown or converted.unknown or begin.number is None or not (end.absent or end.number is not None):
        return None
    if unit.on and not schedule.by_epoch:
        end = end.defaulting_to(1)  # such a loop counts as one epoch
    stalled = unit.on and converted.off and not schedule.by_epoch and record is not schedulers.ON_PLATEAU
    # A loop without epochs ends one, after its last iteration.
    steps = min(end.number or schedule.total, 2 if stalled else schedule.total + 1) - begin.number
    if record is schedulers.LINEAR and steps > 1:
        reader.expects(_ABOVE_ZERO, *([part.node["start_factor"]] if part["end_factor"].data != 0 else []))
    if part.accepts("power") and steps > 1:
        reader.expects(NUMBER, part.node["power"], part.node["eta_min"])
    sets_rate = "Momentum" not in part.name and part.node["param_name"].defaulting_to("lr").text == "lr"
    last_step = 1 if converted.off else 1 / schedule.epoch_length if schedule.epoch_length else 0
    return Phase(part, record.course(part, base), unit.on, begin, end, sets_rate, stalled, last_step)
