"""The cases in a finished run: an export of promptfoo, or a log of Inspect."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from assay.detectors.prompt_echo.answers import shown, spoken
from assay.detectors.prompt_echo.configs import chat_text, retrieved_variables
from assay.detectors.prompt_echo.evals.promptfoo.assertions import Assertion, as_number
from assay.detectors.prompt_echo.evals.promptfoo.cases import Case
from assay.detectors.prompt_echo.evals.promptfoo.files import CODE, is_loaded
from assay.detectors.prompt_echo.evals.promptfoo.prompts import Prompt
from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.errors import Unreadable
from assay.formats.records import holds_records, read_values
from assay.formats.records.paths import every
from assay.formats.records.tools import writer_of
from assay.formats.yaml import listed
from assay.gate.scan import Scan
from assay.repo.text import File

_LIKELY_WORDS = (b"testCase", b'"task_id"')
_SURE_WORDS = (b'"gradingResult"', b'"task_version"')
_RENDERED = "__rendered"  # the variable that holds a prompt, so that it is not rendered again


def exported_cases(inputs: Scan, file: File) -> list[Case] | None:
    """Each different case once, however many providers or epochs ran it. None for other files."""
    is_a_log = file.path.endswith(".eval")
    if not is_a_log and not (holds_records(file.path) and file.holds(*_LIKELY_WORDS)):
        return None
    try:
        values = read_values(file)
        first = next(values, (None, 1))
    except Unreadable:
        if is_a_log or file.holds(*_SURE_WORDS):
            raise
        return None
    tool = writer_of(first[0])
    if tool is None or tool.name not in ("promptfoo", "inspect"):
        return None
    cases: dict[str, Case] = {}
    for value, line in chain([first], values):
        for row in tool.cases_in(value):
            at = getattr(row, "line", line)
            blank = Case(file.path, at, "", [], {}, _all_of([]), "", "", False)
            if tool.name == "inspect":
                found = _of_inspect(row, value, blank)
            else:
                found = _of_promptfoo(inputs, row, blank)
            for case in found:
                cases.setdefault(repr((case.variables, case.assertions)), case)
    return list(cases.values())


def _of_promptfoo(inputs: Scan, row: dict[str, Any], blank: Case) -> Iterator[Case]:
    test = _table(row, "testCase")
    variables = _table(test, "vars") | _table(row, "vars")
    prompt = chat_text(spoken(_table(row, "prompt").get("raw")))
    for name in retrieved_variables(inputs, variables):
        for passage in listed(variables[name]):
            prompt = prompt.replace(spoken(passage).strip(), "")
    assertions = list(map(_assertion, listed(test.get("assert"))))
    is_coded = _table(test, "options").get("transform") or test.get("assertScoringFunction")
    is_stored = _table(row, "provider").get("id") == "echo" or "providerOutput" in test
    if assertions and is_coded:
        assertions = [Assertion("javascript", Unknowable(CODE))]
    yield _asking(prompt, blank, variables)._replace(
        name=shown(test.get("description") or prompt),
        assertions=_all_of(assertions, test),
        grades_stored_output=is_stored,
    )


def _assertion(written: Any) -> Assertion:
    keys = written if isinstance(written, dict) else {}
    kind, value, weight = str(keys.get("type")), keys.get("value"), as_number(keys.get("weight"))
    if kind == "assert-set":
        value = list(map(_assertion, listed(keys.get("assert"))))
    elif keys.get("transform") or any(map(is_loaded, listed(value))):
        value = Unknowable(CODE)
    return Assertion(kind, value, as_number(keys.get("threshold")), 1 if weight is None else weight)


def _of_inspect(sample: dict[str, Any], log: Any, blank: Case) -> Iterator[Case]:
    """One case for each scorer. Only those that look for the target anywhere can pass an echo."""
    scorers = list(every(log, "eval.scorers.*")) or list(every(log, "results.scores.*"))
    case = _asking(spoken(sample.get("input")), blank, {})._replace(name=shown(sample.get("id")))
    for scorer in (scorer for scorer in scorers if isinstance(scorer, dict)):
        name = str(scorer.get("name")).rpartition("/")[2]
        options = _table(scorer, "options") | _table(scorer, "params")
        is_anywhere = (
            name == "match" and options.get("location") == "any" and not options.get("numeric")
        )
        kind = "icontains-any" if options.get("ignore_case", True) else "contains-any"
        kind = kind if name == "includes" or is_anywhere else f"scorer {name}"
        targets = listed(sample.get("target"))
        yield case._replace(assertions=_all_of([Assertion(kind, targets)]))
    if not scorers:
        yield case


def _asking(prompt: str, blank: Case, variables: dict[str, Any]) -> Case:
    given = {name: [value] for name, value in (variables | {_RENDERED: prompt}).items()}
    return blank._replace(prompts=[Prompt(f"{{{{ {_RENDERED} }}}}", ())], variables=given)


def _all_of(assertions: list[Assertion], test: dict[str, Any] | None = None) -> Assertion:
    return Assertion("assert-set", assertions, as_number((test or {}).get("threshold")))


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := holder.get(key), dict) else {}
