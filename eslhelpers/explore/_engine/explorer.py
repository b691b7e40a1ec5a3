"""The one mechanism behind every explorer."""

import weakref
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display, update_display
from matplotlib.figure import Figure

from ..._validation import count
from .canvas import Canvas, Layer, Readout, arguments
from .dashboard import Dashboard, Limits, Work
from .still import still
from .view import Pointer, View

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# What each cell showed when it last ran. This keeps an explorer with no name of its own alive.
_shown: dict[str | None, tuple[str | None, list["Explorer"]]] = {}


def _current_run() -> tuple[str | None, str | None]:
    """The notebook cell that is running, if the front end says, and an id for this run of it."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")


def _nobody_watches() -> bool:
    """Whether the notebook is run by a program, which will keep the first picture for good."""
    request = getattr(get_ipython(), "parent_header", {})
    return not request.get("content", {}).get("allow_stdin")


class Explorer:
    """Controls wired to a picture. Make it the last line of a cell to show it.

    description: what the picture shows, for those who cannot see it.
    controls:    widgets by name.
    layers:      functions that draw, bottom first. Each takes one `ax` for each panel, then by
                 name the controls it depends on, and may return a dict for the readout.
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
        *,  # the rest serve the course's own explorers: see Dashboard and View
        _pointer: Pointer | None = None,
        _state: Mapping[str, Any] | None = None,
        _work: Work | None = None,
        _cuts: Sequence[float] | None = None,
    ) -> None:
        state = dict(_state or {})
        if any(arguments(layer, {"seed": seed}) for layer in layers):
            state["seed"] = count("seed", seed, least=0)
        canvas = Canvas(layers, panels)
        self._dashboard = Dashboard(dict(controls), canvas, limits or {}, state, _work)
        self._cuts = _cuts or [panel / panels for panel in range(panels + 1)]
        # A reader's own layers may act on the values that they see, so they get no guessed ones.
        built_in = all(str(layer.__module__).startswith("eslhelpers.") for layer in layers)
        looks_ahead = built_in and not _work
        self._view = View(self._dashboard, description, _pointer, self._cuts, looks_ahead)
        self._description = description
        self._made_in = _current_run()
        # The widgets hold the view but not this object, so dropping it frees them.
        self._close = weakref.finalize(self, self._view.close)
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
        self._dashboard.finish(only_readout=True)
        return dict(self._dashboard.readout)

    @property
    def seed(self) -> int | None:
        """Which sample is shown, or None if the explorer draws no samples. It can be set."""
        return self._dashboard.state.get("seed")

    @seed.setter
    def seed(self, seed: int) -> None:
        if self.seed is None:
            raise ValueError("This explorer draws no samples, so it has no seed.")
        seed = count("seed", seed, least=0)
        with self._dashboard.one_redraw():
            self._dashboard.state["seed"] = seed

    def move(self, places: Mapping[str, float]) -> None:
        """Move several controls, and draw once. Give a slider's value, or a list's index."""
        if unknown := places.keys() - self.controls.keys():
            raise ValueError(f"No control is called {min(unknown)!r}: use {list(self.controls)}.")
        self._dashboard.move(places)

    def figure(self) -> Figure:
        """The current picture, as a matplotlib figure of your own."""
        if not self._close.alive:
            raise ValueError("This explorer's cell has been run again. Use the new explorer.")
        with self._dashboard.lock:
            self._dashboard.finish()
            if self._dashboard.error:
                raise ValueError(f"These values give no picture ({self._dashboard.error}).")
            figure = self._dashboard.figure()
        figure.set_label(self._description)
        return figure

    def save(self, path: str | PathLike[str], panel: int | None = None) -> None:
        """Write the picture to a .pdf, .svg or .png file. `panel=0` writes the left panel alone."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in (".pdf", ".svg", ".png"):
            raise ValueError(f"The file's name must end in .pdf, .svg or .png; got {path.name!r}.")
        figure = self.figure()
        if panel is not None:
            self._keep_only(figure, panel)
        figure.savefig(path, dpi=250, bbox_inches=None if panel is None else "tight")

    def _keep_only(self, figure: Figure, panel: int) -> None:
        """The others are removed, because a cropped vector file would still hold them."""
        panel = count("panel", panel, least=0)
        last = len(self._cuts) - 2
        if panel > last:
            raise ValueError(
                f"panel must be from 0 to {last}, counting from the left; got {panel}."
            )
        for ax in figure.axes:
            if not self._cuts[panel] <= ax.get_position().intervalx.mean() < self._cuts[panel + 1]:
                ax.remove()

    def new_sample(self) -> None:
        """Press "New sample"."""
        self._dashboard.new_sample()

    def reset(self) -> None:
        """Press "Reset": the starting values, and the first sample."""
        self._dashboard.reset()

    def __repr__(self) -> str:
        self._dashboard.finish(only_readout=True)
        return "\n".join(f"{name}: {text}" for name, text in self._dashboard.shown())

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return still(self._dashboard, self._view.name, self._view.about)

    def _ipython_display_(self) -> None:
        """Two outputs: a still, for wherever there is no kernel, and the widget that hides it."""
        dashboard = self._dashboard
        name = self._view.name
        about = self._view.about
        if _nobody_watches():
            dashboard.finish()
        bundle, metadata = self._repr_mimebundle_()
        if not self._close.alive:
            display({kind: bundle[kind] for kind in ("image/png", "text/plain")}, raw=True)
            return

        def renew_still() -> None:
            nonlocal bundle
            before = bundle
            bundle, _ = still(dashboard, name, about)
            if bundle != before:
                update_display(bundle, metadata=metadata, display_id=name, raw=True)

        self._view.renew_still = renew_still
        self._replace_last_run()
        display(bundle, metadata=metadata, display_id=name, raw=True)
        live = {"model_id": self._view.box.model_id, "version_major": 2, "version_minor": 0}
        display({_WIDGET_VIEW: live, "text/html": ""}, raw=True)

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


def snapshot(explorer: Explorer) -> dict[str, Any]:
    """All that the view shows once any slow work is done, as plain data."""
    explorer._dashboard.finish()
    about = explorer._view.about
    channel = explorer._view.channel
    shown = {name: channel.frame[name] for name in ("values", "readout", "error")}
    return about | shown | {"controls": channel.controls, "png": explorer.png}
