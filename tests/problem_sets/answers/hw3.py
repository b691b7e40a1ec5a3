"""Answers to homework 3 that its checks must accept, reject or diagnose."""

CASES = {
    "p1_sort": {
        "wrong": [
            # The priors are left out of the posterior.
            """
def sort_letters(priors, likelihoods, d):
    doubt = 1 - likelihoods.max(axis=0) / likelihoods.sum(axis=0)
    actions = np.where(doubt > d, -1, likelihoods.argmax(axis=0))
    return actions, priors @ likelihoods @ np.minimum(doubt, d)
""",
            # Every value of X gets the same weight in the risk.
            """
def sort_letters(priors, likelihoods, d):
    joint = priors[:, None] * likelihoods
    doubt = 1 - joint.max(axis=0) / joint.sum(axis=0)
    return np.where(doubt > d, -1, joint.argmax(axis=0)), np.minimum(doubt, d).mean()
""",
            # The smallest posterior is the chance of error only when there are two classes.
            """
def sort_letters(priors, likelihoods, d):
    joint = priors[:, None] * likelihoods
    doubt = joint.min(axis=0) / joint.sum(axis=0)
    return np.where(doubt > d, -1, joint.argmax(axis=0)), joint.sum(axis=0) @ np.minimum(doubt, d)
""",
        ],
        "constant": """
def sort_letters(priors, likelihoods, d):
    return [0, -1, 1], 0.11
""",
        "library": None,
        "right": [
            """
def sort_letters(priors, likelihoods, d):
    actions, risk = [], 0
    for column in likelihoods.T:
        joint = priors * column
        costs = {-1: d * joint.sum()} | dict(enumerate(joint.sum() - joint))
        actions.append(min(costs, key=costs.get))
        risk += costs[actions[-1]]
    return actions, risk
""",
        ],
    },
    "p2_nearest": {
        "wrong": [
            # The targets are assumed to have equal lengths.
            """
def nearest_target(fits, targets):
    return (fits @ targets.T).argmax(axis=1)
""",
            # The distance is not Euclidean.
            """
def nearest_target(fits, targets):
    return np.abs(fits[:, None] - targets).sum(axis=2).argmin(axis=1)
""",
            # A tie goes to the last target.
            """
def nearest_target(fits, targets):
    return len(targets) - 1 - np.sum((fits[:, None] - targets[::-1]) ** 2, axis=2).argmin(axis=1)
""",
        ],
        "constant": """
def nearest_target(fits, targets):
    return [1, 0, 1, 2]
""",
        "library": [
            """
def nearest_target(fits, targets):
    return esl.KNNClassifier(1).fit(targets, np.arange(len(targets))).predict(fits)
""",
            """
from sklearn.metrics import pairwise_distances_argmin
def nearest_target(fits, targets):
    return pairwise_distances_argmin(fits, targets)
""",
        ],
        "right": [
            """
def nearest_target(fits, targets):
    return np.argmax(2 * fits @ targets.T - np.sum(targets**2, axis=1), axis=1)
""",
            """
from scipy.spatial.distance import cdist
def nearest_target(fits, targets):
    return cdist(fits, targets).argmin(axis=1)
""",
        ],
    },
    "p3_odds": {
        "wrong": [
            # The densities round to zero far from the means.
            """
def log_odds(points, means0, means1, variance, prior):
    def g(means):
        return np.exp(-np.sum((points[:, None] - means) ** 2, axis=2) / (2 * variance)).mean(axis=1)
    return np.log(prior * g(means1) / ((1 - prior) * g(means0)))
""",
            # The components are summed, so the class with more of them gains.
            """
def log_odds(points, means0, means1, variance, prior):
    def log_g(means):
        squares = np.sum((points[:, None] - means) ** 2, axis=2)
        return np.logaddexp.reduce(-squares / (2 * variance), axis=1)
    return np.log(prior / (1 - prior)) + log_g(means1) - log_g(means0)
""",
            # The variance is taken for a standard deviation.
            """
def log_odds(points, means0, means1, variance, prior):
    def log_g(means):
        squares = np.sum((points[:, None] - means) ** 2, axis=2)
        return np.logaddexp.reduce(-squares / (2 * variance**2), axis=1) - np.log(len(means))
    return np.log(prior / (1 - prior)) + log_g(means1) - log_g(means0)
""",
        ],
        "constant": """
def log_odds(points, means0, means1, variance, prior):
    return [0, 2, -8]
""",
        "library": """
def log_odds(points, means0, means1, variance, prior):
    means = [means0.repeat(len(means1), axis=0), means1.repeat(len(means0), axis=0)]
    posterior = esl.MixturePopulation(means, variance, [1 - prior, prior]).posterior(points)
    return np.log(posterior[:, 1] / posterior[:, 0])
""",
        "right": [
            """
from scipy.special import logit, logsumexp
from scipy.stats import norm
def log_odds(points, means0, means1, variance, prior):
    def log_g(means):
        logs = [norm.logpdf(points, mean, variance**0.5).sum(axis=1) for mean in means]
        return logsumexp(logs, axis=0, b=1 / len(means))
    return logit(prior) + log_g(means1) - log_g(means0)
""",
        ],
    },
    # The wrong answers are the other reading, the Bayes risk, and the reading at k = 1.
    "p4_believed": {
        "wrong": ["believed = 0.191", "believed = 0.159", "believed = 0"],
        "right": ["believed = 0.1", "believed = 0.124"],
    },
    "p4_actual": {
        "wrong": ["actual = 0.112", "actual = 0.159", "actual = 0.224"],
        "right": ["actual = 0.181", "actual = 0.202"],
    },
    "p5_priors": {
        "wrong": [
            # The old priors are not divided out.
            """
def change_priors(posterior, old, new):
    return posterior * new / (posterior @ new)[:, None]
""",
            # The rows no longer sum to 1.
            """
def change_priors(posterior, old, new):
    return posterior * new / old
""",
            # The ratio is upside down.
            """
def change_priors(posterior, old, new):
    return posterior * old / new / (posterior @ (old / new))[:, None]
""",
        ],
        "constant": """
def change_priors(posterior, old, new):
    return [[0.95, 0.05], [0.5, 0.5], [1, 0]]
""",
        "library": None,
        "right": [
            """
from scipy.special import softmax
def change_priors(posterior, old, new):
    return softmax(np.log(posterior) + np.log(new) - np.log(old), axis=1)
""",
        ],
    },
    "p1_band": {
        "wrong": [
            """
def referrals(d, delta, J):
    w = np.log((1 - d) / d) / delta
    return w, stats.norm.cdf(-w - delta / 2), 1 - 1 / J
""",
            """
def referrals(d, delta, J):
    w = np.log((1 - d) / d) / delta
    return w, (1 - d) * stats.norm.cdf(-w - delta / 2) + d * stats.norm.cdf(w - delta / 2), 1 / J
""",
        ],
        "constant": """
def referrals(d, delta, J):
    return 0.6931, 0.1121, 0.5
""",
        "library": None,
        "right": [
            """
def referrals(d, delta, J):
    w = np.log(1 / d - 1) / delta
    low, high = stats.norm.cdf([-w, w], delta / 2)
    return w, low + d * (high - low), (J - 1) / J
""",
        ],
    },
    "p3_limit": {
        "wrong": [
            """
def limit_of_odds(points, means0, means1):
    a, b = (np.sum((points - m.mean(axis=0)) ** 2, axis=1) for m in (means0, means1))
    return a - b
""",
            """
def limit_of_odds(points, means0, means1):
    a, b = (np.linalg.norm(points[:, None] - m, axis=2).min(axis=1) for m in (means0, means1))
    return a - b
""",
        ],
        "constant": """
def limit_of_odds(points, means0, means1):
    return [2, -8]
""",
        "library": None,
        "right": [
            """
def limit_of_odds(points, means0, means1):
    return [min(sum((x - m) ** 2) for m in means0) - min(sum((x - m) ** 2) for m in means1)
            for x in points]
""",
        ],
    },
    "p4_votes": {
        "wrong": [
            """
def vote_limits(q, k):
    return q * (1 - q), q * (1 - q) * (1 + 4 * q * (1 - q))
""",
            """
def vote_limits(q, k):
    return min(q, 1 - q), 2 * q * (1 - q)
""",
        ],
        "constant": """
def vote_limits(q, k):
    return 0, 0.32
""",
        "library": None,
        "right": [
            """
def vote_limits(q, k):
    V = stats.binom(k, q)
    believed = sum(min(v, k - v) * V.pmf(v) for v in range(k + 1)) / k
    return believed, q * V.cdf(k // 2) + (1 - q) * V.sf(k // 2)
""",
        ],
    },
    "p4_order": {
        "wrong": [
            """
order = "BETO"
multiple = 2
""",
            """
order = "EBTO"
multiple = 3
""",
        ],
    },
    "p5_town": {
        "wrong": [
            """
wrong_line = 4
def town_rule(ill):
    t = np.log((1 - ill) / ill)
    return t, (1 - ill) * stats.norm.cdf(-t - 1) + ill * stats.norm.cdf(t - 1)
""",
            """
wrong_line = 4
def town_rule(ill):
    return np.log((1 - ill) / ill) / 2, min(ill, 1 - ill)
""",
            """
wrong_line = 5
def town_rule(ill):
    t = np.log((1 - ill) / ill) / 2
    return t, (1 - ill) * stats.norm.cdf(-t - 1) + ill * stats.norm.cdf(t - 1)
""",
        ],
        "constant": """
wrong_line = 4
def town_rule(ill):
    return 0, 0.1587
""",
        "library": [
            """
from scipy import optimize
wrong_line = 4
def town_rule(ill):
    risk = lambda t: (1 - ill) * stats.norm.sf(t + 1) + ill * stats.norm.cdf(t - 1)
    best = optimize.minimize_scalar(risk, bounds=(-4, 4))
    return best.x, best.fun
"""
        ],
        "right": [
            """
wrong_line = 4
def town_rule(ill):
    t = np.arctanh(1 - 2 * ill)
    return t, (1 - ill) * stats.norm.sf(t + 1) + ill * stats.norm.sf(1 - t)
""",
        ],
    },
}

