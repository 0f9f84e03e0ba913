"""The text that a hook runs: its command, the scripts that this names, and their own helpers."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from assay.checks.managers.claude import folder_variables
from assay.checks.managers.commands import scripts_named
from assay.checks.managers.model import CLAUDE_CODE, FACTS, ConfiguredHook
from assay.formats.javascript import SUFFIXES

SHELL, PYTHON, JAVASCRIPT, OTHER = "shell", "Python", "JavaScript", "other"
MOST_FILES = 25

_ROOTS = dict.fromkeys(("CLAUDE_PROJECT_DIR", "ROOT", "REPO_ROOT", "PROJECT_ROOT"), "")
_COMMENTS = {
    SHELL: re.compile(r"(?m)^[ \t]*#.*"),
    PYTHON: re.compile(r"(?m)^[ \t]*#.*|(?:\A|(?<=[^(\[,=\s]))\s*\n[ \t]*r?(\"{3}|'{3})(?s:.*?)\1"),
    JAVASCRIPT: re.compile(r"(?m)^[ \t]*(?://.*|/\*(?s:.*?)\*/)"),
}
_PYTHON_IMPORT = re.compile(
    r"(?m)^\s*(?:from\s+([\w.]+)\s+import\s+\(?\s*([\w, ]*)|import\s+([\w.]+))"
)
_FILE_NAME = re.compile(r"""["'](\.\.?/[\w./-]+)["']|([\w./-]+\.\w{2,4})\b""")


class HookSource(NamedTuple):
    """`depth` is 0 for the hook's command, 1 for a script that it names, and so on."""

    path: str
    first_line: int
    text: str
    language: str
    depth: int

    @property
    def code(self) -> str:
        """The text less its comments and docstrings, with each line where it was."""
        comment = _COMMENTS.get(self.language, _COMMENTS[SHELL])
        return comment.sub(lambda found: "\n" * found[0].count("\n"), self.text)


def language_of(path: str, text: str) -> str:
    first = text.partition("\n")[0] if text.startswith("#!") else ""
    if path.endswith(".py") or re.search(r"python|uv run", first):
        return PYTHON
    if path.endswith(SUFFIXES) or re.search(r"node|bun|deno|tsx", first):
        return JAVASCRIPT
    is_shell = path.endswith("sh") or "." not in posixpath.basename(path)
    return SHELL if re.search(r"sh\b", first) or (is_shell and not first) else OTHER


def sources_of(
    hook: ConfiguredHook,
    tracked: Mapping[str, str],
    read: Callable[[str], str],
    scripts: Iterable[str] = (),
) -> list[HookSource]:
    """`scripts` are those that the hook is known to run, beside the ones that it names."""
    language = OTHER if hook.shell[:1] == ("pwsh",) else SHELL
    sources = [HookSource(hook.path, hook.command_line, hook.command, language, 0)]
    seen = {hook.path} if hook.shell else set()
    variables = folder_variables(hook) if hook.manager == CLAUDE_CODE else None
    named = [*(each.path for each in scripts_named(hook.command, hook.folder, variables)), *scripts]
    for source in sources:
        for path in (*named, hook.script, *_helpers(source, hook.folder)):
            if path in tracked and path not in seen and len(sources) < MOST_FILES:
                seen.add(path)
                text = read(path)
                sources.append(HookSource(path, 1, text, language_of(path, text), source.depth + 1))
    return sources


def _helpers(source: HookSource, folder: str) -> Iterator[str]:
    """Paths at which the files that a script imports or names may be."""
    code, home = source.code, posixpath.dirname(source.path)
    names = []
    if source.language == SHELL:
        yield from (each.path for each in scripts_named(source.text, folder, _ROOTS))
    for module, members, whole in _PYTHON_IMPORT.findall(code) if source.language == PYTHON else ():
        base = (module or whole).strip(".").replace(".", "/")
        stems = [base, *(f"{base}/{member}" for member in re.findall(r"\w+", members))]
        names += [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
    for relative, name in _FILE_NAME.findall(code):
        stem = posixpath.splitext(relative)[0]
        names += (
            [relative, *(s + e for s in (relative, stem) for e in SUFFIXES)] if relative else []
        )
        # What stands before it may be the end of a variable. A file from elsewhere is mere data.
        parts = name.split("/")
        ends = ("/".join(parts[at:]) for at in range(len(parts)))
        yield from (posixpath.normpath(f"{home or '.'}/{end}") for end in filter(_is_code, ends))
    for name in filter(_is_code, names):
        for start in (home, folder, f"{home}/lib", f"{home}/utils", f"{home}/.."):
            yield posixpath.normpath(posixpath.join(start, name))


def _is_code(path: str) -> bool:
    return posixpath.splitext(path)[1] in FACTS["script-suffixes"]
