"""The widget that shows a dashboard in the browser, where view.js draws it."""

import base64
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from .canvas import WIDTH
from .controls import describe, is_describable, setting
from .dashboard import Dashboard
from .still import HOW_TO_REVIVE, still

_SHARPEST = 4
_LOOK = ["min", "max", "step", "description", "options", "disabled"]


@dataclass(frozen=True)
class Pointer:
    """The two controls that a drag in the first panel sets, and what a click does after that."""

    x: str
    y: str
    click: Callable[[dict[str, Any]], None] | None = None  # it may change the dashboard's state


class _Stage(anywidget.AnyWidget):
    """Brings view.js to the browser. Nothing in it may change once it exists: on a page that takes
    over two seconds to load the script, anywidget drops every later message to its widget.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    about = traitlets.Dict().tag(sync=True)


class _Channel(widgets.Widget):
    """All that passes between the kernel and view.js while the explorer is in use."""

    controls: Any = traitlets.List().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    looks_ahead = traitlets.Bool().tag(sync=True)


class View:
    """The browser sends one request at a time, and each frame says which it has answered.

    It repeats a request that gets no answer, since either message may have been lost.
    """

    _open: "weakref.WeakSet[View]" = weakref.WeakSet()

    def __init__(
        self,
        dashboard: Dashboard,
        description: str,
        pointer: Pointer | None,
        cuts: Sequence[float],
        looks_ahead: bool,
    ) -> None:
        """On a narrow screen the picture is cut at `cuts`, and its parts are stacked."""
        self._dashboard = dashboard
        self._pointer = pointer
        self._on_stage = {
            name: one for name, one in dashboard.controls.items() if is_describable(one)
        }
        self._answered: str | None = None
        self._done: deque[str] = deque(maxlen=100)  # the latest requests' ids
        self.renew_still: Callable[[], None] = lambda: None
        for control in dashboard.controls.values():
            for part in reversed(list(_with_parts(control))):
                part.open()  # the control may have served an explorer that is now closed
            _receive_without_post_execute(control)
        for control in self._on_stage.values():
            control.observe(self._on_new_look, _LOOK)

        self.channel = _Channel(
            controls=self._controls(), frame=self._frame(dashboard.png), looks_ahead=looks_ahead
        )
        self.channel.on_msg(lambda _, request, buffers: self._answer(request))
        _receive_without_post_execute(self.channel, self._answer)
        self.name = f"esl-{self.channel.model_id}"
        self.about: dict[str, Any] = {
            "channel": self.channel.model_id,
            "name": self.name,
            "description": description,
            "cuts": list(cuts),
            "samples": "seed" in dashboard.state,
            "revive": HOW_TO_REVIVE,
            "pointer": pointer
            and {"x": pointer.x, "y": pointer.y, "clicks": bool(pointer.click)}
            | dashboard.canvas.first_panel(),
        }
        others = [one for one in dashboard.controls.values() if not is_describable(one)]
        rows = [widgets.Box(others, layout={"flex_flow": "row wrap"})] if others else []
        self.box = widgets.VBox([*rows, _Stage(about=self.about)])
        self.box.add_class("esl-explorer")
        dashboard.on_draw = self._show
        self._open.add(self)

    def _controls(self) -> list[dict[str, Any]]:
        return [{"name": name} | describe(control) for name, control in self._on_stage.items()]

    def _frame(self, png: bytes, scale: float = 1) -> dict[str, Any]:
        return {
            # A browser shows this a frame sooner than a blob, which it must fetch.
            "source": f"data:image/png;base64,{base64.b64encode(png).decode()}",
            "width": WIDTH * scale,
            "values": {name: getattr(one, setting(one)) for name, one in self._on_stage.items()},
            "readout": self._dashboard.shown(),
            "error": self._dashboard.error,
            "answered": self._answered,
            "rested": scale > 1,  # if not, the view asks for a sharper picture once moves stop
        }

    def _show(self) -> None:
        with self.channel.hold_sync():
            self.channel.controls = self._controls()
            self.channel.frame = self._frame(self._dashboard.png)

    def _on_new_look(self, _: object) -> None:
        if not self._dashboard.moving:
            self.channel.controls = self._controls()

    def _answer(self, request: dict[str, Any]) -> None:
        with self._dashboard.lock:
            if "set" in request:
                self._move(request)
            if "rest" in request:
                self._sharpen(request["rest"])
                self._renew_still(request.get("ownsStill", False))
            if "ahead" in request:
                self._dashboard.look_ahead(*request["ahead"])

    def _move(self, request: dict[str, Any]) -> None:
        dashboard = self._dashboard
        self._answered = request["id"]
        if request["id"] in self._done:
            self.channel.frame = self.channel.frame | {"answered": request["id"]}
            self.channel.send_state()
            return
        self._done.append(request["id"])
        actions: dict[str, Callable[[], None]] = {
            "new sample": dashboard.new_sample,
            "reset": dashboard.reset,
        }
        if self._pointer and self._pointer.click:
            actions["click"] = partial(self._pointer.click, dashboard.state)
        with dashboard.one_redraw():
            dashboard.move(request["set"])
            if "action" in request:
                actions[request["action"]]()

    def _sharpen(self, pixels: float) -> None:
        """Moves are drawn small, to be quick. Once they stop, draw as sharply as the screen can."""
        scale = min(round(4 * pixels / WIDTH + 0.25) / 4, _SHARPEST)
        if WIDTH * scale > self.channel.frame["width"] and not self._dashboard.error:
            self.channel.frame = self._frame(self._dashboard.sharp(scale), scale)

    def _renew_still(self, by_the_view: bool) -> None:
        """A reloaded page has forgotten display ids. So where it can, the view stores the still."""
        if by_the_view:
            data, metadata = still(self._dashboard, self.name, self.about)
            self.channel.send({"output_type": "display_data", "data": data, "metadata": metadata})
        else:
            self.renew_still()

    def close(self) -> None:
        with self._dashboard.lock:
            self._dashboard.close()
            for control in self._on_stage.values():
                control.unobserve(self._on_new_look, _LOOK)
            self._open.discard(self)
            in_use = {part for other in list(self._open) for part in other._parts()}
            for part in self._parts() - in_use:
                part.close()

    def _parts(self) -> set[widgets.Widget]:
        whole = [self.box, self.channel, *self._on_stage.values()]
        return {part for one in whole for part in _with_parts(one)}


def _receive_without_post_execute(
    widget: widgets.Widget, answer: Callable[[Any], None] | None = None
) -> None:
    """Take a widget's usual messages without IPython's post_execute event.

    On a subshell, that event makes pyplot draw and close the figures that a running cell is still
    working on. Any other message takes the usual way.
    """
    comm = widget.comm

    def handle(message: dict[str, Any]) -> None:
        data = message["content"]["data"]
        if data.get("method") == "update" and not message.get("buffers"):
            widget.set_state(data["state"])
        elif data.get("method") == "custom" and answer:
            answer(data["content"])
        else:
            type(comm).handle_msg(comm, message)

    comm.handle_msg = handle


def _with_parts(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    """ipywidgets keeps every widget, layout and style alive until it is closed."""
    parts = [getattr(widget, "layout", None), getattr(widget, "style", None)]
    yield widget
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        yield from _with_parts(part)
