"""audit-hooks: proves that the other hooks in a repository can see."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from assay.detectors.audit_hooks.settings_files import PATTERN
from assay.gate.model import REPOSITORY, Finding, Hook, Rule, Setting
from assay.gate.scan import Scan
from assay.gate.schema import BOOLEAN, SECONDS, STRING, Kind, table_of

RULES = (
    Rule("blind-at-commit", "a hook that passes a known-bad file when it is staged"),
    Rule("blind-in-ci", "a hook that passes a known-bad file once it is committed"),
    Rule("noisy", "a hook that reports the clean file of a vacuum control"),
    Rule("broken", "a hook that does not start, or exits with an unexpected code"),
    Rule("unproven", "with `strict`, a hook that could not be put to the test"),
    Rule("partial", "with `strict`, a hook that sees only some folders"),
)
_COUNT = Kind("a whole number from 1 up", lambda value: type(value) is int and value > 0)
_REASONS = table_of(STRING, 'a table of reasons by hook id, such as black = "CI runs it"')


def _with_reasons(accepted: Mapping[str, str]) -> Mapping[str, str]:
    for hook_id, reason in accepted.items():
        if not reason.strip():
            raise ValueError(f"{hook_id} has no reason; say why its blindness is accepted")
    return accepted


SETTINGS = (
    Setting("strict", BOOLEAN, False, "report unproven and partial hooks as findings"),
    Setting("accept", _REASONS, {}, "why a hook's blindness is accepted", parse=_with_reasons),
    Setting("timeout", SECONDS, 120, "the seconds that one run of a hook may take"),
    Setting("folders", _COUNT, 4, "in how many folders each hook is tried"),
)


# Every command loads every hook's declaration, and few go on to need all that an audit imports.
def scan(inputs: Scan) -> Iterator[Finding]:
    from assay.detectors.audit_hooks.audit import Audit

    return Audit(inputs).findings()


def applies(inputs: Scan) -> bool:
    from assay.detectors.audit_hooks.recognition import has_work

    return has_work(inputs.tree)


HOOK = Hook(
    "audit-hooks",
    "other hooks that pass a known-bad file",
    rules=RULES,
    scan=scan,
    takes=REPOSITORY,
    files=PATTERN,
    settings=SETTINGS,
    applies=applies,
)
