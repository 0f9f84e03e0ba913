"""CI systems of which only the commands are read: `other_ci.toml` says where those are."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from assay.checks.ci import CI, UNKNOWN, Job, Place, Starter, Step, places_of, shell_of, table
from assay.errors import Unreadable
from assay.formats.toml import read_bundled
from assay.formats.yaml import Table, listed, read_yaml
from assay.repo.text import File

TEMPLATE = re.compile(r"<<[\w. -]+>>|\$\{\{[^{}]*\}\}|\$\([A-Z]\w*(?:\.\w+)+\)")


class System(NamedTuple):
    path: str
    scripts: list[str]
    shell: str
    unsure: list[str]
    defaults: dict[str, str] | None = None


@cache
def systems() -> list[System]:
    tables = read_bundled(os.path.dirname(__file__), "other_ci.toml")
    return [System(**keys) for keys in tables.values()]


def read_jobs(system: System, file: File) -> list[Job]:
    """The whole file is one job. A template becomes YAML only later, and gives none."""
    try:
        documents = read_yaml(file)
    except Unreadable:
        return []
    steps, place = list(_steps(system, file.path, documents)), Place(file.path, 1)
    language = str(table(next(iter(documents), None)).get("language", ""))
    has_tests = any(key in keys for keys in map(table, documents) for key in ("test", "jobs"))
    if not (has_tests or (steps and language)) and (
        script := (system.defaults or {}).get(language)
    ):
        steps += [Step([place], script, text=script)]
    return [Job(file.path, steps, starters=[Starter(CI, file.path, place)], place=place)]


def _steps(system: System, path: str, value: object) -> Iterator[Step]:
    for keys in listed(value):
        if isinstance(keys, list):
            yield from _steps(system, path, keys)
        if not isinstance(keys, Table) or not keys.keys().isdisjoint(system.unsure):
            continue
        for key, item in keys.items():
            texts = [text for text in listed(item) if isinstance(text, str)]
            if key not in system.scripts or not texts:
                yield from _steps(system, path, item)
                continue
            # Commands share a shell, so after a `cd` the folder of the others is not known.
            moves = any(re.search(r"\b(?:cd|pushd)\b", text) for text in texts[:-1])
            folder = UNKNOWN if moves or any("orking" in key for key in keys) else ""
            shell = shell_of(system.shell.split())
            name = str(keys.get("name", keys.get("displayName")) or "")
            given = table(keys.get("environment", keys.get("env")))
            variables = {str(key): [_text_of(each)] for key, each in given.items()}
            for text in texts:
                places, script = places_of(path, text), TEMPLATE.sub(UNKNOWN, text)
                yield Step(places, script, (shell,), folder, variables, text=text, name=name)


def _text_of(value: object) -> str:
    """A table stands for a secret."""
    return TEMPLATE.sub(UNKNOWN, str(value)) if isinstance(value, str | int) else UNKNOWN
