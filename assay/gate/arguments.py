"""An argument parser whose complaints take the same path as every other usage error."""

from __future__ import annotations

import argparse
from typing import NoReturn

from assay.errors import UsageError


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str, description: str | None) -> None:
        super().__init__(prog=name, description=description, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see --help")
