"""The decision boundary on the reader's own table, where no truth is known."""

from numpy.typing import ArrayLike

from ._explorer import Explorer


def table_boundary(X: ArrayLike, y: ArrayLike, k: int | None, seed: int) -> Explorer:
    raise NotImplementedError
