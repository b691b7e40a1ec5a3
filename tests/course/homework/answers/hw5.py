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
    "p3_small": {
        "wrong": ["crossing_at_50 = 8", "crossing_at_50 = 45"],
        "right": ["crossing_at_50 = 11", "crossing_at_50 = 13"],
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
}
