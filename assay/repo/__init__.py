"""The work tree, a sample, history, scratch copies and processes."""
