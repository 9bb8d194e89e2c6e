"""The EAAI wrapper against a stand-in for the challenge's framework."""

import os
import shutil
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import grpc
import pytest

from arena.bots import kits
from arena.bots.building import toolchains
from arena.protocol.codec import METHOD, SERVICE
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules import parse_cards
from arena.rules.moves import parse_move
from arena.sdk.from_text import prompt_from_text
from tests.harness import ROOT, Arena

pytestmark = pytest.mark.kits

# Prints each callback as `> name argument... = result`. With FRAGILE set, being dealt the king of spades kills it.
RECORDER = """
import ginrummy.*;
import java.util.*;

public class Recorder implements GinRummyPlayer {
    private final GinRummyPlayer inner = new Greedy();

    private static void say(Object... words) {
        StringBuilder line = new StringBuilder(">");
        for (Object word : words) line.append(" ").append(String.valueOf(word).replace(", ", ","));
        System.out.println(line);
    }

    private static <T> T said(T result, String call) { say(call, "=", result); return result; }

    public void startGame(int me, int first, Card[] cards) {
        say("startGame", me, first, List.of(cards));
        if (cards[9].toString().equals("KS") && System.getenv("FRAGILE") != null) overflow();
        inner.startGame(me, first, cards);
    }
    private void overflow() { overflow(); }
    public boolean willDrawFaceUpCard(Card c) { return said(inner.willDrawFaceUpCard(c), "willDrawFaceUpCard " + c); }
    public Card getDiscard() { return said(inner.getDiscard(), "getDiscard"); }
    public ArrayList<ArrayList<Card>> getFinalMelds() { return said(inner.getFinalMelds(), "getFinalMelds"); }
    public void reportDraw(int p, Card c) { say("reportDraw", p, c); inner.reportDraw(p, c); }
    public void reportDiscard(int p, Card c) { say("reportDiscard", p, c); inner.reportDiscard(p, c); }
    public void reportFinalMelds(int p, ArrayList<ArrayList<Card>> m) {
        say("reportFinalMelds", p, m);
        inner.reportFinalMelds(p, m);
        m.forEach(List::clear); // What a player does to its arguments must not matter.
    }
    public void reportLayoff(int p, Card c, ArrayList<Card> m) { say("reportLayoff", p, c, m); m.clear(); }
    public void reportFinalHand(int p, ArrayList<Card> h) { say("reportFinalHand", p, h); inner.reportFinalHand(p, h); }
    public void reportScores(int[] scores) { say("reportScores", scores[0], scores[1]); } // café
}
"""
TEN = "Ac 2c 3c 7d 7h 7s Jh Qh Kh 9s"


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    """The arena, the kit's folder, and its built copy. Its first match has been played, with callbacks recorded."""
    if missing := toolchains.describe(toolchains.lacking(kits.kit("eaai").tools)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(missing)
    arena = Arena(tmp_path_factory.mktemp("eaai"))
    folder = arena.folder / "old bot"
    arena("new", folder, "--lang", "eaai")
    shutil.copytree(ROOT / "tests/kits/eaai_standin", folder / "player", dirs_exist_ok=True)
    (folder / "player/Recorder.java").write_text(RECORDER, encoding="cp1252")
    (folder / "player/._Recorder.java").write_bytes(b"\0\5\26\7")
    (folder / "eaai.properties").write_text("player = Recorder\ntables = 1\n")
    arena("match", folder, "simple", "--rules", "eaai", "--games", 20, "--seed", "eaai", "--jobs", 1, timeout=1200)
    (jar,) = arena.home.glob("builds/*/target/bot.jar")
    return arena, folder, jar.parent.parent


def calls_in(text):
    return [line[2:] for line in text.splitlines() if line.startswith("> ")]


def expected_turns(hand, me):
    """The calls for a recorded hand up to its last discard, worked out from the whole deal. Ends with both hands."""
    deck = hand["deck"].upper().split()
    mover = 1 - hand["dealer"]
    held = {mover: deck[:10], 1 - mover: deck[10:20]}
    pile, stock = [deck[20]], deck[21:]
    dealt = ",".join(str(card).upper() for card in sorted(parse_cards(" ".join(held[me]))))
    calls = [f"startGame 0 {int(mover != me)} [{dealt}]"]
    moves = hand["moves"]
    for index, move in enumerate(moves):
        word, _, card = move.partition(" ")
        mine, number = mover == me, int(mover != me)
        if card:
            card = card.upper()
            held[mover].remove(card)
            pile.append(card)
            calls += [f"getDiscard = {card}"] * mine + [f"reportDiscard {number} {card}"]
            calls += ["getFinalMelds = null"] * (mine and word == "discard")
        else:
            if mine and not (index == 2 and moves[:2] == ["pass", "pass"]):
                calls.append(f"willDrawFaceUpCard {pile[-1]} = {str(word == 'take').lower()}")
            if word != "pass":
                held[mover].append(pile.pop() if word == "take" else stock.pop(0))
                calls.append(f"reportDraw {number} {held[mover][-1] if mine or word == 'take' else 'null'}")
        if card or word == "pass":
            mover = 1 - mover
    return calls, (set(held[me]), set(held[1 - me]))


def test_whole_games_are_told_in_the_order_of_the_challenge(kit):
    arena = kit[0]
    calls = calls_in("".join(path.read_text() for path in arena.home.glob("logs/**/*.log")))
    starts = [index for index, call in enumerate(calls) if call.startswith("startGame")]
    told = {calls[start]: calls[start:end] for start, end in pairwise([*starts, len(calls)])}
    seen = set()
    for game in arena.games():
        assert game["ending"] == "played"
        me = [bot.startswith("old bot") for bot in game["bots"]].index(True)
        scores = [0, 0]
        for hand in game["hands"]:
            scores = [scores[0] + hand["points"][me], scores[1] + hand["points"][1 - me]]
            turns, held = expected_turns(hand, me)
            actual = told.pop(turns[0])
            assert actual[: len(turns)] == turns
            *showdown, mine, theirs, reported = actual[len(turns) :]
            assert reported == f"reportScores {scores[0]} {scores[1]}"
            for number, call in enumerate((mine, theirs)):
                assert set(call.removeprefix(f"reportFinalHand {number} [")[:-1].split(",")) == held[number]
            knocker = int(turns[-1].startswith("reportDiscard 1"))
            order = ["reportFinalMelds 1", "getFinalMelds =", "reportFinalMelds 0"]
            if not knocker:
                order = ["getFinalMelds =", "reportFinalMelds 0", "reportFinalMelds 1"]
            order += [f"reportLayoff {1 - knocker}"] * (len(showdown) - 3)
            assert [" ".join(call.split()[:2]) for call in showdown] == (order if any(hand["points"]) else [])
            seen.update(order[:1] + order[3:])
    assert not told
    assert seen == {"getFinalMelds =", "reportFinalMelds 1", "reportLayoff 0", "reportLayoff 1"}


def prompt(hand, pile, history="", *, number=1, offer=False, limit=10, **fields):
    message = prompt_from_text(hand, pile, None, offer, history, limit, True)
    message.MergeFrom(pb.Prompt(id=number, table=number, hand_number=1, knock_limit=limit))
    message.MergeFrom(pb.Prompt(**fields))
    return message


def hand_end(outcome, mine, theirs, their_melds, last_move, **fields):
    """The opponent takes the first upcard, 5d, and its next move ends the hand."""
    action, card = parse_move(last_move)
    return pb.HandEnd(
        table=1,
        hand_number=1,
        outcome=outcome,
        my_hand=sorted(parse_cards(mine)),
        opponent_hand=parse_cards(theirs),
        opponent_melds=[pb.Meld(cards=parse_cards(meld)) for meld in their_melds],
        history_mine=[False, False],
        history_actions=[pb.ACTION_TAKE, action],
        history_cards=[pb.CARD_5D, card],
        dealer=True,
        first_upcard=pb.CARD_5D,
        **fields,
    )


def run(built, env):
    command = tomllib.loads((built / "bot.toml").read_text())["run"]
    env = {**os.environ, **env}
    return subprocess.run(command, shell=True, cwd=built, env=env, capture_output=True, text=True, timeout=150)


def scripted(built, *updates, env=None):
    """Send the updates from a referee on loopback. Returns the answers, the callbacks and the bot's stderr."""
    answers = []

    def play(requests, _context):
        assert next(requests).hello.token == "secret"
        yield pb.PlayResponse(welcome=pb.Welcome())
        for update in updates:
            yield pb.PlayResponse(update=update)
            due = len(answers) + len(update.prompts)
            while len(answers) < due:
                answers.extend(next(requests).reply.answers)

    method = grpc.stream_stream_rpc_method_handler(play, pb.PlayRequest.FromString, pb.PlayResponse.SerializeToString)
    server = grpc.server(ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler(SERVICE, {METHOD: method})])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        done = run(built, {"ARENA_ADDRESS": f"127.0.0.1:{port}", "ARENA_TOKEN": "secret", **(env or {})})
    finally:
        server.stop(None)
    assert done.returncode == 0, done.stderr
    return answers, calls_in(done.stdout), done.stderr


