"""CLUEWSC: overt pronouns with their antecedents. Deleting the pronoun makes a gap."""

import json
from pathlib import Path

from unstated.corpora.examples import Example, GoldZero, Reading, Split, occurrences
from unstated.corpora.files import find, malformed, read_text
from unstated.references.labels import PRONOUNS


def read(folder: Path, split: Split) -> Reading:
    """Every row is for training, whatever its file is called."""
    reading = Reading()
    for path in find(folder, "datasets/cluewsc/*.json") if split == "train" else []:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            try:
                row = json.loads(line)
                text, target, is_right = row["text"], row["target"], row["label"] == "true"
                gap, pronoun = target["span2_index"], target["span2_text"]
            except (ValueError, KeyError):
                raise malformed(path, number, "not a CLUEWSC row") from None
            antecedents = occurrences(target["span1_text"], text, gap)
            if not is_right:
                reading.left_out["rows with a wrong antecedent"] += 1
            elif pronoun not in PRONOUNS or not text.startswith(pronoun, gap) or not antecedents:
                reading.left_out["rows with no personal pronoun after the antecedent"] += 1
            else:
                rest = text[gap + len(pronoun) :].removeprefix("的")
                zero = GoldZero(gap, None, None, pronoun, "text", antecedents, (), False)
                name = f"{path.stem}-{number}"
                reading.examples.append(
                    Example(name, "zh", "fiction", text[:gap] + rest, (), (zero,))
                )
    return reading
