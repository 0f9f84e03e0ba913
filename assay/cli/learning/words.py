"""The word lists of this package."""

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
