"""A control, which is a sample with a known answer, and the outcome of running one."""

from __future__ import annotations

from assay.repo.sample import NOTHING, Contents

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from assay.errors import Blind

INPUT_PARSE, POSITIVE, VACUUM = KINDS = ("input-parse", "positive", "vacuum")
MISTAKE_CATEGORIES = ("old-mistake", "new-mistake", "overcorrection")
LIMITATION = "accepted-limitation"


class Control(Contents):
    """One `[[control]]`, from a file or built in code. docs/controls.md describes each key."""

    category = ""
    why = ""
    paired = ""
    cost = ""
    verified: object = None

    # How the hook is run on the sample.
    named: Sequence[str] | None = None
    settings: Mapping[str, Any] = NOTHING

    # What only `audit-hooks` acts on, as it plants the sample for a hook of someone else's.
    size = 0
    executable: bool | None = None
    branch = ""
    follows: Sequence[str] = ()
    pinned = False
    damage: Mapping[str, Mapping[str, str]] = NOTHING
    stdin: str | None = None
    submodule = False

    # The known answer.
    rule = ""
    at = ""
    counts: Mapping[str, int] = NOTHING
    refused = False

    source = ""  # the user's control file, where it came from one

    def __init__(self, name: str, kind: str, **keys: Any) -> None:
        self.name = name
        self.kind = kind
        self.__dict__.update(keys)

    def replace(self, **keys: Any) -> Control:
        return Control(**(self.__dict__ | keys))


class Outcome:
    """How a control ended: it passed unless there is a `detail`. `advice` is shown below that."""

    def __init__(
        self,
        name: str,
        kind: str,
        detail: str = "",
        advice: Sequence[str] = (),
        control: Control | None = None,
    ) -> None:
        self.name = name
        self.kind = kind
        self.detail = detail
        self.advice = list(advice)
        self.control = control
        self.is_excused = False  # it failed, but only because a narrow `ignore` names its sample

    @property
    def passed(self) -> bool:
        return not self.detail

    @classmethod
    def of_blindness(cls, error: Blind) -> Outcome:
        return cls(error.name, INPUT_PARSE, error.cause, [f"remedy: {error.remedy}"])
