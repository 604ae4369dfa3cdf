"""Clauses as punctuation shows them, for converters and baselines that have no model."""

CLAUSE_ENDS = frozenset("，,。！!？?；;：:…\n")
_QUOTES_AND_SPACES = frozenset('“”‘’「」『』" \u3000')


def clause_start(text: str, offset: int) -> int:
    """Where the punctuated clause that holds `offset` begins."""
    start = offset
    while start > 0 and not _ends_clause(text, start - 1):
        start -= 1
    while start < offset and text[start] in _QUOTES_AND_SPACES:
        start += 1
    return start


def _ends_clause(text: str, index: int) -> bool:
    around = text[max(index - 1, 0) : index + 2]
    inside_number = text[index] in ",:：" and around[0].isdigit() and around[-1].isdigit()
    return text[index] in CLAUSE_ENDS and not inside_number
