"""A bot's log is sorted into its games, though it plays many at once."""

import pytest

from arena.bots.runtime.game_log import TablesToGames, of_game, whole_log
from arena.sdk.output import Marker
from tests.harness import sdk_bot

PRELUDE = "import logging; logging.basicConfig(format='%(message)s'); print('starting up')"
TELLS_ITS_HAND = """
if view.decision is Decision.DISCARD:
    print("received", repr(view.history[-1].card), end="")
    logging.warning("\\nsecond line")
"""


def test_each_game_has_the_lines_printed_at_its_own_moves(arena):
    arena(
        "match", arena.bot("talker", sdk_bot(TELLS_ITS_HAND, PRELUDE)), "simple", "--games", 6, "--rules", "matchplay"
    )
    decisions = arena.games("--rows", "decisions", "--format", "jsonl")
    for game in arena.games()[::5]:
        seat, expected = [name.startswith("talker") for name in game["bots"]].index(True), []
        for row in decisions:
            if (row["game"], row["seat"], row["decision"]) == (game["id"], seat, "discard"):
                expected.append(f"--- Hand {row['hand']}, move {row['move']}")
        lines = arena("logs", "talker", "--game", game["id"]).stdout.splitlines()
        assert expected and lines[::3] == expected and set(lines[2::3]) == {"second line"}
    whole = arena("logs", "talker").stdout
    assert "starting up" in whole and "\x1e" not in whole and "\\x1e" not in whole
    assert "no game 99" in arena.refuses("logs", "--game", 99)


def test_a_mark_that_is_read_in_two_pieces_or_names_no_table_does_no_harm(tmp_path):
    marks = TablesToGames([(3, 7, 1)])
    pieces = [b"\x1e1 2", b" 5\x1emine\n\x1e9 1 1\x1eno such table\nplain"]
    (tmp_path / "log").write_bytes(b"".join(map(marks.rewrite, pieces)) + marks.rewrite(b"", last=True))
    assert of_game(tmp_path / "log", (3, 7, 1)).text == "--- Hand 2, move 5\nmine\n"
    assert of_game(tmp_path / "log", (3, 7, 0)).text == ""
    assert whole_log(tmp_path / "log") == "mine\nno such table\nplain"


def test_a_game_that_was_played_again_has_only_its_last_attempts_lines(tmp_path, monkeypatch):
    tokens = iter(["aaaa", "bbbb"])
    monkeypatch.setattr("secrets.token_hex", lambda size: next(tokens))
    attempts = [TablesToGames([(0, 0, 0)]).rewrite(b"\x1e1 1 1\x1e%s\n" % word) for word in (b"first", b"second")]
    (tmp_path / "log").write_bytes(b"".join(attempts))
    assert [line.text for line in of_game(tmp_path / "log", (0, 0, 0)).lines] == ["second"]


@pytest.mark.parametrize(("table", "rest"), [(1, "b\n"), (2, "\n\x1e2 0 0\x1eb\n")])
def test_a_line_left_open_is_continued_only_by_its_own_table(table, rest):
    class Notice:
        def __init__(self, table):
            self.table = table

    marker = Marker()
    assert (marker.marked("a", Notice(1)), marker.marked("b\n", Notice(table))) == ("\x1e1 0 0\x1ea", rest)


def test_a_log_that_is_nothing_but_forged_marks_can_be_read(tmp_path):
    (tmp_path / "log").write_bytes(b"\x1e0.0.0 0 0 0000\x1e" * 65_000)
    assert len(of_game(tmp_path / "log", (0, 0, 0)).lines) == 65_000
