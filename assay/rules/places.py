"""Where a rule stands in the settings file. tomli gives values, but not their lines."""

from __future__ import annotations

import re

from assay.repo.text import File

_TOKEN = re.compile(
    r'''"""(?:[^\\"]|\\.|"(?!""))*+"{3,5}|"(?:[^\\"\n]|\\.)*+"'''
    r"""|'''(?:[^']|'(?!''))*+'{3,5}|'[^'\n]*+'"""
    r"""|#[^\n]*|[^\s"'#=,.\[\]{}]+|\S|\n""",
    re.DOTALL,
)


class _Table:
    def __init__(self, line: int, name: list[str]) -> None:
        self.first = self.last = line
        self.name = name
        self.pairs: dict[str, str] = {}


def rule_lines(text: str, rule_id: str) -> range:
    """The lines of a rule's table in valid TOML, whether it has a header or is inline."""
    tables = _tables(text)
    for index, table in enumerate(tables):
        is_ours = table.name[:1] in (["rule"], ["custom-rules"]) or "assay" in table.name[:2]
        if is_ours and table.name[-1] == "rule" and table.pairs.get("id") == rule_id:
            last = table.last
            for following in tables[index + 1 :]:
                if following.name[:-1] != table.name:
                    break
                last = max(last, following.last)  # one of its mutations
            return range(table.first, last + 1)
    return range(0)


def without_rule(file: File, rule_id: str) -> File:
    """The settings file with a bare comment on each line of the rule's table."""
    own = rule_lines(file.text(), rule_id)
    lines = "".join(file.chunks(keep_cr=True)).split("\n")
    kept = ("#" if number in own else line for number, line in enumerate(lines, 1))
    return File(file.path, "\n".join(kept).encode()) if own else file


def _tables(text: str) -> list[_Table]:
    """Every table, in the order in which they open."""
    tables = [_Table(1, [])]
    nested = tables[:]  # the table under the last header, and the inline ones that are open in it
    line, depth, before, key = 1, 0, "\n", [""]
    tokens = iter(_TOKEN.findall(text))
    for token in tokens:
        if token == "[" and before == "\n" and not depth:
            header = "".join(iter(lambda: next(tokens, "]"), "]"))
            name = [part.strip("\"'") for part in header.lstrip("[").split(".")]
            tables.append(_Table(line, name))
            nested, key, depth = tables[-1:], [""], int(header[:1] == "[")
        elif token == "{":
            tables.append(_Table(line, [*nested[-1].name, key[-1]]))
            nested.append(tables[-1])
            key.append("")
            depth += 1
        elif token == "}" and len(nested) > 1:
            nested.pop().last = line
            key.pop()
            depth -= 1
        elif token == "=":
            key[-1] = before.strip("\"'")
        elif before == "=" and token != "[":
            nested[-1].pairs[key[-1]] = token.strip("\"'")
        else:
            depth += (token == "[") - (token == "]")
        line += token.count("\n")
        if token != "\n" and token[0] != "#":
            nested[0].last = line
        before = token
    return tables
