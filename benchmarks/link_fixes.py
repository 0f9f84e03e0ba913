"""Of the links that a project's maintainers mended, how many does doc-refs report just before?

Usage: python -m benchmarks.link_fixes [--list | --alive FILE] CLONE...

A candidate is a line of Markdown in which one local link got another target in the repository and
nothing else changed, in a commit that says it mends links and that adds, moves and deletes no file.
It is a fix if the old link led to no page or anchor. One that did so when read just as the new link
must be read only led to the wrong page, and is left out.

Two kinds are tallied apart, whatever doc-refs says of them, as the host decides if they worked: an
old link that names the same page and anchor as the new in another style (`b` for `b.md`), and one
whose address the parent commit declares as a redirect. Of the rest only a reader can tell, so
`--list` prints the candidates without running doc-refs. Save the lines of the living ones as FILE.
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
SHOW = ("show", "--format=", "--no-renames")


class Fix(NamedTuple):
    commit: str
    path: str
    line: int
    old: str
    new: str


def text_of(root: str, *arguments: str) -> str:
    return git(root, "-c", "core.quotePath=false", *arguments).decode(errors="replace")


def patch_of(root: str, commit: str) -> str:
    return text_of(root, *SHOW, commit, "--unified=0", "--", *DOCUMENTS)


def fixes_in(root: str) -> Iterator[Fix]:
    """The first of each commit, newest first, so that no sweep outweighs the rest."""
    for entry in text_of(root, "log", "--no-merges", "--format=%H %s").splitlines():
        commit, _, subject = entry.partition(" ")
        if not SUBJECT.match(subject):
            continue
        if not text_of(root, *SHOW, commit, "--name-only", "--diff-filter=AD").strip():
            paths = text_of(root, "ls-tree", "-r", "--name-only", commit)
            names = {"", *re.split(r"[/.\n]", paths.lower())}
            pages = {page_of(p): p for p in paths.splitlines() if p.endswith((".md", ".mdx"))}
            ours = (
                fix
                for fix in retargeted(commit, patch_of(root, commit))
                if name_in(fix.new) in names
                and not led_somewhere(root, fix, pages)
                and not is_in_a_fence(root, fix)
            )
            yield from islice(ours, 1)


def page_of(path: str) -> str:
    """From the root, with no suffix, and with its folder for an index."""
    whole = posixpath.normpath(f"top/{unquote(path)}")
    return re.sub(r"(?:/(?:_?index|README))?(?:\.mdx?|\.html)?$", "", whole, count=1)


def style_of(path: str) -> tuple[bool, bool, str]:
    return path[:1] == "/", not path, posixpath.splitext(path)[1]


def folders_around(document: str) -> list[str]:
    """From its own address out to the root."""
    folders = [posixpath.splitext(document)[0]]
    while folders[-1]:
        folders.append(posixpath.dirname(folders[-1]))
    return folders


def led_somewhere(root: str, fix: Fix, pages: dict[str, str]) -> bool:
    """Whether the old link is in the style of the new, and holds from a folder where that does."""
    (old, _, fragment), new = fix.old.partition("#"), fix.new.partition("#")[0]
    if old and style_of(old) != style_of(new):
        return False
    new = old and new
    folders = folders_around(fix.path)
    for folder in folders if new[:1] == "/" else folders[:2] if new else folders[:1]:
        if page_of(f"{folder}/{new}") in pages and (page := pages.get(page_of(f"{folder}/{old}"))):
            return not fragment or fragment in anchors_in(root, fix, page)
    return False


def anchors_in(root: str, fix: Fix, page: str) -> set[str]:
    """Those of a tag, and of a heading that has an id or is plain words."""
    text = text_of(root, "show", f"{fix.commit}^:{page}")
    plain = r"(?m)^#+ ([a-z][a-z\d]*(?:[ -][a-z\d]+)*)[?!]?$"
    headings = re.findall(plain, text.lower().replace("`", ""))
    tags = re.findall(r'<a (?:id|name)="([^"]+)"', text)
    tags += re.findall(r"(?m)^#.* [{\[]#([\w-]+)[}\]]$", text)
    return {*tags, *(each.replace(" ", "-") for each in headings)}


def is_restyled(fix: Fix) -> bool:
    """Whether both links name one page and anchor, with another suffix or from another end."""
    (old, _, before), (new, _, after) = fix.old.partition("#"), fix.new.partition("#")
    if before != after or style_of(old) == style_of(new):
        return False

    def pages(path: str) -> set[str]:
        folders = folders_around(fix.path)
        # A link to a source starts beside its document. An address may start inside it.
        starts = folders[1:] if path[:1] == "/" else folders[path.endswith((".md", ".mdx")) : 2]
        return {page_of(f"{folder}/{path}") for folder in starts}

    return not pages(old).isdisjoint(pages(new))


def is_redirected(root: str, fix: Fix) -> bool:
    """Whether the old address starts a line of a host's redirects, or is a page's alias."""
    if not (address := fix.old.partition("#")[0].rstrip("/")).startswith("/"):
        return False
    start = r"""^[ "'-]*((from|source|aliases|redirect_from)[]["' :=]+)?"""
    form = start + re.escape(address) + r"""/?([]"', ]|$)"""
    files = ("*redirects*", "*netlify.toml", "*vercel.json", "*next.config.*", *DOCUMENTS)
    command = ["git", "grep", "--quiet", "-E", form, f"{fix.commit}^", "--", *files]
    return subprocess.run(command, cwd=root, capture_output=True).returncode == 0


def is_in_a_fence(root: str, fix: Fix) -> bool:
    above = text_of(root, "show", f"{fix.commit}^:{fix.path}").split("\n")[: fix.line - 1]
    return bool(sum(bool(re.match(r"\s*```[^`]*$", line)) for line in above) % 2)


def name_in(target: str) -> str:
    """That of the file or folder to which a link leads, less any suffix."""
    path = unquote(target).replace("\\", "/").partition("#")[0].strip("<>/")
    return path.rpartition("/")[2].lstrip(".").partition(".")[0].lower()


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
    """In any document where the commit makes this very fix, as in a source and its copies."""
    git(copy, "checkout", "--quiet", "--force", "--detach", f"{fix.commit}^")
    fixes = retargeted(fix.commit, patch_of(copy, fix.commit))
    alike = (each for each in fixes if (each.old, each.new) == (fix.old, fix.new))
    return any(is_reported_at(copy, each) for each in alike)


def is_reported_at(copy: str, fix: Fix) -> bool:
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
    verdicts: list[bool] = []
    apart: list[bool] = []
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
                    tally = apart if is_restyled(fix) or is_redirected(copy, fix) else verdicts
                    tally.append(is_reported(copy, fix))
                    print("found " if tally[-1] else "missed", line + " (apart)" * (tally is apart))
    if arguments.list:
        return 0
    print(
        f"apart: {sum(apart)} of {len(apart)} restyled or redirected links, which may have worked"
    )
    print(f"doc-refs reported {sum(verdicts)} of {len(verdicts)} mended links")
    return int(not verdicts or sum(verdicts) < TARGET * len(verdicts))


if __name__ == "__main__":
    raise SystemExit(main())
