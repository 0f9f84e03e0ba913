"""Puts snippets into the form that a check takes: files, a commit message, or an agent's event."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from assay.cli.learning.events import PLAIN, Events
from assay.cli.learning.sites import SampleSites, as_files, plain_text
from assay.cli.learning.specimens import FILE, MESSAGE, Pair, Snippet, Specimen
from assay.cli.learning.words import WORDS

PLAIN_MESSAGE = "wip\n"
USUAL_MESSAGE = "fix: correct the notes\n"


class AsFiles:
    """Each snippet gets a file of its own at each site, so that one run tries them all."""

    def __init__(self, sites: SampleSites, *, must_parse: bool) -> None:
        self._sites = sites
        self._must_parse = must_parse
        self._numbers = count(1)
        self.neighbours = sites.neighbours

    def plain(self) -> list[Specimen]:
        paths = (self._sites.beside(neighbour) for neighbour in self.neighbours)
        return [Specimen(FILE, plain_text(path), path) for path in dict.fromkeys(paths)]

    def pairs(self, snippets: Iterable[Snippet], suffix: str = "") -> Iterator[Pair]:
        alike = [path for path in self.neighbours if path.endswith(suffix)]
        for snippet in snippets:
            for neighbour in alike or self.neighbours:
                yield from self.beside(neighbour, snippet)

    def beside(self, neighbour: str, snippet: Snippet) -> Iterator[Pair]:
        for form, text in enumerate(self._texts(neighbour, snippet.bad)):
            path = self._sites.beside(neighbour, next(self._numbers))
            good = self._texts(path, snippet.good)[form:][:1] if snippet.good else []
            others = [Specimen(FILE, other, path) for other in (*good, plain_text(path))]
            yield Pair(snippet, Specimen(FILE, text, path, snippet.size), others)

    def _texts(self, path: str, text: str) -> list[str]:
        return list(as_files(path, text, must_parse=self._must_parse))

    def by_name(self, snippets: Iterable[Snippet]) -> Iterator[Pair]:
        """A pattern may be meant for the names of files, and not for what they hold."""
        for snippet in snippets:
            if re.fullmatch(r"[\w./-]*[./][\w./-]*", snippet.bad):
                name = snippet.bad.lstrip("/") + f"{PLAIN}.txt" * snippet.bad.endswith("/")
                for path in (name, f"{PLAIN}{name}"):
                    if self._sites.is_free(path):
                        sure_of_nothing = snippet._replace(is_sure=False)
                        yield Pair(
                            sure_of_nothing, Specimen(FILE, plain_text(path), path), self.plain()
                        )

    def by_place(self, snippet: Snippet) -> Iterator[Pair]:
        """Plain files that are out of place, or oddly named, for a check of the tree's layout."""
        for folder in self._sites.folders:
            for form in WORDS.data["odd-paths"]:
                path = posixpath.join(folder, form.format(next(self._numbers)))
                if self._sites.is_free(path):
                    yield Pair(snippet, Specimen(FILE, plain_text(path), path), self.plain())

    def renamed(self, pair: Pair) -> Pair:
        """Under a name with no number, as it is to be kept."""
        folder, name = posixpath.split(pair.bad.path)
        path = posixpath.join(*(re.sub(r"(?<=sample)\d+", "", part) for part in (folder, name)))
        if path == pair.bad.path or not self._sites.is_free(path):
            return pair
        good = [
            each._replace(path=path) if each.path == pair.bad.path else each for each in pair.good
        ]
        return Pair(pair.snippet, pair.bad._replace(path=path), good)


class AsMessages:
    """`start` is a message that the check passes, to which each snippet is added."""

    def __init__(self) -> None:
        self.start = USUAL_MESSAGE

    def plain(self) -> list[Specimen]:
        return [Specimen(MESSAGE, PLAIN_MESSAGE)]

    def pairs(self, snippets: Iterable[Snippet], suffix: str = "") -> Iterator[Pair]:
        for snippet in snippets:
            good = [f"{self.start}\n{snippet.good}\n"] if snippet.good else []
            others = [Specimen(MESSAGE, text) for text in (*good, self.start)]
            yield Pair(snippet, Specimen(MESSAGE, f"{self.start}\n{snippet.bad}\n"), others)


class AsEvents:
    def __init__(self, events: Events) -> None:
        self._events = events

    def plain(self) -> list[Specimen]:
        return [*self._events.holding(f"echo {PLAIN}"), *self._events.holding(PLAIN)][:1]

    def pairs(self, snippets: Iterable[Snippet], suffix: str = "") -> Iterator[Pair]:
        """Each snippet in its likeliest field comes before any in another."""
        is_destructive = WORDS.pattern("destructive").search
        ranked = []
        for snippet in snippets:
            good: Sequence[Specimen] = [*self._events.holding(snippet.good)] if snippet.good else []
            for place, bad in enumerate(self._events.holding(snippet.bad)):
                pair = Pair(snippet, bad, [*good[place:][:1], *self.plain()])
                ranked.append(((place, bool(is_destructive(snippet.bad))), pair))
        return (pair for _, pair in sorted(ranked, key=lambda each: each[0]))
