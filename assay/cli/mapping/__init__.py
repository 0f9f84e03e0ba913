"""What `assay map` is made of."""
