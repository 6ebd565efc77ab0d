"""DeepWriterID's experiments (section 5), repeated on a corpus at hand."""
