"""The project's own virtualenvs and `node_modules`, which git does not track and hooks may need.

They are copied and never linked: `uv run` and `npm exec` write to the environment that they find.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from assay.detectors.audit_hooks.words import WORDS

_SCRIPT_FOLDERS = ("bin", "Scripts", ".bin")
_SCRIPT_LIMIT = 1_000_000


def is_virtualenv(location: str) -> bool:
    return os.path.isfile(os.path.join(location, "pyvenv.cfg"))


def is_environment(root: str, path: str) -> bool:
    is_packages = not WORDS["package-folders"].isdisjoint(path.split("/"))
    return is_packages or is_virtualenv(os.path.join(root, path))


def moved(path: str, old_root: str, new_root: str) -> str:
    if os.path.isabs(path) and (path + os.sep).startswith(old_root + os.sep):
        return new_root + path.removeprefix(old_root)
    return path


class Relocation:
    """Moves what names the user's repository over to its copy."""

    def __init__(self, old_root: str, new_root: str) -> None:
        self.old_root = old_root
        self.new_root = new_root

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """Those of the variables that point into the repository, where the copy has the place."""

        def in_copy(entry: str) -> str:
            there = moved(entry, self.old_root, self.new_root)
            return there if os.path.exists(there) else entry

        return {
            name: os.pathsep.join(map(in_copy, env[name].split(os.pathsep)))
            for name in WORDS["path-variables"]
            if name in env
        }

    def copy(self, path: str, check_running: Callable[[], None]) -> None:
        source, copy = os.path.join(self.old_root, path), os.path.join(self.new_root, path)
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        # An environment that is itself a link is copied too, or it could be written through.
        homes = {self.old_root: self.new_root, os.path.realpath(source): copy}
        if os.path.isfile(source) and not os.path.lexists(copy):
            self._copy_file(source, copy, homes)
        for folder, folders, files in os.walk(source):
            check_running()
            target = copy + folder.removeprefix(source)
            os.makedirs(target, exist_ok=True)
            for name in folders + files:
                old, new = os.path.join(folder, name), os.path.join(target, name)
                with suppress(FileExistsError, PermissionError):
                    if os.path.islink(old):
                        to = moved(os.readlink(old), self.old_root, self.new_root)
                        os.symlink(to, new, os.path.isdir(old))
                    elif os.path.isfile(old) and not os.path.lexists(new):
                        self._copy_file(old, new, homes)

    def _copy_file(self, old: str, new: str, homes: Mapping[str, str]) -> None:
        shutil.copy2(old, new)
        if not _may_name_its_home(new):
            return
        data = rehomed = Path(new).read_bytes()
        for old_home, new_home in homes.items():
            whole_name = re.escape(os.fsencode(old_home)) + rb"(?=[/\\\n\"']|$)"
            rehomed = os.fsencode(new_home).join(re.split(whole_name, rehomed))
        if rehomed != data and b"\0" not in data:
            Path(new).write_bytes(rehomed)


def _may_name_its_home(location: str) -> bool:
    """A launcher names its interpreter, and an editable install names the source."""
    folder, name = os.path.split(location)
    is_editable = name.endswith((".pth", ".egg-link")) or name.startswith("__editable__")
    is_script = os.path.basename(folder) in _SCRIPT_FOLDERS
    return (is_editable or is_script) and os.path.getsize(location) < _SCRIPT_LIMIT
