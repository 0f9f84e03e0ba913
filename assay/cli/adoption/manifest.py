"""How a runner is to call each hook."""

from __future__ import annotations

from assay.detectors import module_name
from assay.gate.model import FILES_AND_CHANGE, MESSAGE, REPOSITORY, Hook


def manifest_entry(hook: Hook) -> dict[str, object]:
    entry: dict[str, object] = {
        "id": hook.id,
        "name": hook.id,
        "description": hook.summary,
        "entry": f"python -I -m {module_name(hook.id)}",
        "language": "python",
        "require_serial": True,
        "minimum_pre_commit_version": "3.2.0",
        "stages": ["pre-commit", "pre-merge-commit", "pre-push", "manual"],
    }
    if hook.files:
        entry["files"] = hook.files
    if hook.types_or:
        entry["types_or"] = list(hook.types_or)
    if hook.takes == MESSAGE:
        entry["stages"] = ["commit-msg"]
    if hook.takes == REPOSITORY:
        entry["pass_filenames"] = False
    # Without `always_run`, a commit that only deletes runs no hook, and a top-level `files`
    # filter hides the commit message.
    if hook.takes in (FILES_AND_CHANGE, MESSAGE) or (hook.takes == REPOSITORY and not hook.files):
        entry["always_run"] = True
    return entry


def local_entry(hook: Hook, command: str) -> dict[str, object]:
    """The same for `repo: local`, where `command` runs the hook from an installation at hand."""
    entry = manifest_entry(hook) | {"entry": command, "language": "system"}
    del entry["description"], entry["minimum_pre_commit_version"]
    return entry
