"""PowerShell and cmd scripts, as far as their commands and the order of those go."""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<skip>[`^]\r?\n|<\#.*?(?:\#>|\Z)|\#[^\n]*|[ \t\r]+)
      | (?P<mark>&&|\|\||[\n;{}|])
      | (?P<word>@(?P<quote>['"])\r?\n.*?(?:\n(?P=quote)@|\Z)
          | (?:\$\{[^}\n]*\}|'[^']*'|"(?:`.|[^"`])*"|(?![`^]\r?\n)[^\s;{}|'"])+)""",
    re.VERBOSE | re.DOTALL,
)


class PowerShellStatement(NamedTuple):
    """`operator` joins it to the one before, and `depth` counts its braces. Lines count from 0."""

    line: int
    words: list[str]
    operator: str
    depth: int


def read_powershell(source: str) -> list[PowerShellStatement]:
    statements: list[PowerShellStatement] = []
    line, depth, operator, is_open = 0, 0, "", False
    for token in _TOKEN.finditer(source):
        if word := token["word"]:
            if not is_open:
                statements.append(PowerShellStatement(line, [], operator, depth))
            statements[-1].words.append(word.strip("'\"") or word)
            operator, is_open = "", True
        elif mark := token["mark"]:
            depth += (mark == "{") - (mark == "}")
            operator, is_open = mark if mark[0] in "&|" else operator, False
        line += token[0].count("\n")
    return statements
