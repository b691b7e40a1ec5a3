"""The slider moves to time, and their times in the kernel."""

import itertools
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks._report import seconds
from eslhelpers import explore

NEW_SAMPLE = "New sample"
STEPS = 11
CORNER_STEPS = 3


@dataclass(frozen=True)
class Move:
    """Step one control of a new explorer, so that every value is seen for the first time."""

    explorer: str
    start: dict[str, Any]
    control: str
    most_steps: int = STEPS

    def make(self) -> explore.Explorer:
        return explore.ALL[self.explorer](**self.start)

    def values(self, explorer: explore.Explorer) -> list[float]:
        """Where arrow keys take the slider, going towards its further end."""
        slider = explorer.controls[self.control]
        base = getattr(slider, "base", None)
        here = math.log(slider.value, base) if base else slider.value
        end = max(slider.min, slider.max, key=lambda end: abs(end - here))
        steps = min(self.most_steps, round(abs(end - here) / slider.step))
        places = [here + math.copysign(slider.step * (i + 1), end - here) for i in range(steps)]
        return [base**place if base else round(place, 9) for place in places]

    def shows(self) -> bool:
        """Whether the picture changes. At a corner it may not."""
        explorer = self.make()
        before = explorer.png
        if self.control == NEW_SAMPLE:
            explorer.new_sample()
        else:
            explorer.controls[self.control].value = self.values(explorer)[-1]
        return explorer.png != before

    def kernel_seconds(self) -> float:
        explorer = self.make()
        if self.control == NEW_SAMPLE:
            return seconds(explorer.new_sample, self.most_steps)
        move_to = partial(setattr, explorer.controls[self.control], "value")
        return statistics.median(seconds(partial(move_to, one)) for one in self.values(explorer))


def _movable(name: str) -> list[str]:
    controls = explore.ALL[name]().controls
    sliders = [key for key, control in controls.items() if hasattr(control, "step")]
    return sliders + [NEW_SAMPLE] * Move(name, {}, NEW_SAMPLE).shows()


def near_default(name: str) -> list[Move]:
    return [Move(name, {}, control) for control in _movable(name)]


def _corners(explorer: explore.Explorer) -> Iterator[dict[str, Any]]:
    names = sorted(explorer.controls, key=lambda name: name != "n")  # other ends follow n
    controls = [explorer.controls[name] for name in names]
    for ends in itertools.product(*(getattr(one, "options", ["min", "max"]) for one in controls)):
        for control, end in zip(controls, ends, strict=True):
            if hasattr(control, "step"):
                end = getattr(control, end)
            control.value = round(control.base**end, 9) if hasattr(control, "base") else end
        yield {name: control.value for name, control in zip(names, controls, strict=True)}


def slowest_corner(name: str) -> Move:
    """Of every control at every combination of ends, the move that is slowest in the kernel."""
    controls = _movable(name)
    starts = _corners(explore.ALL[name]())
    moves = [Move(name, start, control, CORNER_STEPS) for start in starts for control in controls]
    return next(filter(Move.shows, sorted(moves, key=Move.kernel_seconds, reverse=True)))
