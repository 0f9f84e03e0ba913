"""The sources of samples that serve only a check of files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations, islice

from assay.cli.learning import faults, history, patterns
from assay.cli.learning.examiner import Examiner, OutOfRuns, cited_lines
from assay.cli.learning.forms import AsEvents, AsFiles
from assay.cli.learning.learner import CannotLearn, Learner, Source
from assay.cli.learning.pupil import Pupil
from assay.cli.learning.secrets import may_hold_a_secret
from assay.cli.learning.specimens import (
    FILE,
    HISTORY,
    PATTERNS,
    WIRING,
    Lesson,
    Pair,
    Snippet,
    Specimen,
)
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.quoting import gist
from assay.detectors.audit_hooks.sampling import FAILS
from assay.formats.output import has_crashed

MOST_FILES = 300  # in one run
MOST_OLD_FILES = 40
LARGEST_TARGET = 300_000  # characters
LONGEST_SAMPLE = 100  # lines


def lessons_of(pupil: Pupil, examiner: Examiner) -> list[Lesson]:
    """A first run shows what the check reads, and so where to try it. Raises `CannotLearn`."""
    if lessons := list(islice(_from_a_failing_test(pupil, examiner), 1)):
        return lessons
    if not (plain := pupil.form.plain()):
        if isinstance(pupil.form, AsEvents):
            raise CannotLearn("we know no event of the tools that it is for")
        raise CannotLearn("its filter lets no tracked file through")
    examiner.grant(1)
    if (first := examiner.answer(*plain)).code is None:
        raise CannotLearn(f"it could not be run: {gist(first.output)}")
    pupil = Pupil(pupil.subject, pupil.tree, pupil.inventory, first.opened)
    if not isinstance(pupil.form, AsFiles):
        return Learner(pupil, examiner).lessons()
    examiner.most_files = 1 if pupil.subject.is_agents else MOST_FILES
    examiner.tidied = pupil.form.tidied
    if pupil.subject.hook.pass_filenames:
        examiner.companions = pupil.form.companions
    return FileLearner(pupil, examiner).lessons()


def _from_a_failing_test(pupil: Pupil, examiner: Examiner) -> Iterator[Lesson]:
    """A test runner rejects other faults only because it cannot load them."""
    if not pupil.runs_tests or not isinstance(pupil.form, AsFiles):
        return
    tests = filter(WORDS.pattern("test-files").search, pupil.sites.selected)
    for path in islice({posixpath.dirname(path): path for path in tests}.values(), 2):
        for snippet in faults.failing_tests(path):
            for pair in map(pupil.form.tidied, pupil.form.beside(path, snippet)):
                examiner.grant(2)
                if examiner.passes(pair.good[0]):
                    if (answer := examiner.answer(pair.bad)).state == FAILS:
                        yield Lesson(snippet, pair.bad, pair.good[0], answer.code)
                elif examiner.answer(pair.good[0]).code is None:
                    return  # it does not finish


class FileLearner(Learner):
    _form: AsFiles

    def _sources(self, *, is_exacting: bool) -> tuple[list[Source], list[Source]]:
        tests, made, strings = self._from_tests, self._from_patterns, self._from_strings
        limits, telling, damage = self._from_limits, self._from_telling_damage, self._from_damage
        guesses, last = [self._from_common_faults, self._from_places], self._from_broken_syntax
        if is_exacting:  # it would reject any new file, perhaps before it comes to its own rule
            return [telling], []
        # Damage says little of a check that searches, and most of one that holds files to others.
        if self._pupil.sites.is_fixed:
            return [], [telling, made, strings, limits, damage, tests, *guesses, last]
        rest = [self._from_branches, limits, strings, *guesses, telling, damage, last]
        return [self._from_history, tests, made], rest

    def lessons(self) -> list[Lesson]:
        """No tracked file is copied for a vacuum, as the audit takes one by itself."""
        tracked = self._pupil.project.tracked
        return [
            each._replace(good=None)
            if good and good.form == FILE and good.path in tracked
            else each
            for each in super().lessons()
            for good in [each.good]
        ]

    def _calm(self) -> Specimen | None:
        """Files that it fails on already are emptied, as they are in the audit."""
        if calm := super()._calm():
            return calm
        self._examiner.grant(1)
        said = self._examiner.answer(*self._form.plain()).output
        named = {word.removeprefix("./") for word in re.findall(r"[\w./-]+", said)}
        faulted = [path for path in self._pupil.sites.selected if path in named]
        if not faulted or self._pupil.subject.hook.pass_filenames or has_crashed(said):
            return None
        self._examiner.empty(faulted, self._pupil.tree)
        return self._examiner.first_passing(self._form.plain()[:1])

    def _from_history(self) -> Iterator[Lesson]:
        pupil, sites = self._pupil, self._pupil.sites
        if pupil.is_about_secrets:
            return  # what such a check once reported is a secret still
        own = [pupil.config, *pupil.scripts]
        by_path: dict[str, history.Mend] = {}
        for mend in history.mends(
            pupil.tree, pupil.id, own, sites.neighbours, sites.is_selected, pupil.clues
        ):
            is_usable = sites.beside(mend.path) and not may_hold_a_secret(mend.path, "")
            if len(by_path) < MOST_OLD_FILES and is_usable:
                by_path.setdefault(mend.path, mend)
        olds = (Specimen(FILE, mend.before(pupil.tree), path) for path, mend in by_path.items())
        pairs = [Pair(Snippet(HISTORY, ""), old) for old in olds if old.text]
        for pair in islice(self._examiner.rejected(pairs[: self._examiner.most_files]), 2):
            old, mend = pair.bad, by_path[pair.bad.path]
            cuts = history.cuts(mend, old.text, cited_lines(self._examiner.answer(old), old.path))
            short = (cut for cut in cuts if cut[0].count("\n") <= LONGEST_SAMPLE)
            snippets = (Snippet(HISTORY, mend.why, *cut) for cut in short)
            yield from self._taught(p for s in snippets for p in self._form.beside(old.path, s))

    def _from_patterns(self) -> Iterator[Lesson]:
        made = self._pupil.made
        # A third pattern may excuse the two that offend.
        twos = combinations(made[:7], 2)
        both = [a._replace(bad=f"{a.bad}\n{b.bad}", good=None, is_sure=False) for a, b in twos]
        form = self._form
        pairs = chain(form.by_name(made), form.pairs(made), form.pairs(both))
        yield from self._taught(islice(pairs, 2 * MOST_FILES))
        self._has_passed_its_patterns = True
        yield from self._together(made)

    def _from_strings(self) -> Iterator[Lesson]:
        strings, form = self._strings(), self._form
        uses = list(patterns.as_python([*self._pupil.made, *strings]))
        likeliest = [
            islice(each, MOST_FILES * 2 // 3)
            for each in (form.pairs(strings), form.pairs(uses), form.by_name(strings))
        ]
        if not self._pupil.sites.is_fixed:
            yield from self._taught(chain(*likeliest))
        yield from self._together(strings)

    def _from_limits(self) -> Iterator[Lesson]:
        snippets = list(patterns.over_limits(self._pupil.code))
        long = [each for each in snippets if not each.size]
        large = self._form.pairs([each for each in snippets if each.size])
        at_the_end = self._form.joined(long[:1]) if long else ()
        return self._taught(chain(self._form.pairs(long), at_the_end, islice(large, 2)))

    def _from_common_faults(self) -> Iterator[Lesson]:
        common = self._form.common()
        if self._pupil.sites.is_fixed:
            yield from self._together(common)
        yield from self._taught(islice(self._form.pairs(common), MOST_FILES))

    def _from_places(self) -> Iterator[Lesson]:
        return self._taught(
            self._form.by_place(Snippet(PATTERNS, f"its name or place is odd; {WIRING}"))
        )

    @cached_property
    def _targets(self) -> dict[str, str]:
        texts = {path: self._pupil.project.text(path) for path in self._pupil.sites.targets}
        return {path: text for path, text in texts.items() if 0 < len(text) < LARGEST_TARGET}

    def _from_telling_damage(self) -> Iterator[Lesson]:
        return self._from_rounds(faults.telling_damage(self._targets, self._pupil.clues))

    def _from_damage(self) -> Iterator[Lesson]:
        return self._from_rounds(
            faults.other_damage(self._targets, is_a_test=self._pupil.is_a_test)
        )

    def _from_rounds(self, rounds: Iterable[list[Pair]]) -> Iterator[Lesson]:
        for pairs in rounds:
            self._examiner.begin(2)
            with suppress(OutOfRuns):
                yield from self._taught(
                    map(self._form.in_place, pairs[: self._examiner.most_files])
                )

    def _from_broken_syntax(self) -> Iterator[Lesson]:
        """Any script may trip over such a file, so it is proof only of one that judges syntax."""
        pupil, hook = self._pupil, self._pupil.subject.hook
        if not pupil.scripts or WORDS.pattern("judges-syntax").search(f"{pupil.id} {hook.command}"):
            yield from self._taught(self._form.joined([faults.ILL_FORMED]))
