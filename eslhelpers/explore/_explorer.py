"""The one mechanism behind every explorer."""

import base64
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from .._validation import count
from ._canvas import Canvas, Layer, Readout, arguments
from ._dashboard import Dashboard, Limits, rounded

# What each cell showed when it last ran. This keeps an explorer with no name of its own alive.
_shown: dict[str | None, tuple[str | None, list["Explorer"]]] = {}


def _current_run() -> tuple[str | None, str | None]:
    """The notebook cell that is running, if the front end says, and an id for this run of it."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")


class Explorer:
    """Controls wired to a picture. Make it the last line of a cell to show it.

    description: what the picture shows, for those who cannot see it.
    controls:    widgets by name.
    layers:      functions that draw, bottom first. Each takes one `ax` for each panel, then by
                 name the controls it depends on, and may return a dict of numbers for the readout.
                 The first sets limits, labels and legends. A move draws again only the first
                 layer that names the control, and those above it. A layer that names `seed`
                 gets a "New sample" button, which adds 1 to it.
    limits:      for a slider's name, a function of other controls that gives its maximum.
    """

    def __init__(
        self,
        description: str,
        controls: Mapping[str, widgets.ValueWidget],
        layers: Sequence[Layer],
        panels: int = 1,
        limits: Limits | None = None,
        seed: int = 0,
    ) -> None:
        samples = any(arguments(layer, {"seed": seed}) for layer in layers)
        first_seed = count("seed", seed, least=0) if samples else None
        canvas = Canvas(layers, panels)
        self._dashboard = Dashboard(description, dict(controls), canvas, limits or {}, first_seed)
        self._description, self._made_in = description, _current_run()
        # The widgets hold the dashboard but not this object, so dropping it frees them.
        self._close = weakref.finalize(self, self._dashboard.close)
        self._close.atexit = False

    @property
    def controls(self) -> Mapping[str, widgets.ValueWidget]:
        """The widgets by name. Setting one's `value` updates the picture."""
        return self._dashboard.controls

    @property
    def png(self) -> bytes:
        """The current picture."""
        return self._dashboard.png

    @property
    def readout(self) -> Readout:
        """The numbers under the picture, unrounded."""
        return dict(self._dashboard.readout)

    def new_sample(self) -> None:
        """Press "New sample"."""
        self._dashboard.new_sample()

    def reset(self) -> None:
        """Press "Reset": the starting values, and the first sample."""
        self._dashboard.reset()

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {rounded(value)}" for name, value in self.readout.items())

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, with a still picture and the readout for wherever there is no kernel."""
        bundle = {"text/plain": repr(self), "image/png": base64.b64encode(self.png).decode()}
        if self._close.alive:
            self._replace_last_run()
            bundle = self._dashboard.box._repr_mimebundle_() | bundle
        return bundle, {"image/png": {"alt": self._description}}

    def _replace_last_run(self) -> None:
        cell, run = _current_run()
        last_run, before = _shown.get(cell, (run, []))
        if cell is None or last_run == run:
            _shown[cell] = run, [*before, self]
            return
        _shown[cell] = run, [self]
        # IPython's Out would keep the explorers of every earlier run, pixels and all.
        on_screen = [one for _, explorers in _shown.values() for one in explorers]
        for explorer in before:
            if explorer._made_in == (cell, last_run) and explorer not in on_screen:
                explorer._close()
