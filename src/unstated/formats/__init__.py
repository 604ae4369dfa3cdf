"""Reading input and writing results."""
