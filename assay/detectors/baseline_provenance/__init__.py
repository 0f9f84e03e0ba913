"""A baseline that does not say where it came from, or whose corpus has changed since."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from functools import partial

from assay.detectors.baseline_provenance import facts
from assay.detectors.baseline_provenance.choosing import FILES, applies, read_if_evaluation
from assay.detectors.baseline_provenance.corpus import (
    Digests,
    corpus_digests,
    corpus_files,
    plain_path,
)
from assay.detectors.baseline_provenance.facts import COMMIT, CORPUS, FACTS, MODEL, TIMESTAMP
from assay.detectors.baseline_provenance.statements import Provenance, Statement
from assay.errors import Blind
from assay.formats.records.paths import fold
from assay.gate.control import INPUT_PARSE, POSITIVE, VACUUM, Control, Outcome
from assay.gate.model import Finding, Hook, Rule, Setting
from assay.gate.records import OTHER_KIND, fields_setting, with_fields
from assay.gate.scan import Scan
from assay.gate.schema import STRING, STRINGS
from assay.repo.text import File

MISSING = Rule("missing-provenance", "a baseline that does not say when, how or on what it was run")
STALE = Rule("stale-corpus", "a baseline whose corpus has changed since it was written")

ASKED = {
    TIMESTAMP: ("when it was written", "created_at"),
    MODEL: ("which model it was run with", "model"),
    COMMIT: ("which commit it was run at", "git_sha"),
    CORPUS: ("which corpus it was run on", "corpus_sha256"),
}


def scan(inputs: Scan) -> Iterator[Finding]:
    corpus = inputs.settings["corpus"]
    members = corpus_files(inputs.tree, corpus) if corpus else []
    paths = baselines(inputs, set(members))
    is_wanted = members and paths and STALE.id in inputs.rules
    digests = corpus_digests(inputs.tree, corpus, members) if is_wanted else None
    yield from inputs.each_file(partial(check, inputs, digests), paths, binaries=True)


def baselines(inputs: Scan, members: set[str]) -> list[str]:
    """The named files. A file of the corpus stands for the baselines that depend on it."""
    named = [path for path in inputs.paths if path not in members]
    if len(named) == len(inputs.paths):
        return named
    inputs.leave_out("corpus files", len(inputs.paths) - len(named))
    others = [p for p in inputs.tree.tracked() if re.search(FILES, p) and p not in members]
    paths = list(dict.fromkeys(named + inputs.without_excluded(others)))
    if not paths:
        inputs.note("no baseline was named beside the corpus, and none has a usual name")
    return paths


def check(inputs: Scan, digests: Digests | None, file: File) -> Iterator[Finding]:
    required, fields = inputs.settings["require"], inputs.settings["fields"]
    baseline = read_if_evaluation(inputs, file)
    if baseline is None:
        inputs.count("facts", 0)
        inputs.leave_out(OTHER_KIND)
        return
    missing = set()
    for fact in required:
        said = baseline.about(fact)
        if any(not fault(inputs, fact, statement) for statement in reversed(said)):
            inputs.count("facts")
            continue
        missing.add(fact)
        question, key = ASKED.get(fact, (f"its {fact}", fact))
        remedy = f"record {fields.get(fact, key)} when you write it"
        reason = f": {said[0]}, which {fault(inputs, fact, said[0])}" if said else ""
        message = f"no {fact}: the baseline does not say {question}{reason}; {remedy}"
        line = said[0].line if said else baseline.line
        yield Finding(file.path, line, 1, MISSING.id, message, subject=fact)
    if digests and not (CORPUS in missing and MISSING.id in inputs.rules):
        yield from stale(inputs, file.path, baseline, digests)


def fault(inputs: Scan, fact: str, statement: Statement) -> str:
    """Why a statement does not count, or an empty string."""
    value = statement.value
    is_setting = fact not in FACTS and value.lower() in ("0", "true", "false")
    if facts.is_placeholder(value) and not is_setting:
        return "is a placeholder"
    if fact == TIMESTAMP and not facts.is_date(statement.path[-1], value):
        return "is not a real date"
    names_a_digest = facts.WORDS.pattern("names-a-digest").search(fold(statement.path[-1]))
    if fact == CORPUS and (names_a_digest or statement.is_in_a_table_of_hashes):
        return "" if facts.digest_in(value) else "is not a real digest"
    if fact == MODEL and facts.is_bare_provider(statement.path, value):
        return "names no model"
    if fact in (MODEL, CORPUS) and facts.is_bare_number(statement.path[-1], value):
        return "is a number and not a name"
    return commit_fault(inputs, value) if fact == COMMIT else ""


def commit_fault(inputs: Scan, value: str) -> str:
    if not (commit := facts.commit_in(value)):
        return "is not a real commit id"
    if inputs.tree.has_commit(commit):
        return ""
    if not inputs.tree.is_shallow():
        return "this repository does not have"
    inputs.leave_out("unverified commits")
    inputs.note("this clone is shallow, so a commit that it lacks is taken on trust")
    return ""


def stale(inputs: Scan, path: str, baseline: Provenance, digests: Digests) -> Iterator[Finding]:
    recorded = {facts.digest_in(said.value): said for said in baseline.about(CORPUS)}
    recorded.pop("", None)
    if digests.are_among(recorded):
        return
    corpus, said = inputs.settings["corpus"], recorded[max(recorded, key=len)] if recorded else None
    message = (
        f"{said}, but the SHA-256 of {corpus} is now {digests.whole[0]}; run the baseline again"
        if said
        else f"the baseline records no SHA-256 to compare with that of {corpus}, "
        f"{digests.whole[0]}; run it again and record corpus_sha256"
    )
    yield Finding(path, said.line if said else baseline.line, 1, STALE.id, message, subject=corpus)


def derive(real: Scan) -> Iterator[Control | Outcome]:
    """A baseline with all that the user requires, and one that lacks each part in turn."""
    required, corpus = real.settings["require"], real.settings["corpus"]
    if not required and MISSING.id in real.rules:
        remedy = f'name what a baseline must say, or set disable = ["{MISSING.id}"]'
        raise Blind("something-is-required", "require = [] asks nothing of a baseline", remedy)
    if corpus:
        if not corpus_files(real.tree, corpus):
            cause = f'corpus = "{corpus}" is neither a file nor a folder with tracked files'
            raise Blind("corpus-is-there", cause, "restore it, or correct the setting")
        yield Outcome("corpus-is-there", INPUT_PARSE)
    complete = dict.fromkeys(required, "v7") | {
        TIMESTAMP: "2026-03-09",
        MODEL: "wren-2",
        COMMIT: "3f2a91c",
        CORPUS: hashlib.sha256(b"tea").hexdigest(),
    }

    def control(name: str, kind: str, rule: Rule, text: str = "tea", lacking: str = "") -> Control:
        sample = json.dumps({key: value for key, value in complete.items() if key != lacking})
        built = Control(name, kind, rule=rule.id, at="baseline.jsonl:1", commits=["3f2a91c"])
        built.files, built.named = (
            {"baseline.jsonl": sample, "corpus.txt": text},
            ["baseline.jsonl"],
        )
        built.settings = {"require": required, "corpus": "corpus.txt"}
        built.why = "it is built from your `require` and `fields`"
        return with_fields(real, built)

    yield control("all-that-you-require", VACUUM, MISSING)
    yield from (control(f"without-{fact}", POSITIVE, MISSING, lacking=fact) for fact in required)
    if corpus:
        yield control("your-corpus-unchanged", VACUUM, STALE)
        yield control("your-corpus-changed", POSITIVE, STALE, text="coffee")


def required_facts(names: list[str]) -> list[str]:
    if not all(map(fold, names)):
        raise ValueError(f"has an empty name; use {', '.join(FACTS)} or a key of your own")
    return list({fold(fact): fact for fact in map(facts.fact_named, names)}.values())


HOOK = Hook(
    "baseline-provenance",
    "baselines that do not say where they came from",
    rules=[MISSING, STALE],
    scan=scan,
    files=FILES,
    settings=[
        Setting(
            "require",
            STRINGS,
            list(FACTS),
            "what a baseline must say",
            parse=required_facts,
            describes_files=True,
        ),
        Setting(
            "corpus",
            STRING,
            "",
            "the file or folder whose SHA-256 a baseline must match",
            parse=plain_path,
            describes_files=True,
        ),
        fields_setting(*FACTS),
    ],
    derive=derive,
    applies=applies,
)
