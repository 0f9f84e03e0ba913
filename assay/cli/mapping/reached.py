"""The files that each check gets, and those that none does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from assay.checks.catalog import Tool, tool_of
from assay.checks.filters import Filter
from assay.checks.globs import BadPattern
from assay.checks.managers.model import LOCAL
from assay.checks.model import Invocation
from assay.checks.selection import Selections, hook_of, tool_in
from assay.checks.tool_settings import upwards
from assay.gate.control import POSITIVE
from assay.repo.history import with_folders

_DEEPEST_FOLDER = 3  # further down, the kinds of file say more


class Reached(NamedTuple):
    """A check that `is_general`, such as a spelling checker, takes files of any kind."""

    files: frozenset[str]
    is_general: bool = False


class Gaps(NamedTuple):
    """Each with its number of files, the largest first. Binary files are not counted."""

    folders: dict[str, int]
    kinds: dict[str, int]
    kinds_with_only_general_checks: dict[str, int]


class Reaching:
    def __init__(self, selections: Selections) -> None:
        self._selections = selections
        self._files = selections.files
        self._selected: dict[str, frozenset[str]] = {}

    def of(self, check: Invocation) -> Reached | None:
        """None where it is undecided."""
        hook = hook_of(check)
        with suppress(BadPattern):
            if check.words[:2] == ["assay", "check"]:
                return Reached(self._select(hook.filters if hook else ()), is_general=True)
            if hook and hook.takes_files:
                return self._given(check)
            if check.folder is not None and (
                picked := self._selections.picked(check, check.folder)
            ):
                tool = tool_in(check)
                is_general = bool(tool and tool.types and tool.picks and not tool.picks.include)
                if picked.is_exact and picked.files:
                    return Reached(picked.frozen, is_general)
            if hook and any(map(_narrows, hook.filters)):
                return Reached(self._select(hook.filters))
        return None

    def _given(self, check: Invocation) -> Reached | None:
        """A published hook's manifest is not fetched, so the catalogue stands in for it."""
        hook = hook_of(check)
        assert hook
        filters, is_narrowed = list(hook.filters), any(map(_narrows, hook.filters))
        if hook.repo == LOCAL or hook.keys.keys() & {"types", "types_or"}:
            return Reached(self._select(filters), not is_narrowed)
        if tool := tool_of(check.words, hook.id):
            own = _manifest_filter(tool)
            is_general = not is_narrowed and not _narrows(own)
            # The project's own `files` may stand in for the manifest's.
            found = self._select([*filters, own])
            return Reached(
                self._select(filters) if is_narrowed and not found else found, is_general
            )
        return Reached(self._select(filters)) if "files" in hook.keys else None

    def _select(self, filters: Iterable[Filter]) -> frozenset[str]:
        chain = [filter._replace(path="", line=0) for filter in filters]
        if repr(chain) not in self._selected:
            self._selected[repr(chain)] = frozenset(self._files.select(chain))
        return self._selected[repr(chain)]

    def gaps(self, all_reached: Iterable[Reached]) -> Gaps:
        distinct = set(all_reached)
        by_any = set[str]().union(*(reached.files for reached in distinct))
        by_own = set[str]().union(*(r.files for r in distinct if not r.is_general))
        entered = with_folders(by_any) | {""}
        kind_of = {path: _kind(path) for path in self._files.paths}
        rest = [path for path in kind_of if path not in by_own]
        # One file speaks for all with its ending, which spares opening them.
        samples = {kind_of[path] or path: path for path in rest}
        texts = {kind for kind, path in samples.items() if "text" in self._files.tags(path)}
        rest = [path for path in rest if (kind_of[path] or path) in texts]
        folders: Counter[str] = Counter()
        for folder, number in Counter(path.rpartition("/")[0] for path in rest).items():
            unentered = list(takewhile(lambda above: above not in entered, upwards(folder)))
            if unentered and unentered[-1].count("/") < _DEEPEST_FOLDER:
                folders[f"{unentered[-1]}/"] += number
        seen, seen_as_such = ({*map(kind_of.get, paths)} for paths in (by_any, by_own))
        kinds = Counter(filter(None, map(kind_of.get, rest))).most_common()
        return Gaps(
            dict(folders.most_common()),
            {kind: number for kind, number in kinds if kind not in seen},
            {kind: number for kind, number in kinds if kind in seen - seen_as_such},
        )


def _kind(path: str) -> str:
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    return f".{ending}" if stem else ""


def _narrows(filter: Filter) -> bool:
    kinds = {*filter.types, *filter.types_or} - {"file", "text"}
    return bool(kinds or {*filter.include} - {"*", "**", "**/*", ".*"})


def _manifest_filter(tool: Tool) -> Filter:
    """The kinds of file that a tool names or picks, or else those of its samples."""
    from identify.identify import tags_from_filename

    if tool.files or tool.types:
        return Filter("regex", [tool.files] if tool.files else (), types_or=tool.types)
    if tool.picks and tool.picks.include:
        return Filter(tool.picks.include[0].dialect, tool.picks.include[0].default)
    samples = (path for c in tool.controls if c.kind == POSITIVE for path in c.files)
    kinds = {tag for path in samples for tag in tags_from_filename(path)} - {"text", "plain-text"}
    return Filter("regex", types_or=sorted(kinds))
