from assay.checks.launchers import operands, option_values, program

__all__ = ["operands", "option_values", "program"]
