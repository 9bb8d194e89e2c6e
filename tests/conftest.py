import pytest

from tests.harness import Arena


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)
