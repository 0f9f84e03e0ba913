"""Kept for programs that import it. New code uses `assay`."""

from assay.gate.entry import *  # noqa: F403
