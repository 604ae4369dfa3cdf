"""HAN-PL and TIASL as printed, with the papers' experiments."""
