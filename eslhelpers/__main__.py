"""`python -m eslhelpers`, for when the `eslhelpers` command is not on PATH."""

import sys
from importlib.metadata import distribution

(command,) = distribution("eslhelpers").entry_points.select(group="console_scripts")
sys.exit(command.load()())
