"""The inventory of a repository's own checks, with one reader for each source."""

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
