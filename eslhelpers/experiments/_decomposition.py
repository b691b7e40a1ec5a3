"""The parts of the expected test error, and their standard errors, from sums over the fits."""

from dataclasses import InitVar, dataclass, fields
from typing import Any

import numpy as np

from .._validation import Array


@dataclass(frozen=True, repr=False)
class Decomposition:
    """epe = noise + bias2 + variance, with Monte Carlo standard errors. `where` says at which x.

    `mean` is the average prediction. The parts are unbiased estimates, so where the true squared
    bias is near 0, `bias2` may dip below 0. At a point, `noise` is exact.
    """

    noise: Array
    bias2: Array
    variance: Array
    epe: Array
    mean: Array
    noise_se: Array
    bias2_se: Array
    variance_se: Array
    epe_se: Array
    where: InitVar[str] = "at the given points"

    def __post_init__(self, where: str) -> None:
        object.__setattr__(self, "where", where)  # no field, so that every field is an array

    def __repr__(self) -> str:
        lines = [f"Decomposition {self.where}:"]  # type: ignore[attr-defined]
        for name in (field.name for field in fields(self)):
            values = np.array2string(
                getattr(self, name),
                formatter={"all": "{:.4g}".format},
                threshold=12,
                prefix=" " * 14,
            )
            lines.append(f"  {name:<12}{values}")
        return "\n".join(lines)


def unbiased(squared_gap: Any, spread: Any, repeats: int) -> tuple[Any, Any]:
    """Bias² and variance, from the mean fit's squared gap to the truth and the fits' mean squared
    distance from that mean. On average the first is too large by as much as the second is small.
    """
    variance_of_the_mean = spread / max(repeats - 1, 1)
    return squared_gap - variance_of_the_mean, spread + variance_of_the_mean


def at_each_point(
    moments: Array, origin: Array, truth: Array, noise: Array, repeats: int, where: str
) -> Decomposition:
    """`moments` are the means of the first four powers of (prediction - `origin`)."""
    m1, m2, m3, m4 = moments
    mean = origin + m1
    bias = mean - truth
    variance = np.maximum(m2 - m1**2, 0)
    third = m3 - m1 * (3 * m2 - 2 * m1**2)
    fourth = m4 - m1 * (4 * m3 - m1 * (6 * m2 - 3 * m1**2))

    def standard_error(spread: Array) -> Array:
        return np.sqrt(np.maximum(spread, 0) / (repeats - 1))

    bias2, unbiased_variance = unbiased(bias**2, variance, repeats)
    return Decomposition(
        noise=noise + np.zeros_like(mean),
        bias2=bias2,
        variance=unbiased_variance,
        epe=noise + bias2 + unbiased_variance,
        mean=mean,
        noise_se=np.zeros_like(mean),
        # The second term is what remains when the bias is zero.
        bias2_se=standard_error(4 * bias**2 * variance + 2 * variance**2 / repeats),
        variance_se=standard_error(fourth - variance**2),
        epe_se=standard_error(fourth - variance**2 + 4 * bias * (third + bias * variance)),
        where=where,
    )


def averaged(
    sums: Array, sizes: Array, origin: Array, truth: Array, noise: Array, where: str
) -> Decomposition:
    """The average over random test points. Its error has two sources, whose variances add.

    `sums` has the first two powers of (prediction - `origin`), summed in batches of `sizes`.
    """
    repeats = sizes.sum()
    batches = len(sizes)
    means = sums.sum(axis=0) / repeats
    m1, m2 = means
    bias = origin + m1 - truth
    variance = np.maximum(m2 - m1**2, 0)
    # To first order, each batch of training sets moves the averages by this much.
    d1, d2 = np.swapaxes(sums - np.multiply.outer(sizes, means), 0, 1) / repeats
    in_bias2 = (2 * bias * d1).mean(axis=-1)
    in_variance = (d2 - 2 * m1 * d1).mean(axis=-1)
    bias2, variance = unbiased(bias**2, variance, repeats)
    parts = {
        "noise": (noise + np.zeros_like(bias), 0 * in_bias2),
        "bias2": (bias2, in_bias2),
        "variance": (variance, in_variance),
        "epe": (noise + bias2 + variance, in_bias2 + in_variance),
    }
    result = {"mean": (origin + m1).mean(axis=-1, keepdims=True)}
    for name, (values, moves) in parts.items():
        from_points = (values - values[..., :1]).var(axis=-1, ddof=1) / values.shape[-1]
        from_training = np.sum(moves**2, axis=0) * batches / (batches - 1)
        result[name] = values.mean(axis=-1, keepdims=True)
        result[f"{name}_se"] = np.sqrt(from_points + from_training)[..., None]
    return Decomposition(**result, where=where)
