"""Writes a fix that the audit has tried into the user's file. Comments and layout stay."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from assay.checks.precommit import parse_config
from assay.detectors.audit_hooks.calls import IN_THE_ENTRY
from assay.detectors.audit_hooks.edits import CallEdit
from assay.detectors.audit_hooks.trial.resolved import Resolved
from assay.errors import Unreadable
from assay.repo.text import File


def mend(root: str, hook: Resolved, edit: CallEdit) -> str:
    """The path of the file that was changed, or an empty string if it is in too odd a style."""
    listed, (path, line) = hook.listed, edit.call.place
    is_in_config = path == IN_THE_ENTRY and bool(hook.top)
    if path == IN_THE_ENTRY:
        path, line = listed.path, listed.command_line + line - 1
    file = Path(root, path)
    saved = file.read_bytes().decode(errors="surrogateescape")
    old = saved.replace("\r\n", "\n")
    new = _in_config(old, hook, edit) if is_in_config else edit.at_line(old, line)
    if new == old:
        return ""
    new = new.replace("\n", "\r\n") if "\r\n" in saved else new
    file.write_bytes(new.encode(errors="surrogateescape"))
    return path


def _in_config(text: str, hook: Resolved, edit: CallEdit) -> str:
    """Of the ways to write the change, the first that is seen to mean it and nothing else."""
    path, own = hook.listed.path, hook.listed.keys
    repos = hook.top["repos"]
    [(r, h)] = [
        (r, h) for r, repo in enumerate(repos) for h, k in enumerate(repo["hooks"]) if k is own
    ]
    expected = _read(path, text)
    if expected is None:
        return text
    keys = expected["repos"][r]["hooks"][h]
    # An earlier fix may have changed it already.
    now = hook._replace(
        entry=keys.get("entry", hook.entry), args=keys.get("args", hook.args), changes={}
    )
    changes = edit.in_hook(now).changes
    keys.update(changes)
    if path.endswith(".toml"):
        drafts = _in_toml(text, r, h, changes, edit)
    else:
        drafts = _in_yaml(text, min(own.lines.values()) - 1, changes, edit)
    return next((draft for draft in drafts if _read(path, draft) == expected), text)


def _read(path: str, text: str) -> Any:
    """As plain data, in which no two places share a value through an alias."""
    with suppress(Unreadable):
        keys = parse_config(File(path, text.encode(errors="surrogateescape"))).keys
        return json.loads(json.dumps(keys, default=str))
    return None


def _in_toml(
    text: str, r: int, h: int, changes: Mapping[str, Any], edit: CallEdit
) -> Iterator[str]:
    document: Any = tomlkit.parse(text.removeprefix("\ufeff"))
    keys = document["repos"][r]["hooks"][h]
    if edit.add and "args" in keys:
        keys["args"].extend(edit.add)
    else:
        keys.update(changes)
    yield tomlkit.dumps(document)


def _in_yaml(text: str, first: int, changes: Mapping[str, Any], edit: CallEdit) -> Iterator[str]:
    lines = text.split("\n")
    for at in range(first, len(lines)):
        for line in _rewordings(lines[at], changes, edit):
            yield "\n".join([*lines[:at], *([line] if line.strip() else []), *lines[at + 1 :]])
        if lines[at].rstrip().endswith("args:") and changes.get("args") == []:
            comment = "".join(lines[at + 1].partition("  #")[1:])
            yield "\n".join([*lines[:at], f"{lines[at].rstrip()} []{comment}", *lines[at + 2 :]])
        if at > first and re.match(r"\s*- +repo:", lines[at]):
            break


def _rewordings(line: str, changes: Mapping[str, Any], edit: CallEdit) -> Iterator[str]:
    """What one line might become, in block style and in flow style."""
    if edit.add:
        added, whole = (", ".join(map(_as_item, words)) for words in (edit.add, changes["args"]))
        for end in re.finditer(r",?\s*\]", line):
            yield from (
                f"{line[: end.start()]}{comma}{added}{line[end.start() :]}" for comma in (", ", "")
            )
        if item := re.match(r"\s*- +", line):
            yield "\n".join([line, *(item[0] + _as_item(word) for word in edit.add)])
        if key := re.match(r"[\s-]*(?=id:)", line):
            yield f"{line}\n{' ' * key.end()}args: [{whole}]"
        yield re.sub(r"\s*\}(?=[^}]*$)", lambda end: f", args: [{whole}]{end[0]}", line)
    yield edit._replace(add=()).in_text(line)
    for word in map(re.escape, edit.remove):
        item_text = rf"""(["']?){word}\1"""
        yield re.sub(rf"- +{item_text}\s*", "", line)
        yield from (
            re.sub(form, "", line) for form in (rf"{item_text},\s*", rf",\s*{item_text}", item_text)
        )


def _as_item(word: str) -> str:
    return word if re.fullmatch(r"--?[A-Za-z][\w=./-]*", word) else json.dumps(word)
