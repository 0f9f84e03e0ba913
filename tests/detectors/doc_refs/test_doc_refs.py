"""What doc-refs makes of one state of a repository."""

import pytest

from assay.detectors.doc_refs import HOOK
from assay.formats.dialects import MYST
from assay.formats.markdown import Markdown
from assay.gate.control import POSITIVE, Control
from assay.gate.proof import sample_scan
from assay.gate.settings import defaults
from assay.repo.text import File
from tests.support import findings_in

MKDOCS = {"mkdocs.yml": "markdown_extensions: [admonition, attr_list, pymdownx.snippets]\n"}
SPHINX = {"docs/conf.py": "extensions = ['myst_parser']\n"}
AUTODOC = {"docs/conf.py": "extensions = ['myst_parser', 'sphinx.ext.autodoc']\n"}
DOCUSAURUS = {"docusaurus.config.js": ""}
VITEPRESS = {"docs/.vitepress/config.ts": ""}
JEKYLL = {"_config.yml": ""}
URL = "https://github.com/tea/pot"
HOSTED = {"package.json": f'{{"repository": {{"url": "git+{URL}.git"}}}}'}


def scan_of(files, **keys):
    return sample_scan(HOOK, Control("", POSITIVE, files=files, **keys), defaults(HOOK))


def found(files, **keys):
    scan = scan_of(files, **keys)
    findings = scan.findings()
    assert not scan.unreadable
    return findings


def page(text, site=None, name="a.md", **others):
    """docs/a.md, or another page, beside docs/b.md and docs/img/p.png."""
    beside = {"docs/b.md": "# Tea\n", "docs/img/p.png": ""}
    return beside | (site or {}) | {f"docs/{name}": text} | others


def rst(text, site=SPHINX, **others):
    return page(text, site, "a.rst", **others)


def mkdocs(*lines):
    return {"mkdocs.yml": "\n".join(lines) + "\n"}


