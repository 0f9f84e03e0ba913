"""How a project's pytest settings name its tests. Their reader is slow, so it is loaded late."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress

from assay.errors import Unreadable
from assay.formats.tests import Naming
from assay.repo.tree import Tree

_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
_KEYS = (b"python_files", b"python_functions", b"python_classes")
# Most projects that set one of these only repeat its default.
_NOT_THE_DEFAULT = r"""(?m)^(python_\w+)\b(?!\W+[Tt]est_?\*?(?:\.py)?["'\] ]*$(?!\n[ \t]+[\w*]))"""


class PytestSettings:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._keys: dict[str, set[str]] = {}
        self._namings: dict[str, Naming] = {}

    def keys_set_for(self, folder: str) -> set[str]:
        """The keys that may differ from their defaults, here or in a folder above."""
        if folder not in self._keys:
            keys = set(self.keys_set_for(posixpath.dirname(folder)) if folder.strip("/") else ())
            start = posixpath.join(folder, "")
            for path in filter(self._tree.exists, (start + name for name in _FILES)):
                with suppress(Unreadable):
                    file = self._tree.open(path)
                    if file.holds(*_KEYS):
                        keys.update(re.findall(_NOT_THE_DEFAULT, file.text()))
            self._keys[folder] = keys
        return self._keys[folder]

    def naming(self, folder: str) -> Naming:
        if self.keys_set_for(folder).isdisjoint(("python_functions", "python_classes")):
            return Naming()
        if folder not in self._namings:
            self._namings[folder] = self._read_naming(folder)
        return self._namings[folder]

    def _read_naming(self, folder: str) -> Naming:
        """The defaults always count, since unittest goes by them."""
        from assay.checks.catalog import tool_named
        from assay.checks.tool_settings import SettingsReader
        from assay.formats.yaml import listed

        settings = SettingsReader(self._tree).of(tool_named("pytest"), (), folder)
        functions, classes = (
            " ".join(map(str, listed(settings.get(key)))).split()
            for key in ("python_functions", "python_classes")
        )
        return Naming(("test", *functions), ("Test", *classes))
