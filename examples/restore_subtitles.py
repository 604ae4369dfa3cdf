"""Put the pronouns back into subtitles, so that a translator of single lines need not guess.

python examples/restore_subtitles.py film.srt film.restored.srt
"""

import sys
from pathlib import Path

import unstated

source, target = sys.argv[1:]
(document,) = unstated.load().pipe(unstated.read(source))
rewrite = document.rewrite(insert="pronoun")
Path(target).write_text(rewrite.text, encoding="utf-8", newline="")
print(f"{len(rewrite.edits)} pronouns restored")
