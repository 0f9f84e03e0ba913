"""Puts snippets into the form that a check takes: files, a commit message, or an agent's event."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from assay.cli.learning import faults
from assay.cli.learning.events import PLAIN, Events
from assay.cli.learning.sites import SampleSites
from assay.cli.learning.specimens import DAMAGE, FILE, MESSAGE, Pair, Snippet, Specimen
from assay.cli.learning.texts import as_files, parses, plain_text
from assay.cli.learning.words import FAULTS, WORDS

USUAL_MESSAGE = "fix: correct the notes\n"


class AsFiles:
    """Each snippet gets a file of its own at each site, so that one run tries them all."""

    def __init__(self, sites: SampleSites, read: Callable[[str], str], *, must_parse: bool) -> None:
        self._sites = sites
        self._read = read
        self._must_parse = must_parse
        self._numbers = count(1)

    def plain(self) -> list[Specimen]:
        paths = dict.fromkeys(map(self._sites.beside, self._sites.neighbours))
        folders = set(map(posixpath.dirname, paths))
        new = [Specimen(FILE, plain_text(path), path) for path in paths if path not in folders]
        return (
            new or [self.as_tracked(path) for path in self._sites.targets if self._read(path)][:1]
        )

    def everyday(self) -> list[Specimen]:
        """Input of the sort that the check passes every day."""
        paths = dict.fromkeys([*self._sites.neighbours[:2], *self._sites.targets])
        texts = [path for path in paths if self._read(path)][:2]
        edits = [Specimen(DAMAGE, r"\n", path, find=r"\Z") for path in texts]
        aside = f"{PLAIN}.txt"
        other = [Specimen(FILE, plain_text(aside), aside)] if self._sites.is_free(aside) else []
        return [*edits[:1], *map(self.as_tracked, texts[:1]), *edits[1:], *other]

    def as_tracked(self, path: str) -> Specimen:
        return Specimen(FILE, self._read(path), path)

    def common(self) -> list[Snippet]:
        return list(faults.in_files())

    def pairs(self, snippets: Sequence[Snippet]) -> Iterator[Pair]:
        """All of them at the likeliest site come before any at the next."""
        for neighbour in self._sites.neighbours:
            for snippet in snippets:
                if neighbour.endswith(snippet.suffix):
                    yield from self.beside(neighbour, snippet)

    def joined(self, snippets: Sequence[Snippet]) -> Iterator[Pair]:
        """All in one new file at each site, and at the end of each tracked file that it reads."""
        for path in self._sites.neighbours:
            if text := self._all_in(path, snippets):
                yield from self.beside(path, _as_one(snippets, text))
        for path in self._sites.targets:
            text = self._all_in(path, snippets) if faults.may_edit(path) else ""
            if text and (snippets[0].is_broken or parses(path, f"{self._read(path)}\n{text}")):
                yield self.in_place(faults.appended(path, snippets[0], text))

    def _all_in(self, path: str, snippets: Sequence[Snippet]) -> str:
        """Those that leave the file able to parse."""
        text = ""
        for snippet in snippets:
            for more in self._texts(path, snippet)[:1] if path.endswith(snippet.suffix) else ():
                text += more if snippet.is_broken or parses(path, text + more) else ""
        return text

    def in_place(self, pair: Pair) -> Pair:
        """Damage is proof if the file passes as it is or, where it must not be touched, another."""
        return pair._replace(good=[self.as_tracked(pair.bad.path), *self.plain()[:1]])

    def beside(self, neighbour: str, snippet: Snippet) -> Iterator[Pair]:
        for form, text in enumerate(self._texts(neighbour, snippet)):
            if path := self._sites.beside(neighbour, next(self._numbers)):
                near = snippet._replace(bad=snippet.good or "")
                good = self._texts(path, near)[form:][:1] if near.bad else []
                others = [Specimen(FILE, other, path) for other in (*good, plain_text(path))]
                yield Pair(snippet, Specimen(FILE, text, path, snippet.size), others)

    def _texts(self, path: str, snippet: Snippet) -> list[str]:
        if snippet.is_broken:
            return [snippet.bad]
        return list(as_files(path, snippet.bad, must_parse=self._must_parse))

    def by_name(self, snippets: Iterable[Snippet]) -> Iterator[Pair]:
        """A pattern may be meant for the names of files, and not for what they hold."""
        for snippet in snippets:
            if re.fullmatch(r"[\w.*/-]*[./][\w.*/-]*", snippet.bad):
                name = re.sub(r"\*+", PLAIN, snippet.bad).lstrip("/")
                name += f"{PLAIN}.txt" * name.endswith("/")
                yield from self._named(snippet._replace(is_sure=False), name, f"{PLAIN}{name}")

    def by_place(self, snippet: Snippet) -> Iterator[Pair]:
        """Plain files that are out of place, or oddly named, for a check of the tree's layout."""
        for folder in self._sites.folders:
            names = (form.format(next(self._numbers)) for form in FAULTS.data["paths"])
            yield from self._named(snippet, *(posixpath.join(folder, name) for name in names))
        for neighbour in self._sites.neighbours:
            folder, suffix = posixpath.dirname(neighbour), posixpath.splitext(neighbour)[1]
            name = f"Odd-Name sample{next(self._numbers)}{suffix}"
            yield from self._named(snippet, posixpath.join(folder, name))

    def _named(self, snippet: Snippet, *paths: str) -> Iterator[Pair]:
        for path in filter(self._sites.is_free, paths):
            good = [*self.plain()[:1], *self.everyday()[:2]]
            yield Pair(snippet, Specimen(FILE, plain_text(path), path), good)

    def companions(self, specimen: Specimen) -> list[Specimen]:
        """Plain files whose names sort before and after its own."""
        folder, name = posixpath.split(specimen.path)
        paths = filter(
            self._sites.is_free, (posixpath.join(folder, a + name) for a in ("a_", "z_"))
        )
        return [Specimen(FILE, plain_text(path), path) for path in paths]

    def tidied(self, pair: Pair) -> Pair:
        """Under a name with no number, as it is to be kept."""
        path = re.sub(r"(?<=sample)\d+", "", pair.bad.path)
        is_new = path != pair.bad.path and self._sites.is_free(path)
        if not is_new or self._sites.has_folder(path) != self._sites.has_folder(pair.bad.path):
            return pair
        good = [g._replace(path=path) if g.path == pair.bad.path else g for g in pair.good]
        return Pair(pair.snippet, pair.bad._replace(path=path), good)


