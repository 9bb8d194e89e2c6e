"""The file lock, and replacing a file or a folder whole."""

import pytest

from arena.files import FileLock, is_locked, replacing


def test_a_lock_has_one_holder_until_it_is_closed(tmp_path):
    path = tmp_path / "locks/job"
    assert not is_locked(path)
    with FileLock(path).take(), FileLock(path) as second:
        assert is_locked(path) and not second.try_to_take(shared=True)
    assert not is_locked(path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "games").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "games") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"games": "old"}


def test_new_files_move_into_a_folder_beside_what_it_holds(tmp_path):
    (tmp_path / "pages").mkdir()
    for name in ("kept", "replaced"):
        (tmp_path / "pages" / name).write_text("old")
    with replacing(tmp_path) as draft:
        (draft / "pages").mkdir(parents=True)
        (draft / "pages/replaced").write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.glob("*/*")} == {"kept": "old", "replaced": "new"}