SILENT = [
    page("[a][pot]\n```\n[a](x)\n```\t\n\n[pot]: b.md"),
    page('<img src="img/\np.png">'),
    page("[a](/llms.txt)", VITEPRESS),
    page("Call steps[1](L25) or Pot[T](lid,cup), and *pots*[*i*][0 … *n*]."),
    page(f"[a]({URL}/tree/main/docs/pot_)", HOSTED, **{"docs/pot_/a.rs": ""}),
    page("[a](./pot.js)", VITEPRESS, **{".gitignore": "docs/public/pot.js\n"}),
    page("[a](b.md) [a](./b.md?plain=1) [a](/docs/b.md) [a](img) [a](img/) [a](..) [a](/) [a]()"),
    page("[a](<c d.md>) [a](c%20d.md) [a](c&#32;d.md 'title')", **{"docs/c d.md": ""}),
    page("[a](https://x.test/a) [a](mailto:a@x.test) [a](//x.test/a) <img src='data:a,b'>"),
    page("`[a](x)`\n\n    [a](x)\n\n~~~\n[a](x)\n~~~\n\n\\[a](x) <!-- [a](x) <img src=x> -->"),
    page("<!--\n\n<img src=x>\n\n-->\n<script>let a = '<img src=x>'</script>"),
    page("---\nsee: '[a](x)'\n---\n$f[a](x)$ and $$\ng[a](x)\n$$"),
    page("[//]: # (note)\n[todo]: later\n\nText[^1]\n\n[^1]: a.b"),
    page("[a](../../../issues/1) [a](../../../other/README.md) [a]({{site}}/x) [a]($URL)"),
    page("---\ntitle: a\n---\n[a](/pricing) ![a](/logo.png)"),
    page("[a](/issues) [a](/owner/tea/pull/1) [a](../blob/main/a.md) [a](b.html)"),
    page("[a](#) [a](#top) [a](b.md#L1-L2) [a](b.md#Tea) [a](b.md#user-content-tea)"),
    page("[a](b.md#tea:~:text=x) [a](img/p.png#gh-dark-mode-only)"),
    page(
        "Set *up* [it](b.md)\n===\n<h2 align=center>In HTML</h2>\n\n[a](#set-up-it) [a](#in-html)"
    ),
    page("# 🚀 Go\n# ![logo](img/p.png) Us\n# a_b <kbd>c</kbd>\n[a](#-go) [a](#-us) [a](#a_b-c)"),
    page("# A\n# A\n# A-1\n<a name=old></a>[a](#a-1-1) [a](#old)"),
    page("[a](../lib#use)", **{"lib/README.md": "# Use"}),
    page("[a](../out/x.pdf)", **{".gitignore": "out/\n"}),
    page("- ```\n  code\n- item\n\n```\n```\n"),
    page("# A / é\n# A / é\n# B {: #c .d }\n[a](#a-e) [a](#a-e_1) [a](#c)", MKDOCS),
    page("[a](../b/#tea) <img src='../img/p.png'> [a](/elsewhere/)", MKDOCS),
    page("!!! note\n\n    ```\n    [a](x)\n    ```\n\n        [a](x)\n", MKDOCS),
    page("--8<-- 'more.md'\n\n[a](#from-it)", MKDOCS),
    page("::: tea.Pot\n\n[a](#tea.Pot.fill)", mkdocs("plugins: [mkdocstrings]")),
    page("[a](api/pot.md)", mkdocs("plugins: [gen-files]")),
    page("# Чай\n[a](#чай)", mkdocs("slugify: !!python/name:pymdownx.slugs.uslugify")),
    page("# A b\n[a](#a_b)", mkdocs("markdown_extensions:", "  - toc:", "      separator: _")),
    page("# A / b\n[a](#a--b)", mkdocs("docs_dir: manual")),
    page("# A / b\n", MKDOCS, **{"README.md": "[a](docs/a.md#a--b)"}),
    {
        "en/mkdocs.yml": "attr_list",
        "en/docs/b.md": "",
        "de/docs/a.md": "# Tee {#t}\n[a](#t) [a](b.md)",
    },
    page("[a](#pot) [a](pot) [a](b) {doc}`b` [a](/b.md)", SPHINX, **{"docs/c.rst": ".. _pot:"}),
    page("[](#fill_pot)", AUTODOC, **{"tea.py": "async def fill_pot(): ..."}),
    page("```{code-block} md\n[a](x)\n```\n% [a](x)\n", SPHINX),
    page("(pot)=\n```{include} ../NEWS.md\n```", SPHINX, **{"NEWS.md": "[a](#pot)"}),
    page("[a](./b) [a](c) [a](/docs/b#tea)", DOCUSAURUS, **{"docs/01-c.md": ""}),
    page("[a](new)", DOCUSAURUS, **{"docs/c.md": "---\nid: new\n---\n"}),
    page("# A {/* #c */}\n\n{/* [a](x.md) */}\n\n[a](#c) <img src={a} />", DOCUSAURUS, "a.mdx"),
    page("# a.b\n[a](#a-b) [a](./b) ![a](/img/p.png)", VITEPRESS),
    rst(".. image:: /img/p.png\n.. figure:: img/p.*\n.. include:: <isonum.txt>\n"),
    rst(":doc:`b` :doc:`the\nsame </b>` :doc:`py:intro` :doc:`!x` ``:doc:`x```\n:doc:`../b`"),
    rst(".. a comment\n   .. image:: x\n\n..\n   :doc:`x`\n\n- So::\n\n    :doc:`x`\n"),
    rst(".. image::\n   img/p.png\n   :alt: a\n\n.. image:: https://x.test/a.png\n"),
    rst(".. image:: /x.png\n\n:doc:`x`", site={}),
    rst(":doc:`library/re`", {"docs/conf.py": "intersphinx_disabled_reftypes = []"}),
    rst(".. include:: in/c.rst", **{"docs/in/c.rst": ".. image:: img/p.png"}),
    page(".. include:: x", SPHINX, "notes.txt"),
    page("[a](url) [a](path/to/a.md) a[b][c] [1][2] [a-z][0-9] [x][ ] `[a][b]` $[a][bc]$"),
    page("[a][tea.Pot]", mkdocs("plugins: [mkdocstrings]")),
    page("[a][pot]\n\n--8<-- 'links.md'", MKDOCS),
    page("!!! note\n\n    <div markdown>[a][pot]</div>\n\n[pot]: b.md", MKDOCS),
    page(f"[a]({URL}/blob/main/docs/b.md#tea) {URL}/tree/HEAD/docs. `{URL}/blob/main/x`", HOSTED),
    page(rf"{URL}/blob/main/a\_b.py", HOSTED | {"a_b.py": ""}),
    page(f"见 {URL}/blob/main/docs/b.md。", HOSTED),
    page(f"[//]: # (see {URL}/blob/main/x)", HOSTED),
    page("""<Demo\n  a={"![a](x.png)"}\n  b={'[a](x.md)'}\n/>""", name="a.mdx"),
    rst(".. toctree::\n\n   modules"),
    page(f"[a]({URL}/blob/v1/x) [a]({URL}-2/blob/main/x) <!-- {URL}/blob/main/x -->", HOSTED),
    page("---\ntitle: A\n---\n# A {#c}\n[a](#c) [a](b#tea) [a](pot#x)", **{"x/20-pot.md": ""}),
    page("[a](b)", **{"docs/sidebar.json": '["a", "b"]'}),
    page("[a](b.html) [a](b)", **{"docs/c.md": "[a](b)"}),
    page("[a](#ideas-a)\n<!-- ALL-CONTRIBUTORS-LIST:START -->#ideas-a"),
    page("[a](/b#x)", **{"docs/B.md": ""}),
    page("![a](/a.png)", **{"docs/public/a.png": ""}),
    page("![a](/a.svg)\n\n!!!include(b.md)!!!\n\n[a](#x)", {"docs/.vuepress/public/a.svg": ""}),
    page("# In | out\n[a](#in-out)", {"index.html": "window.$docsify = {}"}),
    page("---\nsee_also: b\n---\n# Brew [-MY]\n[a](#see-also) [a](#brew)", {".eleventy.js": ""}),
    page("# 1. A\n[a](#1-a)", VITEPRESS, **{"package.json": '{"vitepress": "^2.0.0"}'}),
    page("[a](/old/x) [a](/gone)", VITEPRESS, _redirects="/old/* /b\n/gone /b"),
    page("[a](/x/b)", {"docs/.vitepress/config.ts": "rewrites: {'v2/:p': 'x/:p'}"}, "v2/b.md"),
    page("<Options />\n\n[a](#size)", DOCUSAURUS, "a.mdx"),
    page('<Note title="Big pots">a</Note>\n\n[a](#big-pots)', {}, "a.mdx"),
    page("- a\n  ```\n  b\n        ```\n\n<A b={`\n~~~\n`} />", {}, "a.mdx"),
    page("{% highlight md %}\n```\n[a](x)\n{% endhighlight %}", JEKYLL),
    page("[a]({% link docs/b.md %}#tea) [a]({{ '/docs/b' | relative_url }})", JEKYLL),
    page(
        "{% raw %}{% link x.md %}{% endraw %} [a](/2020/tea/)", JEKYLL, **{"_posts/2020-tea.md": ""}
    ),
    {
        "hugo.toml": "",
        "content/a/b.md": "[a](/a/) [a](/tags/tea/) {{< ref c >}}",
        "content/d/c.md": "",
    },
    {
        "hugo.toml": "[languages.fr]",
        "content/a.fr.md": "[a](/fr/a/) [a](/en/b/)",
        "content/b.md": "",
    },
    {"hugo.toml": "theme = 't'", "content/a.md": "[a](b)", "content/b.md": "[a](a)"},
    {"hugo.toml": "[permalinks]\nnews = '/:year/:slug'", "content/news/a.md": "[a](/2020/a/)"},
    {"next.config.js": "nextra", "pages/a.mdx": "[a](/b/c) [a](/d)"}
    | dict.fromkeys(["pages/b/[name].tsx", "pages/d.tsx"], ""),
    page("", **{".claude/commands/a.md": "[a](docs/b.md#tea)"}),
    {"next.config.js": "nextra", "pages/a.md": "![a](img/p.png)", "img/p.png": ""},
    {"docs.json": '{"navigation": {}}', "a.md": "<Tab>\n```\na\n\nb\n```\n</Tab>"},
    page("- [key-a][slot-0]\n- It is `NAME`[SEPARATOR][VERSION]."),
    {"index.html": "window.$docsify = {}", "_coverpage.md": "[a](#start)"},
    {"hugo.toml": "", "content/a.md": '{{< tab lang="go" >}}\nf[T](x)\n{{< /tab >}}'},
    {"a/b.md": "![a](/p.png)", "public/p.png": ""},
    page("[a](../x/)", mkdocs("plugins: [redirects]"), **{"redirects.yml": "x.md : b.md"}),
    {"docusaurus.config.js": "", "blog/01-tea.md": "", "docs/a.md": "[a](/news/01-tea)"},
    page("", **{"src/parts/a.md": "[a](/docs/c)", "src/pages/docs/c.md": ""}),
    page("# A\n# A\n[a](#a-2)", {}, "a.mdx"),
    {"next.config.js": "mdx", "app/a/page.mdx": "[a](/b)", "app/(shop)/b/page.tsx": ""},
    page("[a](b.md/#tea)", MKDOCS),
    page("![a](/img/p.png)", {"docs/index.html": '<script src="docsify.js">'}),
    {"hugo.toml": "", "content/en/a.en.md": "[a](/a/)"},
    page(f"https://x.test/?u={URL}/tree/main/docs&a=1 https://x.test/{URL}/tree/main/x", HOSTED),
    {"hugo.toml": "", "themes/tea/static/img/p.png": "", "content/a.md": "![a](/img/p.png)"},
    page("@[youtube](a1B2)", VITEPRESS),
    {"nuxt.config.ts": "", "content/1.a/1.b.md": "[a](./c.md) [a](/a/c)", "content/1.a/2.c.md": ""},
    {"astro.config.mjs": "starlight-blog, plugins", "src/content/docs/a.md": "[a](/blog/)"},
    page('<img src="img\\p.png">'),
    {"astro.config.mjs": "starlight, {lang: 'fil'}", "src/content/docs/fil/a.md": "[a](/fil/b)"}
    | {"src/content/docs/b.md": ""},
    page("[a](c/)", {"docs/.vitepress/config.ts": "rewrites: /README/", "docs/c/README.md": ""}),
    {"hugo.toml": "", "static/_redirects": "/src/* /x", "content/a.md": "[a](/src/b.md)"},
    {"hugo.toml": "", "mage/a.go": '"content/b"', "content/a.md": "[a](/b/)"},
    {"source.config.ts": "", "content/docs/en/a.mdx": "[a](/docs/a) [a](/en/a) [a](./a)"},
    page("[a](../src/)", MKDOCS, **{"src/a.py": ""}),
    {"hugo.toml": "disablePathToLower = true", "content/a/Pot.md": "[a](/a/Pot/)"},
    page("# 2. A\n[a](#id-2.-a) [a](#user-content-fn-1)", {"book.json": ""}),
    {"next.config.js": "mdx", "app/page.mdx": "![a](./p.png)", "public/p.png": ""},
    {"index.html": "$docsify", "a/b.md": "[a](a/b)"},
    page('<Video src="tour" />', {}, "a.mdx"),
    {"themes/tea/theme.toml": "", "themes/tea/README.md": "[a](x.md)"},
    page("::: tea\n# A / b\n[a](#a.b)", MKDOCS),
    {"vendor/tea/README.md": "[a](x)"},
    {"hugo.toml": "[languages.fr]", "content/en/a.md": "# Tea", "content/fr/a.md": "[a](/a#tea)"},
    {"docusaurus.config.js": "", "versioned_docs/v1/a.md": "[a](/docs/a#x) [a](./a)"},
    {"_Sidebar.md": "[[a|Tea pot]] [a](../issues) ![a](a.png)", "Tea-pot.md": "", "a.png": ""},
    {"tests/fixtures/a.md": "[a](x)", "tests/site/a.md": "```", "{{name}}/README.md": "[a](x)"},
    rst(".. toctree::\n   :glob:\n\n   b\n   self\n   x/*\n   A <https://x.test>\n   /b.md\n"),
]

