"""Explorers that take the mouse, a finger or a pen."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from .. import plots
from .._palette import OUTLINE, Style, class_style
from .._validation import Array, points
from ..experiments.by_hand import MixtureVotes, OnePointMoved, both_classifiers
from ..experiments.wave import X_GRID
from ._engine import Explorer, Pointer, Readout, choice, slider
from ._shared import METHODS, class_keys, draw_points, plane_frame

_HANDLE: Style = {"color": plots.BLACK, "marker": "X", "markersize": 15, "mec": "white", "ls": ""}
_RING: Style = {"color": plots.BLACK, "marker": "o", "ms": 11, "fillstyle": "none", "ls": ""}
_MOST_POINTS = 1000


def neighbors(k: int = 15, x1: float = 0.0, x2: float = 0.0) -> Explorer:
    """Drag a query point through the mixture: its k neighbours, their vote, and the posterior."""
    votes = MixtureVotes()
    grid = plots.grid([[-3, -2], [3, 4]], 120, margin=0)

    def frame(left: Axes, right: Axes) -> None:
        left.set(position=(0.085, 0.14, 0.42, 0.73), aspect="equal")
        plane_frame(left, grid)
        plots.legend(left, class_keys() | {"query": _HANDLE, "Bayes boundary": plots.TRUTH})
        plots.boundary(left, grid, votes.population.posterior(grid), linewidth=1.5)
        plots.classes(left, votes.X, votes.y)
        plots.frame(right, "", "share", (-0.6, 1.6), (0, 1))
        right.set_xticks([0, 1], ["vote of the\nk nearest", "true posterior\nat the query"])
        colours = {"class 0": plots.BLUE, "class 1": plots.ORANGE}
        plots.legend(right, {name: {"facecolor": colour} for name, colour in colours.items()})

    def draw(left: Axes, right: Axes, k: int, x1: float, x2: float) -> Readout:
        near, radius, share, posterior = votes.at(x1, x2, k)
        left.add_artist(
            Circle((x1, x2), radius, facecolor=(plots.GREEN, 0.15), edgecolor=plots.BLACK)
        )
        left.plot(*votes.X[near].T, **_RING, label="neighbours")
        left.plot(x1, x2, **_HANDLE, clip_on=False)
        right.bar([0, 1], 1, 0.6, color=plots.BLUE)
        right.bar([0, 1], [share, posterior], 0.6, color=plots.ORANGE)
        right.axhline(0.5, color=plots.BLACK, linewidth=1)
        return {
            "vote for class 1": share,
            "true posterior": posterior,
            "k-NN says": int(share > 0.5),
            "Bayes says": int(posterior > 0.5),
            "radius": radius,
        }

    return Explorer(
        "Left: two classes of points, and a movable query point with a circle round its k nearest. "
        "Right: their vote for each class, beside the true posterior at the query.",
        {
            "k": slider("k (neighbours)", k, 1, len(votes.y)),
            "x1": slider("x₁", x1, -3, 3, 0.01),
            "x2": slider("x₂", x2, -2, 4, 0.01),
        },
        [frame, draw],
        panels=2,
        _pointer=Pointer("x1", "x2"),
    )


def influence(k: int = 5, x: float = 0.5, y: float = -1.5, seed: int = 0) -> Explorer:
    """One of 30 training points has left (0.5, 0.9). Drag it, and see how far each fit follows."""
    home = 0.5, 0.9
    sample = lru_cache(maxsize=1)(lambda seed: OnePointMoved(29, seed, home))
    before: Style = {"color": "#BBBBBB", "linewidth": 1.5}

    def frame(left: Axes, right: Axes) -> None:
        plots.frame(left, "x", "y", (-1, 1), (-3, 3))
        plots.legend(left, METHODS | {"the point": _HANDLE, "before the move": before})
        plots.frame(right, "x", "change in the fit", (-1, 1), (-1, 1))
        plots.legend(right, METHODS)
        for ax in (left, right):
            ax.set_xticks([-1, -0.5, 0, 0.5, 1])
        right.set_yticks([-1, -0.5, 0, 0.5, 1])

    def unmoved(left: Axes, right: Axes, k: int, seed: int) -> None:
        data = sample(seed)
        draw_points(left, data.x, data.y)
        left.plot(X_GRID, data.before.knn(k), X_GRID, data.before.line, **before)
        left.plot(*home, **{**_RING, "color": plots.GREY})

    def moved(left: Axes, right: Axes, k: int, x: float, y: float, seed: int) -> Readout:
        fits = sample(seed).with_point(x, y)
        knn, line, numbers = sample(seed).changes(fits, k)
        for ax, curves in [(left, (fits.knn(k), fits.line)), (right, (knn, line))]:
            for curve, style in zip(curves, METHODS.values(), strict=True):
                ax.plot(X_GRID, curve, **style)
        left.plot(x, y, **_HANDLE, clip_on=False)
        return numbers

    return Explorer(
        "Left: a sample with one movable point, and the k-NN fit and the least-squares line. "
        "Right: how much each fit has changed at every x since the point was moved.",
        {
            "k": slider("k (neighbours)", k, 1, 30),
            "x": slider("x", x, -1, 1, 0.01),
            "y": slider("y", y, -3, 3, 0.02),
        },
        [frame, unmoved, moved],
        panels=2,
        seed=seed,
        _pointer=Pointer("x", "y"),
    )


class Sketch(Explorer):
    """An explorer whose points can be changed."""

    @property
    def X(self) -> Array:
        """The points now: shape (n, 2)."""
        return self._dashboard.state["rows"][:, :2].copy()

    @property
    def y(self) -> Array:
        """Their classes, 0 or 1."""
        return self._dashboard.state["rows"][:, 2].astype(int)

    def add(self, x1: float, x2: float, y: int) -> None:
        """Add a point of class y."""
        self._change(lambda rows: _with_point(rows, x1, x2, y))

    def remove(self, x1: float, x2: float) -> None:
        """Remove the point nearest to (x1, x2), if there is any point."""
        self._change(lambda rows: np.delete(rows, _distances(rows, x1, x2).argsort()[:1], axis=0))

    def _change(self, edit: Callable[[Array], Array]) -> None:
        with self._dashboard.lock:
            rows = edit(self._dashboard.state["rows"])
            with self._dashboard.one_redraw():
                self._dashboard.state["rows"] = rows


def _distances(rows: Array, x1: float, x2: float, units: Any = 1) -> Array:
    return np.linalg.norm((rows[:, :2] - [x1, x2]) / units, axis=1)


def _with_point(rows: Array, x1: float, x2: float, y: int) -> Array:
    return _as_rows([*rows[:, :2], [x1, x2]], [*rows[:, 2], y])


def _as_rows(X: ArrayLike, y: ArrayLike) -> Array:
    X = points("X", X, 2) if np.size(X) else np.empty((0, 2))
    y = np.asarray(y)
    if y.shape != (len(X),) or not np.isin(y, [0, 1]).all() or len(y) > _MOST_POINTS:
        raise ValueError(f"A sketch holds up to {_MOST_POINTS:,} points, each with a y of 0 or 1.")
    return np.column_stack([X, y]).astype(float)


def sketch(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    k: int = 1,
    label: int = 1,
    x1: float | None = None,
    x2: float | None = None,
) -> Sketch:
    """Click to add a point of either class, or on a point to remove it. Both methods follow.

    It opens on `X` (two columns) and `y` (0 or 1), or on two clusters. Without a mouse, move
    the cursor (x1, x2) with the arrow keys and press Enter. `label` is the class that is added.
    """
    if X is None and y is None:
        zeros = [[-2, -1], [-1.6, 0.4], [-1, -1.8], [-0.6, -0.4]]
        ones = [[0.8, 1.6], [1, 0], [1.8, 1], [2, -0.6]]
        X = np.array([*zeros, *ones])
        y = np.repeat([0, 1], 4)
    if X is None or y is None:
        raise ValueError("Pass both X (two columns) and y (0 or 1 for each row).")
    first = _as_rows(X, y)
    usual = not len(first) or (np.abs(first[:, :2]).max() <= 3 and np.ptp(first[:, :2]) > 1)
    grid = plots.grid([[-3, -3], [3, 3]] if usual else first[:, :2], 80, 0 if usual else 0.15)
    size = grid[-1] - grid[0]

    def cursor_control(axis: int, name: str, start: float | None) -> Any:
        step = 10.0 ** np.floor(np.log10(size[axis] / 100))
        low, high = np.ceil(grid[0, axis] / step), np.floor(grid[-1, axis] / step)
        start = (low + high) // 2 * step if start is None else start
        return slider(name, start, low * step, high * step, step)

    controls = {
        "k": slider("k (neighbours)", k, 1, max(len(first), 1)),
        "label": choice("a click adds class", label, [0, 1]),
        "x1": cursor_control(0, "cursor x₁", x1),
        "x2": cursor_control(1, "cursor x₂", x2),
    }

    def click(state: dict[str, Any]) -> None:
        label, x1, x2 = (controls[name].value for name in ("label", "x1", "x2"))
        gaps = _distances(state["rows"], x1, x2, size)
        if np.any(gaps < 0.03):  # about a marker's width
            state["rows"] = np.delete(state["rows"], gaps.argmin(), axis=0)
        else:
            state["rows"] = _with_point(state["rows"], x1, x2, label)

    def frame(left: Axes, right: Axes) -> None:
        for ax, name in [(left, "k-NN (click here)"), (right, "least squares")]:
            plane_frame(ax, grid)
            plots.legend(ax, class_keys() | {name: OUTLINE})

    def regions(left: Axes, right: Axes, k: int, rows: Array) -> Readout:
        if not len(rows):
            return {"points": 0}
        X, y = rows[:, :2], rows[:, 2].astype(int)
        knn, line, errors = both_classifiers(X, y, k, grid)
        for ax, predictions in [(left, knn), (right, line)]:
            plots.regions(ax, grid, predictions)
            plots.classes(ax, X, y)
        return {"points": len(rows)} | errors

    def cursor(left: Axes, right: Axes, label: int, x1: float, x2: float) -> None:
        look = {**class_style(label, 17), "fillstyle": "none", "markeredgecolor": plots.BLACK}
        left.plot(x1, x2, **look, clip_on=False)

    return Sketch(
        "The same points of two classes, twice. Left: the regions that k-NN gives each class, "
        "and a cursor that adds or removes a point. Right: the regions of least squares.",
        controls,
        [frame, regions, cursor],
        panels=2,
        limits={"k": lambda rows: max(len(rows), 1)},
        _pointer=Pointer("x1", "x2", click),
        _state={"rows": first},
    )
