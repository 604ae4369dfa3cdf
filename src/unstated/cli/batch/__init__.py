"""Many records, from their files through a model to their output."""
