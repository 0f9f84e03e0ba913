"""The hooks and custom rules that a repository has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.checks.managers import read_hooks
from assay.checks.managers.model import LOCAL, PRE_COMMIT, PREK
from assay.gate.settings import read_settings_file
from assay.repo.tree import Tree
from assay.rules import read_rules

_ID_KEY = re.compile(r"""\bid\s*=\s*["']([^"'\n]+)""")
_SCRIPT = re.compile(r"(?<![\w./-])(?:\./)?([\w./-]++)")


class ListedGuard(NamedTuple):
    """`names` are its id, alias and display name. One that `is_own` needs explaining."""

    kind: str
    names: list[str]
    path: str
    line: int
    is_own: bool
    scripts: list[str]


def read_guards(tree: Tree) -> Iterator[ListedGuard]:
    for hook in read_hooks(tree):
        names = [*hook.names, *([str(hook.keys["name"])] if hook.keys.get("name") else [])]
        # Other managers have no ids that a document could be expected to give.
        is_own = hook.repo == LOCAL and hook.manager in (PRE_COMMIT, PREK)
        scripts = _scripts(tree, hook.script or hook.command)
        yield ListedGuard("local hook", names, hook.path, hook.line, is_own, scripts)
    if rules := read_rules(tree):
        path = read_settings_file(tree).path
        lines = enumerate(tree.require(path).lines(), 1)
        places = {name: number for number, line in lines for name in _ID_KEY.findall(line)}
        for rule in rules:
            scripts = _scripts(tree, " ".join([*rule.words, rule.module]))
            yield ListedGuard("custom rule", [rule.id], path, places.get(rule.id, 1), True, scripts)


def _scripts(tree: Tree, command: str) -> list[str]:
    """The first tracked file in a command, which is what it runs unless an option comes first."""
    before_options = re.split(r"\s--\w", command, maxsplit=1)[0]
    return [word for word in _SCRIPT.findall(before_options) if word in tree.tracked()][:1]
