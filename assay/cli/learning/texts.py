"""What a file of each type must be like to parse."""

from __future__ import annotations

import ast
import json
import posixpath
import warnings
from collections.abc import Callable, Iterator

import tomli
import yaml

from assay.cli.learning.words import WORDS


def _read_yaml(text: str) -> object:
    return yaml.load(text.encode(errors="replace"), getattr(yaml, "CBaseLoader", yaml.BaseLoader))


_PARSERS: dict[str, Callable[[str], object]] = {
    ".json": json.loads,
    ".py": ast.parse,
    ".toml": tomli.loads,
    ".yaml": _read_yaml,
    ".yml": _read_yaml,
}


def comment(path: str, text: str) -> str:
    return str(WORDS.data["comments"].get(posixpath.splitext(path)[1], "{}").replace("{}", text))


def plain_text(path: str) -> str:
    """What a file of this type holds when it holds nothing of note."""
    plain = WORDS.data["plain-texts"].get(posixpath.splitext(path)[1])
    return str(plain or comment(path, "Nothing to see.") + "\n")


def as_files(path: str, text: str, *, must_parse: bool) -> Iterator[str]:
    """The texts of a file of this type that hold this snippet, the most natural first."""
    suffix = posixpath.splitext(path)[1]
    if not parses(path, text):
        if suffix == ".py":
            forms = (form.replace("{}", text) for form in WORDS.data["python-completions"])
            yield from [f"{code}\n" for code in forms if parses(path, code)][:1]
        elif must_parse:
            quoted = json.dumps(text, ensure_ascii=False)
            yield WORDS.data["wrappers"][suffix].replace("{}", quoted) + "\n"
        if must_parse:
            return
    yield text if text.endswith("\n") else f"{text}\n"


def parses(path: str, text: str) -> bool:
    suffix = posixpath.splitext(path)[1]
    try:
        with warnings.catch_warnings(action="ignore"):
            return suffix not in _PARSERS or isinstance(
                _PARSERS[suffix](text), dict | list | ast.AST
            )
    except (SyntaxError, ValueError, RecursionError, MemoryError, yaml.YAMLError):
        return False
