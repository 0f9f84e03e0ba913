"""Run one hook on named files, on all files, or on those that are staged."""

from __future__ import annotations

from assay import at_commit
from assay.cli.adoption.names import hook_called
from assay.detectors import hook_ids
from assay.errors import UsageError
from assay.gate import entry
from assay.gate.reports import FORMATS
from assay.gate.selection import STAGED
from assay.gate.terminal import write

USAGE = (
    "assay run HOOK [--all-files | FILE ...] [--self-test] [--no-baseline] "
    f"[--format {'|'.join(FORMATS)}]"
)


def main(argv: list[str]) -> int:
    if argv[:1] in (["-h"], ["--help"]):
        write(f"usage: {USAGE}\n\nHOOK is a custom rule's id, or one of: {', '.join(hook_ids())}")
        return 0
    if not argv or argv[0].startswith("-"):
        raise UsageError(f"name the hook first: {USAGE}")
    if len(argv) == 1 and argv[0] in hook_ids():
        return at_commit.main(argv[0], [], without_names=STAGED)
    return entry.main(hook_called(argv[0]), argv[1:], without_names=STAGED)
