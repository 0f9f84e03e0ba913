"""What a JavaScript or TypeScript script does."""

from __future__ import annotations

import posixpath
import re

from assay.checks import names
from assay.checks.conduct.model import (
    DROPPED,
    FACTS,
    NOT_CALLED,
    ONLY_PRINTS,
    Conduct,
    Flaw,
    is_a_complaint,
)
from assay.checks.project import Project
from assay.checks.reach import spawns
from assay.checks.reach.paths import Paths, join

_CAUGHT = "catches every error here and only prints it, so it exits with 0; set `process.exitCode`"
_ONLY_LOGS = "relies on `console.assert`, which only prints; use `node:assert`"
_NEVER_MAIN = "compares a URL with a path, so it never starts its work; use `fileURLToPath`"
_TRIED = re.compile(r"\btry \{[^{}]*?(\bexec(?:File)?Sync\(.*)[^{}]*\} catch")
_PRINTS_A_CRASH = re.compile(r"\bcatch \((\w+)\) \{\s*console\.error\(.*\b\1\b.*\s*\}")
_BORROWS = re.compile(r"""(?:from |require\()["']\.""")
_PRINT = re.compile(r"console\.(?:log|error)\((.*)")
_ONLY_LOGGING = re.compile(r"[^;]*console\.\w+[^;]*;?[\s});]*")
# The start of what handles a crash or a wrong command line, which is no part of the verdict.
_ASIDE = re.compile(
    r"(?:\bcatch\b[^{}\n]*\{(?:[^{}]|\$\{[^{}]*\})*"
    r"|if \(!?process\.argv(?!\[1\])[^\n{]*(?:\{[^{}]*)?)\Z"
)
_SPAWN = re.compile(r"""(?m)^\s*(?:const \w+ = )?(spawn(?:Sync)?)\((.*)""")
_FUNCTION = re.compile(
    r"(?m)^(?:export )?(?:async )?(?:function (\w+)|const (\w+) = (?:async )?\()"
)
# A line at the top level that does something, and does not only declare or close something.
_STATEMENT = re.compile(
    r"(?m)^(?!(?:import|export|const|let|var|function|async|type|interface|class)\b)[\w(;]"
)


def conduct(path: str, project: Project, paths: Paths) -> Conduct:
    source = spawns.without_comments(project.text(path))
    every_exit = [found.start() for found in FACTS.pattern("script-exits").finditer(source)]
    exits = not all(_ASIDE.search(source, max(at - 300, 0), at) for at in every_exit)
    reads, writes = (FACTS.pattern(f"script-{kind}").search(source) for kind in ("reads", "writes"))
    imports = (text for text in spawns.literals(source) if text.startswith(("./", "../")))
    imported = (
        p for text in imports for p in paths.javascript(join(posixpath.dirname(path), text))
    )
    flaw = _uncalled(source)
    if not flaw and not exits:
        flaw = _idle(source, "\n".join(map(project.text, imported)), bool(every_exit))
    fails = every_exit or FACTS.pattern("script-throws").search(source) or _BORROWS.search(source)
    return Conduct(False, exits and bool(reads) and not writes, flaw, bool(fails))


def _uncalled(source: str) -> Flaw | None:
    if found := FACTS.pattern("never-the-main-module").search(source):
        return Flaw(_line(found), _NEVER_MAIN, is_idle=True)
    for found in () if _STATEMENT.search(source) else _FUNCTION.finditer(source):
        name = found[1] or found[2]
        if names.is_an_entry(name) and len(re.findall(rf"\b{name}\b", source)) == 1:
            return Flaw(_line(found), NOT_CALLED.format(name), is_idle=True)
    return None


def _idle(source: str, imported: str, fails_on_a_crash: bool) -> Flaw | None:
    """For a script with no failing exit of its own."""
    if FACTS.pattern("script-exits").search(imported):
        return None
    if found := re.search(r"\bconsole\.assert\(", source):
        return None if "throw" in source else Flaw(_line(found), _ONLY_LOGS)
    for found in () if fails_on_a_crash else _TRIED.finditer(source):
        is_a_check = names.is_check(" ".join(spawns.literals(found[1])).split())
        if is_a_check and not FACTS.pattern("script-throws").search(source.replace(found[1], "")):
            return Flaw(_line(found), _CAUGHT)
    if FACTS.pattern("script-throws").search(source + imported):
        return None if fails_on_a_crash else _caught(source)
    for found in _SPAWN.finditer(source):
        if names.is_check(" ".join(spawns.literals(found[2])).split()):
            return Flaw(_line(found), DROPPED.format(f"{found[1]}()"))
    if not fails_on_a_crash and (found := _PRINTS_A_CRASH.search(source)):
        return Flaw(_line(found), _CAUGHT)
    complaints = (f for f in _PRINT.finditer(source) if is_a_complaint(f[1]))
    complaints = (
        f for f in complaints if not _ASIDE.search(source, max(f.start() - 300, 0), f.start())
    )
    return next((Flaw(_line(found), ONLY_PRINTS) for found in complaints), None)


def _caught(source: str) -> Flaw | None:
    """The last thing done at the top level is a chain of promises whose `catch` only prints."""
    for found in re.finditer(r"\.catch\(", source):
        handler = _ONLY_LOGGING.match(source, found.end())
        start = re.findall(r"(?m)^[\w(;].*", source[: found.start()])[-1:]
        is_last = (
            handler and "throw" not in handler[0] and not _STATEMENT.search(source, handler.end())
        )
        line = source[source.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_nested = line.startswith((" ", "\t")) and line.strip()
        if is_last and not is_nested and start and _STATEMENT.match(start[0]):
            return Flaw(_line(found), _CAUGHT)
    return None


def _line(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.end()) + 1
