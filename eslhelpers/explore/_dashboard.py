"""The widgets of one explorer, and what happens when one of them moves."""

import html
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import traitlets

from ._canvas import WIDTH, Canvas, Readout, arguments

Limits = Mapping[str, Callable[..., float]]


def rounded(value: float) -> str:
    """Few enough digits that every platform prints the same."""
    if isinstance(value, int):
        return str(value)
    return f"{value:.3g}" if abs(value) >= 1000 else f"{round(value, 3) + 0.0:.3f}"


class _Picture(widgets.Image):
    # The browser's view fails on a tooltip unless the widget has a description too.
    description = traitlets.Unicode("").tag(sync=True)


class Dashboard:
    _open: "weakref.WeakSet[Dashboard]" = weakref.WeakSet()

    def __init__(
        self,
        description: str,
        controls: Mapping[str, widgets.ValueWidget],
        canvas: Canvas,
        limits: Limits,
        seed: int | None,
    ) -> None:
        self.controls, self._canvas, self._limits, self._seed = controls, canvas, limits, seed
        self._lock = threading.RLock()  # a slider's thread and a cell's may both move a control
        self._moving = False
        self._follow_limits()
        self._start = self._values()
        self.png, self.readout = canvas.draw(self._start)

        self._image = _Picture(
            value=self.png,
            tooltip=description,  # the only text alternative that an Image offers
            layout={"width": "100%", "max_width": f"{WIDTH}px", "margin": "0", "flex": "none"},
        )
        self._text = widgets.HTML(_as_html(self.readout), layout={"min_height": "3.8em"})
        self._text.add_class("esl-readout")
        buttons = [] if seed is None else [_button("New sample", self.new_sample)]
        buttons.append(_button("Reset", self.reset))
        for control in controls.values():
            for part in reversed(list(_with_parts(control))):
                part.open()  # the control may have served an explorer that is now closed
        row = widgets.Box([*controls.values(), *buttons], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([row, self._image, self._text], layout={"max_width": "1000px"})
        self.box.add_class("esl-explorer")
        for widget in row.children:
            # A comm ends each message with IPython's post_execute event. On a subshell, that makes
            # pyplot draw and close the figures that a running cell is still working on.
            widget.comm.handle_msg = widget._handle_msg
        for control in controls.values():
            control.observe(self._on_move, "value")
        self._open.add(self)

    def new_sample(self) -> None:
        with self._one_redraw():
            if self._seed is not None:
                self._seed += 1

    def reset(self) -> None:
        with self._one_redraw():
            self._seed = self._start["seed"]
            # A control with a limit goes last, once the limit has made room for it.
            for name in sorted(self.controls, key=self._limits.__contains__):
                self._follow_limits()
                self.controls[name].value = self._start[name]

    def close(self) -> None:
        with self._lock:
            for control in self.controls.values():
                control.unobserve(self._on_move, "value")
            self._open.discard(self)
            in_use = {part for other in list(self._open) for part in _with_parts(other.box)}
            for part in set(_with_parts(self.box)) - in_use:
                part.close()
            self._canvas.close()

    def _values(self) -> dict[str, Any]:
        return {"seed": self._seed} | {name: one.value for name, one in self.controls.items()}

    def _follow_limits(self) -> None:
        for name, limit in self._limits.items():
            self.controls[name].max = limit(**arguments(limit, self._values()))

    def _on_move(self, _: object) -> None:
        with self._lock:
            if not self._moving:
                with self._one_redraw():
                    pass

    @contextmanager
    def _one_redraw(self) -> Iterator[None]:
        """Draw once after the block, however many controls it and the limits move."""
        with self._lock:
            self._moving = True
            try:
                yield
                self._follow_limits()
                self.png, self.readout = self._canvas.draw(self._values())
                self._image.value, self._text.value = self.png, _as_html(self.readout)
            except Exception as error:
                self._text.value = _error_as_html(error)
                raise
            finally:
                self._moving = False


def _button(label: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=label, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button


def _as_html(readout: Readout) -> str:
    items = "".join(
        f'<span style="display:inline-block;margin-right:1.4em">{html.escape(name)} '
        f"<b>{rounded(value)}</b></span> "
        for name, value in readout.items()
    )
    return f'<div style="font-size:1.3em;line-height:1.4">{items}</div>'


def _error_as_html(error: Exception) -> str:
    cause = html.escape(f"{type(error).__name__}: {error}")
    return (
        '<div class="esl-error" role="alert" style="font-size:1.3em;line-height:1.4">'
        f"<b>The picture could not be updated.</b> {cause}. Move a control, or press Reset.</div>"
    )


def _with_parts(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    """ipywidgets keeps every widget, layout and style alive until it is closed."""
    parts = [getattr(widget, "layout", None), getattr(widget, "style", None)]
    yield widget
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        yield from _with_parts(part)
