"""The anchors that a Markdown document has, by the rules of the site that it belongs to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, filterfalse
from operator import add

from assay.detectors.doc_refs import slugs
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS, SPHINX, UNKNOWN, WIKI
from assay.detectors.doc_refs.sites import Site, on_github, unknown_site
from assay.detectors.doc_refs.spelling import is_a_slip
from assay.formats.markdown import Markdown, split_front_matter
from assay.formats.markup import rendered

# Patterns are compiled when a document first needs them, to keep a commit quick.
# `{#id}`, `{: #id .class }`, `{ id="id" }`, MDX's `{/* #id */}` and Nextra's `[#id]`.
_ID = {
    "{": r"""\{(?:[^{}\n#]*?[\s:*])??(?:#|id=["']?)([^\s{}"'*]+)[^{}\n]*+\}""",
    "[": r"\[#([^\s\[\]]+)\](?![(\[:])",
}
_TRAILING_ATTRIBUTES = r"\\?\{(?::|\s*[#.]|/\*|\s*[\w-]+=)[^{}]*+\}\s*$|\[#[^\]]*\]$"
_TEMPLATE = r"\{.*\}|\{.*|<.*>|\]\(.*"  # with all between two, and what a reader does not see
_BADGE = r"\[[^\[\]]*+\]$"  # which a plug-in may take out of a heading
_TIGHT_HEADING = r"\n#{1,6}([^#\s].*)"  # which Python-Markdown allows
_WITH_AN_ENTITY = r"\n#{1,6} (.*&\w+;.*)"
_TERM, _MEANING = r"(?m)^(\S(?:.*\S)?)[ \t]*+\n?", r"\n {0,3}:[ \t]"
_SEPARATOR = r"""toc:(?<!\wtoc:)\n(?:[ \t]+\w.*\n)*?[ \t]+separator: *["']?(.)"""
_TAB = r'(?m)^[ \t]*===[+!]? +"(.*)"'
_API_BLOCK = r"(?m)^[ \t]*::: ?([\w-]+)"
_COMPONENT = r"\n[ \t]*(?:<(?=[A-Z])|\{\{[<%] *)([\w./-]+)"
_LABEL = r"\n[ \t>]*+(?:\((.+)\)=|\.\. _`?([^:`\n]+)`?:|:?(?:name|label): +(.+))"
# The top of the page, lines of source, footnotes, and what themes put on tabs and code lines.
_BUILT_IN = (
    r"_?(?i:top)$|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$"
    r"|(?:user-content-)?fn(?:ref)?[-:\d]|__[a-z]+[_-]"
)
_MOST_TO_COMPARE = 500  # anchors, in search of the nearest
_CLOSE = 0.5  # the share of pairs of letters that two anchors have in common


def labels(text: str) -> set[str]:
    """The explicit targets in a MyST or reStructuredText source, which a whole project can use."""
    found = {"".join(groups).strip() for groups in re.findall(_LABEL, "\n" + text)} | _ids(text)
    return {form for label in found for form in (label.lower(), slugs.docutils(label))}


def _ids(text: str, starts: str = "{") -> set[str]:
    found = (name for start in starts if start in text for name in re.findall(_ID[start], text))
    return {name.replace("\\", "") for name in found}


def _pairs(name: str) -> set[str]:
    """Each two letters in a row. These compare many times faster than by `difflib`."""
    return set(map(add, f"-{name}", f"{name}-"))


def _gaps(words: list[str]) -> set[int]:
    """After how many letters each word ends."""
    return set(accumulate(len(slugs.letters(word)) for word in words)) - {0}


class Anchors:
    def __init__(
        self, document: Markdown, site: Site, source_of: Callable[[str], str | None]
    ) -> None:
        """`source_of` gives all that a component or an include can add, where that is known."""
        self._source_of = source_of
        self._document = document
        self._site = site
        self._has_ids = site.mentions(*site.rules.explicit_ids)
        self.of_headings = document.ids | self._of_markdown()

    @cached_property
    def names(self) -> set[str]:
        """With the ids of other things than headings, which take longer to find."""
        rules, prose_if = self._site.rules, self._document.prose_if
        ids = [_ids(prose_if(_ID[start]), start) for start in rules.id_starts if self._has_ids]
        return self.of_headings.union(*ids, *(re.findall(p, prose_if(p)) for p in rules.own_ids))

    def __contains__(self, fragment: str) -> bool:
        site, rules = self._site, self._site.rules
        if site.kind in (GITHUB, WIKI):
            fragment = fragment.removeprefix("user-content-")
        elif site.kind == UNKNOWN:  # whose router may take a query
            fragment = fragment.partition("?")[0]
        return (
            fragment in self.names
            or (site.kind == GITHUB and fragment.lower() == "readme")
            or (rules.ignores_case and fragment.lower() in self._lower_case)
            or (
                site.mentions(*rules.slugs_links)
                and slugs.BY_NAME[rules.slugs](fragment) in self.names
            )
            or (site.mentions(*rules.changes_slugs) and self._has_the_words(fragment))
            or (site.kind == UNKNOWN and self._is_renumbered(fragment))
            or bool(re.match(_BUILT_IN, fragment))
        )

    def _has_the_words(self, fragment: str) -> bool:
        """Generators differ on case and punctuation, but none runs a heading's words together."""
        if (letters := slugs.letters(fragment)) not in self._letters:
            return False
        gaps = _gaps(re.split(r"[\W_]+", fragment))
        titles = [title for title in self._document.titles if slugs.letters(title) == letters]
        return not titles or any(_gaps(title.split()) <= gaps for title in titles)

    def _is_renumbered(self, fragment: str) -> bool:
        """Some count the second heading of a name as 2, or put `id-` before a leading digit."""
        forms = {re.sub("-2$", "-1", fragment), re.sub(r"^id-(?=\d)", "", fragment)} - {fragment}
        return any(slugs.letters(each) in self._letters for each in forms)

    def may_generate(self, fragment: str) -> bool:
        """Whether the page gets more anchors when it is built, and this could be one of them."""
        letters = slugs.letters(fragment)
        return (
            (fragment.startswith(self._generated) and not self.is_misspelt(fragment))
            or any(letters.rstrip("0123456789") in part for part in self._parts.values())
            or any(re.fullmatch(form, letters) for form in self._templated.values())
            or self._is_a_placeholder
            or fragment in self._made_by_tools
            or (letters in self._named_by_parts and letters not in self._letters)
            or letters.endswith(self._tabs)
            or ("." in fragment and self._site.mentions(*self._site.rules.makes_dotted_ids))
        )

    def is_misspelt(self, fragment: str) -> bool:
        """Whether only a slip, case or punctuation parts this from a heading, and no API may."""
        has_an_api = self._site.kind == SPHINX or any(m.startswith(":::") for m in self._makers)
        letters = slugs.letters(fragment)
        return not has_an_api and (letters in self._letters or is_a_slip(letters, self._letters))

    def has_dropped(self, fragment: str, older: Anchors) -> bool:
        """Whether an older version spelt this anchor out, and nothing new could generate it."""
        had_it = fragment in older or fragment in older.on_github
        return had_it and self._makers <= older._makers

    def nearest(self, fragment: str) -> str:
        """The anchor that is most like this fragment, if one is close."""
        wanted = _pairs(fragment.lower())
        likeness = (
            (2 * len(wanted & pairs) / (len(wanted) + len(pairs)), name)
            for name, pairs in self._pairs_by_name.items()
        )
        share, name = max(likeness, default=(0, ""))
        return name if share >= _CLOSE else ""

    @cached_property
    def _pairs_by_name(self) -> dict[str, set[str]]:
        names = self.names if len(self.names) <= _MOST_TO_COMPARE else ()
        return {name: _pairs(name.lower()) for name in names}

    def covers(self, older: Anchors) -> bool:
        """Whether every link that an older version of the page served still works."""
        new, old = self._document, older._document
        return (
            self.names >= older.names
            and new.front_matter == old.front_matter  # which sets addresses
            and Counter(new.titles) >= Counter(old.titles)  # whose slugs differ between renderers
            and self._makers >= older._makers
            and self._made_by_tools >= older._made_by_tools
            and self._named_by_parts >= older._named_by_parts
        )

    @cached_property
    def on_github(self) -> Anchors:
        """The anchors that a page of a site has when its source is read on GitHub."""
        return Anchors(self._document, on_github(), self._source_of)

    @cached_property
    def on_unknown_site(self) -> Anchors:
        return Anchors(self._document, unknown_site(), self._source_of)

    @cached_property
    def _lower_case(self) -> set[str]:
        return {name.lower() for name in self.names}

    @cached_property
    def _letters(self) -> set[str]:
        return set(map(slugs.letters, self.names))

    @cached_property
    def _makers(self) -> set[str]:
        """The lines that bring in more of the page, or that it may get anchors from."""
        site, document = self._site, self._document

        def find(form: str) -> list[str]:
            text = document.text if site.kind == SPHINX else document.prose_if(form)
            return re.findall(form, "\n" + text)

        patterns = [pattern for word, pattern in site.rules.makes_anchors if site.mentions(word)]
        found = {line for each in patterns for line in find(f"(?m)\n((?:{each}).*)")}
        if site.kind == MKDOCS:
            return found | {f":::{name}" for name in find(_API_BLOCK)} | set(self._tabs)
        if site.rules.has_components:
            # One that wraps Markdown shows it. One that stands alone may show anything.
            names = set(find(_COMPONENT))
            ends = set(find(r"(?:</|\{\{[<%] */ *)([\w./-]+)") if names else ())
            found |= {n for n in names - ends if n[0] != "/" and self._source_of(n) != ""}
        return found

    @cached_property
    def _parts(self) -> dict[str, str]:
        """The letters of each document that one of those lines brings in whole."""
        texts = {maker: self._source_of(maker) for maker in self._makers}
        return {maker: slugs.letters(text) for maker, text in texts.items() if text}

    @cached_property
    def _templated(self) -> dict[str, str]:
        """For each heading that a template completes, a pattern for the letters of its anchor."""
        headings = {maker: re.split(_TEMPLATE, maker) for maker in self._makers if maker[0] == "#"}
        return {
            maker: ".*".join(map(slugs.letters, parts)) + r"\d*"
            for maker, parts in headings.items()
        }

    @cached_property
    def _generated(self) -> tuple[str, ...]:
        """How generated anchors can start; an empty string stands for any."""
        makers = self._makers.difference(self._tabs, self._parts, self._templated)
        packages = tuple(line[3:] for line in makers if line.startswith(":::") and "-" not in line)
        is_predictable = len(packages) == len(makers) and self._site.mentions("mkdocstrings")
        return ("",) if makers and not is_predictable else packages

    @cached_property
    def _is_a_placeholder(self) -> bool:
        """A page with nothing but front matter and comments is filled by a layout or a route."""
        if not (self._site.rules.has_components and self._document.front_matter):
            return False
        return not rendered(split_front_matter(self._document.text)[1]).strip()

    @cached_property
    def _made_by_tools(self) -> set[str]:
        """The dead links that the all-contributors bot writes and restores."""
        table = self._document.text.partition("ALL-CONTRIBUTORS-LIST:START")[2]
        return set(re.findall(r"#([\w.-]+)", table.partition("-LIST:END")[0])) if table else set()

    @cached_property
    def _named_by_parts(self) -> set[str]:
        """The letters of what a layout or a component may make a section of."""
        if not self._site.rules.has_components:
            return set()
        document = self._document
        form = r"""\s(?:title|name|label|header|id|path)=["']([^"'\n]+)"""
        has_attributes = re.search("=[\"']", document.text)  # twenty times quicker to rule out
        names = re.findall(form, document.prose_if(form)) if has_attributes else []
        if self._site.rules.has_layouts:
            keys = re.findall(r"(?m)^[ -]*([\w-]+) *[:=](.*)", document.front_matter)
            names += [name for key, value in keys for name in (key, value)]
        return set(filter(None, map(slugs.letters, names)))

    @cached_property
    def _tabs(self) -> tuple[str, ...]:
        """How the anchors of tabs end. They may start with the heading above."""
        if self._site.kind != MKDOCS or not self._site.mentions("slugify"):
            return ()
        titles = self._edited(re.findall(_TAB, self._document.prose), self._site.rules.edits)
        return tuple(filter(None, map(slugs.letters, titles)))

    def _edited(self, titles: list[str], edits: Sequence[Sequence[str]]) -> list[str]:
        for word, pattern, replacement in edits:
            if self._site.mentions(word):
                change = re.compile(pattern).sub
                titles = [change(replacement, title) for title in titles]
        return titles

    def _of_markdown(self) -> set[str]:
        document, site, rules = self._document, self._site, self._site.rules
        titles, explicit = document.titles, set()
        marks = [mark for mark in ("{", "[#") if mark[0] in rules.id_starts]
        if site.kind == MKDOCS and re.search(_TIGHT_HEADING, "\n" + document.text):
            titles = titles + re.findall(_TIGHT_HEADING, "\n" + document.prose)
        if self._has_ids and any(mark in title for title in titles for mark in marks):
            explicit = _ids("\n".join(titles), rules.id_starts)
            has_one = re.compile("|".join(_ID[start] for start in rules.id_starts)).search
            kept = titles if rules.keeps_slug else filterfalse(has_one, titles)
            titles = [re.sub(_TRAILING_ATTRIBUTES, "", title).strip() for title in kept]
        titles = self._edited(titles, rules.edits)
        if site.kind == MKDOCS:
            found = re.search(_SEPARATOR, site.config) if site.mentions("separator") else None
            separator, is_unicode = found[1] if found else "-", site.mentions("slugify")
            names = (slugs.python_markdown(t, separator, keep_unicode=is_unicode) for t in titles)
            return slugs.numbered(names, explicit, "_")
        spellings = [titles, *(self._edited(titles, [edit]) for edit in rules.may_edit)]
        if rules.keeps_slug:
            spellings.append(document.titles)
        if rules.keeps_entities and "&" in document.text:
            spellings.append(re.findall(_WITH_AN_ENTITY, document.text))
        if site.mentions(*rules.names_terms) and re.search(_MEANING, document.text):
            spellings.append(titles + re.findall(_TERM + _MEANING, document.prose))
        if site.kind == UNKNOWN:
            spellings.append([re.sub(_BADGE, "", title).strip() for title in titles])
        if site.kind == SPHINX:
            explicit |= labels(document.text) | set(map(slugs.docutils, titles))
        slug = slugs.BY_NAME[rules.slugs]
        return explicit.union(
            *(slugs.numbered(map(slug, each)) for each in set(map(tuple, spellings)))
        )
