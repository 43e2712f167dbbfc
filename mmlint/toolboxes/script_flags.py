"""The options of the stock scripts, and what they do to a config."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Iterator, Sequence

from mmlint.config import Node, Unknown
from mmlint.config.revision import Revision
from mmlint.experiment.expectations import Required
from mmlint.records import Enum, NamedTuple, auto

if TYPE_CHECKING:
    from mmlint.toolboxes.scripts import Invocation

_MAYBE = Unknown("the script may replace it", computed=False)
_FROM_FLAG = Unknown("the test script takes it from `--eval` or `--metrics`", computed=False)
_OUTPUTS = ("--out", "--format-only", "--show", "--show-dir")
_ALWAYS = "--work-dir --local_rank --local-rank"


class Arity(NamedTuple):
    least: int
    most: int


ARITY = {
    **dict.fromkeys(
        """--amp --auto-scale-lr --no-validate --no-pin-memory --no-persistent-workers --auto-resume --diff-seed
        --diff_seed --deterministic --tta --aug-test --show --format-only --fuse-conv-bn --gpu-collect""".split(),
        Arity(0, 0),
    ),
    **dict.fromkeys(
        """--work-dir --resume-from --load-from --gpu-id --seed --device --ipu-replicas --local_rank --local-rank --out
        --out-item --show-dir --show-score-thr --wait-time --interval --tmpdir --opacity""".split(),
        Arity(1, 1),
    ),
    **dict.fromkeys(
        "--gpu-ids --eval --eval-options --metrics --metric-options --out-items --show-options".split(), Arity(1, 99)
    ),
    "--resume": Arity(0, 1),
}
"""The options of the toolboxes' stock scripts that are not mmlint's own too, with the values that each takes."""


class Out(Enum):
    """What the test script's `--out` names."""

    PICKLE = auto()
    FOLDER = auto()
    ANY_FILE = auto()


class StockScripts(NamedTuple):
    """A toolbox's tools/train.py and tools/test.py."""

    train: str | None = None
    """Its options; None if they are not known."""
    test: str | None = None
    out: Out = Out.ANY_FILE
    resume_takes_path: bool = True
    """Otherwise `--resume` is a switch, whose value replaces the config's even when it is not given."""
    default_tta: bool = True
    amp_reads_type: bool = False
    scaling_needs: tuple[str, ...] = ("base_batch_size",)
    tests_with_evaluation: bool = False
    """The test script hands the config's `evaluation` to the dataset."""
    test_reads: tuple[str, ...] = ()
    """The keys of `data` that the test script has no default for."""
    out_has_names: bool = False
    """`--out` also writes the name of each predicted class, as the checkpoint has it."""
    keeps_train_cfg: bool = True
    """The test script builds the model with it."""
    looks_inside_wrapper: bool = False
    """For a 'val' phase, the last releases read `data.train.dataset`."""


def refused_flags(scripts: StockScripts, invocation: Invocation) -> Iterator[tuple[str, str]]:
    """Each with the reason. A script of the user's may take any."""
    flags, options = invocation.flags, scripts.test if invocation.testing else scripts.train
    if invocation.script or options is None:
        return
    name = "tools/test.py" if invocation.testing else "tools/train.py"
    for flag in (word.partition("=")[0] for word in flags.words):
        if flag in ARITY and not _is_taken(flag, f"{options} {_ALWAYS}".split()):
            yield flag, f"the stock {name} has no such option"
    if "--resume" in options.split() and flags.get("--resume") and not scripts.resume_takes_path:
        yield "--resume", f"in the stock {name} it takes no path; name the checkpoint in `load_from`"
    if "--resume-from" in options and flags.get("--resume") == []:
        yield "--resume", f"the stock {name} takes it for `--resume-from`, which needs a path"
    if flags.has("--eval") and flags.has("--format-only"):
        yield "--format-only", "it cannot be combined with `--eval`"
    if scripts.out is Out.PICKLE and not all(path.endswith((".pkl", ".pickle")) for path in flags.get("--out") or ()):
        yield "--out", "it must name a .pkl file"


def _is_taken(flag: str, options: Sequence[str]) -> bool:
    """argparse takes the beginning of a single option for that option, as `--resume` for `--resume-from`."""
    return flag in options or sum(option.startswith(flag) for option in options) == 1


def _given(invocation: Invocation, flag: str) -> bool:
    """A script of the user's acts only on the options that it reads. Of a running one, not all may be in sight."""
    running = invocation.script is not None and invocation.script.path is None
    return invocation.flags.has(flag) and (
        invocation.testing or running or invocation.calls(flag[2:].replace("-", "_"))
    )


def _value(invocation: Invocation, flag: str) -> str | None:
    return next(iter(invocation.flags.get(flag) or ()), None) if _given(invocation, flag) else None


