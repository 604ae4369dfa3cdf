import io
import os

import pytest

from unstated import UnstatedError
from unstated.support.files import is_regular_file, locked, replacing, replacing_folder


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a"
    path.write_text("old")
    with pytest.raises(KeyError), replacing(path) as file:
        file.write(b"new")
        raise KeyError
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_folder_is_replaced_whole(tmp_path):
    for name in "old", "new":
        with replacing_folder(tmp_path / "a") as folder:
            (folder / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "new"]


def test_a_lock_keeps_out_a_second_writer_and_leaves_no_file(tmp_path):
    with (
        locked(tmp_path / "a", wait_seconds=0),
        pytest.raises(UnstatedError, match="another run"),
        locked(tmp_path / "a", wait_seconds=0),
    ):
        pass
    assert list(tmp_path.iterdir()) == []


def test_a_pipe_is_no_regular_file_even_where_it_claims_to_seek():
    class WindowsPipe(io.FileIO):
        def seekable(self):
            return True

    reading, writing = os.pipe()
    os.close(writing)
    with WindowsPipe(reading) as pipe:
        assert not is_regular_file(pipe)
