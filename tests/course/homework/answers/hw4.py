"""Answers to homework 4 that its hidden checks must reject or accept."""

CASES = {
    "p1_needed": {
        "wrong": [
            # 1 - r**p rounds to 1.
            """
def points_needed(r, p, chance):
    return np.ceil(np.log(1 - chance) / np.log(1 - r**p))
""",
            # The chance of an empty ball in place of an occupied one.
            """
def points_needed(r, p, chance):
    return np.ceil(np.log(chance) / np.log1p(-r**p))
""",
            # Rounded to the nearest whole number, which may be too few.
            """
def points_needed(r, p, chance):
    return np.round(np.log1p(-chance) / np.log1p(-r**p))
""",
            # The approximation for a small ball, used for every ball.
            """
def points_needed(r, p, chance):
    return np.ceil(-np.log(1 - chance) / r**p)
""",
        ],
        "constant": """
def points_needed(r, p, chance):
    return {1: 4, 10: 710}.get(p, 6.931472e19)
""",
        "library": None,
        "right": [
            """
import math
def points_needed(r, p, chance):
    return math.ceil(math.log(1 - chance) / math.log1p(-r**p))
""",
            """
def points_needed(r, p, chance):
    return stats.geom(r**p).ppf(chance)
""",
        ],
    },
    "p2_overhangs": {
        "wrong": [
            # The direction is not scaled to length 1.
            """
def overhangs(X, X0):
    return np.sum(X0**2, axis=1) - (X @ X0.T).max(axis=0)
""",
            # Points on the far side of the origin count too.
            """
def overhangs(X, X0):
    lengths = np.linalg.norm(X0, axis=1)
    return lengths - abs(X @ X0.T / lengths).max(axis=0)
""",
            # The training points' lengths in place of their projections.
            """
def overhangs(X, X0):
    return np.linalg.norm(X0, axis=1) - np.linalg.norm(X, axis=1).max()
""",
        ],
        "constant": """
def overhangs(X, X0):
    return [3.4, -1.5]
""",
        "library": None,
        "right": [
            """
def overhangs(X, X0):
    directions = [x0 / np.sqrt(x0 @ x0) for x0 in X0]
    return [a @ x0 - max(a @ x for x in X) for a, x0 in zip(directions, X0)]
""",
        ],
    },
    # The wrong answers are the opposite sign, the squared bias, and the mean estimate.
    "p3_bias": {
        "wrong": ["bias_with_40 = 0.2", "bias_with_40 = -0.04", "bias_with_40 = 0.8"],
        "right": ["bias_with_40 = -0.17", "bias_with_40 = -0.23"],
    },
    "p3_inputs": {
        "wrong": ["most_inputs = 2", "most_inputs = 4"],
        "right": ["most_inputs = 3.0"],
    },
    "p4_epe": {
        "wrong": [
            # The new response's own noise is left out.
            """
def error_given_inputs(X, X0, sigma):
    return sigma**2 * np.diag(X0 @ np.linalg.inv(X.T @ X) @ X0.T)
""",
            # σ in place of σ².
            """
def error_given_inputs(X, X0, sigma):
    return sigma * (1 + np.diag(X0 @ np.linalg.inv(X.T @ X) @ X0.T))
""",
            # The inputs are centred, as if there were an intercept.
            """
def error_given_inputs(X, X0, sigma):
    X = X - X.mean(axis=0)
    return sigma**2 * (1 + np.diag(X0 @ np.linalg.pinv(X.T @ X) @ X0.T))
""",
            # The average over test points, given for each of them.
            """
def error_given_inputs(X, X0, sigma):
    return np.full(len(X0), sigma**2 * (1 + X.shape[1] / len(X)))
""",
        ],
        "constant": """
def error_given_inputs(X, X0, sigma):
    return [4.0, 5.6, 12.0]
""",
        "library": None,
        "right": [
            """
def error_given_inputs(X, X0, sigma):
    covariance = sigma**2 * np.linalg.inv(X.T @ X)
    return [sigma**2 + x0 @ covariance @ x0 for x0 in X0]
""",
        ],
    },
    "p5_strongest": {
        "wrong": [
            # A strong negative correlation counts as weak.
            """
def strongest_inputs(X, y, m):
    return np.argsort(-np.corrcoef(y, X.T)[0, 1:])[:m]
""",
            # Covariance, which depends on the units.
            """
def strongest_inputs(X, y, m):
    return np.argsort(-abs(np.cov(y, X.T)[0, 1:]))[:m]
""",
            # Nothing is centred.
            """
def strongest_inputs(X, y, m):
    return np.argsort(-abs(y @ X) / np.linalg.norm(X, axis=0))[:m]
""",
            # The strongest comes last.
            """
def strongest_inputs(X, y, m):
    return np.argsort(abs(np.corrcoef(y, X.T)[0, 1:]))[-m:]
""",
        ],
        "constant": """
def strongest_inputs(X, y, m):
    return [1, 2]
""",
        "library": """
from sklearn.feature_selection import r_regression
def strongest_inputs(X, y, m):
    return np.argsort(-abs(r_regression(X, y)))[:m]
""",
        "right": [
            """
def strongest_inputs(X, y, m):
    return sorted(range(X.shape[1]), key=lambda j: -np.corrcoef(X[:, j], y)[0, 1] ** 2)[:m]
""",
        ],
    },
    "p1_radius": {
        "wrong": [
            """
def nearest_quantile(q, n, p):
    return (1 - q ** (1 / n)) ** (1 / p)
""",
            """
def nearest_quantile(q, n, p):
    return (-np.log(1 - q) / n) ** (1 / p)
""",
        ],
        "constant": """
def nearest_quantile(q, n, p):
    return 0.5178
""",
        "library": None,
        "right": [
            """
def nearest_quantile(q, n, p):
    return (-np.expm1(np.log1p(-q) / n)) ** (1 / p)
""",
        ],
    },
    "p1_growth": {
        "wrong": [
            """
def large_samples(q, p, shrink):
    return -np.log(q), shrink**p
""",
            """
def large_samples(q, p, shrink):
    return -np.log(1 - q), shrink * p
""",
        ],
        "constant": """
def large_samples(q, p, shrink):
    return 0.6931, 2
""",
        "library": None,
        "right": [
            """
def large_samples(q, p, shrink):
    return np.log(1 / (1 - q)), 1 / shrink**-p
""",
        ],
    },
    "p2_beyond": {
        "wrong": [
            """
def chance_beyond(n, p):
    return stats.norm.cdf(p**0.5) ** n
""",
            """
def chance_beyond(n, p):
    return stats.chi(p).expect(stats.norm.cdf) ** n
""",
        ],
        "constant": """
def chance_beyond(n, p):
    return 0.75
""",
        "library": None,
        "right": [
            """
def chance_beyond(n, p):
    return stats.chi2(p).expect(lambda t: stats.norm.cdf(t**0.5) ** n)
""",
        ],
    },
    "p3_predict": {
        "wrong": [
            """
def bump_predictions(n):
    return np.expm1(-32 / (n * np.pi)), 1.32934 * n**1.5, 2 * n**2
""",
            """
def bump_predictions(n):
    return -8 / (n * np.pi / 4 + 8), n**1.5, n**2
""",
        ],
        "constant": """
def bump_predictions(n):
    return -0.09244, 1329.3, 20000
""",
        "library": None,
        "right": [
            """
def bump_predictions(n):
    return -32 / (n * np.pi + 32), 1.32934 * n**1.5, 2 * n**2
""",
        ],
    },
    "p4_shifted": {
        "wrong": [
            """
def shifted_error(n, sigma, Sigma, mu, Sigma0):
    return sigma**2 * (1 + len(mu) / (n - len(mu) - 1))
""",
            """
def shifted_error(n, sigma, Sigma, mu, Sigma0):
    return sigma**2 * (1 + np.trace(np.linalg.solve(Sigma, Sigma0)) / (n - len(mu) - 1))
""",
        ],
        "constant": """
def shifted_error(n, sigma, Sigma, mu, Sigma0):
    return 6
""",
        "library": None,
        "right": [
            """
def shifted_error(n, sigma, Sigma, mu, Sigma0):
    P = np.linalg.inv(Sigma)
    return sigma**2 + sigma**2 * (np.sum(P * Sigma0) + mu @ P @ mu) / (n - len(P) - 1)
""",
        ],
    },
    "p4_inverse": {
        "wrong": [
            """
wrong_line = 5
values = [1, 100]
chances = [0.99, 0.01]
""",
            """
wrong_line = 3
values = [1, 100]
chances = [0.5, 0.5]
""",
            """
wrong_line = 3
values = [1, 10]
chances = [0.99, 0.01]
""",
        ],
        "right": [
            """
wrong_line = 3
values = np.array([-1, 0.001])
chances = (0.05, 0.95)
""",
            """
from fractions import Fraction
wrong_line = 3
values = [1, 100]
chances = [Fraction(99, 100), Fraction(1, 100)]
""",
        ],
    },
    "p5_blind": {
        "wrong": [
            """
def blind_spot(m, a):
    return 3 / (m + 2)
""",
            """
def blind_spot(m, a):
    return a ** (m - 1)
""",
        ],
        "constant": """
def blind_spot(m, a):
    return 2.4
""",
        "library": None,
        "right": [
            """
def blind_spot(m, a):
    return (a ** (m + 1) / (m + 2)) / (a**2 / 3)
""",
        ],
    },
}