def needs_of_flags(scripts: StockScripts, invocation: Invocation, root: Node) -> Iterator[Required]:
    """What the stock scripts on mmengine look up in a config as it is written, when they get an option."""
    if invocation.script or invocation.edited:
        return
    needs: dict[str, list[Node]] = {}
    if invocation.testing:
        hook = [root["default_hooks"]["visualization"]]
        needs = {"--show": hook, "--show-dir": hook}
        needs["--tta"] = [] if scripts.default_tta else [root["tta_pipeline"], root["tta_model"]]
    else:
        needs["--auto-scale-lr"] = [root["auto_scale_lr"][name] for name in scripts.scaling_needs]
        needs["--amp"] = [root["optim_wrapper"]["type"]] if scripts.amp_reads_type else []
    for flag, nodes in needs.items():
        if flag in (word.partition("=")[0] for word in invocation.flags.words):
            outcome, help = f"AttributeError or RuntimeError, for `{flag}`", f"add it, or leave out `{flag}`"
            yield from (Required(node, outcome, help) for node in nodes if node.absent)


def apply_flags(revision: Revision, scripts: StockScripts, invocation: Invocation) -> None:
    old = revision.config.generation == 1
    if invocation.testing:
        revision.set(("load_from",), invocation.checkpoint)
        if old:
            _mmcv_test(revision, scripts, invocation)
    if invocation.edited:
        return
    if folder := _value(invocation, "--work-dir"):
        revision.set(("work_dir",), folder)
    if not invocation.testing:
        (_mmcv_train if old else _mmengine_train)(revision, scripts, invocation)
    elif not old:
        _mmengine_test(revision, scripts, invocation)
    if _given(invocation, "--auto-scale-lr") and revision.root["auto_scale_lr"]["base_batch_size"].given:
        revision.set(("auto_scale_lr", "enable"), True)


def _switch_of_script(revision: Revision, invocation: Invocation, key: str) -> None:
    """The script writes its flag into the config, given or not. A script that was read has shown that itself."""
    script = invocation.script
    if _given(invocation, "--" + key.replace("_", "-")):
        revision.set((key,), True)
    elif revision.root[key].on and (script is None or script.path is None):
        revision.set((key,), _MAYBE if script else False)


def _mmengine_train(revision: Revision, scripts: StockScripts, invocation: Invocation) -> None:
    if _given(invocation, "--no-validate"):
        for name in ("val_cfg", "val_dataloader", "val_evaluator"):
            revision.set((name,), None)
    if _given(invocation, "--amp"):
        revision.set(("optim_wrapper", "type"), "AmpOptimWrapper")
    if not scripts.resume_takes_path:
        _switch_of_script(revision, invocation, "resume")
    elif _given(invocation, "--resume"):
        path = _value(invocation, "--resume")
        revision.set(("resume",), True)
        revision.set(("load_from",), None if path == "auto" else path)
    for name in ("train_dataloader", "val_dataloader") if _given(invocation, "--no-persistent-workers") else ():
        revision.set((name, "persistent_workers"), False)


def _mmcv_train(revision: Revision, scripts: StockScripts, invocation: Invocation) -> None:
    for key in ("load_from", "resume_from"):
        if path := _value(invocation, "--" + key.replace("_", "-")):
            revision.set((key,), path)
    _switch_of_script(revision, invocation, "auto_resume")


def _mmengine_test(revision: Revision, scripts: StockScripts, invocation: Invocation) -> None:
    root = revision.root
    if _given(invocation, "--tta") and root["tta_pipeline"].value:
        revision.put(("test_dataloader", "dataset", "pipeline"), root["tta_pipeline"].value)
    if (folder := _value(invocation, "--out")) and scripts.out is Out.FOLDER:
        revision.set(("test_evaluator", "output_dir"), folder)


def _mmcv_test(revision: Revision, scripts: StockScripts, invocation: Invocation) -> None:
    flags, evaluation = invocation.flags, revision.root["evaluation"]
    measures = flags.get("--metrics") if flags.get("--eval") is None else flags.get("--eval")
    if not (scripts.tests_with_evaluation and evaluation.is_dict and measures):
        revision.set(("evaluation",), {})
    only_writes = measures is None and any(map(flags.has, _OUTPUTS))
    revision.set(("evaluation", "metric"), list(measures or ()) if measures or only_writes else _FROM_FLAG)
    if options := flags.get("--metric-options"):
        revision.set(("evaluation", "metric_options"), {"topk": _top_k(options)})
    if not scripts.keeps_train_cfg:
        revision.remove(("model", "train_cfg"))


def _top_k(options: Sequence[str]) -> object:
    written = next((option.partition("=")[2] for option in options if option.startswith("topk=")), "1,5")
    with contextlib.suppress(ValueError):
        return tuple(int(part) for part in written.strip("()[],").split(","))
    return Unknown("it comes from `--metric-options`", computed=False)
