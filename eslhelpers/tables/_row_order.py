"""Columns that tell where a row stands, not what it is: row numbers, and dates.

A method that is given a row's place can look up the y of the rows around it. That flatters it if
the table is sorted by class, or if y drifts with time.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import stats

from .._validation import Array
from ._columns import Column, read_column, where

_FEWEST_TIMES = 6  # one to start from, and one for each of five tests
_IN_ORDER = 0.9  # of the steps from row to row; a table of several series starts again at each


def is_saved_index(name: object, cells: pd.Series) -> bool:
    """By the names that pandas gives it: in a file's first column, and after `reset_index`."""
    if re.fullmatch(r"Unnamed: 0(\.\d+)*", str(name)):
        return True
    return name in ("index", "level_0") and cells.dtype.kind in "iu" and cells.is_unique


def refuse_row_numbers(column: Column) -> None:
    if not column.levels and not column.is_date and _may_number_rows(column.values):
        raise ValueError(
            f"Column {column.name!r} has a different whole number in every row, so it may only "
            "number the rows, which gives y away if they were once sorted. If it is an ID, use "
            f".drop(columns={column.name!r}). If it counts time, pass order={column.name!r}. If it "
            "is a measurement, list it with the other columns to use in inputs=[…]."
        )


def _may_number_rows(values: Array) -> bool:
    """Whether these could be a counter's values, after any number of rows has been taken out."""
    values = np.sort(values[~np.isnan(values)])
    gaps = np.diff(values)
    if len(values) < 5 or (values % 1).any() or not gaps.all() or np.abs(values).max() > 2**53:
        return False
    # Measurements that lay so close together would repeat, several times over.
    too_close = len(values) > 10 * np.median(gaps) / np.gcd.reduce(gaps.astype(np.int64))
    evenly_spread = stats.kstest(values, "uniform", (values[0], np.ptp(values))).pvalue > 0.001
    return bool(too_close or evenly_spread)


def named_order(name: str, cells: pd.Series) -> Column:
    column = read_column(name, cells)
    if column.levels:
        raise ValueError(f"order needs dates or numbers, but {name!r} holds categories.")
    if (empty := np.isnan(column.values)).any():
        raise ValueError(f"Column {name!r} (order) is empty in {where(cells, empty)}. Fill it in.")
    if len(np.unique(column.values)) < _FEWEST_TIMES:
        raise ValueError(
            f"Column {name!r} (order) needs at least {_FEWEST_TIMES} different values."
        )
    return column


def date_order(X: pd.DataFrame) -> Column | None:
    """The first column of dates by which the rows are sorted, or were before they were shuffled.

    An index remembers that. An empty cell takes its neighbour's date.
    """
    labels = [
        X.index,
        *(pd.Index(cells) for name, cells in X.items() if is_saved_index(name, cells)),
    ]
    numbered = [one.argsort() for one in labels if one.dtype.kind in "iu"]
    for column in _dates(X):
        for rows in [np.arange(len(column.values)), *numbered]:
            dates = pd.Series(column.values).iloc[rows].ffill().bfill()
            steps = np.diff(dates)
            one_way = max(np.sum(steps > 0), np.sum(steps < 0)) >= _IN_ORDER * np.sum(steps != 0)
            if one_way and dates.nunique() >= _FEWEST_TIMES:
                return Column(column.name, dates.sort_index().to_numpy())
    return None


def _dates(X: pd.DataFrame) -> Iterator[Column]:
    for name, cells in [*X.items(), (X.index.name or "the index", X.index.to_series())]:
        with suppress(ValueError):  # a column that is not an input may hold anything
            if (column := read_column(str(name), cells)).is_date:
                yield column
