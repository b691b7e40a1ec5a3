"""What `compare` tells the reader about their columns."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd

from .._validation import Array
from ._columns import EMPTY, Column
from ._misread import TRAILING_COMMA
from ._row_order import is_saved_index
from ._table import Table

_ID = re.compile(r"(?:^|[\W_])(?i:id|patient|subject|participant|customer)$|[a-z]I[Dd]$|^(?i:id)_")
_DOMINANT = 0.8


def remarks(table: Table) -> list[str]:
    """What was done to each column that is not plain numbers, and what looks suspicious."""
    said = [one for column in table.inputs for one in _treatment(column, table)]
    return said + suspicions(table)


def suspicions(table: Table) -> list[str]:
    said = [
        f"Column {name!r} is a saved index, and is not an input. If it holds data, rename it."
        for name, cells in table.given.items()
        if is_saved_index(name, cells)
    ]
    said += [one for column in table.inputs for one in _gives_y_away(column, table)]
    return said + [one for column in [*table.inputs, table.target] for one in _spellings(column)]


def dominance(table: Table) -> list[str]:
    """For when the loss is the error rate."""
    shares = np.bincount(table.y) / len(table.y)
    if shares.max() < _DOMINANT:
        return []
    return [
        f"Class {table.target.levels[shares.argmax()]!r} dominates, with {shares.max():.0%} of the "
        "rows: a method can learn much and still not beat the constant's error rate. "
        'Pass loss="log", or a loss matrix that makes missing a rare class costly.'
    ]


def _treatment(column: Column, table: Table) -> Iterator[str]:
    name, empty = f"Column {column.name!r}", np.isnan(column.values).sum()
    if column.levels:
        yield f"{name}: {len(column.levels)} categories, one 0/1 column for each."
    if EMPTY in column.levels:
        blank = np.sum(column.values == column.levels.index(EMPTY))
        yield f"{name}: {blank:,} empty, kept as a category of their own."
    if column.is_date:
        forecast = f" To predict later rows from earlier ones, pass order={column.name!r}."
        yield f"{name}: dates, used as time in years." + ("" if table.order else forecast)
    if column.has_decimal_commas:
        yield f"{name}: numbers with a decimal comma."
    if empty == len(table.y):
        shifted = column is table.inputs[-1] and not column.name.startswith("Unnamed: ")
        yield f"{name} is empty, and has no effect." + f" {TRAILING_COMMA}" * shifted
    elif empty:
        yield f"{name}: {empty:,} empty, filled with the training folds' median."


def _gives_y_away(column: Column, table: Table) -> Iterator[str]:
    name = f"Column {column.name!r}"
    if np.array_equal(column.values, table.y):
        yield f"{name} matches y in every row. Drop it if it is a copy of y."
    elif table.groups is not None and np.array_equal(pd.factorize(column.values)[0], table.groups):
        yield f"{name} is the groups' ID, which says nothing about a new group. Drop it from X."
    elif _is_repeated_id(column):
        yield (
            f"{name} looks like an ID that repeats. If its rows belong together, drop it from X "
            "and pass it as groups=, or each is tested on its own companions."
        )


def _is_repeated_id(column: Column) -> bool:
    values: Array = column.values[~np.isnan(column.values)]
    distinct, sizes = np.unique(values, return_counts=True)
    if len(distinct) < 5 or len(distinct) == len(values) or (distinct % 1).any():
        return False
    if _ID.search(column.name):
        return True
    numbered = len({re.sub(r"\d+", "#", level) for level in column.levels}) <= 1
    in_runs = np.count_nonzero(np.diff(values)) == len(distinct) - 1
    return len(distinct) > 12 and numbered and (in_runs or np.ptp(sizes) == 0)


def _spellings(column: Column) -> Iterator[str]:
    if column.respelt:
        yield f"Column {column.name!r}: capitals are ignored, as in {column.respelt[0]!r}."
    first: dict[str, str] = {}
    for level in column.levels:
        bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", level))
        bare = re.sub(r"(?<=\D)[-_ .'’]+(?=\D)|\.0*$", "", bare)
        if first.setdefault(bare, level) != level:
            yield (
                f"Column {column.name!r} has both {first[bare]!r} and {level!r}, which differ only "
                "in accents or punctuation, and count as two categories. If they are "
                f"one, use .replace({level!r}, {first[bare]!r})."
            )
