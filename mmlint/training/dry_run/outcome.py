"""`--dry-run`: a few real steps on the CPU, turned into facts for the rules."""

from __future__ import annotations

import functools
import math
import re
from dataclasses import replace
from typing import Iterator

from mmlint.datasets.scanning.workers import Progress
from mmlint.engine import Settings
from mmlint.experiment.dry_run import CodeLine, Crash, DryRun
from mmlint.experiment.run import Experiment
from mmlint.findings import Severity, Skipped
from mmlint.training.dry_run.blame import blamed_node
from mmlint.training.dry_run.child.journal import MILESTONES
from mmlint.training.dry_run.process import INSTALLS, TIME_LIMIT, Answers, Event, run_job
from mmlint.wording import listing, plural

_SECONDS = 300
_NEEDS_GPU = re.compile(
    r"(?i)(?<![/\\\w-])(cuda|gpus?|nccl|nvidia|cudnn|triton|flash.attn|apex|deepspeed)(?![/\\\w-])"
    r"|implementation for device cpu|not (implemented|supported) (on|for) (the )?cpu|the 'CPU' backend"
    r"|not implemented for '(Half|BFloat16)'"
)
_NEEDS_MEMORY = re.compile(r"^MemoryError|(?i:can't|cannot|unable to) allocate|not enough memory")
# Model hubs' clients try again, give up, and raise an error of their own.
_NEEDS_NETWORK = re.compile(r"(?i)huggingface\.co|couldn't connect|internet connection|connection error")
_NEEDS_RANKS = re.compile(r"(?i)process group|LOCAL_RANK|world.size")
# What a metric raises however few predictions it has.
_ANY_SUBSET = re.compile(
    r"do not correspond to current coco set|not supported|unsupported|k out of range|Top-\d+ acc"
    r"|index out of range in (results2json|_det2json|_segm2json)"
)
# mmdet 2's NumClassCheckHook only reports a head's mistake.
_HEAD_AT_FAULT = re.compile(r"The `num_classes` \((\d+)\) in (\w+) of")


def add_dry_run(run: Experiment, settings: Settings, progress: Progress | None = None) -> Experiment:
    if any(problem.level is Severity.ERROR for problem in run.config.problems):
        return replace(run, skipped=[*run.skipped, Skipped("the dry run", "the config does not load")])
    toolbox = run.context.catalog.toolbox
    job = {
        "task": "train",
        "config": run.config.path,
        "generations": [run.config.generation],
        "toolbox": toolbox,
        "packages": ["torch", *([toolbox] if toolbox in INSTALLS else [])],
        "data": settings.data is not False,
    }
    answers = run_job(job, settings, _SECONDS, progress and functools.partial(_show, progress))
    mixed, failure = answers.last("mixed-precision"), answers.last("failure")
    excuse = _excuse(run, answers, failure, _error_text(failure)) if failure else None
    result = DryRun(
        summary=_summary(answers),
        losses=tuple(step["losses"] for step in answers.all("step")),
        mixed_precision=run.config.root.follow(tuple(mixed["key"].split("."))) if mixed else None,
        lacked_weights=bool(answers.all("unloaded")),
        crash=_crash(run, answers, failure) if failure and not excuse else None,
    )
    skipped = [*run.skipped, *_gaps(answers, settings, excuse)]
    return replace(run, dry_run=result if answers.last("built") or result.crash else None, skipped=skipped)


def _show(progress: Progress, events: list[Event]) -> None:
    stages = [event["doing"] for event in events if event["event"] == "stage"] or ["starting"]
    progress(f"dry run: {stages[-1]}", sum(stage in stages for stage in MILESTONES), len(MILESTONES) + 1)


def _summary(answers: Answers) -> str:
    steps, validated = len(answers.all("step")), answers.last("validated")
    done = [
        plural(steps, "training step") if steps else None,
        plural(validated["samples"], "validation sample") if validated else None,
        "the metric" if answers.last("measured") else None,
    ]
    built = "the model was built" if answers.last("built") else "it stopped early"
    return f"a dry run ({', '.join(filter(None, done)) or built})"


def _stage(answers: Answers) -> Event:
    return answers.last("stage") or {"doing": "starting", "keys": []}


def _error_text(failure: Event) -> str:
    message = " ".join(failure["message"].split())
    return ": ".join(filter(None, (failure["kind"], message[:300] + "..." * (len(message) > 300))))


def _crash(run: Experiment, answers: Answers, failure: Event) -> Crash:
    stage, error = _stage(answers), _error_text(failure)
    in_config = failure["in_config"]
    own = [*in_config, "the config"] if in_config and in_config[1] else failure["own"]
    head = _HEAD_AT_FAULT.search(error)
    parts = [{"type": head[2], "arguments": {"num_classes": int(head[1])}}] if head else failure["parts"]
    return Crash(
        doing=stage["doing"],
        error=error,
        node=None if in_config else blamed_node(run.config.root, stage["keys"], parts),
        own_code=CodeLine(*own) if own else None,
        raised=CodeLine(*failure["raised"]),
    )


def _excuse(run: Experiment, answers: Answers, failure: Event, error: str) -> str | None:
    """Why the real run need not fail in the same way."""
    if failure["refused"]:
        return f"{failure['refused']}, which a dry run does not allow"
    if _NEEDS_GPU.search(error) and failure["kind"] not in ("FileNotFoundError", "KeyError"):
        return f"it needs a GPU: {error}"
    if _NEEDS_NETWORK.search(failure["message"]):
        return "it needs the network, which a dry run does not allow"
    if _NEEDS_MEMORY.search(error):
        return f"memory ran out: {error}"
    if run.launch.distributed and _NEEDS_RANKS.search(error):
        return f"it needs several processes: {error}"
    validated = answers.last("validated")
    if validated and not validated["whole"] and not _ANY_SUBSET.search(f"{error} in {failure['raised'][2]}"):
        return f"the metric may need the whole validation set: {error}"
    losses = [value for step in answers.all("step") for value in step["losses"].values()]
    if answers.all("unloaded") and not all(map(math.isfinite, losses)):
        return f"training diverged without its pretrained weights: {error}"
    return None


def _gaps(answers: Answers, settings: Settings, excuse: str | None) -> Iterator[Skipped]:
    for event in answers.all("skip"):
        yield Skipped(event["what"], event["why"])
    if unloaded := dict.fromkeys(event["checkpoint"] for event in answers.all("unloaded")):
        yield Skipped(f"the weights of {listing(unloaded, 2)}", "a dry run downloads nothing")
    if answers.last("mixed-precision"):
        yield Skipped("mixed precision", "a dry run computes in float32 on the CPU")
    if settings.data is False:
        yield Skipped("the dry run's steps", "the data is switched off")
    rest = f"the dry run from {_stage(answers)['doing']} on"
    if excuse:
        yield Skipped(rest, excuse)
    elif answers.overran:
        yield Skipped(rest, f"it took more than {answers.overran:g} s; set {TIME_LIMIT} to allow more")
    elif answers.died:
        yield Skipped(rest, answers.died)
