"""Tells a tox environment that checks by its commands, where its name does not say."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from assay.checks import WORDS
from assay.checks.launchers import option_values, program
from assay.checks.tasks import read_tox, tox_names
from assay.detectors.unwired_guards.checks import is_check, names_other_work
from assay.detectors.unwired_guards.project import Project
from assay.detectors.unwired_guards.runners import TOX
from assay.errors import Unreadable
from assay.formats.shell import commands_in, read_shell


class Environments:
    def __init__(self, project: Project) -> None:
        self._project = project

    def run_a_check(self, words: Sequence[str]) -> bool:
        if not words or program(words[0]) != TOX or option_values(words, "-c", "--conf"):
            return False
        asked = {name for text in option_values(words, "-e", "--env") for name in tox_names(text)}
        # Under a name that checks, it is still no run with an option such as `--notest`.
        return bool(asked) and is_check([*words, "-e", "test"]) and bool(asked & self._checking)

    @cached_property
    def _checking(self) -> set[str]:
        for path in sorted(WORDS["tox-files"], reverse=True):
            with suppress(Unreadable):  # the search for guards counts it as unparsed
                if (file := self._project.open(path)) and (tasks := read_tox(file).named):
                    return {
                        name
                        for name, task in tasks.items()
                        if not names_other_work(name)
                        for script, _ in task.scripts
                        if any(is_check(c.words) for c in commands_in(read_shell(script).block))
                    }
        return set()
