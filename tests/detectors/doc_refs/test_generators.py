"""Each generator's rules, held against a tiny site that the generator itself builds.

A test skips unless its program is on PATH. Those from npm need their packages in the
`node_modules` that the program is in.
"""

import html
import posixpath
import re
import shutil
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from assay.detectors.doc_refs import slugs
from tests.support import findings_in

TITLES = ["Pre-fired clay", "In / out", "Thé & `jam`", "1. First", "a_b.c()", "Twice", "Twice"]
TITLES += ["What's *new*?", "Чай", "A -- b", "Kettle(r) c/o 1/4", "🚀 Go", "End !", "Own {#mine}"]
TITLES += ["\u26a0\ufe0f Hot", "Cold\u00a0tea"]
FRAGMENTS = {slug(title) for slug in slugs.BY_NAME.values() for title in TITLES}
FRAGMENTS |= {"prefired-clay", "twice-1", "twice_1", "own", "mine", "First", "kettle-co-14"}
FRAGMENTS = {fragment for fragment in FRAGMENTS if fragment and "#" not in fragment}
LINKS = ["/guide/b/", "/guide/b", "/guide/b.html", "/guide/", "/b/", "/guide/x/", "/guide/b/#x"]
LINKS += ["b", "b.html", "../b/", "b.md", "b.md#twice", "x.md", "x", "../", "/guide/old/"]
LINKS += ["/guide/named/", "/guide/other/", "/guide/my-pot/", "/p.png", "/x.png", "/kiln/guide/b/"]
LINKS += ["/docs/guide/b", "/x"]
# Docusaurus keeps its cache in `node_modules`, where one site would get the routes of another.
ENVIRONMENT = {"DOCUSAURUS_NO_PERSISTENT_CACHE": "true"}
ENVIRONMENT |= {"ASTRO_TELEMETRY_DISABLED": "1", "NEXT_TELEMETRY_DISABLED": "1"}


class Generator(NamedTuple):
    """We may pass what `excused` matches, though this build does not serve it."""

    command: str
    files: dict[str, str]
    pages: str
    built: str
    excused: str
    front_matter: str = ""
    base: str = "/"
    to_b: str = "b.md"
    more_links: tuple[str, ...] = ()
    needs: str = ""  # a file in `node_modules` that only the right version has