FILE, ANCHOR, FENCE = "missing-file", "missing-anchor", "unclosed-fence"
LABEL = "missing-definition"
REPORTED = [
    ({"next.config.js": "nextra", "pages/a.md": "# A {#b}\n[a](#a-b) [a](#b)"}, ANCHOR, "2:11"),
    ({"next.config.js": "nextra", "pages/a.md": "# A [#b]\n[a](#b) [a](#a)"}, ANCHOR, "2:9"),
    ({"next.config.js": "nextra", "pages/a.md": "![a](./p.png)", "p.png": ""}, FILE, "1:1"),
    (page("[a](c.Pot#x)", DOCUSAURUS, **{"docs/c.Pot.md": ""}), ANCHOR, "1:1"),
    (page("[a](c.Pot)", **{"docs/c.Pot.md": ""}), FILE, "1:1"),
    (page("# A / b\n{{ new }}\n[a](#a--b)", mkdocs("plugins: [macros]")), ANCHOR, "3:1"),
    (page("[a](../x/b/)", mkdocs("plugins: [macros, blog]")), FILE, "1:1"),
    (page("[a](/b/x)", {"docs/.vitepress/config.ts": "link: '/b'"}), FILE, "1:1"),
    ({"book.toml": "", "src/a/b/c.md": "[a](/b/c.md)"}, FILE, "1:1"),
    ({"docs.json": "navigation", "a.mdx": "[a](/a.mdx)"}, FILE, "1:1"),
    ({"docs.json": "navigation", "a/b.mdx": "[a](a/b)"}, FILE, "1:1"),
    ({"(a)/b.mdx": "[a](/c#x)", "(b)/c.mdx": ""}, ANCHOR, "1:1"),
    (
        {"docusaurus.config.js": "require('./more')", "more.js": "content-docs', {path: 'tea'}"}
        | {"tea/a.md": "[a](#x)\n# A {#a}\n[a](#a)"},
        ANCHOR,
        "1:1",
    ),
    ({"next.config.js": "mdx", "app/docs/a/b/page.mdx": "[a](/a/b)"}, FILE, "1:1"),
    ({"book.json": "", "a/b.md": "![a](../../p.png)", "p.png": ""}, FILE, "1:1"),
    ({"retype.yml": "", "a/b.md": "[a](../b.md)"}, FILE, "1:1"),
    (page("[a](_in/c.md)", DOCUSAURUS, **{"docs/_in/c.md": ""}), FILE, "1:1"),
    (page("![a](img\\p.png)"), FILE, "1:1"),
    (page("", DOCUSAURUS, **{"versioned_docs/version-1/a.md": "[a](./b.md)"}), FILE, "1:1"),
    (
        {"source.config.ts": "", "content/docs/a/b.mdx": "[a](./c)", "content/docs/c.mdx": ""},
        FILE,
        "1:1",
    ),
    (page("[a](/docs/b.md)", VITEPRESS), FILE, "1:1"),
    (page("[a](x/b.md)", {"docs/conf.py": "myst autosummary"}), FILE, "1:1"),
    ({"index.html": "$docsify", "a/b.md": "[a](/a/x.md)"}, FILE, "1:1"),
    ({"astro.config.mjs": "starlight plugins", "src/content/docs/a.md": "[a](/x/)"}, FILE, "1:1"),
    ({"nuxt.config.ts": "", "content/a.md": "[a](/b#x)", "content/2.b.md": ""}, ANCHOR, "1:1"),
    ({"source.config.ts": "", "content/a.mdx": "[a](#a-b)\n\n## A & b"}, ANCHOR, "1:1"),
    (page("[a](/c/d.md)", MKDOCS, **{"docs/c/d.md": ""}), FILE, "1:1"),
    (page("[a](d.html)", SPHINX, **{"docs/c/d.md": ""}), FILE, "1:1"),
    (page("", MKDOCS, **{"README.md": "[a](/b.md)"}), FILE, "1:1"),
    ({"b/book.toml": "preprocessor", "b/src/a.md": "[a](../p.yml)", "p.yml": ""}, FILE, "1:1"),
    ({"docs/sessions.md": "[a](x.md)"}, FILE, "1:1"),
    ({"themes/tea/README.md": "[a](x.md)"}, FILE, "1:1"),
    (page("[a](./b)", MKDOCS), FILE, "1:1"),
    (page("[a](/x.md)", MKDOCS), FILE, "1:1"),
    ({"config.toml": "", "content/a.md": "[a](@/a.md) [a](@/x.md)"}, FILE, "1:13"),
    (page("A [pot][]."), LABEL, "1:3"),
    (page("[a][2]\n\n[1]: b.md"), LABEL, "1:1"),
    (page("[a](file:///home/a/docs/b.md)"), FILE, "1:1"),
    (page("[a](C:/tea/b.md)"), FILE, "1:1"),
    (page(f"See {URL}/blob/main/x.md.", HOSTED), FILE, "1:5"),
    (page(rf"{URL}/blob/main/docs\_b.py", HOSTED), FILE, "1:1"),
    (page(f"[a]({URL}/blob/master/docs/b.md#x)", HOSTED), ANCHOR, "1:5"),
    (rst("`a <https://raw.githubusercontent.com/tea/pot/main/x>`_", HOSTED), FILE, "1:5"),
    (page("# A {#x}\n# B {#y}\n# C {#z}\n[a](#x)"), ANCHOR, "4:1"),
    (page("[a](x)", {"docs/_toctree.yml": ""}), FILE, "1:1"),
    (page("```{toctree}\n:hidden:\nb\nx\n```", SPHINX), FILE, "4:2"),
    (page("# 1. A\n[a](#1-a)", VITEPRESS), ANCHOR, "2:1"),
    (page("[a](/old/x/y)", VITEPRESS, _redirects="/old/:a /b\n/old /b"), FILE, "1:1"),
    (page("<Pot />\n\n[a](#x)", {"src/Pot.tsx": "<p/>"}, "a.mdx"), ANCHOR, "3:1"),
    (page("<Tab>\n\n```\na\n</Tab>", {}, "a.mdx"), FENCE, "3:1"),
    (page("export const a = 1\n\n[a](x.md)", {}, "a.mdx"), FILE, "3:1"),
    (page("[a]({% link docs/b.md %}#x)", JEKYLL), ANCHOR, "1:5"),
    (page('<div markdown="1">\n[a](x.md)\n</div>', JEKYLL), FILE, "2:1"),
    ({"astro.config.ts": "starlight", "src/content/docs/a.md": "[a](./a.md)"}, FILE, "1:1"),
    ({"tests/README.md": "[a](x)"}, FILE, "1:1"),
    ({"docs/tests/unit/a.md": "[a](x)"}, FILE, "1:1"),
    (page("é [a](x.md)"), FILE, "1:3"),
    (page("[![a](x.png)](b.md)"), FILE, "1:2"),
    (page("[a][r] [r]\n\n[r]: x"), FILE, "3:1"),
    (page("[unused]: x.md"), FILE, "1:1"),
    (page("> <p>\n> <IMG SRC='x.png'>"), FILE, "2:13"),
    (page("a <source srcset='img/p.png 1x, x.png 2x'>"), FILE, "1:19"),
    (page("| a |\n|---|\n| [a](x) |"), FILE, "3:3"),
    (page("[$a](x.md) [$b](b.md)"), FILE, "1:1"),
    (page("[a](IMG/p.png)"), FILE, "1:1"),
    (page("[a](../../docs/b.md)"), FILE, "1:1"),
    (page("[a](/docs/x.md)"), FILE, "1:1"),
    (page("[a](/recipes)"), FILE, "1:1"),
    (page("[a](b)"), FILE, "1:1"),
    (page("[a](x%00.md)"), FILE, "1:1"),
    (page("---\n\n[a](x)\n\n---\n"), FILE, "3:1"),
    (page("---\ntitle: a\n---\n[a](#title-a)"), ANCHOR, "4:1"),
    (page("```\n# A\n```\n[a](#a)"), ANCHOR, "4:1"),
    (page("# A\n[a](#a-1)"), ANCHOR, "2:1"),
    (page("# A {#c}\n[a](#c)"), ANCHOR, "2:1"),
    (page("[a](../lib/#x)", **{"lib/README.md": "# Use"}), ANCHOR, "1:1"),
    (page("a\n\n~~~\ncode\n```\n"), FENCE, "3:1"),
    (page("```\ncode\n    ```\n# A"), FENCE, "1:1"),
    (page("# A {#c}\n[a](#a)", MKDOCS), ANCHOR, "2:1"),
    (page("[a](../b/#x)", MKDOCS), ANCHOR, "1:1"),
    (page("[a](../x/)", MKDOCS), FILE, "1:1"),
    (page('=== "A"\n\n    ??? tip\n\n        [a](x.md)', MKDOCS), FILE, "5:9"),
    (page("<div markdown>\n  [a](x.md)\n</div>", MKDOCS), FILE, "2:3"),
    (page("::: tea.Pot\n\n[a](#x)", mkdocs("plugins: [mkdocstrings]")), ANCHOR, "3:1"),
    (page("````{note}\n```{tip}\n[a](x.md)\n```\n````", SPHINX), FILE, "3:1"),
    (page("```{literalinclude} x.py\n```", SPHINX), FILE, "1:1"),
    (page(":::{figure} x.png\n:::", SPHINX), FILE, "1:1"),
    (page("```{eval-rst}\n.. image:: x.png\n```", SPHINX), FILE, "2:12"),
    (page("{doc}`a <x>`", SPHINX), FILE, "1:6"),
    (page("[a](#x)", SPHINX), ANCHOR, "1:1"),
    (page("[a](#use)", AUTODOC, **{"tea.py": "def use(): ..."}), ANCHOR, "1:1"),
    (page("---\nsee: x\n---\n[a](#x)", VITEPRESS), ANCHOR, "4:1"),
    (page("[a](./x)", DOCUSAURUS), FILE, "1:1"),
    (page("![a](/x.png)", DOCUSAURUS), FILE, "1:1"),
    (page("[a](/docs/b#x)", DOCUSAURUS), ANCHOR, "1:1"),
    (page("<Tabs>\n\n    [a](x.md)\n\n</Tabs>", DOCUSAURUS, "a.mdx"), FILE, "3:5"),
    (page("[a](./b#x)", VITEPRESS), ANCHOR, "1:1"),
    (rst(".. |a| image:: x.png"), FILE, "1:16"),
    (rst(".. note::\n\n   .. literalinclude:: x.py"), FILE, "3:24"),
    (rst(".. csv-table::\n   :file: x.csv"), FILE, "2:11"),
    (rst("So::\n\n  code\n\n:download:`x.zip`"), FILE, "5:1"),
    (rst(".. image:: x.*"), FILE, "1:12"),
    (page(":doc:`x`", {"docs/conf.py": "source_suffix = '.txt'"}, "a.txt"), FILE, "1:1"),
]


