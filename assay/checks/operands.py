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
            found.doubtful.extend([] if is_known or not word else [word])
            option = option if re.fullmatch(picks.lists, option) else ""
        elif word in subcommands and not found.sure:
            subcommands.clear()
        elif word:
            found.sure.append(word)
            option = ""
    named = [word for word in found.sure if not _MORE_OPTIONS.fullmatch(word)]
    return Operands(named or found.sure, found.doubtful)
