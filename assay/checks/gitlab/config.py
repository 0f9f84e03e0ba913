"""One GitLab pipeline's files as one config: includes, inputs, `extends` and `!reference`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from assay.checks.ci import UNKNOWN, Place, table
from assay.formats.yaml import Items, Table, Text, listed, read_yaml
from assay.repo.globs import Globs
from assay.repo.text import File

_NESTING_LIMIT = 11  # GitLab's own, for `extends`
_MOST_INCLUDES = 150  # GitLab's own
_INPUT = re.compile(r"\$\[\[\s*(?:inputs\.([\w-]+)\s*|[^\]\n]*)\]\]")
_OWN_COMPONENT = re.compile(r".*\$\{?CI_PROJECT_(?:PATH|NAME)\}?/([\w.-]+)@.*")


class Written(NamedTuple):
    value: Any
    place: Place


Keys = dict[str, Written]


class PipelineConfig:
    """`open_file` gives None for a file that is not there."""

    def __init__(self, paths: list[str], open_file: Callable[[str], File | None]) -> None:
        self._paths = paths
        self._open = open_file
        self._seen: set[tuple[str, str]] = set()
        self._extended: dict[str, Keys] = {}
        self._budget = 100_000  # script lines, against references that multiply
        self.top: Keys = {}
        self.entries: dict[str, Keys] = {}
        self.has_outside_includes = False

    def include(self, written: object) -> None:
        for item in listed(written):
            keys = item if isinstance(item, dict) else {"local": item}
            paths = self._named(keys)
            self.has_outside_includes |= not paths
            for path in paths:
                self._read(path, table(keys, "inputs"))

    def _named(self, keys: dict[str, Any]) -> list[str]:
        if own := _OWN_COMPONENT.fullmatch(str(keys.get("component"))):
            return [f"templates/{own[1]}.yml", f"templates/{own[1]}/template.yml"]
        is_ours = "CI_PROJECT_PATH" in str(keys.get("project"))
        paths = []
        for local in listed(keys.get("file" if is_ours else "local")):
            pattern = re.sub(r"\$\{?\w+\}?", "*", str(local).removeprefix("./").lstrip("/"))
            globs = Globs(["/" + pattern.replace("**.", "**/*.")])
            paths += [p for p in self._paths if p in globs] if "*" in pattern else [pattern]
        return [path for path in paths if "://" not in path]

    def _read(self, path: str, given: Table) -> None:
        if (path, repr(given)) in self._seen or len(self._seen) > _MOST_INCLUDES:
            return
        self._seen.add((path, repr(given)))
        file = self._open(path)
        documents = list(map(table, read_yaml(file) if file else ()))
        declared = table(documents[0] if documents else None, "spec", "inputs")
        inputs = {name: table(keys).get("default", UNKNOWN) for name, keys in declared.items()}
        for top in (_with_inputs(d, inputs | given) if declared else d for d in documents):
            self.include(top.get("include"))
            for name, keys in top.items():
                self.top[name] = Written(keys, Place(path, top.lines.get(name, 1)))
                if isinstance(keys, Table):
                    own = {k: Written(v, Place(path, keys.lines[k])) for k, v in keys.items()}
                    self.entries[name] = _merged(self.entries.get(name, {}), own)

    def keys(self, name: str) -> Keys:
        if name not in self._extended:
            self._extended[name] = {}  # ends a cycle
            own, merged = self.entries.get(name, {}), Keys()
            for parent in listed(own["extends"].value) if "extends" in own else ():
                merged = _merged(merged, self.keys(str(parent)))
            self._extended[name] = _merged(merged, own)
        return self._extended[name]

    def items(self, written: Written | None, depth: int = 0) -> Iterator[Written]:
        """A list that may nest and refer to others, as its single items."""
        self._budget -= 1
        if written is None or depth > _NESTING_LIMIT or self._budget < 0:
            return
        value = written.value
        if isinstance(value, Items) and value.tag == "!reference" and value:
            name, *keys = map(str, value)
            found = self.keys(name).get(keys[0]) if keys else self.top.get(name)
            if found and keys[1:]:
                found = found._replace(value=table(found.value, *keys[1:-1]).get(keys[-1]))
            yield from self.items(found or written._replace(value=UNKNOWN), depth + 1)
        elif isinstance(value, list):
            for item in value:
                yield from self.items(written._replace(value=item), depth + 1)
        elif value is not None:
            yield written


def _merged(earlier: Keys, later: Keys) -> Keys:
    merged = dict(earlier)
    for key, (value, place) in later.items():
        merged[key] = Written(
            _deeply(earlier[key].value, value) if key in earlier else value, place
        )
    return merged


def _deeply(earlier: object, later: object) -> object:
    """Mappings are merged at any depth. Any other value replaces the one before."""
    if not (isinstance(earlier, Table) and isinstance(later, Table)):
        return later
    merged = Table(later.line)
    merged.update(earlier | {key: _deeply(earlier.get(key), item) for key, item in later.items()})
    merged.lines = earlier.lines | later.lines
    return merged


def _with_inputs(value: Any, inputs: dict[str, Any]) -> Any:
    """A value that is one input and nothing else takes that input's type."""
    if isinstance(value, Table):
        filled = Table(value.line)
        for key, item in value.items():
            name = str(_with_inputs(key, inputs))
            filled[name], filled.lines[name] = _with_inputs(item, inputs), value.lines[key]
        return filled
    if isinstance(value, Items):
        value[:] = [_with_inputs(item, inputs) for item in value]
    elif isinstance(value, str) and "$[[" in value:
        whole = _INPUT.fullmatch(value)
        if whole and not isinstance(inputs.get(whole[1], ""), str):
            return _unplaced(inputs[whole[1]])
        text = Text(_INPUT.sub(lambda found: str(inputs.get(found[1], UNKNOWN)), value))
        text.line, text.last_line = getattr(value, "line", 1), getattr(value, "last_line", 1)
        return text
    return value


def _unplaced(value: Any) -> Any:
    """An input's lines are those of another file."""
    if isinstance(value, list):
        return [item[:] if isinstance(item, str) else item for item in value]
    return value
