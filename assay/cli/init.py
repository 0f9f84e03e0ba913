"""Add the hooks that apply to this repository to its .pre-commit-config.yaml."""

from __future__ import annotations

import codecs
import difflib
from collections.abc import Mapping
from pathlib import Path

from assay.checks.listing import RunnerFilter, our_entries
from assay.checks.precommit import CONFIG_PATH, Config, read_config, stage_names
from assay.cli.adoption import config_text
from assay.cli.adoption.applicability import why_not
from assay.cli.adoption.drafts import drafts
from assay.cli.adoption.manifest import local_entry
from assay.cli.adoption.source import Origin, installed_from
from assay.detectors import all_hooks
from assay.errors import Unreadable, UsageError
from assay.formats.yaml import read_yaml
from assay.gate.arguments import Parser
from assay.gate.model import MESSAGE, Hook
from assay.gate.settings import RULES_HOOK, RULES_KEY, read_settings_file
from assay.gate.terminal import say
from assay.repo.text import File
from assay.repo.tree import REGULAR
from assay.repo.workplace import current_repository
from assay.repo.worktree import WorkTree

INSTALLED_STAGES = "default_install_hook_types"


class Proposal(WorkTree):
    """The repository as it would be with a new config."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.original = super().find(CONFIG_PATH)
        self.has_config = bool(self.original and any(read_yaml(self.original)))
        self.text = self.original.text() if self.original else ""

    def tracked(self) -> Mapping[str, str]:
        return {**super().tracked(), CONFIG_PATH: REGULAR} if self.has_config else super().tracked()

    def find(self, path: str) -> File | None:
        if path != CONFIG_PATH:
            return super().find(path)
        return File(path, self.text.encode()) if self.has_config else None


def main(argv: list[str]) -> int:
    parser = Parser("assay init", __doc__)
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument("--repo", help="the URL of assay-hooks; by default, where this came from")
    parser.add_argument("--rev", help="its commit or tag")
    given = parser.parse_args(argv)
    if bool(given.repo) != bool(given.rev):
        raise UsageError("--repo and --rev go together; give both")
    try:
        tree = Proposal(current_repository().root)
        before = tree.text
        added = _add_all(tree, Origin(given.repo, given.rev) if given.repo else installed_from())
    except Unreadable as error:
        raise UsageError(f"{error.cause}; {error.remedy}") from None
    if given.dry_run:
        names = f"a/{CONFIG_PATH}", f"b/{CONFIG_PATH}"
        for line in difflib.unified_diff(before.splitlines(), tree.text.splitlines(), *names):
            say(line.removesuffix("\n"))
    elif added:
        _save(tree)
    _advise(tree, added, given.dry_run)
    return 0


def _add_all(tree: Proposal, source: Origin | None) -> list[Hook]:
    """Having a config can make further hooks apply, so this goes on until none does."""
    added: list[Hook] = []
    while True:
        config = read_config(tree)
        offers, listed = RunnerFilter(config), our_entries(config)
        unlisted = [hook for hook in all_hooks() if hook.id not in listed and hook not in added]
        wanted = [hook for hook in unlisted if not why_not(hook, tree, offers)]
        if not wanted:
            return added
        try:
            tree.text = _with(tree.text, config, wanted, source)
        except config_text.CannotInsert:
            ids = ", ".join(hook.id for hook in wanted)
            cause = "has lists in [flow] style or shared by alias, which take no new lines"
            raise Unreadable(CONFIG_PATH, cause, f"add these hooks by hand: {ids}") from None
        tree.has_config = True
        added += wanted


def _with(text: str, config: Config | None, hooks: list[Hook], source: Origin | None) -> str:
    beside = next((entries[0] for entries in our_entries(config).values()), None)
    is_local = beside.repo == "local" if beside else source is None
    entries = [local_entry(h, f"assay run {h.id}") if is_local else {"id": h.id} for h in hooks]
    if beside:
        text = config_text.with_hooks(text, beside.line, entries)
    else:
        place = source._asdict() if source else {"repo": "local"}
        text = config_text.with_repo(text, place | {"hooks": entries})
    if any(h.takes == MESSAGE for h in hooks) and not (config and INSTALLED_STAGES in config.keys):
        text = config_text.with_first_key(text, INSTALLED_STAGES, ["pre-commit", "commit-msg"])
    return text


def _save(tree: Proposal) -> None:
    """Write the config in UTF-8, which pre-commit reads, with the line ends that it had."""
    old = tree.original.head if tree.original else b""
    data = tree.text.replace("\n", "\r\n" if b"\r" in old else "\n").encode()
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    try:
        Path(tree.root, CONFIG_PATH).write_bytes(mark + data)
    except OSError as error:
        raise UsageError(f"{CONFIG_PATH}: {error.strerror}; make it writable") from None


def _advise(tree: Proposal, added: list[Hook], is_dry_run: bool) -> None:
    config, settings = read_config(tree), read_settings_file(tree)
    assert config is not None
    if not added:
        say(f"{CONFIG_PATH} already lists every hook that applies")
    else:
        verb = "would add" if is_dry_run else "added"
        say(f"{verb} to {CONFIG_PATH}: {', '.join(hook.id for hook in added)}")
    is_installed = "commit-msg" in stage_names(config.keys.get(INSTALLED_STAGES))
    if any(hook.takes == MESSAGE for hook in added) and not is_installed:
        say(f"add commit-msg to {INSTALLED_STAGES}, or that stage will not be installed")
    if added and not is_dry_run:
        say("next: pre-commit install && assay check --all-files")
    rule_ids = [rule.get("id") for rule in settings.written_for(RULES_HOOK).get(RULES_KEY, ())]
    table = ("tool.assay." if settings.path == "pyproject.toml" else "") + RULES_KEY
    if offered := "\n".join(drafts(config, rule_ids, table)):
        advice = f"# To give your pygrep hooks controls, complete these drafts in {settings.path}."
        for line in ["", advice, *offered.splitlines()]:
            say(line)