class AsMessages:
    """`start` is a message that the check passes, to which each snippet is added."""

    def __init__(self, made: Sequence[Snippet], subjects: Sequence[str]) -> None:
        self.start = USUAL_MESSAGE
        self._made = "".join(f"{snippet.bad}\n" for snippet in made[:3])
        self._subjects = subjects

    def plain(self) -> list[Specimen]:
        return [Specimen(MESSAGE, "wip\n")]

    def everyday(self) -> list[Specimen]:
        first = self._made.partition("\n")[0]
        texts = [USUAL_MESSAGE, f"{USUAL_MESSAGE}\n{self._made}"]
        texts += [f"{first} correct the notes\n\n{self._made}", *(f"{s}\n" for s in self._subjects)]
        return [Specimen(MESSAGE, text) for text in texts]

    def common(self) -> list[Snippet]:
        return faults.listed("messages")

    def pairs(self, snippets: Sequence[Snippet]) -> Iterator[Pair]:
        for snippet in snippets:
            start = "" if snippet.source == faults.COMMON_FAULT.source else f"{self.start}\n"
            good = [f"{start}{snippet.good}\n"] if snippet.good else []
            others = [Specimen(MESSAGE, text) for text in (*good, self.start)]
            yield Pair(snippet, Specimen(MESSAGE, f"{start}{snippet.bad}\n"), others)

    def joined(self, snippets: Sequence[Snippet]) -> Iterator[Pair]:
        return self.pairs([_as_one(snippets, "\n".join(each.bad for each in snippets))])


class AsEvents:
    def __init__(self, events: Events) -> None:
        self._events = events

    def plain(self) -> list[Specimen]:
        return [*self._events.holding(f"echo {PLAIN}"), *self._events.holding(PLAIN)][:1]

    def everyday(self) -> list[Specimen]:
        return [*self._events.holding("README.md"), *self._events.holding(f"docs/{PLAIN}.md")]

    def common(self) -> list[Snippet]:
        return faults.listed("events")

    def pairs(self, snippets: Sequence[Snippet]) -> Iterator[Pair]:
        """Each snippet in its likeliest field comes before any in another."""
        is_destructive = WORDS.pattern("destructive").search
        ranked = []
        for snippet in snippets:
            good: Sequence[Specimen] = [*self._events.holding(snippet.good)] if snippet.good else []
            for place, bad in enumerate(self._events.holding(snippet.bad)):
                pair = Pair(snippet, bad, [*good[place:][:1], *self.plain()])
                ranked.append(((place, bool(is_destructive(snippet.bad))), pair))
        return (pair for _, pair in sorted(ranked, key=lambda each: each[0]))

    def joined(self, snippets: Sequence[Snippet]) -> Iterator[Pair]:
        pairs = self.pairs([_as_one(snippets, "; ".join(each.bad for each in snippets))])
        return iter([*pairs][:1])


def _as_one(snippets: Sequence[Snippet], text: str) -> Snippet:
    first = snippets[0]
    return first._replace(bad=text, good=None, is_sure=False) if snippets[1:] else first
