"""The mistakes that lie behind known errors: those that the rules declare, and a few that no rule can detect."""

from __future__ import annotations

from typing import NamedTuple

from mmlint.rules import all_rules, symptoms
from mmlint.rules.symptoms import Signs, Symptom, own_error


class Mistake(NamedTuple):
    text: str
    crash: Signs
    rule: str | None = None


_NO_PROBABILITY = Symptom(
    r"input_val >= zero && input_val <= one|all elements of input should be between 0 and 1",
    "a probability is NaN or lies outside 0 to 1",
)
_WITHOUT_A_RULE = (
    Mistake(
        "The learning rate is too high, or a box or a `std` is degenerate.",
        Signs({_NO_PROBABILITY: 1, symptoms.NAN_LOSS: 1}),
    ),
    Mistake(
        "An overflow in mixed precision: train in float32 to tell.",
        Signs({_NO_PROBABILITY: 2, symptoms.NAN_LOSS: 2, symptoms.ILLEGAL_ACCESS: 4}, clue=r"fp16|amp_|grad_scaler"),
    ),
    Mistake(
        "A sampler, a hook or your own code calls `torch.distributed` without a launcher.",
        Signs({symptoms.NO_PROCESS_GROUP: 2}),
    ),
    Mistake(
        "The batch or the images are too large for the GPU, or another process is using it.",
        own_error(r"CUDA out of memory|CUDA error: out of memory", "the GPU's memory is full"),
    ),
)


def known_symptoms() -> dict[Symptom, list[Mistake]]:
    """Each with its causes, likeliest first."""
    declared = (Mistake(rule.summary, rule.crash, rule.name) for rule in all_rules().values() if rule.crash)
    causes: dict[Symptom, list[Mistake]] = {}
    for mistake in (*declared, *_WITHOUT_A_RULE):
        for symptom in mistake.crash.symptoms:
            causes.setdefault(symptom, []).append(mistake)
    return {
        symptom: sorted(mistakes, key=lambda mistake: mistake.crash.symptoms[symptom])
        for symptom, mistakes in causes.items()
    }
