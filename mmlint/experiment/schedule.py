"""The course of a run: how long it is, what happens when, and the learning rate along the way."""

from __future__ import annotations

from typing import Callable, Iterator, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.records import Enum, NamedTuple, auto

_FEW_EPOCHS, _FEW_ITERATIONS = 3, 100


def unit_name(by_epoch: bool) -> str:
    return "epoch" if by_epoch else "iteration"


class Trend(Enum):
    WARM_UP = auto()
    DECAY = auto()
    """It lowers the rate smoothly, to a small part of where it began."""
    DROPS = auto()
    OTHER = auto()


class Course(NamedTuple):
    """What a scheduler is set up to do."""

    trend: Trend = Trend.OTHER
    setting: Node | None = None
    """The one that gives `span`, if not the scheduler's end."""
    span: float | None = None
    """The steps until it is through, or until the first drop."""
    overrun: str | None = None
    """The error if it is stepped beyond that."""
    foreseen: bool = False
    """That error comes at the start."""
    rebounds: bool = False
    """Beyond that it raises the rate again."""
    reacts: bool = False
    """It goes by the results of validation."""


class Phase(NamedTuple):
    """One scheduler. Its positions count its own unit."""

    scheduler: Component
    course: Course
    by_epoch: bool
    begin: Node
    end: Node
    """Absent where it lasts to the end of the run."""
    sets_rate: bool = True
    stalled: bool = False
    """It waits for the end of an epoch, in a run that has none."""
    last_step: float = 0
    """How long before its end it takes its last step."""


class Switch(NamedTuple):
    hook: Component
    setting: Node
    at: int | None
    """The epochs or iterations that come before it; None if it never happens."""


class Saving(NamedTuple):
    hook: Component
    times: Sequence[range]
    by_epoch: bool
    unit: Node
    interval: Node
    file_name: Node
    keeps_best: bool = False


class Schedule(NamedTuple):
    length: Node
    total: int
    by_epoch: bool
    """The unit of `total`, and of all positions that name no other."""
    epoch_length: int | None = None
    """In iterations."""
    start: int = 0
    """Where a resumed run goes on."""
    validations: Sequence[range] | None = None
    """The counts after which they run; None if they are not known."""
    validation_settings: Sequence[Node] = ()
    saving: Saving | None = None
    switches: Sequence[Switch] = ()
    phases: Sequence[Phase] = ()
    all_phases_known: bool = True
    endless_sampler: Component | None = None
    rates: Callable[[int], Iterator[float]] | None = None
    """From the length of an epoch, the learning rate of each iteration. It raises where the run would."""

    @property
    def unit(self) -> str:
        return unit_name(self.by_epoch)

    @property
    def is_brief(self) -> bool:
        """Too short to be meant to learn."""
        return self.total <= (_FEW_EPOCHS if self.by_epoch else _FEW_ITERATIONS)

    @property
    def learns_nothing(self) -> bool:
        return (self.total_in(by_epoch=False) or _FEW_ITERATIONS) < _FEW_ITERATIONS

    def total_in(self, by_epoch: bool) -> float | None:
        if by_epoch == self.by_epoch:
            return self.total
        if not self.epoch_length:
            return None
        return self.total / self.epoch_length if by_epoch else self.total * self.epoch_length

    def moves(self, phase: Phase) -> bool:
        """The run certainly lasts until the scheduler has changed something."""
        total, course = self.total_in(phase.by_epoch), phase.course
        first = course.span if course.trend is Trend.DROPS else 1
        if phase.stalled or course.reacts or total is None or first is None:
            return False
        return bool(phase.begin.data + first < min(phase.end.number or total, total))

    def validation_after(self, count: int) -> int | None:
        later = (time for times in self.validations or () for time in _after(times, max(count, self.start)))
        return next(later, None)

    @property
    def first_validation(self) -> int | None:
        return self.validation_after(0)

    @property
    def never_validates(self) -> bool:
        return self.validations is not None and self.first_validation is None

    def after(self, count: int) -> str:
        return f"after {self.unit} {count:,}" if count else "at the start"


def _after(times: range, start: int) -> range:
    return times[max(0, (start - times.start) // times.step + 1) :]
