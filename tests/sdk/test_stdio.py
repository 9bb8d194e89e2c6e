import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from arena.protocol import codec
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules import PRESETS, parse_cards
from arena.sdk import stdio
from arena.sdk.from_text import prompt_from_text
from arena.sdk.stdio_lines import BadLineError, decision_line, read_answer, rules_json
from tests.harness import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("perl"), reason="the programs are in Perl")

TEN = "Ac 2c 3c 7d 7h 7s Jh Qh Kh 4s"
DRAW = """print qq({"move": "draw"}\\n);"""
NAMED_DRAW = """print qq({"move": "draw", "for_table": $t}\\n);"""
KIT = ROOT / "sample_bots/kits/stdio"
RULES = codec.rules_message(PRESETS["standard"])


def prompt(number=1, hand=TEN, pile="9d", history="", offer=False):
    message = prompt_from_text(hand, pile, None, offer, history, 10, True)
    message.id = message.table = number
    return message


def each_line(body, before="$| = 1;"):
    """A Perl program that runs `body` for each decision, with its table in $t."""
    return f'{before} while (<STDIN>) {{ my ($t) = /"table":(\\d+)/; {body} }}'


def replies(source, *updates, tables=3, move_time=60):
    """What the bridge sends, as one list of answers for each reply."""
    updates = updates or [pb.Update(prompts=[prompt(number + 1) for number in range(tables)])]
    welcome = pb.PlayResponse(welcome=pb.Welcome(rules=RULES, move_time_ms=int(move_time * 1000)))
    sent = []
    with stdio.Bridge(["perl", "-e", source]) as bridge:
        bridge.await_start()
        bridge.play([welcome, *(pb.PlayResponse(update=update) for update in updates)], sent.append)
    return [list(request.reply.answers) for request in sent]


def outcomes(*args, **options):
    """For each prompt in turn, `draw` or why it resigned."""
    answers = [answer for reply in replies(*args, **options) for answer in reply]
    assert [answer.prompt_id for answer in answers] == list(range(1, len(answers) + 1))
    return ["draw" if answer.action == pb.ACTION_DRAW else answer.reason for answer in answers]


def test_a_decision_is_one_line_with_the_documented_keys():
    message = prompt(7, f"{TEN} 9c", "9d Ks", "opponent draw, opponent discard Ks")
    end = pb.HandEnd(outcome=pb.OUTCOME_GIN, opponent_melds=[pb.Meld(cards=parse_cards("5c 5d 5h"))])
    line = decision_line(message, rules_json(RULES), [end])
    position = json.loads(line)
    assert line.count(b"\n") == 1 and line.endswith(b"\n")
    assert (position["table"], position["decision"]) == (7, "discard")
    assert (position["upcard"], position["drawn"], position["pile"]) == (None, "9c", ["9d", "Ks"])
    assert position["history"] == ["opponent draw", "opponent discard Ks", "me draw 9c"]
    assert {"move": "knock 9c", "deadwood": 4} in position["legal"]
    assert position["rules"]["gin_bonus"] == 25 and position["time_left_ms"] is None
    (shown,) = position["hand_ends"]
    assert (shown["outcome"], shown["opponent_melds"]) == ("gin", [["5c", "5d", "5h"]])
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/authors/stdio.md").read_text()))
    assert {*position, *shown} <= documented


def test_a_showdown_comes_once_with_its_own_table():
    echo = each_line("""my $n = () = /"outcome"/g; print qq({"move": "resign", "reason": "saw $n"}\\n);""")
    again = prompt(3)
    again.table = 2
    first = pb.Update(hand_ends=[pb.HandEnd(table=2, outcome=pb.OUTCOME_DEAD)], prompts=[prompt(1), prompt(2)])
    assert outcomes(echo, first, pb.Update(prompts=[again])) == ["saw 0", "saw 1", "saw 0"]


