"""Kept for programs that import it. New code uses `assay`."""

from assay.gate.reports import *  # noqa: F403
from assay.gate.reports.report import *  # noqa: F403
