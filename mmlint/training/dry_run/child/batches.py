"""How much is trained and validated. The amount depends on the size of the work, never on the clock."""

from __future__ import annotations

import copy
from typing import Any, Callable, Iterator, Mapping, NamedTuple, Sequence

from . import largest
from .arithmetic import Arithmetic
from .journal import LOADING_BATCH, Finished, Journal

_MOST_STEPS = 8
_MOST_VALIDATION_STEPS = 64
_MOST_TRIED_SAMPLES = 16
# A batch of hundreds of images is filled up with copies of this many.
_DISTINCT = 32
# In tensor elements: a batch holds ten 224x224 images, or two of 512x512.
_BATCH_SIZE = 1_500_000
_PHASE_SIZE = 2 * _BATCH_SIZE
_LARGEST_BATCH = 80_000_000
"""The batch itself is real, and 532 such images already take gigabytes on their way through the preprocessor."""
_PHASE_WORK = 15_000_000_000


class LoadedBatch(NamedTuple):
    data: Any
    samples: int
    configured: int
    """The number of samples before the batch was shrunk."""
    image: tuple[int, ...]
    """The height and width that hold each of its images."""


class Batches:
    """Stands in for the iteration of every `DataLoader`.

    The loaders are built as configured, but samples load in this process, where a failure keeps its traceback.
    After some ordinary steps comes one on the largest batch, and one more after each switch to a later stage.
    """

    def __init__(self, journal: Journal, arithmetic: Arithmetic, train_key: str, val_key: str) -> None:
        from torch.utils.data import DataLoader

        self._journal, self._arithmetic, self._train_key, self._val_key = journal, arithmetic, train_key, val_key
        self._original = DataLoader.__iter__
        self._train_loader: Any = None
        self._val_loader: Any = None
        self._last = LoadedBatch(None, 1, 1, ())
        self._final_steps: list[Callable[[], None]] = [lambda: None]
        self._closing = False
        self._steps = self._elements = self._work_before = self._val_activations = 0
        self._most_validated = _MOST_VALIDATION_STEPS
        self._validated = 0
        DataLoader.__iter__ = lambda loader: self._iterate(loader)

    def begin_training(self, model: Any, hooks: Sequence[Any], switches: Sequence[Callable[[], None]]) -> None:
        self._arithmetic.adopt(model, hooks)
        self._final_steps += switches

    def finish_step(self, losses: Mapping[str, Any]) -> None:
        self._steps += 1
        numbers = {str(name): value for name, value in losses.items() if "loss" in str(name) and _is_number(value)}
        self._journal.tell(
            "step",
            losses=None if self._arithmetic.skipping else {name: float(value) for name, value in numbers.items()},
            memory=self._arithmetic.memory(),
            **self._last._replace(data=None)._asdict(),
        )
        if not self._final_steps:
            raise Finished
        self._closing |= self._steps >= _MOST_STEPS or self._arithmetic.skipping or self._is_enough(self._steps)

    def begin_validation(self, loader: Any, briefly: bool = False) -> None:
        self._val_loader, self._most_validated = loader, 1 if briefly else _MOST_VALIDATION_STEPS
        self._elements, self._work_before, self._validated = 0, self._arithmetic.work, 0
        self._arithmetic.begin_stage()

    def finish_validation(self) -> None:
        loader = self._val_loader
        self._journal.tell(
            "validated",
            samples=self._validated,
            computed=not self._arithmetic.skipping,
            whole=_is_sampled(loader) and self._validated >= len(loader.dataset),
            activations=self._note_val_activations(),
        )

    def _note_val_activations(self) -> int:
        self._val_activations = max(self._val_activations, (self._arithmetic.memory() or {}).get("activations", 0))
        return self._val_activations

    def _is_enough(self, steps_before_last: int = 0) -> bool:
        expected = self._elements + (self._elements // steps_before_last if steps_before_last else 0)
        work = 0 if self._arithmetic.skipping else self._arithmetic.work - self._work_before
        return expected >= _PHASE_SIZE or work >= _PHASE_WORK

    def _iterate(self, loader: Any) -> Iterator[Any]:
        validating = loader is self._val_loader
        if self._train_loader is None and not validating:
            self._train_loader = loader
        batches = self._sampled(loader) if _is_sampled(loader) else self._streamed(loader)
        stage = ["loading a validation batch", self._val_key] if validating else [LOADING_BATCH, self._train_key]
        fetch = self._journal.staged(lambda: self._fetch(batches, validating), *stage)
        for number, batch in enumerate(iter(fetch, None), 1):
            self._validated += batch.samples * validating
            yield batch.data
            if validating:
                self._note_val_activations()
                if number >= self._most_validated or self._is_enough():
                    break

    def _fetch(self, batches: Iterator[LoadedBatch], validating: bool) -> LoadedBatch | None:
        if not validating:
            self._arithmetic.begin_stage()
        with self._arithmetic.paused():
            batch = next(batches, None)
        if batch:
            self._last, self._elements = batch, self._elements + count_elements(batch.data)
            self._arithmetic.begin_batch([array for array in _arrays_in(batch.data) if hasattr(array, "numel")])
        return batch

    def _takes_final_step(self, loader: Any) -> bool:
        if not (self._closing and loader is self._train_loader and self._final_steps):
            return False
        self._final_steps.pop(0)()
        largest.choose_largest_scales(loader.dataset, self._journal.model)
        return True

    def _streamed(self, loader: Any) -> Iterator[LoadedBatch]:
        loader.num_workers = 0
        for batch in self._original(loader):
            self._takes_final_step(loader)
            yield LoadedBatch(batch, loader.batch_size or 1, loader.batch_size or 1, _image_size([batch]))

    def _sampled(self, loader: Any) -> Iterator[LoadedBatch]:
        for indices in loader.batch_sampler:
            if self._takes_final_step(loader):
                indices = largest.most_padded(loader.batch_sampler, loader.dataset) or indices
                samples = self._load_largest(loader, indices)
            else:
                samples = self._load(loader, indices)
            image = _image_size(samples)
            yield LoadedBatch(loader.collate_fn(samples), len(samples), len(indices), image)

    def _load_largest(self, loader: Any, indices: Sequence[int]) -> list[Any]:
        best = self._load(loader, indices)
        # Sizes may vary by a chance that is out of reach, such as a crop's or one in a transform of the user's.
        for _ in range(_MOST_TRIED_SAMPLES // len(best) - 1 if _image_size(best) != self._last.image else 0):
            for place, sample in enumerate(self._load(loader, indices)[: len(best)]):
                best = max(best, [*best[:place], sample, *best[place + 1 :]], key=_padded_area)
        return best

    def _load(self, loader: Any, indices: Sequence[int]) -> list[Any]:
        # A sampler that knows the batch size composes its batches, as in semi-supervised training.
        divisible = not hasattr(loader.sampler, "batch_size")
        most = _LARGEST_BATCH if self._arithmetic.may_skip else _BATCH_SIZE
        samples: list[Any] = []
        elements = 0
        for index in indices:
            if divisible and elements >= most and len(samples) % 2 == 0:
                break
            is_plenty = elements >= _PHASE_SIZE and len(samples) >= _DISTINCT
            repeats = divisible and is_plenty and loader is not self._val_loader
            samples.append(copy.deepcopy(samples[-_DISTINCT]) if repeats else loader.dataset[index])
            elements += count_elements(samples[-1])
        return samples


def _is_sampled(loader: Any) -> bool:
    from torch.utils.data import IterableDataset

    return loader.batch_sampler is not None and not isinstance(loader.dataset, IterableDataset)


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) or (hasattr(value, "numel") and value.numel() == 1)


def _arrays_in(value: Any) -> Iterator[Any]:
    if isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _arrays_in(item)
    elif type(value).__name__ == "DataContainer":
        yield from _arrays_in(value.data)
    elif type(value).__name__ == "ndarray" or hasattr(value, "numel"):
        yield value


def count_elements(value: Any) -> int:
    return sum(int(array.numel() if hasattr(array, "numel") else array.size) for array in _arrays_in(value))


def _image_size(samples: Sequence[Any]) -> tuple[int, ...]:
    sizes = [array.shape[-2:] for array in _arrays_in(samples) if hasattr(array, "numel") and array.dim() >= 3]
    return tuple(map(max, zip(*sizes)))


def _padded_area(samples: Sequence[Any]) -> int:
    height, width = _image_size(samples) or (0, 0)
    return height * width
