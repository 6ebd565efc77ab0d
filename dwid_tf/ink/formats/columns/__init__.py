"""Ink with one point to a row: CSV or TSV under a header, and the tablets' bare columns."""

from dwid_tf.ink.formats.columns.bare import is_bare, parse_bare
from dwid_tf.ink.formats.columns.named import parse_named

__all__ = ["is_bare", "parse_bare", "parse_named"]
