"""A picture drawn in layers, of which only those that changed are drawn again."""

import inspect
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from threadpoolctl import ThreadpoolController

from .. import plots
from ._png import encode_png

Readout = dict[str, float]
Layer = Callable[..., Readout | None]

WIDTH, HEIGHT = 960, 440
_DPI = 100
_thread_pools = cache(ThreadpoolController)
_one_at_a_time = threading.RLock()  # overlapping limits on the pools would restore the wrong sizes


def arguments(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that `function` names as parameters."""
    return {name: values[name] for name in inspect.signature(function).parameters if name in values}


@dataclass
class _Drawn:
    arguments: dict[str, Any]
    pixels: Any
    readout: Readout


class Canvas:
    """Owns a figure that pyplot knows nothing of, so that any thread may draw on it."""

    def __init__(self, layers: Sequence[Layer], panels: int) -> None:
        self._layers, self._panels = layers, panels
        self._figure = Figure((WIDTH / _DPI, HEIGHT / _DPI), _DPI, facecolor="white")
        self._figure.set_layout_engine("none")
        self._agg = FigureCanvasAgg(self._figure)
        self._drawn: list[_Drawn] = []

    def draw(self, values: Mapping[str, Any]) -> tuple[bytes, Readout]:
        # After a matrix product BLAS's threads spin, on the cores that the browser needs next.
        with _one_at_a_time, _thread_pools().limit(limits=1):
            return self._draw(values)

    def _draw(self, values: Mapping[str, Any]) -> tuple[bytes, Readout]:
        for depth, layer in enumerate(self._layers):
            given = arguments(layer, values)
            if depth < len(self._drawn) and self._drawn[depth].arguments == given:
                continue
            del self._drawn[depth:]
            readout = self._draw_over(layer, given) if depth else self._draw_frame(layer, given)
            pixels = self._agg.copy_from_bbox(self._figure.bbox)
            self._drawn.append(_Drawn(given, pixels, readout or {}))
        readouts = [drawn.readout for drawn in reversed(self._drawn)]
        return self._encode(), {name: value for one in readouts for name, value in one.items()}

    def _draw_frame(self, layer: Layer, given: dict[str, Any]) -> Readout | None:
        self._figure.clear()
        share, left, right = 1 / self._panels, 82 / WIDTH, 22 / WIDTH
        for panel in range(self._panels):
            box = (panel * share + left, 62 / HEIGHT, share - left - right, 1 - 122 / HEIGHT)
            ax = self._figure.add_axes(box, facecolor="white")
            ax.spines[["top", "right"]].set_visible(False)
            ax.spines[:].set_color(plots.BLACK)
        readout = layer(*self._figure.axes, **given)
        self._agg.draw()
        for ax in self._figure.axes:
            ax.set_autoscale_on(False)
        return readout

    def _draw_over(self, layer: Layer, given: dict[str, Any]) -> Readout | None:
        axes = self._figure.axes
        frame = {artist for ax in axes for artist in ax.get_children()}

        def added(ax: Axes) -> list[Artist]:
            return [artist for artist in ax.get_children() if artist not in frame]

        self._agg.restore_region(self._drawn[-1].pixels)
        for ax in axes:
            ax.set_prop_cycle(color=plots._COLOURS)
        try:
            readout = layer(*axes, **given)
            for ax in axes:
                for artist in sorted(added(ax), key=Artist.get_zorder):
                    ax.draw_artist(artist)
        finally:
            for ax in axes:
                for artist in added(ax):
                    artist.remove()
                ax.containers.clear()
        return readout

    def _encode(self) -> bytes:
        self._agg.restore_region(self._drawn[-1].pixels)
        return encode_png(np.asarray(self._agg.buffer_rgba()))

    def close(self) -> None:
        """Free the pixels and the layers' samples now: in a reference cycle they would linger."""
        self._layers = ()
        self._drawn.clear()
        self._figure.clear()
        self._agg.renderer = None  # type: ignore[assignment]
