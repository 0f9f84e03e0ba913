"""One audit's workers and scratch copies, none of which outlives it, however it ends."""

from __future__ import annotations

import os
import re
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from assay.checks.managers.model import CLAUDE_CODE, LEFTHOOK, LINT_STAGED, PRE_COMMIT, PREK
from assay.detectors.audit_hooks.trial.agent import Agent
from assay.detectors.audit_hooks.trial.copy import Copy
from assay.detectors.audit_hooks.trial.environments import is_virtualenv
from assay.detectors.audit_hooks.trial.managers import (
    REAL,
    PlainRun,
    PreCommit,
    Trial,
    as_yaml,
    find_program,
)
from assay.detectors.audit_hooks.trial.origin import AuditedRepository
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.trial.resolved import (
    FILTER_KEYS,
    MANIFEST_KEYS,
    META,
    RUN_NO_COMMAND,
    Resolved,
)
from assay.detectors.audit_hooks.trial.runner import HookRun, Refused, Runner
from assay.detectors.audit_hooks.words import WORDS
from assay.errors import Blind
from assay.repo.scratch import scratch_environment
from assay.repo.tree import Tree

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_COPIES = 4
UNSTAGED = "it mends the file on disk and exits 0, so the commit keeps the fault"
_INSIDE_AN_AUDIT = "ASSAY_AUDITING"


@dataclass
class Bench:
    """One copy, lent for the runs of one check."""

    session: Session
    copy: Copy
    _activated: dict[str, str] = field(default_factory=dict)

    def bring_environments(self, command: str, folder: str) -> bool:
        """Give it the environments that this command may run from. True if any were copied."""
        for launcher, asking in WORDS.data["launchers-with-an-outside-environment"].items():
            if f"{launcher} run" in command and "VIRTUAL_ENV" not in self.session.env:
                self._activated |= self.session.outside_environment(f"{launcher} {asking}", folder)
        return self.copy.bring_environments(command)

    def run(self, trial: Trial, plant: Plant) -> HookRun:
        manager = self._laid(trial, plant)
        run = manager.run(self.session.runner, plant)
        run = run._replace(output=run.output.replace(self.copy.root + os.sep, ""))
        rewritten = self.copy.rewritten(plant)
        if rewritten and not manager.takes_up_fixes and rewritten.keys() <= {*self.copy.modified()}:
            return run if run.code else run._replace(why=UNSTAGED)
        return run._replace(rewritten=rewritten)

    def install(self, trial: Trial) -> None:
        """Build the hook's environment. Raises `Refused`."""
        hook, session = trial.hook, self.session
        if hook.listed.manager == PREK and (prek := session.program(hook)):
            if hook.has_manifest or hook.language not in ("system", "script", *RUN_NO_COMMAND):
                folder = self._laid(trial, Plant()).folder
                command = [prek, "install-hooks", f".:{hook.listed.id}"]
                (code, _), said = session.set_up("execute", command, "", folder=folder)
                if code:
                    raise Refused(said)
        elif hook.listed.manager in (PRE_COMMIT, PREK):
            session.set_up("install", as_yaml(hook.pre_commit_config()))

    def keep(self, trial: Trial, plant: Plant) -> tuple[str, list[str]]:
        """Leave the copy with this plant in it. Gives the folder and the command to run there."""
        manager = self._laid(trial, plant)
        self.session.copies.remove(self.copy)
        return manager.folder, manager.command(plant)

    def _laid(self, trial: Trial, plant: Plant) -> PlainRun:
        hook, env = trial.hook, self.copy.environment(self.session.env | self._activated)
        env |= {"CI": "true"} if trial.is_ci else {}
        if "--active" in hook.command:  # `uv run` would sync the activated environment
            env["UV_NO_SYNC"] = "1"
        if program := self.session.program(hook):
            manager = REAL[hook.listed.manager](trial, self.copy, env, program)
        elif hook.listed.manager == CLAUDE_CODE and not hook.always_run:
            manager = Agent(trial, self.copy, env)
        else:
            manager = (PreCommit if hook.top else PlainRun)(trial, self.copy, env)
        env["PWD"] = manager.folder
        ground = {**plant.ground, **trial.ground, **manager.ground()}
        self.copy.lay(replace(plant, ground=ground), committed=trial.is_committed)
        return manager


