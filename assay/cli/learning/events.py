"""A snippet as the events that would bring it to an agent's hook."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator

from assay.checks.managers.claude_events import matcher_selects
from assay.checks.managers.model import ConfiguredHook
from assay.cli.learning.specimens import EVENT, Specimen
from assay.cli.learning.words import WORDS

PROJECT = "$CLAUDE_PROJECT_DIR"
PLAIN = "notes"


class Events:
    """`path` is a file that the agent might write, and `code` is the hook's."""

    def __init__(self, hook: ConfiguredHook, code: str, path: str) -> None:
        self._is_prompt = hook.stages == ("UserPromptSubmit",)
        self._path = path
        tools = [tool for tool in WORDS.data["tool-inputs"] if matcher_selects(hook.matcher, tool)]
        self._tools = [tool for tool in tools if tool in code] or tools
        self._fields = set(re.findall(r"\w+", code))

    def holding(self, text: str) -> Iterator[Specimen]:
        """One for each field that the text may stand in."""
        if self._is_prompt:
            yield _event({"prompt": text})
        elif text.startswith("{") and '"tool_input"' in text and _is_json(text):
            yield Specimen(EVENT, json.dumps(json.loads(text), ensure_ascii=False))
        else:
            events = {
                field: self._call(tool, field, text)
                for tool in reversed(self._tools)
                for field in WORDS.data["tool-inputs"][tool]
            }
            is_path = bool(re.fullmatch(r"[\w./@-]+", text))
            fields = [field for field in events if field != "file_path" or is_path]
            fields = [field for field in fields if field in self._fields] or fields
            fields.sort(key=lambda field: field != ("file_path" if is_path else "command"))
            if "content" in fields:
                fields = [field for field in fields if field != "new_string"]
            yield from (events[field] for field in fields)

    def _call(self, tool: str, field: str, text: str) -> Specimen:
        given = dict.fromkeys(WORDS.data["tool-inputs"][tool], PLAIN)
        if "file_path" in given:
            given["file_path"] = f"{PROJECT}/{self._path}"
        if field == "file_path":
            name = text.lstrip("/") + f"{PLAIN}.txt" * text.endswith("/")
            text = posixpath.join(PROJECT, name)
        return _event({"tool_name": tool, "tool_input": given | {field: text}})


def _event(keys: object) -> Specimen:
    return Specimen(EVENT, json.dumps(keys, ensure_ascii=False))


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False
