"""One pass of a detector over a tree, real or sample: what it is given and what it accounts for."""

from __future__ import annotations

from time import monotonic

from assay.errors import Blind, Unreadable
from assay.gate.accounts import unbalanced
from assay.gate.control_files import BASELINE_PATH, user_path
from assay.gate.known_bad import lost
from assay.gate.suppression import suppressions
from assay.repo.binary import is_apple_double
from assay.repo.globs import Globs
from assay.repo.text import BINARY, EXCLUDE_IT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from assay.gate.known_bad import KnownBad
    from assay.gate.model import Finding, Hook, Settings
    from assay.repo.text import File
    from assay.repo.tree import Tree

    Check = Callable[[File], Iterable[Finding]]
    Visit = Callable[[str], Iterable[Finding]]
    Accounts = tuple[dict[str, int], dict[str, int], list[str], dict[str, Unreadable], int]

WORTH_SHARING = 0.03  # seconds of work ahead, from which starting more processes pays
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
        self.exhaustive = False  # a baseline is being written
        self.known_bad: KnownBad | None = None  # a real scan's, until it has been found
        self.passed_over = 0  # left out while no file was being checked, so perhaps files
        self._handled = 0
        self._largest = 0

    def count(self, what: str, number: int = 1) -> None:
        """Count what was read, under a plural noun."""
        self.counts[what] = self.counts.get(what, 0) + number

    def leave_out(self, reason: str, number: int = 1) -> None:
        """Count what was not judged."""
        if number:
            self.left_out[reason] = self.left_out.get(reason, 0) + number
            self.passed_over += 0 if self.reading else number

    def note(self, sentence: str) -> None:
        """Say something that qualifies the verdict."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def refuse(self, problem: Unreadable) -> None:
        """Record an unreadable input and go on. There will be no verdict."""
        self.unreadable.setdefault(problem.cause, problem)

    def needs_every_finding(self) -> bool:
        """Whether a first finding may be in a baseline, so that to stop there is not enough."""
        return self.exhaustive or self.tree.exists(BASELINE_PATH)

    def without_excluded(self, paths: Sequence[str]) -> list[str]:
        own_controls = (user_path(self.hook.id), self.authors_path)  # bad on purpose
        kept = [path for path in paths if path not in own_controls]
        if self.excluded:
            exempt = self.known_bad.path if self.known_bad else None
            kept = [path for path in kept if path == exempt or path not in self.excluded]
        self.leave_out("excluded", len(paths) - len(kept))
        return kept

    def require_some(self, candidates: Sequence[str]) -> None:
        """Fail if `exclude` hides all that the repository holds for this hook."""
        if candidates and all(path in self.excluded for path in candidates):
            cause = f"exclude = {self.excluded.patterns} hides every file that this hook would read"
            raise Blind("exclude-leaves-files", cause, "narrow it, or remove the hook")

    def each_file(
        self, check: Check, paths: Iterable[str] | None = None, *, binaries: bool = False
    ) -> Iterator[Finding]:
        """Run `check` on each text file, accounting for those that are skipped or unreadable."""
        return self._with_known_bad(check, paths, binaries, may_share=False)

    def each_file_in_parallel(
        self, check: Check, paths: Sequence[str] | None = None, *, binaries: bool = False
    ) -> Iterator[Finding]:
        """`each_file` for a `check` that parses, and keeps nothing between files but caches."""
        return self._with_known_bad(check, paths, binaries, may_share=True)

    def read_known_bad_alone(self) -> None:
        """If the detector has not taken it through `each_file`, it still tries the reader."""
        list(self.each_file(lambda file: (), ()))

    def _with_known_bad(
        self, check: Check, paths: Iterable[str] | None, binaries: bool, *, may_share: bool
    ) -> Iterator[Finding]:
        """It goes last, where a loop that stops early loses it. The detector never sees it."""
        bad = self.known_bad
        bad_path = bad.path if bad else None
        listed = [*(self.paths if paths is None else paths), *([bad_path] if bad_path else ())]

        def visit(path: str) -> Iterable[Finding]:
            self._handled += 1
            if path == bad_path and bad:
                return bad.findings()
            return self._visit(path, check, binaries)

        handled, came_back = self._handled, not bad
        for finding in self._visit_all(visit, listed, may_share):
            if bad and getattr(finding, "path", "") == bad_path:
                came_back = True
            else:
                yield finding
        if not came_back:
            raise lost("its finding did not come back")
        if (handled := self._handled - handled) < len(listed):
            raise unbalanced(f"the results for {len(listed) - handled:,} files did not come back")
        self.known_bad = None

    def _takes_binary(self, path: str, binaries: bool) -> bool:
        """One that is named as this hook's kind of file is read, and so refused if it is none."""
        return not is_apple_double(path) if self.hook.has_a_kind else binaries

    def _visit(self, path: str, check: Check, binaries: bool) -> list[Finding]:
        self.reading, found = path, []
        try:
            file = self.tree.open(path)
            if self.hook.takes_files:
                self._examine(file)
            if file.is_encrypted and not binaries:
                self.leave_out("encrypted files")
            elif file.skipped and not (
                file.skipped == BINARY and self._takes_binary(path, binaries)
            ):
                self.leave_out(file.skipped)
            else:
                self.counts["files"] += 1
                found = list(check(file))
        except Unreadable as problem:
            self.refuse(problem)
        except (RecursionError, MemoryError) as error:
            cause = "is too large" if isinstance(error, MemoryError) else "is nested too deeply"
            self.refuse(Unreadable(path, cause, f"simplify it, or {EXCLUDE_IT}"))
        self.reading = ""
        return found

    def _examine(self, file: File) -> None:
        """The reader checks each size itself. One that is broken shows at the extremes."""
        if not 0 < file.size < self._largest:
            self._largest = max(self._largest, self.tree.confirm(file).size)
        if file.is_lfs_pointer:
            if self.hook.has_a_kind:
                cause = "is a Git LFS pointer, not the file itself"
                raise Unreadable(file.path, cause, f"run `git lfs pull`, or {EXCLUDE_IT}")
            self.note("some files are Git LFS pointers; what they stand for was not read")

    def _visit_all(self, visit: Visit, paths: Sequence[str], may_share: bool) -> Iterator[Finding]:
        start = monotonic()

        def is_worth_sharing(done: int, left: int) -> bool:
            ahead = (monotonic() - start) / (done + 1) * left
            return left >= (FEWEST_TO_SHARE if ahead >= WORTH_SHARING else SURELY_WORTH_SHARING)

        for done, path in enumerate(paths):
            if may_share and is_worth_sharing(done, len(paths) - done):
                yield from self._shared(visit, paths[done:])
                return
            yield from visit(path)

    def _shared(self, visit: Visit, paths: Sequence[str]) -> Iterator[Finding]:
        from assay.repo.parallel import share

        def work(part: Sequence[str]) -> tuple[list[Finding], Accounts]:
            self.counts, self.left_out, self.notes, self.unreadable = {"files": 0}, {}, [], {}
            self._handled = 0
            found = [finding for path in part for finding in visit(path)]
            return found, (self.counts, self.left_out, self.notes, self.unreadable, self._handled)

        so_far = self.counts, self.left_out, self.notes, self.unreadable, self._handled
        shares = list(share(work, paths))
        self.counts, self.left_out, self.notes, self.unreadable, self._handled = so_far
        self.tree.awaited.difference_update(paths)
        for found, (counts, left_out, notes, unreadable, handled) in shares:
            yield from found
            for total, part in ((self.counts, counts), (self.left_out, left_out)):
                total.update({what: total.get(what, 0) + number for what, number in part.items()})
            self.notes += [note for note in notes if note not in self.notes]
            self.unreadable |= unreadable
            self._handled += handled

    def findings(self) -> list[Finding]:
        """Run the detector. The findings come sorted, once each, less those that are silenced."""
        found = {f.key(): f for f in self.hook.scan(self) if f.rule in self.rules}
        kept = []
        path: str | None = None
        suppressed: set[tuple[int, str]] = set()
        for key in sorted(found):
            finding = found[key]
            if finding.path != path:
                path = self.reading = finding.path
                suppressed = suppressions(self.tree, path)
            if path in self.excluded:
                self.leave_out("excluded findings")
            elif (finding.line, finding.rule) in suppressed:
                self.leave_out("suppressed")
                self.suppressed.add((finding.path, finding.line, finding.rule))
            else:
                kept.append(finding)
        self.reading = ""
        return kept
