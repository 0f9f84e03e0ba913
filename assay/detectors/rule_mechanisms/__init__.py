"""rule-mechanisms: every written rule has something behind it, and every guard a written rule."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from assay.detectors.rule_mechanisms import rules
from assay.detectors.rule_mechanisms.clauses import Clause, Token, cites, named_in
from assay.detectors.rule_mechanisms.most_cited import most_cited
from assay.detectors.rule_mechanisms.outline import DOCUMENT_SUFFIXES, read_outline
from assay.errors import Blind, Unreadable
from assay.gate.control import Outcome
from assay.gate.model import REPOSITORY, Finding, Hook, Rule, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS, Kind
from assay.repo.globs import Globs
from assay.repo.text import File
from assay.repo.tree import SYMLINK

NO_MECHANISM = Rule("no-mechanism", "a written rule that does not say what enforces it")
MISSING_MECHANISM = Rule("missing-mechanism", "a rule enforced by something that is not there")
ORPHAN_GUARD = Rule("orphan-guard", "a local hook or custom rule that no document mentions")

DEFAULT_DOCUMENTS = [
    *(f"/{name}.md" for name in ("AGENTS", "CLAUDE", "GEMINI", "CONVENTIONS", "RULES")),
    *(f"{folder}/CONTRIBUTING.*" for folder in ("", ".github", "docs")),
    ".github/copilot-instructions.md",
    *(".claude/CLAUDE.md", ".claude/rules/", ".cursor/rules/"),
]
DEFAULT_HEADINGS = ["rules"]
_SOME_STRINGS = Kind(
    "a list of one or more strings, none of them empty",
    lambda value: STRINGS.accepts(value) and bool(value) and all(map(str.strip, value)),
)
_WORD = re.compile(r"\w(?:[\w./-]*\w)?")


def scan(inputs: Scan) -> Iterator[Finding]:
    _require_named_documents(inputs)
    inputs.require_some(_documents(inputs, list(inputs.tree.tracked())))
    documents = _documents(inputs, inputs.paths)
    inputs.count("rules", 0)
    inputs.count("mechanisms", 0)
    if not documents and inputs.settings["documents"] is DEFAULT_DOCUMENTS:
        inputs.note("there is no AGENTS.md, CONTRIBUTING.md or the like; set `documents`")
        return
    checker = RuleChecker(inputs)
    yield from inputs.each_file(checker.check, documents)
    for path in documents:
        if inputs.left_out.get("binary") and inputs.tree.open(path).skipped == "binary":
            inputs.refuse(Unreadable(path, "is binary, not text", "save it as UTF-8"))
    if not inputs.unreadable:
        checker.require_rules(documents)
    if checker.is_strict:
        yield from checker.orphans()


class RuleChecker:
    """It `is_strict` once the settings or a document show that each rule names its mechanism."""

    def __init__(self, inputs: Scan) -> None:
        # Behind the gate, which reports a library that the inventory cannot load.
        from assay.detectors.rule_mechanisms.guards import read_guards
        from assay.detectors.rule_mechanisms.mechanisms import Mechanisms

        self.inputs = inputs
        self.headings = rules.Headings(inputs.settings["headings"])
        self.has_headings = inputs.settings["headings"] is not DEFAULT_HEADINGS
        self.is_set_up = self.has_headings or inputs.settings["documents"] is not DEFAULT_DOCUMENTS
        self.is_strict = self.is_set_up
        self.guards = list(read_guards(inputs.tree))
        self.mechanisms = Mechanisms(inputs, self.guards)
        self.texts: list[str] = []

    def check(self, file: File) -> Iterator[Finding]:
        outline = read_outline(file)
        self.texts.append(outline.text.replace("\\_", "_"))
        inside, outside = rules.split_entries(outline, self.headings)
        written = [rule for entry in inside for rule in rules.rules_in(entry)]
        self.inputs.count("rules", len(written))
        citing = sum(any(clause.is_plain for clause in rule.clauses) for rule in written)
        is_strict = self.is_set_up or 0 < len(written) <= 2 * citing
        self.is_strict |= is_strict
        for entry, clauses in written:
            named = self._named(clauses, must_name=is_strict)
            yield from self._missing(file.path, named)
            if is_strict and not named:
                message = (
                    'this rule names nothing that enforces it; add "enforced by" and a hook id, '
                    "a custom rule, a script, a test id or review"
                )
                yield Finding(file.path, entry.line, entry.column, NO_MECHANISM.id, message)
        for entry in (*outside, *outline.passages):
            yield from self._missing(
                file.path, self._named(rules.all_clauses(entry), must_name=False)
            )

    def _named(self, clauses: Iterable[Clause], *, must_name: bool) -> list[Token]:
        is_known = self.mechanisms.names.is_a_tool
        return [
            token for each in clauses for token in named_in(each, is_known, must_name=must_name)
        ]

    def _missing(self, path: str, named: list[Token]) -> Iterator[Finding]:
        self.inputs.count("mechanisms", len(named))
        for token in named:
            if fault := self.mechanisms.fault(token, path):
                yield Finding(
                    path, token.line, token.column, MISSING_MECHANISM.id, fault, token.text
                )

    def require_rules(self, documents: Sequence[str]) -> None:
        """Settings that lead to nothing would pass for ever. With none, that is ordinary."""
        counts, settings = self.inputs.counts, self.inputs.settings
        if (
            self.is_set_up
            and not counts["rules"]
            and (self.has_headings or not counts["mechanisms"])
        ):
            wanted = " or ".join(f'"{words}"' for words in settings["headings"])
            shown = ", ".join(documents[:5]) or "any document"
            cause = f"found no list item under a heading with {wanted} in {shown}"
            remedy = "write the rules there, or set `headings` or `documents`"
            raise Blind("documents-hold-rules", cause, remedy)

    def orphans(self) -> Iterator[Finding]:
        text = "\n".join(self.texts)
        words = {word.strip("_") for word in _WORD.findall(text)}
        words |= {posixpath.basename(word) for word in words if "." in word}
        for guard in self.guards:
            self.inputs.count("guards", guard.is_own)
            if guard.is_own and not _is_mentioned(guard.names, guard.scripts, words, text):
                message = f"no document mentions the {guard.kind} {guard.names[0]}; write its rule"
                yield Finding(guard.path, guard.line, 1, ORPHAN_GUARD.id, message, guard.names[0])


def _is_mentioned(ids: list[str], scripts: list[str], words: set[str], text: str) -> bool:
    names = [*ids, *map(posixpath.basename, scripts)]
    return any(name in words or (not _WORD.fullmatch(name) and name in text) for name in names)


def _documents(inputs: Scan, paths: Sequence[str]) -> list[str]:
    """The documents among these paths. One that is a symlink stands for the file it leads to."""
    wanted, tracked = Globs(inputs.settings["documents"]), inputs.tree.tracked()
    found: dict[str, None] = {}
    for path in paths:
        if path in wanted and posixpath.splitext(path)[1].lower() in ("", *DOCUMENT_SUFFIXES):
            if tracked[path] == SYMLINK:
                target = posixpath.join(posixpath.dirname(path), inputs.tree.link_target(path))
                path = target if (target := posixpath.normpath(target)) in tracked else path
            found[path] = None
    return list(found)


def _require_named_documents(inputs: Scan) -> None:
    patterns = inputs.settings["documents"]
    for pattern in () if patterns is DEFAULT_DOCUMENTS else patterns:
        wanted = Globs([pattern])
        if pattern[0] != "!" and not any(path in wanted for path in inputs.tree.tracked()):
            cause = f'documents names "{pattern}", which matches no tracked file'
            raise Blind("documents-exist", cause, "correct the setting, or `git add` the document")


def _readable_documents(inputs: Scan) -> Iterator[File]:
    for path in _documents(inputs, list(inputs.tree.tracked())):
        if path not in inputs.excluded and not (file := inputs.tree.open(path)).skipped:
            yield file


def derive(real: Scan) -> Iterator[Outcome]:
    with suppress(Unreadable):  # the scan says which document, and why
        yield from most_cited(real, {file.path: file.text() for file in _readable_documents(real)})


def applies(inputs: Scan) -> bool:
    documents = (file for file in _readable_documents(inputs) if file.holds(b"nforce", b"NFORCE"))
    outlines = map(read_outline, documents)
    return any(cites(entry) for each in outlines for entry in (*each.entries, *each.passages))


HOOK = Hook(
    "rule-mechanisms",
    "written rules with nothing behind them, and undocumented guards",
    rules=[NO_MECHANISM, MISSING_MECHANISM, ORPHAN_GUARD],
    scan=scan,
    takes=REPOSITORY,
    version=2,
    settings=[
        Setting(
            "documents",
            _SOME_STRINGS,
            DEFAULT_DOCUMENTS,
            "globs of the documents that hold rules",
            describes_files=True,
        ),
        Setting(
            "headings",
            _SOME_STRINGS,
            DEFAULT_HEADINGS,
            "words that mark a heading as one of rules",
            describes_files=True,
        ),
    ],
    derive=derive,
    applies=applies,
)
