"""`echo-passes` for the cases of a promptfoo config."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice, product
from typing import Any

from assay.detectors.prompt_echo.answers import UNRELATED, passing_answer, shown, spoken
from assay.detectors.prompt_echo.assertions import (
    FORMATS,
    INDIFFERENT,
    leaves,
    parsed,
    passes,
    rendered,
)
from assay.detectors.prompt_echo.evals.nunjucks import names_in, render
from assay.detectors.prompt_echo.evals.promptfoo.assertions import Assertion
from assay.detectors.prompt_echo.evals.promptfoo.cases import Case
from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.detectors.prompt_echo.rules import (
    NOT_LISTED,
    PARTIAL_ECHO,
    echo_passes,
    not_judged,
    partial_echo,
)
from assay.formats.words import words_in
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.globs import Globs

COMBINATION_LIMIT = 1000
VARIABLE_DEPTH = 5
GUARDS = "guard cases"


def check_cases(inputs: Scan, cases: Iterable[Case | Unknowable]) -> Iterator[Finding]:
    for case in cases:
        if isinstance(case, Unknowable):
            not_judged(inputs, case, NOT_LISTED)
            continue
        inputs.count("cases")
        if case.grades_stored_output:
            inputs.leave_out("stored-output cases")
        elif not case.assertions.value:
            inputs.leave_out("assertion-free cases")
        elif all(check.type in INDIFFERENT for check in leaves(case.assertions)):
            not_judged(inputs, Unknowable("a model or code"))  # only cost or latency is measured
        elif not case.prompts:
            not_judged(inputs, Unknowable("a prompt that is not empty"))
        else:
            yield from _check_case(inputs, case)


def retrieved_variables(inputs: Scan, names: Iterable[str]) -> set[str]:
    retrieved = _globs(tuple(inputs.settings["context-vars"]))
    return {name for name in names if _snake_case(name) in retrieved}


@cache
def _globs(patterns: tuple[str, ...]) -> Globs:
    return Globs(map(_snake_case, patterns))


def _check_case(inputs: Scan, case: Case) -> Iterator[Finding]:
    """One finding at most, however many prompts and combinations of variables give it."""
    hidden = retrieved_variables(inputs, case.variables)
    unknown, is_guard, satisfied = None, False, ""
    combinations = product(*case.variables.values())
    for values in islice(combinations, COMBINATION_LIMIT):
        given = dict(zip(case.variables, values, strict=True))
        assertions = rendered(case.assertions, _resolved(given))
        variables = _resolved({name: given[name] for name in given if name not in hidden})
        for prompt in case.prompts:
            echo = ""
            try:
                echo = _echo(case, prompt.template, variables)
                if not (answer := passing_answer(echo, partial(passes, assertions))):
                    continue
                is_guard = _any_answer_passes(assertions, echo)
            except Unknowable as needs:
                unknown, satisfied = needs, satisfied or _satisfied_by(echo, assertions)
                continue
            if not is_guard or inputs.settings["report-guards"]:
                expects = _expectations(assertions) + (", as any answer would" if is_guard else "")
                yield echo_passes(case.path, case.line, f"case {case.name}", answer, expects)
                return
    if next(combinations, None):
        unknown = Unknowable(f"over {COMBINATION_LIMIT} combinations of variables")
    if unknown:
        not_judged(inputs, unknown)
    elif is_guard:
        inputs.leave_out(GUARDS)
    if satisfied:
        yield partial_echo(case.path, case.line, f"case {case.name}", satisfied)
        if PARTIAL_ECHO.id not in inputs.rules:
            inputs.note(f"the prompt satisfies part of some cases: enable {PARTIAL_ECHO.id} to see")


def _satisfied_by(echo: str, assertions: Assertion) -> str:
    """In words, those of a case's assertions that the echo passes and another answer would not."""
    passed = []
    for check in leaves(assertions):
        with suppress(Unknowable):
            if passing_answer(echo, partial(passes, check)) and not _any_answer_passes(check, echo):
                passed.append(check)
    return _expectations(assertions._replace(value=passed))


def _echo(case: Case, template: Any, variables: Mapping[str, object]) -> str:
    if isinstance(template, Unknowable):
        raise Unknowable(*template.args)
    if not isinstance(template, str):
        return spoken([case.prefix, _rendered_within(template, variables), case.suffix])
    return chat_text(render(case.prefix + template + case.suffix, variables))


def chat_text(text: str) -> str:
    """The words of a prompt that may be chat messages in JSON."""
    messages = parsed(text) if text.lstrip().startswith("[") else None
    is_chat = isinstance(messages, list) and all(
        isinstance(m, dict) and "role" in m for m in messages
    )
    return spoken(messages) if is_chat else text


def _rendered_within(value: Any, variables: Mapping[str, object]) -> Any:
    if isinstance(value, dict):
        return {key: _rendered_within(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_rendered_within(item, variables) for item in value]
    return render(value, variables) if isinstance(value, str) else value


def _resolved(given: Mapping[str, Any]) -> dict[str, Any]:
    """Variables may use one another. One that names an unknown variable stays as it is."""
    variables = {n: v.removesuffix("\n") if isinstance(v, str) else v for n, v in given.items()}
    templates = {n: v for n, v in variables.items() if isinstance(v, str) and "{{" in v}
    for _ in range(min(len(templates), VARIABLE_DEPTH)):
        for name, template in templates.items():
            with suppress(Unknowable):
                if names_in(template) <= variables.keys() - {name}:
                    variables[name] = render(template, variables)
    return variables


def _any_answer_passes(assertions: Assertion, echo: str) -> bool:
    """Whether the case only forbids things or asks for a format: a guard, and not a score."""
    fillers = (sentence * (len(echo) // len(sentence) + 1) for sentence in UNRELATED)
    return all(passes(assertions, filler.strip(), form=echo) for filler in fillers)


def _expectations(assertions: Assertion) -> str:
    checks = [a for a in leaves(assertions) if a.weight and a.type not in INDIFFERENT]
    checks.sort(key=lambda check: check.type.startswith("not-") or check.type in FORMATS)
    told = [
        f"{check.type} {shown(check.value)}" if _has_text(check) else check.type
        for check in checks[:3]
    ]
    return ", ".join(told) + (f" and {len(checks) - 3} more" if len(checks) > 3 else "")


def _has_text(check: Assertion) -> bool:
    return check.type.removeprefix("not-") not in FORMATS and not isinstance(
        check.value, Unknowable
    )


def _snake_case(name: str) -> str:
    """Of a variable's name, or of a glob for one."""
    return re.sub(r"[^\W_]+(?:[- ][^\W_]+)*", lambda found: "_".join(words_in(found[0])), name)
