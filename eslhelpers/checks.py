"""Checks for homework: they say what is wrong in words, and never show the expected values."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from types import FrameType
from typing import Any

import numpy as np

__all__ = ["CheckFailed", "array", "close", "number", "one_of", "own_work", "that"]


class CheckFailed(AssertionError):
    """An answer did not pass a check."""

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this line in place of a traceback through this module.
        return [f"Not yet. {self}"]


class LibraryCalled(CheckFailed):
    """An answer called the function that it was meant to write."""


def close(actual: Any, expected: Any, what: str, *, rtol: float = 1e-6, atol: float = 1e-9) -> None:
    """Check numbers against `expected`. `what` names them, as in "your predictions".

    A list does as well as an array. If `expected` is a tuple, its parts are checked one by one.
    """
    _require_answer(actual, what)
    if isinstance(expected, tuple):
        parts = list(actual) if np.iterable(actual) else [actual]
        if len(parts) != len(expected):
            raise CheckFailed(f"{what}: expected {len(expected)} results; got {len(parts)}.")
        for place, (part, wanted) in enumerate(zip(parts, expected, strict=True), start=1):
            close(part, wanted, f"{what}, result {place}", rtol=rtol, atol=atol)
        return
    values, wanted = _as_numbers(actual, what), np.asarray(expected, dtype=float)
    if values.shape != wanted.shape:
        shape = wanted.shape or "a single number"
        got = f"shape {values.shape}" if values.shape else "a single number"
        raise CheckFailed(f"{what}: got {got}; expected {shape}.")
    if (np.isnan(values) & ~np.isnan(wanted)).any():
        raise CheckFailed(f"{what}: got NaN. Look for 0/0, or the mean of an empty selection.")
    wrong = ~np.isclose(values, wanted, rtol=rtol, atol=atol, equal_nan=True)
    if wrong.any() and wrong.size == 1:
        raise CheckFailed(f"{what}: the value is not right.")
    if wrong.any():
        raise CheckFailed(
            f"{what}: the shape is right, but not the values ({wrong.sum()} of {wrong.size} wrong)."
        )


def number(actual: Any, what: str, low: float = -np.inf, high: float = np.inf) -> None:
    """Check only that an answer is one number from `low` to `high`, so as not to reveal it."""
    _require_answer(actual, what)
    value = _as_numbers(actual, what)
    if value.shape:
        raise CheckFailed(f"{what}: got shape {value.shape}; expected a single number.")
    if not low <= value <= high:
        raise CheckFailed(f"{what}: got {value:g}; expected a number from {low:g} to {high:g}.")


def one_of(actual: Any, options: Sequence[str], what: str) -> None:
    """Check only that an answer is one of the strings on offer, so as not to reveal which."""
    _require_answer(actual, what)
    if not isinstance(actual, str) or actual not in options:
        offered = ", ".join(map(repr, options))
        raise CheckFailed(f"{what}: got {actual!r}; expected one of {offered}.")


def array(actual: Any, shape: tuple[int | None, ...], what: str) -> np.ndarray:
    """Check only that an answer holds finite numbers in this shape, where None is any length."""
    _require_answer(actual, what)
    values = _as_numbers(actual, what)
    sizes = zip(values.shape, shape, strict=False)
    if values.ndim != len(shape) or any(wanted not in (None, got) for got, wanted in sizes):
        expected = str(shape).replace("None", "any")
        raise CheckFailed(f"{what}: got shape {values.shape}; expected {expected}.")
    if not (values.size and np.isfinite(values).all()):
        raise CheckFailed(f"{what}: got no numbers, or some that are not finite.")
    return values


def that(condition: Any, message: str) -> None:
    """Check a property, as of a counter-example. `message` says what is amiss if it fails."""
    if not np.all(condition):
        raise CheckFailed(message)


@contextmanager
def own_work(*forbidden: Any) -> Iterator[None]:
    """Fail if the block calls any of these functions, classes or modules, under whatever name.

    >>> with own_work(np.median):
    ...     middle = sorted([3, 1, 2])[1]

    Calls made through another library count too, and so do instances of subclasses.
    """
    modules = tuple(f"{item.__name__}." for item in forbidden if inspect.ismodule(item))
    classes = tuple(item for item in forbidden if inspect.isclass(item))
    functions = {
        _code_of(item): item.__name__
        for item in forbidden
        if not inspect.ismodule(item) and not inspect.isclass(item)
    }
    called: list[str] = []

    # Watching frames finds a function however it was imported; patching its name would not.
    def watch(frame: FrameType, event: str, _: object) -> None:
        if event != "call" or called:
            return
        code, module = frame.f_code, frame.f_globals.get("__name__")
        if code in functions:
            called.append(functions[code])
        elif modules and f"{module}.".startswith(modules):
            called.append(str(module))
        elif classes and code.co_varnames[:1] == ("self",):
            owner = type(frame.f_locals.get("self"))
            if issubclass(owner, classes):
                called.append(owner.__name__)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)
    if called:
        raise LibraryCalled(f"Your answer calls {called[0]}; the problem asks you to write it.")


def _code_of(function: Any) -> Any:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        raise TypeError(f"own_work watches Python functions, classes and modules, not {function!r}")
    return code


def _require_answer(actual: Any, what: str) -> None:
    if actual is None or actual is ...:
        raise CheckFailed(f"{what}: got {actual}. Is the answer filled in, and is it returned?")


def _as_numbers(actual: Any, what: str) -> np.ndarray:
    try:
        values = np.asarray(actual)
    except ValueError:
        raise CheckFailed(f"{what}: got parts of unequal length; expected one array.") from None
    if values.dtype.kind not in "biuf" and not all(isinstance(v, Real) for v in values.flat):
        kind = type(values.ravel().tolist()[0]).__name__
        raise CheckFailed(f"{what}: got {kind}; expected real numbers.")
    return values.astype(float)
