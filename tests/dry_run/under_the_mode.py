"""Tries expressions with real and with skipped arithmetic. A training interpreter runs it: `python FILE JOB.json`."""

import json
import sys

import torch
import torch.nn.functional as F  # noqa: F401

from mmlint.training.dry_run.child.skipping.ledger import BLANK
from mmlint.training.dry_run.child.skipping.mode import WatchedArithmetic


def outcome(expression, mode=None):
    images = torch.rand(2, 8, 96, 96, requires_grad=True)
    if mode:
        mode.ledger.find(images).values = BLANK
        mode.begin_stage()
    try:
        result = eval(expression, {**globals(), "x": images, "labels": torch.zeros(2, 96, 96, dtype=torch.long)})
        skipped = bool(mode) and mode.ledger.find(result).values == BLANK
        if result.requires_grad:
            result.sum().backward()
        ending = f"{tuple(result.shape)} {result.dtype}"
    except Exception as error:
        ending, skipped = f"{type(error).__name__}: {error}", False
    return {"ending": ending, "skipped": skipped, "steered": bool(mode) and mode.steered_lately}


with open(sys.argv[1]) as file:
    expressions = json.load(file)
real = [outcome(expression)["ending"] for expression in expressions]
watching = WatchedArithmetic(may_skip=True)
watching.skipping = True
answers = {text: {**outcome(text, watching), "real": ending} for text, ending in zip(expressions, real)}
with open(sys.argv[1], "w") as file:
    json.dump(answers, file)
