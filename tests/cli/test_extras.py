import pytest

from unstated.support import extras


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("serve", "serve"),
        ("train fast -o out", "train"),
        ("reproduce tiasl -o out", "papers"),
        ("analyze a.jsonl --scheduler 127.0.0.1:1 -o out", "dask"),
        ("push fast owner/name", "hub"),
        ("analyze --model owner/name", "hub"),
    ],
)
def test_a_missing_extra_gives_its_install_command(command, monkeypatch, arguments, extra):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    run = command(*arguments.split())
    assert (run.status, f'pip install ".[{extra}]"' in run.err, run.err.count("\n")) == (1, True, 1)
