"""Pattern rules: pygrep's search, on decoded text."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator

from assay.detectors.custom_rules.literals import Literals
from assay.detectors.custom_rules.watchdog import Watchdog
from assay.errors import Unreadable
from assay.gate.model import Finding
from assay.gate.suppression import suppressions
from assay.repo.text import EXCLUDE_IT, MEGABYTE, File, Passage
from assay.repo.tree import Tree
from assay.rules import UserRule

WHOLE_TEXT_LIMIT = 200 * MEGABYTE
_NAMES_ACCENTS = re.compile(r"[^\0-\x7f]|\\(?:[wWuUN]|x[89a-fA-F])")
_NAMES_CR = re.compile(r"\r|\\(?:r|x0[dD]|u000[dD]|015)")


class Pattern:
    def __init__(self, rule: UserRule, tree: Tree, *, exhaustive: bool = False) -> None:
        self.rule = rule
        self.tree = tree
        self.exhaustive = exhaustive
        self.literals = Literals(rule.pattern)
        self.minds_accents = bool(_NAMES_ACCENTS.search(rule.pattern.pattern))
        self.watchdog = Watchdog(rule)
        # A pattern that looks for CR has to be shown it. For any other, `$` should work on CRLF.
        self.keep_cr = bool(_NAMES_CR.search(rule.pattern.pattern))

    def check(self, file: File) -> Iterable[Finding]:
        rule = self.rule
        places: Iterable[tuple[int, int]] = ()
        if self.literals.could_be_in(file):
            if self.minds_accents and not (0 in file.head and rule.pattern.pattern.isascii()):
                file = file.as_saved()  # any text file may be in a code page
            places = self._in_whole_text(file) if rule.multiline else self._in_lines(file)
        elif not rule.negate:
            return ()
        # The matched text is never shown: it may be the secret that the rule is there to find.
        if not rule.negate:
            message = rule.message or f"matches {rule.pattern.pattern}"
            return [Finding(file.path, line, column, rule.id, message) for line, column in places]
        if any(places):
            return ()
        message = rule.message or f"nothing in this file matches {rule.pattern.pattern}"
        return [Finding(file.path, 1, 1, rule.id, message)]

    def _in_lines(self, file: File) -> Iterator[tuple[int, int]]:
        """As in pygrep, each line is searched alone, with its line break."""
        first_line, previous = 1, ""
        for text in _whole_lines(file.chunks(keep_cr=self.keep_cr)):
            first_line, previous = first_line + previous.count("\n"), text
            starts = self.literals.line_starts(text)
            if starts is None:
                lines = io.StringIO(text, newline="\n").readlines()
            else:
                lines = [text[start : text.find("\n", start) + 1 or None] for start in starts]
            passage = Passage(text, line=first_line)
            for index, offset in self.watchdog.search(lines, file.path):
                line = first_line + index if starts is None else passage.locate(starts[index])[0]
                yield line, offset + 1

    def _in_whole_text(self, file: File) -> Iterator[tuple[int, int]]:
        """As in pygrep, the first match alone; but a suppressed one does not hide the next."""
        if file.size > WHOLE_TEXT_LIMIT:
            cause = f"is over {WHOLE_TEXT_LIMIT // MEGABYTE} MB, too large for a multiline pattern"
            raise Unreadable(file.path, cause, f"split it, or {EXCLUDE_IT}")
        text = "".join(file.chunks(keep_cr=self.keep_cr))
        passage, start, suppressed = Passage(text), 0, None
        while start <= len(text) and (hits := self.watchdog.search([text], file.path, start)):
            _, offset = hits[0]
            line, column = passage.locate(offset)
            yield line, column
            suppressed = suppressed or suppressions(self.tree, file.path)
            if (line, self.rule.id) not in suppressed and not self.exhaustive:
                return
            start = text.find("\n", offset) + 1 or len(text) + 1


def _whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    """The same text, cut only after line breaks."""
    pending: list[str] = []
    for chunk in chunks:
        if end := chunk.rfind("\n") + 1:
            yield "".join([*pending, chunk[:end]])
            pending.clear()
        pending.append(chunk[end:])
    if last := "".join(pending):
        yield last
