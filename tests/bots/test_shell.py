import pytest

from arena.bots.shell import scripts_called


@pytest.mark.parametrize(
    ("command", "called"),
    [
        ("./run", ["run"]),
        ("SEED=1 exec bin/run --fast", ["bin/run"]),
        ("bash -e 'my script'", ["my script"]),
        ("sh -c '. ./env; ./run'", ["env", "run"]),
        ("make && ./run # ./not", ["make", "run"]),
        ("./run 'a; ./not'", ["run"]),
        ("'unclosed", []),
    ],
)
def test_the_scripts_that_a_command_calls(command, called):
    assert ["/".join(parts) for parts in scripts_called(command)] == called
