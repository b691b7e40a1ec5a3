"""k-NN between two classes in the plane, on a fixed lattice: its regions and risk for every k."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage, sparse

from ..._validation import Array
from ...models import KNNClassifier
from ...populations import MixturePopulation, quadrature

_SIDE = 141
_FAR = 1e12  # stands for the distance to a neighbour that a class does not have
_NEGLIGIBLE = 1e-4  # of the risk: the lightest nodes are left out, up to this much together

Path = Callable[[Array], tuple[Array, Array]]


class Lattice:
    """Class 1 has the a = k // 2 + 1 votes that it needs exactly when its a-th nearest point is
    nearer than the (k - a + 1)-th of class 0. The difference of those two squared distances, its
    lead, is continuous, so a coarse lattice places the boundary to well within a cell.
    """

    def __init__(self, population: MixturePopulation) -> None:
        self._population = population
        nodes, masses = quadrature(population)
        ticks = [_ticks(column, masses.sum(axis=1)) for column in nodes.T]
        self.grid = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2)

        cost_of_one = masses[:, 0] - masses[:, 1]
        lightest_first = np.abs(cost_of_one).argsort()
        dropped = np.searchsorted(np.abs(cost_of_one)[lightest_first].cumsum(), _NEGLIGIBLE)
        kept = np.sort(lightest_first[dropped:])
        self._risk_of_zero = masses[:, 1].sum() + cost_of_one[lightest_first[:dropped]].sum() / 2
        self._cost_of_one = cost_of_one[kept].astype(np.float32)
        self._to_nodes = _interpolation(ticks, nodes[kept])
        self._room = np.empty((2, 0), np.float32)

    def fit(self, X: Array, y: Array) -> Path:
        """A function of ks that gives class 1's leads, shape (ks, grid), and the risks.

        It holds until the next fit, which reuses its memory.
        """
        if _shares_a_place(X[y == 0], X[y == 1]):
            return self._by_the_class(X, y)
        centre, unit = self.grid.mean(axis=0), np.ptp(self.grid, axis=0).max()
        grid, X = (self.grid - centre) / unit, (X - centre) / unit
        grid = np.column_stack([grid, np.ones(len(grid))]).astype(np.float32)
        terms = np.column_stack([-2 * X, np.sum(X**2, axis=1)])  # |q - x|², less |q|² which cancels
        if self._room.shape[1] < len(grid) * len(X):  # fresh memory takes longer than the sort
            self._room = np.empty((2, 2 * len(grid) * len(X)), np.float32)
        nearest = []
        for code, room in enumerate(self._room):
            missing = max(0, len(X) // 2 + 1 - np.sum(y == code))
            own = np.vstack([terms[y == code], np.tile([0, 0, _FAR], (missing, 1))])
            squares = room[: len(grid) * len(own)].reshape(len(grid), -1)
            np.matmul(grid, own.T.astype(np.float32), out=squares).sort(axis=1)
            nearest.append(squares)

        def path(ks: Array) -> tuple[Array, Array]:
            needed = ks // 2 + 1
            leads = nearest[0].take(ks - needed, axis=1) - nearest[1].take(needed - 1, axis=1)
            return leads.T, self.risks(leads)

        return path

    def risks(self, leads: Array) -> Array:
        """For each column of leads over the grid, the risk of saying 1 where it is positive."""
        # Interpolation blurs small islands away, which would flatter a small k. Sharpening first,
        # by as much as it blurs, cancels that.
        square = leads.reshape(_SIDE, _SIDE, -1)
        sharp = square.astype(np.float32)
        sharp[1:-1] -= np.diff(square, 2, axis=0) / 12
        sharp[:, 1:-1] -= np.diff(square, 2, axis=1) / 12
        wins = self._to_nodes @ sharp.reshape(leads.shape)
        return self._risk_of_zero + self._cost_of_one @ np.greater(wins, 0, out=wins)

    def _by_the_class(self, X: Array, y: Array) -> Path:
        """Where two classes stand at one place the lead is 0 over whole areas, and says nothing."""
        model, every_k = KNNClassifier(1).fit(X, y), np.arange(1, len(y) + 1)
        leads = model.predict_path(self.grid, every_k) - np.float32(0.5)
        risks = self._population.risk_path(model, every_k)
        return lambda ks: (leads[ks - 1], risks[ks - 1])


def _shares_a_place(some: Array, others: Array) -> bool:
    return not set(map(tuple, some.tolist())).isdisjoint(map(tuple, others.tolist()))


def _ticks(nodes: Array, masses: Array) -> Array:
    """Closest where the points crowd, since that is where a boundary has its detail."""
    crowd, edges = np.histogram(nodes, 400, weights=masses)
    first, last = np.searchsorted(crowd.cumsum(), [5e-5, 1 - 5e-5])
    crowd = ndimage.gaussian_filter1d(crowd, 3)[first : last + 1]
    passed = np.append(0, np.cumsum(crowd / crowd.mean() + 0.15))
    return np.interp(np.linspace(0, passed[-1], _SIDE), passed, edges[first : last + 2])


def _interpolation(ticks: list[Array], nodes: Array) -> sparse.csr_array:
    """The matrix that takes values on the lattice to values at `nodes`, linearly in each cell."""
    columns, rows = (
        np.interp(x, marks, np.arange(_SIDE)).clip(max=_SIDE - 1.001)
        for x, marks in zip(nodes.T, ticks, strict=True)
    )
    s, t = columns % 1, rows % 1
    weights = np.column_stack([(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t])
    corners = (rows.astype(int) * _SIDE + columns.astype(int))[:, None] + [0, 1, _SIDE, _SIDE + 1]
    starts = np.arange(0, weights.size + 1, 4)
    parts = weights.ravel().astype(np.float32), corners.ravel(), starts
    return sparse.csr_array(parts, shape=(len(nodes), _SIDE**2))
