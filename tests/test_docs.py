"""The manual's examples run as written, and its hook pages keep step with the code.

Each page gets a repository. A line "`path`:" with a fenced block after it writes and stages that
file. In a `console` block, each `$ ` line is run and what follows is its output, in which `...`
stands for any text.
"""

import re
import shutil

import pytest

from assay.cli import COMMANDS
from assay.detectors import all_hooks
from assay.gate.control_files import CONTROL_KEYS
from assay.gate.reports import FORMATS
from tests.support import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:`([^`\n]+)`:\n\n)?(`{3,})(\w*)\n(.*?)^\2$", re.MULTILINE | re.DOTALL)
SHAPE = ["What", "Why", "Example", "Settings", "Limits"]


def name_of(page):
    return str(page.relative_to(PROJECT))


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if "```console" in text_of(p)], ids=name_of)
def test_examples_run_as_written(page, repo):
    for path, _, language, body in BLOCK.findall(text_of(page)):
        if path:
            repo.stage({path: body})
        elif language == "console":
            for exchange in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, shown = exchange.partition("\n")
                if command.startswith("openssl") and not shutil.which("openssl"):
                    pytest.skip("openssl is not installed")
                output = repo.call("sh", "-c", f"exec 2>&1; {command}").output.strip()
                pattern = ".*?".join(map(re.escape, shown.strip().split("...")))
                assert re.fullmatch(pattern, output, re.DOTALL), f"$ {command}\n{output}"


@pytest.mark.parametrize("hook", all_hooks(), ids=lambda hook: hook.id)
def test_each_hook_has_a_page_of_the_one_shape(hook):
    text = text_of(PROJECT / "docs" / "hooks" / f"{hook.id}.md")
    assert re.findall(r"^## (.*)", BLOCK.sub("", text), re.MULTILINE) == SHAPE
    assert "```console" in text
    names = [*(rule.id for rule in hook.rules), *(s.name for s in hook.settings), *hook.flags]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_the_readme_leads_to_every_page():
    readme = text_of(PAGES[0])
    assert [name_of(page) for page in PAGES[1:] if f"({name_of(page)})" not in readme] == []


def test_every_command_format_and_control_key_is_described():
    running, controls = (text_of(PROJECT / "docs" / f"{n}.md") for n in ("running", "controls"))
    assert [name for name in COMMANDS if f"`assay {name}" not in running] == []
    assert [name for name in FORMATS if f"| `{name}` |" not in running] == []
    assert [key for key in CONTROL_KEYS if f"`{key}`" not in controls] == []
