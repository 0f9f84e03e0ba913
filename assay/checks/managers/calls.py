"""A command line of pre-commit or prek, and the hooks that it runs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from assay.checks.launchers import operands, option_values, program
from assay.checks.managers.model import FACTS, PRE_COMMIT, PREK, ConfiguredHook
from assay.checks.precommit import CONFIG_NAMES, ONLY_BY_NAME, Config, stage_names
from assay.formats.yaml import listed


class ManagerCall(NamedTuple):
    """One `pre-commit run` or `prek run`. A word that holds a `$` may be anything.

    stages   with none, every stage
    ids      hooks, and for prek `folder/` and `folder:hook`; with none, every hook
    config   the file given with `-c`, from the root
    """

    stages: Sequence[str] = ("pre-commit",)
    ids: Sequence[str] = ()
    skipped: Sequence[str] = ()
    manager: str = PRE_COMMIT
    folder: str = ""
    config: str = ""
    groups: Sequence[str] = ()
    required_groups: Sequence[str] = ()
    barred_groups: Sequence[str] = ()
    names_files: bool = True

    @classmethod
    def of(
        cls, words: Sequence[str], skip: Iterable[str] = (), folder: str = ""
    ) -> ManagerCall | None:
        """`skip` holds the values of `SKIP`, and `folder` is where the command runs."""
        manager = program(words[0]).replace("_", "-")
        if manager not in (PRE_COMMIT, PREK) or {"-h", "--help", "-V", "--version"} & {*words}:
            return None
        before_files = words[: words.index("--files")] if "--files" in words else words
        ids = operands(before_files, *FACTS["options-with-a-value"])
        if ids[:1] == ["run"]:
            del ids[0]
        elif ids and (manager == PRE_COMMIT or ids[0] in FACTS["prek-commands"] or "$" in ids[0]):
            return None
        folder = _joined(folder, *option_values(words, "-C", "--cd"))
        groups, required, barred = (
            option_values(words, option) for option in ("--group", "--require-group", "--no-group")
        )
        stages = stage_names(option_values(words, "--hook-stage", "--stage"))
        if not stages and not (groups or required or barred):
            # prek runs a hook that is asked for by name, even one that waits for `manual`.
            is_named = manager == PREK and ids and not any(id.endswith("/") for id in ids)
            stages = ["pre-commit", "manual"] if is_named else ["pre-commit"]
        skipped = option_values(words, "--skip") or [id for v in skip for id in v.split(",")]
        config = "".join(option_values(words, "-c", "--config")[-1:])
        names_files = any(map(FACTS.pattern("options-that-name-files", re.S).fullmatch, words[1:]))
        skipped = [id.strip() for id in skipped]
        config = config and _joined(folder, config)
        return cls(
            stages, ids, skipped, manager, folder, config, groups, required, barred, names_files
        )

    def covers(self, hook: ConfiguredHook) -> bool:
        groups = set(map(str, listed(hook.keys.get("groups"))))
        return (
            hook.manager in (PRE_COMMIT, PREK)
            and self._reads(hook)
            and (not hook.stages or _shares(self.stages, hook.stages))
            and (not self.ids or any("$" in id or self._names(id, hook) for id in self.ids))
            and not any(self._names(id, hook) for id in self.skipped)
            and _shares(self.groups, groups)
            and all(_shares([group], groups) for group in self.required_groups)
            and groups.isdisjoint(self.barred_groups)
        )

    def _reads(self, hook: ConfiguredHook) -> bool:
        if self.config:
            return self.config == hook.path or "$" in self.config
        if self.manager == PRE_COMMIT:
            # A folder of the work tree is no workspace to pre-commit, which goes to the root.
            return hook.path in CONFIG_NAMES[1:]
        is_inside = f"{hook.folder}/".startswith(f"{self.folder}/") or not self.folder
        return hook.idle != ONLY_BY_NAME and (is_inside or not hook.folder)

    def _names(self, selector: str, hook: ConfiguredHook) -> bool:
        if self.manager == PRE_COMMIT or not re.search("[:/]", selector):
            return selector in hook.names
        project, _, name = selector.partition(":")
        folder = _joined(self.folder, project)
        if name:
            return name in hook.names and (not project or folder == hook.folder)
        return not folder or f"{hook.folder}/".startswith(f"{folder}/")


def pre_commit_ci(config: Config) -> ManagerCall | None:
    """The run that the hosted service makes, if the config has settings for it."""
    if "ci" not in config.keys:
        return None
    settings = config.keys["ci"] if isinstance(config.keys["ci"], dict) else {}
    return ManagerCall(skipped=list(map(str, listed(settings.get("skip")))))


def _shares(wanted: Sequence[str], present: Iterable[str]) -> bool:
    return not wanted or any("$" in name for name in wanted) or not set(wanted).isdisjoint(present)


def _joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join("/", *parts)).strip("/")
