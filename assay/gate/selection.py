"""Which files a run is about."""

from __future__ import annotations

import os

from assay.errors import Blind
from assay.gate.accounts import check_listing, check_nothing_is_staged
from assay.gate.model import FILES, MESSAGE, REPOSITORY
from assay.repo import index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from assay.gate.model import Hook
    from assay.gate.scan import Scan
    from assay.repo.tree import Tree

    Filter = Callable[[Hook, Tree, Iterable[str]], list[str]]

NAMED, STAGED, ALL_FILES = "named", "staged", "all files"


def from_root(names: Sequence[str], folder: str, root: str) -> list[str]:
    """Names as typed in `folder`, as paths from the root, once each."""
    joined = "/".join(("", *names, ""))
    if (
        folder == root
        and os.sep == "/"
        and not any(map(joined.__contains__, ("//", "/./", "/../")))
    ):
        return list(dict.fromkeys(names))  # as a runner passes them, perhaps by the thousand
    paths = (
        _relative(os.path.join(folder, name), root)
        if folder != root or os.path.isabs(name) or name.startswith(os.pardir)
        else os.path.normpath(name)
        for name in names
    )
    return list(dict.fromkeys(path.replace(os.sep, "/") for path in paths))


def _relative(location: str, root: str) -> str:
    """A name may reach the repository through a symlinked folder, as /tmp is on macOS."""
    path = os.path.relpath(location, root)
    if path.partition(os.sep)[0] != os.pardir:
        return path
    folder, name = os.path.split(location)
    return os.path.relpath(os.path.join(os.path.realpath(folder), name), root)


def manifest_selects(hook: Hook, tree: Tree, paths: Iterable[str]) -> list[str]:
    """Those of these paths that a runner would pass to the hook."""
    if hook.takes in (REPOSITORY, MESSAGE) or not (hook.files or hook.types_or):
        return list(paths)
    from assay.formats.filetypes import matching

    return matching(tree, paths, files=hook.files, types_or=hook.types_or)


def select(scan: Scan, mode: str, named: Sequence[str], offers: Filter, root: str) -> list[str]:
    """The files to check. The known-bad input is selected with them, and has to come through."""
    hook, tree = scan.hook, scan.tree
    assert scan.known_bad
    bad = scan.known_bad.path
    if hook.takes != FILES or mode != NAMED:
        check_listing(tree, root)
    if hook.takes == MESSAGE:
        if len(named) != 1:
            remedy = "run it at the commit-msg stage, or name the one file that holds the message"
            raise Blind("has-input", "no commit message was given", remedy)
        return [*named, bad]
    if hook.takes == REPOSITORY:
        offered = [*_tracked(tree), bad]
    elif mode == ALL_FILES:
        offered = _offered(scan, offers, _tracked(tree), bad)
        if offered == [bad] and hook.takes == FILES:
            raise _nothing_selected(hook)
    elif mode == STAGED and tree.change():
        offered = _offered(scan, offers, sorted(tree.change().written), bad)
        scan.leave_out("unselected", len(tree.change().written) - len(offered) + 1)
        scan.leave_out("deleted", len(tree.change().deleted) if hook.takes == FILES else 0)
    else:
        offered = [*named, bad]
        if mode == STAGED:
            check_nothing_is_staged(root)
        if not named and hook.takes == FILES and not _is_an_empty_commit(tree):
            cause = "nothing is staged" if mode == STAGED else "no file was named"
            remedy = "name files, stage a change, or use --all-files"
            raise Blind("has-input", f"there is nothing to read: {cause}", remedy)
    return scan.without_excluded(offered)


def _offered(scan: Scan, offers: Filter, paths: Sequence[str], bad: str) -> list[str]:
    """A filter that someone else wrote may have good reason to drop our known-bad input."""
    import re

    hook = scan.hook
    if offers is manifest_selects and not hook.controls and re.search(hook.files, bad):
        return offers(hook, scan.tree, [*paths, bad])
    return [*offers(hook, scan.tree, paths), bad]


def is_an_empty_first_commit(hook: Hook, tree: Tree, root: str) -> bool:
    """Then nothing can be missed, and no filter or setting has a file to be tried on."""
    if hook.takes == MESSAGE or "GIT_INDEX_FILE" not in os.environ or index.entry_count(root):
        return False
    return not tree.tracked() and not tree.change()


def _is_an_empty_commit(tree: Tree) -> bool:
    """Git names the index to the hooks of a commit."""
    return "GIT_INDEX_FILE" in os.environ and not tree.change()


def _nothing_selected(hook: Hook) -> Blind:
    if hook.files:
        shown = hook.files if hook.controls else f"see docs/hooks/{hook.id}.md"
        cause = f"no tracked file passes this hook's `files` filter ({shown})"
    elif hook.types_or:
        cause = f"no tracked file is of a type that this hook reads ({', '.join(hook.types_or)})"
    else:
        cause = "no tracked file passes the filters in the pre-commit config"
    return Blind("has-input", cause, "name the files to check, or remove the hook")


def _tracked(tree: Tree) -> list[str]:
    if not tree.tracked() and not tree.change():
        raise Blind("has-input", "git lists no tracked file", "add files with `git add`")
    return list(tree.tracked())


def check_exclude(scan: Scan, named: Sequence[str]) -> None:
    """Fail if `exclude` leaves the hook nothing. One named file that survives is proof enough."""
    hook, tree = scan.hook, scan.tree
    reads_named = hook.takes not in (REPOSITORY, MESSAGE)
    if reads_named and any(path not in scan.excluded for path in named):
        return
    # A named file outside the manifest's filter means that the user has set a filter of their own.
    has_own_filter = len(manifest_selects(hook, tree, named)) < len(named)
    candidates = [] if has_own_filter else manifest_selects(hook, tree, tree.tracked())
    # The file that holds the `exclude` is not what the hook was installed to read.
    scan.require_some([path for path in candidates or tree.tracked() if path != "assay.toml"])
