"""Sites whose rules we know only in part."""

import pytest

from tests.detectors.doc_refs.test_doc_refs import DOCUSAURUS, MKDOCS, found, scan_of

BOOK, UNKNOWN = {"book.toml": ""}, {"src/retype.yml": ""}


def book(link, pages=6, site=BOOK):
    texts = (" ".join(link.format(f"{page}-{n}") for n in range(3)) for page in range(pages))
    return site | {f"src/p{page}.md": text for page, text in enumerate(texts)}


@pytest.mark.parametrize(
    ("link", "site"), [("[a](/x{}.md)", BOOK), ("[a](/x{})", BOOK), ("[a](p0.md#x{})", UNKNOWN)]
)
def test_a_style_of_link_that_mostly_fails_is_counted_and_said(link, site):
    scan = scan_of(book(link, site=site))
    assert (scan.findings(), sum(scan.left_out.values())) == ([], 19)  # with its settings
    assert "in src/ fail by the rules that we know" in scan.notes[0]
    assert len(found(book(link, pages=3, site=site))) == 9


@pytest.mark.parametrize(
    ("settings", "count"), [("", 18), ("[preprocessor.more]\ncommand = 'x'", 0)]
)
def test_only_a_plug_in_can_mend_relative_links_on_a_site_that_we_know(settings, count):
    assert len(found(book("[a](x{}.md)") | {"book.toml": settings})) == count


def test_anchors_are_not_doubted_on_a_site_that_we_know():
    assert len(found(book("[a](p0.md#x{})"))) == 18


def test_such_a_site_is_still_told_of_other_styles_and_of_deletions():
    files = book("[a](/x{}.md)") | {"src/a.md": "[a](/b.md)\n![a](c.png)", "src/b.md": ""}
    assert [each.line for each in found(files, deleted=["src/b.md"], named=["src/a.md"])] == [1, 2]


def test_a_document_that_git_crypt_has_locked():
    scan = scan_of({"a.md": "\0GITCRYPT\0[a](x)", "b.md": "[a](a.md#tea)"})
    assert (scan.findings(), scan.unreadable, scan.left_out["encrypted files"]) == ([], {}, 1)


@pytest.mark.parametrize(
    ("site", "include"),
    [(MKDOCS, "--8<-- 'docs/_b.md'"), (DOCUSAURUS, "import More from './_b.md'\n\n<More />")],
)
@pytest.mark.parametrize(("part", "lines"), [("## Warm pots", [2]), ("{{ more }}", [])])
def test_an_include_adds_only_the_anchors_that_its_text_could_make(site, include, part, lines):
    page = f"[a](#warm-pots)\n[a](#cups)\n\n{include}"
    findings = found(site | {"docs/a.md": page, "docs/_b.md": part})
    assert [finding.line for finding in findings] == lines


def test_docusaurus_serves_pages_below_only_the_folders_that_it_names():
    links = "[a](/tea/docs/b) [a](/docs/1.x/b)\n[a](/docs/pots/b)"
    files = {"docusaurus.config.js": "baseUrl: '/tea/'", "docs/a.md": links, "docs/b.md": ""}
    assert [finding.line for finding in found(files | {"docs/pots/c.md": ""})] == [2]


@pytest.mark.parametrize(
    ("others", "count"),
    [
        ({}, 1),
        ({"docs/.vitepress/config.ts": "link: '/guide/cli/'"}, 0),
        ({f"docs/guide/p{n}.md": "[a](/guide/cli/#run)" for n in range(4)}, 0),
    ],
)
def test_an_address_that_the_menu_or_many_pages_use_is_taken_to_be_generated(others, count):
    files = {"docs/.vitepress/config.ts": "", "docs/guide/a.md": "[a](/guide/cli)"} | others
    assert len(found(files)) == count
    gone = ["docs/guide/cli.md"]
    assert len(found(files, deleted=gone, named=["docs/guide/a.md"])) >= 1


@pytest.mark.parametrize(
    ("rest", "count"), [("", 0), (" [bug]: b", 0), ("\n\n[1.0]: https://x.test", 1)]
)
def test_brackets_in_a_changelog_are_labels_only_if_it_defines_some(rest, count):
    assert len(found({"CHANGELOG.md": f"- [api][cli] fix{rest}"})) == count


@pytest.mark.parametrize(("path", "count"), [("CHANGELOG.md", 0), ("a.md", 1)])
def test_tags_in_a_changelog_that_links_its_versions(path, count):
    assert len(found({path: "- [POT-1][CLI] fix\n\n[1.0]: https://x.test"})) == count


def test_a_relative_link_from_a_translation_stays_in_it():
    files = {"_config.yml": "permalink: pretty", "b.md": "# Tea", "fr/b.md": "# Thé"}
    files |= dict.fromkeys(["c.md", "d.md"], "[b](b)")  # so links may also start from the file
    assert len(found(files | {"fr/a.md": "[a](../b/#tea) [a](../b/#thé)"})) == 1


@pytest.mark.parametrize(("ignored", "count"), [("content/en/b.md", 0), ("*.html", 1)])
def test_a_page_that_a_build_writes_in_the_first_language(ignored, count):
    files = {"hugo.toml": "baseURL = '/'", ".gitignore": ignored, "content/en/a.md": "[b](/b/)"}
    assert len(found(files)) == count


