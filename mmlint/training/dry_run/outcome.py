"""`--dry-run`: a few steps on the CPU, turned into facts for the rules."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Iterator

from mmlint.datasets.scanning.workers import Progress
from mmlint.engine import Settings
from mmlint.experiment.dry_run import DryRun
from mmlint.experiment.memory import MemoryUse, parse_size
from mmlint.experiment.run import Experiment
from mmlint.findings import Severity, Skipped
from mmlint.project import Project
from mmlint.training.dry_run.child.journal import MILESTONES
from mmlint.training.dry_run.endings import Ending, confirmed, ending_of, is_disturbed_by_watching, may_be_invented
from mmlint.training.dry_run.process import INSTALLS, Answers, Event, run_job
from mmlint.training.dry_run.script_effects import script_effects
from mmlint.wording import listing, plural

_SECONDS = 300


def add_dry_run(
    run: Experiment, settings: Settings, project: Project, *, compute: bool = False, progress: Progress | None = None
) -> Experiment:
    if any(problem.level is Severity.ERROR for problem in run.config.problems):
        return replace(run, skipped=[*run.skipped, Skipped("the dry run", "the config does not load")])
    toolbox, script = run.context.catalog.toolbox, script_effects(run, project)
    job = {
        "task": "train",
        "config": run.config.path,
        "generations": [run.config.generation],
        "toolbox": toolbox,
        "packages": [toolbox] if toolbox in INSTALLS else [],
        "data": settings.data is not False,
        **script.for_child,
    }

    def attempt(title: str, **way: bool) -> tuple[Answers, Ending]:
        show = progress and functools.partial(_show, progress, title)
        answers = run_job({**job, **way}, settings, _SECONDS, show)
        return answers, ending_of(run, answers, script)

    answers, ending = attempt("dry run", compute=compute, watch=True)
    memory = _memory(run, answers)
    disturbed = is_disturbed_by_watching(answers)
    if disturbed or may_be_invented(answers):
        again, second = attempt("dry run, with real arithmetic", compute=True, watch=not disturbed)
        ending = confirmed(ending, second)
        memory = memory if len(answers.all("step")) > 1 else _memory(run, again) or memory
        answers = answers if ending.crash and ending.crash.doubt else again
    mixed = answers.last("mixed-precision")
    result = DryRun(
        summary=_summary(answers),
        losses=tuple(step["losses"] for step in answers.all("step") if step["losses"] is not None),
        mixed_precision=run.config.root.follow(tuple(mixed["key"].split("."))) if mixed else None,
        lacked_weights=bool(answers.all("unloaded")),
        crash=ending.crash,
        memory=memory,
        gpu_memory=parse_size(settings.gpu_memory or ""),
    )
    skipped = [*run.skipped, *_gaps(answers, settings), *ending.gaps]
    return replace(run, dry_run=result if answers.last("built") or result.crash else None, skipped=skipped)


def _show(progress: Progress, title: str, events: list[Event]) -> None:
    stages = [event["doing"] for event in events if event["event"] == "stage"] or ["starting"]
    progress(f"{title}: {stages[-1]}", sum(stage in stages for stage in MILESTONES), len(MILESTONES) + 1)


def _memory(run: Experiment, answers: Answers) -> MemoryUse | None:
    steps = [step for step in answers.all("step") if step["memory"]]
    if not steps:
        return None

    def activations(step: Event) -> int:
        return int(step["memory"]["activations"] * step["configured"] // step["samples"])

    largest, validated = max(steps, key=activations), answers.last("validated")
    weights, gradients, optimizer = (
        max(step["memory"][part] for step in steps) for part in ("weights", "gradients", "optimizer")
    )
    use = MemoryUse(
        weights,
        gradients,
        optimizer,
        activations(largest),
        largest["configured"],
        distributed=run.launch.distributed,
        validation=validated["activations"] if validated else 0,
        image=tuple(largest["image"]),
        mixed_precision=bool(answers.last("mixed-precision")),
    )
    # The batches that were met may have been the remainders of an epoch, or of a trial dataset.
    return use.with_batch(max(use.batch_size, (run.train and run.train.loader.batch_size.integer) or 0))


def _skips_arithmetic(answers: Answers) -> bool:
    return any(step["losses"] is None for step in answers.all("step"))


def _summary(answers: Answers) -> str:
    steps, validated = len(answers.all("step")), answers.last("validated")
    done = [
        plural(steps, "training step") if steps else None,
        plural(len(answers.all("switched")), "later stage") if answers.all("switched") else None,
        "a checkpoint" if answers.last("saved") else None,
        plural(validated["samples"], "validation sample") if validated else None,
        "the metric" if answers.last("measured") else None,
    ]
    built = "the model was built" if answers.last("built") else "it stopped early"
    way = " with real arithmetic" + (" in training" if validated and not validated["computed"] else "")
    way = " at full size without the heavy arithmetic" if _skips_arithmetic(answers) else way
    return f"a dry run{way if steps else ''} ({', '.join(filter(None, done)) or built})"


def _gaps(answers: Answers, settings: Settings) -> Iterator[Skipped]:
    for event in answers.all("skip"):
        yield Skipped(event["what"], event["why"])
    if _skips_arithmetic(answers):
        yield Skipped("NaN and zero losses", "the heavy arithmetic was skipped; --compute does it")
    for step in (step for step in answers.all("step") if step["samples"] < step["configured"]):
        yield Skipped(f"a whole batch of {step['configured']:,}", "the dry run took a part, and scaled its memory")
    if old := answers.last("old-torch"):
        why = f"they need the dispatch modes of torch 1.13; torch {old['version']} computes, on small batches"
        yield Skipped("the full batch size and GPU memory", why)
    if unloaded := dict.fromkeys(event["checkpoint"] for event in answers.all("unloaded")):
        yield Skipped(f"the weights of {listing(unloaded, 2)}", "a dry run downloads nothing")
    if answers.last("mixed-precision"):
        yield Skipped("overflow under mixed precision", "a dry run computes in float32 on the CPU")
    if settings.data is False:
        yield Skipped("the dry run's steps", "the data is switched off")
