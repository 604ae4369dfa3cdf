"""TIASL: Guo et al., COLING 2018."""
