"""How one of our hooks stands to a repository."""

from __future__ import annotations

from typing import NamedTuple

STARVED_REMEDY = "correct its `files` or `exclude` if the files have moved, or remove the hook"


class Fit(NamedTuple):
    """Plain data, so that it can be remembered and the hook need not be imported.

    why_not    why it does not apply, or an empty string if it does
    offered    the files that concern it; None if it judges the repository whatever changes
    is_listed  a hook manager runs it
    is_set_up  it has settings
    starved    how a manager's filters have left it none of the files of its kind, if they have
    python     the `language_version` that it is listed with
    """

    why_not: str
    takes: str = ""
    offered: list[str] | None = None
    is_listed: bool = False
    is_set_up: bool = False
    starved: str = ""
    python: str = ""
