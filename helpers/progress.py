"""A progress bar that shows only once a job turns out to be slow."""

import os
from collections.abc import Iterable

from tqdm.auto import tqdm


def progress(steps: Iterable | None, label: str, total: float | None = None) -> tqdm:
    """Loop over `steps`, or pass None and call `update`. `TQDM_DISABLE=1` hides the bar."""
    hidden = bool(os.environ.get("TQDM_DISABLE"))
    return tqdm(steps, desc=label, total=total, delay=2, leave=False, disable=hidden)