def test_a_link_to_another_version_is_not_held_against_this_one():
    links = "[b](/docs/v6/b#tea)\n[b](/docs/b#tea)"
    findings = found(DOCUSAURUS | {"docs/a.md": links, "docs/b.md": ""})
    assert [finding.line for finding in findings] == [2]


def test_middleman_is_a_site_whose_rules_we_do_not_know():
    files = {"source/a/a.html.md": "[b](../b/pots)", "source/b/pots.html.md": ""}
    assert found(files | {"config.rb": "activate :directory_indexes"}) == []


def test_a_style_is_sampled_until_it_has_been_seen_enough():
    quiet = {f"src/q{page}.md": "" for page in range(80)}
    assert found(book("[a](/x{})") | quiet) == []


def exact_site(links="[a](../pots/p{}.html)", config=""):
    """Of a generator that we do not know. Twenty pages each link to one in another folder."""
    pages = {f"docs/cups/c{n}.md": links.format(n) for n in range(20)}
    return {"docs/_toctree.yml": config} | pages | {f"docs/pots/p{n}.md": "" for n in range(20)}


def test_where_links_are_exact_a_page_in_another_folder_will_not_do():
    (finding,) = found(exact_site() | {"docs/cups/a.md": "[a](p1.html)"})
    assert finding.message.endswith("did you mean docs/pots/p1.md?")


@pytest.mark.parametrize(
    "files",
    [
        exact_site("[a](p{}.html)"),
        exact_site("[a](c{}.html)"),
        exact_site(config="redirects:\n- /cups/p1"),
        exact_site() | {"docs/pots/p1.md": "---\npermalink: /cups/p1\n---\n"},
        exact_site() | {"Makefile": "cp x docs/cups/p1.md"},
        exact_site() | {"docs/cups/a.md": "[a](../fr/pots/p1.html)"},
        exact_site("[a](/pots/p{})") | {"docs/cups/a.md": "[a](/shop/p1)"},
    ],
)
def test_a_page_in_another_folder_will_do_if_anything_could_lead_there(files):
    assert found({"docs/cups/a.md": "[a](p1.html)"} | files) == []


def test_a_move_is_told_to_untouched_pages_that_it_breaks_and_no_others():
    files = exact_site() | {"docs/cups/a.md": "[a](p1.html) [b](b.html)"}
    findings = found(files, deleted=["docs/cups/b.md"], staged={"docs/pots/b.md": ""})
    assert [finding.subject for finding in findings] == ["b.html"]


@pytest.mark.parametrize(("heading", "count"), [("", 0), ("# x0", 3)])
def test_anchors_of_a_page_that_never_hold_show_a_rule_that_we_lack(heading, count):
    pages = {f"src/p{n}.md": f"[a](shop.md#x{n})" for n in range(4)}
    assert len(found(UNKNOWN | {"src/shop.md": heading} | pages)) == count


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("cp x.md docs/news.md", 1),
        ("make-api --out docs/api", 1),
        ("cp x.md docs/newsletter.md", 2),
        ("curl https://x.test/docs/news.md", 2),
    ],
)
def test_what_a_script_names_may_be_made_for_a_site_but_not_for_github(script, count):
    files = {"docs/a.md": "[a](news.md) [a](api/b.md)", "scripts/site.sh": script}
    assert (len(found(MKDOCS | files)), len(found(files))) == (count, 2)


def test_a_script_does_not_excuse_a_deletion():
    files = MKDOCS | {"docs/a.md": "[a](b.md)", "Makefile": "lint docs/b.md"}
    assert len(found(files, deleted=["docs/b.md"], named=["docs/a.md"])) == 1


@pytest.mark.parametrize(
    "table",
    [
        {"_redirects": "/a/old /a/gone 301"},
        {"docs/config/redirects.json": '[{"source": "/a/old", "destination": "/a/gone"}]'},
        {"docs/redirects.ts": "redirects: {\n  '/a/old': '/a/gone',\n}"},
        {"docs/redirects.ts": "redirects: [\n  [\n  '/a/old',\n  '/a/gone',\n  ],\n]"},
        {"docs/redirects.ts": "redirects: [{\n  from: ['/a/x', '/a/old'],\n}]"},
    ],
)
def test_a_redirect_serves_its_source_and_not_its_destination(table):
    files = {"docs/.vitepress/config.ts": "", "docs/a/b.md": "[a](/a/old) [a](/a/gone)"}
    assert [finding.subject for finding in found(files | table)] == ["/a/gone"]


def test_a_post_is_told_of_a_deleted_page_of_the_manual():
    files = DOCUSAURUS | {"blog/2020-01-02-a.md": "[a](/docs/pots/b) [a](/blog/2020/01/02/a)"}
    findings = found(files, deleted=["docs/pots/b.md"], named=["blog/2020-01-02-a.md"])
    assert [finding.subject for finding in findings] == ["/docs/pots/b"]


@pytest.mark.parametrize("text", ["[the pot][pot] [a][pot]", "[a][pot] [b][pot]\n\n[cup]: a.md"])
def test_a_label_that_several_links_share_is_still_undefined(text):
    assert len(found({"a.md": text})) == 2


@pytest.mark.parametrize(("page", "count"), [("other.md", 0), ("shop/x0.md", 3)])
def test_links_into_a_section_that_never_hold_show_a_rule_that_we_lack(page, count):
    pages = {f"src/p{n}.md": f"[a](/shop/x{n}.html)" for n in range(4)}
    assert len(found({"book.toml": "", f"src/{page}": ""} | pages)) == count


