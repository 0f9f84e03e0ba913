"""Follows commands into the scripts, tasks and programs that they start."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from assay.checks import WORDS
from assay.checks.ci import OTHER, UNKNOWN, Job, Shell, Step, shell_of
from assay.checks.launchers import SHELLS, inline_script, operands, option_values, program, unwrap
from assay.checks.model import INLINE, SCRIPT, Invocation, Routine
from assay.checks.project import Project
from assay.checks.reach import spawns
from assay.checks.reach.carriers import carried_script
from assay.checks.reach.context import Context
from assay.checks.reach.paths import is_known, is_test, join
from assay.checks.reach.routines import Routines
from assay.checks.reach.variables import command_lines, from_folder, listings, with_arguments
from assay.checks.reach.walk import Walk
from assay.formats.shell import OUTPUT, ROOT, commands_in, read_shell

_MOST_SEEN = 1500  # command lines of one script, after which its variables count as not known
_WORD = re.compile(r"(?:\$\{[^{}\s]*\}|[\w$*./\\@:-])+")


class Search(Routines):
    """The readers of tasks, scripts and programs attach themselves through the `on_` lists."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.paths = project.paths
        self.invocations: list[Invocation] = []
        self.on_command: list[Callable[[list[str], Context], None]] = []
        self.launched: Callable[[list[str], Context], list[tuple[list[str], str]]]
        self.on_file: Callable[[str, Context, Sequence[str] | None], None]

    def script(self, source: str, context: Context) -> None:
        """The commands of the routine's own script, or of a string that may be a script."""
        script = read_shell(source)
        commands = list(commands_in(script.block))
        listed = listings(commands)
        seen: set[object] = set()
        walk = Walk(script.block, context.folder, context.variables)
        for command, folder, variables, is_called, site in walk.visits():
            is_inert = command.words[0] in WORDS["inert"]
            if is_inert and command in seen:
                continue
            lines = command_lines(command.words, variables if len(seen) < _MOST_SEEN else {})
            for line in [next(lines)] if is_inert else lines:
                if (key := command if is_inert else (command, folder, *line)) in seen:
                    continue
                seen.add(key)
                here = context._replace(folder=folder, variables=variables)
                if context.is_sure:
                    place = context.routine.step.place(command.line)
                    here = here._replace(place=place, command=command, is_sure=is_called)
                if call := self._line([*line], command.reads, listed, here, command.document):
                    call.site = site
        if any(len(c.words) == 1 and c.words[0] in SHELLS for c in commands):  # `cat script | sh`
            for word in (w for c in commands if c.words[:1] == ["cat"] for w in c.words[1:]):
                self.word(word, context.guessing())
        if not script.whole:
            self.loosely(source, context)

    def _line(
        self, words: list[str], reads: list[str], listed: list[str], context: Context, document: str
    ) -> Invocation | None:
        """What `find` or `ls` lists may be run by `xargs`, `-exec` or a loop."""
        starts = [at for at, word in enumerate(words) if word in ("-exec", "-execdir")]
        if starts:
            self.command(words[: starts[0]], context)
            words = [word for word in words[starts[0] + 1 :] if word not in ("{}", "+", ";", "\\;")]
        if starts or words[:1] in (["xargs"], ["parallel"]):
            words = [*(word for word in words if word != "{}"), OUTPUT]
        if not (invocation := self.command(words, context, document)):
            return None
        guess = context.guessing()._replace(by=invocation)
        if reads:
            self._follow([*invocation.words, *reads], guess)
        is_interpreter = program(invocation.words[0]) in WORDS["interpreters"]
        started = operands(invocation.words)[:1] if is_interpreter else invocation.words[:1]
        if OUTPUT in "".join(started) and invocation.words[1:2] != ["-n"]:
            for line in (
                line for glob in listed for line in command_lines([glob], context.variables)
            ):
                self.word(started[0].replace(OUTPUT, "".join(line)), guess)
        return invocation

    def loosely(self, source: str, context: Context) -> None:
        """For text that cannot be parsed: each line is a command, and so is each of its ends."""
        is_likely = WORDS.pattern("may-be-a-command", re.MULTILINE).search
        for line in filter(is_likely, spawns.without_comments(source).splitlines()):
            for part in re.split(r"[;&|(`]", re.sub(r"\$\([^()]*\)", UNKNOWN, line)):
                words = _WORD.findall(part.replace('"', ""))
                while words[:1] in (["if"], ["then"], ["do"], ["else"], ["elif"]):
                    del words[0]
                self.command(words, context.guessing())

    def strings(self, texts: Iterable[str], context: Context) -> None:
        """Strings in a program, each of which may be a command or a path."""
        context = context.guessing()
        for text in texts if context.depth < 6 else ():
            if " " not in text.strip():
                self.word(text, context)
            elif WORDS.pattern("may-be-a-command", re.MULTILINE).search(text):
                self.script(text, context)

    def command(self, line: list[str], context: Context, document: str = "") -> Invocation | None:
        launchers = line[: len(line) - len(unwrap(line))]
        folder = context.folder
        for moved in option_values(launchers, "--directory", "-C") if launchers else ():
            folder = join(folder, moved)
        known = folder if is_known(folder) else None
        written = [from_folder(word, known) for word in line]
        if not (words := unwrap(written)) or context.depth > 8:
            return None
        given = (word.partition("=") for word in launchers if re.match(r"\w+=", word))
        variables = context.variables
        for name, _, value in given:
            variables = variables | {name: [value]}
        context = context._replace(folder=folder, variables=variables)
        for real, moved in self.launched(words, context) or [(words, folder)]:
            here = context._replace(folder=moved)
            invocation = self.record(unwrap(real) or real, here)
            invocation.written = written
            self._follow(invocation.words, here._replace(by=invocation), document)
        return invocation

    def record(self, words: list[str], context: Context) -> Invocation:
        routine, place, folder, variables, is_sure, _, command, _ = context
        known = folder if is_known(folder) and routine.step.shells[0].language != OTHER else None
        invocation = Invocation(routine, place, words, words, known, variables, command, is_sure)
        self.invocations.append(invocation)
        routine.invocations.append(invocation)
        return invocation

    def _follow(self, words: list[str], context: Context, document: str = "") -> None:
        name = program(words[0])
        if name in WORDS["inert"]:
            return
        for reader in self.on_command:
            reader(words, context)
        is_interpreter = name in WORDS["interpreters"] or name in ("source", ".")
        options = "shell-options" if name in SHELLS else "interpreter-options"
        if re.search(r"[/.\\]", words[0]) and self.word(words[0], context, words[1:]):
            self._arguments(words, context)
        elif name in WORDS["readers"] or _is_checker(name):
            return
        elif is_interpreter and words[1:2] in (["-n"], ["--check"]):
            return  # a check of its syntax
        elif (script := inline_script(words)) is not None:
            at = words.index(script)
            self._inline(script, shell_of(words[:at]), words[at + 2 :], context)
        elif name == "eval" and OUTPUT not in "".join(words):
            self._inline(" ".join(words[1:]), Shell(errexit=True, pipefail=True), None, context)
        elif document and name in SHELLS and not operands(words):
            self._inline(document, shell_of(words), None, context, 1)
        elif name == "python" and {"-", "-c"} & {*words[1:3]}:
            return  # its reader has the program, whose arguments are data
        elif given := operands(words, *WORDS[options]) if is_interpreter else _module_run(words):
            at = words.index(given[0], 1)
            self.word(given[0], context, words[at + 1 :])
            self._arguments([*words[:at], *words[at + 1 :]], context)
        elif carried := carried_script(words):
            self._inline(carried, Shell(), None, context._replace(folder=UNKNOWN))
        else:
            self.loosely(document if name in ("docker", "ssh", "node") else "", context)
            self._arguments(words, context)

    def _inline(
        self, script: str, shell: Shell, given: list[str] | None, context: Context, below: int = 0
    ) -> None:
        step, line = context.routine.step, context.command.line if context.command else 0
        places = step.places[line + below :][: script.count("\n") + 1] if context.command else []
        inner = Step(places or [context.place], script, (shell,), is_guess=not context.is_sure)
        # A hook manager adds file names of its own.
        variables = with_arguments(context.variables, None if context.routine.job.hook else given)
        self.inline(inner, context._replace(variables=variables))

    def inline(self, step: Step, context: Context) -> None:
        routine = Routine(INLINE, "", Job(context.routine.job.name, [step]), step)
        self._link(context, [routine])
        self.script(step.script, context._replace(routine=routine, depth=context.depth + 1))

    def _arguments(self, words: list[str], context: Context) -> None:
        """A program that is not known may run any of its arguments, up to one that only reads."""
        guess = context.guessing()
        for at, word in enumerate(words[1:], 1):
            if _is_checker(program(word)) and not ("/" in word and self._named(word, context)):
                break
            if "*" in word and "/" not in word and program(words[0]) in WORDS["test-runners"]:
                continue  # names to collect, and only in the folders that the runner searches
            self.strings([f"{word}/*" if words[0] == "run-parts" else word], context)
            if word in WORDS["nested-programs"] | WORDS["test-runners"] and at < 40:
                self.command(words[at:], guess)  # `docker run image make test`, `retry 3 tox`
                break

    def _named(self, word: str, context: Context) -> list[str]:
        if word.startswith(ROOT) and join("", word) in self.paths.tracked:
            return [join("", word)]
        return self.paths.named(from_folder(word, None), [context.folder], context.home)

    def word(self, word: str, context: Context, arguments: Sequence[str] | None = None) -> bool:
        """Start the tracked files that a word may name, if there are any."""
        paths = self._named(word, context)
        is_sure = context.is_sure and (not paths[1:] or "$" not in word)
        if paths and not context.by:
            context = context._replace(by=self.record([from_folder(word, "")], context))
        is_own = context.by and is_sure == context.by.is_sure and arguments is not None
        if context.by and is_own and len(paths) == 1:
            context.by.script = paths[0]
        is_a_pattern = paths[1:] and context.routine.step.shells[0].language == OTHER
        if word.endswith("/*") and not re.search("test|spec", word):
            paths = [path for path in paths if not is_test(path)]  # they only lie among the rest
        for path in _started_by_a_program(word, paths) if is_a_pattern else paths:
            start = partial(self.on_file, path, context._replace(is_sure=is_sure), arguments)
            is_remote = not is_sure and context.routine.kind in (SCRIPT, INLINE)
            (self.queue_for(path) if is_remote else self.pending).append(start)
        return bool(paths)


def _module_run(words: list[str]) -> list[str]:
    """The file of `bun a.ts` or `deno run a.ts`. Without one, these run tasks or tests."""
    if program(words[0]) not in WORDS["runtimes"]:
        return []
    given = [word for word in operands(words, *WORDS["interpreter-options"]) if word != "run"]
    return [word for word in given[:1] if word.endswith(WORDS.in_order("javascript-suffixes"))]


def _started_by_a_program(pattern: str, paths: list[str]) -> list[str]:
    """No program runs all of `scripts/`. Whether it is a runner of tests is asked elsewhere."""
    takes_all = WORDS.pattern("every-tool").fullmatch(pattern)
    programs = (path for path in paths if not path.endswith("__init__.py"))
    return [] if takes_all else [path for path in programs if not is_test(path)]


def _is_checker(name: str) -> bool:
    name = re.split(r"[:@]", name)[0]
    return name in WORDS["linters"] or name in WORDS["formatters"]
