"""Trying other people's hooks: real pre-commit, in a scratch copy of the repository."""
