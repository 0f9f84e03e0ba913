"""A hook's command line, as pre-commit and `assay run` use it."""

from __future__ import annotations

import os
import sys

from assay.errors import Blind, UsageError
from assay.gate.reports import FORMATS, render
from assay.gate.reports.report import EXIT_UNSOUND, EXIT_USAGE
from assay.gate.terminal import say, write
from assay.repo.own_process import own_the_process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from assay.gate.gate import Request
    from assay.gate.model import Hook
    from assay.repo.worktree import WorkTree

EXIT_INTERRUPTED = 130


def main(
    hook: Hook,
    argv: Sequence[str] | None = None,
    *,
    without_names: str = "",
    tree: WorkTree | None = None,
) -> int:
    """Run a hook, print its report and return its exit code. `argv` defaults to the process's."""
    if argv is None:
        own_the_process()

    def run() -> int:
        from assay.gate import gate  # by now the collector is spared its many modules

        request, format_name = _parse(hook, sys.argv[1:] if argv is None else argv, without_names)
        # Standard output holds one object when a program is reading it.
        request.emit = lambda line: say(line, to_stderr=format_name != "text")
        request.tree = tree
        report = gate.run(hook, request)
        write(render(report, format_name))
        return report.exit_code

    return guarded(hook.id, run)


def guarded(name: str, command: Callable[[], int]) -> int:
    """Run a command so that every failure is a message and an exit code, never a traceback."""
    try:
        return command()
    except UsageError as error:
        say(f"{name}: {error}", to_stderr=True)
        return EXIT_USAGE
    except Blind as error:
        say(f"{name}: UNSOUND - {error.cause}; {error.remedy}", to_stderr=True)
        return EXIT_UNSOUND
    except KeyboardInterrupt:
        say(f"{name}: interrupted; no verdict given", to_stderr=True)
        return EXIT_INTERRUPTED
    except Exception as error:
        from assay.gate.proof import describe_crash

        say(f"{name}: UNSOUND - {describe_crash(error)}", to_stderr=True)
        return EXIT_UNSOUND


def _parse(hook: Hook, argv: Sequence[str], without_names: str) -> tuple[Request, str]:
    from assay.gate.gate import Request
    from assay.gate.selection import ALL_FILES, NAMED

    # Runners pass names without `--`, so a tracked file called `-h` must not be taken for a flag.
    words = [f"./{word}" if word[:1] == "-" and os.path.lexists(word) else word for word in argv]
    if not any(word[:1] == "-" for word in words):
        return Request(words, mode=NAMED if words else without_names or NAMED), "text"
    from assay.gate.arguments import Parser

    parser = Parser(hook.id, hook.summary)
    parser.add_argument("names", nargs="*", metavar="FILE")
    parser.add_argument("--all-files", action="store_true", help="check every tracked file")
    parser.add_argument("--self-test", action="store_true", help="list the controls as they run")
    parser.add_argument("--no-baseline", action="store_true", help="show recorded findings too")
    parser.add_argument("--format", choices=FORMATS, default="text")
    for flag, summary in hook.flags.items():
        parser.add_argument(flag, action="store_true", help=summary, dest=flag)
    end = words.index("--") if "--" in words else len(words)
    given = parser.parse_intermixed_args(words[:end])
    names = given.names + words[end + 1 :]
    if given.all_files and names:
        raise UsageError("--all-files and file names exclude each other; give one of them")
    request = Request(
        names,
        mode=ALL_FILES if given.all_files else NAMED if names else without_names or NAMED,
        baseline=not given.no_baseline,
        self_test=given.self_test,
        options={flag: getattr(given, flag) for flag in hook.flags},
    )
    return request, given.format
