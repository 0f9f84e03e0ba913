"""Which of our hooks have anything to do in a repository."""

from __future__ import annotations

from assay.checks.listing import RunnerFilter
from assay.errors import Blind
from assay.gate.model import MESSAGE, REPOSITORY, Hook
from assay.gate.scan import Scan
from assay.gate.settings import read_settings_file, settings_for
from assay.repo.tree import Tree


def why_not(hook: Hook, tree: Tree, offers: RunnerFilter) -> str:
    """Why this hook does not apply here, or an empty string if it does."""
    source = read_settings_file(tree, hook.id)
    # A hook that someone set up must run even if its files have moved, so as to say so.
    is_set_up = bool(source.written_for(hook.id))
    missing = [setting.name for setting in hook.settings if setting.required]
    if missing and not is_set_up:
        return f"needs the setting {missing[0]}"
    scan = Scan(hook, tree, settings_for(hook, source))
    if is_set_up:
        return ""
    scan.paths = offers(hook, tree, tree.tracked())
    if not scan.paths and hook.takes not in (REPOSITORY, MESSAGE):
        return "no file of its kind"
    try:
        return "" if hook.applies is None or hook.applies(scan) else "nothing for it to check"
    except Blind:
        return ""  # the hook itself will say what it cannot read
