"""The mechanism that all explorers share. Begin with explorer.py."""

from .canvas import Readout
from .controls import choice, describe, is_describable, slider
from .explorer import Explorer, snapshot
from .view import Pointer

__all__ = [
    "Explorer",
    "Pointer",
    "Readout",
    "choice",
    "describe",
    "is_describable",
    "slider",
    "snapshot",
]
