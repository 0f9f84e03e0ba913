"""Everything that may run, from each starter. Where that is in doubt, it does run."""
