"""When Claude Code starts a hook, and which of its answers block. The facts are in words.toml."""

from __future__ import annotations

import json
import re
from difflib import get_close_matches

from assay.checks.managers.model import FACTS

BLOCKING_CODE = 2
_EXACT = re.compile(r"[\w ,|-]*", re.ASCII)


def matcher_selects(matcher: str, tool: str) -> bool:
    """Plain names are compared whole. Anything else is a regular expression, found anywhere."""
    if matcher in ("", "*"):
        return True
    if _EXACT.fullmatch(matcher):
        return tool in map(str.strip, re.split("[|,]", matcher))
    import regress

    try:
        return regress.Regex(matcher).find(tool) is not None
    except regress.RegressError:
        return False


def blocks(event: str, code: int, stdout: str) -> bool:
    """Whether this answer stops the action, or makes the agent face what it has just done."""
    if code == BLOCKING_CODE and event in FACTS["events-that-heed-exit-2"]:
        return True
    try:
        return is_refusal(event, json.loads(stdout))
    except ValueError:
        return False


def is_refusal(event: str, answer: object) -> bool:
    """Whether Claude Code takes this JSON for a refusal."""
    if not isinstance(answer, dict) or answer.get("decision", "block") not in ("block", "approve"):
        return False  # it fails the schema, and all of it is dropped
    specific = answer.get("hookSpecificOutput", {"hookEventName": event})
    if not isinstance(specific, dict) or specific.get("hookEventName") != event:
        return False
    if answer.get("continue") is False:
        return True
    if event == "PermissionRequest":
        decision = specific.get("decision")
        return isinstance(decision, dict) and decision.get("behavior") == "deny"
    if event == "PreToolUse" and specific.get("permissionDecision") in ("deny", "ask"):
        return True
    return answer.get("decision") == "block" and event in FACTS["events-that-heed-a-decision"]


def misnamed_event(event: str, *, known: bool = False) -> str:
    """What is wrong with an event's name. One that may only be newer than our list is let be."""
    plain = re.sub(r"[-_ ]", "", event).lower()
    names = {name.lower(): name for name in FACTS["events"]}
    close = get_close_matches(plain, names, 1, 0.92)
    is_invented = close or FACTS.pattern("invented-events").fullmatch(plain)
    if event in FACTS["events"] or not (
        is_invented or (not known and re.search("^[a-z]|[-_]", event))
    ):
        return ""
    remedy = (
        f'write "{names[close[0]]}"' if close else 'use one such as "PreToolUse", with a matcher'
    )
    return f'Claude Code has no event "{event}"; {remedy}'


def unmatched(event: str, matcher: str, condition: object) -> str:
    """Why a hook's `matcher` or `if` lets no event through, if that is sure."""
    if event not in FACTS["tool-events"]:
        is_dead = condition and event in FACTS["events"]
        return f'a hook with "if" never runs on {event}; remove "if"' if is_dead else ""
    if isinstance(condition, list) or re.search(r"\) *(?:\|\|?|&&|,) *[A-Z]\w+\(", str(condition)):
        return '"if" holds one rule, and this has several; write a hook for each'
    if any(matcher_selects(matcher, tool) for tool in FACTS["tools"]):
        return ""
    if any(map(FACTS.pattern("possible-tools").fullmatch, re.split(r"\s*[|,]\s*", matcher))):
        return ""
    return (
        f'its matcher "{matcher}" is compared with the name of a tool, and matches none; '
        'write a name such as "Bash" or "mcp__server__.*", and narrow it with "if"'
    )
