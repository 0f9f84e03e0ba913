"""Claude Code's hooks: in settings, plugins, skills and subagents, and where it never looks."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from assay.checks.managers.claude_events import misnamed_event, unmatched
from assay.checks.managers.commands import NamedScript, own_script, scripts_named, stem, told_apart
from assay.checks.managers.config_files import as_table, line_of, read_config_file, read_loose_json
from assay.checks.managers.model import CLAUDE_CODE, FACTS, LOCAL, ConfiguredHook, HookFiles
from assay.errors import Unreadable
from assay.formats.yaml import Table, listed
from assay.repo.text import File

SETTINGS = r"(?:.*/)?\.claude/settings(?:\.local)?\.json"
_PLUGIN = r"(?:.*/)?(?:\.claude-plugin/plugin|hooks/hooks)\.json"
_MARKETPLACE = r"(?:.*/)?\.claude-plugin/marketplace\.json"
_FRONT_MATTER = r"(?:.*/)?\.claude/(?:skills/.*/SKILL|(?:agents|commands)/.*)\.md"
_ELSEWHERE = (
    r"(?:.*/)?(?:\.claude/(?:hooks/)?[^/]+\.(?:jsonc?|ya?ml|toml)|\.claude(?:-hooks)?\.json)"
)
NEVER_LOADED = 'Claude Code does not load this file; move it under "hooks" in .claude/settings.json'
_SHAPE = '"hooks": {EVENT: [{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}]}'


class Handler(NamedTuple):
    """A table with a command, and the keys that lead to it, with `[]` for each list."""

    keys: Table
    route: tuple[str, ...]
    outer: tuple[Table, ...]


def hooks(files: HookFiles) -> Iterator[ConfiguredHook]:
    found: list[ConfiguredHook] = []
    plugins = [path for path in files.named(_PLUGIN) if _is_plugin(files, path)]
    roots = {own: _plugin_root(path) for path in plugins for own in (path, *_declared(files, path))}
    loaded = dict.fromkeys([*files.named(SETTINGS), *roots, *files.named(_FRONT_MATTER)])
    for path in loaded:
        if files.holds(path, b'hooks"', b"hooks:", b'ToolUse"', b'Stop"'):
            found += files.read(path, partial(_read, files, "", roots.get(path))) or ()
    for path in files.named(_ELSEWHERE):
        if path not in loaded and files.holds(path, b"hooks", b"ToolUse"):
            with suppress(Unreadable):  # it may be anyone's file, in any state
                found += _read(files, NEVER_LOADED, None, files.tree.require(path))
    return told_apart(found)


def hooks_if_loaded(files: HookFiles, path: str) -> list[ConfiguredHook]:
    """The hooks in a template, or in settings that are linked into a home folder."""
    with suppress(Unreadable):
        return (
            _read(files, "", None, files.tree.require(path))
            if files.holds(path, b'"hooks"')
            else []
        )
    return []


def _plugin_root(path: str) -> str:
    """Never the manifest's own folder, though people put hooks there too."""
    root = posixpath.dirname(posixpath.dirname(path))
    return posixpath.dirname(root) if posixpath.basename(root) == ".claude-plugin" else root


def _is_plugin(files: HookFiles, path: str) -> bool:
    root = _plugin_root(path)
    manifests = (posixpath.join(root, ".claude-plugin", name) for name in ("plugin", "marketplace"))
    is_declared = any(f"{manifest}.json" in files.tracked for manifest in manifests)
    # A plugin's file that was copied into `.claude` is loaded only if a marketplace offers that.
    is_copied = posixpath.basename(root) == ".claude" and not [*files.named(_MARKETPLACE)]
    return is_declared or (files.holds(path, b"CLAUDE_PLUGIN_ROOT") and not is_copied)


def _declared(files: HookFiles, path: str) -> Iterator[str]:
    """The further files of hooks that a plugin's manifest names."""
    if path.endswith("plugin.json") and files.holds(path, b'"hooks"'):
        for name in listed(as_table(files.read(path, read_config_file)).get("hooks")):
            if isinstance(name, str):
                yield posixpath.normpath(posixpath.join(_plugin_root(path), name))


