"""Controls that refuse a bad starting value, where ipywidgets would clip it in silence."""

from collections.abc import Sequence
from numbers import Real

import ipywidgets as widgets
import numpy as np

from .._validation import count


def _look(width: str) -> dict[str, object]:
    return {"style": {"description_width": "initial"}, "layout": {"width": width}}


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, log: bool = False
) -> widgets.ValueWidget:
    """A slider of whole numbers if `step` is an int. With `log`, a step is in powers of ten."""
    if not isinstance(value, Real) or not low <= value <= high:
        raise ValueError(f"{label} must be from {low:g} to {high:g}; got {value!r}.")
    common = {"description": label, "step": step, "continuous_update": True, **_look("310px")}
    if log:
        ends = {"min": np.log10(low), "max": np.log10(high)}
        digits = ".0f" if low >= 10 else ".2f"
        return widgets.FloatLogSlider(value, readout_format=digits, **ends, **common)
    if isinstance(step, int):
        return widgets.IntSlider(count(label, value, int(low)), min=low, max=high, **common)
    return widgets.FloatSlider(value, min=low, max=high, **common)


def choice(label: str, value: str, options: Sequence[str]) -> widgets.ValueWidget:
    """A drop-down list."""
    if value not in options:
        raise ValueError(f"{label} must be one of {', '.join(map(repr, options))}; got {value!r}.")
    return widgets.Dropdown(options=options, value=value, description=label, **_look("220px"))


def k_and_n(k: int | None, usual_k: int, n: int) -> dict[str, widgets.ValueWidget]:
    """The pair of sliders that most explorers have. Pass K_FOLLOWS_N as the limits."""
    n_slider = slider("n (points)", n, 10, MAX_N, 10)
    return {"k": slider("k (neighbours)", min(usual_k, n) if k is None else k, 1, n), "n": n_slider}


MAX_N = 1000
K_FOLLOWS_N = {"k": lambda n: n}
