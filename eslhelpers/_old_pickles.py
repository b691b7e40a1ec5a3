"""A pickle names the module of each class. These are the modules that version 0.1 named."""

import sys
from types import ModuleType, SimpleNamespace

from . import datasets, experiments, models, populations, tables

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

# An old search is read as plain data, from which the k-NN classes build a new one.
sys.modules["eslhelpers._search"] = _search = ModuleType("eslhelpers._search")
vars(_search).update(NeighbourSearch=SimpleNamespace)
