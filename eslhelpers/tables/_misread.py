"""Signs, in the table that pandas returned, that the file was not laid out as pandas assumed."""

import re

import numpy as np
import pandas as pd

from .._validation import Array
from ._columns import Column

TRAILING_COMMA = (
    "If each row of the file ends in a separator that the heading lacks, every column has moved "
    "one to the left: read it with pd.read_csv(…, index_col=False)."
)
_SUMMARY = re.compile(
    r"(?i)(grand |sub-?)?(totals?|sum|mean|average|summe|gesamt|somme|totale) ?:?"
)
_END_ROWS = 4  # a total may have a blank row or a footnote under it


def check_headings(X: pd.DataFrame, y: pd.DataFrame, named: bool) -> None:
    """With `named`, y's column is still in X."""
    names = [str(name) for name in ([*X.columns] if named else [*X.columns, *y.columns])]
    for name in names:
        if name.lstrip("\ufeff").startswith("sep="):
            raise ValueError(
                'The file begins with Excel\'s line "sep=…", which was read as the column names. '
                'Read it with pd.read_csv(…, skiprows=1, sep=None, engine="python").'
            )
    unnamed = [name for name in names if re.fullmatch(r"Unnamed: \d+", name)]
    if len(unnamed) > max(1, (len(names) - 1) / 2) and X.notna().any().all():
        raise ValueError(
            f"Most columns have no name, such as {unnamed[0]!r}. If the file has a title above its "
            "column names, skip that with pd.read_csv(…, skiprows=1); otherwise name the columns."
        )


def check_rows(X: pd.DataFrame, y: pd.DataFrame) -> None:
    for name, cells in [*X.iloc[:, -1:].items(), *y.items()]:
        blank = cells.isna().all() and not str(name).startswith("Unnamed: ")
        if blank and (_holds_data(X.index) or name in y.columns):
            raise ValueError(
                f"Column {name!r} is empty in every row. {TRAILING_COMMA} "
                "If it is really empty, leave it out."
            )
    table = pd.concat([part.reset_index(drop=True) for part in (X, y)], axis=1)
    for row in [0, *range(len(X) - _END_ROWS, len(X))]:
        if _is_summary(table, row, label=X.index[row]):
            raise ValueError(
                f"The row with index {X.index[row]} looks like a total or an average of the "
                f"others. Remove it with table.drop(table.index[{row}])."
            )


def check_decimal_marks(table: pd.DataFrame, columns: list[Column]) -> None:
    """Where commas mark decimals, points group thousands, but pandas has read 1.500 as 1.5."""
    with_commas = [column.name for column in columns if column.has_decimal_commas]
    for name, cells in table.select_dtypes(float).items() if with_commas else []:
        if cells.notna().all() or (cells.dropna() % 1).any():
            raise ValueError(
                f"Column {with_commas[0]!r} has decimal commas, but column {name!r} has points. "
                'If these group thousands, use pd.read_csv(…, decimal=",", thousands="."); '
                'otherwise change the commas with .str.replace(",", ".").astype(float).'
            )


def _holds_data(index: pd.Index) -> bool:
    """Whether the index is more like a file's first column than like its rows' numbers."""
    if any(index.names) or isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        return False
    if not pd.api.types.is_integer_dtype(index) or not index.is_unique:
        return True
    unbroken = index.max() - index.min() == len(index) - 1
    return index.min() != 0 and (unbroken or index.min() > len(index))


def _is_summary(table: pd.DataFrame, row: int, label: object) -> bool:
    """One cell proves nothing: 2048 may be a dose, and "average" a grade. The row must agree."""
    filled = [cells for _, cells in table.items() if pd.notna(cells.iloc[row])]
    words = sum(bool(_SUMMARY.fullmatch(str(cells.iloc[row]).strip())) for cells in filled)
    giants = sums = means = 0
    for values in map(_as_numbers, filled):
        value, others = values[row], values[:row] if row else values[1:]
        others = others[np.isfinite(others)]
        if np.isfinite(value) and len(others) > 1:
            is_giant = bool(abs(value) > 1.5 * np.abs(others).max())
            giants += is_giant
            sums += (
                is_giant and int(np.count_nonzero(others)) >= 8 and _rounds_to(others.sum(), value)
            )
            means += _rounds_to(others.mean(), value)
    if words or _SUMMARY.fullmatch(str(label).strip()):
        return sums > 0 or 2 * giants >= len(filled) - words > 0 or 0 < means == len(filled) - words
    return sums > 0 and 2 * (sums + means) > len(filled)


def _as_numbers(cells: pd.Series) -> Array:
    """NaN for whatever is not one."""
    if pd.api.types.is_any_real_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan)
    codes, texts = pd.factorize(cells.astype(str), use_na_sentinel=False)
    numbers = pd.to_numeric([str(text).replace(",", ".") for text in texts], errors="coerce")
    return np.asarray(numbers, float)[codes]


def _rounds_to(exact: float, shown: float) -> bool:
    roundings = [round(exact, places) for places in range(7)]
    return bool(np.isclose([exact, *roundings], shown, rtol=1e-9, atol=0).any())
