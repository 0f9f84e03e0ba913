"""A test as promptfoo runs it: with the default test, its scenario and its prompts."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from assay.detectors.prompt_echo.evals.promptfoo.assertions import Assertion, as_number
from assay.detectors.prompt_echo.evals.promptfoo.files import CODE, ReferredFiles, is_loaded
from assay.detectors.prompt_echo.evals.promptfoo.prompts import Prompt
from assay.detectors.prompt_echo.evals.promptfoo.providers import chosen_by, read_providers
from assay.detectors.prompt_echo.evals.references import Unknowable


class Case(NamedTuple):
    """One test. Each variable has a list of values, and promptfoo runs every combination.

    Whatever only code or the network could supply is an `Unknowable` in the place of the value.
    """

    path: str
    line: int
    name: str
    prompts: list[Prompt]
    variables: dict[str, list[Any]]
    assertions: Assertion
    prefix: str
    suffix: str
    grades_stored_output: bool


class Test(NamedTuple):
    keys: dict[str, Any]
    path: str
    line: int


def in_scenario(outer: Test | Unknowable, inner: Test | Unknowable) -> Test | Unknowable:
    if isinstance(outer, Unknowable):
        return outer
    if isinstance(inner, Unknowable):
        return inner
    keys = outer.keys | inner.keys
    keys |= {key: outer.keys[key] | inner.keys.get(key, {}) for key in ("vars", "options")}
    keys["assert"] = outer.keys["assert"] + inner.keys.get("assert", [])
    return (inner if inner.path else outer)._replace(keys=keys)


def _values(files: ReferredFiles, written: Any, expands: bool) -> list[Any]:
    """The values that a variable takes: one for each string in a list, or file in a glob."""
    if expands and isinstance(written, list) and written and isinstance(written[0], str):
        return [value for item in written for value in _values(files, item, False)]
    if not is_loaded(written):
        return [written]
    try:
        return [
            json.dumps(files.data(path), ensure_ascii=False, separators=(",", ":"))
            if path.endswith((".yaml", ".yml"))
            else files.text(path).strip()
            for path in files.paths(written)
        ]
    except Unknowable as needs:
        return [needs]


def build_case(
    files: ReferredFiles,
    number: int,
    test: Test,
    default: dict[str, Any],
    prompts: list[Prompt],
    providers: list[dict[str, Any]],
) -> Case:
    own = test.keys
    keys = default | own
    options = default.get("options", {}) | own.get("options", {})
    inherits = not own.get("options", {}).get("disableDefaultAsserts")
    assertions = (default.get("assert", []) if inherits else []) + own.get("assert", [])
    providers = read_providers(keys.get("provider"), files) or chosen_by(providers, keys)
    answering = [provider for provider in providers or [{}] if provider.get("id") != "echo"]
    coded = any(map(options.get, ("transform", "postprocess", "transformVars")))
    if coded or keys.get("assertScoringFunction") or all(p.get("transform") for p in answering):
        assertions = [Assertion("javascript", Unknowable(CODE))] if assertions else []
    expands = not options.get("disableVarExpansion")
    variables = default.get("vars", {}) | own.get("vars", {})
    return Case(
        test.path,
        test.line,
        f'"{own["description"]!s:.60}"' if own.get("description") else str(number),
        [
            prompt
            for prompt in prompts
            if prompt.is_among(keys.get("prompts"))
            and any(prompt.is_among(provider.get("prompts")) for provider in answering)
        ],
        {name: _values(files, value, expands) for name, value in variables.items()},
        Assertion("assert-set", assertions, as_number(keys.get("threshold"))),
        str(options.get("prefix") or ""),
        str(options.get("suffix") or ""),
        not answering or keys.get("providerOutput") not in (None, ""),
    )
