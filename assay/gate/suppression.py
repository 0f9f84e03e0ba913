"""Inline suppression: `assay: ignore[rule]` on the line of a finding."""

from __future__ import annotations

from contextlib import suppress

from assay.errors import Unreadable
from assay.gate.control_files import CASES_FOLDER, USER_FOLDER
from assay.gate.settings import RULES_HOOK, RULES_KEY, read_settings_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.gate.scan import Scan
    from assay.repo.text import File
    from assay.repo.tree import Tree

_COMMENT = r"assay:[^\S\n]*ignore\[([^\]\n]*)\]"


def suppressions(tree: Tree, path: str) -> set[tuple[int, str]]:
    """Each line and rule id that a comment in this file suppresses."""
    try:
        file = tree.open(path)
    except Unreadable:
        return set()  # a finding may be about a file that is gone
    if file.skipped or not file.holds(b"assay:"):
        return set()
    return set(file.search(_comments))


def _comments(file: File) -> Iterator[tuple[int, str]]:
    import re

    return (
        (passage.locate(offset)[0], rule_id.strip())
        for passage in file.passages()
        for offset in passage.find_all("assay:")
        if (comment := re.match(_COMMENT, passage.text[offset : offset + 500]))
        for rule_id in comment[1].split(",")
    )


def idle_suppressions(scan: Scan) -> Iterator[str]:
    """A sentence for each comment in a finished scan's files that silenced nothing."""
    comments = [
        (path, line, rule_id)
        for path in scan.paths
        for line, rule_id in sorted(unquoted_suppressions(scan.tree, path))
    ]
    own = {rule.id for rule in scan.hook.all_rules(scan.settings)}
    unknown = _unknown(scan.tree, {rule_id for _, _, rule_id in comments} - own)
    for path, line, rule_id in comments:
        if rule_id in unknown:
            yield f"{path}:{line}: ignore[{rule_id}] names no rule; correct it, or remove it"
        elif rule_id in scan.rules and (path, line, rule_id) not in scan.suppressed:
            yield idle_note(path, line, rule_id)


def unquoted_suppressions(tree: Tree, path: str) -> set[tuple[int, str]]:
    """Without those in a control's sample, or that a document only shows as code."""
    found = set() if path.startswith(f"{USER_FOLDER}/") else suppressions(tree, path)
    if found and path.endswith((".md", ".mdx")):
        from assay.formats.markdown import Markdown
        from assay.formats.markup import without_code_spans

        with suppress(Unreadable):
            lines = without_code_spans(Markdown(tree.open(path)).prose).split("\n")
            return {each for each in found if "assay:" in "".join(lines[each[0] - 1 : each[0]])}
    return found


def idle_note(path: str, line: int, rule_id: str) -> str:
    return f"{path}:{line}: ignore[{rule_id}] suppresses nothing; remove it"


def _unknown(tree: Tree, rule_ids: set[str]) -> set[str]:
    """Those that are not ours, a custom rule's, or spelt out in a hook of the user's."""
    if not rule_ids:
        return rule_ids
    import re
    from pathlib import Path

    from assay.gate.own_hooks import own_hooks_among

    for path in Path(CASES_FOLDER).rglob("*.toml"):  # no rule of ours runs without a control
        rule_ids -= set(re.findall(r'(?m)^rule = "(.*)"$', path.read_text(encoding="utf-8")))
    custom = read_settings_file(tree).written_for(RULES_HOOK).get(RULES_KEY, ())
    rule_ids -= {str(rule.get("id")) for rule in custom}
    return rule_ids and rule_ids - own_hooks_among(tree, rule_ids)
