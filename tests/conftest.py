import pytest

from tests.harness import Arena

_LONGEST_FILES = ("test_faults.py", "test_resume.py", "test_cluster.py", "test_sandbox.py", "test_browser.py")


def pytest_collection_modifyitems(items):
    """Begin the longest files first, so that none is left running alone at the end."""
    items.sort(key=lambda item: item.path.name not in _LONGEST_FILES)


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)
