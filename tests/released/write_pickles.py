"""Wrote each .pickle file here, when run with the commit of the package that it is named after."""

import pickle
import sys

import numpy as np

import eslhelpers as esl

rng = np.random.default_rng(0)
X, queries = rng.integers(9, size=(150, 2)) * 100.0, rng.uniform(0, 900, (20, 2))
y = np.where(X[:, 0] + rng.normal(0, 200, 150) > 400, "high", "low")
models = [esl.KNNClassifier(3).fit(X, y), esl.LeastSquaresClassifier().fit(X, y)]
models += [one.fit(X, X.sum(1) ** 0.5) for one in (esl.KNNRegressor(2), esl.LeastSquares())]
if hasattr(esl, "KernelRegressor"):
    models += [esl.KernelRegressor(90, degree).fit(X, X.sum(1) ** 0.5) for degree in (0, 1)]
    models.append(esl.SmoothingSpline(1e6).fit(X[:, :1], X.sum(1) ** 0.5))
mixture = esl.MixturePopulation([[[-1]], [[1]]], 0.5, [0.3, 0.7])
line = esl.RegressionPopulation(np.ravel, noise_sd=0.3)
stored = {
    "queries": queries,
    "predictions": [(model, model.predict(queries[:, : model.n_features_in_])) for model in models],
    "unfitted": esl.KNNRegressor(7),
    "samples": [(one, one.sample(5, 1)) for one in (mixture, line)],
    "bayes risk": mixture.bayes_risk(),
    "decomposition": esl.bias_variance(esl.KNNRegressor(3), line, 20, [[0.2], [0.9]], 30),
    "functions": [esl.compare, esl.load_mixture, esl.bias_variance],
}
with open(sys.argv[1], "wb") as file:
    pickle.dump(stored, file, protocol=4)
