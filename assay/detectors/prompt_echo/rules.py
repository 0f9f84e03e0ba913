"""The rules, and what is said about a case."""

from __future__ import annotations

from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

NOT_LISTED = "not listed"

ECHO_PASSES = Rule("echo-passes", "a case that its own prompt, or a refusal that quotes it, passes")
PARTIAL_ECHO = Rule(
    "partial-echo", "an assertion that the prompt satisfies, in a case that needs a model", on=False
)
UNEARNED_PASS = Rule("unearned-pass", "a stored answer that passed without knowing the marker")


def echo_passes(path: str, line: int, case: str, answer: str, expects: str) -> Finding:
    remedy = "expect something that the prompt does not supply"
    message = f"{case} passes with {answer} as the answer ({expects or 'no check'}); {remedy}"
    return Finding(path, line, 1, ECHO_PASSES.id, message, subject=expects)


def partial_echo(path: str, line: int, case: str, satisfied: str) -> Finding:
    message = (
        f"{case} cannot be judged whole, but its own prompt satisfies {satisfied}; "
        "expect something that the prompt does not supply"
    )
    return Finding(path, line, 1, PARTIAL_ECHO.id, message, subject=satisfied)


def not_judged(inputs: Scan, needs: Unknowable, what: str = "not judged") -> None:
    inputs.leave_out(f"{what} (needs {needs})")
