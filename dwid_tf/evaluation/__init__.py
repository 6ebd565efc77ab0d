"""Measuring a method on a manifest: protocols, metrics and the report."""
