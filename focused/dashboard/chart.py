"""The geometry of a line chart, in a box of 100 by 100 that the page stretches."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10


@dataclass(frozen=True, slots=True)
class Chart:
    points: list[tuple[float, float]]
    x_ticks: list[tuple[float, int]]  # place, value
    y_ticks: list[tuple[float, int]]

    @property
    def line(self) -> str:
        return " ".join(f"{x:.2f},{y:.2f}" for x, y in self.points)


def line_chart(counts: Sequence[tuple[int, int]]) -> Chart:
    """For counts that start from nothing."""
    width, height = (max([1, *(pair[axis] for pair in counts)]) for axis in (0, 1))
    x_step, y_step = _round_step(width), _round_step(height)
    height = ceil(height / y_step) * y_step
    return Chart(
        [(100 * x / width, 100 - 100 * y / height) for x, y in [(0, 0), *counts]],
        [(100 * x / width, x) for x in range(0, width + 1, x_step)],
        [(100 - 100 * y / height, y) for y in range(0, height + 1, y_step)],
    )


def _round_step(extent: int) -> int:
    """1, 2 or 5 times a power of ten, for at most five steps."""
    power: int = 10 ** max(floor(log10(extent / 5)), 0)
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= extent)
