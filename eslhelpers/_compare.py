"""The course's methods, cross-validated on the reader's own table."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from ._cross_validation import FOLDS, constant_prediction, encoder, knn_losses, losses, splits
from ._least_squares import LeastSquares, LeastSquaresClassifier
from ._progress import progress_bar
from ._table import CLASSIFICATION, REGRESSION, Table, read_table, remarks
from ._validation import Array, Rng

_KS = np.array([1, 3, 5, 7, 11, 15, 21, 31, 45, 65, 101, 151])
_ROWS_TO_CHOOSE_K = 1000  # in each inner fold: more would cost time and hardly move k


def compare(X: ArrayLike, y: ArrayLike, task: str | None = None, rng: Rng = 0) -> pd.DataFrame:
    """The five-fold cross-validated `error` and `standard error` of each method, one to a row.

    The methods are a constant, least squares, logistic regression (for classes; with
    scikit-learn's default penalty) and k-NN. The error is the mean squared error or the error
    rate, and its standard error is the standard deviation of the rows' losses over √n.
    Filling empty cells, scaling, encoding and choosing k all happen inside the training folds.

    task: "regression" or "classification". By default y is taken as classes if it is text or
          categorical, has two values, or has a few (at most 20) whole numbers that repeat.
    rng:  shuffles the rows into folds.

    Prints the task and what was done to the columns. The result's `attrs` hold the "task",
    those "notes", and the "k" chosen in each fold.
    """
    table, rng = read_table(X, y, task), np.random.default_rng(rng)
    n, notes = len(table.y), remarks(table)
    print(_headline(table, guessed=task is None), *notes, sep="\n")

    scored: dict[str, list[Array]] = defaultdict(list)
    chosen = []
    with progress_bar(FOLDS * FOLDS * min(n // FOLDS, _ROWS_TO_CHOOSE_K) + n, "compare") as bar:
        for training, test in splits(table, np.arange(n), rng):
            for method, predictions in _simple_predictions(table, training, test):
                scored[method].append(losses(table, test, predictions))

            inner = splits(table, training, rng)
            ks = _KS[: np.searchsorted(_KS, len(inner[0][0]), side="right")]
            totals = np.zeros(len(ks))
            for fit, check in inner:
                for block in knn_losses(table, fit, check[:_ROWS_TO_CHOOSE_K], ks):
                    totals += block.sum(axis=1)
                bar.update(min(n // FOLDS, _ROWS_TO_CHOOSE_K))
            best = ks[totals == totals.min()][-1:]  # of equals, the smoothest
            chosen.append(int(best[0]))

            for (block,) in knn_losses(table, training, test, best):
                scored["k-NN"].append(block)
                bar.update(len(block))
    print(f"k chosen inside each training set: {', '.join(map(str, chosen))}.")

    each = pd.DataFrame(
        {name: np.concatenate(parts, dtype=float) for name, parts in scored.items()}
    )
    result = pd.DataFrame({"error": each.mean(), "standard error": each.sem()})
    result.columns.name = table.task
    result.attrs = {"task": table.task, "k": chosen, "notes": notes}
    return result


def _simple_predictions(table: Table, training: Array, test: Array) -> Iterator[tuple[str, Array]]:
    encode = encoder(table, training)
    X, y, queries = encode(table.X[training]), table.y[training], encode(table.X[test])
    yield "constant", constant_prediction(table, training)
    if table.task == REGRESSION:
        yield "least squares", LeastSquares().fit(X, y).predict(queries)
    else:
        yield "least squares", LeastSquaresClassifier().fit(X, y).predict(queries)
        yield "logistic regression", LogisticRegression(max_iter=2000).fit(X, y).predict(queries)


def _headline(table: Table, guessed: bool) -> str:
    if table.task == CLASSIFICATION:
        what, error, other = f" into {len(table.target.levels)} classes", "error rate", REGRESSION
    else:
        what, error, other = "", "mean squared error", CLASSIFICATION
    override = f' (or pass task="{other}")' if guessed else ""
    return (
        f"Task: {table.task} of {table.target.name!r}{what}{override}.\n"
        f"Error: {error} on all {len(table.y):,} rows, by {FOLDS}-fold cross-validation."
    )
