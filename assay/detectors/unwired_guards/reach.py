"""Everything that may run, from a set of starting points. Where that is in doubt, it does run."""

from __future__ import annotations

import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from assay.checks import WORDS
from assay.checks.ci import Place
from assay.checks.launchers import SHELLS, inline_script, program, unwrap
from assay.detectors.unwired_guards import spawns
from assay.detectors.unwired_guards.context import Context, Seen
from assay.detectors.unwired_guards.paths import Paths, is_test, join, suffix
from assay.detectors.unwired_guards.project import UNPARSED, Project
from assay.detectors.unwired_guards.python_runs import PythonRuns
from assay.detectors.unwired_guards.variables import assigned, command_lines, listings
from assay.formats.shell import Command, commands_in, read_shell

_WORD = re.compile(r"(?:\$\{[^{}\s]*\}|[\w$*./\\@:-])+")


class Reach:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.paths = Paths(project.tracked)
        self.files: set[str] = set()
        self.commands: list[Seen] = []
        self.step = 0
        self.runs_tests = False
        self.on_command: Callable[[str, list[str], Context], None] = lambda *_: None
        self._pending: deque[Callable[[], None]] = deque()
        self.later = self._pending.append
        self._programs_to_read: deque[Callable[[], None]] = deque()
        self.python = PythonRuns(project, self.paths, self, self._programs_to_read.append)
        self.calls = self.python.calls

    def finish(self) -> None:
        while self._pending:
            self._pending.popleft()()

    def search_programs(self, is_done: Callable[[], bool]) -> None:
        """Python and JavaScript lead to much of a project, so they are read only while needed."""
        while self._programs_to_read and not is_done():
            self._programs_to_read.popleft()()
            self.finish()

    def script(self, source: str, context: Context) -> None:
        if context.depth > 6:
            return
        script = read_shell(source)
        commands = list(commands_in(script.block))
        variables = assigned(commands, context.variables)
        moves = [c.words[-1] for c in commands if c.words[:1] in (["cd"], ["pushd"])]
        folders = [*context.folders]
        for move in (line[0] for m in moves[:20] for line in command_lines([m], variables) if line):
            folders += [join(context.folders[0], move), join(folders[-1], move)]
        context = replace(context, folders=tuple(dict.fromkeys(folders)), variables=variables)
        context = replace(context, depth=context.depth + 1)
        listed = listings(commands)
        for command in commands:
            if command.kind == "simple":
                self._shell_command(command, listed, context)
        if any(len(c.words) == 1 and c.words[0] in SHELLS for c in commands):  # `cat script | sh`
            for word in (w for c in commands if c.words[:1] == ["cat"] for w in c.words[1:]):
                self.word(word, context)
        if not script.whole:
            self.loosely(source, context)

    def loosely(self, source: str, context: Context) -> None:
        """For text that cannot be parsed: each line is a command, and so is each of its ends."""
        context = replace(context, job=None, place=None, depth=context.depth + 1)
        for line in spawns.without_comments(source).splitlines():
            for part in re.split(r"[;&|(`]", re.sub(r"\$\([^()]*\)", "${_}", line)):
                words = _WORD.findall(part.replace('"', ""))
                while words[:1] in (["if"], ["then"], ["do"], ["else"], ["elif"]):
                    del words[0]
                self.command(words, context)

    def _shell_command(self, command: Command, listed: list[str], context: Context) -> None:
        place = context.place(command.line) if context.place else None
        context = replace(context, place=(lambda _: place) if place else None)
        words = command.words
        starts = [at for at, word in enumerate(words) if word in ("-exec", "-execdir")]
        if starts or words[:1] in (["xargs"], ["parallel"]):
            words = [word for word in words[starts[0] + 1 if starts else 0 :] if word != "{}"]
            words += listed or ["${_}"]
        for line in command_lines([*words, *command.reads], context.variables):
            self.command(line, context, command.document)

    def command(self, written: list[str], context: Context, document: str = "") -> None:
        words = unwrap(written)
        if not words or context.depth > 8:
            return
        name = program(words[0])
        place = context.place(0) if context.place else None
        self.commands.append(Seen(words, place, context.job, self.step))
        self.runs_tests |= name in WORDS["test-runners"] or "--test" in words
        self.on_command(name, words, context)
        self.word(words[0], context)
        is_syntax_check = name in WORDS["interpreters"] and words[1:2] in (["-n"], ["--check"])
        if (
            (name in WORDS["readers"] or _is_checker(name)) and not self._is_ours(words[0], context)
        ) or is_syntax_check:
            return
        self.python.program(words[0], context)
        if (script := inline_script(words)) is not None:
            self.script(script, context)
        elif name == "python" and ("-c" in words[:-1] or document):
            self.python.text(
                words[words.index("-c") + 1] if "-c" in words[:-1] else document, context
            )
        elif document and (name in SHELLS or name in ("docker", "ssh", "node")):
            self.loosely(document, context)
        self._arguments(name, words, context)

    def _is_ours(self, word: str, context: Context) -> bool:
        return "/" in word and bool(self.paths.named(word, context.folders, context.home))

    def _arguments(self, name: str, words: list[str], context: Context) -> None:
        """A program that is not known may run any of its arguments, up to one that only reads."""
        inner = replace(context, job=None, depth=context.depth + 1)
        for at, word in enumerate(words[1:], 1):
            if _is_checker(program(word)) and not self._is_ours(word, context):
                break
            if " " in word.strip():
                self.script(word, inner)
            elif name == "run-parts":
                self.word(f"{word}/*", inner)
            else:
                self.word(word, context if name in WORDS["interpreters"] else inner)
                if (
                    name not in WORDS["interpreters"]
                    and word.replace("-", "").isalnum()
                    and at < 40
                ):
                    self._nested(words[at:], inner)
                if ":" in word or words[at - 1] == "-m":
                    self.python.program(word, inner)

    def _nested(self, words: list[str], context: Context) -> None:
        """`docker run image make test`, `retry 3 tox`."""
        self.on_command(words[0], words, context)
        self.runs_tests |= words[0] in WORDS["test-runners"]
        if words[0] in ("pre-commit", "prek", "git"):
            self.commands.append(Seen(words, None, context.job, self.step))

    def word(self, word: str, context: Context) -> None:
        for path in self.paths.named(word, context.folders, context.home):
            self.file(path, context)

    def file(self, path: str, context: Context) -> None:
        if path not in self.files:
            self.files.add(path)
            home = posixpath.dirname(path)
            inner = Context(
                context.folders, home, context.variables, partial(_at, path), context.job
            )
            is_program = suffix(path) in (".py", *WORDS["javascript-suffixes"])
            queue = self._programs_to_read if is_program else self._pending
            queue.append(partial(self._read, path, inner))

    def _read(self, path: str, context: Context) -> None:
        ending = suffix(path)
        if is_test(path) or ending not in {"", *WORDS["script-suffixes"]}:
            return
        source = self.project.text(path)
        shebang = source.partition("\n")[0] if source.startswith("#!") else ""
        if ending == ".py" or re.search(r"python|uv run", shebang):
            self.calls.load(path, as_main=True)
        elif ending in WORDS["javascript-suffixes"] or "node" in shebang:
            self.javascript(source, context)
        elif ending in (".sh", ".bash") or shebang.rstrip().endswith("sh") or "sh " in shebang:
            if not read_shell(source).whole:
                self.project.scan.leave_out(UNPARSED)
            self.script(source, context)
        elif shebang or ending or self.project.tracked[path].endswith("755"):
            self.loosely(source, context)
            self.strings(spawns.literals(source), context)

    def javascript(self, source: str, context: Context) -> None:
        literals = spawns.literals(source)
        for text in (text for text in literals if text.startswith(("./", "../"))):
            stem = join(context.home, text)
            stems = (stem, f"{stem}/index", posixpath.splitext(stem)[0])
            for path in (
                start + ending for start in stems for ending in ("", *WORDS["javascript-suffixes"])
            ):
                if path in self.paths.tracked and suffix(path) in WORDS["javascript-suffixes"]:
                    self.file(path, context)
        if spawns.javascript_spawns(source):
            self.strings(literals, context)

    def strings(self, texts: Iterable[str], context: Context) -> None:
        """Strings in a program, each of which may be a command or a path."""
        context = replace(context, job=None, place=None)
        for text in texts:
            if " " in text.strip():
                self.script(text, context)
            else:
                self.word(text, context)


def _at(path: str, line: int) -> Place:
    return Place(path, line + 1)


def _is_checker(name: str) -> bool:
    return re.split(r"[:@]", name)[0] in WORDS["linters"] | WORDS["formatters"]
