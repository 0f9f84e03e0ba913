"""One audit's workers and scratch copies, none of which outlives it, however it ends."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from assay.detectors.audit_hooks.trial.copy import CONFIG_PATH, Copy, Origin, Plant
from assay.detectors.audit_hooks.trial.runner import HookRun, Resolved, Runner
from assay.detectors.audit_hooks.words import WORDS
from assay.errors import Blind
from assay.repo.sample import MESSAGE_PATH
from assay.repo.scratch import scratch_environment
from assay.repo.tree import Tree

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_COPIES = 4
_INSIDE_AN_AUDIT = "ASSAY_AUDITING"


class Bench:
    """One hook in one copy."""

    def __init__(self, session: Session, copy: Copy, hook: Resolved, stage: str) -> None:
        self.copy = copy
        self._session = session
        self._hook = hook
        self._stage = stage

    def run(self, plant: Plant, *, committed: bool) -> HookRun:
        self.copy.lay(plant, committed=committed)
        options: dict[str, object] = {"hook": self._hook.id, "hook_stage": self._stage}
        if plant.message is not None:
            options["commit_msg_filename"] = MESSAGE_PATH
        elif committed and self._hook.pass_filenames:
            # To the hook this is `--all-files`, less the files that would only cost time.
            options["files"] = plant.paths
        elif committed:
            options["all_files"] = True
        session, env = self._session, self.copy.environment(self._session.env)
        if "--active" in self._hook.command:  # `uv run` would sync the activated environment
            env["UV_NO_SYNC"] = "1"
        return session.runner.run(CONFIG_PATH, self.copy.root, env, session.timeout, **options)

    def keep(self, plant: Plant, *, committed: bool) -> list[str]:
        """Leave the copy with this plant in it, and give the command that runs the hook there."""
        self.copy.lay(plant, committed=committed)
        self._session.copies.remove(self.copy)
        command = ["pre-commit", "run", "--verbose", "--config", CONFIG_PATH]
        command += [] if self._stage == "pre-commit" else ["--hook-stage", self._stage]
        if plant.message is not None:
            return [*command, "--commit-msg-filename", MESSAGE_PATH]
        if committed:
            command += ["--files", *plant.paths] if self._hook.pass_filenames else ["--all-files"]
        return command


class Session:
    def __init__(self, tree: Tree, origin: Origin, timeout: float) -> None:
        self.tree = tree
        self.timeout = timeout
        self.runner = Runner()
        env = scratch_environment()
        self.env = {name: env[name] for name in env if name not in WORDS["variables-of-a-run"]}
        # The user's SKIP is replaced by ours, for a hook that runs pre-commit in its turn.
        self.env |= {"SKIP": "audit-hooks", _INSIDE_AN_AUDIT: "1"}
        self._origin, self._home = origin, origin[0]
        # git's settings from the environment may hold what is needed to reach a hook's server.
        self._set_up_env = self.env | {"GIT_CONFIG_COUNT": os.environ.get("GIT_CONFIG_COUNT", "0")}
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_COPIES))
        self.copies: list[Copy] = []  # one that is taken from here is the user's to keep
        self._free: list[Copy] = []

    def resolve(self, config: str, position: int) -> Resolved:
        return self.runner.resolve(config, position, self._home, self._set_up_env)

    def install(self, hook: Resolved) -> None:
        self.runner.install(hook, self._home, self._set_up_env)

    @contextmanager
    def bench(self, hook: Resolved, stage: str) -> Iterator[Bench]:
        try:
            copy = self._free.pop()
        except IndexError:
            self.copies.append(copy := Copy(self.tree, self._origin, self.runner.check_running))
            copy.fill()
        copy.start(hook.config)
        yield Bench(self, copy, hook, stage)
        if copy in self.copies:
            self._free.append(copy)

    def each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Do the work in parallel, and yield each result as it comes."""
        for future in as_completed([self._pool.submit(work, item) for item in items]):
            yield future.result()

    def close(self) -> None:
        self.runner.stop()
        self._pool.shutdown(cancel_futures=True)
        for copy in self.copies:
            copy.remove()


@contextmanager
def open_session(tree: Tree, timeout: float) -> Iterator[Session]:
    if _INSIDE_AN_AUDIT in os.environ:
        cause = "a hook that is being audited started another audit"
        raise Blind("not-inside-an-audit", cause, "give `assay audit` a hook of its own")
    with ExitStack() as stack:
        session = Session(tree, stack.enter_context(tree.on_disk()), timeout)
        # Workers are out of reach of the terminal's signals, so each must end in our clean-up.
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            is_ours = threading.current_thread() is threading.main_thread()
            if number and is_ours and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        stack.callback(session.close)
        yield session
