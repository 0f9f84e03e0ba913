"""What `assay init` is made of."""
