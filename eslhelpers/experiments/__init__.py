"""Sample, fit, repeat. Each module with a plain name computes the numbers of some explorers."""

from ._bias_variance import bias_variance, bias_variance_path
from ._decomposition import Decomposition

__all__ = ["Decomposition", "bias_variance", "bias_variance_path"]