def _read(files: HookFiles, idle: str, plugin: str | None, file: File) -> list[ConfiguredHook]:
    try:
        top = _front_matter(file) if file.path.endswith(".md") else read_config_file(file)
    except Unreadable as error:
        if file.path.endswith(".md"):
            return []  # Claude Code reads front matter that no YAML parser would
        if not file.path.endswith(".json") or not (top := read_loose_json(file)):
            raise
        idle = idle or f"Claude Code rejects the whole file: {error.cause}; correct it"
    if top.get("disableAllHooks") is True:
        idle = idle or '"disableAllHooks" is true; remove that, or the hook'
    handlers = list(_handlers(top, (), ()))
    if file.path.endswith(
        ".md"
    ):  # other tools keep `hooks` of their own in an agent's front matter
        handlers = [each for each in handlers if re.search("[A-Z]", "".join(each.route[:2]))]
    if any(isinstance(keys.get("matcher"), list) for each in handlers for keys in each.outer):
        idle = idle or 'a "matcher" is a list, so Claude Code rejects the file; write "Edit|Write"'
    return [_hook(files, file.path, handler, idle, plugin) for handler in handlers]


def _front_matter(file: File) -> Table:
    found = re.match(r"---\n.*?\n(?=---)", file.text(), re.DOTALL)
    return read_config_file(File(file.path, found[0].encode())) if found else Table()


def _handlers(value: object, route: tuple[str, ...], outer: tuple[Table, ...]) -> Iterator[Handler]:
    """Commands in any shape at all, since one in the wrong shape is worth telling of."""
    if isinstance(value, list):
        for item in value:
            yield from _handlers(item, (*route, "[]"), outer)
    elif isinstance(value, dict):
        keys = as_table(value)
        if route and isinstance(keys.get("command"), str):
            yield Handler(keys, route, outer)
            return
        for key, item in keys.items():
            if route or key == "hooks" or key in FACTS["events"]:
                yield from _handlers(item, (*route, key), (*outer, keys))
    elif isinstance(value, str) and route[-1:] != ("matcher",) and _stands_for_a_command(route):
        keys = Table(line_of(outer[-1], [key for key in route if key != "[]"][-1]))
        keys["command"] = value
        yield Handler(keys, route, outer)


def _stands_for_a_command(route: tuple[str, ...]) -> bool:
    named = [key for key in route if key != "[]"]
    return len(named) > 1 and (
        named[-1] in ("hooks", *FACTS["events"]) or bool(misnamed_event(named[-1], known=True))
    )


def _hook(
    files: HookFiles, path: str, handler: Handler, idle: str, plugin: str | None
) -> ConfiguredHook:
    keys, route, outer = handler
    event = str(keys.get("event") or next((k for k in route if k not in ("hooks", "[]")), ""))
    matcher = str(outer[-1].get("matcher") or keys.get("matcher") or "")
    command, shell = str(keys["command"]), "pwsh" if keys.get("shell") == "powershell" else "sh"
    if "args" in keys:
        command = " ".join(map(_quoted, [command, *map(str, listed(keys["args"]))]))
    line = keys.lines.get("command", keys.line)
    hook = ConfiguredHook(
        LOCAL,
        "",
        line,
        keys,
        manager=CLAUDE_CODE,
        path=path,
        command=command,
        command_line=line,
        shell=(shell,),
        stages=(event,),
        folder=f"/{path}".rpartition("/.claude/")[0][1:],
        matcher=matcher,
        plugin=plugin,
        idle=idle or _never_started(path, handler, event, matcher),
    )
    named = list(scripts_of(hook))
    script = own_script(named, files.tree)
    name = stem(script or "".join(each.path for each in named[:1]))
    return hook._replace(
        id=name or "-".join(re.findall(r"\w+", f"{event} {matcher}")[:4]), script=script
    )


def _quoted(word: str) -> str:
    """A word of a command that has no shell, where only the folders' placeholders are filled in."""
    parts = re.split(r"(\$\{CLAUDE_\w+\})", word)
    return (
        "".join(f'"{p}"' if at % 2 else shlex.quote(p) for at, p in enumerate(parts) if p) or "''"
    )


def _never_started(path: str, handler: Handler, event: str, matcher: str) -> str:
    if fault := misnamed_event(event):
        return fault
    route = handler.route[handler.route[:2] == ("hooks", "hooks") and "plugin" in path :]
    if route != ("hooks", event, "[]", "hooks", "[]") or "type" not in handler.keys:
        return f"Claude Code does not read a hook in this shape; write {_SHAPE}"
    return unmatched(event, matcher, handler.keys.get("if"))


def folder_variables(hook: ConfiguredHook) -> dict[str, str]:
    """The variables that Claude Code sets to a folder, each with its path from the root."""
    if hook.plugin is None:
        return {"CLAUDE_PROJECT_DIR": hook.folder}
    return {"CLAUDE_PROJECT_DIR": hook.folder, "CLAUDE_PLUGIN_ROOT": hook.plugin}


def scripts_of(hook: ConfiguredHook) -> Iterator[NamedScript]:
    return scripts_named(hook.command, hook.folder, folder_variables(hook))
