"""The progress bar for long runs."""

import os

from tqdm import tqdm


def progress_bar(total: int, what: str) -> tqdm:
    """A bar that appears after two seconds, unless TQDM_DISABLE is set."""
    quiet = bool(os.environ.get("TQDM_DISABLE"))
    return tqdm(total=total, desc=what, delay=2, leave=False, disable=quiet)
