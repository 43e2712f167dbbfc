"""Widths and indices from the image through the backbone and the neck to the heads."""

from __future__ import annotations

import os
from typing import Iterable, Iterator

from mmlint.config import Node
from mmlint.experiment.network import Link
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Source
from mmlint.findings import Finding, Place, SetValue, Severity, Span
from mmlint.records import replace
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, own_error
from mmlint.wording import plural


@rule(Severity.ERROR, crash=Signs({symptoms.LAYER_WIDTH: 1}, clue=r"necks/|heads/"))
def channel_mismatch(run: Experiment) -> Verdicts:
    """A neck or a head expects other channels than it gets.

    ## Why it matters

    `in_channels` does not follow the backbone. ResNet-50 is four times as wide as ResNet-18, and a neck needs one entry
    for each of the backbone's `out_indices`. The run fails at its first step. mmlint knows the ResNet family,
    MobileNetV2, CSPDarknet, CSPNeXt, Swin, ConvNeXt and MixVisionTransformer.

    ## Fix safety

    Unsafe. It sets the widths to those that arrive, but the depth or the indices may be what is wrong.
    """
    wrong: dict[object, list[Link]] = {}
    for link in run.network.features.links:
        expects = link.expects.list_of(int) if link.expects.is_list else link.expects.integer
        if expects is not None and expects != link.gets:
            wrong.setdefault(link.producer.node.key, []).append(link)
    for first, *others in wrong.values():
        yield Finding(
            f"`{first.consumer.name}` expects {first.expects.plain} channels "
            f"but `{first.producer.name}` gives {first.gets}",
            first.expects.place(f"gets {first.gets}"),
            (
                *(link.expects.place(f"`{link.consumer.name}` gets {link.gets}") for link in others),
                *(node.place("decides the outputs") for node in first.deciders if node.written),
            ),
            outcome="RuntimeError: a weight does not fit its input, at the first step",
            help=f"set `{first.expects.name}={first.gets}`",
            fix=tuple(SetValue(link.expects.key, link.gets) for link in (first, *others)),
        )


@rule(
    Severity.ERROR,
    crash=own_error(
        r"IndexError: tuple index out of range",
        "there are fewer feature maps than a head asks for",
        within=r"heads/|necks/",
        clue=r"_inputs",
    ),
)
def feature_index_out_of_range(run: Experiment) -> Verdicts:
    """A head asks for an output that the backbone or the neck does not have.

    ## Why it matters

    `in_index` counts the outputs that are returned, not the stages. With `out_indices=(3,)` the only valid index is 0.
    """
    for consumer, index, producer, available, decider in run.network.features.picks:
        if index.integer is not None and not -available <= index.integer < available:
            yield Finding(
                f"`{consumer.name}` reads output {index.integer} "
                f"but `{producer.name}` has {plural(available, 'output')}",
                index.place(f"output {index.integer}"),
                (decider.place(plural(available, "output")),),
                outcome="IndexError: tuple index out of range",
                help=f"use an index from 0 to {available - 1}, or return more outputs",
            )


@rule(Severity.ERROR)
def feature_level_mismatch(run: Experiment) -> Verdicts:
    """A detection head has another number of strides than the neck has levels.

    ## Why it matters

    Anchors and points are laid out for each level, and a bare AssertionError follows if the two counts differ.
    """
    for head, strides, available, decider, exact in run.network.features.levels:
        if strides.length is not None and (strides.length > available or (exact and strides.length < available)):
            yield Finding(
                f"`{head.name}` has {plural(strides.length, 'stride')} but gets {plural(available, 'level')}",
                strides.place(plural(strides.length, "stride")),
                (decider.place(plural(available, "level")),),
                outcome="AssertionError, at the first step",
                help="give one stride for each level",
            )


