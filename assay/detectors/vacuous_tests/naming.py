"""pytest's `python_functions` and `python_classes`, where a project sets them."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress

from assay.errors import Unreadable
from assay.formats.tests import Naming
from assay.repo.tree import Tree

_SETTINGS_FILES = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
_OWN_NAMES = r"""(?m)^python_(?:functions|classes)\b(?!\W+[Tt]est_?\*?["'\] ]*$(?!\n[ \t]+\w))"""


def read_naming(tree: Tree, folder: str) -> Naming:
    """The defaults always count, since unittest goes by them."""
    if not _may_be_set(tree, folder):
        return Naming()
    from assay.checks.catalog import tool_of
    from assay.checks.tool_settings import SettingsReader
    from assay.formats.yaml import listed

    pytest = tool_of(["pytest"])
    assert pytest
    settings = SettingsReader(tree).of(pytest, (), folder)

    def patterns(key: str, default: tuple[str, ...]) -> tuple[str, ...]:
        written = " ".join(map(str, listed(settings.get(key)))).split()
        return (*default, *(name for name in written if not name.startswith(default)))

    return Naming(patterns("python_functions", ("test",)), patterns("python_classes", ("Test",)))


def _may_be_set(tree: Tree, folder: str) -> bool:
    """Most projects that set these repeat the defaults, which is no reason to load a reader."""
    for name in _SETTINGS_FILES:
        with suppress(Unreadable):
            file = tree.find(posixpath.join(folder, name))
            if (
                file
                and file.holds(b"python_functions", b"python_classes")
                and re.search(_OWN_NAMES, file.text())
            ):
                return True
    return bool(folder) and _may_be_set(tree, posixpath.dirname(folder))
