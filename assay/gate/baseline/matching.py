"""Tells which of today's findings the baseline holds, though lines have shifted and files moved."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import chain, groupby, islice
from typing import NamedTuple

from assay.errors import Unreadable
from assay.gate.baseline.file import Baseline, Recorded
from assay.gate.baseline.moves import Moves, added_lines
from assay.gate.model import Finding
from assay.repo.worktree import WorkTree

_LAYOUT = re.compile(r"""[\s"',;]+""")  # what a formatter may change
_NUMBER = re.compile(r"\b\d+\b")  # counts and line numbers


class Matches(NamedTuple):
    """Each entry in `held` has the path that its file has now."""

    new: list[Finding]
    held: list[Recorded]
    stale: list[Recorded]


def entries_for(tree: WorkTree, hook_id: str, findings: Iterable[Finding]) -> Iterator[Recorded]:
    """An entry for each of these sorted findings."""
    for path, group in groupby(findings, lambda finding: finding.path):
        of_file = list(group)
        lines = _lines(tree, path, {finding.line for finding in of_file if not finding.subject})
        for found in of_file:
            about = found.subject or _LAYOUT.sub("", lines.get(found.line, ""))
            wording = _NUMBER.sub("", found.message.replace(path, ""))
            yield Recorded(path, hook_id, found.rule, _digest(about, 14), _digest(wording, 4))


def match(tree: WorkTree, hook_id: str, findings: Sequence[Finding], baseline: Baseline) -> Matches:
    """Each entry holds one finding at most, so a second copy of a fault is new."""
    waiting: dict[tuple[str, str], dict[str, list[Recorded]]] = defaultdict(dict)
    left = Counter(entry for entry in baseline.entries if entry.hook == hook_id)
    for entry in left:
        for digest in (entry.fault, entry.wording):
            waiting[entry.rule, digest].setdefault(entry.path, []).append(entry)
    if not left:
        return Matches(list(findings), [], [])
    todays = dict(zip(findings, entries_for(tree, hook_id, findings), strict=True))
    unmatched, held, moves = _oldest_first(tree, todays, baseline.entries), [], Moves(tree)

    def candidates(today: Recorded, has_moved: bool, digest: str) -> Iterator[Recorded]:
        by_path = waiting[today.rule, digest]
        paths = moves.sources_of(today.path, by_path) if has_moved else [today.path]
        return (entry for path in paths for entry in by_path.get(path, ()) if left[entry])

    alike: Iterator[Recorded]
    for has_moved, is_loose in ((False, False), (False, True), (True, False), (True, True)):
        for finding, today in list(unmatched.items()):
            near = partial(candidates, today, has_moved)
            if not is_loose:
                alike = (e for e in near(today.fault) if e.wording == today.wording)
            elif finding.subject or (finding.line, finding.column) != (1, 1):
                alike = near(today.fault)
            else:  # it may be about the whole file, and then only its message tells it from another
                reworded = (e for e in near(today.fault) if baseline.is_of_another_release(e))
                alike = chain(near(today.wording), reworded)
            if found := next(alike, None):
                left[found] -= 1
                held.append(found._replace(path=today.path))
                del unmatched[finding]
    return Matches(sorted(unmatched, key=Finding.key), held, list(left.elements()))


def _oldest_first(
    tree: WorkTree, todays: dict[Finding, Recorded], recorded: Iterable[Recorded]
) -> dict[Finding, Recorded]:
    """Of a fault's copies, that on a line which the change adds is the one to be reported."""
    copies = Counter(entry[:4] for entry in todays.values())
    held = Counter(entry[:4] for entry in recorded)
    paths = {fault[0] for fault, number in copies.items() if 0 < held[fault] < number}
    changed = (path for path in paths if path in tree.change().written)
    added = {(path, line) for path in changed for line in added_lines(tree, path)}
    return {f: todays[f] for f in sorted(todays, key=lambda f: (f.path, f.line) in added)}


def _lines(tree: WorkTree, path: str, numbers: set[int]) -> dict[int, str]:
    with suppress(Unreadable):  # a finding may be about a folder, or a file that is gone
        if numbers and not (file := tree.open(path)).skipped:
            lines = enumerate(islice(file.lines(), max(numbers)), 1)
            return {number: line for number, line in lines if number in numbers}
    return {}


def _digest(text: str, digits: int) -> str:
    number = int.from_bytes(sha256(text.encode(errors="surrogatepass")).digest())
    return f"{number % 10**digits:0{digits}}"
