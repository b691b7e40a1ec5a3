"""Answers to homework 2 that its hidden checks must reject or accept."""

CASES = {
    "p1_project": {
        "wrong": [
            # The chances are left out of the fit.
            """
def project(points, chances, heights):
    design = np.c_[np.ones(len(points)), points]
    beta = np.linalg.lstsq(design, heights)[0]
    return beta, chances @ (heights - design @ beta) ** 2
""",
            # The rows are scaled by the chances, where their square roots are needed.
            """
def project(points, chances, heights):
    design = np.c_[np.ones(len(points)), points]
    beta = np.linalg.lstsq(design * chances[:, None], heights * chances)[0]
    return beta, chances @ (heights - design @ beta) ** 2
""",
            # The gap is an unweighted mean.
            """
def project(points, chances, heights):
    design = np.c_[np.ones(len(points)), points]
    beta = np.linalg.solve(design.T * chances @ design, design.T * chances @ heights)
    return beta, np.mean((heights - design @ beta) ** 2)
""",
            # Each slope is found alone, as if the inputs were uncorrelated.
            """
def project(points, chances, heights):
    centred = points - chances @ points
    slopes = (chances * heights) @ centred / (chances @ centred**2)
    intercept = chances @ (heights - points @ slopes)
    return np.r_[intercept, slopes], chances @ (heights - intercept - points @ slopes) ** 2
""",
        ],
        "constant": """
def project(points, chances, heights):
    return [-0.5, 2], 0.25
""",
        "library": """
from sklearn.linear_model import LinearRegression
def project(points, chances, heights):
    fit = LinearRegression().fit(points, heights, sample_weight=chances)
    return np.r_[fit.intercept_, fit.coef_], chances @ (heights - fit.predict(points)) ** 2
""",
        "right": [
            """
def project(points, chances, heights):
    rows = [np.r_[1, point] for point in points]
    second = sum(c * np.outer(row, row) for c, row in zip(chances, rows))
    cross = sum(c * row * height for c, row, height in zip(chances, rows, heights))
    beta = np.linalg.inv(second) @ cross
    return list(beta), chances @ heights**2 - beta @ cross
""",
        ],
    },
    "p2_weights": {
        "wrong": [
            # Ties are broken by the order of the rows.
            """
def knn_weights(X, queries, k):
    distances = np.linalg.norm(queries[:, None] - X, axis=2)
    return (distances.argsort(axis=1).argsort(axis=1) < k) / k
""",
            # Tied inputs get as much weight as nearer ones.
            """
def knn_weights(X, queries, k):
    distances = np.linalg.norm(queries[:, None] - X, axis=2)
    near = distances <= np.sort(distances, axis=1)[:, [k - 1]]
    return near / near.sum(axis=1, keepdims=True)
""",
            # Tied inputs share one place, however many places are left.
            """
def knn_weights(X, queries, k):
    distances = np.linalg.norm(queries[:, None] - X, axis=2)
    edge = np.sort(distances, axis=1)[:, [k - 1]]
    tied = distances == edge
    return ((distances < edge) + tied / tied.sum(axis=1, keepdims=True)) / k
""",
        ],
        "constant": """
def knn_weights(X, queries, k):
    return [[0.5, 0.25, 0.25, 0]]
""",
        "library": """
def knn_weights(X, queries, k):
    fits = [esl.KNNRegressor(k).fit(X, unit).predict(queries) for unit in np.eye(len(X))]
    return np.transpose(fits)
""",
        "right": [
            """
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
def knn_weights(X, queries, k):
    rows = []
    for distances in cdist(queries, X):
        nearer, up_to = rankdata(distances, "min") - 1, rankdata(distances, "max")
        rows.append(np.clip((k - nearer) / (up_to - nearer), 0, 1) / k)
    return rows
""",
        ],
    },
    # The wrong answers are the other reading, the noise variance, and the readings at k = 1 and 3.
    "p3_training": {
        "wrong": [f"training_error = {value}" for value in (0.96, 0.64, 0, 0.42)],
        "right": ["training_error = 0.28", "training_error = 0.36"],
    },
    "p3_epe": {
        "wrong": [f"knn_epe = {value}" for value in (0.32, 0.64, 1.27, 0.85)],
        "right": ["knn_epe = 0.93", "knn_epe = 0.99"],
    },
    "p4_paired": {
        "wrong": [
            # The two error rates are treated as independent.
            """
def paired_difference(truth, first, second):
    a, b = first != truth, second != truth
    return a.mean() - b.mean(), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a))
""",
            # Disagreements are counted without their sign.
            """
def paired_difference(truth, first, second):
    d = first != second
    return d.mean(), d.std(ddof=1) / np.sqrt(len(d))
""",
            # The variance is divided by m, and not by m - 1.
            """
def paired_difference(truth, first, second):
    d = 1 * (first != truth) - 1 * (second != truth)
    return d.mean(), d.std() / np.sqrt(len(d))
""",
        ],
        "constant": """
def paired_difference(truth, first, second):
    return 0.25, 0.25
""",
        "library": None,
        "right": [
            """
from scipy.stats import sem
def paired_difference(truth, first, second):
    d = abs(first - truth) - abs(second - truth)
    return sum(d) / len(d), sem(d)
""",
        ],
    },
}
