"""Writing what a text leaves out back into it."""
