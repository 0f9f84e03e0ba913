"""A check, with the controls that it is to be tried on, or the reason for none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assay.checks.catalog import CI, Tool
from assay.checks.managers.model import CLAUDE_CODE, LINT_STAGED
from assay.detectors.audit_hooks.calls import TOOL, Call
from assay.detectors.audit_hooks.edits import Edited
from assay.detectors.audit_hooks.trial.agent import AFTER_AN_EDIT
from assay.detectors.audit_hooks.trial.managers import Trial
from assay.detectors.audit_hooks.trial.resolved import RUN_NO_COMMAND, Resolved
from assay.detectors.audit_hooks.trial.runner import CANNOT_START
from assay.gate.control import Control

NO_SAMPLE = "it has no known-bad sample, so it was not run"
_ENDS_IN_A_SCRIPT = re.compile(r"""sh\s(?:.*\s)?-\w*c\s.*\$.*["']\s*$""", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Subject:
    """With an `excuse`, it is not run. The user's own controls must each hold.

    id         names its control file
    alone      its hook, with every other check of that hook switched off
    is_guess   a miss would say nothing, as it may not be the tool whose samples these are
    is_shared  its hook runs other checks too
    stranger   an unknown command that is switched off, and that it may need
    """

    id: str
    alone: Edited
    call: Call
    tool: Tool
    positives: Sequence[Control] = ()
    vacuums: Sequence[Control] = ()
    self_test: Sequence[str] = ()
    stage: str = "pre-commit"
    modes: Sequence[str] = ()
    excuse: str = ""
    is_guess: bool = False
    is_shared: bool = False
    stranger: str = ""

    @property
    def hook(self) -> Resolved:
        return self.alone.hook

    @property
    def names(self) -> list[str]:
        """By which the user may call it, the most exact first."""
        listed = self.hook.listed.names[::-1]
        return listed if self.id in listed else [self.id, *listed, *self.tool.ids]

    @property
    def label(self) -> str:
        """`lint (flake8)` for a check behind a wrapper."""
        name = self.hook.listed.names[-1]
        is_named = self.id in self.hook.listed.names or name in self.tool.ids
        return name if is_named else f"{name} ({self.id})"

    @property
    def place(self) -> tuple[str, int]:
        listed = self.hook.listed
        return (
            self.call.place if self.call.place.path == listed.path else (listed.path, listed.line)
        )

    @property
    def folder(self) -> str:
        return self.call.folder

    @property
    def is_agents(self) -> bool:
        return self.hook.listed.manager == CLAUDE_CODE

    @property
    def is_per_file(self) -> bool:
        """Whether it is started once for each file that is written."""
        return self.stage == AFTER_AN_EDIT

    @property
    def runs_known_tools(self) -> bool:
        """Whether it is a tool of the catalogue, and so no code of the project's."""
        return self.call.kind == TOOL or self.hook.language in RUN_NO_COMMAND

    @property
    def runs_directly(self) -> bool:
        """Whether its manager starts such a tool from PATH, with nothing in between."""
        call = self.call
        is_bare = call.words == call.launched and "/" not in "".join(call.words[:1])
        return self.runs_known_tools and is_bare and not call.is_inner

    @property
    def loses_a_name(self) -> bool:
        """Whether its first file may become a shell's `$0`, as after `sh -c '…'`."""
        return self.hook.pass_filenames and bool(_ENDS_IN_A_SCRIPT.search(self.hook.command))

    @property
    def needs_environments(self) -> bool:
        """Whether the project's virtualenv or `node_modules` may be what it runs from."""
        return self.tool.project_packages or not self.runs_directly or not self.hook.top

    @property
    def source(self) -> str:
        """The user's file that its known-bad samples come from, if they are not ours."""
        return self.positives[0].source if self.positives else ""

    @property
    def lacks_only_controls(self) -> bool:
        return self.excuse.startswith(NO_SAMPLE)

    @property
    def is_made_up(self) -> bool:
        """Whether its samples were made from its own pattern."""
        return bool(self.positives) and not self.source and not self.tool.controls

    @property
    def is_pointed(self) -> bool:
        """Whether its business is what its filter selects, and no other file of that kind."""
        return self.is_made_up or self.tool.chosen_files

    @property
    def is_unverified(self) -> bool:
        return bool(self.tool.controls) and not self.source and not self.tool.verified

    def is_finding(self, code: int | None) -> bool:
        hides_codes = self.is_agents or self.hook.listed.manager == LINT_STAGED
        if (hides_codes or self.call.is_relayed) and code not in CANNOT_START:
            return bool(code)
        return code in self.tool.exit_codes

    def trial(self, mode: str, edited: Edited | None = None) -> Trial:
        hook, ground = edited or self.alone
        is_ci = mode == CI and self.stage != "pre-push"
        return Trial(hook, self.stage, mode == CI, is_ci, ground)