HUGO = {"layouts/single.html": "<p>{{ .Content }}", "layouts/list.html": "<p>", "static/p.png": ""}
ASTRO = """import starlight from '@astrojs/starlight';
export default {integrations: [starlight({title: 'Kiln', pagefind: false})]};"""
LOCALES = "locales: {root: {label: 'en', lang: 'en'}, fr: {label: 'fr'}}"
STARLIGHT = {
    "package.json": '{"type": "module", "dependencies": {"@astrojs/starlight": "*"}}',
    "public/p.png": "",
    "src/content.config.ts": """import {docsLoader} from '@astrojs/starlight/loaders';
import {docsSchema} from '@astrojs/starlight/schema';
import {defineCollection} from 'astro:content';
const docs = defineCollection({loader: docsLoader(), schema: docsSchema()});
export const collections = {docs};""",
}
NEXTRA = {
    "package.json": "{}",
    "public/p.png": "",
    "next.config.mjs": "import nextra from 'nextra'; export default nextra({})({output: 'export'})",
    "mdx-components.js": "export {useMDXComponents} from 'nextra/mdx-components'",
    "app/layout.js": "export default ({children}) => <html><body>{children}</body></html>",
    "app/[[...mdxPath]]/page.js": """
import {generateStaticParamsFor, importPage} from 'nextra/pages'
export const generateStaticParams = generateStaticParamsFor('mdxPath')
export default async function Page({params}) {
  const {default: Content} = await importPage((await params).mdxPath)
  return <Content />
}""",
}
NEXTRA_4 = "nextra/dist/client/pages.js"
NEXTRA_2 = """const nextra = require('nextra')
module.exports = nextra({theme: 'nextra-theme-docs', themeConfig: './theme.config.jsx'})({
  output: 'export', trailingSlash: true, images: {unoptimized: true},
})"""
NEXT_BASE = "basePath: '/kiln', trailingSlash: true, output"
DOCUSAURUS = """module.exports = {
  title: 'Kiln', url: 'https://kiln.test', baseUrl: '/', onBrokenLinks: 'ignore',
  presets: [['classic', {docs: {routeBasePath: '/'}, blog: false}]],
}"""
JEKYLL_DEFAULTS = """collections: {tea: {output: true, permalink: '/:collection/:path'}}
defaults: [{scope: {path: '', type: tea}, values: {permalink: '/guide/:name/'}}]"""
REWRITES = "export default {ignoreDeadLinks: true, rewrites: {'en/:rest*': ':rest*'}}"
EXTENSIONS = "markdown_extensions: [attr_list, smarty, pymdownx.smartsymbols]"
GENERATORS = {
    "Hugo": Generator(
        "hugo --quiet",
        HUGO | {"hugo.toml": "baseURL = 'https://kiln.test/'"},
        "content",
        "public",
        r"b\.html|#a----b",
        "slug: named\naliases: [/guide/old/]",
        to_b="/guide/b/",
    ),
    "Hugo below a path": Generator(
        "hugo --quiet",
        HUGO | {"hugo.toml": "baseURL = 'https://kiln.test/kiln/'"},
        "content",
        "public",
        r"b\.html|#a----b|^/(?:b/|docs/|x$|guide/(?:x|old|named)/|x\.png)",
        base="/kiln/",
        to_b="/kiln/guide/b/",
    ),
    "mdBook": Generator(
        "mdbook build",
        {"book.toml": "", "src/p.png": ""}
        | {
            "src/SUMMARY.md": "".join(
                f"- [a](guide/{n}.md)\n" for n in ("index", "a", "b", "other")
            )
        },
        "src",
        "book",
        r"#a----b|(?:b|other)/$",
    ),
    "Jekyll": Generator(
        "jekyll build --quiet --disable-disk-cache",
        {"_config.yml": "plugins: [jekyll-relative-links, jekyll-redirect-from]", "p.png": ""},
        "",
        "_site",
        r"#a----b|(?:b|other)/$",
        "permalink: /guide/named/\nredirect_from: /guide/old/",
    ),
    "Jekyll with a collection's pattern": Generator(
        "jekyll build --quiet --disable-disk-cache",
        {"_config.yml": "collections: {tea: {output: true, permalink: '/:path/'}}", "p.png": ""},
        "_tea",
        "_site",
        r"#a----b|b\.html|b\.md|/guide/$|\.\./$",
        "permalink: /guide/named/",
        to_b="/guide/b/",
    ),
    "Jekyll with a default pattern": Generator(
        "jekyll build --quiet --disable-disk-cache",
        {"_config.yml": JEKYLL_DEFAULTS, "p.png": ""},
        "_tea",
        "_site",
        r"#a----b|b\.html|b\.md|/guide/$|\.\./$",
        to_b="/guide/b/",
    ),
    "MkDocs": Generator(
        "mkdocs build --quiet",
        {"mkdocs.yml": "site_name: Kiln", "docs/p.png": ""},
        "docs",
        "site",
        "^/",
    ),
    "MkDocs with a base": Generator(
        "mkdocs build --quiet",
        {"mkdocs.yml": "site_name: Kiln\nsite_url: https://kiln.test/kiln/", "docs/p.png": ""},
        "docs",
        "site",
        r"^/(?!guide/(?:b/?|named/)?$)|named",
        base="/kiln/",
    ),
    "MkDocs with extensions": Generator(
        "mkdocs build --quiet",
        {"mkdocs.yml": f"site_name: Kiln\n{EXTENSIONS}", "docs/p.png": ""},
        "docs",
        "site",
        "^/",
    ),
    "VitePress": Generator(
        "vitepress build",
        {".vitepress/config.mjs": "export default {ignoreDeadLinks: true}", "public/p.png": ""},
        "",
        ".vitepress/dist",
        r"(?:b|other)/$",
    ),
    "VitePress with a base": Generator(
        "vitepress build",
        {".vitepress/config.mjs": "export default {ignoreDeadLinks: true, base: '/kiln/'}"}
        | {"public/p.png": ""},
        "",
        ".vitepress/dist",
        r"(?:b|other)/$",
        base="/kiln/",
    ),
    "VitePress with a folder served at the top": Generator(
        "vitepress build",
        {".vitepress/config.mjs": REWRITES, "public/p.png": ""},
        "en",
        ".vitepress/dist",
        r"(?:b|other)/$",
    ),
    "Docusaurus": Generator(
        "docusaurus build --no-minify",
        {"docusaurus.config.js": DOCUSAURUS, "static/p.png": "", "package.json": "{}"}
        | {"docs/pot/pot.md": "---\nid: lid\n---\nA pot.\n"},
        "docs",
        "build",
        r"b\.html",
        more_links=("/pot", "/pot/lid"),
    ),
    "Docusaurus with a base and a closing slash": Generator(
        "docusaurus build --no-minify",
        {"docusaurus.config.js": DOCUSAURUS.replace("'/',", "'/kiln/', trailingSlash: true,")}
        | {"static/p.png": "", "package.json": "{}"},
        "docs",
        "build",
        r"b\.html",
        "slug: named",
        base="/kiln/",
    ),
    "Nextra": Generator(
        "next build --webpack",
        NEXTRA,
        "content",
        "out",
        r"#a----b|#mine|(?:b|other|guide)/$",
        needs=NEXTRA_4,
    ),
    "Nextra with a base and a closing slash": Generator(
        "next build --webpack",
        NEXTRA | {"next.config.mjs": NEXTRA["next.config.mjs"].replace("output", NEXT_BASE)},
        "content",
        "out",
        r"#a----b|#mine|b\.html|^b\.md",
        base="/kiln/",
        to_b="/guide/b",
        needs=NEXTRA_4,
    ),
    "Nextra 2 with a closing slash": Generator(
        "next build",
        {"next.config.js": NEXTRA_2, "theme.config.jsx": "export default {}"}
        | {"package.json": "{}", "public/p.png": ""},
        "pages",
        "out",
        r"#a----b|b\.html",
        needs="nextra/loader.js",
    ),
    "Starlight with a base": Generator(
        "astro build",
        STARLIGHT | {"astro.config.mjs": ASTRO.replace("default {", "default {base: '/kiln', ")},
        "src/content/docs",
        "dist",
        r"b\.html|#a----b|#end|^/(?:b/|docs/|x$|guide/(?:x|old|named)/|x\.png)",
        base="/kiln/",
        to_b="/kiln/guide/b/",
    ),
    "Starlight with a language at the root": Generator(
        "astro build",
        STARLIGHT | {"astro.config.mjs": ASTRO.replace("title:", f"{LOCALES}, title:")},
        "src/content/docs",
        "dist",
        r"b\.html|#a----b|#end",
        to_b="/guide/b/",
        more_links=("/en/guide/b/", "/fr/guide/b/"),
    ),
    "Starlight": Generator(
        "astro build",
        STARLIGHT | {"astro.config.mjs": ASTRO},
        "src/content/docs",
        "dist",
        r"b\.html|#a----b|#end",
        "slug: guide/named",
        to_b="/guide/b/",
    ),
}


