"""Paths in code, which count only where the document means them to be there."""

import pytest

from tests.detectors.doc_refs.test_doc_refs import MKDOCS, found

GONE = dict.fromkeys(["bin/seed.py", "seed.sh", "src/old.py", "docs/old.md"], "")
GONE |= dict.fromkeys([".github/workflows/ci.yml", ".github/workflows/test.yml"], "")
KEPT = {"src/pot.py": "", ".github/workflows/lint.yml": ""}
TASKS = {"Makefile": "lint:\n\truff check\n", "web/package.json": "{}"}


def after_deletion(text, path="docs/a.md", **others):
    files = KEPT | {path: text} | others
    return [finding.message for finding in found(files, history=[GONE | files])]


@pytest.mark.parametrize(
    "text",
    [
        *("`bin/seed.py`", "`./bin/seed.py:12`", "`bin/`", "`old.md`"),
        "`pytest bin/seed.py::test_a -x`",
        "CI is in `.github/workflows/ci.yml`.",
        "CI is in `.github/workflows/test.yml`.",
        "Add your route to `src/old.py`.",
        "The pot was removed. See `src/old.py`.",
    ],
)
def test_a_path_that_was_deleted(text):
    assert ["no longer exists" in message for message in after_deletion(text)] == [True]


@pytest.mark.parametrize(
    ("path", "text", "others"),
    [
        ("a.md", "`seed.sh`", {}),
        ("a.rst", "``bin/seed.py``", {}),
        ("a.rst", ":file:`bin/seed.py`", {}),
        ("docs/making-changes.md", "`bin/seed.py`", {}),
        ("docs/migrations.md", "`bin/seed.py`", {}),
        ("docs/a.md", "`src/old.py`", MKDOCS),
        ("docs/a.md", "[a](/old)", {"docs/.vitepress/config.ts": "ignoreDeadLinks"}),
        ("plans/AGENTS.md", "`bin/seed.py`", {}),
    ],
)
def test_in_any_document_about_the_present(path, text, others):
    assert len(after_deletion(text, path, **others)) == 1


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("`bin/other.py` `a/b` `*.sh` `/bin` [`bin/seed.py`](https://x.test)", {}),
        ("```\nbin/seed.py\n```", {}),
        ("`seed.sh` while `bin/seed.py` is there", {}),
        ("`seed.sh`", {"tools/seed.sh": ""}),
        ("`seed.sh` `bin/seed.py`", MKDOCS),
        ("`bin/seed.py`", {".gitignore": "bin/\n"}),
        ("Create a file called `.github/workflows/test.yml`.", {}),
        ("Do not create a separate `seed.sh`.", {}),
        ("`bin/seed.py` was merged into it.", {}),
        ("`seed.sh` -> `run.sh`\n\n| `bin/seed.py` | `tools/seed.py` |", {}),
        ("There is **no** `seed.sh`. It emits `bin/seed.py`.", {}),
        ("Each has a `seed.sh`.\n\n~~Port `bin/seed.py`~~\n\nUse it instead of `seed.sh`.", {}),
        ("Do not create or edit `seed.sh`. Store it in `bin/seed.py`.", {}),
        ("There is no `bin/seed.py`. Never recreate `src/old.py`.", {}),
        ("Put this in your `seed.sh`.", {}),
        ("`bin/seed.py` has been\nremoved.", {}),
        ("We split `bin/seed.py` into two.", {}),
        ("Do not create `a/`, `b/` or `bin/seed.py`.", {}),
        ("# POT-12: Glaze\n\n`bin/seed.py`", {}),
        ("- [x] Speed up `bin/seed.py`", {}),
        ("# Pots\n\n**Status:** accepted\n\n`bin/seed.py`", {}),
        ("---\ndate: 2020-01-02\n---\n`bin/seed.py`", {}),
        ("# Migrating to 2.0\n\n`bin/seed.py`", {}),
    ],
)
def test_a_path_that_need_not_be_there(text, others):
    assert after_deletion(text, **others) == []


@pytest.mark.parametrize(
    "path",
    [
        "CHANGES.md",
        "doc/releases/a.md",
        "doc/v1.2.md",
        "adr/1.md",
        "a/2020-01-02-b.md",
        "UPGRADE.md",
        "docs/DEV_LOG.md",
    ],
)
def test_a_record_of_the_past(path):
    assert after_deletion("`bin/seed.py`", path) == []


def test_a_note_tells_of_its_own_time_until_it_is_edited(repo):
    note = "docs/trials/2/a.md"
    repo.commit({"bin/seed.py": "", note: "`bin/seed.py`"}).git("rm", "bin/seed.py")
    assert repo.run("doc-refs").places == [f"{note}:1 missing-file"]
    assert repo.commit().run("doc-refs", "--all-files").places == []
    assert repo.stage({note: "Run `bin/seed.py`"}).run("doc-refs", note).code == 1


def pile(size, linked=()):
    index = " ".join(f"[a](docs/{name}.md)" for name in linked)
    return {f"docs/{name}.md": "" for name in "bcdefghij"[: size - 1]} | {"README.md": index}


