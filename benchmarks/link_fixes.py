"""Of the links that a project's maintainers mended, how many does doc-refs report just before?

Usage: python -m benchmarks.link_fixes [--list | --alive FILE] CLONE...

A candidate is a line of Markdown in which one local link got another target in the repository and
nothing else changed, in a commit that says it mends links and that adds, moves and deletes no file.
It is a fix if the old link led to no page or anchor. One that did so when read just as the new link
must be read only led to the wrong page, and is left out. Others led somewhere through a redirect,
or in a style that the project gave up. Only a reader can tell, so `--list` prints the candidates
without running doc-refs. Save the lines of the living ones as FILE.
"""

from __future__ import annotations

import argparse
import json
import posixpath
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from assay.repo.git import git

TARGET = 0.85
SUBJECT = re.compile(r"(?i)(?=.*\b(?:fix|broken|dead|correct|repair|404))(?=.*\b(?:link|anchor))")
LINK = re.compile(r"(?:(?<=\]\()|(?<=\]: ))[^\s()]+")
HUNK = re.compile(r"^@@ -(\d+).*\n((?:-.*\n)+)((?:\+.*\n)+)", re.M)
DOCUMENTS = ("*.md", "*.mdx")


class Fix(NamedTuple):
    commit: str
    path: str
    line: int
    old: str
    new: str


def text_of(root: str, *arguments: str) -> str:
    return git(root, "-c", "core.quotePath=false", *arguments).decode(errors="replace")


def fixes_in(root: str) -> Iterator[Fix]:
    """The first of each commit, newest first, so that no sweep outweighs the rest."""
    for entry in text_of(root, "log", "--no-merges", "--format=%H %s").splitlines():
        commit, _, subject = entry.partition(" ")
        if SUBJECT.match(subject):
            show = ("show", "--format=", "--no-renames", commit)
            if not text_of(root, *show, "--name-only", "--diff-filter=AD").strip():
                patch = text_of(root, *show, "--unified=0", "--", *DOCUMENTS)
                paths = text_of(root, "ls-tree", "-r", "--name-only", commit)
                names = {"", *re.split(r"[/.\n]", paths.lower())}
                pages = {page_of(p): p for p in paths.splitlines() if p.endswith((".md", ".mdx"))}
                ours = (
                    fix
                    for fix in retargeted(commit, patch)
                    if name_in(fix.new) in names
                    and not led_somewhere(root, fix, pages)
                    and not is_in_a_fence(root, fix)
                )
                yield from islice(ours, 1)


def page_of(path: str) -> str:
    """From the root, with no suffix, and with its folder for an index."""
    whole = posixpath.normpath(f"top/{unquote(path)}")
    return re.sub(r"(?:/(?:_?index|README))?(?:\.mdx?|\.html)?$", "", whole, count=1)


def led_somewhere(root: str, fix: Fix, pages: dict[str, str]) -> bool:
    """Whether the old link is in the style of the new, and holds from a folder where that does."""
    (old, _, fragment), new = fix.old.partition("#"), fix.new.partition("#")[0]
    if len({(path[:1] == "/", not path, posixpath.splitext(path)[1]) for path in (old, new)}) > 1:
        return False
    folders = [posixpath.splitext(fix.path)[0]]
    while folders[-1]:
        folders.append(posixpath.dirname(folders[-1]))
    for folder in folders if new[:1] == "/" else folders[:2] if new else folders[:1]:
        if page_of(f"{folder}/{new}") in pages and (page := pages.get(page_of(f"{folder}/{old}"))):
            # All generators agree on the anchor of a heading that is plain words.
            text = text_of(root, "show", f"{fix.commit}^:{page}").lower()
            headings = re.findall(r"(?m)^#+ ([a-z]+(?: [a-z]+)*)$", text)
            return not fragment or fragment in (each.replace(" ", "-") for each in headings)
    return False


