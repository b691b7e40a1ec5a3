"""A regression problem whose truth is known."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._validation import Array, Rng, count, fits_in_memory, points


class RegressionPopulation:
    """Y = f(X) + ε, with X uniform on [low, high]ᵖ and ε ~ N(0, noise_sd²) independent of X.

    `f` maps an array of shape (n, p) to one of shape (n,).
    """

    def __init__(
        self,
        f: Callable[[Array], ArrayLike],
        p: int = 1,
        noise_sd: float = 1.0,
        low: float = -1.0,
        high: float = 1.0,
    ) -> None:
        if not callable(f):
            raise TypeError(f"f must be a function, such as lambda X: X[:, 0] ** 2; got {f!r}.")
        if not 0 <= noise_sd < np.inf:
            raise ValueError(f"noise_sd must be finite and at least 0; got {noise_sd}.")
        if not -np.inf < low < high < np.inf:
            raise ValueError(f"low must be below high, and both finite; got {low} and {high}.")
        self.f, self.p, self.noise_sd, self.low, self.high = f, count("p", p), noise_sd, low, high

    def sample(self, n: int, rng: Rng = None) -> tuple[Array, Array]:
        """n independent pairs: X of shape (n, p) and y of shape (n,)."""
        n = count("n", n)
        fits_in_memory(f"A sample with n = {n:,} and p = {self.p:,}", n * (self.p + 1))
        generator = np.random.default_rng(rng)
        X = generator.uniform(self.low, self.high, (n, self.p))
        return X, self._evaluate(X) + self.noise_sd * generator.standard_normal(n)

    def truth(self, X: ArrayLike) -> Array:
        """E(Y | X = x) = f(x) for each row of X."""
        return self._evaluate(points("X", X, self.p))

    def _evaluate(self, X: Array) -> Array:
        values = np.asarray(self.f(X), dtype=float)
        if values.shape != (len(X),):
            raise ValueError(
                f"f returned shape {values.shape} for X of shape {X.shape}; expected ({len(X)},). "
                "Return one number for each row: use X[:, 0] for the first input, not X."
            )
        if not np.isfinite(values).all():
            raise ValueError(
                f"f returned NaN or infinity at x = {X[~np.isfinite(values)][0]}. "
                "Change f, or choose low and high so that it is finite between them."
            )
        return values
