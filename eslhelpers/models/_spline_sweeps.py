"""The algebra of the smoothing spline, in time proportional to the number of knots.

Given f's value and slope z at a knot, the least cost of everything to its left is a quadratic
zᵀJz - 2bᵀz, and so is that of everything to its right. One sweep each way finds them all.
SciPy's `make_smoothing_spline` gives no trace, and loses its digits when two knots nearly meet.
"""

import numpy as np

from .._validation import Array

_NO_PENALTY = 1e-100  # interpolates to the last digit, and can still be divided by


def smoothest(knots: Array, y: Array, counts: Array, penalty: float) -> tuple[Array, Array, Array]:
    """At each sorted knot: the fit's value, its slope, and the weight of that y in that value."""
    if len(knots) == 1:
        return y, np.zeros(1), np.ones(1)
    span, level = float(knots[-1] - knots[0]), y.mean()
    gaps, sums = np.diff(knots) / span, counts * (y - level)
    penalty = max(penalty / span / span / span, _NO_PENALTY)
    left = _sweep(gaps, counts, sums, penalty)
    right = _sweep(gaps[::-1], counts[::-1], sums[::-1], penalty)[::-1]
    j11, j12, j22, b1, b2 = (left + right * [1, -1, 1, 1, -1]).T  # a mirror turns slopes round
    j11, b1 = j11 + counts, b1 + sums
    det = j11 * j22 - j12**2
    values, slopes = (j22 * b1 - j12 * b2) / det, (j11 * b2 - j12 * b1) / det
    return level + values, slopes / span, counts * j22 / det


def _sweep(gaps: Array, counts: Array, sums: Array, penalty: float) -> Array:
    """A row J₁₁, J₁₂, J₂₂, b₁, b₂ for each knot, from the knots before it."""
    j11 = j12 = j22 = b1 = b2 = 0.0
    det = u1 = u2 = 0.0  # det J and u = det J · J⁻¹b, carried along because they would cancel
    rows = [(j11, j12, j22, b1, b2)]
    for gap, count, total in zip(gaps.tolist(), counts.tolist(), sums.tolist(), strict=False):
        # Add this knot's squared errors.
        det, u1, u2 = det + count * j22, u1 + total * j22, u2 + count * b2 - total * j12
        j11, b1 = j11 + count, b1 + total
        # Go straight on to the next knot.
        j12, j22 = j12 - gap * j11, j22 - gap * (2 * j12 - gap * j11)
        b2, u1 = b2 - gap * b1, u1 + gap * u2
        # Bending on the way changes z by some w, at a cost of at least wᵀQ⁻¹w. Minimising over
        # w multiplies J and b by (I + JQ)⁻¹, written out here.
        q22 = gap / penalty
        q11, q12 = q22 * gap * gap / 3, q22 * gap / 2
        scale = 1 + j11 * q11 + 2 * j12 * q12 + j22 * q22 + det * q11 * q22 / 4
        det, u1, u2 = det / scale, u1 / scale, u2 / scale
        j11, j12, j22 = j11 / scale + det * q22, j12 / scale - det * q12, j22 / scale + det * q11
        b1, b2 = b1 / scale + q22 * u1 - q12 * u2, b2 / scale - q12 * u1 + q11 * u2
        rows.append((j11, j12, j22, b1, b2))
    return np.array(rows)
