"""Kept for programs that import it. New code uses `assay`."""

from assay.gate.entry import EXIT_INTERRUPTED, guarded, main

__all__ = ["EXIT_INTERRUPTED", "guarded", "main"]
