"""Learns the controls of one check, from each source of samples in turn."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from assay.cli.learning import faults, fixtures, patterns
from assay.cli.learning.examiner import Examiner, OutOfRuns
from assay.cli.learning.forms import AsEvents, AsMessages
from assay.cli.learning.pupil import MOST_SNIPPETS, Pupil
from assay.cli.learning.specimens import (
    PATTERNS,
    WIRING,
    Lesson,
    Pair,
    Snippet,
    Specimen,
)
from assay.cli.learning.words import FAULTS, WORDS
from assay.detectors.audit_hooks.sampling import PASSES
from assay.formats.output import plain_lines

ENOUGH_RUNS = 6  # after which one lesson will do
RUNS_OF_A_SOURCE = 10
MOST_SINGLES = 7  # from one source, for a check that takes one input in a run
GOOD_BRANCHES = ("feature/notes", "feat/1-notes")
LACKING = Snippet(PATTERNS, f"its name or its text lacks what the check requires; {WIRING}")

Source = Callable[[], Iterator[Lesson]]


class CannotLearn(Exception):
    """Why a check has taught us nothing."""


class Learner:
    """For a check of messages or of events. `FileLearner` adds what only files allow."""

    def __init__(self, pupil: Pupil, examiner: Examiner) -> None:
        self._pupil = pupil
        self._examiner = examiner
        self._form = pupil.form
        self._has_passed_its_patterns = False

    def _sources(self, *, is_exacting: bool) -> tuple[list[Source], list[Source]]:
        """Those that are each worth a control, and those to fall back on.

        A check `is_exacting` if it rejects the plainest input.
        """
        best: list[Source] = [self._from_tests, self._from_patterns]
        rest: list[Source] = [self._from_branches, self._from_common_faults, self._from_strings]
        return [] if is_exacting and isinstance(self._form, AsEvents) else best, rest

    def lessons(self) -> list[Lesson]:
        """Raises `CannotLearn`."""
        self._examiner.grant(2 * RUNS_OF_A_SOURCE)
        found = list(self._from_what_it_requires())
        best, rest = self._sources(is_exacting=bool(found))
        for source in (*best, *rest, self._from_a_miss):
            is_enough = source not in best or self._examiner.runs > ENOUGH_RUNS
            if found and (is_enough or found[0].snippet.miss):
                break
            self._examiner.begin(RUNS_OF_A_SOURCE)
            with suppress(OutOfRuns):
                known = {lesson.bad for lesson in found}
                found += (each for each in islice(source(), 1) if each.bad not in known)
        if not found and self._examiner.is_out_of_time:
            raise CannotLearn("its time ran out; give a longer --timeout")
        if not found:
            raise CannotLearn("it rejected none of the samples that were tried")
        return [each._replace(code=self._examiner.answer(each.bad).code) for each in found]

    def _from_what_it_requires(self) -> Iterator[Lesson]:
        """A check that rejects the plainest input wants something to be there."""
        examiner, form, plain = self._examiner, self._form, self._form.plain()
        if examiner.passes(*plain):
            return
        if (calm := self._calm()) is None:
            said = (
                line
                for line in plain_lines(examiner.answer(*plain).output)
                if re.search(r"\w", line)
            )
            raise CannotLearn(": ".join(["it fails with no fault in its input", *[*said][-1:]]))
        bad = [plain[0]._replace(branch=FAULTS.data["branches"][-1])] if calm.branch else plain
        examiner.grant(RUNS_OF_A_SOURCE)
        with suppress(OutOfRuns):
            for pair in islice(examiner.rejected(Pair(LACKING, b) for b in bad), 1):
                yield Lesson(LACKING, pair.bad, calm)
        if isinstance(form, AsMessages):
            form.start = calm.text

    def _calm(self) -> Specimen | None:
        """An input that it is run on, and passes."""
        branches = GOOD_BRANCHES if self._pupil.shows("reads-the-branch") else ()
        elsewhere = [self._form.plain()[0]._replace(branch=branch) for branch in branches]
        for specimen in [*self._form.everyday()[:1], *elsewhere, *self._form.everyday()[1:]]:
            self._examiner.grant(1)
            if self._examiner.answer(specimen).state == PASSES:
                return specimen
        return None

    def _taught(self, pairs: Iterable[Pair]) -> Iterator[Lesson]:
        """A pair teaches if its bad specimen is rejected, and one of its good ones is not."""
        examiner = self._examiner
        most = None if examiner.most_files > 1 else MOST_SINGLES
        for pair in examiner.rejected(islice(pairs, most)):
            plain = pair.good[-1]
            if good := examiner.first_passing(pair.good):
                yield Lesson(pair.snippet, pair.bad, good)
            elif plain.path == pair.bad.path != "" and examiner.rejects(Pair(LACKING, plain)):
                yield Lesson(LACKING, plain, self._calm())

    def _from_tests(self) -> Iterator[Lesson]:
        found = fixtures.from_tests(self._pupil.project, self._pupil.scripts)
        return self._taught(self._form.pairs(list(islice(found, MOST_SNIPPETS))))

    def _from_patterns(self) -> Iterator[Lesson]:
        yield from self._taught(self._form.pairs(self._pupil.made))
        self._has_passed_its_patterns = True
        yield from self._together(self._pupil.made)

    def _strings(self) -> list[Snippet]:
        snippets = patterns.from_strings(self._pupil.clues)
        is_tracked = self._pupil.project.tracked.__contains__  # such a path is what it excuses
        is_an_event = isinstance(self._form, AsEvents)
        kept = (each for each in snippets if is_an_event or not is_tracked(each.bad))
        return list(islice(kept, MOST_SNIPPETS))

    def _from_strings(self) -> Iterator[Lesson]:
        yield from self._taught(self._form.pairs(self._strings()))
        yield from self._together(self._strings())

    def _from_common_faults(self) -> Iterator[Lesson]:
        common = self._form.common()
        yield from self._taught(self._form.pairs(common))
        yield from self._together(common)

    def _from_branches(self) -> Iterator[Lesson]:
        if self._pupil.shows("reads-the-branch"):
            commit = [Snippet(PATTERNS, "", "git commit -m notes")]
            events = self._form.pairs(commit if isinstance(self._form, AsEvents) else [])
            yield from self._taught(
                Pair(faults.COMMON_FAULT, good._replace(branch=branch), [good])
                for branch in FAULTS.data["branches"]
                for good in [*(pair.bad for pair in events), *self._form.plain()][:1]
            )

    def _together(self, snippets: Sequence[Snippet]) -> Iterator[Lesson]:
        """A check may want two things at once, or read only files that are there already."""
        examiner = self._examiner
        snippets = [each for each in snippets if not WORDS.pattern("destructive").search(each.bad)]
        found = next(examiner.rejected(self._form.joined(snippets) if snippets else ()), None)
        if found is None:
            return

        def alike(some: Sequence[Snippet]) -> list[Pair]:
            pairs = map(examiner.tidied, self._form.joined(some))
            return [pair for pair in pairs if pair.bad.path == found.bad.path][:1]

        examiner.grant(2 * len(snippets).bit_length() + 1)
        fewest = _fewest(snippets, lambda some: any(examiner.rejected(alike(some))))
        yield from self._taught(alike(fewest))

    def _from_a_miss(self) -> Iterator[Lesson]:
        """Text that matches the only thing that it searches for, and that it lets through."""
        sure = [each for each in self._pupil.made if each.is_sure and self._has_passed_its_patterns]
        given = (pair for pair in self._form.pairs(sure) if self._pupil.would_be_given(pair.bad))
        for pair in map(self._examiner.tidied, islice(given, 1)):
            self._examiner.grant(1)
            if self._examiner.answer(pair.bad).state == PASSES:
                miss = "it passes text that its only pattern matches"
                good = self._examiner.first_passing(pair.good)
                yield Lesson(pair.snippet._replace(miss=miss), pair.bad, good)


def _fewest(
    snippets: Sequence[Snippet], is_rejected: Callable[[Sequence[Snippet]], bool]
) -> Sequence[Snippet]:
    """Halved for as long as one half is still rejected."""
    while snippets[1:]:
        halves = snippets[: len(snippets) // 2], snippets[len(snippets) // 2 :]
        if (half := next(filter(is_rejected, halves), None)) is None:
            break
        snippets = half
    return snippets
