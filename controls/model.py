"""Kept for programs that import it. New code uses `assay`."""

from assay.gate.model import *  # noqa: F403
