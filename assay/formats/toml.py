"""TOML, as people save it: tomli alone rejects a Windows editor's BOM or code page."""

from __future__ import annotations

from assay.errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from assay.repo.text import File


def read_toml(file: File) -> dict[str, Any]:
    import tomli

    try:
        return tomli.loads(file.as_saved().text())
    except tomli.TOMLDecodeError as error:
        cause = f"is not valid TOML: {error.msg}"
        raise Unreadable(file.path, cause, "correct that line", error.lineno) from None
    except RecursionError:
        raise Unreadable(file.path, "is nested too deeply", "flatten it") from None
    except ValueError:
        raise Unreadable(file.path, "has a number that is too long", "quote it") from None