@pytest.mark.parametrize(
    ("path", "others", "count"),
    [
        ("docs/a.md", pile(8), 0),
        ("docs/a.md", pile(8, "bcd"), 0),
        ("docs/a.md", pile(7), 1),
        ("docs/a.md", pile(8, "a"), 1),
        ("docs/a.md", pile(8, "bcde"), 1),
        ("docs/README.md", pile(8), 1),
        ("docs/x/y/a.md", {}, 0),
        ("docs/x/y/a.md", {"README.md": "[a]: docs/x/y/a.md#tea"}, 1),
        (".claude/skills/pot/more/a.md", {}, 1),
    ],
)
def test_a_note_is_what_no_reader_is_led_to(path, others, count):
    messages = after_deletion("# Tea\n`bin/seed.py`", path, **others)
    assert len(messages) == count


@pytest.mark.parametrize(("path", "count"), [("tea/skills/a.md", 0), (".claude/skills/a.md", 1)])
def test_a_shipped_prompt_names_the_settings_of_its_reader(path, count):
    assert len(after_deletion("`.github/workflows/ci.yml`", path)) == count


def test_a_line_counts_only_if_it_is_older_than_the_deletion(repo):
    repo.commit({"bin/seed.py": "", "old/a.md": "`bin/seed.py`", "b.md": "Tea."})
    repo.git("rm", "bin/seed.py")
    repo.stage({"b.md": "Farewell, `bin/seed.py`."})
    assert repo.run("doc-refs").places == ["old/a.md:1 missing-file"]
    repo.commit({"c.md": "`bin/seed.py`"}).git("mv", "old", "new")
    assert repo.run("doc-refs", "--all-files").places == ["new/a.md:1 missing-file"]
    assert repo.commit().run("doc-refs", "--all-files").places == ["new/a.md:1 missing-file"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("`src/lid.py`", 1),
        ("`src/lids/`", 1),
        ("@docs/style.md", 1),
        ("`.github/state.json` `./.github/skills/` `.github/brew.sh`", 1),
        ("```sh\ncd src && python src/lid.py  # or src/cup.py\n```", 1),
        ("```\n$ ./brew.sh\n```", 1),
        ("```bash\npython bin/seed.py\n```", 1),
        ("```sh\nmake lint fmt\nmake brew\nnpm run brew\npnpm install\njust brew\n```", 2),
        ("```sh\nls && cd ../shop\n./brew.sh\n```\n`cd ~ && ./brew.sh`", 0),
        ("```python\nopen('src/lid.py')\n```\n```\nsrc/lid.py\n```", 0),
        ("```sh\npython src/pot.py > src/out.py\nmkdir src/lids/\n```", 0),
        ("`src/foo.py` `src/my_lid.py` `src/pot.Lid` `other/lid.py` `src/lid` `src/<name>.py`", 0),
        ("`src/v-1.2.py` `src/../src/lid.py`. Look in a project's `src/lid.py`.", 0),
        ("One file to a part, such as `src/lid.py`. Never create `src/utils.py`.", 0),
    ],
)
def test_agent_instructions(text, count):
    assert len(after_deletion(text, "CLAUDE.md", **TASKS)) == count


@pytest.mark.parametrize(
    ("covers", "kind", "text"),
    [(1, "positive", "Run `python bin/seed.py`."), (2, "vacuum", "Farewell, `bin/seed.py`.")],
)
def test_a_saved_control_whose_history_lacks_its_document(repo, covers, kind, text):
    control = f"""covers = {covers}
        [[control]]
        name = "ours"
        kind = "{kind}"
        history = [{{ "bin/seed.py" = "" }}]
        files."a.md" = "{text}"
    """
    repo.commit({".assay/doc-refs.toml": control, "b.md": "Tea."})
    assert repo.run("doc-refs", "--all-files").code == 0


def test_a_link_called_x_is_no_ticked_box():
    assert len(after_deletion("See [x](a.md) and `src/old.py`.")) == 1


@pytest.mark.parametrize(("name", "count"), [("eslint.config.js", 0), ("index.js", 1)])
def test_the_bare_name_of_a_tools_settings_may_be_the_readers(name, count):
    files = {"web/README.md": f"`{name}`"}
    assert len(found(files, history=[files | {f"web/{name}": ""}])) == count


@pytest.mark.parametrize("mention", ["src/", "setup.py", "/docs/api", ".kiln/rules"])
def test_a_name_that_any_project_may_have_counts_only_as_it_goes(mention):
    gone = dict.fromkeys(["src/a.py", "setup.py", "docs/api/a.py", ".kiln/rules/a"], "")
    files = {"a.md": f"`{mention}`", "docs/b.md": ""}
    assert found(files, history=[gone | files]) == []
    assert len(found(gone | files, deleted=list(gone), named=["a.md"])) == 1


@pytest.mark.parametrize(
    ("source", "code", "count"),
    [
        ("init.py", "root / '.kiln' / 'pot.json'", 0),
        ("src/init.rs", 'home.join(".kiln").join("pot.json")', 0),
        ("src/init.ts", "`${cwd}/.kiln/pot.json`", 0),
        ("init.py", "# was in .kiln/pot.json", 1),
        ("tests/init.py", "'.kiln/pot.json'", 1),
    ],
)
def test_a_hidden_file_that_the_code_spells_out_is_in_the_readers_project(source, code, count):
    gone, files = {".kiln/pot.json": ""}, {"README.md": "`.kiln/pot.json`", source: code}
    assert len(found(files, history=[gone | files])) == count
    assert len(found(gone | files, deleted=list(gone), named=["README.md"])) == 1
