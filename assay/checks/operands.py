"""Which words of a tool's command line say what to check."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from assay.checks.pick_rules import Picks

# Beside paths that are spelt out, a variable holds options unless its name says otherwise.
_MORE_OPTIONS = re.compile(
    r"\$\{?(?!\w*(?:tests?(?!_?(?:args|opts))|path|file|dir|suite|shard|target|output))[\w@*]+\}?",
    re.IGNORECASE,
)
# After an option that we do not know, tests are operands unless its name asks for a path.
_SUITE = re.compile(r"^(?:[\w.-]+/)*(?:tests?(?:/|$)|test_\w+\.py|[\w.*-]+\.(?:test|spec)\.)")
_TAKES_A_PATH = re.compile(
    r"(?i)ignore|exclu|skip|dir|path|file|root|cov|data|conf(?!test)|set|^-\w$"
)


class Operands(NamedTuple):
    """A `doubtful` one follows an option that we do not know, so it may be that option's value."""

    sure: list[str]
    doubtful: list[str]


def read_operands(picks: Picks, words: Sequence[str]) -> Operands:
    found, option = Operands([], []), ""
    subcommands = list(picks.subcommands)
    for word in words[1:]:
        if word.startswith("-"):
            name, _, value = word.partition("=")
            found.sure.extend(
                [value] if value and re.fullmatch(picks.operand_options, name) else []
            )
            takes_none = value or word == "--" or re.fullmatch(picks.flags, word)
            option = "" if takes_none else word
        elif option and not re.fullmatch(picks.operand_options, option):
            is_known = re.fullmatch(picks.options, option) or re.fullmatch(picks.lists, option)
            is_a_suite = picks.tests and _SUITE.search(word) and not _TAKES_A_PATH.search(option)
            (found.sure if is_a_suite else found.doubtful).extend(
                [word] * bool(word and not is_known)
            )
            option = option if re.fullmatch(picks.lists, option) else ""
        elif word in subcommands and not found.sure:
            subcommands.remove(word)
        elif word:
            found.sure.append(word)
            option = ""
    named = [word for word in found.sure if not _MORE_OPTIONS.fullmatch(word)]
    return Operands(named or found.sure, found.doubtful)
