"""Which of our hooks have anything to do in a repository."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from assay.cli.adoption.fit import Fit
from assay.cli.adoption.listed import Listed
from assay.errors import Blind
from assay.gate.model import FILES, MESSAGE, REPOSITORY, Hook
from assay.gate.scan import Scan
from assay.gate.selection import manifest_selects
from assay.gate.settings import read_settings_file, settings_for
from assay.repo.tree import Tree


def fit_of(
    hook: Hook, tree: Tree, listed: Listed, untracked: Collection[str], is_quick: bool
) -> Fit:
    source, entries = read_settings_file(tree, hook.id), listed.entries.get(hook.id, [])
    is_set_up = bool(source.written_for(hook.id))
    missing = [setting.name for setting in hook.settings if setting.required]
    if missing and not is_set_up and not entries:
        return Fit(f"needs the setting {missing[0]}")
    scan, paths = Scan(hook, tree, settings_for(hook, source)), [*tree.tracked(), *untracked]
    takes_files = hook.takes not in (REPOSITORY, MESSAGE)
    offered = listed.offers(hook, tree, paths) if takes_files or hook.files else []
    waits_for_its_files = hook.takes == REPOSITORY and hook.files
    is_asked = not (is_quick and waits_for_its_files)
    why_not = _why_not(scan, offered if takes_files else paths) if is_asked else ""
    starved = ""
    if why_not and entries and takes_files:
        has_own_filter = not offered and any(entry.keys.get("files") for entry in entries)
        if has_own_filter or not _why_not(scan, manifest_selects(hook, tree, paths)):
            where = f"{entries[0].path}:{entries[0].line}"
            starved = f"{where}: the filters of this config leave {hook.id} no file of its kind"
    # A hook that someone set up must run even if its files have moved, so as to say so.
    if is_set_up or starved or (entries and (offered or not takes_files)):
        why_not = ""
    is_checked = not why_not and hook.takes != MESSAGE and listed.is_run_by_check(hook.id)
    return Fit(
        why_not,
        hook.takes,
        offered if takes_files or hook.files else None,
        is_listed=bool(entries) or is_checked,
        is_set_up=is_set_up,
        starved=starved,
        python=listed.python_for(hook.id) if hook.takes == FILES else "",
    )


def _why_not(scan: Scan, paths: Sequence[str]) -> str:
    scan.paths, hook = paths, scan.hook
    if not paths and hook.takes not in (REPOSITORY, MESSAGE):
        return "no file of its kind"
    try:
        return "" if hook.applies is None or hook.applies(scan) else "nothing for it to check"
    except Blind:
        return ""  # the hook itself will say what it cannot read
