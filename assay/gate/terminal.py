"""Writing to a terminal, where text from a file or its name must never act as a command."""

from __future__ import annotations

import io
import os
import sys

from assay.errors import Blind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

BOLD, RED, BOLD_RED, GREEN = "1", "31", "1;31", "32"
_VISIBLE_SPACES = "\u00a0\u202f\u3000"


def printable(text: str) -> str:
    """The text with control characters, line breaks and direction overrides spelt as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _VISIBLE_SPACES else ascii(c)[1:-1] for c in text)


def painter() -> Callable[[str, str], str]:
    """A function that makes text printable and, on a terminal that wants colour, colours it."""
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return lambda text, colour: f"\x1b[{colour}m{printable(text)}\x1b[0m"
    return lambda text, colour: printable(text)


def plural(number: int, nouns: str) -> str:
    """`plural(1, "files")` is "1 file"."""
    if number == 1 and nouns.endswith("s") and not nouns.endswith("ss"):
        nouns = nouns[:-3] + "y" if nouns.endswith("ies") else nouns[:-1]
    return f"{number:,} {nouns}"


def write(text: str, *, to_stderr: bool = False) -> None:
    """Print text that is already printable, whatever the locale and whether or not it is read."""
    stream = sys.stderr if to_stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper) and stream.encoding != "utf-8":
        stream.reconfigure(encoding="utf-8")
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python's exit fails too
        # With a broken pipe the reader has had enough, as `head` does, and the verdict stands.
        if not (to_stderr or isinstance(error, BrokenPipeError)):
            cause = f"the report could not be written: {error.strerror}"
            raise Blind("report-is-written", cause, "make room, or send it elsewhere") from None


def say(line: str, *, to_stderr: bool = False) -> None:
    """Print one line that may hold the user's text."""
    write(printable(line), to_stderr=to_stderr)


def progress(line: str) -> None:
    say(line, to_stderr=True)
