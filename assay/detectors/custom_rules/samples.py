"""The controls of the user's rules: the short forms, `.assay/<id>.toml`, and a live filter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from assay.detectors.custom_rules.own_text import SETTINGS_PATHS
from assay.errors import Blind, Unreadable, UsageError
from assay.gate.control import INPUT_PARSE, POSITIVE, VACUUM, Control, Outcome
from assay.gate.control_files import USER_FOLDER, user_controls
from assay.gate.scan import Scan
from assay.gate.settings import RULES_KEY
from assay.repo.sample import Sample
from assay.repo.text import File
from assay.rules import COMMAND, PATTERN, UserRule


def derive(real: Scan) -> Iterator[Control | Outcome]:
    rules: list[UserRule] = real.settings[RULES_KEY]
    if not rules:
        remedy = "add a [[rule]] to assay.toml, or remove the hook"
        raise Blind("has-rules", "there is no [[rule]], so there is nothing to check", remedy)
    for rule in rules:
        if rule.id in real.rules:
            yield from controls_of(rule, real)


def controls_of(rule: UserRule, real: Scan) -> Iterator[Control | Outcome]:
    """Also gives the rule its kit, which its controls take to their scratch repositories."""
    if rule.kind != PATTERN:
        from assay.rules.kit import pack

        rule.kit = pack(rule, real.tree)
    neighbour = _neighbour(rule, real)
    yield Outcome(f"{rule.id}-selects-files", INPUT_PARSE)
    controls = [
        _planted(rule, neighbour, kind, number, text)
        for kind, texts in ((POSITIVE, rule.positive), (VACUUM, rule.vacuum))
        for number, text in enumerate(texts, 1)
    ]
    if written := user_controls(real.tree, rule.id):
        for control in written.controls:
            if control.rule not in ("", rule.id):
                where = f"{written.path}, control {control.name!r}"
                raise UsageError(
                    f'{where}: is about "{control.rule}"; move it to that rule\'s file'
                )
            controls.append(control.replace(rule=rule.id))
    yield from controls
    vacuums = [Sample(control) for control in controls if control.kind == VACUUM]
    if vacuums and not any(any(rule.select(sample, sample.tracked())) for sample in vacuums):
        detail = f"the rule {rule.id} selects no file of its vacuum controls, so none can fail"
        remedy = f"remedy: give one a path like {neighbour.path}"
        yield Outcome(f"{rule.id}-has-controls", VACUUM, detail, [remedy])


def _neighbour(rule: UserRule, real: Scan) -> File:
    """A real file that the rule selects, beside which its short forms are planted."""
    tree = real.tree
    paths: Iterable[str] = rule.select(tree, tree.tracked())
    paths = (path for path in paths if path not in real.excluded)
    if rule.kit:
        paths = _typical_first(paths, set(rule.kit.files))
    fallback = None
    for path in paths:
        try:
            file = tree.open(path)
        except Unreadable:
            continue
        if not file.skipped and not path.startswith(f"{USER_FOLDER}/"):
            return file
        if not file.skipped or rule.kind == COMMAND:
            fallback = fallback or file
    if fallback:
        return fallback
    keys = ("files", "exclude", "types", "types-or", "exclude-types")
    shown = ", ".join(f"{key} = {rule.table[key]}" for key in keys if key in rule.table)
    what = "file" if rule.kind == COMMAND else "text file"
    cause = f"the rule {rule.id} selects no tracked {what} ({shown or 'it has no filter'})"
    if real.excluded:
        cause += f" that exclude = {real.excluded.patterns} leaves"
    remedy = f"correct its filter if the files have moved, or list {rule.id} in `disable`"
    raise Blind(f"{rule.id}-selects-files", cause, remedy)


def _typical_first(paths: Iterable[str], own: set[str]) -> Iterator[str]:
    """Code may care where a file is, so take the top folder and file ending that most share."""
    groups: dict[tuple[bool, str, str], list[str]] = {}
    for path in paths:
        top, name = path.partition("/")[0], path.rpartition("/")[2]
        is_apart = path in own or path in SETTINGS_PATHS or path[0] == "."
        key = is_apart, top if top != path else "", name.rpartition(".")[2]
        groups.setdefault(key, []).append(path)
    for key in sorted(groups, key=lambda key: (key[0], -len(groups[key]), not key[1])):
        yield from groups[key]


def _planted(rule: UserRule, neighbour: File, kind: str, number: int, text: str) -> Control:
    why = f"the rule lists {text!r:.200} as {kind}"
    text = rule.as_file(text)
    # The type of a script with no ending is in its first line.
    first_line = neighbour.head[:200].partition(b"\n")[0].decode(errors="replace")
    shebang = first_line if first_line.startswith("#!") else "#!/bin/sh"
    for content in (text, f"{shebang}\n{text}"):
        for path in _names_beside(neighbour.path):
            name, files = f"{rule.id}-{kind}-{number}", {path: content}
            control = Control(name, kind, rule=rule.id, files=files, why=f"{why}; it ran as {path}")
            if any(rule.select(Sample(control), files)):
                return control
    cause = f"the rule {rule.id} does not select a text file called {neighbour.path}"
    remedy = f"write its controls in {USER_FOLDER}/{rule.id}.toml"
    raise Blind(f"{rule.id}-has-controls", cause, remedy)


def _names_beside(path: str) -> list[str]:
    """Names that keep the start or the end of a real one. The last resort is to take its place."""
    folder, slash, name = path.rpartition("/")
    stem, dot, endings = name.partition(".")
    names = [f"{stem}_sample.{endings}", f"sample_{name}"] if stem and dot else []
    return [folder + slash + candidate for candidate in (*names, name)]
