"""How our hooks are listed in a repository's pre-commit config."""

from __future__ import annotations

import re
from collections.abc import Iterable

from assay.checks.filters import passes
from assay.checks.precommit import Config, ConfiguredHook, is_our_repo
from assay.formats.filetypes import matching
from assay.formats.yaml import Table
from assay.gate.control_files import built_in_ids
from assay.gate.model import REPOSITORY, Hook
from assay.repo.tree import Tree

_OUR_COMMAND = re.compile(r"(?:\bassay run |-m hooks\.)([\w-]+)")


def run_by(command: str) -> str:
    """The id of the hook of ours that this command runs, or an empty string."""
    named = _OUR_COMMAND.search(command)
    hook_id = named[1].replace("_", "-") if named else ""
    return hook_id if hook_id in built_in_ids() else ""


def our_entries(config: Config | None) -> dict[str, list[ConfiguredHook]]:
    """By hook id, the entries that run one of our hooks, from whatever URL, fork or path."""
    ours = set(built_in_ids())
    listed = config.hooks if config else []
    found: dict[str, list[ConfiguredHook]] = {}
    for entry in listed:
        if entry.repo == "local":
            hook_id = run_by(str(entry.keys.get("entry")))
        else:
            beside = [other.id for other in listed if other.repo == entry.repo]
            hook_id = entry.id if is_our_repo(entry.repo, beside) else ""
        if hook_id in ours:
            found.setdefault(hook_id, []).append(entry)
    return found


class RunnerFilter:
    """Selects files as pre-commit would: the manifest's filter under the user's own."""

    def __init__(self, config: Config | None) -> None:
        self._config = config
        self._entries = our_entries(config)

    def __call__(self, hook: Hook, tree: Tree, paths: Iterable[str]) -> list[str]:
        allowed = [path for path in paths if not self._config or self._config.selects(path)]
        if hook.takes == REPOSITORY and not hook.files:
            return allowed
        selected: set[str] = set()
        for entry in self._entries.get(hook.id) or [ConfiguredHook("", hook.id, 1, Table())]:
            keys = entry.keys
            selected.update(
                matching(
                    tree,
                    (path for path in allowed if all(passes(f, path) for f in entry.filters)),
                    files="" if "files" in keys else hook.files,
                    types=keys.get("types") or (),
                    types_or=keys.get("types_or", hook.types_or) or (),
                    exclude_types=keys.get("exclude_types") or (),
                )
            )
        return [path for path in allowed if path in selected]