def test_an_anchor_is_no_surer_than_the_way_to_its_page():
    files = book("[a](/x{})") | {"src/a.md": "[a](/p0#tea)\n[a](p0.md#tea)"}
    assert [finding.line for finding in found(files)] == [2]


@pytest.mark.parametrize(
    ("config", "dead"),
    [
        ("baseUrl: '/', x: {docs: {}}", ["/b", "/tea/docs/b"]),
        ("baseUrl: '/', x: {docs: {routeBasePath: '/'}}", ["/docs/b", "/tea/docs/b"]),
        ("baseUrl: '/tea/', x: {docs: {a: {}}, blog: {routeBasePath: '/'}}", ["/b"]),
        ("baseUrl: base, x: {docs: {}}", ["/b"]),
        ("baseUrl: '/', x: {docs: {routeBasePath: route}}", []),
        ("baseUrl: '/', x: {docs: {...more}}", []),
        ("baseUrl: '/', x: {docs: {}}, createRedirects", []),
    ],
)
def test_docusaurus_serves_a_folder_at_the_route_that_its_settings_spell_out(config, dead):
    files = {"docs/a.md": "[a](/b) [a](/docs/b) [a](/tea/docs/b)", "docs/b.md": ""}
    files["docusaurus.config.js"] = f"title: 'tea', {config}"
    assert [finding.subject for finding in found(files)] == dead


@pytest.mark.parametrize(
    ("others", "count"),
    [
        ({}, 1),
        ({"sidebars.js": "link: {type: 'generated-index', slug: '/pots'}"}, 0),
        ({"plugins/shop.js": "addRoute({path: '/pots'})"}, 0),
        ({"versioned_docs/version-1/pots.md": ""}, 0),
    ],
)
def test_docusaurus_has_no_address_that_nothing_names(others, count):
    assert len(found(DOCUSAURUS | {"docs/a.md": "[a](/docs/pots)"} | others)) == count


@pytest.mark.parametrize("link", ["../docs/b.md", "/docs/b.md"])
def test_a_post_cannot_name_the_source_of_a_guide(link):
    (finding,) = found(DOCUSAURUS | {"blog/a.md": f"[a]({link})", "docs/b.md": ""})
    assert finding.message == f"{link} is not the address of any page of this site"


@pytest.mark.parametrize(
    ("link", "count"),
    [
        ("b.html", 1),
        ("x.html", 1),
        ("/b", 1),
        ("{{base}}/cups/b.html", 1),
        ("{{base}}/pots/b.html#x", 1),
        ("{{base}}/pots/b.html", 0),
        ("{{api}}/cups/b.html", 0),
    ],
)
def test_where_pages_are_served_by_their_paths(link, count):
    files = {"docs/.vuepress/config.js": "", "docs/cups/a.md": f"[a]({link})", "docs/pots/b.md": ""}
    assert len(found(files)) == count


@pytest.mark.parametrize(("pages", "count"), [(9, 10), (10, 1)])
def test_many_links_that_one_other_reading_would_mend_show_a_rule_that_we_lack(pages, count):
    files = {f"content/a/p{n}.md": f"[a](/a/p{n}/)" for n in range(20)}
    files |= {f"content/a/Q{n}.md": f"[a](/a/Q{n}/)" for n in range(pages)}
    assert len(found({"hugo.toml": "theme = 'a'", "content/b.md": "[a](/a/x/)"} | files)) == count
    assert len(found({"hugo.toml": ""} | files)) == pages  # nothing could add a rule


def test_where_absolute_links_are_exact_a_relative_one_does_not_start_from_the_root():
    assert len(found(exact_site("[a](/pots/p{})") | {"docs/cups/a.md": "[a](pots/p1)"})) == 1


@pytest.mark.parametrize(
    ("plugin", "count"),
    [("rehypeMermaid", 1), ("rehypeExternalLinks", 1), ("rehypeBasePath", 0), ("mine", 0)],
)
def test_only_a_plug_in_that_may_touch_links_can_add_the_base(plugin, count):
    files = {"astro.config.mjs": f"starlight, base: '/tea', rehypePlugins: [{plugin}]"}
    assert len(found(files | {"src/content/docs/a.md": "[a](/a/)"})) == count


@pytest.mark.parametrize(
    ("site", "good", "bad", "hint"),
    [
        ({"mkdocs.yml": "site_url: https://x.test/tea/"}, "/tea/a/", "/a/", "served below /tea/"),
        ({"mkdocs.yml": "provider: mike"}, "a.md", "/a/", "this site"),
        ({"docs/.vitepress/config.ts": "base: '/tea/'"}, "/a", "/tea/a", "itself adds /tea/"),
    ],
)
def test_a_base_that_is_left_out_or_comes_twice(site, good, bad, hint):
    (finding,) = found(site | {"docs/a.md": f"[a]({good}) [a]({bad})"})
    assert (finding.subject, finding.message[-len(hint) :]) == (bad, hint)


@pytest.mark.parametrize(
    ("settings", "lines"),
    [
        ("", [2]),
        ("trailingSlash: false,", [2]),
        ("trailingSlash: true,", [1]),
        ("trailingSlash: isDeployed,", []),
    ],
)
def test_the_closing_slash_decides_where_a_relative_address_starts(settings, lines):
    files = {"docs/tea/a.md": "[a](b)\n[a](../b)", "docs/tea/b.md": ""}
    findings = found(files | {"docusaurus.config.js": settings})
    assert [finding.line for finding in findings] == lines


