"""The mistakes that lie behind known errors: those that the rules declare, and a few that no rule can detect."""

from __future__ import annotations

from mmlint.records import NamedTuple
from mmlint.rules import all_rules, symptoms
from mmlint.rules.symptoms import Signs, Symptom


class Mistake(NamedTuple):
    text: str
    crash: Signs
    rule: str | None = None
    advice: str | None = None
    """For one that has no rule, and so no page."""


_NO_PROBABILITY = Symptom(
    r"input_val >= zero && input_val <= one|all elements of input should be between 0 and 1",
    "a probability is NaN or lies outside 0 to 1",
)
_GPU_FULL = Symptom(
    r"(?:CUDA|HIP|MPS backend|NPU) out of memory|CUDA error: out of memory|CUBLAS_STATUS_ALLOC_FAILED",
    "the GPU's memory is full",
)
_KILLED = Symptom(
    r"\bKilled\b|SIGKILL|(?:exit ?code|exit status|returncode)\W{0,4}(?:-9|137)\b|oom[-_ ]kill|OOMKilled|已杀死",
    "the system killed the process, nearly always because the machine's memory (RAM) was full",
)
_RAM_FULL = Symptom(
    r"(?<![A-Za-z])MemoryError|DefaultCPUAllocator: (?:can't allocate|not enough) memory|Cannot allocate memory"
    r"|Unable to allocate \d|WinError 1455|paging file is too small",
    "the machine's memory (RAM) is full",
)
_SEGFAULT = Symptom(
    r"Segmentation fault|SIGSEGV|(?:exit ?code|exit status|returncode)\W{0,4}(?:-11|139|-1073741819|3221225477)\b"
    r"|Windows fatal exception: access violation|段错误",
    "compiled code touched memory that is not its own",
)
_SHARED_MEMORY = Symptom(
    r"Bus error|SIGBUS|insufficient shared memory|unable to write to file </torch_",
    "the shared memory through which the loader's workers hand over batches is full",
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
        "The batch or the images are too large for the GPU.",
        Signs({_GPU_FULL: 1}),
        advice="lower `batch_size` (`samples_per_gpu` on mmcv 1.x) or the crop size, train in mixed precision, or set "
        "`with_cp=True` on the backbone; `mmlint CONFIG --dry-run --gpu-memory SIZE` tells whether a change fits",
    ),
    Mistake(
        "Validation takes whole images, which are larger than the crops of training.",
        Signs({_GPU_FULL: 2}, clue=r"val_step|_gpu_test|simple_test|inference|:evaluate"),
        advice="resize them, or give a segmentor `test_cfg=dict(mode='slide', crop_size=..., stride=...)`",
    ),
    Mistake(
        "One image has so many boxes that matching them to the anchors fills the GPU.",
        Signs({_GPU_FULL: 3}, clue=r"assigner", packages=("mmdet",)),
        advice="set `gpu_assign_thr=100` on `MaxIoUAssigner`, which moves such images to the CPU",
    ),
    Mistake("Another process is using the GPU.", Signs({_GPU_FULL: 4}), advice="`nvidia-smi` lists them"),
    Mistake(
        "The loader's workers need more memory than the machine or the job has.",
        Signs({_KILLED: 1, _RAM_FULL: 1, _SHARED_MEMORY: 2}),
        advice="lower `num_workers` (`workers_per_gpu` on mmcv 1.x) or the batch size, or ask for more memory",
    ),
    Mistake(
        "Validation keeps the predictions of every image in memory.",
        Signs({_KILLED: 2, _RAM_FULL: 2}, clue=r"evaluat|_gpu_test|val_step|(?:Epoch|Iter)\(val\)|task/s"),
        advice="validate on fewer images; on mmseg 0.x, set `pre_eval=True` in `evaluation`",
    ),
    Mistake(
        "A scheduler, a container's limit or a person ended the job.",
        Signs({_KILLED: 3}),
        advice="`dmesg` or the scheduler's record tells which",
    ),
    Mistake(
        "A container has only 64 MB of shared memory by default.",
        Signs({_SHARED_MEMORY: 1}),
        advice="start it with `--shm-size 8g` or `--ipc=host`",
    ),
    Mistake(
        "mmcv or another compiled package was built for another torch or CUDA, or with an old compiler.",
        Signs({_SEGFAULT: 1}, clue=r"mmcv/ops|ext_loader"),
        advice="install the build of mmcv for your torch; `python -X faulthandler tools/train.py ...` shows the place",
    ),
    Mistake(
        "OpenCV or another library crashes in the loader's workers, on a damaged file or in its threads.",
        Signs({_SEGFAULT: 2}, clue=r"DataLoader worker|transforms|pipelines|pycocotools"),
        advice="`mmlint CONFIG --full` decodes every image; 0 workers tell whether the threads are at fault",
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
