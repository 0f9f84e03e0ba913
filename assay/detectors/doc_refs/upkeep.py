"""Documents that nobody keeps up: closed records, drafts, a program's output, and copies."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from assay.cached_method import cached_method
from assay.detectors.doc_refs import records
from assay.detectors.doc_refs.blame import Blame
from assay.detectors.doc_refs.files import WORDS, above, join, parent
from assay.detectors.doc_refs.generators import GITHUB
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import LANGUAGE
from assay.detectors.doc_refs.suspects import MISSING_FILE, Suspect
from assay.errors import Unreadable
from assay.formats.markdown import split_front_matter
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.tree import SYMLINK

_END = 1000  # characters at either end, within which a document says where it comes from
_MARKED = r"(?m)^([^\s#]\S*)[ \t].*?(?<!\S)([-!]?)linguist-{}(?:=(true|false))?(?!\S)"
_DRAFT = r"(?m)^(?:draft *[:=] *true|published: *false)\b"
_VERSION = r"v\d[\d.x-]*|version-v?\d[\w.-]*|(?:docs?-v?)?\d+\.[\d.x]+"
_CROWDIN_PART = r"%(?P<name>\w+)%|(?P<folders>\*\*/)|."
_LANGUAGE = rf"(?!en\b)(?:{LANGUAGE.pattern}|[a-z]{{3}}-[A-Z]{{2}})"
_NO_HOME_FOLDER = r"/(?!Users/|home/)"
_STATIC = ("public", "static")
_MOST, _TOO_FEW = 0.7, 4  # of the lines of a copy
_SEVERAL = 3  # targets
_MOST_COMPARED = 64  # documents, whose lines are kept for the next comparison


def worth_telling(
    scan: Scan, library: Library, blame: Blame, findings: list[Finding]
) -> Iterator[Finding]:
    """Of a document that nobody keeps up, only what the change breaks."""
    upkeep, spared = Upkeep(library), Counter[str]()
    for path, group in groupby(sorted(findings, key=Finding.key), attrgetter("path")):
        found, text = list(group), library.files.text(path)
        lapsed = upkeep.lapsed(path, text, found)
        older = records.older_releases(path, text, library.files.children.get(parent(path), ()))
        for each in found:
            is_past = each.line in older and isinstance(each, Suspect)
            reason = lapsed or "older-release faults" * is_past
            if not reason or (isinstance(each, Suspect) and blame.was_whole(each)):
                yield each
                continue
            scan.leave_out(reason)
            if lapsed:
                spared[f"{parent(path)}/".lstrip("/") or path] += 1
    if spared:
        most = ", ".join(place for place, _ in spared.most_common()[:3])
        scan.note(
            "old faults in closed records, drafts, generated documents and copies are reported "
            f"when those are edited; most are in {most}"
        )


class Upkeep:
    def __init__(self, library: Library) -> None:
        self._library, self._sites, self._files = library, library.sites, library.files

    def lapsed(self, path: str, text: str, found: list[Finding]) -> str:
        """What to count this document's faults as, if nobody keeps it up or is editing it now."""
        missing = {f.subject.partition("#")[0] for f in found if f.rule == MISSING_FILE.id}
        is_converted = any(WORDS.pattern("lost-bookmarks").match(each.subject) for each in found)
        kind = "copied-document faults" if is_converted else self._kind(path, text, missing)
        return kind if kind and not self._files.is_edited(path) else ""

    def _kind(self, path: str, text: str, targets: Collection[str]) -> str:
        site, start = self._sites.of(path), text[:_END].lower()
        is_on_a_site = site.kind != GITHUB
        if records.is_closed(path, text, is_on_a_site=is_on_a_site):
            return "closed-record faults"
        if self._is_unpublished(path, text):
            return "unpublished-page faults"
        says_so = WORDS.pattern("generated").search(f"{start}\n{text[-_END:].lower()}")
        is_filed_so = "gen" in path and WORDS.pattern("generated-folders").search(path)
        is_declared = self._is_marked(path, "generated") or self._is_synced(path)
        if says_so or is_filed_so or is_declared or self._library.scripts.writes(path):
            return "generated-document faults"
        is_copied = (
            WORDS.pattern("copied", re.M).search(start)
            or self._is_marked(path, "vendored")
            or ("version" in site.root and site.original and site.mentions(*site.rules.frozen))
            or self._is_served_as_it_is(path)
            or (not is_on_a_site and WORDS.pattern("copied-folders").search(path))
            or (not is_on_a_site and self._is_a_duplicate(path, text))
            or any(self._is_installed(top) or self._is_superseded(path, top) for top in above(path))
            or any(map(self._is_another_project, above(path)))
            # On a site, the namesake is as likely an older version, in which a link still works.
            or (not is_on_a_site and "/" in path and self._is_moved(path, targets))
            or (not is_on_a_site and self._is_a_saved_page(path, targets))
        )
        return "copied-document faults" if is_copied else ""

    def _is_a_saved_page(self, path: str, targets: Collection[str]) -> bool:
        """Whether its dead links are the addresses of some other site, in folders that we lack."""
        absolute = (target for target in targets if re.match(_NO_HOME_FOLDER, target))
        foreign = [target for target in absolute if parent(target[1:]) not in self._files.folders]
        return len(targets) == len(foreign) >= _SEVERAL and not records.is_found_unaided(path)

    def _is_synced(self, path: str) -> bool:
        """Whether Crowdin writes this translation, over any edit that is made here."""
        return any(re.fullmatch(form, path) for form in self._synced_paths)

    @cached_property
    def _synced_paths(self) -> list[str]:
        config = "".join(map(self._files.text, WORDS["crowdin-settings"]))
        patterns = re.findall(r"""\btranslation["']?: *["']?/?([^\s"',}]+)""", config)
        forms = (re.sub(_CROWDIN_PART, _as_regex, each) for each in patterns)
        return [form for form in forms if _LANGUAGE in form]

    def _is_unpublished(self, path: str, text: str) -> bool:
        site = self._sites.of(path)
        if site.rules.unpublished and re.search(site.rules.unpublished, path[len(site.root) :]):
            return not self._library.includers(path)
        is_translated = site.rules.translated and site.root.endswith(site.rules.translated)
        if is_translated and site.original + path[len(site.root) :] not in self._files.modes:
            return site.original in self._files.folders
        return site.rules.has_drafts and bool(re.search(_DRAFT, split_front_matter(text)[0]))

    def _is_moved(self, path: str, targets: Collection[str]) -> bool:
        """Whether a namesake has most of these lines, in a place from which a target exists, or as
        the MDX from which this is made."""
        files, name = self._files, posixpath.basename(path)
        sources = files.by_name.get(f"{name}x", [])
        twins = files.by_name.get(name, []) + ["README.md"] * (name == "index.md")
        at_home = (
            t for t in twins if any(join(parent(t), each) in files.modes for each in targets)
        )
        others = {*sources, *at_home} - {path}
        lines = self._lines(path) if others else set()
        least = max(_MOST * len(lines), _TOO_FEW)
        return any(len(lines & self._lines(other)) > least for other in others)

    @cached_method(_MOST_COMPARED)
    def _lines(self, path: str) -> set[str]:
        return set(self._files.text(path).split("\n")) - {""}

    def _is_a_duplicate(self, path: str, text: str) -> bool:
        """Of the namesakes with this very text, the one nearest the root stands for all."""
        if len(self._lines(path)) <= _TOO_FEW:
            return False
        original = self._originals(posixpath.basename(path)).get(hash(text), path)
        return original != path and not self._kind(original, text, ())

    @cached_method()
    def _originals(self, name: str) -> dict[int, str]:
        """By the hashes of their texts."""
        files, found = self._files, dict[int, str]()
        paths = (p for p in files.by_name.get(name, ()) if files.modes[p] != SYMLINK)
        kept = (p for p in paths if not records.is_fixture(p, self._sites.of(p).root))
        for path in sorted(kept, key=lambda path: (path.count("/"), path)):
            with suppress(Unreadable):  # it is reported when it is itself checked
                found.setdefault(hash(files.text(path)), path)
        return found

    def _is_served_as_it_is(self, path: str) -> bool:
        """Whether this is a page's text, put where a site hands it out unbuilt."""
        tops = (top for top in above(path) if posixpath.basename(top) in _STATIC)
        return any(site.home == parent(top) for top in tops for site in self._sites.all)

    def _is_superseded(self, path: str, folder: str) -> bool:
        """Whether this folder holds one version's documents, beside the current or later ones."""
        if not (version := _version(folder)):
            return False
        current = parent(folder) + path[len(folder) :]
        is_the_front = path.startswith(f"{folder}/index.")  # which any site has
        if self._sites.of(path).root and current in self._files.modes and not is_the_front:
            return True
        if any(join(parent(folder), name) in self._files.folders for name in WORDS["newest"]):
            return True
        tops = self._files.folders_of_documents
        return any(parent(top) == parent(folder) and _version(top) > version for top in tops)

    def _is_installed(self, folder: str) -> bool:
        """Whether this is a site's theme or an agent's skill that came from elsewhere."""
        outer, name = posixpath.split(folder)
        if posixpath.basename(outer) == "themes":
            return join(folder, "theme.toml") in self._files.modes
        if posixpath.basename(outer) != "skills":
            return False
        if outer[0] == "." and self._is_a_licensed_skill(folder):
            return True
        locks = (join(top, lock) for top in (*above(outer), "") for lock in WORDS["skill-locks"])
        lists_it = re.compile(rf'"{re.escape(name)}"|{re.escape(folder)}\b').search
        return any(map(lists_it, map(self._files.text, locks)))

    def _is_a_licensed_skill(self, folder: str) -> bool:
        names = map(posixpath.basename, self._files.children.get(folder, ()))
        head, _ = split_front_matter(self._files.text(join(folder, "SKILL.md")))
        return any(each.startswith("LICENSE") for each in names) or "\nlicense:" in f"\n{head}"

    @cached_method()
    def _is_another_project(self, folder: str) -> bool:
        """Whether it has a licence of its own, and links to a repository of its own name."""
        home = rf"(?i)github\.com/[\w-]+/{re.escape(posixpath.basename(folder))}(?![\w-])"
        licences = self._licences(folder)
        is_apart = bool(licences) and licences.isdisjoint(self._licences(""))
        return is_apart and bool(re.search(home, self._files.text(join(folder, "README.md"))))

    def _licences(self, folder: str) -> set[str]:
        start, paths = join(folder, "LICENSE"), self._files.children.get(folder, ())
        return {self._files.text(path).strip() for path in paths if path.startswith(start)}

    def _is_marked(self, path: str, attribute: str) -> bool:
        tops = (*above(path), "")
        return any(path.removeprefix(f"{top}/") in self._marked(top, attribute) for top in tops)

    @cached_method()
    def _marked(self, folder: str, attribute: str) -> Globs:
        """What `.gitattributes` marks. A mark on every document is only there for statistics."""
        text = self._files.text(join(folder, ".gitattributes"))
        marks = re.findall(_MARKED.format(attribute), text) if attribute in text else []
        globs = Globs("!" * bool(off or value == "false") + glob for glob, off, value in marks)
        return Globs(()) if "any.md" in globs or "docs/any.md" in globs else globs


def _version(folder: str) -> list[int]:
    """A bare number is more likely a chapter's or a year."""
    name = posixpath.basename(folder)
    found = any(map(str.isdigit, name)) and re.fullmatch(_VERSION, name)
    return [int(number) for number in re.findall(r"\d{1,9}", found[0])] if found else []


def _as_regex(part: re.Match[str]) -> str:
    """Crowdin's placeholders stand for a language, or for some of the source's path."""
    if name := part["name"]:
        return ".*" if "file" in name or "path" in name else _LANGUAGE
    return "(?:.*/)?" if part["folders"] else re.escape(part[0])