@pytest.mark.parametrize(("own", "count"), [("/tea/:path/", 3), ("/tea/:path", 0)])
def test_neighbours_do_not_excuse_a_link_where_its_permalink_is_a_folder(own, count):
    config = f"collections:\n  tea:\n    permalink: {own}\n  pots:\n    permalink: /:path"
    pages = {f"_tea/{name}.md": "[a](./d)" for name in "abc"}
    assert len(found(pages | {"_tea/d.md": "", "_config.yml": config})) == count


@pytest.mark.parametrize(
    ("settings", "name", "count"),
    [("", "a", 1), ("", "SUMMARY", 0), ("[output.html.redirect]\n'/README.html' = '.'", "a", 0)],
)
def test_mdbook_does_not_rename_a_link_to_a_readme(settings, name, count):
    files = {"book.toml": settings, "src/README.md": "", f"src/{name}.md": "[a](README.md)"}
    assert ["link to index.md" in each.message for each in found(files)] == [True] * count


def test_a_comment_may_include_a_document_from_the_root():
    files = {
        "site/mkdocs.yml": "plugins: [macros]",
        "site/docs/a.md": "<!-- include: lib/pots.md -->\n\n[a](#warm-pots)\n[a](#cups)",
        "site/docs/b.md": "",
        "lib/pots.md": "## Warm pots\n[a](b.md)",
    }
    assert [(each.path, each.line) for each in found(files)] == [("site/docs/a.md", 4)]


@pytest.mark.parametrize(("settings", "count"), [("", 1), ("plugins: [redirect()]", 0)])
def test_a_redirect_may_supply_the_language(settings, count):
    files = {"src/.vuepress/config.js": settings, "src/en/tea/b.md": ""}
    files["src/en/a.md"] = "[a](/tea/b.html) ![a](~@assets/p.png)"
    assert len(found(files)) == count


def test_a_page_that_moves_on_an_unknown_site_breaks_the_links_to_its_old_folder():
    files = {"docs/_toctree.yml": "", "docs/pots/a.md": "[a](./b)", "docs/cups/b.md": ""}
    assert found(files) == []
    moved = found(files | {"docs/pots/b.md": ""}, deleted=["docs/pots/b.md"])
    assert [each.path for each in moved] == ["docs/pots/a.md"]


def test_the_path_of_a_version_is_no_folder_of_sources():
    files = {"web/docs/a.md": "[a](./tea/b)", "web/docs/tea/b.md": ""}
    assert found(files | {"web/docusaurus.config.js": "versions: {current: {path: '/'}}"}) == []


@pytest.mark.parametrize(("url", "count"), [("https://tea.test", 1), ("https://tea.test/docs", 0)])
def test_mkdocs_does_not_serve_its_folder_of_sources(url, count):
    files = {"mkdocs.yml": f"site_url: {url}", "docs/a.md": "[a](/docs/b/)", "docs/b.md": ""}
    assert len(found(files)) == count


def test_astro_serves_its_pages_by_their_paths():
    files = {"astro.config.mjs": "", "src/pages/tea/b.md": "", "src/pages/tea/pots/c.md": ""}
    files["src/pages/tea/a.md"] = "[a](../b) [a](/tea/b/)\n[a](/tea/c)"
    assert [finding.line for finding in found(files)] == [2]


@pytest.mark.parametrize(("other", "count"), [("index", 0), ("b", 1)])
def test_a_readme_beside_an_index_is_read_on_github(other, count):
    files = {"docs/README.md": "# In / out\n[a](#in--out)", f"docs/{other}.md": ""}
    assert len(found(MKDOCS | files)) == count


def test_links_to_built_pages_cast_no_doubt_on_the_others():
    files = book("[a](api/x{}.md)") | {".gitignore": "api/", "src/a.md": "[a](gone.md)"}
    assert [finding.path for finding in found(files)] == ["src/a.md"]


def test_a_question_mark_is_part_of_a_fragment():
    assert len(found({"a.md": "# Why?\n[a](#why?)"})) == 1


def test_mkdocs_links_to_a_file_with_no_suffix_but_to_no_source_from_the_root():
    files = {"docs/tea/a.md": "[a](pot/Dockerfile)\n[a](/tea/b.md)", "docs/tea/pot/Dockerfile": ""}
    assert [finding.line for finding in found(MKDOCS | files)] == [2]


def test_a_part_is_held_to_the_spelling_of_its_own_headings():
    page = "import More from './_b.md'\n\n<More />\n\n## Cups"
    files = {"docs/a.md": page, "docs/_b.md": "[a](#cups) [a](#pots)\n[a](#Pots)\n\n## Pots"}
    assert [finding.line for finding in found(DOCUSAURUS | files)] == [2]


@pytest.mark.parametrize("setting", ["base: base", "base,", "site: `${base}`, base"])
def test_a_setting_may_be_a_constant(setting):
    config = f"const base = '/kiln';\nexport default {{{setting}}}; starlight()"
    files = {"astro.config.mjs": config, "src/content/docs/a.md": "[a](/kiln/a/)\n[a](/a/)"}
    assert [each.line for each in found(files)] == [2]


