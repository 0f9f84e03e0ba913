"""The inventory of a repository's own checks, with one reader for each source."""