def test_a_player_restarted_in_mid_game_catches_up(kit):
    history = "me pass, opponent pass, me draw 9s, me discard Kd, opponent draw, opponent discard 9d"
    late = prompt(TEN, "5d Kd 9d", history, hand_number=4, my_score=30, opponent_score=12)
    (answer,), calls, _ = scripted(kit[2], pb.Update(prompts=[late]))
    assert answer.action == pb.ACTION_DRAW
    assert [call.partition(" =")[0] for call in calls] == [
        "reportScores 30 12",
        "startGame 0 0 [AC,2C,3C,7D,KD,7H,JH,QH,KH,7S]",
        "willDrawFaceUpCard 5D",
        "reportDraw 0 9S",
        "getDiscard",
        "reportDiscard 0 KD",
        "getFinalMelds",
        "reportDraw 1 null",
        "reportDiscard 1 9D",
        "willDrawFaceUpCard 9D",
    ]


def test_a_knock_declares_the_players_melds_unless_the_limit_is_lower_than_it_knows(kit):
    prompts = [
        prompt(f"{TEN} Kd", "5d", "me pass, opponent pass", number=1),
        prompt(f"{TEN} Kd", "5d", "me pass, opponent pass", number=2, limit=8),
        # Greedy keeps the four clubs together and counts 4, where a set of aces would leave 2.
        prompt("Ac 2c 3c 4c Ad Ah 2s Jh Qh Kh Kd", "5d", "me pass, opponent pass", number=3, limit=2),
    ]
    (declared, held_back, rearranged), _, _ = scripted(kit[2], pb.Update(prompts=prompts))
    assert (declared.action, declared.card) == (pb.ACTION_KNOCK, pb.CARD_KD)
    assert [meld.cards for meld in declared.melds] == [parse_cards(m) for m in ("Ac 2c 3c", "Jh Qh Kh", "7h 7s 7d")]
    assert (held_back.action, held_back.card) == (pb.ACTION_DISCARD, pb.CARD_KD)
    assert (rearranged.action, rearranged.card, len(rearranged.melds)) == (pb.ACTION_KNOCK, pb.CARD_KD, 0)


