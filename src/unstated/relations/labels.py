"""The closed sets of labels that a relation can have. Senses come from the model."""

TYPES = ("implicit", "explicit", "none")
