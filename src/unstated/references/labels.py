"""The closed sets of labels that an anaphor can have."""

KINDS = ("gap", "pronoun", "nominal", "contrast")
ROLES = ("subject", "object", "possessive", "topic", "other")
PRONOUNS = ("我", "我们", "你", "你们", "他", "她", "它", "他们", "她们", "它们")

# Ranked after the spans, in this order, for every anaphor. For a nominal or a contrast, "none"
# means that it brings in something new.
OUTSIDE_REFERENTS = ("speaker", "addressee", "none")

PRONOUNS_OF = {
    "speaker": PRONOUNS[:2],
    "addressee": PRONOUNS[2:4],
    "text": PRONOUNS[4:],
    "none": PRONOUNS[2:],
}
