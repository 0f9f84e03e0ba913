"""One pass of a detector over a tree, real or sample: what it is given and what it accounts for."""

from __future__ import annotations

from time import monotonic

from assay.errors import Blind, Unreadable
from assay.gate.control_files import user_path
from assay.gate.suppression import suppressions
from assay.repo.globs import Globs
from assay.repo.text import BINARY, EXCLUDE_IT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from assay.gate.model import Finding, Hook, Settings
    from assay.repo.text import File
    from assay.repo.tree import Tree

    Accounts = tuple[dict[str, int], dict[str, int], list[str], dict[str, Unreadable]]

WORTH_SHARING = 0.03  # seconds of work, after which starting more processes pays
FEWEST_TO_SHARE = 20
SURELY_WORTH_SHARING = 500  # files


class Scan:
    """What a hook's scan function receives.

    paths      the files to check, with exclusions applied; for a message hook, the message
    rules      the ids of the enabled rules; findings of any other are dropped
    options    the hook's own command-line flags, which a control never has
    emit       streams a line to the user at once, for raw output and progress
    """

    def __init__(self, hook: Hook, tree: Tree, settings: Settings) -> None:
        self.hook = hook
        self.tree = tree
        self.settings = settings
        self.paths: Sequence[str] = ()
        self.rules = hook.enabled_rules(settings)
        self.options: Mapping[str, Any] = {}
        self.emit: Callable[[str], None] = lambda line: None
        self.excluded = Globs(settings["exclude"])
        self.counts: dict[str, int] = {"files": 0}
        self.left_out: dict[str, int] = {}
        self.notes: list[str] = []
        self.unreadable: dict[str, Unreadable] = {}
        self.suppressed: set[tuple[str, int, str]] = set()  # path, line and rule
        self.authors_path = ""  # the hook's own control file, as a path from the root
        self.self_test = False  # only the controls will run, and be listed
        self.reading = ""  # names the file in the report of a crash

    def count(self, what: str, number: int = 1) -> None:
        """Count what was read, under a plural noun."""
        self.counts[what] = self.counts.get(what, 0) + number

    def leave_out(self, reason: str, number: int = 1) -> None:
        """Count what was not judged."""
        if number:
            self.left_out[reason] = self.left_out.get(reason, 0) + number

    def note(self, sentence: str) -> None:
        """Say something that qualifies the verdict."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def refuse(self, problem: Unreadable) -> None:
        """Record an unreadable input and go on. There will be no verdict."""
        self.unreadable.setdefault(problem.cause, problem)

    def without_excluded(self, paths: Sequence[str]) -> list[str]:
        own_controls = (user_path(self.hook.id), self.authors_path)  # bad on purpose
        kept = [path for path in paths if path not in own_controls]
        if self.excluded:
            kept = [path for path in kept if path not in self.excluded]
        self.leave_out("excluded", len(paths) - len(kept))
        return kept

    def require_some(self, candidates: Sequence[str]) -> None:
        """Fail if `exclude` hides all that the repository holds for this hook."""
        if candidates and all(path in self.excluded for path in candidates):
            cause = f"exclude = {self.excluded.patterns} hides every file that this hook would read"
            raise Blind("exclude-leaves-files", cause, "narrow it, or remove the hook")

    def each_file(
        self,
        check: Callable[[File], Iterable[Finding]],
        paths: Iterable[str] | None = None,
        *,
        binaries: bool = False,
    ) -> Iterator[Finding]:
        """Run `check` on each text file, accounting for those that are skipped or unreadable."""
        for path in self.paths if paths is None else paths:
            self.reading = path
            try:
                file = self.tree.open(path)
                if file.skipped and not (binaries and file.skipped == BINARY):
                    self.leave_out(file.skipped)
                else:
                    self.counts["files"] += 1
                    yield from check(file)
            except Unreadable as problem:
                self.refuse(problem)
            except (RecursionError, MemoryError) as error:
                cause = "is too large" if isinstance(error, MemoryError) else "is nested too deeply"
                self.refuse(Unreadable(path, cause, f"simplify it, or {EXCLUDE_IT}"))
        self.reading = ""

    def each_file_in_parallel(
        self, check: Callable[[File], Iterable[Finding]], paths: Sequence[str] | None = None
    ) -> Iterator[Finding]:
        """`each_file` for a `check` that parses, and keeps nothing between files but caches."""
        paths = self.paths if paths is None else paths
        deadline = monotonic() + (WORTH_SHARING if len(paths) < SURELY_WORTH_SHARING else 0)
        done = 0
        while done < len(paths) and (len(paths) - done < FEWEST_TO_SHARE or monotonic() < deadline):
            yield from self.each_file(check, paths[done : done + 1])
            done += 1
        if done < len(paths):
            yield from self._shared(check, paths[done:])

    def _shared(
        self, check: Callable[[File], Iterable[Finding]], paths: Sequence[str]
    ) -> Iterator[Finding]:
        from assay.repo.parallel import share

        def work(part: Sequence[str]) -> tuple[list[Finding], Accounts]:
            self.counts, self.left_out, self.notes, self.unreadable = {"files": 0}, {}, [], {}
            found = list(self.each_file(check, part))
            return found, (self.counts, self.left_out, self.notes, self.unreadable)

        so_far = self.counts, self.left_out, self.notes, self.unreadable
        shares = list(share(work, paths))
        self.counts, self.left_out, self.notes, self.unreadable = so_far
        for found, (counts, left_out, notes, unreadable) in shares:
            yield from found
            for what, number in counts.items():
                self.count(what, number)
            for reason, number in left_out.items():
                self.leave_out(reason, number)
            self.notes += [note for note in notes if note not in self.notes]
            self.unreadable |= unreadable

    def findings(self) -> list[Finding]:
        """Run the detector. The findings come sorted, once each, less those that are silenced."""
        found = {f.key(): f for f in self.hook.scan(self) if f.rule in self.rules}
        kept = []
        path, suppressed = None, set()
        for key in sorted(found):
            finding = found[key]
            if finding.path != path:
                path, suppressed = finding.path, suppressions(self.tree, finding.path)
            if path in self.excluded:
                self.leave_out("excluded findings")
            elif (finding.line, finding.rule) in suppressed:
                self.leave_out("suppressed")
                self.suppressed.add((finding.path, finding.line, finding.rule))
            else:
                kept.append(finding)
        return kept
