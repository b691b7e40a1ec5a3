"""Fitting somebody else's model without changing it."""

from typing import Any

import numpy as np
from sklearn.base import clone


def seeded_copy(model: Any, generator: np.random.Generator) -> Any:
    """An unfitted copy. Left unseeded, a random model would draw from NumPy's global state."""
    model = clone(model)
    for name, value in model.get_params().items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: int(generator.integers(2**32))})
    return model
