"""Whether a name is another one, mistyped."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from itertools import zip_longest

from assay.detectors.doc_refs.slugs import letters

_ALIKE, _LONGEST_SLIP = 0.8, 2  # by difflib's ratio, and in letters


def is_a_slip(written: str, names: Iterable[str]) -> bool:
    """Another number or another start, as in `uninstall`, more likely makes one of a series."""
    rivals = [
        name
        for name in names
        if name[:1] == written[:1] and abs(len(name) - len(written)) <= _LONGEST_SLIP
        if name != written and (name + written).isalpha()
    ]
    if not rivals:
        return False
    from difflib import get_close_matches

    return bool(get_close_matches(written, rivals, 1, _ALIKE))


def differs_by_a_slip(written: str, path: str) -> bool:
    """Whether the two paths are alike but for one mistyped name, in Markdown or MDX."""
    (stem, ending), (other_stem, other_ending) = map(posixpath.splitext, (written, path))
    if ending.rstrip("x") != other_ending.rstrip("x"):
        return False
    pairs = zip_longest(stem.split("/"), other_stem.split("/"), fillvalue="")
    unlike = [(letters(one), letters(other)) for one, other in pairs if one != other]
    return len(unlike) == 1 and is_a_slip(unlike[0][0], unlike[0][1:])
