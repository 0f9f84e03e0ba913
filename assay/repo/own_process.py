"""The process that a command of ours has to itself."""

import atexit
import gc


def own_the_process() -> None:
    """Spare a short-lived command most collections: its modules and trees hold little garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
