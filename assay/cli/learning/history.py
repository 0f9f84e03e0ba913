"""Samples from history: what a file held before a commit mended it."""

from __future__ import annotations

import ast
import os
import posixpath
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from assay.cli.learning.clues import Clue
from assay.cli.learning.secrets import may_hold_a_secret
from assay.errors import Unreadable
from assay.repo.git import GitFailed, git
from assay.repo.worktree import WorkTree

OWN_COMMITS = 8  # of those that added or changed the check, and of those that name it
LATER_COMMITS = 200
LARGEST_FILE = 200_000

_HUNK = re.compile(r"^@@ -(\d+).*\n((?:-.*\n)+)(?:\\.*\n)?((?:\+.*\n)*)", re.MULTILINE)
_DIFF = (
    "--format=%x00%H",
    "--patch",
    "--unified=0",
    "--diff-filter=MD",
    "--no-renames",
    "--no-merges",
)
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature", "--src-prefix=a/")


class Hunk(NamedTuple):
    line: int
    removed: str
    added: str


class Mend(NamedTuple):
    """A change to one file, which may have put right what the check reports."""

    commit: str
    path: str
    hunks: list[Hunk]
    changed_the_check: bool

    @property
    def why(self) -> str:
        how = "added or changed the check" if self.changed_the_check else "mended it"
        return f"from history: {self.path} before and after {self.commit[:10]}, which {how}"

    def before(self, tree: WorkTree) -> str:
        with suppress(Unreadable, GitFailed):
            file = tree.history.blob(f"{self.commit}^", self.path)
            return file.text(LARGEST_FILE) if file and not file.skipped else ""
        return ""


def mends(
    tree: WorkTree,
    name: str,
    own: Sequence[str],
    kinds: Sequence[str],
    is_selected: Callable[[str], bool],
    clues: Sequence[Clue],
) -> list[Mend]:
    """The likeliest first. `own` is the check's config and then its scripts."""
    config, *scripts = (f":(literal){path}" for path in own)
    paths = [f"*{posixpath.splitext(kind)[1] or posixpath.basename(kind)}" for kind in kinds]
    commits = _log(tree, "--format=%H", f"-S{name}", "--", config).split()[-2:]
    changes = _log(tree, "--format=%H", "--", *scripts).split() if scripts else []
    commits += [*changes[-1:], *changes[:OWN_COMMITS]]
    logs = [
        _log(tree, *_DIFF, *_PLAIN, "--no-walk", *commits, "--", *paths) if commits else "",
        _log(tree, *_DIFF, *_PLAIN, f"-{OWN_COMMITS}", "-F", f"--grep={name}", "--", *paths),
        _log(tree, *_DIFF, *_PLAIN, f"-{LATER_COMMITS}", "--", *paths),
    ]
    found: dict[tuple[str, str], Mend] = {}
    for mend in (mend for log in logs for mend in _parse(log, commits)):
        if mend.path not in own and is_selected(mend.path):
            found.setdefault((mend.commit, mend.path), mend)
    searches = [re.compile(clue.text, re.MULTILINE).search for clue in clues if clue.is_pattern][
        :20
    ]

    def is_telling(hunk: Hunk) -> bool:
        return any(
            search(hunk.removed[:2000]) and not search(hunk.added[:2000]) for search in searches
        )

    ranked = [
        m._replace(hunks=sorted(m.hunks, key=lambda h: not is_telling(h))) for m in found.values()
    ]
    return sorted(
        ranked, key=lambda mend: (not is_telling(mend.hunks[0]), not mend.changed_the_check)
    )


def recent_subjects(tree: WorkTree) -> list[str]:
    subjects = _log(tree, "-3", "--no-merges", "--format=%s").splitlines()
    return [subject for subject in subjects if not may_hold_a_secret("", subject)]


def _log(tree: WorkTree, *arguments: str) -> str:
    """Nothing, where there is no commit yet or a partial clone would have to fetch."""
    try:
        env = {**os.environ, "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        output = git(tree.root, "-c", "core.quotePath=false", "log", *arguments, env=env)
    except GitFailed:
        return ""
    return output.decode(errors="replace").replace("\r\n", "\n")


def _parse(log: str, own_commits: Sequence[str]) -> Iterator[Mend]:
    for entry in log.split("\0")[1:]:
        commit, *diffs = entry.split("\ndiff --git ")
        for diff in diffs:
            path = re.search(r"^--- a/(.*?)\t?$", diff, re.MULTILINE)
            hunks = [
                Hunk(int(line), *(re.sub(r"(?m)^.", "", side) for side in sides))
                for line, *sides in _HUNK.findall(f"{diff}\n")
            ]
            if path and hunks:
                yield Mend(commit.strip(), path[1], hunks, commit.strip() in own_commits)


def cuts(mend: Mend, text: str, cited: Sequence[int]) -> Iterator[tuple[str, str | None]]:
    """Small parts of the old file that may hold the fault, each with what took its place."""
    lines = text.splitlines(keepends=True)

    def is_cited(hunk: Hunk) -> bool:
        return any(0 <= number - hunk.line < hunk.removed.count("\n") for number in cited)

    hunks = sorted(mend.hunks, key=lambda hunk: not is_cited(hunk))[:6]
    parts: list[tuple[str, str | None]] = [(hunk.removed, hunk.added or None) for hunk in hunks]
    parts += [("".join(lines[number - 1 : number]), None) for number in cited[:3]]
    parts += [(line, None) for hunk in hunks[:2] for line in hunk.removed.splitlines(True)[:8]]
    places = [*cited[:2], *(hunk.line for hunk in hunks[:2])]
    if mend.path.endswith(".py"):
        parts += [(around, None) for number in places for around in _statements(text, number)]
    parts += [("".join(lines[max(number - 4, 0) : number + 3]), None) for number in places]
    parts += [(_paragraph(lines, number), None) for number in places] + [(text, None)]
    for bad, good in sorted(parts, key=lambda part: (part[0].count("\n") // 4, part[1] is None)):
        if bad.strip() and not may_hold_a_secret(mend.path, bad + (good or "")):
            yield textwrap.dedent(bad), good and textwrap.dedent(good)


def _paragraph(lines: Sequence[str], line: int) -> str:
    """From an empty line to an empty line that the margin's text follows, such as a function."""
    starts = [n for n in range(1, len(lines)) if not lines[n - 1].strip() and lines[n][:1].strip()]
    start = max((n for n in starts if n < line), default=0)
    return "".join(lines[start : min((n for n in starts if n >= line), default=len(lines))])


def _statements(code: str, line: int) -> Iterator[str]:
    """Each statement around a line, less its other parts, after the imports that it needs."""
    with suppress(SyntaxError, ValueError, RecursionError):
        tree = ast.parse(code)
        imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]

        def is_around(node: ast.stmt) -> bool:
            return node.lineno <= line <= (node.end_lineno or 0)

        around = [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and is_around(node)]
        for node in reversed(around):
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [*filter(is_around, body)] or [ast.Pass()]
            words = set(re.findall(r"\w+", text := ast.unparse(node)))
            needed = (i for i in imports if words & {a.asname or a.name for a in i.names})
            yield "".join(f"{ast.unparse(i)}\n" for i in needed if i is not node) + f"{text}\n"
