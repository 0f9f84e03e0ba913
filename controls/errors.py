"""Kept for programs that import it. New code uses `assay`."""

from assay.errors import Blind, Disagreement, Unreadable, UsageError

__all__ = ["Blind", "Disagreement", "Unreadable", "UsageError"]
