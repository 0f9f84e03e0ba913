"""The configs of evaluation tools, with the files, templates and regexes that they use."""

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
