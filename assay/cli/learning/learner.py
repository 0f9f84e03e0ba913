"""Learns the controls of one check, from each source of samples in turn."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

from assay.cli.learning import fixtures, history, patterns
from assay.cli.learning.clues import Clue
from assay.cli.learning.clues.programs import SYNTAX
from assay.cli.learning.examiner import Examiner, OutOfRuns, cited_lines
from assay.cli.learning.forms import USUAL_MESSAGE, AsEvents, AsFiles, AsMessages
from assay.cli.learning.pupil import Pupil
from assay.cli.learning.secrets import may_hold_a_secret
from assay.cli.learning.sites import plain_text
from assay.cli.learning.specimens import (
    FILE,
    HISTORY,
    MESSAGE,
    PATTERNS,
    Lesson,
    Pair,
    Snippet,
    Specimen,
)
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.sampling import PASSES
from assay.formats.output import plain_lines

ENOUGH_RUNS = 8  # after which one lesson will do
RUNS_OF_A_SOURCE = 10
MOST_SNIPPETS = 60
MOST_OLD_FILES = 40
LONGEST_SAMPLE = 60  # lines


class CannotLearn(Exception):
    """Why a check has taught us nothing."""


class Learner:
    def __init__(self, pupil: Pupil, examiner: Examiner) -> None:
        self._pupil = pupil
        self._examiner = examiner
        self._form = pupil.form
        self._made = patterns.from_patterns(pupil.clues)[:MOST_SNIPPETS]
        self._has_passed_its_patterns = False

    def lessons(self) -> list[Lesson]:
        """Raises `CannotLearn`."""
        self._examiner.grant(2 * RUNS_OF_A_SOURCE)
        found = list(self._from_what_it_requires())
        if found and not isinstance(self._form, AsMessages):
            return found
        best = [self._from_history, self._from_tests, self._from_patterns]
        rest = [self._from_strings, self._from_shapes, self._from_its_inputs, self._from_a_miss]
        for source in (*best, *rest):
            if found and (source not in best or self._examiner.runs > ENOUGH_RUNS):
                break
            self._examiner.begin(RUNS_OF_A_SOURCE)
            with suppress(OutOfRuns):
                known = {lesson.bad for lesson in found}
                found += (each for each in islice(source(), 1) if each.bad not in known)
        if not found and self._examiner.is_out_of_time:
            raise CannotLearn("its time ran out; give a longer --timeout")
        if not found:
            raise CannotLearn("it rejected none of the samples that were tried")
        return found

    def _from_what_it_requires(self) -> Iterator[Lesson]:
        """A check that rejects the plainest input wants something to be there."""
        examiner, plain = self._examiner, self._form.plain()
        if not plain:
            is_files = isinstance(self._form, AsFiles)
            lack = "its filter lets no tracked text file through"
            raise CannotLearn(lack if is_files else "we know no event of the tools that it is for")
        if examiner.passes(*plain):
            return
        calm = examiner.first_passing(self._as_things_stand())
        if calm is None:
            said = plain_lines(examiner.answer(*plain).output)[-1:]
            raise CannotLearn(": ".join(["it fails with no fault in its input", *said]))
        why = f"it lacks what the check requires; {patterns.WIRING}"
        pairs = (Pair(Snippet(PATTERNS, why, each.text), each) for each in plain)
        for pair in islice(examiner.rejected(pairs), 1):
            good: Specimen | None = calm
            if pair.bad.form == FILE:
                wanted = "".join(f"{snippet.bad}\n" for snippet in self._made[:10])
                good = examiner.first_passing([pair.bad._replace(text=wanted)] if wanted else [])
            yield Lesson(PATTERNS, why, pair.bad, good)
        if isinstance(self._form, AsMessages):
            self._form.start = calm.text

    def _as_things_stand(self) -> Iterator[Specimen]:
        """Input of the sort that the check passes every day."""
        if isinstance(self._form, AsFiles):
            for path in self._form.neighbours[:2]:
                yield Specimen(FILE, self._pupil.project.text(path), path)
        elif isinstance(self._form, AsMessages):
            made = "".join(f"{snippet.bad}\n" for snippet in self._made[:3])
            texts = [USUAL_MESSAGE, f"{made.partition(chr(10))[0]} correct the notes\n\n{made}"]
            texts.append(f"{USUAL_MESSAGE}\n{made}")
            yield from (Specimen(MESSAGE, text) for text in texts)

    def _taught(self, pairs: Iterable[Pair]) -> Iterator[Lesson]:
        """A pair teaches if its bad specimen is rejected, and one of its good ones is not."""
        examiner = self._examiner
        for pair in examiner.rejected(pairs):
            examiner.grant(1)
            tidy = self._form.renamed(pair) if isinstance(self._form, AsFiles) else pair
            pair = tidy if examiner.rejects(tidy.bad) else pair
            if (good := examiner.first_passing(pair.good)) or not pair.good:
                yield Lesson(pair.snippet.source, pair.snippet.why, pair.bad, good)

    def _from_history(self) -> Iterator[Lesson]:
        pupil, form = self._pupil, self._form
        if not isinstance(form, AsFiles) or pupil.is_about_secrets:
            return  # what such a check once reported is a secret still
        selected, own = pupil.sites.is_selected, [pupil.config, *pupil.scripts]
        by_path: dict[str, history.Mend] = {}
        for mend in history.mends(
            pupil.tree, pupil.id, own, form.neighbours, selected, pupil.clues
        ):
            if len(by_path) < MOST_OLD_FILES and not may_hold_a_secret(mend.path, ""):
                by_path.setdefault(mend.path, mend)
        olds = (Specimen(FILE, mend.before(pupil.tree), path) for path, mend in by_path.items())
        pairs = (Pair(Snippet(HISTORY, "", old.text), old) for old in olds if old.text)
        for pair in self._examiner.rejected(pairs):
            old, mend = pair.bad, by_path[pair.bad.path]
            cited = cited_lines(self._examiner.answer(old), old.path)
            cuts = [*history.cuts(mend, old.text, cited)]
            short = (
                Snippet(HISTORY, mend.why, *cut)
                for cut in cuts
                if cut[0].count("\n") <= LONGEST_SAMPLE
            )
            yield from self._taught(each for cut in short for each in form.beside(old.path, cut))

    def _from_tests(self) -> Iterator[Lesson]:
        found = islice(fixtures.from_tests(self._pupil.project, self._pupil.scripts), MOST_SNIPPETS)
        if isinstance(self._form, AsFiles):
            pairs = (pair for suffix, each in found for pair in self._form.pairs([each], suffix))
            return self._taught(pairs)
        return self._taught(islice(self._form.pairs(each for _, each in found), 5))

    def _from_patterns(self) -> Iterator[Lesson]:
        pairs = list(self._form.pairs(self._made))
        if isinstance(self._form, AsFiles):
            pairs += self._form.by_name(self._made)
        yield from self._taught(pairs[: None if isinstance(self._form, AsFiles) else 7])
        self._has_passed_its_patterns = True
        if isinstance(self._form, AsFiles):  # a third pattern may excuse the two that offend
            twos = combinations(self._made[:8], 2)
            both = (one._replace(bad=f"{one.bad}\n{other.bad}") for one, other in twos)
            yield from self._taught(self._form.pairs(both))
        yield from self._together(self._made)

    def _from_strings(self) -> Iterator[Lesson]:
        snippets = list(islice(patterns.from_strings(self._pupil.clues), MOST_SNIPPETS))
        pairs = list(self._form.pairs(snippets))
        if isinstance(self._form, AsFiles):
            uses = (
                use for snippet in (*self._made, *snippets) for use in patterns.as_python(snippet)
            )
            has_python = any(path.endswith(".py") for path in self._form.neighbours)
            pairs += self._form.pairs(uses if has_python else (), ".py")
            pairs += self._form.by_name(snippets)
        yield from self._taught(pairs[: None if isinstance(self._form, AsFiles) else 7])
        yield from self._together(snippets)

    def _together(self, snippets: Sequence[Snippet]) -> Iterator[Lesson]:
        """A check may want two things at once, or be one that takes a single input in a run."""

        def joined(some: Sequence[Snippet]) -> list[Pair]:
            joint = "; " if isinstance(self._form, AsEvents) else "\n"
            whole = some[0]._replace(bad=joint.join(each.bad for each in some), good=None)
            pairs = list(self._form.pairs([whole if some[1:] else some[0]]))
            return pairs if isinstance(self._form, AsFiles) else pairs[:1]

        def is_rejected(some: Sequence[Snippet]) -> bool:
            return any(self._examiner.rejected(joined(some)))

        snippets = [each for each in snippets if not WORDS.pattern("destructive").search(each.bad)]
        if snippets[1:] and is_rejected(snippets):
            self._examiner.begin(RUNS_OF_A_SOURCE)
            yield from self._taught(joined(_fewest(snippets, is_rejected)))

    def _from_shapes(self) -> Iterator[Lesson]:
        """A check of sizes, or of where files stand, does not care what they say."""
        if isinstance(self._form, AsFiles):
            yield from self._taught(self._form.pairs(patterns.over_limits(self._pupil.code)))
            misplaced = Snippet(PATTERNS, f"its name or place is odd; {patterns.WIRING}", "")
            yield from self._taught(self._form.by_place(misplaced))

    def _from_its_inputs(self) -> Iterator[Lesson]:
        """A check that holds files to each other has no pattern, but it names them."""
        for path in self._pupil.sites.named[:5] if isinstance(self._form, AsFiles) else ():
            why = f"{path}, which the check reads, is spoilt; {patterns.WIRING}"
            for text in _spoilt(path, self._pupil.project.text(path), self._pupil.clues):
                yield from self._taught(
                    [Pair(Snippet(PATTERNS, why, text), Specimen(FILE, text, path))]
                )

    def _from_a_miss(self) -> Iterator[Lesson]:
        """Text that matches the only thing that it searches for, and that it lets through."""
        sure = (each for each in self._made if each.is_sure and self._has_passed_its_patterns)
        for pair in islice(self._form.pairs(sure), 1):
            self._examiner.grant(1)
            pair = self._form.renamed(pair) if isinstance(self._form, AsFiles) else pair
            if (
                self._pupil.would_be_given(pair.bad)
                and self._examiner.answer(pair.bad).state == PASSES
            ):
                why = f"it matches the check's only pattern, and was passed; {pair.snippet.why}"
                good = self._examiner.first_passing(pair.good)
                yield Lesson(PATTERNS, why, pair.bad, good, is_missed=True)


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


def _spoilt(path: str, text: str, clues: Sequence[Clue]) -> Iterator[str]:
    """With nothing of its own left; and, if it is short, with other version numbers."""
    syntax = "".join(f"{clue.text}\n" for clue in clues if clue.kind == SYNTAX)
    yield syntax if syntax and path.endswith(".py") else plain_text(path)
    if text.count("\n") <= 2 * LONGEST_SAMPLE and not may_hold_a_secret(path, text):
        yield re.sub(r"(?<![\w.])\d+(?=\.\d)", "99", text)
