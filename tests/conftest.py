import os
import shutil

import pytest
import yaml
from filelock import FileLock
from hypothesis import HealthCheck, settings

from tests.support import BIN, PROJECT, Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

OF_THE_CALLER = ("CI", "SKIP", "FORCE_COLOR")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all pytest-xdist workers, so that slow set-up is done once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def _environment(shared_folder):
    """No git config or hook state from whoever runs the tests; our tools first on PATH."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "PRE_COMMIT", "PREK_")) or name in OF_THE_CALLER:
                patch.delenv(name)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("PRE_COMMIT_HOME", str(shared_folder / "pre-commit"))
        patch.setenv("PREK_HOME", str(shared_folder / "prek"))
        patch.setenv("PATH", str(BIN), prepend=os.pathsep)
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture(scope="session")
def hook_repository(shared_folder, _environment):
    """This project as it stands on disk, committed, for use as a `repo:` entry."""
    root = shared_folder / "assay-hooks"
    with FileLock(shared_folder / "assay-hooks.lock"):
        if not root.exists():
            skipped = (".git", ".venv*", ".*cache", "*.egg-info", "__pycache__", "build", "tests")
            shutil.copytree(PROJECT, root, ignore=shutil.ignore_patterns(*skipped))
            Repo.create(root).commit()
    return {"repo": str(root), "rev": Repo(root).git("rev-parse", "HEAD")}


@pytest.fixture
def use_hooks(hook_repository):
    """Gives the files of a config that lists our hooks (ids or whole entries) and other repos."""

    def config(*hooks, repos=(), **top):
        entries = [{"id": hook} if isinstance(hook, str) else hook for hook in hooks]
        listed = [hook_repository | {"hooks": entries}, *repos]
        return {".pre-commit-config.yaml": yaml.safe_dump({**top, "repos": listed})}

    return config
