"""The word lists of this package, and its stock of faults."""

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
FAULTS = WordLists(__file__, "faults")
