"""The model card of one language: data, scores, limits and terms."""

from collections.abc import Sequence
from pathlib import Path

from unstated.corpora.catalogue import CORPORA
from unstated.evaluation.reports import markdown
from unstated.evaluation.suite import Report
from unstated.runtime.config import Config

_LIMITS = """\
- Senses are hard even for people: treat a connective as a suggestion.
- Relations join neighbouring units only, and a sentence is taken whole as an argument.
- Scores hold for the genres below, and drop on others.
"""
_ZERO_LIMITS = """\
- It finds one gap at an offset, and antecedents that come before their gap in one part.
"""
_CHINESE_LIMITS = "- The gender of a dropped pronoun is often a guess, with 他 as the default.\n"


def write_card(folder: Path, reports: Sequence[Report]) -> None:
    config = Config.load(folder)
    scores = "\n".join(markdown(r, details=False) for r in reports if config.lang in r.lang)
    language = "Chinese" if config.lang == "zh" else "English"
    sections = [
        f"---\nlanguage: {config.lang}\nlibrary_name: unstated\nlicense: other\n---\n",
        f"# An unstated model for {language}\n\n{_summary(config)}",
        f"## Data\n\n{_data(config)}",
        f"## Terms\n\n{_terms(config)}",
        f"## Limits\n\n{_limits(config)}",
        "## Scores\n\nFrom the int8 runtime. Thresholds are fitted on dev, so dev scores run high. "
        "None is comparable with published scores on OntoNotes or the PDTB.\n",
        scores or "No dev data was given, so the model has not been scored.\n",
    ]
    (folder / "README.md").write_text("\n".join(sections), encoding="utf-8")


def _summary(config: Config) -> str:
    shape, provenance = config.architecture, config.provenance
    finds = "gaps and discourse relations" if shape.has_zeros else "discourse relations"
    finds = f"references, entities, {finds}" if shape.has_references else finds
    layers = shape.transformer.get("num_hidden_layers", shape.transformer.get("n_layers"))
    summary = (
        f"It finds {finds}. The encoder is {layers} layers of `{shape.encoder}`; "
        f"the last training run read {provenance['tokens']:,} tokens."
    )
    if config.pretrained:
        summary += " The folder holds low-rank adapters, and the encoder is fetched on first use."
    if teacher := provenance.get("teacher"):
        summary += f" It is distilled from `{teacher}`."
    if (sparsity := provenance["tensor_sparsity"]) is not None:
        summary += f" Of the relation tensor's weights, {sparsity:.1%} are exactly zero."
    return summary + "\n"


def _limits(config: Config) -> str:
    if not config.architecture.has_zeros:
        return _LIMITS
    return _LIMITS + _ZERO_LIMITS + (_CHINESE_LIMITS if config.lang == "zh" else "")


def _corpora(config: Config) -> list[str]:
    names = config.provenance["corpora"]
    sources = (source for name in names if name in CORPORA for source in CORPORA[name].text_from)
    return list(dict.fromkeys([*names, *sources]))


def _data(config: Config) -> str:
    rows = ["| Corpus | Labels | By | Terms |", "|---|---|---|---|"]
    for name in _corpora(config):
        corpus = CORPORA.get(name)
        cells = (
            (corpus.holds, corpus.credit, corpus.licence)
            if corpus
            else ("a labelled file", "", "its owner's")
        )
        rows.append(f"| {name} | {' | '.join(cells)} |")
    if "guofeng" in _corpora(config):
        rows.append("\nGuoFeng was published as a test set, and part of it is trained on here.")
    return "\n".join(rows) + "\n"


def _terms(config: Config) -> str:
    licences = {name: CORPORA[name].licence for name in _corpora(config) if name in CORPORA}
    restricted = [
        name
        for name, licence in licences.items()
        if any(word in licence for word in ("research", "non-commercial", "none stated"))
    ]
    terms = "The weights carry the terms of the encoder and of the data above."
    if restricted:
        terms += (
            f" Some of it ({', '.join(restricted)}) is for research or non-commercial use only, or "
            "states no licence, so **treat these weights as for research use only**."
        )
    elif licences.keys() == {*_corpora(config)}:
        terms += " All of that data allows commercial use. Some asks for credit, or to share alike."
    return terms + "\n"
