"""Run one hook on named files, on all files, or on those that are staged."""

from __future__ import annotations

from assay.detectors import hook_ids, load_hook
from assay.errors import UsageError
from assay.gate import entry
from assay.gate.reports import FORMATS
from assay.gate.selection import STAGED
from assay.gate.terminal import write

USAGE = f"assay run HOOK [--all-files | FILE ...] [--self-test] [--format {'|'.join(FORMATS)}]"


def main(argv: list[str]) -> int:
    if argv[:1] in (["-h"], ["--help"]):
        write(f"usage: {USAGE}\n\nhooks: {', '.join(hook_ids())}")
        return 0
    if not argv or argv[0].startswith("-"):
        raise UsageError(f"name the hook first: {USAGE}")
    return entry.main(load_hook(argv[0]), argv[1:], without_names=STAGED)
