"""The files that some names stand for, and the place of each in an output folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from unstated.formats.reader import Reader

_OWN_OUTPUT = re.compile(
    rb'\{"format":|\xef\xbb\xbfid.finding.kind|.*<title>unstated</title>', re.S
)


def gathered(names: Iterable[str], reader: Reader, output: Path | None) -> dict[str, Path]:
    """Each file to read, with the path that its output has inside an output folder."""
    files = {}
    for name in names:
        for file in reader.files(name):
            if file == name:
                files[file] = Path(Path(name).name)
            elif not (output and _is_earlier_output(Path(file), Path(name), output)):
                files[file] = Path(file).relative_to(name)
    return files


def _is_earlier_output(file: Path, folder: Path, output: Path) -> bool:
    """An output may lie in the input folder, and a second run must not read it."""
    file, folder, output = file.resolve(), folder.resolve(), output.resolve()
    if file != output:
        return folder in output.parents and output in file.parents
    with file.open("rb") as content:
        return bool(_OWN_OUTPUT.match(content.read(1000)))