@pytest.mark.parametrize("files", SILENT)
def test_stays_silent(files):
    assert found(files) == []


@pytest.mark.parametrize(("files", "rule", "place"), REPORTED)
def test_reports(files, rule, place):
    assert [(f.rule, f"{f.line}:{f.column}") for f in found(files)] == [(rule, place)]


def test_a_definition_that_a_paragraph_takes_in():
    (finding,) = found({"a.md": "[tea][pot]\n\nMore:\n[pot]: https://x.test"})
    assert "blank line" in finding.message


def test_links_lead_through_symlinks():
    links = {"here": "docs", "docs/c.md": "b.md", "loop": "loop", "dead.md": "x.md"}
    text = "[a](here/c.md#tea)\n[a](here/c.md#x)\n[a](here/x.md)\n[a](loop)\n[a](dead.md)"
    findings = found(page("", **{"README.md": text}), symlinks=links)
    assert [f.line for f in findings] == [2, 3, 4, 5]


def test_an_untracked_target_is_missing_for_everyone_else():
    (finding,) = found(page("[a](new.md)"), untracked={"docs/new.md": ""})
    assert "`git add`" in finding.message


def test_what_is_left_out_is_counted():
    text = "[a]({{x}}) [a](../../../issues) [a](../out/a) [a](../build/a) [a](img/p.png#a)"
    scan = scan_of(page(text, **{".gitignore": "out/"}), settings={"ignore": ["build/**"]})
    assert scan.findings() == []
    assert scan.left_out == {
        "other files": 2,
        "templates": 1,
        "outside links": 1,
        "git-ignored targets": 1,
        "ignored targets": 1,
        "non-Markdown anchors": 1,
    }


