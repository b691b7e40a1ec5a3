"""Opens what version 0.1 pickled. Importing this module is enough."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from sklearn.base import BaseEstimator

from . import datasets, experiments, models, populations, tables

# A pickle names the module of each class.
_MOVED = {
    "_knn": models,
    "_least_squares": models,
    "_mixture_population": populations,
    "_regression_population": populations,
    "_bias_variance": experiments,
    "_compare": tables,
    "_data": datasets,
}
sys.modules.update({f"eslhelpers.{old}": new for old, new in _MOVED.items()})

# An old search is read as plain data, from which a new one is built.
sys.modules["eslhelpers._search"] = ModuleType("eslhelpers._search")
vars(sys.modules["eslhelpers._search"]).update(NeighbourSearch=SimpleNamespace)


def _set_knn_state(model: BaseEstimator, state: dict[str, Any]) -> None:
    if "_targets" in state:
        old = vars(state["_search"])
        state["_search"] = models.NeighbourSearch(old["_X"] / old["_scale"], state.pop("_targets"))
    BaseEstimator.__setstate__(model, state)


for _knn in (models.KNNRegressor, models.KNNClassifier):
    _knn.__setstate__ = _set_knn_state
populations.RegressionPopulation.inputs = None
