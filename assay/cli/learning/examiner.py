"""Runs one check on specimens, and finds those that it rejects in as few runs as it can."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from time import monotonic

from assay.cli.learning.specimens import FILE, Pair, Specimen
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.sampling import FAILS, PASSES, SKIPPED, Reaction
from assay.formats.output import has_crashed, without_escapes
from assay.gate.control import POSITIVE, Control

MOST_RUNS = 40
MOST_FILES = 150  # in one run


class OutOfRuns(Exception):
    """The runs that one source of samples may take are spent."""


class Examiner:
    """It gives up when the runs that were granted are spent. None are, once `seconds` are."""

    def __init__(self, try_sample: Callable[[Control], Reaction], seconds: float) -> None:
        self._try_sample = try_sample
        self._answers: dict[tuple[Specimen, ...], Reaction] = {}
        self._limit = 0
        self._seconds = seconds
        self._deadline = 0.0

    def begin(self, runs: int) -> None:
        """Grant a source of samples its runs."""
        self._deadline = (
            self._deadline or monotonic() + self._seconds
        )  # after the first run's set-up
        self._limit = min(self.runs + runs, MOST_RUNS) if monotonic() < self._deadline else 0

    @property
    def is_out_of_time(self) -> bool:
        return monotonic() > self._deadline > 0

    def grant(self, runs: int) -> None:
        """These are always granted, lest a sample that was found be lost."""
        self._limit = max(self._limit, self.runs + runs)

    @property
    def runs(self) -> int:
        return len(self._answers)

    def answer(self, *specimens: Specimen) -> Reaction:
        """Several files are given in one run."""
        if specimens not in self._answers:
            if self.runs >= self._limit:
                raise OutOfRuns
            keys = specimens[0].keys()
            if specimens[1:]:
                keys[FILE] = {each.path: each.text for each in specimens}
            self._answers[specimens] = self._try_sample(Control("specimen", POSITIVE, **keys))
        return self._answers[specimens]

    def passes(self, *specimens: Specimen) -> bool:
        return self.answer(*specimens).state in (PASSES, SKIPPED)

    def rejects(self, specimen: Specimen) -> bool:
        """A crash is no sign that it has seen anything."""
        answer = self.answer(specimen)
        return answer.state == FAILS and not _has_broken_down(answer.output)

    def first_passing(self, specimens: Iterable[Specimen]) -> Specimen | None:
        self.grant(3)
        return next(filter(self.passes, islice(dict.fromkeys(specimens), 3)), None)

    def rejected(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """Those whose bad specimen the check rejects when it is given alone."""
        for group in _groups(pairs):
            yield from self._search(group)

    def _search(self, pairs: Sequence[Pair]) -> Iterator[Pair]:
        """What the check prints points to the files at fault. Failing that, they are halved."""
        if len(pairs) <= 1:
            yield from (pair for pair in pairs if self.rejects(pair.bad))
            return
        specimens = [pair.bad for pair in pairs]
        if self.passes(*specimens):
            return
        said = without_escapes(self.answer(*specimens).output)
        named = [pair for pair in pairs if _names(said, pair.bad.path)]
        named.sort(key=lambda pair: -said.count(pair.bad.path))  # some list all that they read
        if named and not _has_broken_down(said):
            yield from (pair for pair in named[:3] if self.rejects(pair.bad))
        if 0 < len(named) < len(pairs):
            yield from self._search([pair for pair in pairs if pair not in named])
        else:
            yield from self._search(pairs[: len(pairs) // 2])
            yield from self._search(pairs[len(pairs) // 2 :])


def _has_broken_down(output: str) -> bool:
    """Some checks give their verdict by an `assert`, a `raise` or a `throw` of their own."""
    return has_crashed(output) and not WORDS.pattern("own-exception", re.M).search(output)


def _groups(pairs: Iterable[Pair]) -> list[list[Pair]]:
    """Files with different paths go together. A message or an event goes alone."""
    groups: list[dict[str, Pair]] = []
    distinct: dict[Specimen, Pair] = {}
    for pair in pairs:
        distinct.setdefault(pair.bad, pair)
    for pair in distinct.values():
        free = (g for g in groups if len(g) < MOST_FILES and _has_room(g, pair.bad.path))
        free = (g for g in free if not next(iter(g.values())).bad.size)
        group = next(free, None) if pair.bad.form == FILE and not pair.bad.size else None
        if group is None:
            groups.append(group := {})
        group[pair.bad.path] = pair
    return [list(group.values()) for group in groups]


def _has_room(paths: Iterable[str], path: str) -> bool:
    """One name cannot be both a file and a folder."""
    return not any(f"{p}/".startswith(f"{path}/") or path.startswith(f"{p}/") for p in paths)


def _names(said: str, path: str) -> bool:
    """A check may print a path from another folder, so a name that is ours alone is enough."""
    ours = re.search(r"[^/]*sample\d+.*", path)
    return bool(re.search(rf"(?<![\w-]){re.escape(ours[0] if ours else path)}(?!\w)", said))


def cited_lines(answer: Reaction, path: str) -> list[int]:
    """The lines of a file that the check's output points to."""
    said = without_escapes(answer.output)
    name = re.escape(path.rpartition("/")[2])
    numbers = re.findall(
        rf"""(?im){name}["']?(?:[:(]|,? line )(\d{{1,6}})|^\s*(?:line )?(\d{{1,6}}):""", said
    )
    return list(dict.fromkeys(int(one or other) for one, other in numbers))