def test_directives_nested_too_deeply_are_refused():
    fences = ["`" * width for width in range(30, 2, -1)]
    text = "\n".join([*(f"{fence}{{note}}" for fence in fences), *reversed(fences)])
    scan = scan_of(page(text, SPHINX))
    scan.findings()
    assert ["docs/a.md" in cause and "nested" in cause for cause in scan.unreadable] == [True]


def test_the_reader_gives_headings_and_items_with_their_lines():
    text = "---\na: b\n---\n# One `x`\n\n- é\n  1. two\n\n```{note}\n## Three\n```\n"
    document = Markdown(File("a.md", text.encode()), MYST)
    assert document.headings == [(1, "One x", 4), (2, "Three", 10)]
    assert [(item.line, item.column) for item in document.items] == [(6, 1), (7, 3)]


def test_a_document_in_a_windows_code_page_keeps_its_accents():
    files = {"a.md": "# Café\n[a](thé.md) [b](#café) [c](goné.md)\n", "thé.md": ""}
    found = findings_in("doc-refs", files, encoding={"a.md": "cp1252"})
    assert [finding.message for finding in found] == ["goné.md does not exist"]


@pytest.mark.parametrize(("path", "is_advised"), [("a.py", True), ("b.py", False)])
def test_a_line_that_is_cited_as_in_an_editor(path, is_advised):
    (finding,) = findings_in("doc-refs", {"a.md": f"[a](src/{path}:12)", "src/a.py": ""})
    assert ("write `#L12`" in finding.message) == is_advised
