"""Kept for programs that import it. New code uses `assay`."""

from assay.gate.gate import Request, run

__all__ = ["Request", "run"]
