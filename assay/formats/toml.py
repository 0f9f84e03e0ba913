"""TOML, in any encoding that the text reader takes: tomli alone rejects a Windows editor's BOM."""

from __future__ import annotations

from assay.errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from assay.repo.text import File


def read_toml(file: File) -> dict[str, Any]:
    import tomli

    try:
        return tomli.loads(file.text())
    except tomli.TOMLDecodeError as error:
        cause = f"is not valid TOML: {error.msg}"
        raise Unreadable(file.path, cause, "correct that line", error.lineno) from None
    except RecursionError:
        raise Unreadable(file.path, "is nested too deeply", "flatten it") from None
    except ValueError:
        raise Unreadable(file.path, "has a number that is too long", "quote it") from None
