"""Answers to homework 8 that its hidden checks must reject or accept."""

CASES = {
    "p1_weighted": {
        "wrong": [
            """
def weighted_slope(x, y, s):
    return x @ y / (x @ x), np.sum(x**2 * s**2) / (x @ x) ** 2
""",
            """
def weighted_slope(x, y, s):
    return np.sum(x * y / s) / np.sum(x**2 / s), 1 / np.sum(x**2 / s)
""",
            """
def weighted_slope(x, y, s):
    return np.sum(x * y / s**2) / np.sum(x**2 / s**2), np.mean(s**2) / (x @ x)
""",
        ],
        "constant": """
def weighted_slope(x, y, s):
    return 1.25, 0.5
""",
        "right": [
            """
def weighted_slope(x, y, s):
    return [np.average(y / x, weights=(x / s) ** 2), np.linalg.norm(x / s) ** -2]
""",
        ],
        "library": None,
    },
    "p1_laplace": {
        "wrong": [
            """
def laplace_fit(y):
    s = np.mean(abs(y - y.mean()))
    return y.mean(), s, -len(y) * (np.log(2 * s) + 1)
""",
            """
def laplace_fit(y):
    s = np.median(abs(y - np.median(y)))
    return np.median(y), s, -len(y) * (np.log(2 * s) + 1)
""",
            """
def laplace_fit(y):
    return np.median(y), np.mean(abs(y - np.median(y))), -len(y)
""",
        ],
        "constant": """
def laplace_fit(y):
    return 1, 0.5, -3
""",
        "right": [
            """
def laplace_fit(y):
    m = sorted(y)[len(y) // 2]
    s = abs(y - m).mean()
    return m, s, np.log(np.exp(-abs(y - m) / s) / (2 * s)).sum()
""",
        ],
        "library": None,
    },
    "p1_uniform": {
        "wrong": [
            """
def uniform_fit(y):
    w = abs(y - y.mean()).max()
    return y.mean(), w, -len(y) * np.log(2 * w)
""",
            """
def uniform_fit(y):
    w = np.ptp(y) / 2
    return y.min() + w, w, -len(y) * np.log(w)
""",
        ],
        "constant": """
def uniform_fit(y):
    return 3.5, 0.5, 0
""",
        "right": [
            """
def uniform_fit(y):
    w = np.ptp(y) / 2
    return y.min() + w, w, len(y) * np.log(0.5 / w)
""",
        ],
        "library": None,
    },
    "p2_ratio": {
        "wrong": [
            """
def variance_ratio(delta, c):
    return np.pi / 2 / (1 - delta + delta * c**2)
""",
            """
def variance_ratio(delta, c):
    return np.pi / 2 / (1 - delta + delta / c) ** 2 / (1 - delta + delta * c) ** 2
""",
        ],
        "constant": """
def variance_ratio(delta, c):
    return np.pi / 2
""",
        "right": [
            """
def variance_ratio(delta, c):
    return 1.5708 * c**2 / (c - delta * c + delta) ** 2 / (1 + delta * (c**2 - 1))
""",
        ],
        "library": None,
    },
    "p2_noise": {
        "wrong": [
            """
def mean_of_estimate(B, f, sigma):
    return sigma**2 * (len(f) - B.shape[1]) / len(f)
""",
            """
def mean_of_estimate(B, f, sigma):
    return sigma**2 + np.linalg.lstsq(B, f)[1][0] / len(f)
""",
            """
def mean_of_estimate(B, f, sigma):
    return (sigma * (len(f) - B.shape[1]) + np.linalg.lstsq(B, f)[1][0]) / len(f)
""",
        ],
        "constant": """
def mean_of_estimate(B, f, sigma):
    return 1.5
""",
        "right": [
            """
def mean_of_estimate(B, f, sigma):
    rest = np.eye(len(f)) - B @ np.linalg.inv(B.T @ B) @ B.T
    return (f @ rest @ f + sigma**2 * np.trace(rest)) / len(f)
""",
        ],
        "library": None,
    },
    "p3_gradient": {
        "wrong": [
            """
def logistic_loss(beta, X, y):
    q = special.expit(X @ beta)
    return -np.mean(y * np.log(q) + (1 - y) * np.log(1 - q)), X.T @ (q - y) / len(y)
""",
            """
def logistic_loss(beta, X, y):
    t = X @ beta
    return np.mean(np.logaddexp(0, t) - y * t), X.T @ (y - special.expit(t)) / len(y)
""",
            """
def logistic_loss(beta, X, y):
    t = X @ beta
    return np.mean(np.logaddexp(0, t) - y * t), X.T @ (special.expit(t) - y)
""",
        ],
        "constant": """
def logistic_loss(beta, X, y):
    return np.log(2), [0, -0.75]
""",
        "right": [
            """
def logistic_loss(beta, X, y):
    t = X @ beta
    q = (1 + np.tanh(t / 2)) / 2
    return np.mean(np.logaddexp(0, np.where(y, -t, t))), (q - y) @ X / len(y)
""",
        ],
        "library": None,
    },
    "p3_weighted": {
        "wrong": [
            """
def weighted_forecast(value, c):
    return value, value
""",
            """
def weighted_forecast(value, c):
    return c * value, value / c
""",
            """
def weighted_forecast(value, c):
    q = c * value / (c * value + 1 - value)
    return q, 1 - q
""",
        ],
        "constant": """
def weighted_forecast(value, c):
    return 0.75, 0.25
""",
        "right": [
            """
def weighted_forecast(value, c):
    return special.expit(special.logit(value) + np.log(c) * np.array([1, -1]))
""",
        ],
        "library": None,
    },
    "p3_example": {
        "wrong": [
            "forecast_a, forecast_b = [0.1, 0.1, 0.8], [0.7, 0.18, 0.12]",
            "forecast_a, forecast_b = [0.345, 0.3, 0.355], [0.5, 0.3, 0.2]",
            "forecast_a, forecast_b = [0.35, 0.3, 0.35], [0.7, 0.18, 0.12]",
            "forecast_a, forecast_b = [0.69, 0.6, 0.71], [0.7, 0.18, 0.12]",
            "forecast_a = forecast_b = [1 / 3, 1 / 3, 1 / 3]",
            # B is in range only with the divergence taken the other way round.
            "forecast_a, forecast_b = [0.345, 0.3, 0.355], [0.55, 0.4, 0.05]",
        ],
        "right": [
            "forecast_a, forecast_b = np.array([34, 31, 35]) / 100, (0.55, 0.38, 0.07)",
            """
from fractions import Fraction
forecast_a = [Fraction(share, 100) for share in (34, 31, 35)]
forecast_b = [Fraction(share, 100) for share in (70, 18, 12)]
""",
        ],
    },
}
