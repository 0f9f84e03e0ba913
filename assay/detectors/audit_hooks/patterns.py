"""Controls for a hook that runs no code, made from its pattern. They prove wiring, not intent."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from identify.extensions import EXTENSIONS

from assay.detectors.audit_hooks.survey import Survey, tags_by_name
from assay.detectors.audit_hooks.trial.resolved import Resolved
from assay.formats.regex_text import matching_texts, near_miss
from assay.gate.control import POSITIVE, VACUUM, Control

STEM = "ledger"  # in a sample's name, this word differs by folder


def _pattern(hook: Resolved) -> re.Pattern[str]:
    flags = re.IGNORECASE if {"-i", "--ignore-case"} & {*hook.args} else 0
    flags |= re.MULTILINE | re.DOTALL if "--multiline" in hook.args else 0
    try:
        return re.compile(hook.entry, flags)
    except re.error:
        return re.compile("tea")  # any sample will show that it crashes


def finds(hook: Resolved, texts: Iterable[str]) -> bool:
    return hook.language == "pygrep" and any(map(_pattern(hook).search, texts))


def from_entry(hook: Resolved, survey: Survey) -> list[Control]:
    """For pygrep: a text that its pattern matches, and one that it just misses."""
    pattern = _pattern(hook)
    # One that matches within a line comes first, as pygrep reads lines unless told otherwise.
    texts = sorted(matching_texts(pattern), key=lambda text: "\n" in text.rstrip("\n"))
    selected = survey.selected(hook)
    path = STEM + posixpath.splitext(selected[0])[1] if selected else next(_new_names(hook), "")
    if not texts or not path:
        return []
    bad, good = texts[0], near_miss(pattern, texts[0]) or ""
    bad, good = (good, bad) if "--negate" in hook.args else (bad, good)
    return [
        Control("made from its pattern", POSITIVE, files={path: bad}),
        Control("near miss", VACUUM, files={path: good}),
    ]


def from_filter(hook: Resolved, survey: Survey) -> list[Control]:
    """For a hook that forbids files by name: one such file, and one that is not."""
    allowed = (p for p in (f"{STEM}.txt", f"{STEM}/tea") if not hook.selects(p, tags_by_name(p)))
    bad = next((path for path in _new_names(hook) if path not in survey.tree.tracked()), "")
    good = next(allowed, "")
    return [
        Control(name, kind, files={path: "tea\n"}, pinned=True)
        for name, kind, path in (("made from its filter", POSITIVE, bad), ("other", VACUUM, good))
        if bad and good
    ]


def _new_names(hook: Resolved) -> Iterator[str]:
    """Paths that the hook's filter lets through."""
    patterns = [pattern for f in hook.filters if f.dialect == "regex" for pattern in f.include]
    texts = [text for pattern in reversed(patterns) for text in matching_texts(pattern)] or [""]
    endings = ["", ".txt", *(f".{ending}" for ending in EXTENSIONS)]
    for text in texts:
        for name in (f"{text}{STEM}", f"{STEM}{text}", text):
            for path in (posixpath.join(hook.listed.folder, name + ending) for ending in endings):
                is_plain = {"", ".", "..", ".git"}.isdisjoint(
                    path.split("/")
                ) and path.isprintable()
                if is_plain and hook.selects(path, tags_by_name(path)):
                    yield path
