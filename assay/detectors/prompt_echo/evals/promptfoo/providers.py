"""The providers of a promptfoo config. They are only looked at, never called."""

from __future__ import annotations

from typing import Any

from assay.detectors.prompt_echo.evals.promptfoo.files import (
    DATA_SUFFIXES,
    ReferredFiles,
    is_reference,
)
from assay.detectors.prompt_echo.evals.promptfoo.prompts import is_named
from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.formats.yaml import listed


def read_providers(written: Any, files: ReferredFiles) -> list[dict[str, Any]]:
    path, found = files.references.origin, []
    for entry in listed(files.follow(written, path)[0]):
        is_data = is_reference(entry) and entry.endswith(DATA_SUFFIXES)
        try:
            loaded = files.content(entry) if is_data else entry
        except Unknowable:
            loaded = entry
        found += [_provider(files.follow(each, path)[0]) for each in listed(loaded)]
    return found


def _provider(written: Any) -> dict[str, Any]:
    """A provider is its id, a mapping with an `id`, or a mapping from its id to the rest."""
    if not isinstance(written, dict):
        return {"id": written}
    if "id" not in written and len(written) == 1:
        [(name, rest)] = written.items()
        return (rest if isinstance(rest, dict) else {}) | {"id": name}
    return written


def chosen_by(providers: list[dict[str, Any]], test: dict[str, Any]) -> list[dict[str, Any]]:
    wanted = [str(reference) for reference in listed(test.get("providers"))]
    return [
        provider
        for provider in providers
        if not wanted
        or any(is_named(str(provider.get(key)), name) for key in ("id", "label") for name in wanted)
    ]
