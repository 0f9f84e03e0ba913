"""Kept for programs that import it. New code uses `assay`."""

from assay.gate.gate import *  # noqa: F403
