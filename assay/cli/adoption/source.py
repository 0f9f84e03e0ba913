"""Where this installation came from, which is what a `repo:` entry has to name."""

from __future__ import annotations

import json
import os
import re
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from assay.repo.git import GitFailed, git
from assay.repo.scratch import scratch_environment


class Origin(NamedTuple):
    repo: str
    rev: str


def installed_from() -> Origin | None:
    """None for an installation from a wheel, which does not say."""
    record = json.loads(distribution("assay-hooks").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return Origin(record["url"], record["vcs_info"]["commit_id"])
    if "dir_info" in record:
        return _checkout(url2pathname(urlsplit(record["url"]).path))
    return None


def _checkout(folder: str) -> Origin | None:
    """A checkout's commit: at its origin if it has been pushed, so that others can fetch it."""

    def ask(*arguments: str) -> str:
        return os.fsdecode(git(folder, *arguments, env=scratch_environment())).strip()

    if not os.path.lexists(os.path.join(folder, ".git")):
        return None
    try:
        commit = ask("rev-parse", "HEAD")
        is_pushed = ask("for-each-ref", "--contains", commit, "refs/remotes/origin")
        url = ask("remote", "get-url", "origin") if is_pushed else folder
    except GitFailed:
        return None
    return Origin(re.sub(r"^(https?://)[^/@]*@", r"\1", url), commit)  # without a password
