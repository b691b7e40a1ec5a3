"""The `eslhelpers` script of an editable install made before the commands moved imports this."""

from .course.cli import main

__all__ = ["main"]
