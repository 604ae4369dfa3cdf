"""Training: networks, losses, the loop and export. It needs the `train` extra."""
