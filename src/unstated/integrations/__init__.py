"""Thin adapters between `Analyzer` and other tools."""
