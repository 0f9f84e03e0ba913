"""Small changes to a command or a setting, by which a cause is shown and a fix is tried."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import compress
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
        written = self.call.written[:2] if self.before else ()
        return _preceded(text, self.before, *written) if written else text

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
        return "\n".join(lines) if self.changes(lines, number) else text

    def changes(self, lines: list[str], number: int) -> bool:
        """Edit one of the lines in place, and tell whether that changed it."""
        old = lines[number - 1 : number]
        lines[number - 1 : number] = new = [*map(self.in_text, old)]
        return new != old


@lru_cache(maxsize=4096)  # each check of a script is tried with all the others muted
def _preceded(text: str, before: str, *written: str) -> str:
    first, *rest = map(re.escape, written)
    first = f'"?{first}"?' if "$" in first else first
    following = rf"""\s+["']?{rest[0]}""" if rest else r"""(?![\w./-]|["']?\s*:)"""
    start = re.search(rf"(?<![\w./$-])(?<!true ){first}(?={following})", text)
    # make fills in its variables before the shell sees them, and a recipe may have marks.
    start = start or re.search(r"(?<=^\t)(?=\$|\w)|(?<=^\t[-@+])(?=\$|\w)|(?<=^\t[-@+]{2})", text)
    return f"{text[: start.start()]}{before} {text[start.start() :]}" if start else text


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
        edited, (is_changed,) = self.by_each([edit], tree)
        return edited if is_changed else None

    def by_each(self, edits: Sequence[CallEdit], tree: Tree) -> tuple[Edited, list[bool]]:
        """With whether each found something to change."""
        hook, changed = self.hook, []
        lines_of = cache(lambda path: self.text(path, tree).split("\n"))
        for edit in edits:
            path, line = edit.call.place
            if path != IN_THE_ENTRY:
                changed.append(edit.changes(lines_of(path), line))
                continue
            new = edit.in_hook(hook)
            changed.append((new.entry, [*new.args]) != (hook.entry, [*hook.args]))
            hook = new if changed[-1] else hook
        edited = self._replace(hook=hook)
        for path in {edit.call.place.path for edit in compress(edits, changed)} - {IN_THE_ENTRY}:
            edited = edited.with_text(path, "\n".join(lines_of(path)))
        return edited, changed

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
