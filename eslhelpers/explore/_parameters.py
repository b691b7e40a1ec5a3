"""Controls for the parameters of the reader's own model."""

from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
import numpy as np
from sklearn.base import clone

from ._engine import choice, describe, is_describable, slider

_CURVE_POINTS = 15


def own_copy(model: Any, parameters: dict[str, Any]) -> Any:
    if isinstance(model, type) or not hasattr(model, "get_params"):
        raise TypeError("model must be an estimator, made with brackets: DecisionTreeClassifier().")
    known = model.get_params()
    if unknown := [name for name in parameters if name not in known]:
        raise ValueError(
            f"{type(model).__name__} has no parameter {unknown[0]!r}. "
            f"Its parameters are: {', '.join(known) or 'none'}."
        )
    return clone(model)


def control_for(name: str, given: Any, now: Any) -> widgets.ValueWidget:
    """It starts at `now`, the model's own value, if it can."""
    if isinstance(given, widgets.ValueWidget):
        return given
    label = f"the model's {name}"  # its p or n may not be the course's
    if isinstance(given, list | range | np.ndarray) and len(given):
        options = given.tolist() if isinstance(given, np.ndarray) else list(given)
        start = next((one for one in options if repr(one) == repr(now)), options[0])
        return choice(label, start, [(str(one), one) for one in options])
    is_range = isinstance(given, tuple) and all(isinstance(one, Real) for one in given)
    if not (is_range and len(given) in (2, 3) and -np.inf < given[0] < given[1] < np.inf):
        raise ValueError(
            f"{name} must be (low, high), (low, high, step), a list of options, or a control from "
            f"explore.slider or explore.choice; got {given!r}."
        )
    low, high = given[:2]
    whole = all(isinstance(one, Integral) for one in given)
    log = not whole and len(given) == 2 and 0 < 100 * low <= high
    step = 1 if whole else 0.1 if log else 10.0 ** np.floor(np.log10((high - low) / 10))
    if len(given) == 3:
        step = given[2] if whole else float(given[2])
    control = slider(label, low, low, high, step, log)
    stops = describe(control)["stops"]
    fits = isinstance(now, Integral if whole else Real)
    control.value = now if fits and low <= now <= high else stops[(len(stops) - 1) // 2]
    return control


class Axis:
    """The `values` of a control at which a curve is computed, and where on a chart each stands."""

    def __init__(self, control: widgets.ValueWidget) -> None:
        self.names = None
        self.log = False
        if hasattr(control, "options"):
            pairs = [o if isinstance(o, tuple) else (str(o), o) for o in control.options]
            self.names, self.values = (list(part) for part in zip(*pairs, strict=True))
            self.places = list(range(len(pairs)))
        elif hasattr(control, "step"):
            stops = (
                np.array(describe(control)["stops"]) if is_describable(control) else _steps(control)
            )
            self.log = bool(0 < 30 * stops[0] <= stops[-1])
            even = (np.geomspace if self.log else np.linspace)(stops[0], stops[-1], _CURVE_POINTS)
            self.places = np.unique(stops[np.abs(stops - even[:, None]).argmin(axis=1)]).tolist()
            self.values = self.places
        else:
            raise ValueError("The first parameter's control must be a slider or a list of options.")
        self._control = control

    def place_now(self) -> float:
        return self._control.index if self.names else self._control.value


def _steps(control: Any) -> Any:
    """Of a slider made with ipywidgets itself."""
    steps = np.arange(control.min, control.max + control.step / 2, control.step)
    return control.base**steps if hasattr(control, "base") else steps
