"""What we know of each site generator. The facts are in `generators.toml`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cache

from assay.formats.dialects import GFM
from assay.formats.toml import read_bundled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GITHUB, WIKI, MKDOCS, SPHINX, UNKNOWN = "GitHub", "GitHub wiki", "MkDocs", "Sphinx", "unknown"

# Words, any of which in a site's configuration makes the statement true. `[""]` is always.
When = Sequence[str]


class Generator:
    """One table of the file. A site's `home` is the folder that holds its sign."""

    # How a site is recognised.
    signs: Sequence[str] = ()  # a file or folder; `*` stands for any text
    needs: When = ("",)
    lacks: When = ()
    needs_pages = False  # its signs are common, so its folder of sources must be there too
    settings: Sequence[str] = ()  # more of its configuration: a stem, `folder/` or `**/folder/`
    imported = ""  # and any module that it imports, if that has this word
    package = ""  # in npm; the configuration gains its name and major version, as in `name@2`
    implies: Mapping[str, str] = {}  # a word there that stands for others
    pages: Sequence[str] = ("",)  # the folders of sources, from its home
    pages_key = ""  # the setting that names another
    adds_pages = False  # that setting may come many times, and adds to the folders
    copies: Sequence[str] = ()  # folders of other versions and languages
    translated = ""  # the end of one whose pages are built only if the first language has them
    frozen: When = ()  # no version among those is the one that readers get first
    unpublished = ""  # a pattern for the paths of sources that get no page
    exclude_keys: Sequence[str] = ()  # settings that list more, as `.gitignore` does
    has_drafts = False  # nor do those that say so in their front matter
    menu = ""  # a document among them that links to every page
    parts = ""  # a pattern for the paths of those that are shown inside other pages
    dialect = GFM
    dialect_needs: When = ("",)

    # The address of a page.
    unserved = ""  # a pattern for the parts of a path that its address leaves out
    segments = ""  # how each name in it is spelt; see slugs.py
    keeps_case: When = ()  # in spite of that
    indexes: Sequence[str] = ("index",)  # pages that stand for their folder
    address_keys: Sequence[str] = ()  # in front matter: the whole address,
    name_keys: Sequence[str] = ()  # its last name, of which an index heeds only the first,
    alias_keys: Sequence[str] = ()  # and addresses that redirect to it
    base_key = ""  # the setting that puts the site below a path
    keeps_base = False  # no build overrides that, so links that lack it fail however many do
    mount_key = ""  # the same for the folder `content` alone
    route_key = ""  # the same for the folder that its table of settings is about
    unknown_folders = 0  # how many may come first that only running the configuration would tell
    top_pages = ""  # a folder of sources before whose addresses none does
    moves_top_pages: When = ()  # unless it has settings of its own
    rewrites = ""  # a pattern for a folder in the settings, and the one at which it is served
    has_languages = False
    has_root_language: When = ()  # the first is served with no folder of its own
    keeps_language = False  # a link that names none stays in that of its page
    falls_back = False  # a page that is not translated is served in the first language
    posts = "_posts"  # a folder whose pages get addresses by a pattern
    moves_pages: When = ()  # so do the folders named after this word
    moves_all: When = ()  # or every page does
    has_collections = False  # and those that Jekyll's settings give one; see permalinks.py
    names_by_title: When = ()  # such a pattern may take a page's title for its name
    serves_by_path = False  # of a generator whose other rules we do not know

    # What else is served.
    static: Sequence[str] = ()
    made: Sequence[str] = ()  # names in the addresses of what every build makes
    lists_sections = False  # each top folder has a page
    makes_pages: When = ()
    mount_targets = "(?!)"  # a pattern for a subsection that the settings fill from elsewhere
    routes_in: Sequence[str] = ()  # words in the paths of the only files that can add an address

    # Where a link leads.
    folder_addresses = False  # `a.md` is `a/`, so that a link starts from inside it
    slash_key = ""  # the setting that makes it so
    may_drop_slash = False  # the address of an index need not end in `/`
    routed = ""  # a folder whose router reads `b.md` as `b`, from an address with no closing `/`
    links_to_sources = True  # a link to `a.md` becomes one to its page
    keeps_folders_apart = False  # but not from one folder of sources to another
    renamed = ""  # a source that becomes `index.html`, though links to it keep its name,
    mends_renamed: When = ()  # unless something sees to that
    drops_suffix = False  # or it only loses its `.md`
    names_any_index = False  # in a reference by name, `a/index.md` is `a.md` too
    is_flat = False  # all pages are served from one folder, so a name alone will do
    links_from_root = False  # `b` may lead to `/b` from any page
    imports_files = False  # so that `a/b.png` may start from its home, as a module does
    adds_base = False  # a link that starts with `/` gets the base
    rewrites_links: When = ()  # these may not hold
    link_plugins: Sequence[str] = ()  # patterns for the remark and rehype plug-ins that do so too
    may_link_from_files: When = ()  # `b` may lead from `a/` to `b/`, if other pages rely on that
    has_own_links: When = ()  # code of the site's own resolves them, and may take any word
    defines_labels: When = ()  # a reference link may get its definition from elsewhere

    # Anchors.
    slugs = "github"
    changes_slugs: When = ()
    slugs_links: When = ()  # a link's fragment is made a slug too
    keeps_entities = False  # so that `&rarr;` is `rarr`
    ignores_case = False
    explicit_ids: When = ("",)  # `{#id}` works
    id_starts = "{"  # or `[`, for `[#id]`
    own_ids: Sequence[str] = ()  # patterns for other ways to set one
    names_terms: When = ()  # those of a list of definitions get ids, as headings do
    keeps_slug = False  # beside such an id
    makes_dotted_ids: When = ()  # code of the site's own may add one such as `r-pot.lid`
    edits: Sequence[Sequence[str]] = ()  # to a title: when, a pattern and its replacement
    may_edit: Sequence[Sequence[str]] = ()  # the same, in some versions or themes
    has_components = True  # or shortcodes, which may add headings
    has_layouts = False  # which may make a section of anything in the front matter
    # When, and a pattern for the start of a line that brings in more of the page.
    makes_anchors: Sequence[Sequence[str]] = (
        ("", r"""^[ \t]*(?:<!--\s*@include|!!! ?include\(|import .* from ["'].*\.mdx?["'])"""),
        ("", r"^#.*\{[{%]|^[ \t]*\{\{(?![<%])|^[ \t]*\{%-? *(?:include|for)"),
    )

    def __init__(self, name: str, table: Mapping[str, Any]) -> None:
        self.name = name
        self.__dict__.update({key.replace("-", "_"): value for key, value in table.items()})


_UNKNOWN = {
    "changes-slugs": [""],
    "keeps-slug": True,
    "indexes": ["index", "_index", "readme", "page"],
    "unserved": r"\([^/]*\)/",
    "parts": r"(?:^|/)(?:_(?!index)[^/]*$|_?(?:partials|snippets|includes|reusables?)/)",
    "id-starts": "{[",
    "has-layouts": True,
    "address-keys": ["permalink", "url"],
    "name-keys": ["slug", "id"],
    "alias-keys": ["aliases", "redirect_from"],
}


@cache
def generators() -> list[Generator]:
    """GitHub is the first, and the last is a generator of which nothing is known."""
    tables = read_bundled(os.path.dirname(__file__), "generators.toml")
    unknown = [Generator(UNKNOWN, _UNKNOWN | table) for table in (*tables.pop(UNKNOWN), _UNKNOWN)]
    return [*(Generator(name, table) for name, table in tables.items()), *unknown]
