"""Results for people to read: in a terminal, a file or a notebook."""