def test_a_page_at_the_top_of_docusaurus_names_the_route_of_a_guide():
    links = "[a](docs) [a](docs/b)\n[a](docs/b#x)"
    files = {"src/pages/a.md": links, "docs/b.md": "[a](docs/b)", "docs/index.md": ""}
    places = [(each.path, each.line) for each in found(DOCUSAURUS | files)]
    assert places == [("docs/b.md", 1), ("src/pages/a.md", 2)]


@pytest.mark.parametrize(
    ("setting", "is_built"),
    [
        ("", True),
        ("exclude_docs: |\n  # for now\n  /tea/\n\n  pots/  # mine\nnav: []", False),
        ("draft_docs: 'pots/*.md'", False),
        ("exclude_docs: |\n  pots/*\n  !pots/a.md", True),
    ],
)
def test_a_source_that_mkdocs_excludes_is_read_on_github(setting, is_built):
    files = {"mkdocs.yml": setting, "docs/pots/a.md": "# In / out\n[a](#in--out)\n[a](#in-out)"}
    assert [each.line for each in found(files)] == [2 if is_built else 3]


@pytest.mark.parametrize(("line", "count"), [("{{#api pots}}", 0), ("`{{#api pots}}`", 1)])
def test_a_books_directive_may_add_anchors_where_no_book_is_seen(line, count):
    assert len(found({"a.md": f"{line}\n\n[a](#pots)"})) == count


@pytest.mark.parametrize(("base", "count"), [("'/kiln'", 12), ("process.env.BASE", 0)])
def test_links_that_lack_starlights_base_fail_however_many_do(base, count):
    files = {f"src/content/docs/p{n}.md": f"[a](/p{n}/)" for n in range(12)}
    assert len(found(files | {"astro.config.mjs": f"{{base: {base}, starlight}}"})) == count


@pytest.mark.parametrize(("folder", "lines"), [("book/api", [2]), ("src/api", [1, 2])])
def test_a_script_may_copy_built_pages_into_the_site(folder, lines):
    files = {"book.toml": "", "docs.just": f"all:\n    cp -r target/doc/* {folder}\n"}
    files |= {"src/api/k/README.md": "", "src/a.md": "[a](api/k/b.html)\n[a](api/k/b.md)"}
    assert [each.line for each in found(files)] == lines


def test_links_to_a_disk_are_no_custom():
    findings = found({f"p{n}.md": f"[a](/C:/tea/p{n}.md)" for n in range(12)})
    assert ["on one person's disk; link to p" in each.message for each in findings] == [True] * 12


def test_a_ref_may_name_a_page_of_a_content_adapter():
    links = '[a]({{< ref "/api/pots" >}})\n[a]({{< ref "/cups/b" >}})'
    files = {"hugo.toml": "", "content/api/_content.gotmpl": "", "content/guide/a.md": links}
    assert [each.message.split()[0] for each in found(files)] == ["content/cups/b.md"]


@pytest.mark.parametrize(
    ("config", "settings", "count"),
    [
        ("_config.yml", "defaults:\n- scope: {path: pots}\n  values: {layout: a}", 1),
        ("_config.yml", "defaults:\n- scope: {path: pots}\n  values: {permalink: /:name}", 0),
        (".vitepress/config.js", "{rewrites: {'c/d.md': 'd.md'}, sidebar: ['/pots/']}", 1),
        (".vitepress/config.js", "{rewrites: {'pots/b.md': 'b.md'}}", 0),
        (".vitepress/config.js", "{rewrites: {...flatten('pots')}}", 0),
    ],
)
def test_only_a_table_that_sets_addresses_moves_pages(config, settings, count):
    assert len(found({config: settings, "a.md": "[a](/b)", "pots/b.md": ""})) == count


@pytest.mark.parametrize("end", ["-->", " -->", "#tea-->", "{2,}-->"])
def test_a_part_is_read_in_the_page_whose_comment_includes_it(end):
    files = {".vitepress/config.js": "", "a.md": f"# Tea\n<!--@include: ./b.md{end}"}
    assert found(files | {"b.md": "[a](#tea)"}) == []


def test_no_rule_of_a_site_takes_a_link_to_a_page_that_it_lacks():
    pages = {f"src/deep/x{page}-{n}.md": "" for page in range(6) for n in range(3)}
    (finding,) = found(book("[a](/x{})") | pages | {"src/a.md": "[a](/x0-0) [a](/kiln)"})
    assert finding.subject == "/kiln"


HUGO = {"hugo.toml": "theme: tea", "content/guide/b.md": ""}
NEXTRA = {"next.config.js": "contentDirBasePath: '/docs'", "content/_meta.ts": ""}


