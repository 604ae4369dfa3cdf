"""Discourse relations: the units that they join, and how scores become relations."""
