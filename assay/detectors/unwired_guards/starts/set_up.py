"""What a project's scripts and documents say about installing its hooks."""

from __future__ import annotations

import posixpath
import re
from functools import cache, cached_property

from assay.checks.ci import Place
from assay.checks.inventory import Inventory
from assay.checks.managers.model import FACTS, ConfiguredHook
from assay.checks.reach.spawns import without_comments
from assay.formats.words import WordLists
from assay.gate.model import Finding, Rule
from assay.repo.tree import REGULAR, SUBMODULE, SYMLINK

NEVER_STARTED = Rule("never-started", "a hook that its manager never loads, installs or matches")
CANNOT_START = Rule("cannot-start", "a hook whose script is gone or is not executable")
FORMS = WordLists(__file__)
DOCUMENTS = (".md", ".rst", ".txt")
_RECIPE = re.compile(r"\n\n(?!\t)")


class SetUp:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.project = inventory.project
        self.tracked = inventory.project.tracked
        self.hooks: list[ConfiguredHook] = [job.hook for job in inventory.hook_jobs]
        self.holding = cache(self._holding)

    def finding(self, hook: ConfiguredHook, rule: Rule, message: str) -> Finding:
        finding = self.project.finding(Place(hook.path, hook.line), '"command"', rule, message)
        finding.subject = message
        return finding

    def _holding(self, *words: str) -> dict[str, str]:
        """The text of each script or document for setting up that holds one of these words."""
        literals = (word.encode(errors="replace") for word in words)
        return dict(self.project.holding(self._paths, *literals))

    @cached_property
    def _paths(self) -> list[str]:
        return list(filter(FACTS.pattern("set-up-files").fullmatch, self.tracked))

    @cached_property
    def hook_folders(self) -> set[str]:
        """Each folder that `core.hooksPath` is set to."""
        texts = self.holding("hooksPath", "hookspath").values()
        return {folder for text in texts for folder, _ in hook_folders_in(text)}

    def is_gone(self, path: str) -> bool:
        """A file that is ignored, or lies in a submodule, is there for those who use it."""
        tree, parts = self.project.tree, path.split("/")
        above = {self.tracked.get("/".join(parts[:end])) for end in range(1, len(parts))}
        if self.inventory.files.has(path) or above & {SYMLINK, SUBMODULE} or tree.exists(path):
            return False
        if FACTS.pattern("sample-folders").search(path):
            return False
        if not tree.ignored([path]):
            return True
        # One that was tracked in spite of its pattern is gone, unless a copy is kept to install.
        is_kept = parts[-1] in self.project.paths.by_name
        is_forced = self.inventory.files.has(posixpath.dirname(path))
        return is_forced and not is_kept and bool(tree.once_tracked([path]))

    def lacks_executable_bit(self, path: str) -> bool:
        """Unless a script sets it. A document can only ask for that."""
        if self.tracked.get(path) != REGULAR:
            return False
        folder = posixpath.dirname(path)
        names = re.compile(rf"{re.escape(path)}|{re.escape(folder or path)}(?!/?[\w.])")
        return not any(
            FORMS.pattern("makes-executable").search(without_comments(part)) and names.search(part)
            for other, text in self.holding(folder or path).items()
            if other != path and not other.endswith(DOCUMENTS)
            # Each recipe of a Makefile is a script of its own, unless a variable holds the path.
            for part in (_RECIPE.split(text) if _is_by_recipe(other, text, names) else [text])
        )

    def not_executable(self, hook: ConfiguredHook, path: str, effect: str) -> Finding:
        remedy = f"run `git update-index --chmod=+x {path}`"
        return self.finding(hook, CANNOT_START, f"{path} is not executable, so {effect}; {remedy}")


def _is_by_recipe(path: str, text: str, names: re.Pattern[str]) -> bool:
    lines = filter(names.search, text.split("\n"))
    return path.lower().endswith("makefile") and all(line[:1] == "\t" for line in lines)


def hook_folders_in(text: str) -> list[tuple[str, int]]:
    """Each value of `core.hooksPath`, with its line."""
    settings = FORMS.pattern("sets-hooks-path", re.IGNORECASE).finditer(text)
    return [(found[1].rstrip("/."), text.count("\n", 0, found.start()) + 1) for found in settings]
