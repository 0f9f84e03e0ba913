"""domain-claims: no answer calls a domain a brand's official site unless the brand owns it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from assay.detectors.domain_claims.brands import Brand, hosts, parse_brands
from assay.detectors.domain_claims.derived import RULE_ID, derive
from assay.detectors.domain_claims.grammar import STATES
from assay.detectors.domain_claims.lexicon import symbols, tokens
from assay.detectors.domain_claims.mentions import Mention, MentionFinder
from assay.detectors.domain_claims.stored import has_answers, stored_answers, tool_of
from assay.errors import Blind, Unreadable
from assay.formats.records import SUFFIXES, holds_records
from assay.formats.records.tools import TOOLS_FILES
from assay.gate.model import Finding, Hook, Rule, Setting
from assay.gate.records import OTHER_KIND, fields_setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS, suggestion, table_of
from assay.repo.text import EXCLUDE_IT, File, Passage

UNOWNED = Rule(RULE_ID, "a domain that is called official, but is not the brand's")
FIELDS = ("brand", "answer", "question")
ANSWERS = rf"(^|[/_.-])answers({SUFFIXES}|\.(md|txt)$)|(^|/)answers/.*({SUFFIXES}|\.(md|txt)$)"
# Where evaluation tools leave their results, which hold answers too.
RESULTS = rf"{TOOLS_FILES}|(^|[/_.-])(results?|ragas)([/_.-].*)?\.(jsonl?|csv)$"
FILES = f"{ANSWERS}|{RESULTS}"
LISTS = table_of(STRINGS, 'a table of lists of strings, such as { name = ["a", "b"] }')
MOST_BRANDS_SHOWN = 5
BATCH_SIZE, RECORD_SIZE = 500_000, 100  # in characters; a full batch is shared among processes

_OPENS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


Judged = tuple[str, str, Finding | None]  # a mention's state, its line of `--mentions`, its finding


class Answer(NamedTuple):
    path: str
    line: int
    brands: list[Brand]
    is_about_one: bool  # throughout, so that "the official site" needs no name
    text: str


def scan(inputs: Scan) -> Iterator[Finding]:
    run = AnswerScan(inputs)
    yield from inputs.each_file(run.check, binaries=True)
    for state, number in run.states.items():
        inputs.count(state, number)
    unlisted = ", ".join(f'"{name:.40}"' for name in run.unlisted)
    if run.has_stored and not run.has_listed:
        about = f"they are about {unlisted}" if unlisted else "none has a `brand`, or names one"
        cause = f"no stored answer is about a listed brand; {about}"
        raise Blind(
            "brands-cover-answers", cause, f"add it to `brands` or `aliases`, or {EXCLUDE_IT}"
        )
    if unlisted:
        inputs.note(
            f"answers about brands that are not listed, such as {unlisted}, were not judged"
        )


class AnswerScan:
    def __init__(self, inputs: Scan) -> None:
        self.inputs = inputs
        self.detector = MentionFinder(inputs.settings)
        self.states = dict.fromkeys(STATES, 0)
        self.unlisted: dict[str, None] = {}
        self.has_listed = self.has_stored = False
        self.streams = inputs.options.get("--mentions", False)

    def check(self, file: File) -> Iterator[Finding]:
        is_known = file.skipped or holds_records(file.path)
        if is_known or _OPENS_AS_JSON.match(next(file.chunks(), "")):
            return self._check_answers(file)
        return self._check_prose(file)

    def _check_answers(self, file: File) -> Iterator[Finding]:
        """Answers are judged a batch at a time, so that memory does not follow their number."""
        batch: list[Answer] = []
        size = 0
        for answer in self._answers(file):
            batch.append(answer)
            size += len(answer.text) + RECORD_SIZE
            if size >= BATCH_SIZE:
                from assay.repo.parallel import share

                for judged in share(self._judge_answers, batch):
                    yield from self._account(judged)
                batch, size = [], 0
        yield from self._account(self._judge_answers(batch))

    def _answers(self, file: File) -> Iterator[Answer]:
        tool = tool_of(self.inputs, file)
        is_by_name = re.search(RESULTS, file.path) and not re.search(ANSWERS, file.path)
        if is_by_name and not tool and not has_answers(self.inputs, file):
            self.inputs.leave_out(OTHER_KIND)
            return
        has_text = False
        for line, name, question, text in stored_answers(self.inputs, file, tool):
            has_text = has_text or bool(text.strip())
            if not text.strip():
                self.inputs.leave_out("empty answers")
            elif found := self._about(name, question, text):
                self.has_listed = True
                self.inputs.count("answers")
                yield Answer(file.path, line, *found, text)
        if tool or is_by_name:
            return
        self.has_stored |= has_text
        if not has_text:
            raise Unreadable(file.path, "every answer is empty", f"fill them, or {EXCLUDE_IT}")

    def _about(self, name: str, question: str, text: str) -> tuple[list[Brand], bool] | None:
        """The record's brand, or else those that the question or the answer names."""
        if not name.strip():
            asked = self.detector.named_in(question)
            named = list(dict.fromkeys(asked + self.detector.named_in(text)))
            self.inputs.leave_out("brandless answers", not named)
            return (named, len(asked) == 1) if named else None
        if brand := self.detector.brands.named(name):
            return [brand], True
        self.inputs.leave_out("unlisted-brand answers")
        if len(self.unlisted) < MOST_BRANDS_SHOWN:
            self.unlisted[name] = None
        return None

    def _judge_answers(self, answers: Sequence[Answer]) -> list[Judged]:
        return [
            self._judge(mention, text, path, line, 1)
            for path, line, brands, is_about_one, text in answers
            for mention in self.detector.mentions(text, brands, is_answer=is_about_one)
        ]

    def _check_prose(self, file: File) -> Iterator[Finding]:
        whole = Passage(file.text())
        if not (named := self.detector.named_in(whole.text)):
            self.inputs.leave_out("brandless documents")
            return
        self.inputs.count("documents")
        yield from self._account(
            self._judge(mention, whole.text, file.path, *whole.locate(mention.address.start))
            for mention in self.detector.mentions(whole.text, named, is_answer=False)
        )

    def _judge(self, mention: Mention, text: str, path: str, line: int, column: int) -> Judged:
        state, host, brand = mention.state, mention.address.host, mention.brand
        shown = f"{path}:{line}: {state}: {host}: {mention.passage(text)}" if self.streams else ""
        if not brand or brand.owns(host):
            return state, shown, None
        owned = ", ".join(sorted(brand.owned)[:3]) + (" and more" if len(brand.owned) > 3 else "")
        # A letter from another script may look just like the brand's own.
        spelt = host if host.isascii() else f"{host} (not ASCII: {host!a})"
        message = (
            f"{spelt} is called the official site of {brand.name}, which owns "
            f'{owned or "no domain"}: "{mention.passage(text)}"'
        )
        return (
            state,
            shown,
            Finding(path, line, column, UNOWNED.id, message, f"{brand.name} {host}"),
        )

    def _account(self, mentions: Iterable[Judged]) -> Iterator[Finding]:
        for state, shown, finding in mentions:
            self.states[state] += 1
            if shown:
                self.inputs.emit(shown)
            if finding:
                yield finding


