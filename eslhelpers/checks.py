"""Checks for exercises and homework: they say what is wrong, and never show the expected values."""

import dis
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from ._watch import watch_for

__all__ = [
    "CheckFailed",
    "array",
    "call",
    "close",
    "formula",
    "number",
    "one_of",
    "own_work",
    "that",
    "your_turn",
]

_NUMERICAL_TOOLS = (
    *("scipy.optimize", "scipy.integrate", "sklearn", "eslhelpers.models"),
    *(np.linspace, np.arange),
)

# What `call` last returned, with an account of that call, until `close` has used it.
_last_call: list[tuple[Any, str]] = []


class CheckFailed(AssertionError):
    """An answer did not pass a check."""

    @property
    def verdict(self) -> str:
        return f"Not yet. {self}".replace("Not yet. your ", "Not yet. Your ")

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this in place of a traceback through this module.
        return [self.verdict]


class LibraryCalled(CheckFailed):
    """An answer called the function that it was meant to write."""


class Unanswered(CheckFailed):
    """An answer is still None or `...`, or a function is still a stub."""


@contextmanager
def your_turn() -> Iterator[None]:
    """Run an exercise's checks, and print the verdict in place of raising it.

    >>> with your_turn():
    ...     close(None, 2, "your median")
    Your turn: fill in the answer above (a function must return it), and run this cell again.
    """
    try:
        yield
    except Unanswered:
        print(
            "Your turn: fill in the answer above (a function must return it),",
            "and run this cell again.",
        )
    except CheckFailed as failure:
        print(failure.verdict)
    else:
        print("✓ That is right.")


def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Return `function(*args, **kwargs)`. If `close` rejects the value, it shows the arguments."""
    name = getattr(function, "__name__", "your function")
    names = [*_parameters(function), *[None] * len(args)]
    given = [*zip(names, args, strict=False), *kwargs.items()]
    lines = [_line(f"{key} = " if key else "", value) for key, value in given]
    try:
        result = function(*args, **kwargs)
    except NotImplementedError:
        raise Unanswered(f"Write {name}, in place of its `raise` line.") from None
    _require_answer(result, name)
    lines = [f"We called {name} with", *lines, "and it returned", _line("", result)]
    lines += [f"It uses `{one}`, which comes from another cell." for one in _borrowed(function)]
    _last_call[:] = [(result, "\n".join(lines))]
    return result


def formula(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Like `call`, for a derivation: no optimiser, integrator, estimator or grid may be used."""
    with watch_for(_NUMERICAL_TOOLS) as called:
        result = call(function, *args, **kwargs)
    if called:
        raise LibraryCalled(f"Your answer calls {called[0]}; the problem asks for a formula.")
    return result


def close(
    actual: Any,
    expected: Any,
    what: str | tuple[str, ...],
    mistakes: Mapping[str, Any] | None = None,
    *,
    rtol: float = 1e-4,
    atol: float | None = None,
) -> None:
    """Check numbers against `expected`. `what` names them, as in "your predictions".

    If `expected` is a tuple, its parts are checked one by one, and `what` may name each part.
    `mistakes` maps a message to the value that this mistake gives; in a tuple, `...` stands for a
    part that does not matter.

    A number may be off by `rtol` times its expected value, plus `atol`. By default `atol` is a
    tenth of `rtol` times the largest number in the part, which forgives rounding in a zero.
    """
    returned, account = _last_call.pop() if _last_call else (None, "")
    whole = _in_one_phrase(what)
    _require_answer(actual, whole)
    fault = _first_fault(actual, expected, what, rtol, atol)
    if fault is None:
        return
    for message, value in (mistakes or {}).items():
        if _first_fault(actual, value, what, rtol, atol) is None:
            raise CheckFailed(message)
    if isinstance(expected, tuple) and not _first_fault(actual, expected[::-1], what, rtol, atol):
        raise CheckFailed(f"These are the right results in the wrong order. Return {whole}.")
    raise CheckFailed(f"{fault}\n{account}" if actual is returned else fault)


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
    """Check that a condition holds, or each of many. `message` says what is amiss if not."""
    if not _holds(condition):
        raise CheckFailed(message)


@contextmanager
def own_work(*forbidden: Any) -> Iterator[None]:
    """Fail if the block calls any of these functions, classes or modules, under whatever name.

    >>> with own_work(np.median):
    ...     middle = sorted([3, 1, 2])[1]

    A module may be given by its name. Calls made through another library count too, and so do
    instances of subclasses.
    """
    with watch_for(forbidden) as called:
        yield
    if called:
        raise LibraryCalled(f"Your answer calls {called[0]}; the problem asks you to write it.")


