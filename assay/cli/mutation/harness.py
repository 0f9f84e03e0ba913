"""The harness's own controls: it must refuse broken mutants, and tell the good ones apart."""

from __future__ import annotations

import sys

from assay.cli.mutation import CAUGHT, INVALID, SURVIVED, declared
from assay.cli.mutation.subject import Original, verified
from assay.detectors.custom_rules import HOOK
from assay.errors import Blind
from assay.gate.control import POSITIVE, VACUUM, Control
from assay.gate.settings import RULES_KEY, defaults
from assay.repo.kit import Kit
from assay.rules import UserRule

_SCRIPT = b"""\
import sys
with open(sys.argv[1]) as stream:
    sys.exit("bad" in stream.read())  # a remark
"""
# Name, find, replace, the result, and how its reason starts.
CONTROLS = (
    ("unchanged", "absent", "other", INVALID, "changes nothing"),
    ("unparsable", "with open", "open", INVALID, "does not parse"),
    ("unexpected-exit", '"bad" in stream.read()', "9", INVALID, "does not run"),
    (
        "silent-in-error",
        '"bad" in stream.read()',
        'print("no", file=sys.stderr)',
        INVALID,
        "does not run",
    ),
    ("blinded", '"bad"', '"zzz"', CAUGHT, "by the positive"),
    ("harmless", "a remark", "another", SURVIVED, "every control"),
)


def prove_harness() -> None:
    """Raises `Blind` if one of its controls fails."""
    rule = UserRule({"id": "harness", "command": [sys.executable, "-I", "-S", "check.py"]})
    rule.kit = Kit("", {}).with_file("check.py", _SCRIPT)
    controls = [
        Control(kind, kind, rule=rule.id, files={"a.txt": text})
        for kind, text in ((POSITIVE, "bad\n"), (VACUUM, "good\n"))
    ]
    subject = verified(Original(HOOK, defaults(HOOK) | {RULES_KEY: [rule]}, controls))
    for name, find, replace, result, reason in CONTROLS:
        mutation = {"file": "check.py", "find": find, "replace": replace}
        grade = declared.grade(subject, rule, mutation)
        if grade.result != result or not grade.reason.startswith(reason):
            got = f"{grade.result} ({grade.reason})"
            cause = f'the harness control "{name}" expected {result} ({reason}), got {got}'
            raise Blind(name, cause, "reinstall assay-hooks")
