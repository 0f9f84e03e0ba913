"""TOML: the user's as people save it, and our own without parsing it on every commit."""

from __future__ import annotations

import marshal
import os
import sys
from contextlib import suppress

from assay.errors import Unreadable
from assay.repo.text import UTF_8, File

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def read_toml(file: File) -> dict[str, Any]:
    """tomli alone rejects a Windows editor's BOM or code page."""
    import tomli

    try:
        return tomli.loads(file.saved_text())
    except tomli.TOMLDecodeError as error:
        cause = f"is not valid TOML: {error.msg}"
        raise Unreadable(file.path, cause, "correct that line", error.lineno) from None
    except RecursionError:
        raise Unreadable(file.path, "is nested too deeply", "flatten it") from None
    except ValueError:
        raise Unreadable(file.path, "has a number that is too long", "quote it") from None


def read_bundled(*parts: str, check: Callable[[Any], object] | None = None) -> dict[str, Any]:
    """A file that is installed with us. Its tables are kept beside it, as bytecode is.

    They are used only if they were made from these very bytes, and `check` raised nothing then.
    """
    folder, name = os.path.split(path := os.path.join(*parts))
    kept = os.path.join(folder, "__pycache__", f"{name}.{sys.implementation.cache_tag}")
    with open(path, "rb") as stream:
        data = stream.read()
    with suppress(OSError, EOFError, ValueError, TypeError), open(kept, "rb") as stream:
        source, tables = marshal.loads(stream.read())
        if source == data:
            return dict(tables)
    tables = read_toml(File(path, data).read_as(UTF_8))
    if check:
        check(tables)
    if not sys.dont_write_bytecode:
        with suppress(OSError, ValueError):  # a read-only installation, or a table with a date
            os.makedirs(os.path.dirname(kept), exist_ok=True)
            with open(kept, "wb") as stream:
                marshal.dump((data, tables), stream)
    return tables
