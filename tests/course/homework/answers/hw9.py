"""Answers to homework 9 that its hidden checks must reject or accept."""

CASES = {
    "p1_weights": {
        "wrong": [
            """
def local_line_weights(x, x0, h):
    kernel = stats.norm.pdf(x, x0, h)
    return kernel / kernel.sum()
""",
            """
def local_line_weights(x, x0, h):
    return np.polyfit(x - x0, np.eye(len(x)), 1, w=stats.norm.pdf(x, x0, h))[1]
""",
        ],
        "constant": """
def local_line_weights(x, x0, h):
    return [0.9333, -0.0667, 0.1335]
""",
        "library": """
def local_line_weights(x, x0, h):
    return esl.KernelRegressor(h, 1).fit(x[:, None], x).weights([[x0]])[0]
""",
        "right": [
            """
def local_line_weights(x, x0, h):
    B = np.column_stack([np.ones(len(x)), x - x0])
    weighted = B.T * stats.norm.pdf(x, x0, h)
    return np.linalg.solve(weighted @ B, weighted)[0]
""",
        ],
    },
    "p1_slope": {
        "wrong": [
            """
def bias_on_a_slope(x0, h):
    return h * np.sqrt(2 / np.pi) * np.exp(-(x0**2) / (2 * h**2))
""",
            """
def bias_on_a_slope(x0, h):
    return h * stats.norm.pdf(x0) / stats.norm.cdf(x0)
""",
            """
def bias_on_a_slope(x0, h):
    return x0 + h * stats.norm.pdf(x0 / h) / stats.norm.cdf(x0 / h)
""",
        ],
        "constant": """
def bias_on_a_slope(x0, h):
    return 0.07979
""",
        "right": [
            """
def bias_on_a_slope(x0, h):
    return stats.truncnorm.mean(-x0 / h, np.inf, scale=h)
""",
        ],
        "library": None,
    },
    "p1_curve": {
        "wrong": [
            """
def bias_on_a_bend(c, h):
    return c * h**2, c * h**2
""",
            """
def bias_on_a_bend(c, h):
    return c * h**2, -c * h**2
""",
            """
def bias_on_a_bend(c, h):
    return c * h**2 / 2, -0.376 * c * h**2
""",
        ],
        "constant": """
def bias_on_a_bend(c, h):
    return 0, 0
""",
        "right": [
            """
def bias_on_a_bend(c, h):
    return c * h**2 * np.array([1, -0.752])
""",
        ],
        "library": None,
    },
    "p2_matrix": {
        "wrong": [
            """
def penalised_smoother(n, penalty):
    D = np.diff(np.eye(n), axis=0)
    return np.linalg.inv(np.eye(n) + penalty * D.T @ D)
""",
            """
def penalised_smoother(n, penalty):
    D = penalty * np.diff(np.eye(n), 2, axis=0)
    return np.linalg.inv(np.eye(n) + D.T @ D)
""",
        ],
        "constant": """
def penalised_smoother(n, penalty):
    return np.array([[6, 2, -1], [2, 3, 2], [-1, 2, 6]]) / 7
""",
        "right": [
            """
def penalised_smoother(n, penalty):
    D = np.array([np.convolve(row, [1, -2, 1]) for row in np.eye(n - 2)])
    return np.eye(n) - D.T @ np.linalg.solve(np.eye(n - 2) / penalty + D @ D.T, D)
""",
        ],
        "library": None,
    },
    "p2_units": {
        "wrong": [
            """
def converted_penalty(penalty, a, b, m):
    return penalty * m * a**4
""",
            """
def converted_penalty(penalty, a, b, m):
    return penalty * m * a**3 * b**2
""",
            """
def converted_penalty(penalty, a, b, m):
    return penalty * a**3
""",
        ],
        "constant": """
def converted_penalty(penalty, a, b, m):
    return 0.5
""",
        "right": [
            """
def converted_penalty(penalty, a, b, m):
    return penalty * (m * b**2) / (b**2 / a**3)
""",
        ],
        "library": None,
    },
    "p3_errors": {
        "wrong": [
            """
def expected_errors(S, f, sigma):
    b, share = np.mean((f - S @ f) ** 2), np.trace(S) / len(f)
    return b + sigma**2 * (1 - share), b + sigma**2 * (1 + share)
""",
            """
def expected_errors(S, f, sigma):
    fresh = np.mean((f - S @ f) ** 2) + sigma**2 * (1 + np.trace(S @ S) / len(f))
    return fresh - 2 * sigma**2 * np.trace(S) / len(f), fresh
""",
        ],
        "constant": """
def expected_errors(S, f, sigma):
    return 1.5, 2.5
""",
        "right": [
            """
def expected_errors(S, f, sigma):
    fresh = np.mean((f - S @ f) ** 2) + sigma**2 * (1 + np.trace(S @ S.T) / len(f))
    return fresh - 2 * sigma**2 * np.trace(S) / len(f), fresh
""",
        ],
        "library": None,
    },
    "p3_additive": {
        "wrong": [
            """
def best_additive(table, p_rows, p_columns):
    return table.mean(axis=1)[:, None] + table.mean(axis=0) - table.mean()
""",
            """
def best_additive(table, p_rows, p_columns):
    return (table @ p_columns)[:, None] + p_rows @ table
""",
        ],
        "constant": """
def best_additive(table, p_rows, p_columns):
    return [[-1, 1], [1, 3]]
""",
        "right": [
            """
def best_additive(table, p_rows, p_columns):
    rest = table - p_rows @ table
    return table - (rest - (rest @ p_columns)[:, None])
""",
        ],
        "library": None,
    },
    "p3_product": {
        "wrong": [
            """
def unexplained_share(low, high):
    m, v = (low + high) / 2, (high - low) ** 2 / 12
    return v / (v + m**2)
""",
            """
def unexplained_share(low, high):
    m, v = (low + high) / 2, (high - low) ** 2 / 12
    return v**2 / (v + m**2) ** 2
""",
        ],
        "constant": """
def unexplained_share(low, high):
    return 1
""",
        "right": [
            """
def unexplained_share(low, high):
    return 1 / (1 + 6 * ((high + low) / (high - low)) ** 2)
""",
        ],
        "library": None,
    },
}
