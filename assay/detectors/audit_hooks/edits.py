"""Small changes to a command or a setting, by which a cause is shown and a fix is tried."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assay.checks.launchers import program
from assay.detectors.audit_hooks.calls import IN_THE_ENTRY, Call
from assay.detectors.audit_hooks.trial.resolved import Resolved
from assay.repo.tree import Tree


class CallEdit(NamedTuple):
    """Of one call. A command that is put `before` it takes its words, so that it does not run."""

    call: Call
    before: str = ""
    add: Sequence[str] = ()
    remove: Sequence[str] = ()

    def in_text(self, text: str) -> str:
        for words in self.remove:
            text = re.sub(rf"""\s*(?<![\w-]){re.escape(words)}(?![^\s"';,])""", "", text, count=1)
        if self.add:
            named = self.call.tool.commands if self.call.tool else ()
            subcommands = "|".join(re.escape(w) for command in named for w in command.split()[1:])
            name = re.escape(program(self.call.words[0]))
            start = rf"""(?<![\w-]){name}(?: +(?:{subcommands or name}))?(?![\w.-]|["']?\s*:)"""
            text = re.sub(start, lambda at: f"{at[0]} {shlex.join(self.add)}", text, count=1)
        return self._muted(text) if self.before else text

    def _muted(self, text: str) -> str:
        if not self.call.written:
            return text
        first, *rest = map(re.escape, self.call.written[:2])
        first = f'"?{first}"?' if "$" in first else first
        following = rf"""\s+["']?{rest[0]}""" if rest else r"""(?![\w./-]|["']?\s*:)"""
        start = re.search(rf"(?<![\w./$-])(?<!true ){first}(?={following})", text)
        # make fills in its variables before the shell sees them, and a recipe may have marks.
        start = start or re.search(
            r"(?<=^\t)(?=\$|\w)|(?<=^\t[-@+])(?=\$|\w)|(?<=^\t[-@+]{2})", text
        )
        return f"{text[: start.start()]}{self.before} {text[start.start() :]}" if start else text

    def in_hook(self, hook: Resolved) -> Resolved:
        """What is added to a hook of pre-commit's goes into its `args`."""
        if not hook.top:
            return hook.changed(entry=self._in_lines(hook.entry))
        edit = self._replace(add=())
        entry = edit._in_lines(hook.entry)
        args = [arg for arg in hook.args if arg not in self.remove]
        args = args if entry != hook.entry else [edit._in_lines(arg) for arg in args]
        keys = {"entry": entry, "args": [*args, *self.add]}
        return hook.changed(**{k: v for k, v in keys.items() if v != getattr(hook, k)})

    def _in_lines(self, text: str) -> str:
        edited = self.at_line(text, self.call.place.line)
        return self.in_text(text) if edited == text else edited

    def at_line(self, text: str, number: int) -> str:
        lines = text.split("\n")
        lines[number - 1 : number] = map(self.in_text, lines[number - 1 : number])
        return "\n".join(lines)


class Edited(NamedTuple):
    """A hook, with the files of the project that are changed for its trial."""

    hook: Resolved
    ground: Mapping[str, bytes] = {}

    def text(self, path: str, tree: Tree) -> str:
        data = self.ground[path] if path in self.ground else b"".join(tree.require(path).blocks())
        return data.decode(errors="surrogateescape")

    def with_text(self, path: str, text: str) -> Edited:
        return self._replace(ground={**self.ground, path: text.encode(errors="surrogateescape")})

    def by(self, edit: CallEdit, tree: Tree) -> Edited | None:
        """None if the edit finds nothing to change."""
        path, line = edit.call.place
        if path == IN_THE_ENTRY:
            hook = edit.in_hook(self.hook)
            is_same = (hook.entry, [*hook.args]) == (self.hook.entry, [*self.hook.args])
            return None if is_same else self._replace(hook=hook)
        old = self.text(path, tree)
        new = edit.at_line(old, line)
        return None if new == old else self.with_text(path, new)

    def without_setting(self, path: str, line: int, tree: Tree) -> Edited:
        lines = self.text(path, tree).split("\n")
        del lines[setting_at(lines, line - 1)]
        return self.with_text(path, "\n".join(lines))


def setting_at(lines: Sequence[str], start: int) -> slice:
    """The lines of the setting or the table that begins here, in TOML, INI or YAML."""
    depth = len(lines[start]) - len(lines[start].lstrip())
    inside = r"(?!\[)" if lines[start].startswith("[") else rf"\s{{{depth + 1}}}|\s*(?:[]}}\"'-]|$)"
    ends = (at for at in range(start + 1, len(lines)) if not re.match(inside, lines[at]))
    return slice(start, next(ends, len(lines)))
