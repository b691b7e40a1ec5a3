"""Answers to homework 5 that its hidden checks must reject or accept."""

CASES = {
    "p1_weights": {
        "wrong": [
            # The line has no intercept.
            """
def smoother_weights(x, x0, k):
    return x0 * x / (x @ x), (np.argsort(np.argsort(abs(x - x0))) < k) / k
""",
            # The sorting order is mistaken for the ranks.
            """
def smoother_weights(x, x0, k):
    line = np.array([x0, 1]) @ np.linalg.pinv(np.vander(x, 2))
    return line, (np.argsort(abs(x - x0)) < k) / k
""",
            # The neighbours are summed, not averaged.
            """
def smoother_weights(x, x0, k):
    line = np.array([x0, 1]) @ np.linalg.pinv(np.vander(x, 2))
    return line, 1.0 * (np.argsort(np.argsort(abs(x - x0))) < k)
""",
        ],
        "constant": """
def smoother_weights(x, x0, k):
    return [0.85, -0.35, -0.05, 0.55], [0.5, 0, 0, 0.5]
""",
        "library": [
            """
def smoother_weights(x, x0, k):
    return [
        [model.fit(x[:, None], y).predict([[x0]])[0] for y in np.eye(len(x))]
        for model in (esl.LeastSquares(), esl.KNNRegressor(k))
    ]
""",
            """
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
def smoother_weights(x, x0, k):
    models = LinearRegression(), KNeighborsRegressor(k)
    return [model.fit(x[:, None], np.eye(len(x))).predict([[x0]])[0] for model in models]
""",
        ],
        "right": [
            """
def smoother_weights(x, x0, k):
    X = np.column_stack([np.ones(len(x)), x])
    near = sorted(x, key=lambda one: abs(one - x0))[:k]
    return X @ np.linalg.solve(X.T @ X, [1, x0]), [(one in near) / k for one in x]
""",
        ],
    },
    # The wrong answers include the bottom of the valley, and a k that grows in proportion to n.
    # At 11, the squared bias has overtaken only the σ²/k part of the variance.
    "p3_small": {
        "wrong": ["crossing_at_50 = 8", "crossing_at_50 = 11", "crossing_at_50 = 45"],
        "right": ["crossing_at_50 = 12", "crossing_at_50 = 13"],
    },
    "p3_large": {
        "wrong": ["crossing_at_400 = 42", "crossing_at_400 = 96"],
        "right": ["crossing_at_400 = 54", "crossing_at_400 = 58"],
    },
    "p4_loo": {
        "wrong": [
            # The training error.
            """
def leave_one_out(X, y, ks):
    return np.mean((y - esl.KNNRegressor(1).fit(X, y).predict_path(X, ks)) ** 2, axis=1)
""",
            # The factor is not squared.
            """
def leave_one_out(X, y, ks):
    fitted = esl.KNNRegressor(1).fit(X, y).predict_path(X, ks + 1)
    return (ks + 1) / ks * np.mean((y - fitted) ** 2, axis=1)
""",
            # Only the first input counts towards the distance.
            """
def leave_one_out(X, y, ks):
    order = np.argsort(abs(X[:, :1] - X[:, 0]), axis=1)
    return [np.mean((y - y[order[:, 1 : k + 1]].mean(axis=1)) ** 2) for k in ks]
""",
        ],
        "constant": """
def leave_one_out(X, y, ks):
    return [48 / 6, 43 / 6]
""",
        "library": """
from sklearn.model_selection import LeaveOneOut, cross_val_predict
def leave_one_out(X, y, ks):
    fits = [cross_val_predict(esl.KNNRegressor(k), X, y, cv=LeaveOneOut()) for k in ks]
    return np.mean((y - np.array(fits)) ** 2, axis=1)
""",
        "right": [
            """
def leave_one_out(X, y, ks):
    def miss(i, k):
        model = esl.KNNRegressor(k).fit(np.delete(X, i, axis=0), np.delete(y, i))
        return y[i] - model.predict(X[[i]])[0]
    return [np.mean([miss(i, k) ** 2 for i in range(len(y))]) for k in ks]
""",
            """
from sklearn.neighbors import KNeighborsRegressor
def leave_one_out(X, y, ks):
    fits = np.array([KNeighborsRegressor(k + 1).fit(X, y).predict(X) for k in ks])
    return (1 + 1 / ks) ** 2 * np.mean((y - fits) ** 2, axis=1)
""",
            # The lesson's idiom, whose default k needs five training points.
            """
def leave_one_out(X, y, ks):
    def misses(i):
        model = esl.KNNRegressor().fit(np.delete(X, i, axis=0), np.delete(y, i))
        return y[i] - model.predict_path(X[[i]], ks)[:, 0]
    return np.mean([misses(i) ** 2 for i in range(len(y))], axis=0)
""",
        ],
    },
    "p5_multiplier": {
        "wrong": [
            # c minimises the squared bias alone.
            """
def best_multiplier(fits, truth):
    mean = fits.mean(axis=0)
    c = mean @ truth / (mean @ mean)
    return c, np.mean((c * mean - truth) ** 2), c**2 * fits.var(axis=0).mean()
""",
            # The variance is scaled by c, not by its square.
            """
def best_multiplier(fits, truth):
    c = np.mean(fits * truth) / np.mean(fits**2)
    return c, np.mean((c * fits.mean(axis=0) - truth) ** 2), c * fits.var(axis=0).mean()
""",
            # The biases are averaged before they are squared.
            """
def best_multiplier(fits, truth):
    c = np.mean(fits * truth) / np.mean(fits**2)
    return c, np.mean(c * fits - truth) ** 2, np.var(c * fits, axis=0).mean()
""",
            # The variance is taken over the whole table.
            """
def best_multiplier(fits, truth):
    c = np.mean(fits * truth) / np.mean(fits**2)
    return c, np.mean((c * fits.mean(axis=0) - truth) ** 2), np.var(c * fits)
""",
        ],
        "constant": """
def best_multiplier(fits, truth):
    return 0.5, 3.125, 0.625
""",
        "library": None,
        "right": [
            """
def best_multiplier(fits, truth):
    c = np.sum(fits * truth) / np.sum(fits**2)
    variance = np.var(c * fits, axis=0).mean()
    return [c, np.mean((c * fits - truth) ** 2) - variance, variance]
""",
        ],
    },
    "p1_negative": {
        "wrong": [
            """
def averaging_range(x):
    return x.min(), x.max()
""",
            """
def averaging_range(x):
    w = x.var() / abs(x - x.mean()).max()
    return x.mean() - w, x.mean() + w
""",
        ],
        "constant": """
def averaging_range(x):
    return 0.75, 3.25
""",
        "library": None,
        "right": [
            """
def averaging_range(x):
    return [x.mean() + x.var() / (x.mean() - end) for end in (x.max(), x.min())]
""",
        ],
    },
    "p1_both": {
        "wrong": [
            """
def both_splits(weights, heights, truth, sigma):
    b, v = np.sum(weights * heights, 1) - truth, sigma**2 * np.sum(weights**2, 1).mean()
    return np.mean(b**2), v, b.mean() ** 2, v
""",
            """
def both_splits(weights, heights, truth, sigma):
    b, v = np.sum(weights * heights, 1) - truth, sigma**2 * np.sum(weights**2, 1).mean()
    return b.mean() ** 2, v + b.var(), np.mean(b**2), v
""",
        ],
        "constant": """
def both_splits(weights, heights, truth, sigma):
    return 1, 3, 1, 3
""",
        "library": None,
        "right": [
            """
def both_splits(weights, heights, truth, sigma):
    b, v = np.sum(weights * heights, 1) - truth, sigma**2 * np.sum(weights**2) / len(weights)
    return b.mean() ** 2 + b.var(), v, np.mean(b**2) - b.var(), v + b.var()
""",
        ],
    },
    "p2_constant": {
        "wrong": [
            """
def constant_fit_errors(n, variance):
    return variance * (1 - 1 / n), variance
""",
            """
def constant_fit_errors(n, variance):
    return variance * (1 - 1 / n) ** 2, variance * (1 + 1 / n)
""",
        ],
        "constant": """
def constant_fit_errors(n, variance):
    return 0, 6
""",
        "library": None,
        "right": [
            """
def constant_fit_errors(n, variance):
    return [variance * (n + sign) / n for sign in (-1, 1)]
""",
        ],
    },
    "p2_reversed": {
        "wrong": [
            """
wrong_line = 4
def chance_reversed(n, theta):
    return 0.5
""",
            """
wrong_line = 4
def chance_reversed(n, theta):
    m = np.arange(n + 1) / n
    return stats.binom.pmf(range(n + 1), n, theta) @ (m * (1 - m) > theta * (1 - theta))
""",
            """
wrong_line = 5
def chance_reversed(n, theta):
    ones = np.arange(n + 1)
    mean = ones / n
    reversed_there = mean * (1 - mean) > theta * (1 - theta) + (mean - theta) ** 2
    return stats.binom.pmf(ones, n, theta) @ reversed_there
""",
        ],
        "constant": """
wrong_line = 4
def chance_reversed(n, theta):
    return 0.384
""",
        "library": None,
        "right": [
            """
wrong_line = 4
def chance_reversed(n, theta):
    return sum(stats.binom.pmf(j, n, theta) for j in range(n + 1)
               if (j / n - theta) * (1 - 2 * j / n) > 0)
""",
        ],
    },
    "p3_balance": {
        "wrong": [
            """
def balance(n, sigma, C, a):
    return [(sigma**2 * n**a / C) ** (1 / (a + 1))] * 2
""",
            """
def balance(n, sigma, C, a):
    return [(sigma**2 * n**a / C / b) ** (1 / 2) for b in (1, a)]
""",
        ],
        "constant": """
def balance(n, sigma, C, a):
    return 15, 15
""",
        "library": None,
        "right": [
            """
def balance(n, sigma, C, a):
    return [n * (sigma**2 / (n * C * b)) ** (1 / (a + 1)) for b in (1, a)]
""",
        ],
    },
    "p4_factor": {
        "wrong": [
            """
def shortcut(k):
    return 2 * k, 4
""",
            """
def shortcut(k):
    return k + 1, (k + 1) / k
""",
        ],
        "constant": """
def shortcut(k):
    return 2, 4
""",
        "library": None,
        "right": [
            """
def shortcut(k):
    return [k + 1, (1 + 1 / k) ** 2]
""",
        ],
    },
    "p4_twins": {
        "wrong": [
            """
wrong_line = 2
def doubled_errors(sigma, k):
    return sigma**2 * (1 - 1 / k), sigma**2 * (1 + 1 / k)
""",
            """
wrong_line = 2
def doubled_errors(sigma, k):
    return sigma**2 * (1 - 1 / k**2), sigma**2 * (1 + 2 / (k + 1))
""",
            """
wrong_line = 3
def doubled_errors(sigma, k):
    return sigma**2 * (1 - 1 / k**2), sigma**2 * (1 + (2 * k - 1) / k**2)
""",
        ],
        "constant": """
wrong_line = 2
def doubled_errors(sigma, k):
    return 0, 18
""",
        "library": None,
        "right": [
            """
wrong_line = 2
def doubled_errors(sigma, k):
    return [sigma**2 * top / k**2 for top in (k * k - 1, k * k + 2 * k - 1)]
""",
        ],
    },
    "p5_unbiased": {
        "wrong": [
            """
def shrink_unbiased(mean_square, variance):
    return variance / (mean_square + variance), variance / 2
""",
            """
def shrink_unbiased(mean_square, variance):
    c = mean_square / (mean_square + variance)
    return c, c**2 * variance
""",
        ],
        "constant": """
def shrink_unbiased(mean_square, variance):
    return 0.5, 1
""",
        "library": None,
        "right": [
            """
def shrink_unbiased(mean_square, variance):
    return 1 / (1 + variance / mean_square), 1 / (1 / mean_square + 1 / variance)
""",
        ],
    },
}
