"""What is left of an experiment when the model only predicts."""

from __future__ import annotations

from mmlint.config import Node
from mmlint.experiment.expectations import Expectation, Shape
from mmlint.experiment.labels import Head, LabelSpace, SizedSetting
from mmlint.experiment.run import Experiment
from mmlint.records import replace


def _only_trains(node: Node) -> bool:
    """A list of losses can be built, and fails only when it is called."""
    in_a_loss = any(str(part).startswith("loss") for part in (node.key if node.is_list else node.key[:-1]))
    return node.key[:1] == ("model",) and (in_a_loss or "train_cfg" in node.key or "init_cfg" in node.key)


def _is_tested(entry: Expectation) -> bool:
    return not _only_trains(entry.node) and not (isinstance(entry.shape, Shape) and entry.shape.only_trains)


def _in_preprocessor(head: Head) -> list[SizedSetting]:
    """It makes labels one-hot for a test too, and a prediction must then have their length."""
    return [setting for setting in head.sized_settings if "data_preprocessor" in setting.node.key]


def _space(space: LabelSpace, *, one_hot: bool) -> LabelSpace:
    """No loss sees a label. Only a metric that makes labels one-hot fails on one that is too high."""
    heads = [
        replace(
            head, spare_labels=0 if one_hot else None, losses=(), sized_settings=_in_preprocessor(head), accuracy=None
        )
        for head in space.heads
    ]
    return replace(space, heads=heads, enforced_by=None)


def without_training(run: Experiment) -> Experiment:
    demands, network, features = run.demands, run.network, run.network.features
    features = features._replace(
        links=[link for link in features.links if "auxiliary_head" not in link.consumer.node.key],
        picks=[pick for pick in features.picks if "auxiliary_head" not in pick.consumer.node.key],
    )
    words = run.context.vocabulary
    in_a_test = words._replace(
        computes_with=lambda part, node: words.computes_with(part, node) and not _only_trains(node)
    )
    return replace(
        run,
        context=run.context._replace(vocabulary=in_a_test),
        demands=demands._replace(
            built=[entry for entry in demands.built if entry.component.registry != "initializer"],
            expectations=[entry for entry in demands.expectations if _is_tested(entry)],
        ),
        spaces=[_space(space, one_hot=run.scoring.one_hot) for space in run.spaces],
        network=network._replace(features=features, sync_norms=()),
        scoring=run.scoring._replace(top_ks=[top_k for top_k in run.scoring.top_ks if not top_k.in_training]),
    )
