"""pytest says nothing of tests that it passes over, as it does those in a folder called `build`."""

import re
import subprocess
import sys

from tests.harness import ROOT

DEFINES_A_TEST = re.compile(r"(?m)^(def test_|async def test_|class Test)")
# Importing every test would take many seconds, so this pytest only lists the files that it would import.
LIST_FILES = """
import pytest

class Lister:
    def pytest_make_collect_report(self, collector):
        if isinstance(collector, pytest.Module):
            print("found", collector.path)
            return pytest.CollectReport(collector.nodeid, "passed", None, [])

pytest.main(["--collect-only", "--capture=no", "-p", "no:cacheprovider"], plugins=[Lister()])
"""


def passed_over(root):
    listing = subprocess.run([sys.executable, "-c", LIST_FILES], cwd=root, capture_output=True, text=True, check=True)
    found = re.findall(r"(?m)found (.*)$", listing.stdout)
    files = [path for path in (root / "tests").rglob("*.py") if DEFINES_A_TEST.search(path.read_text())]
    return sorted(str(path.relative_to(root)) for path in files if str(path) not in found)


def test_every_file_of_tests_is_collected():
    assert passed_over(ROOT) == []


def test_a_misnamed_folder_or_file_would_be_noticed(tmp_path):
    for name in ("tests/test_seen.py", "tests/build/test_hidden.py", "tests/tests_of_cards.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("def test_it(): pass\n")
    assert passed_over(tmp_path) == ["tests/build/test_hidden.py", "tests/tests_of_cards.py"]