def test_a_knock_may_declare_its_melds():
    answer, _ = read_answer(b'\xef\xbb\xbf{"move": "knock 10H", "melds": [["7d", "7h", "7s"]], "deadwood": 3}\r', 1)
    assert (answer.action, answer.card) == (pb.ACTION_KNOCK, pb.CARD_TH)
    assert [list(meld.cards) for meld in answer.melds] == [parse_cards("7d 7h 7s")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"draw", "stray line on stdout: 'draw'"),
        (b'{"best": 3}', "stray line"),
        (b"\xff\x1b" * 500, "stray line"),
        (b"[" * 50_000, "stray line"),
        (b'{"move": "discrad Ks"}', "discrad Ks"),
        (b'{"move": "draw", "for_table": ["%s"]}' % (b"x" * 500), "where table 1 was due"),
        (b'{"move": "discard"}', "copy one from legal"),
        (b'{"move": {"move": "draw"}}', "copy one from legal"),
        (b'{"move": "knock Ks", "melds": [[1, 2, 3]]}', "melds are not lists of cards"),
        (b'{"move": "knock Ks", "melds": ["7d", "7h", "7s"]}', "melds are not lists of cards"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_line_that_is_no_answer_is_explained_within_a_reason(line, words):
    with pytest.raises(BadLineError, match=words) as caught:
        read_answer(line, 1)
    assert len(str(caught.value)) <= 200


def test_more_lines_than_a_pipe_holds_do_not_deadlock():
    long_game = ", ".join(["opponent take 9h, opponent discard 9h"] * 2000)
    update = pb.Update(prompts=[prompt(1, history=long_game), *map(prompt, range(2, 129))])
    assert outcomes(each_line(f'print STDERR "x" x 2000; print "\\n"; {DRAW}'), update) == ["draw"] * 128


@pytest.mark.parametrize(
    "body",
    [
        f'print "thinking\\n" if $t == 2; {DRAW}',
        """print qq({"move": "draw"}\\n) . ($t == 2 ? "thinking\\n" : "");""",
        f'print "thinking" while $t == 2; {DRAW}',
    ],
    ids=["before", "after", "endless"],
)
def test_a_stray_line_costs_its_own_game_and_names_the_cure(body, capfd):
    first, second, third = outcomes(each_line(body))
    assert (first, third) == ("draw", "draw")
    assert "stray line on stdout: 'thinking" in second and "stderr" in second
    assert second in capfd.readouterr().err


@pytest.mark.parametrize(("naming", "most"), [("", 1), (', "for_table": $t', 64)])
def test_lines_are_sent_ahead_only_to_a_program_that_names_its_tables(naming, most):
    counts = f"""$| = 1; while (sysread STDIN, $text, 1e6, length $text) {{
        my $held = $text =~ tr/\\n//;
        while ($text =~ s/^.*?"table":(\\d+).*\\n//) {{
            $t = $1; print qq({{"move": "resign", "reason": $held{naming}}}\\n)
        }}
    }}"""
    held = list(map(int, outcomes(counts, tables=130)))
    assert held[0] == 1 and max(held) <= most and (max(held) > 1) == (most > 1)


@pytest.mark.parametrize(
    ("fault", "table", "words"),
    [
        ('print "thinking\\n" if $t == 40;', 40, "stray line"),
        ("next if $t == 40;", 40, "for_table '41', where table 40 was due"),
        ("next if $t == 100;", 100, "no answer reached stdout"),
        (f"if ($t == 40) {{ {NAMED_DRAW} }}", 41, "for_table '40', where table 41 was due"),
        ("""if ($t == 40) { print qq({"move": "draw"}) ; next }""", 40, "stray line"),
    ],
    ids=["stray", "skipped", "last skipped", "twice", "no newline"],
)
def test_with_lines_sent_ahead_a_fault_still_costs_one_game(fault, table, words):
    results = outcomes(each_line(fault + NAMED_DRAW), tables=100, move_time=2 if table == 100 else 60)
    assert words in results.pop(table - 1)
    assert results == ["draw"] * 99


def test_a_showdown_that_was_sent_ahead_is_sent_again_after_a_restart():
    echo = each_line(
        """print "oops\\n" if $t == 2; my $n = () = /"outcome"/g;
        print qq({"move": "resign", "reason": "saw $n", "for_table": $t}\\n);"""
    )
    update = pb.Update(hand_ends=[pb.HandEnd(table=3, outcome=pb.OUTCOME_DEAD)], prompts=map(prompt, (1, 2, 3)))
    assert outcomes(echo, update)[::2] == ["saw 0", "saw 1"]


def test_the_examples_reader_agrees_with_a_json_parser():
    melds = [pb.Meld(cards=parse_cards(cards)) for cards in ("5c 5d 5h", "9s Ts Js")]
    gin = pb.HandEnd(outcome=pb.OUTCOME_GIN, knocker=True, my_hand=parse_cards(TEN), opponent_melds=melds, my_points=30)
    dead = pb.HandEnd(outcome=pb.OUTCOME_DEAD, history_mine=[True], history_actions=[pb.ACTION_PASS], history_cards=[0])
    odd_rules = rules_json(codec.rules_message(replace(PRESETS["standard"], name='é,"rules":{"legal":[}]\\')))
    prompts = [prompt(offer=True), prompt(7, f"{TEN} 9c", "9d Ks", "opponent draw, opponent discard Ks")]
    prompts.append(prompt(8, f"{TEN} 9c", "", "me take 9c"))
    prompts[1].time_left_ms, prompts[1].seed = 1234, 2**32 - 1
    lines = [decision_line(each, odd_rules, ends) for each in prompts for ends in ([], [gin], [dead, gin])]
    script = 'print JSON::PP::encode_json(read_position($_)), "\\n"'
    command = ["perl", f"-I{KIT}", "-MPosition=read_position", "-ne", script]
    read = subprocess.run(command, input=b"".join(lines), capture_output=True, check=True)
    assert list(map(json.loads, read.stdout.splitlines())) == list(map(json.loads, lines)) and not read.stderr


@pytest.mark.parametrize(
    "answer",
    [
        {"move": "discard Ks"},
        {"move": "knock Ks", "melds": [["7d", "7h", "7s"]]},
        {"move": "resign", "reason": 'a "bug"\n'},
        {"move": 'draw"\n'},
        {"move": "dräw"},
        {},
    ],
)
def test_the_examples_writer_agrees_with_a_json_encoder(answer):
    command = ["perl", f"-I{KIT}", "-MPosition=answer_line", "-ne", "print answer_line(JSON::PP::decode_json($_), 7)"]
    written = subprocess.run(command, input=json.dumps(answer).encode(), capture_output=True, check=True)
    assert json.loads(written.stdout) == answer | {"for_table": 7} and not written.stderr
    assert written.stdout.count(b"\n") == 1


def test_a_banner_at_start_up_is_only_logged(capfd):
    assert outcomes(each_line(DRAW, '$| = 1; print "Welcome\\n";')) == ["draw"] * 3
    assert "stray line on stdout: 'Welcome'" in capfd.readouterr().err


def test_an_answer_meant_for_another_decision_does_not_shift_the_rest():
    twice = each_line(
        f"""if ($t == 1) {{ print qq({{"move": "pass"}}\\n); sleep 1; print "late\\n" }} else {{ {DRAW} }}"""
    )
    assert outcomes(twice) == ["", "draw", "draw"]


def test_a_forgotten_flush_is_named_and_is_not_waited_for_at_every_table(capfd):
    reasons = outcomes(each_line(DRAW, before=""), tables=100, move_time=2)
    assert len(reasons) == 100 and "Flush stdout after each answer" in reasons[-1]
    assert set(reasons) == {"draw", reasons[-1]}  # The first late answer gets the benefit of the doubt.
    assert 1 <= capfd.readouterr().err.count("Flush stdout") < 20


def test_a_program_that_finishes_just_as_its_input_is_closed_is_not_accused():
    coincidence = each_line(f"if ($t == 1) {{ 1 while <STDIN> }} {DRAW}")
    assert outcomes(coincidence, move_time=1) == ["draw"] * 3


def test_a_forgotten_newline_costs_its_own_game():
    first, second, third = outcomes(each_line("""print qq({"move": "draw"}), $t == 2 ? "" : "\\n";"""), move_time=1)
    assert (first, third) == ("draw", "draw") and "newline" in second


@pytest.mark.parametrize("reads_ahead", [False, True])
def test_a_slow_program_is_not_accused_and_delays_no_other_answer(reads_ahead, capfd):
    source = each_line(f"sleep 2 if $t == 2; {DRAW}")
    if reads_ahead:
        source = "open STDIN, '-|', 'cat';" + source
    sent = replies(source, move_time=0.5)
    assert [answer.prompt_id for answer in sent[0]] == [1]
    assert [answer.action for reply in sent for answer in reply] == [pb.ACTION_DRAW] * 3
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ([], 2, "name the program"),
        (["no-such-interpreter"], 127, "cannot be started"),
        (["perl", "-e", "exit 3"], 3, "exited with status 3"),
        (["perl", "-e", "1"], 0, "must go on reading"),
        (["perl", "-e", "kill 9, $$"], 137, "killed by signal 9"),
        (["perl", "-e", "fork and exit 4; sleep 1"], 4, "exited with status 4"),
    ],
)
def test_a_program_that_cannot_start_ends_the_bridge_before_hello(command, status, words, capfd):
    assert stdio.main(command) == status
    assert words in capfd.readouterr().err


def test_the_example_plays_and_a_death_costs_one_game_and_start_up_is_free(arena):
    # It dies at a position that only one game of the pair meets: the first offer to the non-dealer.
    source = (KIT / "bot.pl").read_text()
    fault = "kill 9, $$ if $position->{hand_number} == 1 && !@{ $position->{history} };\n    my @legal"
    source = source.replace("my @legal", fault).replace("$| = 1;", "$| = 1; sleep 3;")
    files = {"bot.pl": source, "Position.pm": (KIT / "Position.pm").read_text()}
    bot = arena.bot("camel", run="python -m arena.sdk.stdio perl bot.pl", **files)
    arena("match", bot, "random", "--games", 2, "--move-time", 2, "--seed", "stdio", "--rules", "matchplay")
    results = {(game["ending"], game["bots"][game["winner"]].partition("@")[0]) for game in arena.games()}
    assert results == {("crash", "random"), ("played", "camel")}
