from datetime import UTC, datetime

import pytest

from arena.errors import InputError
from arena.times import read_time


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-07-01 23.59", "2027-07-01 23:59"),
        ("2027-7-1 2359", "2027-07-01 23:59"),
        ("2027/07/01, 11:59 p.m.", "2027-07-01 23:59"),
        ("2027-07-01 12am", "2027-07-01 00:00"),
        ("2027-07-01", "2027-07-01 23:59:59"),
        ("2027-07-01+02:00", "2027-07-01 21:59:59Z"),
        ("2027-07-01 utc", "2027-07-01 23:59:59Z"),
        ("2027-07-01T17:00:30.5-0500", "2027-07-01 22:00:30Z"),
        ("2027-07-01 17:00 UTC+2", "2027-07-01 15:00Z"),
    ],
)
def test_a_time_is_read_as_meant(typed, meant):
    assert read_time(typed, "--due") == datetime.fromisoformat(meant).astimezone(UTC)


@pytest.mark.parametrize(
    "typed",
    ["1/7/2027", "2027-07-01-12:00", "2027-07-01 17:00 EST", "2027-07-01 17.5", "2027-02-30", "2027-07-01 13pm"],
)
def test_a_time_that_could_be_misread_is_refused(typed):
    with pytest.raises(InputError, match="--due takes a time"):
        read_time(typed, "--due")