def is_in_a_fence(root: str, fix: Fix) -> bool:
    above = text_of(root, "show", f"{fix.commit}^:{fix.path}").split("\n")[: fix.line - 1]
    return bool(sum(bool(re.match(r"\s*```[^`]*$", line)) for line in above) % 2)


def name_in(target: str) -> str:
    """That of the file or folder to which a link leads, less any suffix."""
    path = unquote(target).partition("#")[0].strip("<>/")
    return path.rpartition("/")[2].partition(".")[0].lower()


def retargeted(commit: str, patch: str) -> Iterator[Fix]:
    for path, hunks in re.findall(r"^--- a/(.*?)\t?\n\+\+\+.*\n((?:[-+@\\].*\n)+)", patch, re.M):
        for start, removed, added in HUNK.findall(hunks):
            pairs = zip(removed.splitlines(), added.splitlines(), strict=False)
            for line, (old, new) in enumerate(pairs, int(start)):
                if LINK.sub("", old[1:]) == LINK.sub("", new[1:]):
                    links = zip(LINK.findall(old), LINK.findall(new), strict=False)
                    changed = [pair for pair in links if is_another_target(*pair)]
                    yield from (Fix(commit, path, line, *pair) for pair in changed[:1])


def is_another_target(old: str, new: str) -> bool:
    """Both are local, and more is new than a `./`, a closing `/`, a language or a fragment."""
    if any(re.match(r"<?(?:\w+:|//)", target) for target in (old, new)):
        return False
    old, new = (re.sub(r"^\./|/(?=[/#]|$)", "", target) for target in (old, new))
    return old not in (new, new.partition("#")[0], re.sub(r"^/[a-z]{2}(?:-\w+)?(?=/)", "", new))


def is_reported(copy: str, fix: Fix) -> bool:
    git(copy, "checkout", "--quiet", "--force", "--detach", f"{fix.commit}^")
    command = [sys.executable, "-I", "-m", "hooks.doc_refs", "--format", "json", fix.path]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    findings = json.loads(done.stdout).get("findings", ())
    lines = range(fix.line - 2, fix.line + 1)  # a link's text may start above its target
    here = (found for found in findings if found["path"] == fix.path and found["line"] in lines)
    signs = (name_in(fix.old), unquote(fix.old).partition("#")[2].lower())
    return any(sign in found["message"].lower() for found in here for sign in signs if sign)


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.link_fixes", description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--most", type=int, default=5, help="candidates to take from each clone")
    parser.add_argument("--list", action="store_true", help="only print the candidates")
    parser.add_argument("--alive", type=Path, help="a file of the candidates that are no fixes")
    arguments = parser.parse_args()
    for clone in arguments.clones:
        if not (clone / ".git").exists() and not (clone / "HEAD").exists():
            parser.error(f"{clone} is not a git clone")
    alive = arguments.alive.read_text(encoding="utf-8") if arguments.alive else ""
    verdicts = []
    for clone in arguments.clones:
        with tempfile.TemporaryDirectory() as copy:
            git(copy, "clone", "--quiet", "--shared", "--no-checkout", str(clone.resolve()), ".")
            # The hook reads from the index whatever else it needs.
            git(copy, "sparse-checkout", "set", "--no-cone", *DOCUMENTS)
            for fix in islice(fixes_in(copy), arguments.most):
                commit = fix.commit[:9]
                line = f"{clone.name} {commit} {fix.path}:{fix.line} {fix.old} -> {fix.new}"
                if arguments.list:
                    print(line)
                elif commit not in alive:
                    verdicts.append(is_reported(copy, fix))
                    print("found " if verdicts[-1] else "missed", line)
    if arguments.list:
        return 0
    print(f"doc-refs reported {sum(verdicts)} of {len(verdicts)} mended links")
    return int(not verdicts or sum(verdicts) < TARGET * len(verdicts))


if __name__ == "__main__":
    raise SystemExit(main())
