"""What the frameworks' own loops register, which the indexer can only report as computed."""

from __future__ import annotations

from typing import Mapping

from mmlint.catalog.library import Library
from mmlint.records import NamedTuple

_OPTIMIZERS = "mmengine.optim.optimizer.builder"
_BITSANDBYTES = tuple(
    f"{paged}{family}{bits}"
    for family in ("Adagrad", "Adam", "AdamW", "AdEMAMix", "LAMB", "LARS", "Lion", "RMSprop", "SGD")
    for paged in (("", "Paged") if family in ("Adam", "AdamW", "AdEMAMix", "Lion") else ("",))
    for bits in ("8bit", "32bit")
)
# Optional packages, with the names that they are known to add.
_PROVIDERS = {
    f"{_OPTIMIZERS}.register_torch_npu_optimizers": ("torch_npu", ()),
    f"{_OPTIMIZERS}.register_dadaptation_optimizers": ("dadaptation", ("DAdaptAdaGrad", "DAdaptAdam", "DAdaptSGD")),
    f"{_OPTIMIZERS}.register_sophia_optimizers": ("Sophia", ("SophiaG",)),
    f"{_OPTIMIZERS}.register_bitsandbytes_optimizers": ("bitsandbytes", _BITSANDBYTES),
    "mmengine._strategy.colossalai.register_optimizers": ("colossalai", ("HybridAdam",)),
    "mmengine._strategy.colossalai.register_plugins": ("colossalai", ()),
    "mmengine._strategy.colossalai.register_mixed_precisions": ("colossalai", ()),
}
_TORCH_OPTIMIZERS = (
    f"{_OPTIMIZERS}.register_torch_optimizers",
    "mmcv.runner.optimizer.builder.register_torch_optimizers",
)
# The indexer sees these names where they are written down.
_ACCOUNTED_FOR = (
    "mmpretrain.models.utils.huggingface.register_hf_model",
    "mmpretrain.models.utils.huggingface.register_hf_tokenizer",
    "mmpretrain.utils.dependency.register_multimodal_placeholder",
)


class Expansion(NamedTuple):
    targets: Mapping[str, str | None]
    doubt: str | None = None


def expand(site: str, library: Library) -> Expansion:
    """The names that a computed registration adds, and a doubt if there may be others."""
    if site in _ACCOUNTED_FOR:
        return Expansion({})
    if site in _PROVIDERS:
        provider, names = _PROVIDERS[site]
        if library.environment.locate(provider):
            return Expansion(dict.fromkeys(names), f"`{provider}` adds classes of its own")
        # Where the training environment is out of sight, the provider may well be installed there.
        return Expansion({} if library.path("mmengine") else dict.fromkeys(names))
    targets: dict[str, str | None] = {}
    if site in _TORCH_OPTIMIZERS:
        targets = {name: f"torch.optim:{name}" for name in _classes_in("torch.optim", library)}
        if "Adafactor" in targets and library.generation == 2:
            targets["TorchAdafactor"] = targets.pop("Adafactor")
    elif site == "mmpretrain.datasets.transforms.processing.register_vision_transforms":
        for module in ("torchvision.transforms.transforms", "torchvision.transforms.autoaugment"):
            outline = library.outline(module)
            for name, definition in outline.definitions.items() if outline else ():
                exported = name[0].isupper() and name != "RandomTransforms"
                if exported and definition.is_class and "Enum" not in definition.bases:
                    targets[f"torchvision/{name}"] = f"{module}:{name}"
    return Expansion(targets, None if targets else f"`{site}` registers classes under computed names")


def _classes_in(module: str, library: Library) -> list[str]:
    outline = library.outline(module)
    return [name for name in outline.aliases if name[0].isupper()] if outline else []
