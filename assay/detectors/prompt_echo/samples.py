"""`echo-passes` for the samples of an OpenAI evals set."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterator
from functools import partial

from assay.detectors.prompt_echo.answers import passing_answer, shown, spoken
from assay.detectors.prompt_echo.assertions import MODEL_OR_CODE, Malformed, parsed
from assay.detectors.prompt_echo.evals.nunjucks import as_text
from assay.detectors.prompt_echo.evals.references import References, Unknowable
from assay.detectors.prompt_echo.evals.registry import Eval, sample_paths
from assay.detectors.prompt_echo.rules import NOT_LISTED, echo_passes, not_judged
from assay.errors import Unreadable
from assay.formats.records import read_values
from assay.gate.model import Finding
from assay.gate.records.search import INCOMPLETE, fields_found
from assay.gate.scan import Scan
from assay.repo.text import File

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_FIRST_WORD = re.compile(r"[^\W\d_\u3040-\u9fff]{2,}|[AI] (?=[a-z])")
_ARTICLE = re.compile(r"\b(?:an?|the)\b")

# A scorer gives those of the ideal answers that accept this one.
_Scorer = Callable[[list[str], str], list[str]]


def _includes(ideals: list[str], answer: str) -> list[str]:
    return [ideal for ideal in ideals if ideal in answer]


def _includes_in_any_case(ideals: list[str], answer: str) -> list[str]:
    answer = answer.lower()
    return [ideal for ideal in ideals if ideal.lower() in answer]


def _match(ideals: list[str], answer: str) -> list[str]:
    return list(filter(answer.startswith, ideals))


def _match_with_solvers(ideals: list[str], answer: str) -> list[str]:
    return [ideal for ideal in ideals[:1] if answer.startswith((ideal, ideal.capitalize()))]


def _fuzzy_match(ideals: list[str], answer: str) -> list[str]:
    answer = _loosened(answer)
    return [
        ideal
        for ideal, loose in zip(ideals, map(_loosened, ideals), strict=True)
        if (loose in answer or answer in loose if loose and answer else loose == answer)
    ]


def _json_match(ideals: list[str], answer: str) -> list[str]:
    value = parsed(answer)
    return [] if value in (Malformed, None) else [i for i in ideals if parsed(i) == value]


def _is_chance(ideals: list[str], prompt: str) -> bool:
    """Whether these only spell the start of the first word, as Y does in "You will be asked"."""
    word = _FIRST_WORD.match(prompt)
    return bool(word and all(0 < len(ideal) < len(word[0]) for ideal in ideals))


def _loosened(text: str) -> str:
    return " ".join(_ARTICLE.sub(" ", _PUNCTUATION.sub("", text.lower())).split())


_SCORERS: dict[str, _Scorer] = {
    "evals.elsuite.basic.includes:Includes": _includes,
    "evals.elsuite.basic.match:Match": _match,
    "evals.elsuite.basic.match_with_solvers:MatchWithSolvers": _match_with_solvers,
    "evals.elsuite.basic.fuzzy_match:FuzzyMatch": _fuzzy_match,
    "evals.elsuite.basic.json_match:JsonMatch": _json_match,
}


def check_eval(inputs: Scan, spec: Eval, references: References) -> Iterator[Finding]:
    try:
        if spec.scorer not in _SCORERS:
            raise Unknowable(MODEL_OR_CODE)
        if not spec.samples:
            raise Unknowable("samples from the command line")
        for path in sample_paths(spec, references):
            yield from _check_samples(inputs, spec, references.open(path))
    except Unknowable as needs:
        not_judged(inputs, needs, NOT_LISTED)


def _check_samples(inputs: Scan, spec: Eval, file: File) -> Iterator[Finding]:
    scorer, name = _SCORERS[spec.scorer], spec.scorer.partition(":")[2]
    if scorer is _includes and spec.ignore_case:
        scorer = _includes_in_any_case
    is_whole = False
    fields: list[str] = []
    # Not `read_records`: evals fixes these names, whatever `fields` says of stored answers.
    for sample, line in read_values(file):
        if not isinstance(sample, dict) or not {"input", "ideal"} <= sample.keys():
            inputs.leave_out(INCOMPLETE)
            fields = list(sample) if isinstance(sample, dict) else fields
            continue
        is_whole = True
        inputs.count("cases")
        ideals = sample["ideal"] if isinstance(sample["ideal"], list) else [sample["ideal"]]
        accepting = partial(scorer, [as_text(ideal) for ideal in ideals if ideal is not None])
        prompt = spoken(sample["input"])
        try:
            if not (answer := passing_answer(prompt, accepting)):
                continue
            if scorer in (_match, _match_with_solvers) and _is_chance(accepting(prompt), prompt):
                inputs.leave_out("first-letter cases")
            else:
                expects = f"{name} {shown(next(iter(accepting(prompt) or ideals)))}"
                yield echo_passes(file.path, line, "this sample", answer, expects)
        except Unknowable as needs:
            not_judged(inputs, needs)
    if not is_whole:
        cause = f"no sample has input and ideal; {fields_found(fields or ['none'])}"
        raise Unreadable(file.path, cause, f"{name} needs both: correct the file")
