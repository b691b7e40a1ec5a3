"""Signs, in the table that pandas returned, that the file was not laid out as pandas assumed."""

import numpy as np
import pandas as pd

TRAILING_COMMA = (
    "If each row of the file ends in a separator that the heading lacks, every column has moved "
    "one to the left: read it with pd.read_csv(…, index_col=False)."
)
_SUMMARY = r"(?:grand |sub-?)?(?:totals?|sum|mean|average|summe|gesamt|somme|totale)\s*:?"
_END_ROWS = 4  # a total may have a blank row or a footnote under it


def check_headings(X: pd.DataFrame, y: pd.DataFrame, named: bool) -> None:
    """With `named`, y's column is still in X."""
    names = [str(name) for name in ([*X.columns] if named else [*X.columns, *y.columns])]
    for name in names:
        if name.lstrip("\ufeff").startswith("sep="):
            separator = name.partition("=")[2] or ","
            raise ValueError(
                f'The file begins with Excel\'s line "sep={separator}", which was read as the '
                f"column names. Read it with pd.read_csv(…, skiprows=1, sep={separator!r})."
            )
        for separator in ";\t|":
            if separator in name and (len(names) <= 2 or name.count(separator) >= len(names)):
                raise ValueError(
                    f"Column {name!r} looks like several columns read as one. Read the file with "
                    f'pd.read_csv(…, sep={separator!r}), and decimal="," if it writes 1,5.'
                )
    unnamed = [name for name in names if name.startswith("Unnamed: ")]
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
    for name, cells in [*y.items(), *X.items(), ("index", X.index.to_series())]:
        if (row := _summary_row(cells)) is not None:
            raise ValueError(
                f"The row with index {X.index[row]} looks like a total or an average of the "
                f"others: it has {cells.iloc[row]} in {name!r}. Remove it with "
                f"table.drop(table.index[{row}]). If it is a real row, move it to the middle."
            )


def _holds_data(index: pd.Index) -> bool:
    """Whether the index is more like a file's first column than like its rows' numbers."""
    if any(index.names) or isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        return False
    if not pd.api.types.is_integer_dtype(index) or not index.is_unique:
        return True
    unbroken = index.max() - index.min() == len(index) - 1
    return index.min() != 0 and (unbroken or index.min() > len(index))


def _summary_row(cells: pd.Series) -> int | None:
    """A row at either end that is called a total, or whose number is the sum of all the others."""
    ends = [0, *range(len(cells) - _END_ROWS, len(cells))]
    if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_complex_dtype(cells):
        values = np.nan_to_num(cells.to_numpy(float, na_value=0), posinf=0, neginf=0)
        for row in ends:
            others = np.delete(values, row)
            stands_out = abs(values[row]) > 1.5 * np.abs(others).max()
            adds_up = abs(others.sum() - values[row]) <= 1e-3 * abs(values[row])
            if stands_out and adds_up and np.count_nonzero(others) >= 8:
                return row
        return None
    words = cells.iloc[ends].map(str).astype(object).str.strip()
    for row in np.array(ends)[words.str.fullmatch(_SUMMARY, case=False).to_numpy(bool)]:
        if np.sum(cells == cells.iloc[row]) == 1:  # otherwise it is a category
            return int(row)
    return None
