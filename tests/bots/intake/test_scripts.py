import pytest

from arena.bots.intake.scripts import normalised


@pytest.mark.parametrize(
    ("saved", "hashed"),
    [
        *(("# é €\r\n".encode(way), "# é €\n") for way in ("utf-8", "utf-8-sig", "utf-16")),
        ("# José García, François Lefèvre\r\n".encode("cp1252"), "# José García, François Lefèvre\n"),
        ("# \x81\n".encode(), "# \x81\n"),
        (b"", ""),
        (b"\xff\xfe", ""),
    ],
)
def test_settings_are_hashed_as_the_first_release_read_them(saved, hashed):
    assert normalised("requirements.txt", saved) == hashed.encode()
