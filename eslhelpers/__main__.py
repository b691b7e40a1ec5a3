"""`python -m eslhelpers`, for when the `eslhelpers` command is not on PATH."""

import sys

from .course.cli import main

sys.exit(main())
