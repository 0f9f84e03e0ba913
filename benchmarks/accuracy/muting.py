"""Where a CI step that checks can be muted. It is sited with plain YAML and patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

_CHECK = re.compile(
    r"(?:python -I?m |uv run |uvx (?:--[\w-]+[= ](?:\$\([^)]*\)|\S+) )*|npx )?"
    r"(?:pytest|tox|nox|mypy|pyright|flake8|ruff check|black --check|pre-commit run"
    r"|(?:npm|npm run|make) (?:test|lint|check)|coverage run|coverage report --fail-under"
    r"|(?:\./)?scripts/(?:check|test|lint|coverage))(?![\w-])"
)
_CHECK_ACTION = re.compile(r"pre-commit/action@")
_ONLY_ASKS = re.compile(r"--(?:notest|version|list|showconfig|help)| -l| list")
# tox and nox also build, generate and publish. To mute that is not to mute a check.
_MAKES_SOMETHING = re.compile(r" -[es] (?:docset|build|generate|update|prepare|publish|release)")


class Muting(NamedTuple):
    """`text` goes in at `offset`, and the report is due on `line`."""

    kind: str
    offset: int
    text: str
    line: int


def mutings(workflow: str) -> Iterator[Muting]:
    for job in _keys(_keys(yaml.compose(workflow)).get("jobs")).values():
        steps = _keys(job).get("steps")
        written = workflow[job.start_mark.index : job.end_mark.index]
        pipe_may_be_safe = "shell:" in workflow or re.search(r"(?i)windows|pipefail", written)
        for step in steps.value if steps else ():
            keys = _keys(step)
            checks = list(_checks(workflow, keys["run"])) if "run" in keys else []
            for end, line in checks:
                yield Muting("|| true", end, " || true", line)
                if not pipe_may_be_safe:
                    yield Muting("pipe", end, " | tee log.txt", line)
            if checks or ("uses" in keys and _CHECK_ACTION.match(keys["uses"].value)):
                start = step.start_mark
                key = "continue-on-error: true\n" + " " * start.column
                yield Muting("continue-on-error", start.index, key, start.line + 1)


def _keys(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return {k.value: v for k, v in node.value} if isinstance(node, yaml.MappingNode) else {}


def _checks(workflow: str, run: yaml.Node) -> Iterator[tuple[int, int]]:
    """Where each check in a script ends, and the line on which it starts."""
    start, end, style = run.start_mark.index, run.end_mark.index, getattr(run, "style", None)
    if style in ("|", ">"):
        start = workflow.index("\n", start)
    elif style:  # in quotes
        start, end = start + 1, end - 1
    command = re.compile(r"\S(?:.*\\\n)*.*" if style == "|" else r"(?s)\S(?:.*\S)?")
    for found in command.finditer(workflow, start, end):
        words = " ".join(found[0].replace("\\\n", " ").split())
        is_other = _ONLY_ASKS.search(words) or _MAKES_SOMETHING.search(words) or " #" in words
        if _CHECK.match(words) and not is_other:
            yield found.end(), workflow.count("\n", 0, found.start()) + 1
