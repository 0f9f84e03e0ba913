"""The packages of a JavaScript workspace that a command picks."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from assay.checks.ci import strings_in, table
from assay.checks.reach.paths import join
from assay.checks.reach.search import Search
from assay.checks.tasks import Tasks
from assay.checks.tool_settings import upwards
from assay.formats.yaml import read_yaml


def packages_of(
    search: Search, root: str, selectors: Sequence[str], read: Callable[[str], Tasks]
) -> tuple[list[str], bool]:
    """The `package.json` of each, and whether it is surely these. `root` is the nearest one."""
    folder = posixpath.dirname(root)
    if selectors != ["*"]:  # pnpm looks for the workspace above the package that it is run in
        above = (join(each, "pnpm-workspace.yaml") for each in upwards(folder))
        folder = posixpath.dirname(next((p for p in above if p in search.paths.tracked), root))
        root = root and join(folder, "package.json")
    declared = search.project.read(join(folder, "pnpm-workspace.yaml"), read_yaml) or [None]
    globs = [*strings_in(table(declared[0]).get("packages")), *read(root).workspaces]
    globs = [join(folder, glob) for glob in globs if glob[:1] != "!"]
    others = (path for path in search.paths.by_name.get("package.json", ()) if path != root)
    globs += [glob.replace("**/", "") for glob in globs]  # which may be no folder at all
    members = [
        p for p in others if not globs or any(fnmatchcase(posixpath.dirname(p), g) for g in globs)
    ]
    # Dependencies, changes since a commit, and variables may pick any of them.
    if any(re.search(r"\.\.\.|[\[$]", selector) for selector in selectors):
        return members, False

    def is_picked(path: str, selector: str) -> bool:
        name, place = read(path).package, posixpath.dirname(path)
        pattern = join(folder, selector.strip("{}"))
        by_name = (name, name.rpartition("/")[2])
        by_place = fnmatchcase(place, pattern) or place.startswith(f"{pattern}/")
        return by_place or any(fnmatchcase(each, selector) for each in by_name)

    wanted = [selector for selector in selectors if selector[:1] != "!"] or ["*"]
    barred = [selector[1:] for selector in selectors if selector[:1] == "!"]
    members = [path for path in members if not any(is_picked(path, each) for each in barred)]
    return [path for path in members if any(is_picked(path, each) for each in wanted)], True
