"""Weights that the loader passes over with no more than a line in the log."""

from __future__ import annotations

from mmlint.experiment.run import Experiment
from mmlint.experiment.weights import Checkpoint, Layout, Purpose
from mmlint.findings import Finding, Place, Severity, Skipped
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.weights.saved import Layers, below, other_heads, other_landmarks, read_saved
from mmlint.wording import brief, plural, quoted


def _first_words(layers: Layers) -> list[str]:
    return list(dict.fromkeys(name.partition(".")[0] for name in layers))


def _other_backbone(layout: Layout, layers: Layers) -> tuple[str, Place] | None:
    if layout.backbone is None or not layers:
        return None
    name = layout.backbone.name
    if layout.backbone_parts and layout.backbone_parts.isdisjoint(_first_words(layers)):
        return f"no weight of the checkpoint fits `{name}`", layout.backbone.place()
    for mark, _ in other_landmarks(layout, layers):
        return f"the checkpoint is of another `{name}` than that with `{mark.written}`", mark.setting.place()
    return None


def _misfit(layout: Layout, checkpoint: Checkpoint, layers: Layers) -> tuple[str, Place] | None:
    if checkpoint.into is None:
        if layout.parts and layout.parts.isdisjoint(_first_words(layers)):
            return "no weight of the checkpoint fits the model", checkpoint.file.node.place()
        return _other_backbone(layout, below(layers, "backbone"))
    prefix = checkpoint.prefix
    if layout.backbone is None or checkpoint.into.node.key != layout.backbone.node.key or not prefix or prefix.unknown:
        return None
    # A whole model's checkpoint without a prefix has a rule of its own.
    return (
        None if prefix.off and below(layers, "backbone") else _other_backbone(layout, below(layers, prefix.text or ""))
    )


@rule(Severity.WARNING)
def weights_not_loaded(run: Experiment) -> Verdicts:
    """The weights of a checkpoint do not fit the model, and are passed over.

    ## Why it matters

    The loader skips every weight of another name or shape, logs it, and goes on. A backbone's own checkpoint in
    `load_from`, one that nests its weights under `model`, or one of another backbone, depth or width leaves the model
    with random weights. A head of another size is normal in fine-tuning.
    """
    layout = run.weights.layout
    for checkpoint, saved in read_saved(run, *Purpose):
        file, inner = checkpoint.file, checkpoint.into is not None
        outcome = "the test finishes with scores of" if run.testing else "training finishes, having started from"
        if not saved.layers and saved.nested and not (checkpoint.prefix and checkpoint.prefix.on):
            message, help = f"the checkpoint has its weights under {brief(saved.nested)}", "save them as `state_dict`"
            yield Finding(message, file.node.place(), (file.place(),), f"{outcome} random weights", help)
        elif not layout.parts:
            yield Skipped(f"the weights of `{run.show(file.path)}`", "mmlint does not know the model's layers")
        elif saved.layers and (misfit := _misfit(layout, checkpoint, saved.layers)):
            backbone_only = not inner and not layout.backbone_parts.isdisjoint(_first_words(saved.layers))
            yield Finding(
                misfit[0],
                file.node.place(),
                (misfit[1], file.place(f"has weights under {quoted(_first_words(saved.layers))}")),
                f"{outcome} random weights",
                "these are a backbone's weights: name them in its `init_cfg`"
                if backbone_only
                else "use the checkpoint of this model",
            )


@rule(Severity.WARNING)
def checkpoint_class_mismatch(run: Experiment) -> Verdicts:
    """The checkpoint that is tested was trained on other classes than the config names.

    ## Why it matters

    A class layer of another size is skipped, so the test ends with status 0 and scores from random weights. With the
    same number of classes under other names, or in another order, the scores belong to the wrong classes. In mmcls 0.x,
    `--out` fails on a checkpoint without class names, which is an error.
    """
    for checkpoint, saved in read_saved(run, Purpose.TEST):
        layers = [pair for pair in other_heads(run, saved) if "auxiliary_head" not in pair[0].name]
        names, theirs = run.val.names if run.val else None, saved.classes
        trained_on = checkpoint.file.place(
            f"trained on {plural(len(theirs), 'class')}: {quoted(theirs)}" if theirs else ""
        )
        if saved.nameless and run.weights.writes_names:
            yield Finding(
                "`--out` writes the names of the predicted classes, but the checkpoint has none",
                checkpoint.file.node.place(),
                (checkpoint.file.place("its `CLASSES` is None"),),
                "TypeError: 'NoneType' object is not subscriptable, after the last image",
                "add `--out-items none`, or train on a dataset that has class names",
                severity=Severity.ERROR,
            )
        elif layers:
            layer, shape = layers[0]
            yield Finding(
                f"`{layer.name}` has {plural(layer.rows, 'output')} in the config but {shape[0]:,} in the checkpoint",
                layer.head.place(),
                (trained_on,),
                "the layer is skipped, and the test finishes with scores of random weights",
                "test with the config that trained the checkpoint",
            )
        elif theirs and names and names.usable and [n.lower() for n in theirs] != [n.lower() for n in names.names]:
            reordered = sorted(theirs) == sorted(names.names)
            yield Finding(
                "the checkpoint has the test set's classes in another order"
                if reordered
                else "the checkpoint was trained on other classes than the test set names",
                names.places(quoted(names.names))[0],
                (trained_on,),
                "the test finishes with scores of the wrong classes",
                "name the classes as the training did",
            )
        if not any(layer.name in saved.layers for layer in run.weights.layout.class_layers):
            yield Skipped("the checkpoint's head", "mmlint does not find its class layer")
