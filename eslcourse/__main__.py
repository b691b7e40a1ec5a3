"""`python -m eslcourse` is the `eslhelpers` command."""

import sys

from .cli import main

sys.exit(main())
