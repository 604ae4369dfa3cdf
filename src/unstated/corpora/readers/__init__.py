"""A reader for each layout of corpus files."""
