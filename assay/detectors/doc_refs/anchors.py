"""The anchors that a Markdown document has, by the rules of the site that it belongs to."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from assay.detectors.doc_refs import slugs
from assay.detectors.doc_refs.sites import DOCUSAURUS, GITHUB, MKDOCS, OTHER, SPHINX, Site
from assay.formats.markdown import Markdown

# `{#id}`, `{: #id .class }`, `{ id="id" }` and MDX's `{/* #id */}`.
_ATTRIBUTE_ID = re.compile(r"""\{(?:[^{}\n#]*?[\s:*])??(?:#|id=["']?)([^\s{}"'*]+)[^{}\n]*+\}""")
_TRAILING_ATTRIBUTES = re.compile(r"\{(?::|\s*[#.]|/\*|\s*[\w-]+=)[^{}]*+\}\s*$")
_BADGE = re.compile(r"\[[^\[\]]*+\]$")  # which a plug-in may take out of a heading
_EMOJI_CODE = re.compile(r":[a-z][\w+-]*:")
_TIGHT_HEADING = re.compile(r"\n#{1,6}([^#\s].*)")  # which Python-Markdown allows
_SEPARATOR = re.compile(r"""toc:(?<!\wtoc:)\n(?:[ \t]+\w.*\n)*?[ \t]+separator: *["']?(.)""")
_KEY = re.compile(r"^([\w-]+) *[:=]", re.M)
_TAB = re.compile(r'^[ \t]*===[+!]? +"(.*)"', re.M)
_COMMENT = re.compile(r"<!--([^<>\n]*)-->")
_API_BLOCK = re.compile(r"^[ \t]*::: ?([\w-]+)", re.M)
_INCLUSION = re.compile(
    r"^[ \t]*(?:-+8<-+|\{[!%]|\{\{|!!! ?include\(|<!--\s*@include"
    r"""|import .* from ["'].*\.mdx?["'])""",
    re.M,
)
_MYST_INCLUSION = re.compile(r"^[ \t]*(?:[`:~]{3,} ?\{|\.\. )(?:include|auto|glossary)", re.M)
_LABEL = re.compile(r"\n[ \t>]*+(?:\((.+)\)=|\.\. _`?([^:`\n]+)`?:|:?(?:name|label): +(.+))")
# The top of the page, lines of source, footnotes, and what themes put on tabs and code lines.
_BUILT_IN = re.compile(
    r"_?(?i:top)$|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$|fn(?:ref)?[-:\d]|__[a-z]+[_-]"
)


def labels(text: str) -> set[str]:
    """The explicit targets in a MyST or reStructuredText source, which a whole project can use."""
    found = {"".join(groups).strip() for groups in _LABEL.findall("\n" + text)}
    found.update(_ATTRIBUTE_ID.findall(text))
    return {form for label in found for form in (label.lower(), slugs.docutils(label))}


class Anchors:
    def __init__(self, document: Markdown, site: Site) -> None:
        self._document = document
        self._site = site
        self.names = document.ids | self._of_markdown()

    def __contains__(self, fragment: str) -> bool:
        if fragment in self.names or _BUILT_IN.match(fragment):
            return True
        kind = self._site.kind
        if kind == GITHUB:  # whose pages also try the fragment in lower case
            name = fragment.removeprefix("user-content-").lower()
            return name == "readme" or name in self._lower_case
        if kind == SPHINX:
            return fragment.lower() in self._lower_case
        is_unknown = kind == OTHER or (kind == MKDOCS and self._site.mentions("slugify"))
        return is_unknown and slugs.letters(fragment) in self._letters

    def may_generate(self, fragment: str) -> bool:
        """Whether the page gets more anchors when it is built, and this could be one of them."""
        if fragment.startswith(self._generated) or fragment in self._of_contributors:
            return True
        site, letters = self._site, slugs.letters(fragment)
        if site.kind == OTHER:  # a layout may make a section of a list in the front matter
            return letters in map(slugs.letters, _KEY.findall(self._document.front_matter))
        if site.kind != MKDOCS or not letters:
            return False
        is_shortcode = site.mentions("hooks:") and fragment.lstrip("+") in self._words_in_comments
        return is_shortcode or (site.mentions("slugify") and letters.endswith(self._tabs))

    def has_dropped(self, fragment: str, older: Anchors) -> bool:
        """Whether an older version spelt this anchor out, and nothing new could generate it."""
        had_it = fragment in older or fragment in older.on_github
        return had_it and self._generating_lines <= older._generating_lines

    def nearest(self, fragment: str) -> str:
        from difflib import get_close_matches

        return "".join(get_close_matches(fragment.lower(), self.names, 1))

    def covers(self, older: Anchors) -> bool:
        """Whether every link that an older version of the page served still works."""
        return (
            self.names >= older.names
            and self._generated == older._generated
            and self._words_in_comments >= older._words_in_comments
            and self._tabs == older._tabs
            and self._document.front_matter == older._document.front_matter  # which sets routes
            # Their slugs differ from one renderer to the next.
            and Counter(self._document.titles) >= Counter(older._document.titles)
        )

    @cached_property
    def on_github(self) -> Anchors:
        """The anchors that a page of a site has when its source is read on GitHub."""
        return Anchors(self._document, Site(GITHUB))

    @cached_property
    def _generating_lines(self) -> set[str]:
        signs = (_INCLUSION, _MYST_INCLUSION, _API_BLOCK, _TAB, _COMMENT)
        lines = self._document.text.split("\n")
        return {line for line in lines if "{{" in line or any(s.search(line) for s in signs)}

    @cached_property
    def _lower_case(self) -> set[str]:
        return {name.lower() for name in self.names}

    @cached_property
    def _words_in_comments(self) -> set[str]:
        """A build hook may turn a comment such as `<!-- option colour -->` into an anchor."""
        return set(" ".join(_COMMENT.findall(self._document.prose)).split())

    @cached_property
    def _of_contributors(self) -> set[str]:
        """The all-contributors bot writes these links, to nothing, and undoes any correction."""
        table = self._document.text.partition("ALL-CONTRIBUTORS-LIST:START")[2]
        return set(re.findall(r"#([\w.-]+)", table.partition("ALL-CONTRIBUTORS-LIST:END")[0]))

    @cached_property
    def _tabs(self) -> tuple[str, ...]:
        """How the anchors of tabs end. They may start with the heading above."""
        titles = (_EMOJI_CODE.sub("", title) for title in _TAB.findall(self._document.prose))
        return tuple(filter(None, map(slugs.letters, titles)))

    @cached_property
    def _letters(self) -> set[str]:
        return set(map(slugs.letters, self.names))

    @cached_property
    def _generated(self) -> tuple[str, ...]:
        """How generated anchors can start; an empty string stands for any."""
        site, document = self._site, self._document
        if site.kind == GITHUB:
            return ()
        if _INCLUSION.search(document.prose) or any("{{" in title for title in document.titles):
            return ("",)
        if site.kind == SPHINX and _MYST_INCLUSION.search(document.text):
            return ("",)
        packages = tuple(_API_BLOCK.findall(document.prose)) if site.kind == MKDOCS else ()
        is_predictable = site.mentions("mkdocstrings") and not any("-" in p for p in packages)
        return ("",) if packages and not is_predictable else packages

    def _of_markdown(self) -> set[str]:
        document, site, titles = self._document, self._site, self._document.titles
        if site.kind == GITHUB:
            # GitHub ignores `{#id}`, so a page that keeps giving them is built by something else.
            ids = _ATTRIBUTE_ID.findall("\n".join(titles))
            return slugs.numbered(map(slugs.github, titles)).union(ids if len(ids) >= 3 else ())
        explicit = {name.replace("\\", "") for name in _ATTRIBUTE_ID.findall(document.prose)}
        if site.kind in (MKDOCS, DOCUSAURUS):  # where an explicit id takes the slug's place
            titles = [title for title in titles if not _ATTRIBUTE_ID.search(title)]
        bare = [_TRAILING_ATTRIBUTES.sub("", title).strip() for title in titles]
        if site.kind == MKDOCS:
            return self._of_mkdocs(bare, explicit)
        found = explicit | slugs.numbered(map(slugs.github, bare))
        found |= slugs.numbered(map(slugs.github, titles))
        if site.kind == OTHER:
            found |= slugs.numbered(slugs.github(_BADGE.sub("", title).strip()) for title in bare)
        if site.kind == SPHINX:
            found |= labels(document.text) | set(map(slugs.docutils, bare))
        return found

    def _of_mkdocs(self, titles: list[str], explicit: set[str]) -> set[str]:
        site, prose = self._site, self._document.prose
        titles += _TIGHT_HEADING.findall("\n" + prose)
        if site.mentions("emoji"):
            titles = [_EMOJI_CODE.sub("", title) for title in titles]
        found = _SEPARATOR.search(site.config)
        separator, keep_unicode = found[1] if found else "-", site.mentions("slugify")
        names = (slugs.python_markdown(t, separator, keep_unicode=keep_unicode) for t in titles)
        return slugs.numbered(names, explicit, "_")
