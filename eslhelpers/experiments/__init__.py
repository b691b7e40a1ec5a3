"""Sample, fit, repeat.

A module such as `bayes` computes the numbers that `explore/_bayes.py` draws. `wave` and `mixture`
hold the two problems that the lessons share.
"""

from ._bias_variance import bias_variance, bias_variance_path
from ._decomposition import Decomposition

__all__ = ["Decomposition", "bias_variance", "bias_variance_path"]