@rule(Severity.ERROR, crash=Signs({symptoms.LAYER_WIDTH: 2, symptoms.TENSOR_SIZES: 3}, clue=r"backbones/"))
def input_channel_mismatch(run: Experiment) -> Verdicts:
    """The loaded image, `mean` and `std`, and the backbone disagree on the number of channels.

    ## Why it matters

    `LoadImageFromFile` gives three channels, even for grey files, unless `color_type='grayscale'`. Except in mmdet, a
    data preprocessor broadcasts, so three means turn a grey image into three channels again. With
    `color_type='unchanged'` or the `tifffile` backend each file decides: one PNG with transparency among RGB files is
    enough. Grey files among colour ones fail only when they share a batch, which is a warning.
    """
    for source in run.sources(Source):
        if source.pipeline.channels is None:
            continue
        channels, decider = source.pipeline.channels
        findings: Iterable[Finding] = _mismatch_in_files(run, source, decider)
        if channels is not None:
            is_first = (run.train or run.testing) and source in run.splits[0].sources[:1]
            findings = _input_mismatch(run, channels, decider) if is_first else ()
        for finding in findings:
            yield finding
            return


def _mismatch_in_files(run: Experiment, source: Source, decider: Node) -> Iterator[Finding]:
    images = source.images
    if images is None:
        return
    for channels, names in sorted(images.by_channels.items(), key=lambda item: -len(item[1])):
        for finding in _input_mismatch(run, channels, decider):
            paths = [os.path.join(images.folder, name) for name in names]
            more = f", like {len(paths) - 1:,} more" if len(paths) > 1 else ""
            example = Place(f"loads with {plural(channels, 'channel')}{more}", Span(paths[0]))
            help = finding.help if len(images.by_channels) == 1 else "convert these files to be like the others"
            yield replace(finding, related=(*finding.related, example), help=help, files=paths)
    keeps_three = run.batches.normalisation and run.batches.normalisation.keeps_three is not False
    loader = next(split.loader for split in run.splits if source in split.sources)
    if len(images.by_channels) > 1 and not keeps_three and (loader.batch_size.integer or 0) > 1:
        (usual, _), *_, (channels, names) = sorted(images.by_channels.items(), key=lambda item: -len(item[1]))
        paths = [os.path.join(images.folder, name) for name in names]
        yield Finding(
            f"most {source.its('images')} load with {plural(usual, 'channel')}, but {len(paths):,} with {channels}",
            decider.place("each file decides"),
            (Place(plural(channels, "channel"), Span(paths[0])),),
            outcome="RuntimeError or IndexError, once both kinds meet in a batch",
            help="convert these files to be like the others",
            files=paths,
            severity=Severity.WARNING,
        )


def _input_mismatch(run: Experiment, channels: int, decider: Node) -> Iterator[Finding]:
    keeps_three = run.batches.normalisation.keeps_three if run.batches.normalisation else False
    if channels > 3 and keeps_three is None:
        return
    if channels < 3 and keeps_three:
        yield Finding(
            f"blue and red are swapped but the images have {plural(channels, 'channel')}",
            decider.place(plural(channels, "channel")),
            outcome="IndexError, in the data preprocessor",
            help="set `bgr_to_rgb=False`, or load the images in colour",
        )
        return
    channels = 3 if keeps_three else channels
    broadcasts = run.batches.normalisation is not None and run.batches.normalisation.broadcasts
    for node in run.batches.normalisation[:2] if run.batches.normalisation else ():
        if node.unknown:
            return
        if broadcasts and node.length and node.length > 1 and channels == 1:
            channels, decider = node.length, node
        elif node.length not in (None, 1, channels):
            yield Finding(
                f"`{node.name}` has {plural(node.length or 0, 'value')} "
                f"but the images have {plural(channels, 'channel')}",
                node.place(plural(node.length or 0, "value")),
                (decider.place(plural(channels, "channel")),),
                outcome="RuntimeError or AssertionError, when the first batch is normalised",
                help="give one value for each channel",
            )
            return
    expected = run.network.features.input_channels
    if expected and expected.integer != channels:
        broadcast = decider.name in ("mean", "std")
        yield Finding(
            f"the backbone takes {plural(expected.data, 'channel')} but gets {channels}",
            expected.place(plural(expected.data, "channel")),
            (decider.place(f"{'makes' if broadcast else 'loads'} {plural(channels, 'channel')}"),),
            outcome="RuntimeError: the first convolution does not fit its input",
            help="give `mean` and `std` one value each"
            if broadcast
            else f"set `in_channels={channels}`, or load the images with {plural(expected.data, 'channel')}",
        )
