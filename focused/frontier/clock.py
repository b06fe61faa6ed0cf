"""The clock that waits go by."""

import time
from collections.abc import Callable


def steady_clock() -> Callable[[], float]:
    """It starts at the system's time, and runs evenly however that is set afterwards."""
    offset = time.time() - time.monotonic()
    return lambda: offset + time.monotonic()
