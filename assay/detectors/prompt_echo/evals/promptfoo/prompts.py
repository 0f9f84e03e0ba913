"""The prompts of a promptfoo config, in each of the ways that they are written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from assay.detectors.prompt_echo.evals.promptfoo.files import ReferredFiles, is_reference
from assay.detectors.prompt_echo.evals.promptfoo.sheets import rows
from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.errors import Unreadable
from assay.formats.yaml import listed

_FILE_NAME = re.compile(r"[^\n{]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s|sh|rb)(?::[\w.]+)?")
_SERVICES = ("exec:", "portkey://", "langfuse://", "helicone://")
_SEPARATOR = re.compile(r"^[ \t]*---[ \t]*$", re.MULTILINE)
_NO_PROMPT = ("", "prompt")


class Prompt(NamedTuple):
    """`template` is text, chat messages, or the `Unknowable` that stands in for either."""

    template: Any
    names: tuple[str, ...]

    def is_among(self, wanted: object) -> bool:
        """Whether a `prompts` filter of a test or a provider lets this prompt through."""
        return not isinstance(wanted, list) or any(
            is_named(name, str(reference)) for name in self.names for reference in wanted
        )


def is_named(name: str, reference: str) -> bool:
    start = reference[:-1] if reference.endswith("*") else f"{reference}:"
    return name == reference or name.startswith(start)


def read_prompts(written: Any, files: ReferredFiles) -> Iterator[Prompt]:
    written, path = files.follow(written or "{{prompt}}", files.references.origin)
    if isinstance(written, dict) and not written.keys() & {"raw", "id"}:
        written = [{"raw": raw, "label": label} for raw, label in written.items()]
    for entry in listed(written):
        entry, _ = files.follow(entry, path)
        source, names = entry, []
        if isinstance(entry, dict) and entry.keys() & {"raw", "id"}:
            source = entry.get("raw") or entry.get("id")
            names = [str(entry[key]) for key in ("label", "id") if key in entry]
        try:
            for template, *labels in _templates(source, files):
                yield Prompt(_structured(template), (*names, *labels))
        except Unknowable as needs:
            yield Prompt(needs, (*names, str(source)))


def _templates(source: Any, files: ReferredFiles) -> Iterator[tuple[Any, ...]]:
    if not isinstance(source, str):
        yield (source,)
    elif is_reference(source) or source.startswith(_SERVICES) or _is_file(source, files):
        for path in files.paths(source):
            yield from ((*found, path, source) for found in _in_file(path, files))
    else:
        yield source, source


def _is_file(source: str, files: ReferredFiles) -> bool:
    """A bare name is a file too, but a sentence that ends in one is a prompt."""
    if " " not in source and source.endswith("/*"):
        return True
    return bool(_FILE_NAME.fullmatch(source)) and (
        " " not in source or files.references.tree.exists(f"{files.folder}/{source}".lstrip("/"))
    )


def _in_file(path: str, files: ReferredFiles) -> Iterator[tuple[Any, ...]]:
    text = files.text(path)
    if path.endswith(".txt"):
        yield from ((part.strip(),) for part in _SEPARATOR.split(text) if part.strip())
    elif path.endswith(".jsonl"):
        yield from ((line,) for line in text.split("\n") if line.strip())
    elif path.endswith(".csv") and "," in text:
        found = (row for _, row in rows(files.references.open(path)) if row.get("prompt"))
        yield from ((row["prompt"].strip(), row.get("label", "")) for row in found)
    elif path.endswith(".csv"):
        yield from ((line,) for line in text.split("\n") if line.strip().lower() not in _NO_PROMPT)
    elif path.endswith((".yaml", ".yml", ".json")):
        try:
            data = json.loads(text) if path.endswith(".json") else files.data(path)
        except (ValueError, Unreadable):
            data = text  # it is data only once its template tags are rendered
        yield (_with_files(data, files),)
    else:
        yield (text,)


def _with_files(value: Any, files: ReferredFiles) -> Any:
    if isinstance(value, dict):
        return {key: _with_files(item, files) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_files(item, files) for item in value]
    return files.content(value) if is_reference(value) else value


def _structured(template: Any) -> Any:
    """JSON is rendered string by string, so that a quote in a variable cannot break it."""
    if isinstance(template, str) and template.lstrip()[:1] in ("[", "{"):
        try:
            return json.loads(template)
        except ValueError:
            pass
    return template