def site_of(generator, links):
    def page(body="", more=""):
        return f"---\ntitle: Page\n{more}\n---\n\n{body}"

    pages = {
        "index.md": page(),
        "guide/index.md" if "hugo.toml" not in generator.files else "guide/_index.md": page(),
        "guide/a.md": page("".join(f"[LINK]({link})\n\n" for link in links)),
        "guide/b.md": page("".join(f"## {title}\n\n" for title in TITLES)),
        "guide/other.md": page(more=generator.front_matter),
        "guide/My Pot.md": page(),
    }
    if "hugo.toml" in generator.files:
        del pages["index.md"]
    return generator.files | {posixpath.join(generator.pages, n): t for n, t in pages.items()}


def served(built, base, url):
    """The file that a static host gives for this address."""
    path = unquote(urlsplit(url).path)
    name = path.removeprefix(base)
    names = (
        [name, posixpath.join(name, "index.html"), f"{name}.html"] if path.startswith(base) else []
    )
    return next((built / name for name in names if (built / name).is_file()), None)


@pytest.mark.parametrize("name", GENERATORS)
def test_our_verdict_on_each_link_is_that_of_the_built_site(repo, name):
    generator = GENERATORS[name]
    program, *arguments = generator.command.split()
    if not (found := shutil.which(program)):
        pytest.skip(f"{program} is not installed")
    for folder in Path(found).resolve().parents:
        if folder.name == "node_modules":
            (repo.root / "node_modules").symlink_to(folder)
            break
    if generator.needs and not (repo.root / "node_modules" / generator.needs).exists():
        pytest.skip(f"{name} needs another version")
    links = [*LINKS, *generator.more_links]
    links += (f"{generator.to_b}#{fragment}" for fragment in sorted(FRAGMENTS))
    files = site_of(generator, links)
    done = repo.write(files).call(program, *arguments, env=ENVIRONMENT)
    assert done.code == 0, done

    built = repo.root / generator.built
    page = served(built, "", "guide/a")
    address = generator.base + page.relative_to(built).as_posix()
    written = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>LINK', page.read_text(encoding="utf-8"))
    dead = set()
    for link, url in zip(links, written, strict=True):
        url = urljoin(address, html.unescape(url))
        file, fragment = served(built, generator.base, url), unquote(urlsplit(url).fragment)
        if not file or (fragment and f'id="{fragment}"' not in file.read_text(encoding="utf-8")):
            dead.add(link)
    reported = {links[(finding.line - 6) // 2] for finding in findings_in("doc-refs", files)}
    missed = {link for link in dead - reported if not re.search(generator.excused, link)}
    assert sorted(reported - dead) == []
    assert sorted(missed) == []