@pytest.mark.parametrize(
    ("files", "path", "sound", "dead"),
    [
        (HUGO, "assets/a.md", "[a](../../b/) [a](#tea) ![a](../p.png)", "[a](c.md)"),
        ({"docs/.vitepress/config.ts": ""}, "docs/a.md", "# A &rarr; B\n[a](#a-rarr-b)", "[a](#a)"),
        (MKDOCS | {"docs/guide/b.md": ""}, "docs/a.md", "[a](/blog/) [a](/x/c/)", "[a](/guide/c/)"),
        (
            {"astro.config.mjs": "starlight plugins: [x({base: 'es/rest'})]"}
            | {"src/content/docs/es/sdk/pay.md": ""},
            "src/content/docs/a.md",
            "[a](/es/rest/v1/pay)",
            "[a](/es/sdk/buy)",
        ),
        ({}, "a.md", "<example>\n```xml\n\n[a](b.md)\n\n</b>\n```\n</example>", "[a](c.md)"),
        ({}, "a.md", "```md\n```sh\nls\n```\n[a](b.md)\n```\n\n```\nls\n```", "[a](c.md)"),
        (
            {"source.config.ts": "", "content/docs/(all)/guide/b.mdx": ""},
            "content/docs/a.mdx",
            "[a](/guide/b) [a](/docs/guide/b)",
            "[a](#c)",
        ),
        ({"docs/conf.py": "", ".gitignore": "docs/b.md"}, "docs/a.rst", ":doc:`b`", ":doc:`c`"),
        (
            {"hugo.toml": "theme = 'tea'\n[permalinks]\nblog = '/:section/:slug/'"}
            | {"content/blog/b.md": "---\ntitle: 'Tea, and Pots'\n---\n"},
            "content/a.md",
            "[a](/blog/tea-and-pots/)",
            "[a](/blog/tea/)",
        ),
        (
            HUGO | {".gitignore": "content/guide/API/"},
            "content/a.md",
            "[a](/guide/api/b)",
            "[a](/guide/cli/b)",
        ),
        (
            {"hugo.toml": 'theme = "docs"', "content/en/docs/b.md": ""},
            "content/en/a.md",
            "[a](/docs/b)",
            "[a](/docs/c)",
        ),
        (
            {"mkdocs.yml": "plugins: [gen-files, mkdocstrings]"},
            "a.md",
            "[a][tea.Pot]",
            "[a][a pot]",
        ),
        (
            {"docs/.vitepress/config.ts": "  srcExclude: [\n    '**/notes/**',\n  ],"},
            "docs/notes/a.md",
            "# A & B\n[a](#a--b)",
            "[a](#a-b)",
        ),
        ({"b.md": ""}, ".kiro/steering/a.md", "[a](b.md)", "[a](c.md)"),
        (HUGO, "content/a.md", "[a](/guide/b)", "[a](/usage/c)"),
        ({"docs.json": "navigation"}, "snippets/a.mdx", "[a](#tea)", "[a](/snippets/c)"),
        ({"docs/docset.yml": ""}, "docs/a.md", "# A [b]\n$$$c$$$ [a](#b) [a](#c)", "[a](#d)"),
        (NEXTRA | {"content/b.mdx": ""}, "content/a.mdx", "[a](b.md)", "[a](c.md)"),
        (DOCUSAURUS | {"static/img/p.png": ""}, "docs/a.md", "", "![a](/img/new/p.png)"),
        (
            DOCUSAURUS,
            "docs/a.md",
            r'<p dangerouslySetInnerHTML={{__html: "<b><a href=\"#b\">"}} />',
            "[a](#c)",
        ),
        (
            {
                "docs/conf.py": "nb_custom_formats = {'.Rmd': 'myst'}",
                "docs/b.Rmd": "",
                "docs/c.R": "",
            },
            "docs/a.rst",
            ":doc:`b`",
            ":doc:`c`",
        ),
    ],
)
def test_what_a_site_serves_and_what_it_does_not(files, path, sound, dead):
    findings = found(files | {path: f"{dead}\n\n{sound}\n"})
    assert [finding.line for finding in findings] == [1]


def test_a_generated_section_below_one_that_is_written():
    files = book("[a](/guide/api/x{})") | {"src/guide/b.md": "[a](/guide/c)"}
    files |= {f"src/guide/g{n}.md": f"[a](/guide/g{n})" for n in range(30)}
    assert [finding.subject for finding in found(files)] == ["/guide/c"]


def test_a_section_that_few_pages_of_a_large_site_link_to():
    others = {f"src/g{n}.md": f"[a](/g{n})" for n in range(1000)}
    assert found(book("[a](/api/x{})") | others) == []


def test_a_menu_in_markdown_may_name_a_page_that_the_build_makes():
    files = {"mkdocs.yml": "plugins:\n- gen-files\n- literate-nav:\n    nav_file: NAV.md"}
    files |= dict.fromkeys(["docs/NAV.md", "docs/a.md"], "[a](b.md)")
    assert [finding.path for finding in found(files)] == ["docs/a.md"]


@pytest.mark.parametrize(
    ("name", "count"), [("b/index.html", 0), ("b/_index.md", 0), ("c/index", 1)]
)
def test_hugo_takes_an_index_for_the_page_of_that_name(name, count):
    files = {"hugo.toml": "", "content/a.md": f'[a]({{{{< ref "/{name}" >}}}})', "content/b.md": ""}
    assert len(found(files)) == count


@pytest.mark.parametrize(("base", "count"), [("", 0), ("base: '/tea'", 1)])
def test_a_browser_goes_no_higher_than_the_host(base, count):
    files = {"astro.config.mjs": f"starlight({{{base}}})", "public/a.svg": ""}
    assert len(found(files | {"src/content/docs/a.md": '<img src="../../../a.svg">'})) == count


@pytest.mark.parametrize(("settings", "count"), [("extras: []", 0), ("deps: []", 1)])
def test_exdoc_has_slugs_of_its_own(settings, count):
    assert len(found({"mix.exs": settings, "docs/a.md": "# 3.1 Pots\n[a](#3-1-pots)"})) == count


