"""The state of one explorer, and what happens when a control moves."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from .canvas import Canvas, arguments
from .controls import as_shown, setting

Limits = Mapping[str, Callable[..., float]]
# Slow work, one fit at a time. After each it says whether the readout is complete.
Work = Callable[[Mapping[str, Any]], Iterator[bool]]

_MOVES = ["value", "index"]  # from the option 1 to the option 1.0, only the index changes
_MOVE_SECONDS = 0.05
_REFRESH_SECONDS = 0.4


class Dashboard:
    """Layers may name a control, `seed`, an entry of `state`, or `progress` of the slow work."""

    def __init__(
        self,
        controls: Mapping[str, widgets.ValueWidget],
        canvas: Canvas,
        limits: Limits,
        state: dict[str, Any],
        work: Work | None,
    ) -> None:
        self.controls = controls
        self.canvas = canvas
        self.state = state
        self._limits = limits
        self._work = work
        self.lock = threading.RLock()  # a slider's thread and a cell's may both move a control
        self.on_draw: Callable[[], None] = lambda: None
        self.error: str | None = None
        self.moving = False
        self._following = False
        self._unfinished: Iterator[bool] | None = None
        self._progress = 0
        self._chosen = {name: controls[name].value for name in limits}
        self._follow_limits()
        self._first_state = dict(state)
        self._first = {name: getattr(one, setting(one)) for name, one in controls.items()}
        self._draw_new_values()
        for control in controls.values():
            control.observe(self._on_move, _MOVES)

    def move(self, settings: Mapping[str, Any]) -> None:
        with self.one_redraw():
            for name in settings:
                if name in self._limits:
                    self._chosen[name] = settings[name]  # set once its limit has made room
                else:
                    setattr(self.controls[name], setting(self.controls[name]), settings[name])

    def new_sample(self) -> None:
        with self.one_redraw():
            if "seed" in self.state:
                self.state["seed"] += 1

    def reset(self) -> None:
        with self.one_redraw():
            self.state.update(self._first_state)
            self.move(self._first)

    def finish(self, only_readout: bool = False) -> None:
        """Do the rest of the slow work now."""
        with self.lock:
            if self._unfinished is None or self._work is None:
                return
            for complete in self._work(self._values()):  # which skips what is already done
                if complete and only_readout:
                    break
            else:
                self._unfinished = None
            self._progress += 1
            self._draw()

    def look_ahead(self, name: str, value: float) -> None:
        """Draw a slider's likely next value, unseen. The canvas has it ready if the move comes."""
        values = self._values() | {name: type(self.controls[name].value)(value)}
        with suppress(Exception):  # past a limit, say: the move itself will deal with that
            self.canvas.draw(values)

    def sharp(self, scale: float) -> bytes:
        self.canvas.draw(self._values())  # it may have looked ahead
        return self.canvas.sharp(scale)

    def figure(self) -> Figure:
        self.canvas.draw(self._values())
        return self.canvas.copy()

    def shown(self) -> list[tuple[str, str]]:
        """The readout as text."""
        return [(str(name), _as_text(value)) for name, value in self.readout.items()]

    def close(self) -> None:
        with self.lock:
            for control in self.controls.values():
                control.unobserve(self._on_move, _MOVES)
            self._unfinished = None
            self._work = None
            self.canvas.close()

    def _values(self) -> dict[str, Any]:
        moved = {name: control.value for name, control in self.controls.items()}
        return self.state | {"progress": self._progress} | moved

    def _settings(self) -> list[tuple[str, str]]:
        shown = [(one.description or name, as_shown(one)) for name, one in self.controls.items()]
        return shown + [("seed", str(self.state["seed"]))] if "seed" in self.state else shown

    def _follow_limits(self) -> None:
        """A slider that a limit has pushed down goes back to the reader's choice when it can."""
        self._following = True
        try:
            for name, limit in self._limits.items():
                self.controls[name].max = limit(**arguments(limit, self._values()))
                self.controls[name].value = self._chosen[name]  # which ipywidgets clips
        finally:
            self._following = False

    def _on_move(self, change: Any) -> None:
        with self.lock:
            if not self._following:
                with self.one_redraw():
                    for name in self._limits:
                        if self.controls[name] is change.owner:
                            self._chosen[name] = change.new

    @contextmanager
    def one_redraw(self) -> Iterator[None]:
        """Draw once after the outermost such block, however many controls move inside it."""
        with self.lock:
            if self.moving:
                yield
                return
            self.moving = True
            try:
                yield
                self._follow_limits()
                self._draw_new_values()
            except Exception as error:
                self.error = f"{type(error).__name__}: {error}"
                self.on_draw()
                raise
            finally:
                self.moving = False

    def _draw(self) -> None:
        values = self._values()
        settings = self._settings()
        self.png, self.readout = self.canvas.draw(values)
        self.settings = settings  # after a failure, these still describe the last picture
        self.error = None
        self.on_draw()

    def _draw_new_values(self) -> None:
        self._unfinished = None
        if self._work:
            steps = self._work(self._values())
            deadline = time.monotonic() + _MOVE_SECONDS
            for complete in steps:
                if complete or time.monotonic() > deadline:
                    self._unfinished = steps
                    threading.Thread(target=self._carry_on, args=[steps], daemon=True).start()
                    break
            self._progress += 1
        self._draw()

    def _carry_on(self, steps: Iterator[bool]) -> None:
        """Until the work is done, or a move makes it pointless."""
        time.sleep(2 * _MOVE_SECONDS)  # in a drag, the next move comes first
        while self._unfinished is steps:
            done = False
            deadline = time.monotonic() + _REFRESH_SECONDS
            while self._unfinished is steps and not done and time.monotonic() < deadline:
                done = next(steps, None) is None
            with self.lock:
                if self._unfinished is steps:
                    self._unfinished = None if done else steps
                    self._progress += 1
                    self._draw()


def _as_text(value: Any) -> str:
    """At least two significant digits, and few enough that every platform prints the same."""
    if isinstance(value, Integral) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    if abs(number) >= 1000:
        return f"{number:.3g}"
    return f"{number:.2g}" if 1e-12 < abs(number) < 0.00995 else f"{round(number, 3) + 0.0:.3f}"
