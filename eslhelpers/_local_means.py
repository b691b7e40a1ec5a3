"""Averages over the k nearest neighbours, for many k at once, with ties shared."""

from collections.abc import Iterator

import numpy as np

from ._search import NeighbourSearch
from ._validation import Array

# Distances that agree to twelve digits are tied, so 0.1 and 0.3 are equally far from 0.2.
_TIED = 1 - 1e-12


def local_means(
    search: NeighbourSearch, targets: Array, queries: Array, ks: Array
) -> Iterator[tuple[slice, Array]]:
    """Yield a block of queries at a time: its slice, and means of shape (targets, block, ks).

    `targets` has one row for each quantity to average: y itself, or each class's indicator.
    """
    m = min(int(ks.max()) + 1, search.n)  # one extra neighbour reveals a tie at the k-th
    size = search.block_size(m)
    for start in range(0, len(queries), size):
        block = slice(start, start + size)
        yield block, _block_means(search, targets, queries[block], ks, m)


def _block_means(
    search: NeighbourSearch, targets: Array, queries: Array, ks: Array, m: int
) -> Array:
    distances, rows = search.nearest(queries, m)
    means = targets.take(rows, axis=1).cumsum(axis=2).take(ks - 1, axis=2) / ks
    ties_next = distances[:, :-1] >= distances[:, 1:] * _TIED
    if not ties_next.any():
        return means

    tied = ties_next.any(axis=1)
    runs_past_m = tied & (m < search.n) & ties_next[:, ks.max() - 1 :].all(axis=1)
    whole = tied & ~runs_past_m
    means[:, whole] = _shared_means(targets, rows[whole], ties_next[whole], ks)
    if runs_past_m.any():
        # Data full of ties repeat their rows, so search again only once for each.
        distinct, copies = np.unique(queries[runs_past_m], axis=0, return_inverse=True)
        wider = min(4 * m, search.n)
        blocks = np.array_split(distinct, -(-len(distinct) // search.block_size(wider)))
        again = [_block_means(search, targets, block, ks, wider) for block in blocks]
        means[:, runs_past_m] = np.concatenate(again, axis=1)[:, copies.ravel()]
    return means


def _shared_means(targets: Array, rows: Array, ties_next: Array, ks: Array) -> Array:
    """Means in which the points tied at the k-th distance share the remaining weight."""
    m = rows.shape[1]
    places = np.arange(m)
    opens = np.pad(~ties_next, ((0, 0), (1, 0)), constant_values=True)
    closes = np.pad(~ties_next, ((0, 0), (0, 1)), constant_values=True)
    first = np.maximum.accumulate(np.where(opens, places, 0), axis=1)
    stop = np.minimum.accumulate(np.where(closes, places + 1, m)[:, ::-1], axis=1)[:, ::-1]

    # One fixed order inside each tie, so that the sums round the same way every time.
    rows = np.sort(first * targets.shape[1] + rows, axis=1) % targets.shape[1]
    sums = np.pad(targets.take(rows, axis=1).cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
    first, stop = first[:, ks - 1], stop[:, ks - 1]
    nearer = np.take_along_axis(sums, first[None], axis=2)
    in_tie = np.take_along_axis(sums, stop[None], axis=2) - nearer
    # Dividing last keeps a tied vote exactly tied.
    return (nearer * (stop - first) + in_tie * (ks - first)) / ((stop - first) * ks)