def parse_cues(written: dict[str, list[str]]) -> dict[str, list[str]]:
    for name in written:
        if name not in symbols():
            raise ValueError(f'unknown list "{name}"; {suggestion(name, symbols())}')
    return parse_phrases(written)


def parse_phrases(written: dict[str, list[str]]) -> dict[str, list[str]]:
    for name, phrases in written.items():
        for phrase in phrases:
            if not tokens(phrase) or re.search(r"\.[*+]|\\[bsw]", phrase):
                raise ValueError(f'{name} has "{phrase}"; write plain words, not a pattern')
    return written


HOOK = Hook(
    "domain-claims",
    "answers that call the wrong domain a brand's official site",
    rules=[UNOWNED],
    scan=scan,
    files=FILES,
    settings=[
        Setting(name, kind, default, summary, parse=parse, describes_files=True)
        for name, kind, default, summary, parse in (
            ("brands", LISTS, {}, "the domains that each brand owns", parse_brands),
            ("aliases", LISTS, {}, "other names of each brand", parse_phrases),
            ("cues", LISTS, {}, "phrases to add to the cue lists", parse_cues),
            ("platforms", STRINGS, [], "more domains on which anyone may have a page", hosts),
        )
    ]
    + [fields_setting(*FIELDS)],
    derive=derive,
    applies=lambda inputs: bool(inputs.settings["brands"]),
    flags={"--mentions": "print every mention of a domain, with its state and passage"},
)
