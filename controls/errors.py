"""Kept for programs that import it. New code uses `assay`."""

from assay.errors import *  # noqa: F403