class Session:
    def __init__(self, origin: AuditedRepository, timeout: float) -> None:
        self.origin = origin
        self.runner = Runner(timeout)
        env = scratch_environment()
        self.env = {name: env[name] for name in env if name not in WORDS["variables-of-a-run"]}
        # The user's SKIP is replaced by ours, for a hook that runs pre-commit in its turn.
        self.env |= {"SKIP": "audit-hooks", _INSIDE_AN_AUDIT: "1"}
        self.copies: list[Copy] = []  # one that is taken from here is the user's to keep
        self._free: list[Copy] = []
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_COPIES))
        self._unreachable: dict[str, Refused] = {}  # so that a dead server is waited for only once
        self._found = cache(self._find)
        self.outside_environment = cache(self._outside_environment)

    def set_up(self, job: str, *arguments: object, folder: str = "") -> Any:
        # git's settings from the environment may hold what is needed to reach a hook's server.
        env = self.env | {"GIT_CONFIG_COUNT": os.environ.get("GIT_CONFIG_COUNT", "0")}
        return self.runner.set_up(job, folder or self.origin.root, env, *arguments)

    def resolve(self, hook: Resolved) -> Resolved:
        """The hook with what its manifest adds. This clones its repository."""
        config, repo = as_yaml(hook.pre_commit_config()), hook.listed.repo
        if repo in self._unreachable:
            raise self._unreachable[repo]
        try:
            keys, _ = self.set_up("resolve", config, MANIFEST_KEYS + FILTER_KEYS)
        except Refused as refusal:
            if "unable to access" in str(refusal):
                self._unreachable[repo] = refusal
            raise
        return hook.with_manifest(keys)

    def program(self, hook: Resolved) -> str:
        """The real manager, if it is installed and can run this hook alone."""
        listed = hook.listed
        has_a_name = listed.job not in (listed.keys.get("run"), listed.keys.get("script"))
        can_run_it = {
            PREK: listed.repo != META,  # whose samples take the place of the config
            LEFTHOOK: not hook.changes and "," not in listed.job and has_a_name,
            LINT_STAGED: hook.pass_filenames,  # or else its config is a program
        }
        return self._found(listed.manager, listed.folder) if can_run_it.get(listed.manager) else ""

    def _find(self, manager: str, folder: str) -> str:
        root = self.origin.root
        program = find_program(manager, [os.path.join(root, folder), root], self.env)
        if program and manager == LEFTHOOK:  # before version 2, it had no option to run one job
            version = self.runner.execute([program, "version"], os.sep, self.env).stdout
            return program if re.match(r"[2-9]|\d\d", version) else ""
        return program

    def _outside_environment(self, question: str, folder: str) -> dict[str, str]:
        """It is found by the project's path, so in a copy the launcher would make another."""
        project = os.path.join(self.origin.root, folder)
        path = self.runner.execute(question.split(), project, self.env).stdout.strip()
        return {"VIRTUAL_ENV": path} if is_virtualenv(path) else {}

    @contextmanager
    def bench(self) -> Iterator[Bench]:
        try:
            copy = self._free.pop()
        except IndexError:
            self.copies.append(copy := Copy(self.origin, self.runner.check_running))
            copy.fill()
        copy.start()
        try:
            yield Bench(self, copy)
        finally:
            self._free += [copy] if copy in self.copies else []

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
    endings = list(_endings())

    def deafen() -> None:
        for number in endings:  # a second Ctrl-C would leave a copy behind
            signal.signal(number, signal.SIG_IGN)

    def interrupt(*_: object) -> None:
        deafen()
        raise KeyboardInterrupt

    with ExitStack() as stack:
        # Workers are out of reach of the terminal's signals, so each must end in our clean-up.
        for number in endings:
            stack.callback(signal.signal, number, signal.signal(number, interrupt))
        session = Session(AuditedRepository(tree, *stack.enter_context(tree.on_disk())), timeout)
        stack.callback(session.close)
        stack.callback(deafen)
        yield session


def _endings() -> Iterator[int]:
    """The signals that would end this process, if it is for us to handle them."""
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                yield number
