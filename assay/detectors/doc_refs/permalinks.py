"""The patterns by which Jekyll gives pages their addresses."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property

from assay.detectors.doc_refs.files import TrackedFiles, join, parent
from assay.detectors.doc_refs.sites import Site
from assay.errors import Unreadable
from assay.formats.markdown import split_front_matter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OWN_PATTERN = r"""(?m)^permalink: *["']?([^\s"']*:[^\s"']*)"""
_UNREAD = ":unknown"  # a pattern that gives no address


class Permalinks:
    def __init__(self, files: TrackedFiles, site: Site) -> None:
        self._files, self._site = files, site

    def pattern(self, page: str) -> str:
        """Its own, the narrowest default for that, or else its collection's. Most have none."""
        if not (self._site.rules.has_collections and self._site.mentions("permalink", "output")):
            return ""
        if written := re.search(_OWN_PATTERN, split_front_matter(self._files.text(page))[0]):
            return written[1]
        if (settings := self._settings) is None:
            return _UNREAD
        collection, _ = self._place(page)
        own = _table(_table(settings.get("collections")).get(collection))
        found = {-1: own.get("permalink")}
        defaults = settings.get("defaults")
        for default in map(_table, defaults if isinstance(defaults, list) else ()):
            scope, given = _table(default.get("scope")), _table(default.get("values"))
            top, star, _ = str(scope.get("path") or "").strip("./").partition("*")
            is_inside = not top or f"/{top}" in f"/{page}"
            is_of_its_type = scope.get("type") in (None, collection or "pages")
            if "permalink" in given and is_inside and is_of_its_type:
                found[len(top)] = _UNREAD if star else given["permalink"]
        return str(found[max(found)] or "")

    def address(self, page: str) -> str:
        """By its pattern, unless that takes more than the page's path, such as a date."""
        if not (pattern := self.pattern(page)):
            return ""
        collection, stem = self._place(page)
        name = posixpath.basename(stem)
        values = {"output_ext": "", "path": parent(stem), "basename": name}
        if collection:
            values |= {"collection": collection, "path": stem}
            values["name"] = re.sub(r"[\W_]+", "-", name.lower()).strip("-")
            if re.fullmatch(r"[a-z]+(?:-[a-z]+)*", name) and "slug:" not in self._files.text(page):
                values |= {"title": name, "slug": name}
            if ":categories" in pattern:
                values["categories"] = self._categories(page, pattern)
        address = re.sub(r":([a-z_]+)", lambda found: values.get(found[1], ":"), pattern)
        is_known = ":" in pattern and ":" not in address and collection != "posts"
        return join("", address).removesuffix(".html") if is_known else ""

    def _categories(self, page: str, pattern: str) -> str:
        """As folders, if its front matter gives them as plain words on one line."""
        if "categor" in str(self._settings).replace(pattern, ""):
            return ":"  # a default may give it others
        front_matter = split_front_matter(self._files.text(page))[0]
        lines = re.findall(r"(?m)^categor(?:y|ies):(.*)", front_matter)
        is_plain = all(re.fullmatch(r" *(?:[\w-]+|\[[\w-]+(?:, *[\w-]+)*\]) *", x) for x in lines)
        names = re.findall(r"[\w-]+", " ".join(lines).lower())
        return "/".join(names) if is_plain and len(lines) < 2 else ":"

    def _place(self, page: str) -> tuple[str, str]:
        """The page's collection, if it is in one, and its path in that without the suffix."""
        stem = posixpath.splitext(page.removeprefix(f"{self._site.root}/"))[0]
        found = re.search(r"(?:^|/)_([^/]+)/(.*)", stem)
        collections = (self._settings or {}).get("collections")
        is_listed = found and isinstance(collections, dict | list) and found[1] in collections
        return (found[1], found[2]) if found and (is_listed or found[1] == "posts") else ("", stem)

    @cached_property
    def _settings(self) -> dict[str, Any] | None:
        from assay.formats.yaml import read_yaml

        paths = (join(self._site.home, name) for name in self._site.rules.signs)
        path = next(filter(self._files.modes.__contains__, paths), "")
        try:
            file = self._files.open(path) if path else None
            return _table(next(iter(read_yaml(file.as_saved())), None)) if file else None
        except Unreadable:
            return None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
