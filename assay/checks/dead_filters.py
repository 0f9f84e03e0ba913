"""The patterns of a filter that miss the files which they were written for.

A pattern for a kind of file that the project merely lacks, such as `*.css`, is waiting, not dead.
"""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.absence import Absence, Absences
from assay.checks.filters import Files, Filter, passes
from assay.checks.globs import BadPattern, dialects, is_negated
from assay.checks.path_regexes import alternatives, regex_place
from assay.checks.tool_settings import resolve, upwards
from assay.formats.words import WordLists
from assay.repo.tree import SUBMODULE

_SLIPS = WordLists(__file__, "slips")
_GENERAL_TYPES = {"file", "text", "executable", "non-executable"}
_USUAL = "picomatch"
_VARIABLE = re.compile(r"\$[\w{[]")


class Miss(NamedTuple):
    """`patterns` are as they are written. With `is_total`, they take no file at all."""

    filter: Filter
    patterns: Sequence[str]
    why: str
    is_total: bool = True


def misses(files: Files, chains: Sequence[Sequence[Filter]]) -> Iterator[Miss]:
    """What is wrong with each of these chains of filters, all of which a file must pass."""
    filters = {_identity(f): f for chain in chains for f in chain if not f.may_be_empty}
    dead = {key: _dead_patterns(files, filter) for key, filter in filters.items()}
    absences = Absences(files).among(place for found in dead.values() for place in found.values())
    faulty = set()
    for key, filter in filters.items():
        with suppress(BadPattern):
            misread = _misread(files, filter)
            rest = {
                p: at for p, at in dead[key].items() if not misread or p not in misread.patterns
            }
            stale = (
                _stale(files, filter, rest, absences) if filter.include[1:] or not misread else None
            )
            for miss in (miss for miss in (misread, stale) if miss):
                faulty.add(key)
                yield miss
    uses = Counter(place for chain in chains for place in {(f.path, f.line) for f in chain})
    for chain in chains:
        if all(_identity(f) not in faulty and not f.may_be_empty for f in chain):
            with suppress(BadPattern):
                own = [each for each in chain if uses[each.path, each.line] == 1]
                yield from _cancelled(files, chain, own)


def _identity(filter: Filter) -> str:
    """A workflow repeats its `paths` for each event."""
    return repr(filter._replace(line=0, key="") if filter.dialect == "github" else filter)


def _positive(filter: Filter) -> list[str]:
    known = (pattern for pattern in filter.include if not _VARIABLE.search(pattern))
    return [pattern for pattern in known if not is_negated(filter.dialect, pattern)]


def _dead_patterns(files: Files, filter: Filter) -> dict[str, str]:
    """Each pattern, or alternative of a regular expression, that takes nothing, with its place."""
    is_regex = dialects()[filter.dialect].regex
    parts = [
        p for whole in _positive(filter) for p in (alternatives(whole) if is_regex else [whole])
    ]
    try:
        dead = [p for p in parts if not any(files.matching(filter.dialect, p, filter.folder))]
    except BadPattern:
        return {}
    places = {p: regex_place(p) if is_regex else glob_place(p) for p in dead}
    found = {p: resolve(filter.folder, place) for p, place in places.items() if place}
    modes = files.tree.tracked()  # a submodule's files are not listed here
    return {p: at for p, at in found.items() if SUBMODULE not in map(modes.get, upwards(at))}


def glob_place(glob: str) -> str:
    literal = re.split(r"[*?\[{]|[+@!]\(", glob)[0]
    return (literal if literal == glob else posixpath.dirname(literal)).strip("/")


def _misread(files: Files, filter: Filter) -> Miss | None:
    """A pattern that takes more files in most tools than it does in this one."""
    positive = filter._replace(include=_positive(filter), exclude=())
    for pattern in positive.include:
        for dialect, reading, advice in _readings(files, filter, pattern):
            meant = [*files.matching(dialect, reading, filter.folder)]
            if missed := [path for path in meant if not passes(positive, path)]:
                is_total = not any(files.matching(filter.dialect, pattern, filter.folder))
                if is_total and 2 * len(missed) < len(meant):
                    continue  # other patterns are there for those files
                return Miss(filter, [pattern], f"misses {some(missed)}: {advice}", is_total)
    return None


def _readings(files: Files, filter: Filter, pattern: str) -> Iterator[tuple[str, str, str]]:
    """What a pattern's author may have meant: a dialect, a pattern, and how the tool differs."""
    own = dialects()[filter.dialect]
    is_dead = not any(files.matching(filter.dialect, pattern, filter.folder))
    for slip in _SLIPS.data["slip"]:
        applies = filter.dialect in slip["dialects"].split() and (is_dead or slip.get("partly"))
        if applies and (meant := re.sub(slip["written"], slip["meant"], pattern)) != pattern:
            yield filter.dialect, meant, slip["advice"]
    if own.regex and not is_dead:
        return
    if own.advice and (not own.regex or "*" in pattern):
        usual = pattern.strip("/")
        is_a_folder = resolve(filter.folder, usual) in files.folders
        yield _USUAL, usual + "/**" * is_a_folder, own.advice