def test_hands_that_end_without_the_player_being_asked(kit):
    mine, ten = "2d 3d 6c 7c 9d 9h Jh Qh Kh 9s", "3c 4c 5c 4d 5d 6d Ts Js Qs"
    melds = ["3c 4c 5c", "4d 5d 6d", "Ts Js Qs"]
    knock = hand_end(pb.OUTCOME_KNOCK, mine, f"{ten} Ah", melds, "knock 8h")
    big_gin = hand_end(
        pb.OUTCOME_BIG_GIN,
        mine,
        f"{ten} Ks 2c",
        ["2c 3c 4c 5c", "4d 5d 6d", "Ts Js Qs Ks"],
        "big_gin",
        opponent_score=49,
    )
    dead = hand_end(pb.OUTCOME_DEAD, mine, f"{ten} Ah", [], "discard 8h")
    big_gin.opponent_points, big_gin.hand_number, dead.hand_number = 49, 2, 3
    _, calls, _ = scripted(kit[2], pb.Update(hand_ends=[knock, big_gin, dead]))
    dealt = "[6C,7C,2D,3D,9D,9H,JH,QH,KH,9S]"
    opening = [f"startGame 0 1 {dealt}", "reportDraw 1 5D"]
    defence = ["getFinalMelds = [[JH,QH,KH],[9H,9S,9D]]", "reportFinalMelds 0 [[JH,QH,KH],[9H,9S,9D]]"]
    hands = [f"reportFinalHand 0 {dealt}", "reportFinalHand 1 [3C,4C,5C,4D,5D,6D,TS,JS,QS,AH]"]
    assert calls == [
        *opening,
        "reportDiscard 1 8H",
        "reportFinalMelds 1 [[3C,4C,5C],[4D,5D,6D],[TS,JS,QS]]",
        *defence,
        "reportLayoff 0 6C [3C,4C,5C]",
        "reportLayoff 0 7C [3C,4C,5C,6C]",
        "reportLayoff 0 3D [4D,5D,6D]",
        "reportLayoff 0 2D [4D,5D,6D,3D]",
        *hands,
        "reportScores 0 0",
        # Big Gin, told as a gin.
        *opening,
        "reportDiscard 1 5C",
        "reportFinalMelds 1 [[2C,3C,4C],[4D,5D,6D],[TS,JS,QS,KS]]",
        *defence,
        hands[0],
        "reportFinalHand 1 [3C,4C,4D,5D,6D,TS,JS,QS,KS,2C]",
        "reportScores 0 49",
        # A dead hand.
        *opening,
        "reportDiscard 1 8H",
        *hands,
        "reportScores 0 0",
    ]


def test_an_error_in_the_player_resigns_only_its_game(kit):
    fatal = prompt(TEN.replace("9s", "Ks"), "5d", offer=True, number=1)
    sound = prompt(TEN, "5d", offer=True, number=2)
    (resigned, played), _, log = scripted(kit[2], pb.Update(prompts=[fatal, sound]), env={"FRAGILE": "1"})
    assert (resigned.action, resigned.reason) == (pb.ACTION_RESIGN, "java.lang.StackOverflowError")
    assert "Recorder.overflow(Recorder.java:" in log
    assert played.action == pb.ACTION_PASS
