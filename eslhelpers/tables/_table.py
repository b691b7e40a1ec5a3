"""The one place where a user's X and y become numbers. No row is ever dropped."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._validation import Array
from ._columns import Column, as_text, categories, read_column, where
from ._misread import check_headings, check_rows

REGRESSION, CLASSIFICATION = "regression", "classification"
MIN_ROWS, MAX_ROWS, MAX_CELLS = 10, 200_000, 20_000_000
_MOST_NUMBERED_CLASSES, _FEWEST_MARKS = 20, 5


@dataclass(frozen=True)
class Table:
    """`X` has the values of `inputs`. `y` has those of `target`: numbers, or classes 0, 1, …

    `labels` are the classes as the reader's own models should see them. `groups` are numbered.
    """

    inputs: list[Column]
    target: Column
    X: Array
    y: Array
    labels: Array
    groups: Array | None

    @property
    def task(self) -> str:
        return CLASSIFICATION if self.target.levels else REGRESSION


def read_table(X: Any, y: Any, task: str | None, groups: Any = None) -> Table:
    """`y` and `groups` hold a value for each row, or name a column of X."""
    if task not in (None, REGRESSION, CLASSIFICATION):
        raise ValueError(f'task must be "regression", "classification" or None; got {task!r}.')
    frame = _frame("X", X)
    outcome = _named_or_given("y", y, X, frame)
    grouping = None if groups is None else _named_or_given("groups", groups, X, frame)
    check_headings(frame, outcome, named=isinstance(y, str))
    frame = frame.drop(columns=[one for one in (y, groups) if isinstance(one, str)])
    _check_layout(frame)
    check_rows(frame, outcome)

    cells = outcome.iloc[:, 0]
    target = _read_target(str(cells.name), cells, task)
    inputs = [read_column(str(name), column) for name, column in frame.items()]
    _check_size(len(frame), sum(len(column.levels) or 1 for column in inputs))
    codes = target.values.astype(int if target.levels else float)
    values = np.column_stack([column.values for column in inputs])
    return Table(inputs, target, values, codes, _labels(cells, target), _number(grouping))


def _named_or_given(role: str, given: Any, X: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """The one column that `given` names or holds."""
    if isinstance(given, str):
        if given not in frame.columns:
            check_headings(frame, frame[[]], named=True)  # the likelier cause
            listed = ", ".join(map(repr, frame.columns[:50])) + ", …" * (frame.shape[1] > 50)
            raise ValueError(f"The table has no column {given!r}. Its columns are {listed}.")
        column = frame[[given]]
    else:
        column = _frame(role, given)
    if column.shape[1] != 1:
        raise ValueError(f"{role} has {column.shape[1]} columns. Pass just one.")
    if len(column) != len(frame):
        raise ValueError(
            f"X has {len(frame):,} rows and {role} has {len(column):,}. Pass one for each row."
        )
    if isinstance(X, pd.DataFrame | pd.Series) and isinstance(given, pd.DataFrame | pd.Series):
        _check_pairing(role, frame, column)
    return column


def _labels(cells: pd.Series, target: Column) -> Array:
    if not target.levels:
        return np.array([])
    given = np.asarray(cells)[np.unique(target.values, return_index=True)[1]]
    if given.dtype.kind in "biu" or (given.dtype.kind == "f" and (given % 1 == 0).all()):
        return given
    return np.array(target.levels)


def _number(groups: pd.DataFrame | None) -> Array | None:
    if groups is None:
        return None
    cells = groups.iloc[:, 0]
    codes, names = pd.factorize(as_text(cells))
    if (codes < 0).any():
        raise ValueError(f"groups is empty in {where(cells, codes < 0)}. Give each row a group.")
    if len(names) < 5:
        raise ValueError(f"Five folds need at least 5 different groups; there are {len(names)}.")
    return codes


def _frame(role: str, data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if sparse.issparse(data):
        raise ValueError(f"{role} is a sparse matrix. Pass {role}.toarray().")
    if data is None or np.isscalar(data) or isinstance(data, PathLike):
        raise ValueError(
            f"{role} must hold the data; got {data!r}. After table = pd.read_csv(…), "
            'pass X = table and y = "name", the column to predict.'
        )
    if getattr(data, "ndim", 0) > 2:
        raise ValueError(f"{role} has {data.ndim} dimensions. Use .reshape(len({role}), -1).")
    frame = pd.DataFrame(data)
    if list(frame.columns) == list(range(frame.shape[1])):
        frame.columns = ["y" if role == "y" else f"x{place + 1}" for place in frame.columns]
    return frame


def _check_layout(X: pd.DataFrame) -> None:
    if X.shape[1] == 0:
        raise ValueError("X has no columns. Pass at least one input.")
    if len(X) < MIN_ROWS:
        raise ValueError(f"Cross-validation needs at least {MIN_ROWS} rows; X has {len(X)}.")
    _check_size(*X.shape)


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table has {rows:,} rows and {columns:,} columns, counting one for each category. "
            f"The limits are {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Use table.sample(…)."
        )


def _check_pairing(role: str, X: pd.DataFrame, y: pd.DataFrame) -> None:
    if not X.index.equals(y.index):
        raise ValueError(
            f"X and {role} have different indexes, so their rows may not belong together. Pass "
            f"{role}.loc[X.index] to pair them by index, or {role}.to_numpy() by position."
        )
    target = y.columns[0]
    if role == "y" and any(name == target and x.equals(y.iloc[:, 0]) for name, x in X.items()):
        raise ValueError(
            f"Column {target!r} is y itself, and is still in X. Pass X.drop(columns={target!r})."
        )


def _read_target(name: str, cells: pd.Series, task: str | None) -> Column:
    empty = as_text(cells).isna().to_numpy()
    if empty.any():
        raise ValueError(
            f"Column {name!r} (y) is empty in {where(cells, empty)}. Fill these in, or "
            f"remove them from the table first: table.dropna(subset=[{name!r}]). If a class is "
            'called "None" or "NA", use pd.read_csv(…, keep_default_na=False, na_values="").'
        )
    if task == REGRESSION:
        column = read_column(name, cells.astype(object))
        if column.levels:
            raise ValueError(
                f"Column {name!r} (y) holds text such as {column.levels[0]!r}, but regression "
                'needs numbers. Map it to numbers, or pass task="classification".'
            )
    elif task == CLASSIFICATION:
        column = _classes(name, cells)
    else:
        column = read_column(name, cells)
        if column.levels or _looks_like_classes(column.values):
            column = _classes(name, cells)
    if np.ptp(column.values) == 0:
        raise ValueError(f"Column {name!r} (y) is the same in every row. Predict one that varies.")
    return column


def _looks_like_classes(y: Array) -> bool:
    distinct, sizes = np.unique(y, return_counts=True)
    if len(distinct) >= _FEWEST_MARKS and sizes.min() == 1:  # marks or counts, with a rare value
        return False
    few = len(distinct) <= min(_MOST_NUMBERED_CLASSES, len(y) // 4)
    return len(distinct) == 2 or (few and bool((distinct % 1 == 0).all()))


def _classes(name: str, cells: pd.Series) -> Column:
    sizes = as_text(cells).value_counts()
    alone = sorted(sizes.index[sizes == 1])
    if alone:
        others = f" (and so do {len(alone) - 1:,} more)" if len(alone) > 1 else ""
        raise ValueError(
            f"Class {alone[0]!r} of column {name!r} (y) has only one member{others}, so it cannot "
            "be both learnt and tested. Correct the label, merge it with another class, or remove "
            'its row. If y is a quantity, use esl.compare(X, y, task="regression").'
        )
    return categories(name, cells)
