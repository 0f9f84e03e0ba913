"""How each renderer turns a heading into an anchor."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable

_NOT_PLAIN = re.compile(r"[^a-z0-9_ -]")
_NUMBER = re.compile(r"_([0-9]{1,9})$")
_KEPT_BY_GITHUB = ("L", "M", "Nd", "Nl", "Pc")


def github(text: str) -> str:
    """As github-slugger, which Docusaurus uses too: each space is a hyphen, and none is merged."""
    return _NOT_PLAIN.sub("" if text.isascii() else _if_alphabetic, text.lower()).replace(" ", "-")


def _if_alphabetic(found: re.Match[str]) -> str:
    character = found[0]
    is_letter = unicodedata.category(character).startswith(_KEPT_BY_GITHUB)
    # Circled and squared letters are symbols, but Unicode calls them alphabetic.
    return character if is_letter or character.islower() or character.isupper() else ""


def python_markdown(text: str, separator: str = "-", *, keep_unicode: bool = False) -> str:
    words = re.sub(r"[^\w\s-]", "", text if keep_unicode else _ascii(text)).strip().lower()
    return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, words)


def vitepress(text: str) -> str:
    bare = re.sub("[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", text))
    slug = re.sub(r"""[\s~`!@#$%^&*()_+=\[\]{}|\\;:"'“”‘’<>,.?/-]+""", "-", bare).strip("-")
    return ("_" * (slug[:1] in tuple("0123456789")) + slug).lower()


def hugo(name: str) -> str:
    """Of a name in an address."""
    return re.sub(r"[^\w.+~@#-]", "", "-".join(name.lower().split()))


def docutils(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", _ascii(text).lower()).lstrip("-0123456789").rstrip("-")


def letters(text: str) -> str:
    """What all generators agree on: the letters and digits, in order."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


def numbered(slugs: Iterable[str], taken: Iterable[str] = (), mark: str = "-") -> set[str]:
    """The slugs, with a number after each repeat: `-1` on GitHub, `_1` in Python-Markdown."""
    found = set(taken)
    repeats: dict[str, int] = {}
    for slug in slugs:
        stem, unique = slug, slug
        if mark == "_" and (ending := _NUMBER.search(slug)):
            stem = slug[: ending.start()]
            repeats.setdefault(slug, int(ending[1]))
        while unique in found or (mark == "_" and not unique):
            repeats[slug] = repeats.get(slug, 0) + 1
            unique = f"{stem}{mark}{repeats[slug]}"
        found.add(unique)
    return found


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


BY_NAME: dict[str, Callable[[str], str]] = {
    "github": github,
    "hugo": hugo,
    "python-markdown": python_markdown,
    "vitepress": vitepress,
}
