import pytest

from scripts import reference


@pytest.mark.parametrize("file", reference.PAGES)
def test_the_reference_says_what_the_code_does(file):
    assert (reference.FOLDER / file).read_text(encoding="utf-8") == reference.PAGES[file](), "Run: make reference"
