"""The audit's word lists."""

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
