"""The progress bar for long runs."""

import os
import sys

from tqdm import tqdm

_PATIENCE_SECONDS = 2


def progress_bar(total: int, what: str) -> tqdm:
    """A bar that appears after two seconds, unless TQDM_DISABLE is set."""
    quiet = bool(os.environ.get("TQDM_DISABLE"))
    # Not stderr: Jupyter would leave a red box behind, which looks like an error.
    return tqdm(
        total=total, desc=what, delay=_PATIENCE_SECONDS, leave=False, disable=quiet, file=sys.stdout
    )