def test_a_menu_does_not_excuse_a_link_that_names_the_sites_folder():
    files = {"docs/.vitepress/config.ts": "link: '/guide/b.html'", "docs/guide/b.md": ""}
    assert len(found(files | {"docs/a.md": "[a](/docs/guide/b.md)"})) == 1


def test_a_name_that_is_a_pages_in_another_case_is_no_object():
    files = {"docs/conf.py": "myst autodoc", "docs/pots.md": "", "docs/a.md": "[a](Pots) [b](Cups)"}
    assert [each.subject for each in found(files)] == ["Pots"]


@pytest.mark.parametrize(("menu", "count"), [("", 0), ("- [b](./in/b.md)", 1)])
def test_an_included_chapter_is_also_read_where_it_stands(menu, count):
    files = {"book.toml": "", "src/SUMMARY.md": menu, "src/a.md": "{{#include in/b.md}}"}
    assert len(found(files | {"src/in/b.md": "[a](a.md)"})) == count


def test_a_book_has_no_component_that_could_make_an_anchor():
    page = '<abbr title="Pots">P</abbr>\n\n<T>\n\n[a](#pots)'
    assert len(found({"book.toml": "", "src/a.md": page})) == 1


STARLIGHT = {"astro.config.mjs": "starlight({plugins: [], sidebar: ['user', 'g/a']})"}
DOCS = "src/content/docs"


@pytest.mark.parametrize(
    ("link", "count"),
    [
        ("[a](/user/pots)", 1),  # a first folder too few
        ("[a](/docs/cups)", 1),  # or too many
        ("[a](./b/)", 1),  # the menu names this very page, and no plug-in's folder
        ("![a](../../../assets/pott.png)", 1),
        ("![a](../../../built/pott.png)", 0),
        ("![a](/img/old/cup.png)", 1),
        ("![a](/tea/cup.png)", 0),  # a base may be given to the build
        ("![a](/img/mug.png)", 0),
        ("[a](/user/api)", 0),
        ("[a](x.org/tea) [a]((https://x.org)) [a]('/cups')", 3),
    ],
)
def test_slips_that_no_plug_in_would_explain(link, count):
    others = [f"{DOCS}/manual/user/pots.md", f"{DOCS}/cups.md", "src/assets/pot.png"]
    files = STARLIGHT | dict.fromkeys([*others, "public/cup.png"], "") | {f"{DOCS}/g/a.md": link}
    assert len(found(files)) == count


def test_a_web_address_is_told_that_it_lacks_its_scheme():
    (finding,) = found({"a.md": "[a](www.x.test/tea)"})
    assert finding.message == "www.x.test/tea is read as a path; put `https://` before it"


def test_a_link_that_starts_from_the_wrong_folder_names_no_generated_page():
    files = {"mkdocs.yml": "plugins: [gen-files]", "docs/img/pot.png": ""}
    findings = found(files | {"docs/g/a.md": "![a](img/pot.png)\n![a](img/cup.png)"})
    assert [finding.line for finding in findings] == [1]


def test_a_translation_of_mkdocs_shares_the_files_at_the_top():
    files = {"mkdocs.yml": "plugins:\n- i18n:\n  - locale: fr", "docs/img/a.png": ""}
    assert found(files | {"docs/fr/a.md": "![a](img/a.png)"}) == []


@pytest.mark.parametrize(("name", "count"), [("README.md", 2), ("NEWS.md", 2), ("notes.md", 0)])
def test_the_usual_documents_at_the_root_are_read_on_github(name, count):
    assert len(found(MKDOCS | {"docs/guide/a.md": "", name: "[a](/guide/a) [b](b.html)"})) == count


def test_a_site_that_serves_by_path_is_told_when_a_whole_folder_moves():
    files = {"docs.json": "navigation", "a.mdx": "[a](/pots/b)", "pots/b.mdx": ""}
    findings = found(files, deleted=["pots/b.mdx"], staged={"cups/b.mdx": ""})
    assert [finding.subject for finding in findings] == ["/pots/b"]


def test_the_folder_of_docusaurus_own_pages_is_not_a_plug_ins():
    files = {"docusaurus.config.js": "path: 'docs'", "docs/g/a.md": "[a](/docs/g/b)"}
    assert len(found(files)) == 1


@pytest.mark.parametrize("base", ["base,", "base: process.env.BASE,"])
def test_below_a_computed_base_a_page_must_still_be_there(base):
    files = {
        "astro.config.mjs": f"{{{base} starlight}}",
        f"{DOCS}/g/a.md": "[a](/tea/g/a)\n[a](/tea/g/b)",
    }
    assert [finding.line for finding in found(files)] == [2]


@pytest.mark.parametrize(("category", "count"), [("", 1), ('{"link": {"slug": "/pots"}}', 0)])
def test_a_folder_is_no_page_unless_its_settings_make_one(category, count):
    files = {
        "docs/g/a.md": "[a](../pots)",
        "docs/pots/b.md": "",
        "docs/pots/_category_.json": category,
    }
    assert len(found(DOCUSAURUS | files)) == count


@pytest.mark.parametrize(("name", "count"), [("pot", 0), ("cup", 1)])
def test_a_picture_that_is_there_from_the_folder_of_documents_shows_a_site(name, count):
    assert len(found({"docs/g/a.md": f"![a](/img/{name}.png)", "docs/img/pot.png": ""})) == count


