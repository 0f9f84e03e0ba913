"""TOML, in any of Unicode's encodings: tomli alone rejects a Windows editor's BOM."""

from __future__ import annotations

from assay.errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from assay.repo.text import File


def read_toml(file: File) -> dict[str, Any]:
    import tomli

    try:
        table = tomli.loads(text := file.text())
    except tomli.TOMLDecodeError as error:
        cause = f"is not valid TOML: {error.msg}"
        raise Unreadable(file.path, cause, "correct that line", error.lineno) from None
    except RecursionError:
        raise Unreadable(file.path, "is nested too deeply", "flatten it") from None
    except ValueError:
        raise Unreadable(file.path, "has a number that is too long", "quote it") from None
    # A value that has lost its accents would match nothing, and say nothing of it.
    if "\ufffd" in text and "\ufffd" in str(table) and not file.holds("\ufffd".encode()):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise Unreadable(file.path, "is not UTF-8, as TOML has to be", "save it as UTF-8", line)
    return table
