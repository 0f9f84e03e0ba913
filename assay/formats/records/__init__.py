"""Records from JSON, JSON Lines, YAML, CSV and TSV, each with its line. See docs/records.md."""

from assay.formats.records.formats import SUFFIXES, holds_records, read_rows, read_values
from assay.formats.records.record import Record

__all__ = ["SUFFIXES", "Record", "holds_records", "read_rows", "read_values"]
