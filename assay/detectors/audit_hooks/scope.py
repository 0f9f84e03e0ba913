"""Whether the folders that a check does not see are a gap, or were left out on purpose."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise, product

from assay.checks.filters import passes
from assay.checks.tool_settings import resolve
from assay.detectors.audit_hooks.edits import setting_at
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import tags_by_name
from assay.detectors.audit_hooks.words import WORDS
from assay.errors import Unreadable
from assay.repo.history import with_folders
from assay.repo.tree import Tree

_NAME = re.compile(r"\.?[\w-]+(?:\.[\w-]+)*")


def of_chosen_kinds(subject: Subject, reached: Sequence[str], hidden: Sequence[str]) -> list[str]:
    """Those files that the project's own filter would let through, were they in a seen folder."""
    hook, home = subject.hook, posixpath.dirname("".join(reached[:1]))
    written = hook._replace(filters=[each for each in hook.filters if each.key])
    moved = {path: posixpath.join(home, posixpath.basename(path)) for path in hidden}
    return [path for path in hidden if written.selects(moved[path], tags_by_name(path))]


def is_scope(subject: Subject, tree: Tree, reached: Sequence[str], hidden: Sequence[str]) -> bool:
    """Whether the project excludes each of these files' folders by name, and few files in all."""
    if len(hidden) > len(reached):
        return False
    named = _names_in(" ".join(_own_exclusions(subject, tree, hidden)))
    in_sight = with_folders({posixpath.dirname(path) for path in reached})
    # `tests/data` leaves out the data, and says nothing of other tests that are missed.
    for path in set(hidden) - tree.ignored(hidden):
        written = [
            f.exclude for f in subject.hook.filters if not passes(f._replace(include=()), path)
        ]
        names = named.union(*(_names_in(pattern) for patterns in written for pattern in patterns))
        outer = list(accumulate(path.split("/")[:-1], posixpath.join))
        own = [folder for folder in outer if folder not in in_sight] or outer[-1:]
        if not any(posixpath.basename(folder) in names for folder in own):
            return False
    return True


def _names_in(text: str) -> set[str]:
    """The whole names in a pattern, so that `.git` is not taken to name `.github`."""
    names = _NAME.findall(re.sub(r"\\(?=[.-])|\.[*+]", "", text.replace("\\b", " ")))
    return {*names, *(name.removesuffix("s") for name in names if f"{name}?" in text)}


def _own_exclusions(subject: Subject, tree: Tree, hidden: Sequence[str]) -> Iterator[str]:
    """The parts of the tool's command line and settings that leave files out."""
    leaves_out = WORDS.pattern("words-that-exclude", re.IGNORECASE)
    yield from (f"{a} {b}" for a, b in pairwise([*subject.call.words, ""]) if leaves_out.search(a))
    # A package in a larger repository may have settings of its own.
    folders = {subject.folder, *with_folders(map(posixpath.dirname, hidden))}
    # Many tools take their settings under a dozen names, which all begin with their own.
    own = re.compile(rf"\.?{re.escape(subject.tool.name)}(?:[.-]|rc|ignore)")
    alike = filter(own.match, map(posixpath.basename, tree.tracked()))
    for folder, name in product(folders, {*subject.tool.settings_files, *alike}):
        with suppress(Unreadable):
            file = tree.find(resolve(folder, name))
            lines = _own_part(subject.tool.name, name, file.text() if file else "").split("\n")
            for number, line in enumerate(lines):
                if name.endswith("ignore") or leaves_out.search(line.partition("#")[0]):
                    yield from lines[setting_at(lines, number)]


def _own_part(tool: str, name: str, text: str) -> str:
    """A file that tools share, such as pyproject.toml, less the tables of the others."""
    family = tool.partition("-")[0]
    tables = re.split(r"^(?=\[)", text, flags=re.MULTILINE)
    own = (t for t in tables if not t.startswith("[") or family in t.partition("]")[0])
    return text if family in name else "".join(own)


def folders_of(paths: Iterable[str], others: Iterable[str]) -> list[str]:
    """The fewest folders that hold these files and none of the others.

    `src/*` stands for the files in `src` itself, where a folder in it holds some of the others.
    """
    shared = with_folders({posixpath.dirname(path) for path in others})

    groups = defaultdict(set)
    for folder in set(map(posixpath.dirname, paths)):
        outer = accumulate(folder.split("/"), posixpath.join) if folder else ()
        groups[next((f"{f}/" for f in outer if f not in shared), f"{folder or '.'}/*")].add(folder)
    return sorted(
        name if name.endswith("*") else f"{posixpath.commonpath([*folders])}/"
        for name, folders in groups.items()
    )
