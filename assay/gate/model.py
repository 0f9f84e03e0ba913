"""What a hook declares and what it yields.

These are plain classes, and `TYPE_CHECKING` is spelt out here and elsewhere, because importing
`dataclasses` or `typing` costs more than a small hook's whole run.
"""

from __future__ import annotations

from assay.gate.schema import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from os import PathLike
    from typing import Any, TypeAlias

    from assay.gate.control import Control, Outcome
    from assay.gate.scan import Scan
    from assay.gate.schema import Kind

    Settings: TypeAlias = Mapping[str, Any]

# What a hook takes as its input.
FILES = "the named files"
FILES_AND_CHANGE = "the named files and the change"
REPOSITORY = "the whole repository"
MESSAGE = "the commit message and the change"


class Finding:
    """One fault, at a line and column that both count from 1.

    The baseline knows it by its `subject`, such as a link's target, or else by the text of its
    line. A subject is never shown, and only its digest is saved, so a released one must not change.
    """

    __slots__ = ("column", "line", "message", "path", "rule", "subject")

    def __init__(
        self, path: str, line: int, column: int, rule: str, message: str, subject: str = ""
    ) -> None:
        self.path = path
        self.line = line
        self.column = column
        self.rule = rule
        self.message = message
        self.subject = subject

    def key(self) -> tuple[str, int, int, str, str]:
        return self.path, self.line, self.column, self.rule, self.message

    def __repr__(self) -> str:
        return f"Finding{self.key()}"


class Rule:
    """One kind of finding. A rule that is not `on` waits for the `enable` setting."""

    def __init__(self, id: str, summary: str, *, on: bool = True) -> None:
        self.id = id
        self.summary = summary
        self.on = on


class Setting:
    """One key of a hook's table.

    `kind` may be a plain type, such as `int` or `list[str]`.
    `parse` turns a value of the right kind into what the hook uses, or raises `ValueError`.
    `required` is the advice shown when the key is absent. A setting that `silences` is a list of
    globs that hide findings: it may hide a built-in sample, as long as it does not hide all names.
    One that `describes_files` of the user's, such as their field names, says nothing of our own
    samples: those get its default, unless their control sets it.
    """

    def __init__(
        self,
        name: str,
        kind: Kind | type,
        default: object,
        summary: str,
        *,
        parse: Callable[[Any], object] | None = None,
        required: str = "",
        silences: bool = False,
        describes_files: bool = False,
    ) -> None:
        self.name = name
        self.kind = kind_of(kind)
        self.default = default
        self.summary = summary
        self.parse = parse
        self.required = required
        self.silences = silences
        self.describes_files = describes_files


class Hook:
    """A detector, declared for the gate, the manifest and the docs.

    scan           yields the findings; it gets every input from the `Scan` that it is given
    controls       the control file of a hook that is not one of ours
    takes          one of the four kinds of input above
    files          with `types_or`, the manifest's filter, as in pre-commit
    version        goes up when the detector changes so much that its controls need a review
    derive         builds further controls from the user's real settings and repository; an
                   `Outcome` is a control that has already been run
    rules_from     the rules that the user's settings add to `rules`
    applies        whether the repository has anything for this hook, where the filter cannot tell
    flags          further command-line switches, each with its help text
    """

    def __init__(
        self,
        id: str,
        summary: str,
        *,
        rules: Sequence[Rule],
        scan: Callable[[Scan], Iterable[Finding]],
        controls: str | PathLike[str] | None = None,
        takes: str = FILES,
        files: str = "",
        types_or: Sequence[str] = (),
        settings: Sequence[Setting] = (),
        version: int = 1,
        derive: Callable[[Scan], Iterable[Control | Outcome]] | None = None,
        rules_from: Callable[[Settings], Iterable[Rule]] | None = None,
        applies: Callable[[Scan], bool] | None = None,
        flags: Mapping[str, str] | None = None,
    ) -> None:
        self.id = id
        self.summary = summary
        self.rules = rules
        self.scan = scan
        self.controls = controls
        self.takes = takes
        self.takes_files = takes in (FILES, FILES_AND_CHANGE)
        self.files = files
        self.types_or = types_or
        # A file of the kind that a hook asks for is judged or refused, whatever it holds.
        self.has_a_kind = self.takes_files and bool(files or types_or)
        self.settings = settings
        self.version = version
        self.derive = derive
        self.rules_from = rules_from
        self.applies = applies
        self.flags = flags or {}

    def all_rules(self, settings: Settings) -> list[Rule]:
        return [*self.rules, *(self.rules_from(settings) if self.rules_from else ())]

    def enabled_rules(self, settings: Settings) -> frozenset[str]:
        wanted = {r.id for r in self.all_rules(settings) if r.on or r.id in settings["enable"]}
        return frozenset(wanted.difference(settings["disable"]))
