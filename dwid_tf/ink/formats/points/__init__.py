"""What tables and JSON share: the names and units of values, and where strokes start."""
