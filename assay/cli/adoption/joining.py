"""Lists our hooks with the manager that a repository uses."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence

from assay.checks.managers.config_files import as_table, read_config_file
from assay.checks.managers.model import HUSKY, LEFTHOOK, LINT_STAGED, LOCAL
from assay.checks.precommit import stage_names
from assay.cli.adoption.config_text import CannotInsert
from assay.cli.adoption.fit import Fit
from assay.cli.adoption.git_hooks import COMMIT_STAGES, MESSAGE_STAGE, Manager
from assay.cli.adoption.listed import Listed
from assay.cli.adoption.manifest import local_entry
from assay.cli.adoption.proposal import Proposal
from assay.cli.adoption.source import Origin
from assay.detectors import load_hook
from assay.formats.yaml import listed
from assay.gate.model import MESSAGE, Hook

AUDIT_HOOK = "audit-hooks"
OLDEST_PYTHON = (3, 11)
_INSTALLED_STAGES = "default_install_hook_types"
_PREAMBLE = re.compile(r"(?:#!.*\n)?(?:\s*\..*husky\.sh.*\n)?")
_EVERY_FILE = ("*", "**", "**/*")


class Joining:
    """Adds to the proposal, as it stands when this is made."""

    def __init__(self, tree: Proposal, manager: Manager, source: Origin | None) -> None:
        self.tree = tree
        self.manager = manager
        self._source = source
        self._listed = Listed(tree)
        beside = [e for entries in self._listed.entries.values() for e in entries]
        self._beside = next((entry for entry in beside if entry.path == manager.path), None)
        self._is_local = self._beside.repo == LOCAL if self._beside else source is None

    @property
    def installs_us(self) -> bool:
        """Whether the manager installs our hooks itself, and so heeds `language_version`."""
        return self.manager.lists_hook_ids and not self._is_local

    def add(self, hooks: Sequence[Hook], pythons: Mapping[str, str], blind: Sequence[str]) -> None:
        """`pythons` holds the `language_version` of some hooks. The `blind` must not be run."""
        if self.manager.lists_hook_ids:
            self._add_entries(hooks, pythons)
            return
        for stage, command in self._commands(hooks, blind):
            if self.manager.name == LEFTHOOK:
                keys = [stage, "commands", "assay"]
                self.tree.add(self.manager.path, keys, {"run": command.replace('"$1"', "{1}")})
            elif self.manager.name == LINT_STAGED:
                self._add_to_lint_staged(command)
            else:
                self._add_to_script(f"{self.manager.path}/{stage}", command)

    def _commands(self, hooks: Sequence[Hook], blind: Sequence[str]) -> Iterator[tuple[str, str]]:
        """One process serves all hooks, apart from those that read the message."""
        check = " --skip ".join(["assay check", *blind])
        if any(hook.takes != MESSAGE for hook in hooks):
            stages = COMMIT_STAGES[:1] if self.manager.name == LINT_STAGED else COMMIT_STAGES
            yield from ((stage, check) for stage in stages)
        for hook in hooks:
            if hook.takes == MESSAGE:
                yield MESSAGE_STAGE, f'assay run {hook.id} "$1"'

    def _add_to_script(self, path: str, command: str) -> None:
        """First, since the script may end in `exec` or `exit`, or change its folder."""
        text = self.tree.text(path) or ("" if self.manager.name == HUSKY else "#!/bin/sh\n")
        if any(hook.path == path and not hook.shell for hook in self._listed.hooks):
            raise CannotInsert
        text += "\n" if text and not text.endswith("\n") else ""
        line = f"{command} || exit\n"
        self.tree.propose(path, _PREAMBLE.sub(lambda found: found[0] + line, text, count=1))

    def _add_to_lint_staged(self, command: str) -> None:
        path = self.manager.path
        outer = [LINT_STAGED] if path.startswith("package.") else []
        keys = read_config_file(self.tree.require(path))
        taken = as_table(keys[LINT_STAGED]) if outer else keys
        glob = next((glob for glob in _EVERY_FILE if glob not in taken), None)
        if not glob or "linters" in taken:
            raise CannotInsert
        self.tree.add(path, [*outer, glob], command)

    def lacks(self, fit: Fit) -> bool:
        """A hook that the user's own `assay check` skips was left out on purpose."""
        return not fit.is_listed and (fit.takes == MESSAGE or not self._listed.checks)

    def _add_entries(self, hooks: Sequence[Hook], pythons: Mapping[str, str]) -> None:
        path, config, beside = self.manager.path, self._listed.config, self._beside
        entries = [self._entry(h, pythons.get(h.id) or self._python_if_too_old(h)) for h in hooks]
        if beside and config:
            repos = enumerate(config.keys["repos"])
            index = next(n for n, repo in repos if any(k is beside.keys for k in repo["hooks"]))
            self.tree.add(path, ["repos", index, "hooks"], entries)
        else:
            place = self._source._asdict() if self._source else {"repo": LOCAL}
            self.tree.add(path, ["repos"], [place | {"hooks": entries}])

    def complete(self) -> Iterator[str]:
        """Sets the keys at the top of a config that our entries need, and says what it has set."""
        config, ours = self._listed.config, self._listed.entries
        if not (config and self._beside and self.manager.lists_hook_ids):
            return
        keys, reads_messages = config.keys, any(load_hook(i).takes == MESSAGE for i in ours)
        stages = [*COMMIT_STAGES, MESSAGE_STAGE] if reads_messages else COMMIT_STAGES
        yield from self._extend(
            [_INSTALLED_STAGES], stages, stage_names(keys.get(_INSTALLED_STAGES))
        )
        if not config.path.endswith(".toml"):
            # pre-commit.ci has no network, which the audit needs, and no `assay` command.
            kept_off = [i for i in ours if i == AUDIT_HOOK or (self._is_local and "ci" in keys)]
            yield from self._extend(["ci", "skip"], kept_off, as_table(keys.get("ci")).get("skip"))

    def _extend(self, keys: list[str], wanted: Sequence[str], present: object) -> Iterator[str]:
        if missing := [value for value in wanted if value not in listed(present)]:
            try:
                self.tree.add(self.manager.path, keys, missing)
                yield f"{': '.join(keys)} gains {', '.join(missing)}"
            except CannotInsert:
                yield f"add {', '.join(missing)} to {': '.join(keys)} by hand"

    def _entry(self, hook: Hook, python: str) -> dict[str, object]:
        if self._is_local:
            return local_entry(hook, f"assay run {hook.id}")
        return {"id": hook.id, "language_version": python} if python else {"id": hook.id}

    def _python_if_too_old(self, hook: Hook) -> str:
        """This interpreter, where the config's own default is one that cannot run us."""
        version = re.search(r"(\d)\.(\d+)", self._listed.python_for(hook.id))
        is_too_old = version and (int(version[1]), int(version[2])) < OLDEST_PYTHON
        return "python{}.{}".format(*sys.version_info) if is_too_old else ""
