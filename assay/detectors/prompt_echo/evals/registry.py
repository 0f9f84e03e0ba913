"""A file of the OpenAI evals registry: the scorer of each eval, and where its samples are."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from assay.detectors.prompt_echo.evals.references import References

_ENTRY_KEYS = {"class", "id", "evals"}


class Eval(NamedTuple):
    """`scorer` is the class, as module:name; `samples` is `samples_jsonl` as it is written."""

    scorer: str
    samples: str
    ignore_case: bool


def is_registry(data: object, *, named_so: bool) -> bool:
    """A file that is `named_so` may hold only aliases; any other needs a class with samples."""
    if not isinstance(data, dict):
        return False
    if named_so:
        return any(isinstance(e, dict) and _ENTRY_KEYS & e.keys() for e in data.values())
    return any(spec.samples for spec in evals_in(data))


def evals_in(registry: dict[str, Any]) -> Iterator[Eval]:
    for entry in registry.values():
        if isinstance(entry, dict) and "class" in entry:
            arguments = entry["args"] if isinstance(entry.get("args"), dict) else {}
            samples = str(arguments.get("samples_jsonl") or "")
            ignore_case = arguments.get("ignore_case") not in (None, False, "no", "off")
            yield Eval(str(entry["class"]), samples, ignore_case)


def sample_paths(spec: Eval, references: References) -> list[str]:
    """As evals looks for them: from where it is run, then in the registry's data folder."""
    tree, folder = references.tree, posixpath.dirname(references.origin)
    registry, found, _ = f"/{folder}/".rpartition("/evals/")
    data = posixpath.join(registry[1:] if found else folder, "data")
    expected = references.locate(data, spec.samples)
    others = (
        [] if ".." in spec.samples else [references.locate(f, spec.samples) for f in ("", folder)]
    )
    path = next(filter(tree.exists, [*others[:1], expected, *others[1:]]), expected)
    if path.endswith(".jsonl") or path in tree.tracked():
        return [path]
    return references.expand("", f"{path}/*.jsonl") if tree.exists(path) else [path]
