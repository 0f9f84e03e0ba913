"""Faults to plant. They are sited with plain patterns, never with the hooks' own readers."""

from __future__ import annotations

import ast
import base64
import json
import posixpath
import re
import subprocess
import textwrap
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from random import Random
from typing import NamedTuple

from benchmarks.accuracy.muting import mutings

Texts = Mapping[str, str]


class Fault(NamedTuple):
    """`path` gets `text`, or is deleted. The hook must then report anew in `reported_in`."""

    kind: str
    path: str
    text: str | None
    reported_in: str
    line: int


def _edit(kind: str, path: str, text: str, start: int, end: int, new: str) -> Fault:
    return Fault(kind, path, text[:start] + new + text[end:], path, text.count("\n", 0, start) + 1)


def _at_some_line(kind: str, path: str, text: str, new: str, random: Random) -> Fault:
    start = text.rfind("\n", 0, random.randrange(len(text) + 1)) + 1
    return _edit(kind, path, text, start, start, new)


def conflicts(texts: Texts, random: Random) -> Iterator[Fault]:
    opening, base, divider, closing = (sign * 7 for sign in "<|=>")
    forms = {
        "whole": f"{opening} HEAD\na\n{divider}\nb\n{closing} side\n",
        "lone base": f"{base} merged common ancestors\n",
        "lone closing": f"{closing} 1a2b3c4 (change)\n",
    }
    for path in random.sample(sorted(texts), min(len(texts), 60)):
        kind = random.choice(sorted(forms))
        yield _at_some_line(kind, path, texts[path], forms[kind], random)


@cache
def _key(algorithm: str) -> str:
    return subprocess.check_output(
        ["openssl", "genpkey", "-quiet", "-algorithm", algorithm]
    ).decode()


def keys(texts: Texts, random: Random) -> Iterator[Fault]:
    forms: dict[str, Callable[[str], str]] = {
        "indented": lambda key: textwrap.indent(key, "    "),
        "in JSON": lambda key: json.dumps({"key": key}) + "\n",
        "in base64": lambda key: base64.encodebytes(key.encode()).decode(),
    }
    for path in random.sample(sorted(texts), min(len(texts), 60)):
        kind, key = random.choice(sorted(forms)), _key(random.choice(["rsa", "ed25519"]))
        yield _at_some_line(kind, path, texts[path], forms[kind](key), random)


def debuggers(texts: Texts, random: Random) -> Iterator[Fault]:
    forms = ("breakpoint()", "import pdb; pdb.set_trace()", '__import__("ipdb").set_trace()')
    paths = sorted(path for path in texts if path.endswith(".py"))
    for path in random.sample(paths, min(len(paths), 60)):
        for node in _statements(texts[path], ast.Return)[:1]:
            form, (start, _) = random.choice(forms), _span(texts[path], node)
            yield _edit(form, path, texts[path], start, start, f"{form}; ")


def dead_references(texts: Texts, random: Random) -> Iterator[Fault]:
    for path, text in texts.items():
        if path.endswith(".md"):
            prose = re.sub(r"(?ms)^ *(`{3,}).*?^ *\1|`[^`\n]+`|<!--.*?-->", _blank, text)
            links = re.finditer(r"\]\(([\w./-]*)(?:#([a-z][\w-]*))?\)", prose)
        elif path.endswith(".rst"):
            links = re.finditer(r"(?m)^\.\. (?:literalinclude|include|image):: ([\w./-]+)()$", text)
        else:
            continue
        for link in links:
            line = text.count("\n", 0, link.start()) + 1
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link[1]))
            target = target if link[1] else path
            if target in texts and target != path:
                yield Fault("deleted target", target, None, path, line)
            if target in texts and link[2]:
                words = " ".join(map(re.escape, link[2].split("-")))
                renamed, count = re.subn(rf"(?im)^(#+) {words}$", r"\1 Renamed", texts[target])
                is_labelled = re.search(rf"""(?i)[("'#]{link[2]}(?:\)=|["'}}])""", renamed)
                if count == 1 and not is_labelled:
                    yield Fault("renamed heading", target, renamed, path, line)


def hollow_assertions(texts: Texts, random: Random) -> Iterator[Fault]:
    python = sorted(path for path in texts if re.search(r"(^|/)test_\w+\.py$", path))
    for path in random.sample(python, min(len(python), 60)):
        yield from _hollow_python(path, texts[path], random)
    for path, text in texts.items():
        if re.search(r"\.(test|spec)\.[jt]s$", path):
            calls = (
                ("no matcher", r"(?m)^ +(expect\([\w.]+\))\.to\w+\([\w.]+\);?$", r"\1;"),
                ("constant", r"(?m)^ +((?:t\.)?assert\.ok)\([\w.]+\)$", r"\1(true)"),
                ("x equals x", r"(?m)^ +((?:t\.)?assert\.\w*qual)\((\w+), \w+\)$", r"\1(\2, \2)"),
            )
            for kind, pattern, hollow in calls:
                call = re.search(pattern, text)
                if call and ".not" not in call[0] and not (kind == "constant" and _marks(call)):
                    yield _edit(kind, path, text, call.start(1), call.end(), call.expand(hollow))


def _marks(call: re.Match[str]) -> bool:
    """In a callback or branch of a test with a plan, a constant still shows that it was reached."""
    indent = len(call[0]) - len(call[0].lstrip())
    test = re.split(r"\b(?:test|it)\(", call.string[: call.start()])[-1]
    plan = re.search(r"(?m)^( *)t\.plan\(", test)
    return plan is not None and len(plan[1]) < indent


def _hollow_python(path: str, text: str, random: Random) -> Iterator[Fault]:
    tests = [f for f in _statements(text, ast.FunctionDef) if f.name.startswith("test_")]
    statements = [statement for test in tests for statement in test.body]
    for statement in random.sample(statements, min(len(statements), 8)):
        source, forms = ast.unparse(statement), {}
        if isinstance(statement, ast.Assert):
            condition = ast.unparse(statement.test)
            forms = {"tuple": f"assert ({condition}, 'why')", "constant": "assert True"}
            forms["or True"] = f"assert ({condition}) or True"
            if isinstance(statement.test, ast.Compare):
                forms["no assert"] = condition
        elif re.fullmatch(r"self\.assertEqual\([^,]*, \d+\)", source):
            forms = {"assertTrue(a, b)": source.replace("assertEqual", "assertTrue")}
        if forms:
            forms["after return"] = f"return; {source}"
            kind = random.choice(sorted(forms))
            yield _edit(kind, path, text, *_span(text, statement), forms[kind])


def muted_steps(texts: Texts, random: Random) -> Iterator[Fault]:
    for path, text in texts.items():
        if re.fullmatch(r"\.github/workflows/[^/]+\.ya?ml", path):
            for kind, offset, new, line in mutings(text):
                yield _edit(kind, path, text, offset, offset, new)._replace(line=line)


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def _statements(text: str, kind: type) -> list:
    try:
        tree = ast.parse(text) if text.isascii() else ast.parse("")  # columns count bytes
    except (SyntaxError, ValueError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def _span(text: str, node: ast.stmt) -> tuple[int, int]:
    lines = text.split("\n")
    start, end = (
        sum(len(line) + 1 for line in lines[: n - 1]) for n in (node.lineno, node.end_lineno)
    )
    return start + node.col_offset, end + node.end_col_offset


PLANTERS = {
    "conflict-markers": conflicts,
    "private-keys": keys,
    "debug-statements": debuggers,
    "doc-refs": dead_references,
    "vacuous-tests": hollow_assertions,
    "unwired-guards": muted_steps,
}
