"""Dropped pronouns: where they can be, what they can refer to, and how scores become zeros."""