def _stale(
    files: Files, filter: Filter, dead: dict[str, str], absences: dict[str, Absence]
) -> Miss | None:
    if not dead:
        return None
    taken = files.select([filter._replace(exclude=(), types=(), types_or=(), exclude_types=())])
    is_known = not any(map(_VARIABLE.search, filter.include))
    is_empty = is_known and not set(taken) - {filter.path}  # a workflow often lists itself
    stale = {
        pattern: absences.get(place)
        for pattern, place in dead.items()
        if _is_stale(absences.get(place), filter, files, is_empty=is_empty)
        and not WORDS.pattern("release-notes").search(place)
        and not _waits(absences.get(place), filter, pattern, files)
    }
    if not stale:
        return None
    hint = "".join(absence.hint for absence in stale.values() if absence and len(stale) == 1)
    verb = "matches" if len(stale) == 1 else "match"
    return Miss(filter, list(stale), f"{verb} no tracked file{hint}")


def _waits(absence: Absence | None, filter: Filter, pattern: str, files: Files) -> bool:
    """Whether the project never had its folder, and has no file of the name that it asks for."""
    if not absence or absence.was_tracked or absence.successors:
        return False
    if filter.folder or "*" not in pattern:
        return bool(filter.folder)  # a config below the root is often a template
    name = pattern.rpartition("/")[2]
    is_regex = dialects()[filter.dialect].regex
    try:
        return not any(
            files.matching(*(("regex", name) if is_regex else (_USUAL, f"**/{name or '*'}")))
        )
    except BadPattern:
        return False


def _is_stale(absence: Absence | None, filter: Filter, files: Files, *, is_empty: bool) -> bool:
    if absence is None:  # the folder is there, with no such file in it
        return is_empty
    if filter.key == "CODEOWNERS" and not absence.successors:
        # Of a file that was deleted, or a name that may turn up anywhere, no review is lost.
        is_a_deleted_file = absence.was_tracked and posixpath.splitext(absence.path)[1]
        is_empty = "/" in filter.include[0] and not (is_a_deleted_file or absence.was_dropped)
    if is_empty:
        return absence.was_tracked or not absence.is_ignored
    moved = (path for successor in absence.successors for path in files.under(successor))
    if absence.successors:
        return absence.is_gone and not any(passes(filter, path) for path in moved)
    # A settings file at the top may come back, and a deleted file needs no owner.
    is_source = "/" in absence.path and filter.key != "CODEOWNERS"
    is_a_folder = not posixpath.splitext(absence.path)[1]
    return absence.was_tracked and not absence.was_dropped and (is_source or is_a_folder)


def _cancelled(files: Files, chain: Sequence[Filter], own: list[Filter]) -> Iterator[Miss]:
    """Filters that each have files, and between them leave none. No other chain has its `own`."""
    if not chain:
        return
    last = chain[-1]  # a hook's types come after its patterns
    if len(last.types) > 1 and not _can_have_all(last.types):
        why = "takes only a file that has all of these types, and none can; use `types_or`"
        yield Miss(last._replace(key="types"), [", ".join(last.types)], why)
        return
    if barred := any(f.include for f in own) and _of_other_types(files, chain):
        why = f"leaves out {some(barred)}, which the patterns let in"
        yield Miss(last, [", ".join(last.types or last.types_or)], why, not files.select(chain))
        return
    named = [filter._replace(exclude=()) for filter in chain]
    may_cancel = any(f.exclude for f in chain) and any(f.include or _bars_all(f) for f in chain)
    wanted = files.select(named) if may_cancel else []
    for at, filter in enumerate(chain):
        if wanted and filter.exclude and not files.select([*named[:at], filter, *named[at + 1 :]]):
            why = f"takes out all that the filter lets in, such as {wanted[0]}"
            yield Miss(filter._replace(key="exclude"), filter.exclude, why)
            return


def _of_other_types(files: Files, chain: Sequence[Filter]) -> list[str]:
    """The files that a hook's types bar, if its patterns name their ending or take no others."""
    *patterns, last = chain
    types = {*last.types, *last.types_or}
    if not types or types & _GENERAL_TYPES:
        return []
    wanted = files.select(patterns)
    taken = {*files.select([last._replace(exclude_types=())], wanted)}
    if not taken and files.select([last]):
        return wanted
    others = (path for path in wanted if path not in taken and "text" in files.tags(path))
    # It names an ending if it takes any name with that, and not this name with another.
    return [
        path
        for path in others
        if all(passes(each, re.sub(r"[^/.]+(?=\.[^/]*$)", "a", path)) for each in patterns)
        and not all(passes(each, f"{posixpath.splitext(path)[0]}.-") for each in patterns)
    ]


def _bars_all(filter: Filter) -> bool:
    """As an empty alternative does, in `docs/|`."""
    only = filter._replace(include=(), folder="")
    return filter.dialect == "regex" and bool(filter.exclude) and not passes(only, "")


def _can_have_all(types: Sequence[str]) -> bool:
    from identify import extensions, identify, interpreters

    named = set(types) - identify.TYPE_TAGS - identify.MODE_TAGS - identify.ENCODING_TAGS
    kinds = (extensions.EXTENSIONS, extensions.NAMES, interpreters.INTERPRETERS)
    return any(named <= tags for kind in kinds for tags in kind.values())


def some(paths: Sequence[str]) -> str:
    """A few of these paths, by name."""
    shown = ", ".join(paths[:3])
    return shown if len(paths) <= 3 else f"{shown} and {len(paths) - 3} more"
