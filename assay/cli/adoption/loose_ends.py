"""Suppressions and baseline entries that silence nothing, where no hook's own scan can tell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from assay.cli.adoption.fit import Fit
from assay.detectors import all_hooks
from assay.errors import Unreadable
from assay.gate.baseline import stale_note
from assay.gate.baseline.file import read_baseline
from assay.gate.model import FILES
from assay.gate.suppression import idle_note, unquoted_suppressions
from assay.repo.worktree import WorkTree


def loose_ends(tree: WorkTree, fits: Mapping[str, Fit], *, baseline: bool) -> Iterator[str]:
    """Those of a hook that does not apply, or that is never given their file."""
    owners = {rule.id: fits[hook.id] for hook in all_hooks() for rule in hook.rules}
    for path in fits["conflict-markers"].offered or ():  # which is given every file that any is
        for line, rule_id in sorted(unquoted_suppressions(tree, path)):
            fit = owners.get(rule_id)
            if fit and (fit.why_not or (fit.takes == FILES and path not in (fit.offered or ()))):
                yield idle_note(path, line, rule_id)
    with suppress(Unreadable):  # which each hook has said
        recorded = read_baseline(tree) if baseline else None
        hooks = [entry.hook for entry in recorded.entries] if recorded else []
        if stale := sum(bool(fits[hook].why_not) for hook in hooks if hook in fits):
            yield stale_note(stale)
