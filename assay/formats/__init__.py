"""Parsers that two or more detectors share.

They import third-party libraries inside their functions. A broken dependency then fails behind
the gate, as UNSOUND, and a hook pays only for the libraries that it uses.
"""
