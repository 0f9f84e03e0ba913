"""The public Python API: run our hooks, or write one of your own.

Names are imported on first use, because every hook's start-up passes through this module.
"""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.api import run as run
    from assay.detectors import hook_ids as hook_ids
    from assay.detectors.prompt_echo.knowledge import knew as knew
    from assay.errors import UsageError as UsageError
    from assay.gate.entry import main as main
    from assay.gate.model import Finding as Finding
    from assay.gate.model import Hook as Hook
    from assay.gate.model import Rule as Rule
    from assay.gate.model import Setting as Setting
    from assay.gate.reports.report import Report as Report

_HOMES = {
    "Finding": "assay.gate.model",
    "Hook": "assay.gate.model",
    "Report": "assay.gate.reports.report",
    "Rule": "assay.gate.model",
    "Setting": "assay.gate.model",
    "UsageError": "assay.errors",
    "hook_ids": "assay.detectors",
    "knew": "assay.detectors.prompt_echo.knowledge",
    "main": "assay.gate.entry",
    "run": "assay.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'assay' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
