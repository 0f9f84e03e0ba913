"""A hook as its manager would run it."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from assay.checks.filters import Filter, passes
from assay.checks.managers.model import FACTS, LOCAL, PRE_COMMIT, PREK, ConfiguredHook
from assay.checks.precommit import always_runs
from assay.formats.filetypes import has_types
from assay.formats.yaml import listed as as_list
from assay.repo.tree import Tree

BUILTIN, META = "builtin", "meta"
RUN_NO_COMMAND = ("pygrep", "fail")  # the entry of these languages is a pattern or a message
MANIFEST_KEYS = ("entry", "args", "language", "stages", "always_run", "pass_filenames")
FILTER_KEYS = ("files", "exclude", "types", "types_or", "exclude_types")


class Resolved(NamedTuple):
    """`entry` is shell source if it has a `shell`, and otherwise only split into words.

    top       the config that it is listed in, if that is pre-commit's or prek's
    changes   the keys in which it differs from what is listed, for one trial
    """

    listed: ConfiguredHook
    entry: str
    args: Sequence[str] = ()
    language: str = "system"
    stages: Sequence[str] = ()
    always_run: bool = False
    pass_filenames: bool = False
    filters: Sequence[Filter] = ()
    shell: Sequence[str] = ()
    top: Mapping[str, Any] = {}
    changes: Mapping[str, Any] = {}

    @property
    def command(self) -> str:
        return f"{self.entry.strip()} {shlex.join(() if self.shell else self.args)}".strip()

    @property
    def has_manifest(self) -> bool:
        return self.listed.repo not in (LOCAL, BUILTIN)

    @property
    def repo(self) -> Any:
        """The table of `repos` that it is listed in."""
        own = self.listed.keys
        return next(repo for repo in self.top["repos"] if any(k is own for k in repo["hooks"]))

    def selects(self, path: str, tags: set[str]) -> bool:
        """Its manager's filter, to choose sites by. A verdict comes from a real run."""
        return all(
            has_types(tags, each.types, each.types_or, each.exclude_types) and passes(each, path)
            for each in self.filters
        )

    def changed(self, **keys: Any) -> Resolved:
        return self._replace(**keys, changes={**self.changes, **keys})

    def running(self, words: Sequence[str]) -> Resolved:
        """Another command in the same environment, which is given no files."""
        language = "system" if self.language.endswith("script") else self.language
        hook = self.changed(entry=shlex.join(words), args=[], language=language)
        return hook.changed(always_run=True, pass_filenames=False)._replace(filters=())

    def config(self) -> dict[str, Any]:
        """A config with this hook alone, as a manager runs all the hooks that share an id."""
        # A log file may lie outside the scratch copy.
        keys = {key: value for key, value in self.listed.keys.items() if key != "log_file"}
        return {**self.top, "repos": [{**self.repo, "hooks": [{**keys, **self.changes}]}]}

    def pre_commit_config(self) -> dict[str, Any]:
        """The same without prek's own forms. The caller applies the globs that are left out."""
        top = _for_pre_commit(self.config())
        keys = _for_pre_commit(top["repos"][0]["hooks"][0])
        if self.shell:
            keys["entry"] = shlex.join([*self.shell, "-c", self.entry, self.shell[0]])
        return {**top, "repos": [{**top["repos"][0], "hooks": [keys]}]}

    def with_manifest(self, keys: Mapping[str, Any]) -> Resolved:
        """`keys` are the hook's as pre-commit resolves them."""
        own = Filter("regex", folder=self.listed.folder)
        include, exclude = ([] if k in self.listed.keys else [keys[k]] for k in FILTER_KEYS[:2])
        own = own._replace(
            include=include, exclude=exclude, **{k: keys[k] for k in FILTER_KEYS[2:]}
        )
        fields = {key: keys[key] for key in MANIFEST_KEYS if not (key == "entry" and self.shell)}
        return self._replace(**fields, filters=(*self.listed.filters, own))


def _for_pre_commit(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in keys.items()
        if key not in FACTS["prek-keys"] and not (key in FILTER_KEYS and isinstance(value, dict))
    }


def as_listed(listed: ConfiguredHook, top: Mapping[str, Any], tree: Tree) -> Resolved:
    """All that is known without fetching anything. The id stands for a published hook's entry."""
    hook = Resolved(listed, listed.command, stages=listed.stages, shell=listed.shell)
    hook = hook._replace(pass_filenames=listed.takes_files, filters=listed.filters)
    if listed.manager in (PRE_COMMIT, PREK):
        keys = listed.keys
        is_any_file = listed.repo == LOCAL and "types" not in keys
        return hook._replace(
            entry=str(keys.get("entry", listed.id)),
            args=[str(argument) for argument in as_list(keys.get("args"))],
            language=str(keys.get("language", "system")),
            stages=listed.stages or sorted(FACTS["git-hooks"]),
            always_run=always_runs(listed),
            filters=(*listed.filters, *[Filter("regex", types=["file"])] * is_any_file),
            top=top,
        )
    if listed.script == listed.path:  # a git hook, whether or not its mode lets it run
        first = next(tree.require(listed.path).lines(), "")
        starter = listed.shell or (first[2:].split() if first.startswith("#!") else ())
        return hook._replace(entry=shlex.join([*starter, f"./{listed.path}"]), shell=())
    return hook
