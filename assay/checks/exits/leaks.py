"""The ways in which a script loses a failure, each with its remedy."""

from __future__ import annotations

from typing import NamedTuple

from assay.checks import WORDS

PIPE = "is piped into `{}` without pipefail, so its failure is lost; add `set -o pipefail`"
OR = "is followed by `|| {}`, so its failure is lost; remove that, or end it with `exit 1`"
AND = "stands before `&&`, where `set -e` does not stop the script; give it a line of its own"
NEGATED = "is negated and not last, and `set -e` ignores a negated command; add `|| exit 1`"
CARRIES_ON = "runs without `set -e` and the script carries on; add `set -e`, or `|| exit 1`"
TESTED = (
    "is in a function or group whose status is tested, where `set -e` does not stop it; "
    "add `|| return 1`"
)
IF = "is a condition whose failure is only printed, and then lost; add `exit 1`"
TRAP = "is followed by a trap that ends with `exit 0`, so its failure is lost; remove that"
LOOP = "runs in a loop, which keeps only the status of its last round; add `|| exit 1`"
BACKGROUND = "runs in the background, and nothing waits for its status; add `wait $!`"
EXEC = "is run by `find -exec ... ;`, which drops its status; end that with `+`, or use xargs"
AFTER = "runs in `after_script`, which cannot fail a job; move it to `script`"
OPTION = "cannot fail with `{}`; remove the option"


def is_by(way: str, how: str) -> bool:
    """Whether a failure is lost in this way, whatever fills its `{}`."""
    return how.startswith(way.partition("{}")[0])


class Leak(NamedTuple):
    """`outputs` are the files that the command writes, which something later may still judge."""

    how: str
    outputs: list[str]
    is_negated: bool = False
    is_alone: bool = False  # a statement by itself, and no part of a chain
    is_tested: bool = False  # the script asks for the status, and gets that of another command

    @property
    def is_logged(self) -> bool:
        return self.how in (PIPE.format(name) for name in WORDS["loggers"])

    @property
    def is_asked_for(self) -> bool:
        return any(is_by(way, self.how) for way in (OR, TRAP, IF, OPTION))
