"""Ink, the files that hold it, and corpora of it. Knows nothing of the methods."""
