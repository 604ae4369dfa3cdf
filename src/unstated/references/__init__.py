"""Anaphors and their antecedents. A gap is an anaphor with no words."""
