"""Where a rule's short forms are planted: beside real files that it selects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from assay.errors import Blind, Unreadable
from assay.gate.control import POSITIVE, VACUUM, Control
from assay.gate.control_files import USER_FOLDER
from assay.gate.scan import Scan
from assay.repo.sample import Sample
from assay.repo.text import File
from assay.rules import COMMAND, SETTINGS_PATHS, UserRule


def neighbours(rule: UserRule, real: Scan) -> Iterator[File]:
    """Real files that the rule selects, the best first. Raises `Blind` if there is none."""
    tree = real.tree
    paths: Iterable[str] = rule.select(tree, tree.tracked())
    paths = (path for path in paths if path not in real.excluded)
    if rule.kit:
        paths = _typical_first(paths, set(rule.kit.files))
    fallback, has_one = None, False
    for path in paths:
        try:
            file = tree.open(path)
        except Unreadable:
            continue
        if not file.skipped and not path.startswith(f"{USER_FOLDER}/"):
            has_one = True
            yield file
        elif not file.skipped or rule.kind == COMMAND:
            fallback = fallback or file
    if fallback:
        yield fallback
    elif not has_one:
        raise _selects_nothing(rule, real)


def _selects_nothing(rule: UserRule, real: Scan) -> Blind:
    keys = ("files", "exclude", "types", "types-or", "exclude-types")
    shown = ", ".join(f"{key} = {rule.table[key]}" for key in keys if key in rule.table)
    what = "file" if rule.kind == COMMAND else "text file"
    cause = f"the rule {rule.id} selects no tracked {what} ({shown or 'it has no filter'})"
    if real.excluded:
        cause += f" that exclude = {real.excluded.patterns} leaves"
    remedy = f"correct its filter if the files have moved, or list {rule.id} in `disable`"
    return Blind(f"{rule.id}-selects-files", cause, remedy)


def _typical_first(paths: Iterable[str], own: set[str]) -> Iterator[str]:
    """Code may care where a file is, so go by the top folder and file ending that most share."""
    groups: dict[tuple[bool, str, str], list[str]] = {}
    for path in paths:
        top, name = path.partition("/")[0], path.rpartition("/")[2]
        is_apart = path in own or path in SETTINGS_PATHS or path[0] == "."
        key = is_apart, top if top != path else "", name.rpartition(".")[2]
        groups.setdefault(key, []).append(path)
    keys = sorted(groups, key=lambda key: (key[0], -len(groups[key]), not key[1]))
    ends = [groups[key][end] for key in keys for end in (0, -1)]
    return iter(dict.fromkeys([*ends, *(path for key in keys for path in groups[key])]))


def planted(rule: UserRule, neighbour: File, kind: str, number: int, text: str) -> Control:
    why = f"the rule lists {text!r:.200} as {kind}"
    text = rule.as_file(text)
    # The type of a script with no ending is in its first line.
    first_line = neighbour.head[:200].partition(b"\n")[0].decode(errors="replace")
    shebang = first_line if first_line.startswith("#!") else "#!/bin/sh"
    for content in (text, f"{shebang}\n{text}"):
        # The last resort is to take the real file's place.
        for path in (*_names_beside(neighbour.path, "sample"), neighbour.path):
            name, files = f"{rule.id}-{kind}-{number}", {path: content}
            control = Control(name, kind, rule=rule.id, files=files, why=f"{why}; it ran as {path}")
            if _selected(rule, control):
                return control
    cause = f"the rule {rule.id} does not select a text file called {neighbour.path}"
    remedy = f"write its controls in {USER_FOLDER}/{rule.id}.toml"
    raise Blind(f"{rule.id}-has-controls", cause, remedy)


def among_good_files(rule: UserRule, real: Scan, controls: list[Control]) -> Iterator[Control]:
    """A bad sample between two good files; and those two alone, to show that it is what fires."""
    plain = [c for c in controls if not (c.refused or c.settings or c.staged or c.deleted)]
    usable = {c.kind: c for c in reversed(plain) if set(_selected(rule, c)) & set(c.files)}
    if not (POSITIVE in usable and VACUUM in usable):
        return
    bad, good = usable[POSITIVE], usable[VACUUM]
    model = next(path for path in _selected(rule, good) if path in good.files)
    names = [name for word in ("one", "two") for name in _names_beside(model, word)]
    # A filter that spells out its names leaves only those of real files, and of the sample.
    names += [model, *(file.path for file in islice(neighbours(rule, real), 4))]
    taken = {*bad.files, *(rule.kit.files if rule.kit else ()), *SETTINGS_PATHS}
    free = {name: good.files[model] for name in names if name not in taken}
    chosen = _selected(rule, Control("", VACUUM, files=free))[:2]

    def with_company(control: Control, name: str, why: str, between: list[str]) -> Control:
        named = [chosen[0], *between, *chosen[1:]]
        files = {**control.files, **dict.fromkeys(chosen, good.files[model])}
        saved = {**control.encoding, **dict.fromkeys(chosen, good.encoding.get(model, "utf-8"))}
        told = {"name": f"{rule.id}-{name}", "why": f"{why}; it was given {', '.join(named)}"}
        unset = {"at": "", "counts": {}, "category": ""}
        return control.replace(files=files, encoding=saved, named=named, **told, **unset)

    if chosen:
        yield with_company(good, "good-files-together", "a command takes many files at once", [])
        why = 'a script may read only "$1", or keep only the last status of its loop'
        yield with_company(bad, "bad-among-good-files", why, _selected(rule, bad))


def _selected(rule: UserRule, control: Control) -> list[str]:
    sample = Sample(control)
    return list(rule.select(sample, sample.tracked() if control.named is None else control.named))


def _names_beside(path: str, word: str) -> list[str]:
    """Names that keep the start or the end of a real one."""
    folder, slash, name = path.rpartition("/")
    stem, dot, endings = name.partition(".")
    names = [f"{stem}_{word}.{endings}", f"{word}_{name}"] if stem and dot else []
    return [folder + slash + candidate for candidate in names]