MISTAKES = {
    "p1_band": {
        "Your w is the edge of the": {"np.log((1 - d) / d) / delta": "np.log((1 - d) / d)"},
        "Your risk counts the errors, but not": {
            "(1 - d) * stats.norm.cdf(-w - delta / 2) + d * stats.norm.cdf(w - delta / 2)": "stats.norm.cdf(-w - delta / 2)"
        },
        "Your risk charges the misread letters for": {
            "(1 - d) * stats.norm.cdf(-w": "stats.norm.cdf(-w"
        },
        "Your third number is the smallest chance": {"1 - 1 / J": "1 / J"},
    },
    "p1_sort": {
        "This ignores the priors. Decide by the": {
            "priors[:, None] * likelihoods": "likelihoods / len(priors)"
        },
        "Your risk is a plain mean over": {
            "p_x @ np.minimum(doubt, d)": "np.minimum(doubt, d).mean()"
        },
        "Your risk counts the errors, but not": {
            "np.minimum(doubt, d)": "np.where(doubt > d, 0, doubt)"
        },
    },
    "p2_nearest": {
        "This takes the largest inner product. That": {
            "np.sum((fits[:, None] - targets) ** 2, axis=2).argmin(axis=1)": "(fits @ targets.T).argmax(axis=1)"
        },
        "This finds the nearest fit to each": {"argmin(axis=1)": "argmin(axis=0)"},
        "This adds absolute differences. Euclidean distance adds": {
            "(fits[:, None] - targets) ** 2": "abs(fits[:, None] - targets)"
        },
    },
    "p3_limit": {
        "The sign is reversed. The log-odds are": {
            "zero.min(axis=1) - one.min(axis=1)": "one.min(axis=1) - zero.min(axis=1)"
        },
        "This averages over each class's means. As": {".min(axis=1)": ".mean(axis=1)"},
        "This uses distances, but the exponent of": {
            "zero.min(axis=1) - one.min(axis=1)": "zero.min(axis=1) ** 0.5 - one.min(axis=1) ** 0.5"
        },
    },
    "p3_odds": {
        "This leaves out the priors.": {"np.log(prior / (1 - prior)) + ": ""},
        "This sums each class's Gaussians. Its density": {" - np.log(len(means))": ""},
        "This squares the variance, as if it": {"2 * variance": "2 * variance**2"},
        "Far from the means every density rounds": {
            "np.logaddexp.reduce(exponents, axis=1)": "np.log(np.exp(exponents).sum(axis=1))"
        },
    },
    "p4_votes": {
        "Your believed error counts the votes of": {
            "np.minimum(votes, k - votes) / k": "np.minimum(votes, k - votes)"
        },
        "Your believed error is the smaller of": {
            "chances @ np.minimum(votes, k - votes) / k": "min(q, 1 - q)"
        },
        "Your true error is the chance that": {
            "chances @ np.where(votes < k / 2, q, 1 - q)": "chances @ ((votes < k / 2) != (q < 0.5))"
        },
    },
    "p5_town": {
        "The priors are swapped. When illness is": {"(1 - ill) / ill": "ill / (1 - ill)"},
        "Your threshold is in log-odds. The two": {"/ ill) / 2": "/ ill)"},
        "Your risk weighs the two kinds of": {
            "(1 - ill) * stats": "0.5 * stats",
            "+ ill * stats": "+ 0.5 * stats",
        },
    },
    "p5_priors": {
        "This multiplies in the new priors, but": {"posterior / old * new": "posterior * new"},
        "These rows do not sum to 1.": {"weights / weights.sum(axis=1, keepdims=True)": "weights"},
        "The old and the new priors have": {"/ old * new": "* old / new"},
    },
}
