"""What the way that a dry run ended says about the real run."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from mmlint.experiment.dry_run import CodeLine, Crash
from mmlint.experiment.run import Experiment
from mmlint.findings import Skipped
from mmlint.training.dry_run.blame import blamed_node
from mmlint.training.dry_run.child.journal import LOADING_BATCH, READING_SCORES
from mmlint.training.dry_run.process import TIME_LIMIT, Answers, Event
from mmlint.training.dry_run.script_effects import ScriptEffects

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
_UNDER_A_MODE = re.compile(r"(?i)tensor subclass|torch_dispatch|dispatch.?mode|\bmeta tensor")
_WHATEVER_THE_SCORES = ("KeyError", "TypeError", "AttributeError", "NameError")
_NOT_FOUND = ("KeyError", "ImportError", "ModuleNotFoundError")


class Ending(NamedTuple):
    crash: Crash | None = None
    gaps: tuple[Skipped, ...] = ()
    """Why it stopped early, if that says nothing about the real run."""


def ending_of(run: Experiment, answers: Answers, script: ScriptEffects) -> Ending:
    failure = answers.last("failure")
    why = _excuse(run, answers, failure) if failure else answers.died
    if failure and not why:
        return Ending(_crash(run, answers, failure)._replace(doubt=_doubt(answers, failure, script)))
    if answers.overran and not why:
        why = f"it took more than {answers.overran:g} s; set {TIME_LIMIT} to allow more"
    return Ending(None, (Skipped(f"the dry run from {_stage(answers)['doing']} on", why),) if why else ())


def may_be_invented(answers: Answers) -> bool:
    """Whether it failed, and invented values could be the cause."""
    failure, doing = answers.last("failure"), _stage(answers)["doing"]
    if not failure or failure["refused"] or _lacks_means(failure) or _is_beside_the_point(answers):
        return False
    if doing == READING_SCORES:
        return failure["steered"] and not _has_fixed_keys(answers)
    # The user's code may remember values from an earlier stage.
    remembers = failure["own"] and not doing.startswith(LOADING_BATCH)
    return bool(failure["steered" if remembers else "steered_lately"])


def is_disturbed_by_watching(answers: Answers) -> bool:
    """Whether it failed in the dispatch mode's own code, or on something that torch refuses under any mode."""
    failure = answers.last("failure")
    return bool(failure and (failure["in_mode"] or _UNDER_A_MODE.search(failure["message"])))


def confirmed(first: Ending, computed: Ending) -> Ending:
    """The ending, once a run with real arithmetic has followed."""
    if computed.crash or not first.crash:
        return computed
    if computed.gaps:
        doubt = f"invented values may be the cause, and real arithmetic did not settle it: {computed.gaps[0].why}"
        return Ending(first.crash._replace(doubt=doubt))
    why = f"it fails with the arithmetic skipped, but not computed on small batches: {first.crash.error}"
    return Ending(None, (Skipped("the dry run at full size", why),))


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


def _lacks_means(failure: Event) -> str | None:
    error = _error_text(failure)
    if _NEEDS_GPU.search(error) and failure["kind"] not in ("FileNotFoundError", "KeyError"):
        return f"it needs a GPU: {error}"
    if _NEEDS_NETWORK.search(failure["message"]):
        return "it needs the network, which a dry run does not allow"
    return f"memory ran out: {error}" if _NEEDS_MEMORY.search(error) else None


def _is_beside_the_point(answers: Answers) -> bool:
    """It failed on detections that the config's thresholds would have dropped."""
    return bool(answers.last("thresholds-lowered")) and _stage(answers)["doing"] != READING_SCORES


def _has_fixed_keys(answers: Answers) -> bool:
    return all(event["stock"] for event in answers.all("measured"))


def _excuse(run: Experiment, answers: Answers, failure: Event) -> str | None:
    """Why the real run need not fail in the same way."""
    error = _error_text(failure)
    if failure["refused"]:
        return f"{failure['refused']}, which a dry run does not allow"
    if lack := _lacks_means(failure):
        return lack
    if failure["ours"] or failure["in_mode"]:
        return f"mmlint cannot drive this release or this class: {error}"
    if run.launch.distributed and _NEEDS_RANKS.search(error):
        return f"it needs several processes: {error}"
    if _is_beside_the_point(answers):
        return f"it fails once every detection of the untrained model is kept: {error}"
    validated = answers.last("validated")
    partial = validated and not validated["whole"] and _stage(answers)["doing"] != READING_SCORES
    if partial and not _ANY_SUBSET.search(f"{error} in {failure['raised'][2]}"):
        return f"the metric may need the whole validation set: {error}"
    losses = [value for step in answers.all("step") for value in (step["losses"] or {}).values()]
    if answers.all("unloaded") and not all(map(math.isfinite, losses)):
        return f"training diverged without its pretrained weights: {error}"
    return None


def _doubt(answers: Answers, failure: Event, script: ScriptEffects) -> str | None:
    """Why the real run will probably, but not certainly, fail in the same way."""
    if failure["asks_for_device"]:
        return "this code asks whether it is on a GPU, and may do better there"
    if script.unsure:
        return f"the script may set `{script.unsure}`, which the dry run could not do"
    if failure["kind"] == "NameError" and failure["raised"][0] == script.for_child["script"]:
        return "the dry run ran only the script's imports and definitions"
    if failure["kind"] in _NOT_FOUND and (script.imports_more or answers.last("left-out")) and not answers.last("step"):
        return "the script may import more than the dry run could"
    if _stage(answers)["doing"] == READING_SCORES:
        if not _has_fixed_keys(answers) and not all(event["whole"] for event in answers.all("validated")):
            return "your metric may have other results for the whole validation set"
        if failure["own"] and failure["kind"] not in _WHATEVER_THE_SCORES:
            return "a trained model has other scores"
    return None
