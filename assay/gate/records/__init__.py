"""How a scan gets its records, and proves that it can read them in the user's `fields`.

A hook declares `fields_setting("brand", "answer")`, derives `field_controls(real, ...)`, and reads:

    for record in read_records(scan, file, needs=("brand", "answer")):
        record.line, record.text("answer"), record.flag("passed"), record.number("score")
"""

from assay.gate.records.fields import field_controls, fields_setting, with_fields
from assay.gate.records.kinds import (
    OTHER_KIND,
    has_file_of_kind,
    keys_in,
    measures_quality,
    speaks_of_evaluation,
)
from assay.gate.records.search import INCOMPLETE, lacks_fields, read_records

__all__ = [
    "INCOMPLETE",
    "OTHER_KIND",
    "field_controls",
    "fields_setting",
    "has_file_of_kind",
    "keys_in",
    "lacks_fields",
    "measures_quality",
    "read_records",
    "speaks_of_evaluation",
    "with_fields",
]
