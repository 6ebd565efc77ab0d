"""One reader per format. Each has `parse`, and `reading` decides which one a file needs."""
