"""Scoring results against labels. Only `suite` and `calibration` run a model."""
