"""Corpora as typed examples."""
