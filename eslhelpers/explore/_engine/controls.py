"""Controls that refuse a bad starting value, where ipywidgets would clip it in silence.

In Python they are ordinary ipywidgets. An explorer's view draws them itself, from `describe`.
"""

import operator
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from ..._validation import Array, count

_MOST_STOPS = 101  # the track gives each of these over two pixels


class _Whole(widgets.IntSlider):
    pass


class _Real(widgets.FloatSlider):
    pass


class _Log(widgets.FloatLogSlider):
    pass


class _WholeLog(_Log):
    @traitlets.validate("value")
    def _validate_value(self, proposal: Any) -> float:
        return float(round(np.clip(proposal.value, self.base**self.min, self.base**self.max)))


class _Choice(widgets.Dropdown):
    """A Dropdown reads None as "nothing selected", and takes the option 1.0 for the option 1."""

    @traitlets.validate("value")
    def _validate_value(self, proposal: Any) -> Any:
        return self._values()[_place(self.description, proposal.value, self._values())]

    @traitlets.observe("value")
    def _propagate_value(self, change: Any) -> None:
        self.index = _place(self.description, change.new, self._values())

    def _values(self) -> list[Any]:
        return [one[1] if isinstance(one, tuple) else one for one in self.options]


def slider(
    label: str,
    value: float,
    low: float,
    high: float,
    step: float = 1,
    log: bool = False,
    whole: bool = False,
) -> widgets.ValueWidget:
    """A slider of whole numbers if `step` is an int.

    With `log`, a step is in powers of ten, and `whole` asks for whole numbers.
    """
    if not step > 0 or (log and not low > 0):
        raise ValueError(f"{label} needs a step above 0, and on a log scale a low end above 0.")
    if not isinstance(value, Real) or not low <= value <= high:
        raise ValueError(f"{label} must be from {low:g} to {high:g}; got {value!r}.")
    common = {"description": label, "step": step, "continuous_update": True}
    if log:
        ends = {"min": np.log10(low), "max": np.log10(high)}
        if whole:
            return _WholeLog(count(label, value), readout_format=".0f", **ends, **common)
        return _Log(value, readout_format=".3g", **ends, **common)
    if isinstance(step, Integral):
        return _Whole(count(label, value, int(low)), min=low, max=high, **common)
    return _Real(value, min=low, max=high, readout_format=".3g", **common)


def choice(label: str, value: Any, options: Sequence[Any]) -> widgets.ValueWidget:
    """A drop-down list. An option may be any value, or a pair (its name, its value)."""
    options = list(options.items() if isinstance(options, dict) else options)
    named = all(isinstance(o, tuple) and len(o) == 2 and isinstance(o[0], str) for o in options)
    pairs = options if named else [(str(option), option) for option in options]
    index = _place(label, value, [option for _, option in pairs])
    plain = all(isinstance(option, str | Real) for option in options)
    return _Choice(options=options if plain else pairs, index=index, description=label)


def _place(label: str, value: Any, options: list[Any]) -> int:
    """Of the option that is `value` or, failing that, of the first that equals it."""
    for same in (operator.is_, _equal):
        for place, option in enumerate(options):
            if same(value, option):
                return place
    raise ValueError(f"{label} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def _equal(one: Any, other: Any) -> bool:
    return np.array_equal(np.asarray(one, object), np.asarray(other, object))


def is_describable(control: widgets.Widget) -> bool:
    """Whether `slider` or `choice` made it, so that a view can draw it from `describe`."""
    return isinstance(control, _Whole | _Real | _Log | _Choice)


def setting(control: widgets.Widget) -> str:
    """The trait that moves a control. An index works even where options cannot be compared."""
    return "index" if control.has_trait("index") else "value"


def as_shown(control: widgets.Widget) -> str:
    """A control's value, as text."""
    if control.has_trait("label") and control.label is not None:
        return str(control.label)
    return f"{control.value:.6g}" if isinstance(control.value, float) else str(control.value)


def describe(control: widgets.Widget) -> dict[str, Any]:
    """What a view needs to draw a control. `stops` are the values that a drag reaches."""
    about = {"label": control.description, "disabled": control.disabled}
    if isinstance(control, _Choice):
        names = [one[0] if isinstance(one, tuple) else str(one) for one in control.options]
        return about | {"options": names}
    if isinstance(control, _Log):
        stops = _log_stops(control.min, control.max, control.step)
        whole = type(control) is _WholeLog
        return about | {"stops": sorted({*map(round, stops)}) if whole else stops, "whole": whole}
    whole = isinstance(control, _Whole)
    stops = [round(one) if whole else one for one in _stops(control.min, control.max, control.step)]
    return about | {"stops": stops, "step": control.step, "whole": whole}


@lru_cache(maxsize=256)
def _stops(low: float, high: float, step: float) -> list[float]:
    """Every step if there are few. Otherwise round numbers: close at first, then further apart."""
    inner: Array
    steps = (high - low) / step
    if steps < _MOST_STOPS:
        inner = low + step * np.arange(steps)
    elif 0 <= low <= 10 * step:
        decade = np.r_[55:101:5, 110:201:10, 225:501:25]
        inner = step * np.concatenate([range(51), *(decade * 10**e for e in range(9))])
        inner = inner[inner >= low]
        if np.sum(inner < high) > _MOST_STOPS:
            inner = step * np.outer(10 ** np.arange(12), [1, 2, 3, 4, 5, 6, 8]).ravel()
    else:
        sizes = step * np.outer(10 ** np.arange(12), [1, 2, 5]).ravel()
        gap = sizes[np.argmax((high - low) / sizes < _MOST_STOPS)]
        inner = gap * np.arange(np.ceil(low / gap), high / gap)
    inner = np.round(inner / step, 6) * step
    return sorted({low, high, *(float(f"{one:.12g}") for one in inner if low < one < high)})


def _log_stops(low: float, high: float, step: float) -> list[float]:
    """The arguments are powers of ten. Each stop is rounded as far as its step allows."""
    stops = {float(f"{10.0**end:.12g}") for end in (low, high)}
    for power in np.arange(low + step, high - step / 2, step):
        rounded = (float(f"{10**power:.{digits}g}") for digits in range(1, 17))
        stops.add(next(one for one in rounded if abs(np.log10(one) - power) < step / 2))
    return sorted(stops)
