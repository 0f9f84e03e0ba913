"""An installation as users have it, and the peers and corpora to measure it with."""

from __future__ import annotations

import os
import shutil
import subprocess
import tarfile
import tempfile
import venv
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from assay.repo.git import git, names
from assay.repo.scratch import Scratch

PROJECT = Path(__file__).parent.parent
CACHE = Path(os.environ.get("ASSAY_BENCHMARK_CACHE", PROJECT / ".cache" / "benchmarks"))
DJANGO = "django==5.2.20"


class Workbench:
    """Ours is installed from a wheel: an editable install adds an import hook to every start."""

    def __init__(self) -> None:
        self.bin = CACHE / "venv" / "bin"
        self.python = str(self.bin / "python")
        if not self.bin.exists():
            venv.create(self.bin.parent, with_pip=True)
        with tempfile.TemporaryDirectory() as folder:  # building in place leaves stale modules
            skipped = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
            self.install(str(shutil.copytree(PROJECT, Path(folder, "source"), ignore=skipped)))

    def install(self, *requirements: str) -> None:
        self._pip("install", *requirements)

    def _pip(self, *arguments: str) -> None:
        done = subprocess.run(
            [self.python, "-m", "pip", *arguments], capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"pip {' '.join(arguments)} failed:\n{done.stderr}")

    def tool(self, name: str) -> str:
        return str(self.bin / name)

    def hook(self, hook_id: str) -> list[str]:
        """The manifest's entry."""
        return [self.python, "-I", "-m", "hooks." + hook_id.replace("-", "_")]

    def source_distribution(self, requirement: str) -> Path:
        """A pinned source distribution from PyPI, unpacked and committed to a git repository."""
        name = requirement.partition("==")[0]

        def download(folder: str) -> None:
            self._pip("download", "--no-deps", "--no-binary", name, "--dest", folder, requirement)

        return self._unpacked(requirement.replace("==", "-"), download)

    def npm_package(self, specification: str) -> Path:
        """The same for a package from npm."""

        def download(folder: str) -> None:
            command = ["npm", "pack", "--silent", "--ignore-scripts", specification]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        return self._unpacked(specification.replace("@", "-"), download)

    def _unpacked(self, name: str, download: Callable[[str], None]) -> Path:
        root = CACHE / "corpus" / name
        if not root.exists():
            root.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as folder:
                download(folder)
                with tarfile.open(next(Path(folder).iterdir())) as archive:
                    archive.extractall(Path(folder, "unpacked"), filter="data")
                top = next(Path(folder, "unpacked").iterdir())
                Scratch(str(top)).commit()
                top.rename(root)
        return root

    @cached_property
    def django(self) -> Path:
        """The benchmark corpus."""
        return self.source_distribution(DJANGO)


def tracked(root: Path) -> list[str]:
    return names(git(str(root), "ls-files", "-z"))
