"""The one place where a user's X and y become numbers. No row is ever dropped."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ._columns import EMPTY, Column, as_text, categories, read_column, where
from ._validation import Array

REGRESSION, CLASSIFICATION = "regression", "classification"
MIN_ROWS, MAX_ROWS, MAX_CELLS = 10, 200_000, 20_000_000
_MOST_NUMBERED_CLASSES = 20


@dataclass(frozen=True)
class Table:
    """`X` has the values of `inputs`. `y` has those of `target`: numbers, or classes 0, 1, …"""

    inputs: list[Column]
    target: Column
    X: Array
    y: Array

    @property
    def task(self) -> str:
        return CLASSIFICATION if self.target.levels else REGRESSION


def read_table(X: Any, y: Any, task: str | None) -> Table:
    if task not in (None, REGRESSION, CLASSIFICATION):
        raise ValueError(f'task must be "regression", "classification" or None; got {task!r}.')
    frame, outcome = _frame("X", X), _frame("y", y)
    _check_layout(frame, outcome)
    if isinstance(X, pd.DataFrame | pd.Series) and isinstance(y, pd.DataFrame | pd.Series):
        _check_pairing(frame, outcome)
    target = _read_target(str(outcome.columns[0]), outcome.iloc[:, 0], task)
    inputs = [read_column(str(name), cells) for name, cells in frame.items()]
    _check_size(len(frame), sum(len(column.levels) or 1 for column in inputs))
    values = np.column_stack([column.values for column in inputs])
    return Table(inputs, target, values, target.values.astype(int if target.levels else float))


def remarks(table: Table) -> list[str]:
    """What was done to each column that is not plain numbers, and what looks suspicious."""
    said = []
    for column in table.inputs:
        name, empty = f"Column {column.name!r}", np.isnan(column.values).sum()
        if column.levels:
            said.append(f"{name}: {len(column.levels)} categories, one 0/1 column for each.")
        if EMPTY in column.levels:
            blank = np.sum(column.values == column.levels.index(EMPTY))
            said.append(f"{name}: {blank:,} empty, kept as a category of their own.")
        if column.is_date:
            said.append(f"{name}: dates, used as time in years.")
        if empty == len(table.y):
            said.append(f"{name} is empty, and has no effect.")
        elif empty:
            said.append(f"{name}: {empty:,} empty, filled with the training folds' median.")
        if np.array_equal(column.values, table.y):
            said.append(f"{name} matches y in every row. Drop it if it is a copy of y.")
        elif not column.levels and (np.diff(column.values) == 1).all():
            said.append(f"{name} counts the rows. Drop an ID: in a sorted table it gives y away.")
    for column in [*table.inputs, table.target]:
        if len({level.casefold() for level in column.levels}) < len(column.levels):
            said.append(f"Column {column.name!r} has values that differ only in capitals.")
    return said


def _frame(role: str, data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if sparse.issparse(data):
        raise ValueError(f"{role} is a sparse matrix. Pass {role}.toarray().")
    if data is None or np.isscalar(data) or isinstance(data, PathLike):
        raise ValueError(
            f"{role} must hold the data; got {data!r}. After table = pd.read_csv(…), "
            'pass X = table.drop(columns="name") and y = table["name"].'
        )
    if getattr(data, "ndim", 0) > 2:
        raise ValueError(f"{role} has {data.ndim} dimensions. Use .reshape(len({role}), -1).")
    frame = pd.DataFrame(data)
    if list(frame.columns) == list(range(frame.shape[1])):
        frame.columns = ["y" if role == "y" else f"x{place + 1}" for place in frame.columns]
    return frame


def _check_layout(X: pd.DataFrame, y: pd.DataFrame) -> None:
    for name in map(str, [*X.columns, *y.columns] if X.shape[1] <= 1 else []):
        for separator in ";\t|":
            if separator in name:
                raise ValueError(
                    f"Column {name!r} looks like several columns read as one. "
                    f"Read the file with pd.read_csv(…, sep={separator!r})."
                )
    unnamed = [name for name in map(str, [*X.columns, *y.columns]) if name.startswith("Unnamed: ")]
    if len(unnamed) > X.shape[1] / 2 and len(unnamed) > 1 and X.notna().any().all():
        raise ValueError(
            f"Most columns have no name, such as {unnamed[0]!r}. If the file has a title above its "
            "column names, skip that with pd.read_csv(…, skiprows=1); otherwise name the columns."
        )
    if y.shape[1] != 1:
        raise ValueError(f"y has {y.shape[1]} columns. Pass the one column to predict.")
    if X.shape[1] == 0:
        raise ValueError("X has no columns. Pass at least one input.")
    if len(X) != len(y):
        raise ValueError(f"X has {len(X):,} rows and y has {len(y):,}. Pass one y for each row.")
    if len(X) < MIN_ROWS:
        raise ValueError(f"Cross-validation needs at least {MIN_ROWS} rows; X has {len(X)}.")
    _check_size(*X.shape)


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table has {rows:,} rows and {columns:,} columns, counting one for each category. "
            f"The limits are {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Use table.sample(…)."
        )


def _check_pairing(X: pd.DataFrame, y: pd.DataFrame) -> None:
    if not X.index.equals(y.index):
        raise ValueError(
            "X and y have different indexes, so their rows may not belong together. "
            "Pass y.loc[X.index] to pair them by index, or y.to_numpy() to pair them by position."
        )
    target = y.columns[0]
    if any(name == target and cells.equals(y.iloc[:, 0]) for name, cells in X.items()):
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
    distinct = np.unique(y)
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
