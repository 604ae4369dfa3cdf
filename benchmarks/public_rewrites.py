"""`question` against people's rewrites, where `unstated evaluate` has no row for it.

    python benchmarks/public_rewrites.py [MODEL [dev|test]]

It scores every row of the `rewrite` corpus's split and, on test, CAsT 2020 beside that track's own
automatic rewrites.
"""

import sys
from itertools import cycle
from pathlib import Path

import unstated
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, Split
from unstated.corpora.files import read_json
from unstated.corpora.readers.rewrite import rows
from unstated.evaluation.metrics import accuracy
from unstated.evaluation.questions import is_incomplete, question_tallies
from unstated.evaluation.tasks import record
from unstated.text.turns import laid_out


def chinese_chats(data: Path, split: Split) -> list[Example]:
    chats = []
    for number, lines, rewritten in rows(data / "rewrite" / "corpus.txt", split):
        text, turns = laid_out(zip(cycle("AB"), lines))
        labels = {"gaps_from": turns[-1].start, "standalone": rewritten}
        chats.append(Example(str(number), "zh", "chat", text, tuple(turns), **labels))
    return chats


def automatic_rewrites(data: Path) -> list[str]:
    topics = read_json(data / "cast/2020/2020_manual_evaluation_topics_v1.0.json")
    return [turn["automatic_rewritten_utterance"] for topic in topics for turn in topic["turn"]]


def report(analyzer: unstated.Analyzer, chats: list[Example], others: dict[str, list[str]]) -> None:
    print(f"  {len(chats)} turns, of which {sum(map(is_incomplete, chats))} are incomplete")
    systems = {
        "no change": [chat.text[chat.gaps_from :] for chat in chats],
        "unstated": [analyzer.question(record(chat, gives_gaps=False)).text for chat in chats],
    }
    for name, questions in (systems | others).items():
        completed, left_alone = (t.value(accuracy) for t in question_tallies(chats, questions))
        same = sum(q == chat.standalone for q, chat in zip(questions, chats, strict=True))
        print(f"  {name:12}completed {completed:.1f}, left alone {left_alone:.1f}", end="")
        print(f", exactly right {100 * same / len(chats):.1f}")


if __name__ == "__main__":
    model, split = (*sys.argv[1:], *("fast", "dev")[len(sys.argv) - 1 :])
    loaded, folder = unstated.load(model), catalogue.default_data_folder()
    print("rewrite")
    report(loaded, chinese_chats(folder, split), {})
    if split == "test":
        print("cast")
        english = catalogue.read("cast", "test", folder).examples
        report(loaded, english, {"automatic": automatic_rewrites(folder)})
