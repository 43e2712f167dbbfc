"""How much is trained and validated. The amount depends on the size of the samples, never on the clock."""

from __future__ import annotations

from typing import Any, Iterator, Mapping

from .journal import Finished, Journal

_FEWEST_STEPS = 2
_MOST_STEPS = 8
_MOST_VALIDATION_STEPS = 64
# In tensor elements: a batch holds ten 224x224 images, or two of 512x512.
_BATCH_SIZE = 1_500_000
_PHASE_SIZE = 2 * _BATCH_SIZE


class Batches:
    """Stands in for the iteration of every `DataLoader`.

    The loaders are built as configured, but samples load in this process, where a failure keeps its traceback.
    """

    def __init__(self, journal: Journal, train_keys: tuple[str, ...], val_keys: tuple[str, ...]) -> None:
        from torch.utils.data import DataLoader

        self._journal, self._train_keys, self._val_keys = journal, train_keys, val_keys
        self._original = DataLoader.__iter__
        self._val_loader: Any = None
        self._elements = 0
        self.steps = 0
        self.validated = 0
        self.validated_all = False
        DataLoader.__iter__ = lambda loader: self._iterate(loader)

    def finish_step(self, losses: Mapping[str, Any]) -> None:
        self.steps += 1
        numbers = {str(name): value for name, value in losses.items() if "loss" in str(name) and _is_number(value)}
        self._journal.tell("step", losses={name: float(value) for name, value in numbers.items()})
        if self.steps >= _MOST_STEPS or (self.steps >= _FEWEST_STEPS and self._elements >= _PHASE_SIZE):
            raise Finished

    def begin_validation(self, loader: Any) -> None:
        self._val_loader, self._elements = loader, 0

    def finish_validation(self) -> None:
        self._journal.tell("validated", samples=self.validated, whole=self.validated_all)

    def _iterate(self, loader: Any) -> Iterator[Any]:
        from torch.utils.data import IterableDataset

        validating = loader is self._val_loader
        stage = ("loading a validation batch", *self._val_keys)
        stage = stage if validating else ("loading a training batch", *self._train_keys)
        sampled = loader.batch_sampler is not None and not isinstance(loader.dataset, IterableDataset)
        batches = self._sampled(loader) if sampled else self._streamed(loader)
        fetch, end = self._journal.staged(next, *stage), object()
        for number, batch in enumerate(iter(lambda: fetch(batches, end), end), 1):
            yield batch
            if validating and (number >= _MOST_VALIDATION_STEPS or self._elements >= _PHASE_SIZE):
                break
        if validating:
            self.validated_all = sampled and self.validated >= len(loader.dataset)

    def _streamed(self, loader: Any) -> Iterator[Any]:
        loader.num_workers = 0
        for batch in self._original(loader):
            self._count(loader, loader.batch_size or 1, _elements(batch))
            yield batch

    def _sampled(self, loader: Any) -> Iterator[Any]:
        # A sampler that knows the batch size composes its batches, as in semi-supervised training.
        divisible = not hasattr(loader.sampler, "batch_size")
        for indices in loader.batch_sampler:
            samples: list[Any] = []
            elements = 0
            for index in indices:
                if divisible and elements >= _BATCH_SIZE and len(samples) % 2 == 0:
                    break
                samples.append(loader.dataset[index])
                elements += _elements(samples[-1])
            self._count(loader, len(samples), elements)
            yield loader.collate_fn(samples)

    def _count(self, loader: Any, samples: int, elements: int) -> None:
        self._elements += elements
        if loader is self._val_loader:
            self.validated += samples


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) or (hasattr(value, "numel") and value.numel() == 1)


def _elements(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_elements, value.values()))
    if isinstance(value, (list, tuple)):
        return sum(map(_elements, value))
    if type(value).__name__ == "DataContainer":
        return _elements(value.data)
    if type(value).__name__ == "ndarray":
        return int(value.size)
    return int(value.numel()) if hasattr(value, "numel") else 0
