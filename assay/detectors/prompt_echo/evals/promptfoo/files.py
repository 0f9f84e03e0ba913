"""What stands behind `file://` and `$ref` in a promptfoo config."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from assay.detectors.prompt_echo.evals.references import References, Unknowable
from assay.errors import Unreadable
from assay.formats.records import read_values
from assay.formats.yaml import Table, listed, read_yaml
from assay.repo.text import File

CODE = "code"
DATA_SUFFIXES = (".yaml", ".yml", ".json")
REFERENCE_LIMIT = 50
EXPANSION_LIMIT = 1_000_000
_SCRIPT = re.compile(r"\.(?:[cm]?[jt]s|py|rb|sh|bash|exe|bat|cmd|ps1|pl|go)(?::[\w.:]+)?$", re.I)
_MEDIA = re.compile(r"\.(?:pdf|xlsx?(?:#.*)?|png|jpe?g|gif|webp|svg|mp[34]|wav|ogg|webm)$", re.I)


def is_reference(value: object) -> bool:
    return isinstance(value, str) and value.startswith("file://")


def is_loaded(value: object) -> bool:
    return isinstance(value, str) and value.startswith(("file://", "package:"))


def document(file: File) -> Any:
    """A YAML or JSON file. promptfoo reads both as YAML, so its JSON may have comments."""
    if file.path.endswith(".json"):
        with suppress(Unreadable):
            return next((value for value, _ in read_values(file)), None)
    return next(iter(read_yaml(file)), None)


class ReferredFiles:
    """Loads each file once. Paths start at the config's folder unless another is given."""

    def __init__(self, references: References) -> None:
        self.references = references
        self.folder = posixpath.dirname(references.origin)
        self._data: dict[str, Any] = {}
        self._texts: dict[str, str] = {}
        self._expansions = 0

    def paths(self, target: str, folder: str | None = None) -> list[str]:
        if _SCRIPT.search(target) or target.startswith(("exec:", "package:")):
            raise Unknowable(CODE)
        if _MEDIA.search(target):
            raise Unknowable("a file that is not text")
        return self.references.expand(self.folder if folder is None else folder, target)

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.references.open(path).text()
        return self._texts[path]

    def data(self, path: str) -> Any:
        if path not in self._data:
            self._data[path] = document(self.references.open(path))
        return self._data[path]

    def content(self, target: str) -> Any:
        """The data or the text in a file, or a list of them for a glob."""
        found = [
            self.data(path) if path.endswith(DATA_SUFFIXES) else self.text(path).strip()
            for path in self.paths(target)
        ]
        return found[0] if len(found) == 1 else [item for each in found for item in listed(each)]

    def follow(self, value: Any, path: str) -> tuple[Any, str]:
        """A value with its `$ref` followed, and the file in which that is written."""
        self._expansions += len(value) if isinstance(value, list) else 0
        if self._expansions > EXPANSION_LIMIT:
            cause = f"has references that expand to more than {EXPANSION_LIMIT:,} values"
            raise Unreadable(self.references.origin, cause, "nest fewer references")
        for _ in range(REFERENCE_LIMIT):
            if not isinstance(value, dict) or not isinstance(value.get("$ref"), str):
                return value, path
            beside, origin = value, path
            target, _hash, pointer = value["$ref"].partition("#")
            if target:
                path = self.paths(target, posixpath.dirname(path))[0]
            value = self._at(path, pointer, origin, beside)
            self._expansions += len(value) if isinstance(value, list) else 0
            if len(beside) > 1 and isinstance(value, dict):
                merged = Table(getattr(beside, "line", 1))
                merged.update(value | {key: beside[key] for key in beside if key != "$ref"})
                value = merged
        raise Unreadable(path, "has a $ref that leads back to itself", "correct it")

    def table(self, written: Any, what: str, path: str) -> dict[str, Any]:
        written, path = self.follow(written, path)
        written = self.content(written) if is_reference(written) else written
        if written is not None and not isinstance(written, dict):
            cause = f"{what} must be a mapping, not {written!r:.60}"
            raise Unreadable(path, cause, "correct it", getattr(written, "line", None))
        return written or {}

    def _at(self, path: str, pointer: str, origin: str, reference: dict[str, Any]) -> Any:
        value = self.data(path)
        try:
            for step in filter(None, unquote(pointer).split("/")):
                step = step.replace("~1", "/").replace("~0", "~")
                value = value[int(step) if isinstance(value, list) else step]
        except (LookupError, TypeError, ValueError):
            cause = f"$ref {reference['$ref']} leads nowhere"
            raise Unreadable(origin, cause, "correct it", getattr(reference, "line", 1)) from None
        return value

    def items(self, value: Any, path: str, depth: int = 0) -> Iterator[tuple[Any, str]]:
        """The members of a list, and their files, where any member may stand for further ones."""
        if depth > REFERENCE_LIMIT:
            raise Unreadable(path, "has a reference that leads back to itself", "correct it")
        value, path = self.follow(value, path)
        if is_reference(value):
            for found in self.paths(value):
                yield from self.items(self.data(found), found, depth + 1)
        elif isinstance(value, list):
            for item in value:
                yield from self.items(item, path, depth + 1)
        elif value is not None:
            yield value, path