@pytest.mark.parametrize(("name", "count"), [("b.md", 1), ("index.md", 0), ("index.html", 0)])
def test_mkdocs_serves_nothing_at_a_folder_with_no_index(name, count):
    assert len(found(MKDOCS | {"docs/index.md": "[a](pots/)", f"docs/pots/{name}": ""})) == count


def test_a_download_in_raw_html_is_checked_like_any_other_file():
    assert len(found(MKDOCS | {"docs/a.md": '<a href="../p.zip">a</a>'})) == 1


@pytest.mark.parametrize(("name", "count"), [("pots", 0), ("cups", 1)])
def test_an_absolute_link_to_a_source_that_is_nowhere(name, count):
    files = {"docs/.vuepress/config.js": "", "docs/en/pots.md": ""}
    assert len(found(files | {"docs/g/a.md": f"[a](/{name}.md)"})) == count


@pytest.mark.parametrize(("folder", "count"), [("g", 1), ("shop", 0)])
def test_a_link_that_leaves_the_repository_by_a_way_that_is_ours(folder, count):
    assert len(found({"a.md": f"[b](../{folder}/b.md)", "docs/g/b.md": ""})) == count


@pytest.mark.parametrize(("folder", "count"), [("g", 1), ("blog", 0)])
def test_a_folder_that_the_menu_lists_is_no_page(folder, count):
    config = "starlight({plugins: [blog], sidebar: ['g']}) from 'starlight-blog'"
    files = {f"{DOCS}/a.md": f"[a](/{folder}/)", f"{DOCS}/{folder}/b.md": ""}
    assert len(found({"astro.config.mjs": config} | files)) == count


def test_jupyter_books_settings_are_not_jekylls():
    files = {"d/_config.yml": "only_build_toc_files: true", "d/g/a.md": "[a](/b)", "d/b.rst": ""}
    assert found(files) == []


@pytest.mark.parametrize(
    ("route", "link", "count"),
    [
        ("/", "./pots/b", 0),
        ("/", "./pots/c", 1),
        ("/", "./pots/b#lid", 1),
        ("docs", "../pots/b#spout", 0),
        ("docs", "./pots/b", 1),
    ],
)
def test_a_relative_link_from_one_plug_in_of_docusaurus_to_another(route, link, count):
    config = f"docs: {{routeBasePath: '{route}'}}, [{{path: '../p', routeBasePath: '/pots'}}]"
    files = {"w/docusaurus.config.js": config, "w/docs/a.md": f"[a]({link})", "p/b.md": "# Spout"}
    assert len(found(files)) == count


@pytest.mark.parametrize(
    ("middleware", "link", "count"),
    [("based(await page.text())", "/a/", 0), ("await page.text()", "/b/", 1), ("log()", "/a/", 1)],
)
def test_middleware_may_add_the_base_but_no_page(middleware, link, count):
    files = {"astro.config.mjs": "starlight({base: '/x'})", "src/middleware/index.ts": middleware}
    assert len(found(files | {"src/content/docs/a.md": f"[a]({link})"})) == count


@pytest.mark.parametrize(("folder", "count"), [(".github", 0), ("guides", 1)])
def test_a_hidden_folder_is_no_part_of_a_site_at_the_top(folder, count):
    files = {"_config.yml": "", f"{folder}/a.md": "# A -- b\n[a](#A----b)"}
    assert len(found(files)) == count


@pytest.mark.parametrize(("name", "count"), [("b", 0), ("gone", 1)])
def test_a_browser_ignores_a_step_above_the_top_of_a_host(name, count):
    files = {"book.toml": "", "src/tea/b.md": "", "src/a.md": f"[a](../tea/{name}.html)"}
    assert len(found(files)) == count


def test_only_a_folder_that_is_called_empty_is_spared():
    text = "`bin/logs/` is empty.\n\nCode in `bin/pots/` returns an empty list.\n"
    assert [each.line for each in found({"AGENTS.md": text, "bin/a.py": ""})] == [3]


@pytest.mark.parametrize("target", [r"\tea\pots", "tea.gov.au/pots"])
def test_a_garbled_address_is_no_page_that_a_build_may_make(target):
    files = {"docs/conf.py": "myst autosummary", "docs/a.md": f"[a]({target}) [b](tea/pots)"}
    assert [each.subject for each in found(files)] == [target]


@pytest.mark.parametrize(("pages", "count"), [(7, 21), (8, 0)])
def test_dozens_of_dead_addresses_are_doubted_among_more_that_hold(pages, count):
    files = book("[a](/b/x{0}) [a](/b/y{0}) [a](/b/y{0}#tea)", pages)
    files |= {f"src/b/y{page}-{n}.md": "# Tea" for page in range(pages) for n in range(3)}
    assert len(found(files)) == count


@pytest.mark.parametrize(("name", "count"), [("old", 0), ("gone", 1)])
def test_mdbook_redirects_a_link_to_a_source_too(name, count):
    settings = '[output.html.redirect]\n"/g/old.html" = "a.html"\n'
    assert len(found({"book.toml": settings, "src/g/a.md": f"[a](./{name}.md)"})) == count


@pytest.mark.parametrize(("route", "count"), [("[...slug]", 1), ("pots/[...slug]", 0)])
def test_a_catch_all_at_the_top_of_starlight_excuses_nothing(route, count):
    files = {"astro.config.mjs": "starlight()", f"src/pages/{route}.astro": ""}
    assert len(found(files | {"src/content/docs/pots/a.md": "[a](/pots/b/)"})) == count
