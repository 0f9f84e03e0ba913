"""Paths in code. Most only look like paths, so git's history has the last word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from assay.cached_method import cached_method
from assay.detectors.doc_refs.files import (
    WORDS,
    TrackedFiles,
    Undecided,
    above,
    is_outside,
    join,
    suffix,
)
from assay.detectors.doc_refs.targets import Fault
from assay.formats.markdown import Markdown
from assay.formats.markup import CODE, Reference
from assay.formats.words import words_in
from assay.repo.history import with_folders

# Whose paths a document names: the manual's are as often the reader's, and an agent's are ours.
MANUAL, NOTES, INSTRUCTIONS = "manual", "notes", "instructions"

_PATH = re.compile(r"([\w.@+\[\]/ -]++)(?::\d[\d:-]*|::\S+|:[\w.]+|#\S+)?")
_LEAVES = r"\bcd +[\"']?(?:\.\./\w|[~/$<])"  # what follows may be in another project
_SCRIPTS = (".sh", ".py")
_LONGEST_COMMAND = 30  # words


@lru_cache(maxsize=4096)
def paths_in(code: str) -> list[str]:
    """What could be a path: the whole span, or a word of a command that it does not make."""
    words = code.split()
    if len(words) > 1:
        making = [n for n, word in enumerate(words) if word in WORDS["making-commands"]]
        making += [0] if re.search(_LEAVES, code) else []
        read = words[: min([*making, _LONGEST_COMMAND])]
        words = [code, *(word for n, word in enumerate(read) if "/" in word or n == 1)]
    found = (_PATH.fullmatch(word.rpartition("=")[2].strip("\"';")) for word in words)
    paths = (each[1] for each in found if each)
    return [path for path in paths if path.strip("./") and ("/" in path or "." in path)]


def commands_in(document: Markdown) -> Iterator[Reference]:
    """The commands in a document's shell fences, and the files that it imports with `@`."""
    lines = document.text.split("\n")
    for block in document.code_blocks:
        opening = lines[block.line - 1][block.column - 1 :]
        language = "".join(opening.lstrip("`~").lower().split()[:1])
        if opening.startswith(("```", "~~~")) and language in WORDS["shell-languages"]:
            for number in range(block.line, min(block.last_line, len(lines))):
                code = re.split(r"(?:^|\s)#", lines[number])[0]
                if re.search(_LEAVES, code):
                    break
                # With no language, a fence is as likely to hold a picture of folders, or output.
                if language or re.match(r"\s*(?:\$ )?(?:\./|[a-z][a-z\d]* +[\w./-])", code):
                    for command in re.finditer(r"[^\s$&|;][^&|;]*", code):
                        yield Reference(CODE, command[0].strip(), number + 1, command.start() + 1)
    for number, line in enumerate(document.prose.split("\n"), 1):
        if imported := re.search(r"(?<!\S)@([\w./-]+\.md)\b", line):
            yield Reference(CODE, f"./{imported[1]}", number, imported.start() + 1)


class Mentions:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files

    @cached_method(4096)  # pages name one thing many times
    def faults(self, folder: str, purpose: str, code: str) -> list[tuple[str, Fault]]:
        if purpose == MANUAL and "/" not in code and not self._going:
            return []
        return [(p, fault) for p in paths_in(code) if (fault := self._follow(folder, purpose, p))]

    @cached_property
    def _going(self) -> set[str]:
        return with_folders(self._files.tree.change().deleted)

    @cached_property
    def _endings(self) -> set[str]:
        """Each way to name a file or folder without the folders above it."""
        found: set[str] = set()
        for path in (*self._files.modes, *self._files.folders):
            while (path := path.partition("/")[2]) and path not in found:
                found.add(path)
        return found

    def _follow(self, folder: str, purpose: str, path: str) -> Fault | None:
        """A fault that history has yet to confirm, if the path leads nowhere."""
        name = join("", path)
        # Nothing ties `/tmp` to this repository, nor `setup.py` in its manual.
        is_rooted = "/" in name and name.partition("/")[0] in self._files.folders
        is_rooted &= not (purpose == MANUAL and name[:1] == ".")  # as `.cargo/config`
        is_foreign = not is_rooted and (purpose == MANUAL or path[0] == "/")
        if is_foreign and not self._going:
            return None
        bases = ("",) if path.startswith("/") else ("", folder)
        paths = [p for base in bases if (p := join(base, path)) and not is_outside(p)]
        try:
            if not paths or any(self._files.find(p) is not None for p in paths):
                return None
        except Undecided:
            return None
        if not self._going.isdisjoint(paths) and ("/" in path or name not in self._endings):
            return Fault(paths, is_certain=False)
        if is_foreign or name in self._endings:
            return None
        is_a_route = path[0] == "/" and path[-1] != "/" and not suffix(path)
        # Any project that uses a tool has its folders, such as `.claude/skills`.
        is_a_tools_folder = name[0] == "." and name.count("/") == 1 and not suffix(name)
        if is_a_route or is_a_tools_folder or path.rstrip("/") in WORDS["usual-names"]:
            return None
        if "/" not in name and (name[0] == "." or not path.endswith("/")) and path[:2] != "./":
            # A bare name counts beside its document, unless it is some tool's file of settings.
            is_data = not folder and purpose == NOTES and suffix(name) in WORDS["data-suffixes"]
            is_a_tools = is_data or name[0] == "." or ".config." in name
            return None if is_a_tools else Fault(paths[-1:], is_certain=False)
        return Fault(paths, is_certain=purpose == INSTRUCTIONS and self._is_ours(path, paths))

    def _is_ours(self, path: str, paths: list[str]) -> bool:
        """Whether a path that was never there is still plainly meant to be one of ours."""
        folders = self._files.folders
        if re.match(r"(?:\./)?\.\w", path) and suffix(path) not in _SCRIPTS:
            return False  # a tool's folder, which any project has and the tool fills as it runs
        if path.startswith("./") and suffix(path) in (".md", *_SCRIPTS):
            known = ""
        else:
            pairs = ((each, top) for each in paths for top in above(each) if top in folders)
            known = next((top for each, top in pairs if len(each) - len(top) < len(path) - 1), "")
            if not known or not (suffix(path)[1:].isalpha() or path.endswith("/")):
                return False
            if suffix(path) and suffix(path) not in self._files.suffixes:  # `pkg/module.Class`
                return False
        rest = next(each for each in paths if each.startswith(known)).removeprefix(known)
        is_pattern = re.search(r"\.\.|[ \[]|XX|NN|YY|\d\.\d", path)  # or a version, as an example
        is_meant = not is_pattern and WORDS["placeholders"].isdisjoint(words_in(rest))
        return is_meant and not self._is_abridged(path.strip("/"))  # last, as it reads every name

    def _is_abridged(self, path: str) -> bool:
        """As `core/routing/A.kt` is for `core/src/main/kotlin/org/tea/routing/A.kt`."""
        module, _, rest = path.partition("/")
        return any(
            each.startswith(f"{module}/") and WORDS.pattern("source-roots").search(each)
            for each in (*self._files.folders, *self._files.modes)
            if each.endswith(f"/{rest}")
        )