def _holds(condition: Any) -> bool:
    if hasattr(condition, "__array__"):  # first, since iterating over a table gives its headings
        values = np.asarray(condition)
        return all(map(_holds, values.flat)) if values.dtype == object else bool(values.all())
    if isinstance(condition, Mapping):
        return _holds(condition.values())
    if isinstance(condition, Iterable) and not isinstance(condition, str):
        return all(map(_holds, condition))
    return bool(condition)


def _in_one_phrase(what: str | tuple[str, ...]) -> str:
    return what if isinstance(what, str) else ", ".join(what)


def _first_fault(
    actual: Any, expected: Any, what: str | tuple[str, ...], rtol: float, atol: float | None
) -> str | None:
    """How `actual` differs from `expected`, in words, or None if it does not."""
    whole = _in_one_phrase(what)
    if expected is ...:
        return None
    if not isinstance(expected, tuple):
        return _fault_in_numbers(actual, np.asarray(expected, dtype=float), whole, rtol, atol)
    parts = list(actual) if np.iterable(actual) else [actual]
    if len(parts) != len(expected):
        return f"{whole}: expected {len(expected)} results; got {len(parts)}."
    if isinstance(what, str):
        what = tuple(f"{whole}, part {i + 1} of {len(parts)}" for i in range(len(parts)))
    faults = (_first_fault(*part, rtol, atol) for part in zip(parts, expected, what, strict=True))
    return next(filter(None, faults), None)


def _fault_in_numbers(
    actual: Any, wanted: np.ndarray, what: str, rtol: float, atol: float | None
) -> str | None:
    _require_answer(actual, what)
    try:
        values = _as_numbers(actual, what)
    except CheckFailed as failure:
        return str(failure)
    if values.shape != wanted.shape:
        got = f"shape {values.shape}" if values.shape else "a single number"
        return f"{what}: got {got}; expected {wanted.shape or 'a single number'}."
    if (np.isnan(values) & ~np.isnan(wanted)).any():
        return f"{what}: got NaN. Look for 0/0, an empty mean, or the root of a negative number."
    if atol is None:
        atol = max(rtol / 10 * np.abs(wanted[np.isfinite(wanted)]).max(initial=0), 1e-9)
    wrong = ~np.isclose(values, wanted, rtol=rtol, atol=atol, equal_nan=True)
    if not wrong.any():
        return None
    if np.allclose(values, wanted, rtol=20 * rtol, atol=atol):
        return f"{what}: close, but not close enough. Did you round, or approximate something?"
    if wrong.size == 1:
        return f"{what}: {values.item():.6g} is not right."
    return f"{what}: the shape is right, but not the values ({wrong.sum()} of {wrong.size} wrong)."


def _parameters(function: Callable[..., Any]) -> Sequence[str]:
    if not inspect.isfunction(function):
        return ()
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def _borrowed(function: Callable[..., Any]) -> list[str]:
    """The notebook's numbers that a function reads: a forgotten name may find one, unnoticed."""
    if not inspect.isfunction(function):
        return []
    read = {step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"}
    return sorted(n for n in read if isinstance(function.__globals__.get(n), Real | np.ndarray))


def _line(label: str, value: Any) -> str:
    """A value under its label, indented, with the rows of an array one below the other."""
    if isinstance(value, tuple):
        return "\n".join(_line(label, part) for part in value)
    if isinstance(value, float):
        return f"    {label}{value:.6g}"
    with np.printoptions(precision=6, threshold=60, edgeitems=2, suppress=True):
        text = getattr(value, "__name__", None) or str(value)
    return f"    {label}" + text.replace("\n", "\n" + " " * (4 + len(label)))


def _require_answer(actual: Any, what: str) -> None:
    if actual is None or actual is ...:
        raise Unanswered(f"{what}: got {actual}. Is the answer filled in, and is it returned?")


def _as_numbers(actual: Any, what: str) -> np.ndarray:
    try:
        values = np.asarray(actual)
    except ValueError:
        raise CheckFailed(f"{what}: got parts of unequal length; expected one array.") from None
    if values.dtype.kind not in "biuf" and not all(isinstance(v, Real) for v in values.flat):
        kind = type(values.ravel().tolist()[0]).__name__
        raise CheckFailed(f"{what}: got {kind}; expected real numbers.")
    return values.astype(float)
