"""Finds the checks whose exit code a PowerShell or cmd step overwrites before it ends."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.powershell import PowerShellStatement, read_powershell

_READS_STATUS = re.compile(r"lastexitcode|\$\?|errorlevel", re.IGNORECASE)
_STOPS = re.compile(r"PSNativeCommandUseErrorActionPreference\s*=\s*\$true", re.IGNORECASE)
_CMDLET = re.compile(r"(?:[A-Z][a-z]+){1,2}-[A-Z]\w+|(?:write|get|set|new|out)-\w+")
_CARRIES_ON = (
    "can fail while {} carries on and keeps only the last exit code; "
    "give it a step of its own, or use `shell: bash`"
)
_OR = "is followed by `|| {}`, so its failure is lost; remove that"


def losses(script: str, language: str) -> Iterator[tuple[PowerShellStatement, str]]:
    carries_on = "" if _STOPS.search(script) else _CARRIES_ON.format(language)
    pending: list[PowerShellStatement] = []
    for statement in read_powershell(script):
        text, how = " ".join(statement.words), ""
        if statement.operator == "||":
            # `|| echo` is a cmdlet, so the check's exit code still ends the step.
            how = _OR.format(text) if text in ("true", "exit 0") else ""
        elif text == "exit 0" or (_is_program(statement) and not statement.operator):
            # A program inside braces may be on another branch than the check.
            how = carries_on if not statement.depth else ""
        elif not _READS_STATUS.search(text):
            pending.append(statement)
            continue
        yield from ((check, how) for check in pending if how and _may_fail(check.words[0]))
        pending = [statement]


def _may_fail(first: str) -> bool:
    """A cmdlet has no exit code, and a string or a variable is only a value."""
    return not _CMDLET.fullmatch(first) and " " not in first and first[:1] != "$"


def _is_program(statement: PowerShellStatement) -> bool:
    is_assignment = statement.words[1:2] == ["="] and len(statement.words) > 3
    first = statement.words[2 * is_assignment]
    if is_assignment and not first.isalpha():
        return False
    is_cmdlet = _CMDLET.fullmatch(first)
    is_command = re.match(r"[\w&]|\.[/\\]", first) and not first.lower().endswith(".ps1")
    return (
        bool(is_command)
        and not is_cmdlet
        and first.partition("(")[0].lower() not in WORDS["windows-built-ins"]
    )
