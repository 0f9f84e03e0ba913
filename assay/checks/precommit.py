"""The user's `.pre-commit-config.yaml` as it is written, without fetching any hook repository."""

from __future__ import annotations

import re
from typing import NamedTuple

from assay.errors import Unreadable
from assay.formats.yaml import Table, read_yaml
from assay.repo.tree import Tree

CONFIG_PATH = ".pre-commit-config.yaml"
_OLD_STAGE_NAMES = {"commit": "pre-commit", "push": "pre-push", "merge-commit": "pre-merge-commit"}


class ConfiguredHook(NamedTuple):
    """One entry of a `hooks` list. `keys` holds what the user wrote, with the line of each."""

    repo: str
    id: str
    line: int
    keys: Table


class Config(NamedTuple):
    path: str
    keys: Table
    hooks: list[ConfiguredHook]

    def names(self) -> list[str]:
        """Each id and alias by which a hook can be called."""
        keys = ("id", "alias")
        return [str(hook.keys[key]) for hook in self.hooks for key in keys if key in hook.keys]

    def selects(self, path: str, hook: ConfiguredHook | None = None) -> bool:
        """Whether `files` and `exclude`, at the top and on the hook, let this path through."""
        return all(
            re.search(keys.get("files") or "", path)
            and not re.search(keys.get("exclude") or "^$", path)
            for keys in (self.keys, hook.keys if hook else Table())
        )


def stage_names(stages: object) -> list[str]:
    """A list of stages, under their present names."""
    listed = stages if isinstance(stages, list) else []
    return [_OLD_STAGE_NAMES.get(str(stage), str(stage)) for stage in listed]


def read_config(tree: Tree) -> Config | None:
    file = tree.find(CONFIG_PATH) or tree.find(".pre-commit-config.yml")
    if file is None:
        return None
    top = next(iter(read_yaml(file, old_booleans=True)), None)
    hooks = []
    for repo in _tables(top, "repos", file.path):
        for keys in _tables(repo, "hooks", file.path):
            _check_filters(keys, file.path)
            line = keys.lines.get("id", keys.line)
            hooks.append(ConfiguredHook(str(repo.get("repo")), str(keys.get("id")), line, keys))
    assert isinstance(top, Table)
    _check_filters(top, file.path)
    return Config(file.path, top, hooks)


def _tables(parent: object, key: str, path: str) -> list[Table]:
    items = parent.get(key) if isinstance(parent, Table) else None
    if not isinstance(items, list) or not all(isinstance(item, Table) for item in items):
        remedy = "correct it until `pre-commit validate-config` accepts it"
        raise Unreadable(path, f"has no list of `{key}`", remedy, getattr(parent, "line", None))
    return items


def _check_filters(keys: Table, path: str) -> None:
    for key in ("files", "exclude"):
        try:
            re.compile(keys.get(key) or "")
        except (re.error, TypeError) as error:
            cause = f"`{key}` is not a regular expression: {error}"
            raise Unreadable(path, cause, "correct it", keys.lines[key]) from None
