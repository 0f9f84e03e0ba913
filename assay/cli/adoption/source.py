"""Where this installation came from, which is what a `repo:` entry has to name."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from importlib.metadata import distribution
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from assay.repo.git import GitFailed, git
from assay.repo.scratch import scratch_environment

_NAME = "assay-hooks"


class Origin(NamedTuple):
    repo: str
    rev: str


def installed_from() -> Origin | None:
    """None for an installation from a wheel, which does not say."""
    record = _record()
    if "vcs_info" in record:
        return Origin(record["url"], record["vcs_info"]["commit_id"])
    commit = _ask_checkout("rev-parse", "HEAD")
    if not commit:
        return None
    # At its origin if it has been pushed, so that others can fetch it.
    is_pushed = _ask_checkout("for-each-ref", "--contains", commit, "refs/remotes/origin")
    url = (is_pushed and _ask_checkout("remote", "get-url", "origin")) or _checkout()
    return Origin(re.sub(r"^(https?://)[^/@]*@", r"\1", url), commit)  # without a password


def installed_instead_of(rev: str) -> str:
    """This installation's version and commit, or an empty string if `rev` is a name for it."""
    number, origin = distribution(_NAME).version, installed_from()
    commit = _ask_checkout("rev-parse", "--verify", "--end-of-options", f"{rev}^{{commit}}") or rev
    if re.fullmatch(r"[0-9a-f]{7,}", commit):
        is_it = origin is None or origin.rev.startswith(commit)  # a wheel cannot tell
    else:
        asked_for = _record().get("vcs_info", {}).get("requested_revision")
        is_it = rev == asked_for or rev.removeprefix("v") == number
    return "" if is_it else f"version {number}" + (f" at {origin.rev:.12}" if origin else "")


def _record() -> Any:
    return json.loads(distribution(_NAME).read_text("direct_url.json") or "{}")


def _checkout() -> str:
    """The git work tree that this was installed from, if it was."""
    record = _record()
    folder = url2pathname(urlsplit(record["url"]).path) if "dir_info" in record else ""
    return folder if folder and os.path.lexists(os.path.join(folder, ".git")) else ""


def _ask_checkout(*arguments: str) -> str:
    if folder := _checkout():
        with suppress(GitFailed):
            return os.fsdecode(git(folder, *arguments, env=scratch_environment())).strip()
    return ""
