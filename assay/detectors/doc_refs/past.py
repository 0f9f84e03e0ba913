"""What git's history says of a target that is missing."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property

from assay.cached_method import cached_method
from assay.detectors.doc_refs import records, slugs
from assay.detectors.doc_refs.addresses import may_be_at, name_of, telling_names
from assay.detectors.doc_refs.files import WORDS, grouped, parent, suffix
from assay.detectors.doc_refs.generators import GITHUB
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.suspects import Suspect
from assay.errors import Unreadable
from assay.formats.markdown import SUFFIXES
from assay.repo.history import with_folders

# A slash, or what stands between the names in a call that joins them.
_BETWEEN_NAMES = r"""[\w"'()/,. ]{1,9}?"""
_LOCAL_TARGET = r"\](?:\(|: )<?(?!\w+:)([^\s()#]+)"
_DEEP, _PILE = 3, 8  # folders above a document, and documents in its own


class Past:
    def __init__(self, library: Library) -> None:
        self._library, self._files, self._tree = library, library.files, library.files.tree

    @cached_property
    def going(self) -> set[str]:
        """What the change deletes."""
        return with_folders(self._tree.change().deleted)

    @cached_method()
    def pages_once_at(self, address: str) -> list[str]:
        """The deleted pages that some rules would put at this address, if nothing is there now."""
        if not (name := "".join(telling_names(address)[-1:])):
            return []
        gone = [page for page in self._deleted_pages.get(name, ()) if may_be_at(address, page)]
        paths = (*self._files.modes, *self._files.folders) if gone else ()
        is_there = any(may_be_at(address, path) for path in paths if name in slugs.letters(path))
        return [] if is_there else gone

    @cached_property
    def _deleted_pages(self) -> dict[str, list[str]]:
        return grouped((p for p in self._tree.ever_deleted() if p.endswith(SUFFIXES)), name_of)

    def was_named(self, suspect: Suspect, gone: str) -> bool:
        """Whether the document had this reference while the path was there. A link that is younger
        leads to a page that the site now makes in another way."""
        then = self._tree.while_tracked(gone, suspect.path)
        return bool(then and not then.skipped and suspect.reference.target in then.text())

    def is_meant_to_be_absent(self, suspect: Suspect, lines: list[str], gone: list[str]) -> bool:
        """Whether the document says so, or first named the path when it had already gone, or
        tells of a time when it was there."""
        path, (_, mention, line, column) = suspect.path, suspect.reference
        if records.is_excused(lines, line, column, was_there=bool(gone)):
            return True
        if not suffix(mention) and WORDS.pattern("empty-folders").search(lines[line - 1]):
            return True  # git tracks no such folder
        commands = (each.removesuffix(mention) for each in lines if each.endswith(f" {mention}"))
        if any(WORDS.pattern("makes-a-file").search(each) for each in commands):
            return True
        if not gone:  # settings may name what a build makes
            settings = (p for p in self._files.modes if suffix(p) in WORDS["data-suffixes"])
            return any(self._tree.open(each).holds(mention.encode()) for each in settings)
        is_old = gone[0] not in self.going
        if is_old and (self._is_the_products(mention) or self._is_now_ignored(gone[0])):
            return True
        if records.is_for_agents(path):
            return False
        if not self.was_named(suspect, gone[0]):
            return True
        return is_old and (records.is_the_readers(path, mention) or self._is_a_note(path))

    @cached_method()
    def _is_the_products(self, mention: str) -> bool:
        """Whether the code spells out this path in a hidden folder, for its users' projects."""
        names = mention.removeprefix("./").strip("/").split("/")
        if not re.match(r"\.\w", names[0]) or len(names) < 2:
            return False
        form = rf"""["'/]{_BETWEEN_NAMES.join(map(re.escape, names))}/?["'`]"""
        sources = filter(WORDS.pattern("product-code").match, self._files.modes)
        holders = (p for p in sources if self._tree.open(p).holds(names[-1].encode()))
        return any(re.search(form, self._files.text(path)) for path in holders)

    @cached_method()
    def _is_now_ignored(self, folder: str) -> bool:
        """Whether git now ignores the files that this folder held, so that a run fills it."""
        held = () if suffix(folder) else self._tree.ever_deleted()
        files = {path for path in held if path.startswith(f"{folder}/") and suffix(path)}
        return 2 * len(self._tree.ignored(files)) > len(files) if files else False

    @cached_method()
    def _is_a_note(self, path: str) -> bool:
        """Whether it is filed where no reader is led: deep, or in a pile that few links enter."""
        site = self._library.sites.of(path)
        if (site.kind != GITHUB and site.root) or records.is_found_unaided(path):
            return False
        pile = [p for p in self._files.children.get(parent(path), ()) if p.endswith(SUFFIXES)]
        is_deep = path.count("/") >= _DEEP
        if not (is_deep or len(pile) >= _PILE) or self._is_linked(path):
            return False
        is_passed_by = is_deep or 2 * sum(map(self._is_linked, pile)) < len(pile)
        return is_passed_by and not self._files.is_edited(path)

    def _is_linked(self, path: str) -> bool:
        return bool(self._linkers.get(name_of(path), set()) - {path})

    @cached_property
    def _linkers(self) -> dict[str, set[str]]:
        """For the name of each target, the documents that link to it."""
        found: dict[str, set[str]] = {}
        for path in (each for each in self._files.modes if each.endswith(SUFFIXES)):
            with suppress(Unreadable):  # it is reported when it is itself checked
                for target in re.findall(_LOCAL_TARGET, self._files.text(path)):
                    found.setdefault(name_of(target), set()).add(path)
        return found
