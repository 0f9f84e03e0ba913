"""Runs one check on specimens, and finds those that it rejects in as few runs as it can."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from time import monotonic

from assay.cli.learning.specimens import Pair, Specimen
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.damage import damaged
from assay.detectors.audit_hooks.sampling import FAILS, PASSES, SKIPPED, Reaction
from assay.formats.output import has_crashed, without_escapes
from assay.gate.control import POSITIVE, Control
from assay.repo.history import with_folders
from assay.repo.tree import Tree

MOST_RUNS = 70


class OutOfRuns(Exception):
    """The runs that one source of samples may take are spent."""


class Examiner:
    """It gives up when the runs that were granted are spent. None are, once `seconds` are."""

    def __init__(self, try_sample: Callable[[Control], Reaction], seconds: float) -> None:
        self.most_files = 1  # in one run
        self.tidied: Callable[[Pair], Pair] = lambda pair: pair  # before it is tried alone
        self.companions: Callable[[Specimen], list[Specimen]] = lambda _: []
        self.runs = 0
        self._has_tried_company = False
        self._try_sample = try_sample
        self._surround: Callable[[Control], Control] = lambda control: control
        self._answers: dict[tuple[Specimen, ...], Reaction] = {}
        self._limit = 0
        self._seconds = seconds
        self._deadline = 0.0

    def begin(self, runs: int) -> None:
        """Grant a source of samples its runs."""
        # The clock starts after the first run, which may have had to install the check.
        self._deadline = self._deadline or monotonic() + self._seconds
        self._limit = min(self.runs + runs, MOST_RUNS) if monotonic() < self._deadline else 0

    @property
    def is_out_of_time(self) -> bool:
        return monotonic() > self._deadline > 0

    def grant(self, runs: int) -> None:
        """These are always granted, lest a sample that was found be lost."""
        self._limit = max(self._limit, self.runs + runs)

    def empty(self, paths: Sequence[str], tree: Tree) -> None:
        """From now on, these files are empty before a specimen is planted."""

        def surround(control: Control) -> Control:
            sample = damaged(control, tree).files
            return control.replace(files=dict.fromkeys(paths, ""), staged=sample, damage={})

        self._surround, self._answers = surround, {}

    def answer(self, *specimens: Specimen) -> Reaction:
        """Several files are given in one run."""
        if specimens not in self._answers:
            if self.runs >= self._limit:
                raise OutOfRuns
            keys = specimens[0].keys()
            for other in specimens[1:]:
                keys.setdefault(other.form, {}).update(other.keys()[other.form])
            self.runs += 1
            control = self._surround(Control("specimen", POSITIVE, **keys))
            self._answers[specimens] = self._try_sample(control)
        return self._answers[specimens]

    def passes(self, *specimens: Specimen) -> bool:
        return self.answer(*specimens).state in (PASSES, SKIPPED)

    def rejects(self, pair: Pair, *company: Specimen) -> bool:
        """A crash is no sign that it has seen anything, unless a parser's is all that it does."""
        answer = self.answer(pair.bad, *company)
        is_parsers = pair.snippet.is_broken and WORDS.pattern("parse-errors", re.M).search(
            answer.output
        )
        return answer.state == FAILS and bool(is_parsers or not _has_broken_down(answer.output))

    def first_passing(self, specimens: Iterable[Specimen]) -> Specimen | None:
        self.grant(3)
        return next(filter(self.passes, islice(dict.fromkeys(specimens), 3)), None)

    def rejected(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """Those whose bad specimen the check rejects when it is given alone."""
        for group in _groups(pairs, self.most_files):
            if group[1:] and not self.passes(*(pair.bad for pair in group)):
                is_in_time = self.runs < MOST_RUNS and not self.is_out_of_time
                self.grant(len(group).bit_length() + 2 if is_in_time else 0)
            yield from (
                self._search(group) if group[1:] else filter(self.rejects, map(self.tidied, group))
            )

    def _confirmed(self, suspects: Iterable[Pair]) -> Iterator[Pair]:
        """One that is seen only in company is kept too: `sh -c` loses the first of its files."""
        for pair in map(self.tidied, suspects):
            if self.rejects(pair):
                yield pair
            elif self.passes(pair.bad) and not self._has_tried_company:
                self._has_tried_company = True
                self.grant(3)
                for good in self.companions(pair.bad):
                    # With no failing exit, it may only take the second name for its output.
                    is_seen = self.rejects(pair, good) and self.answer(pair.bad, good).code
                    if is_seen and self.passes(*self.companions(pair.bad)):
                        miss = "it rejects a file beside another, and passes it alone"
                        yield pair._replace(snippet=pair.snippet._replace(miss=miss))
                        break

    def _search(self, pairs: Sequence[Pair], *, is_sure: bool = False) -> Iterator[Pair]:
        """What the check prints points to the files at fault. Failing that, they are halved."""
        if len(pairs) <= 1:
            yield from self._confirmed(pairs)
            return
        specimens = [pair.bad for pair in pairs]
        if not is_sure and self.passes(*specimens):
            return
        said = "" if is_sure else without_escapes(self.answer(*specimens).output)
        named = [pair for pair in pairs if _names(said, pair.bad.path)]
        if len(named) == len(pairs):  # some list all that they read
            named.sort(key=lambda pair: -said.count(pair.bad.path))
        yield from self._confirmed(named[: 1 if _has_broken_down(said) else 2])
        if 0 < len(named) < len(pairs) and _has_broken_down(said):
            yield from self._search([pair for pair in pairs if pair not in named])
            return
        first, second = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
        yield from self._search(first)
        yield from self._search(second, is_sure=self.passes(*(pair.bad for pair in first)))


def _has_broken_down(output: str) -> bool:
    """Some checks give their verdict by an `assert`, a `raise` or a `throw` of their own."""
    return has_crashed(output) and not WORDS.pattern("own-exception", re.M).search(output)


def _groups(pairs: Iterable[Pair], most: int) -> Iterator[list[Pair]]:
    """Files with different paths go together. A message, an event or a large file goes alone."""
    waiting = list({pair.bad: pair for pair in reversed(list(pairs))}.values())[::-1]
    while waiting:
        group: list[Pair] = []
        later = []
        taken: set[str] = set()
        folders: set[str] = set()
        for pair in waiting:
            path, is_alone = pair.bad.path, pair.bad.size or pair.bad.branch or not pair.bad.path
            above = with_folders({path}) - {path}
            # One name cannot be both a file and a folder.
            clashes = is_alone or path in taken or path in folders or not taken.isdisjoint(above)
            if group and (clashes or len(group) >= most or not taken):
                later.append(pair)
            else:
                group.append(pair)
                taken |= set() if is_alone else {path}
                folders |= above
        yield group
        waiting = later


def _names(said: str, path: str) -> bool:
    """A check may print a path from another folder, so a name that is ours alone is enough."""
    ours = re.search(r"sample\d+", path)
    name = rf"{ours[0]}(?!\d)" if ours else rf"(?<![\w-]){re.escape(path)}(?!\w)"
    return bool(re.search(name, said))


def cited_lines(answer: Reaction, path: str) -> list[int]:
    """The lines of a file that the check's output points to."""
    said = without_escapes(answer.output)
    name = re.escape(path.rpartition("/")[2])
    numbers = re.findall(
        rf"""(?im){name}["']?(?:[:(]|,? line )(\d{{1,6}})|^\s*(?:line )?(\d{{1,6}}):""", said
    )
    return list(dict.fromkeys(int(one or other) for one, other in numbers))
