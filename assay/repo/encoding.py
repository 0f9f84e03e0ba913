"""Names that other modules still import."""

BINARY = "binary"
UTF_8 = "utf-8"
