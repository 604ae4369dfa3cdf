"""GUM's chains, which mark every phrase at its longest, reduced to what our guidelines mark."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.files import RESOURCES, find, read_json
from unstated.corpora.readers.english_chains import (
    DEMONSTRATIVES,
    FIRST_AND_SECOND_PERSON,
    THIRD_PERSON,
    Form,
    Mention,
    references_and_entities,
)
from unstated.corpora.readers.entity_trees import Document, Phrase, parse
from unstated.corpora.readers.mention_edges import children, edges, head_of

_NOUN_LIKE = ("NOUN", "PROPN", "PRON", "NUM", "DET", "ADJ", "SYM", "X")
# Tagged as proper nouns, but "Prince of Spain" must not beat its holder's name.
_OFFICES = frozenset(
    "president professor prince princess king queen emperor duke earl minister secretary "
    "governor senator mayor director chairman chair judge justice bishop".split()
)
_OF_A_CLAUSE = ("nsubj", "csubj", "cop", "aux")


def read(folder: Path, split: Split) -> Reading:
    # A copy of `gum`'s dev and test lists, so that this corpus can be downloaded alone.
    splits = {
        name: s for s, names in read_json(RESOURCES / "gum-split.json").items() for name in names
    }
    reading = Reading()
    for path in find(folder, "dep/GUM_*.conllu"):
        if splits.get(path.stem, "train") != split:
            continue
        genre = path.stem.split("_")[1]
        if genre == "reddit":
            reading.left_out["Reddit documents, whose text is masked"] += 1
            continue
        document = parse(path)
        mentions = _mentions(document, reading.left_out)
        references, entities = references_and_entities(
            document.text, mentions, document.members, reading.left_out
        )
        reading.examples.append(
            Example(
                path.stem,
                "en",
                genre,
                document.text,
                references=references,
                has_all_references=True,
                entities=entities,
                has_whole_chains=True,
            )
        )
    return reading


def _mentions(document: Document, left_out: Counter[str]) -> Iterator[Mention]:
    unmarked = {
        w.span for w in document.words if w.upos == "PRON" and w.form.lower() in THIRD_PERSON
    }
    for phrase in document.phrases:
        head = head_of(document, phrase.words)
        form = _form(document, head, phrase.words)
        if form not in ("pronoun", "clause") and (
            reason := _why_no_mention(document, head, phrase)
        ):
            left_out[reason] += 1
            continue
        span = (
            document.words[head].span
            if form in ("pronoun", "clause")
            else edges(document, head, phrase.words)
        )
        unmarked.discard(span)
        yield Mention(span, form, phrase.chain, may_point_back=phrase.entity_type != "time")
    for span in unmarked:  # expletives, each a chain of its own
        yield Mention(span, "pronoun", f"at {span.start}")


def _form(document: Document, head: int, phrase: range) -> Form:
    word = document.words[head]
    relations = {
        document.words[i].relation.partition(":")[0] for i in children(document, head, phrase)
    }
    if word.upos in ("VERB", "AUX") or not relations.isdisjoint(_OF_A_CLAUSE):
        return "clause"
    if word.upos == "PRON" and word.form.lower() in THIRD_PERSON and "conj" not in relations:
        return "pronoun"
    if len(phrase) == 1 and word.form.lower() in DEMONSTRATIVES:
        return "demonstrative"
    if word.form.lower() in _OFFICES and "flat" not in relations:
        return "description"
    is_title_case = len(phrase) > 2 and all(document.words[i].form.istitle() for i in phrase)
    return "name" if word.xpos.startswith("NNP") or is_title_case else "description"


def _why_no_mention(document: Document, head: int, phrase: Phrase) -> str | None:
    words, word = document.words, document.words[head]
    dependents = {words[i].relation: words[i] for i in document.children[head]}
    is_name = word.upos == "PROPN"
    if word.upos == "PRON" and word.form.lower() in FIRST_AND_SECOND_PERSON | {"'s", "’s", "ya"}:
        return "first and second person mentions"
    if word.upos not in _NOUN_LIKE or word.xpos.startswith("W"):
        return "mentions that are no noun phrases"
    if "case" not in dependents and ("cop" in dependents or word.relation == "xcomp"):
        return "predicates"
    if phrase.link == "pred" and not is_name and not word.relation.startswith("nsubj"):
        return "predicates"
    # Of "the poet, Byron" and "Byron, the poet", the name is the mention.
    is_before_name = "appos" in dependents and dependents["appos"].upos == "PROPN"
    is_glossed = is_before_name and dependents["appos"].form.isupper()  # by its abbreviation
    if not is_name and (word.relation == "appos" or (is_before_name and not is_glossed)):
        return "appositions"
    return None
