"""What only `assay audit` uses."""
