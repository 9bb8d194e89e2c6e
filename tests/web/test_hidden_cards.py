"""A seat's view of a replay, in the browser or the terminal, never shows a card that the seat had not seen."""

import re

import pytest

from arena.cli.output.narration import print_replay
from arena.context import Context
from arena.home import Home
from arena.referee.records import FAULTS
from arena.results.replays import finding
from arena.rules.scoring import OUTCOMES
from arena.web.app import create_app
from tests.harness import sdk_bot
from tests.web import endings
from tests.web.contest import serving

_SUITS = str.maketrans("♣♦♥♠", "cdhs")
# Steps through a game by the arrow key. The data for the script, and the buttons that say "As", are not the view.
_WALK = """(seat) => {
  document.querySelector(`[data-seat="${seat}"]`).click();
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  document.body.hidden = true; // Laying out each frame would take most of the time.
  for (const _ of document.querySelectorAll("#sheet tbody tr")) press("p");
  press("Home");
  const read = (node) => {
    const faces = [...node.querySelectorAll("[data-card]")].map((card) => card.dataset.card);
    const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), words = [];
    while (texts.nextNode()) {
      if (!texts.currentNode.parentElement.closest("svg, script, [data-seat]")) words.push(texts.currentNode.data);
    }
    return [...faces, ...words].join(" ");
  };
  const frames = [];
  do {
    if (frames.length) press("ArrowRight");
    frames.push([read(document.getElementById("felt")), read(document.body)]);
  } while (document.getElementById("forward").ariaDisabled !== "true");
  return frames;
}"""


def cards_in(text):
    return set(
        re.findall(
            r"\b[2-9TJQKA][cdhs]\b",
            text.translate(_SUITS).replace("10", "T").replace("As north", "").replace("As south", ""),
        )
    )


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("endings"))
    return home, endings.build(home, seed=1)


def test_the_games_have_every_ending_and_every_deciding_rule(played):
    home, accounts = played
    stories = [finding.load(Context(home), game).replay for game in accounts]
    showdowns = [hand.showdown for story in stories for hand in story.hands if hand.showdown]
    assert {story.ending for story in stories} == {"played", "capped", *FAULTS}
    assert {one.outcome for one in showdowns} == set(OUTCOMES)
    assert {story.forfeit.on_turn for story in stories if story.forfeit} == {True, False}
    why = " ".join(sentence for one in showdowns for sentence in one.why)
    assert all(rule in why for rule in ("set the knock limit at", "spade, which doubles", "first to knock wins"))


def test_the_terminal_shows_a_seat_the_cards_that_it_saw_and_no_other(played, capsys):
    home, accounts = played
    for game, account in accounts.items():
        found = finding.load(Context(home), game)
        for number, seen in enumerate(account.seen, 1):
            for seat in (0, 1):
                print_replay(found, seat, number)
                assert cards_in(capsys.readouterr().out) == seen[-1][seat], (game, number, seat)


@pytest.mark.slow
def test_no_frame_of_a_seats_view_holds_a_card_that_it_had_not_seen(played, page):
    home, accounts = played
    with serving(create_app(home)) as url:
        for game, account in accounts.items():
            page.goto(f"{url}games/{game}")
            for seat in (0, 1):
                moments = [now[seat] for hand in account.seen for now in hand]
                for (felt, whole), now in zip(page.evaluate(_WALK, seat), moments, strict=True):
                    assert len(cards_in(felt)) >= 10
                    assert cards_in(felt) <= now, (game, seat)
                    assert cards_in(whole) <= now | account.worded[seat], (game, seat)


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    ["raise ValueError(' '.join(map(str, view.hand)))", "return Move.knock(view.discards[0].card)"],
    ids=["exception", "illegal knock"],
)
def test_a_real_bots_fault_is_worded_for_itself_and_not_for_the_winner(arena, page, fault):
    bot = arena.bot("leaky", sdk_bot(f"if view.decision is Decision.DISCARD: {fault}"))
    arena("match", bot, "simple", "--games", 2, "--jobs", 1, "--seed", "leak")
    story = finding.load(Context(Home(arena.home)), 1).replay
    loser, holding = story.forfeit.seat, story.hands[-1].moves[-1].after.holdings[story.forfeit.seat]
    hidden = set(map(str, holding.cards)) - set(map(str, holding.known))
    assert cards_in(story.forfeit.reason) & hidden
    with serving(create_app(Home(arena.home))) as url:
        page.goto(f"{url}games/1")
        assert not cards_in(page.evaluate(_WALK, 1 - loser)[-1][1]) & hidden
        assert story.forfeit.reason in page.evaluate(_WALK, loser)[-1][1]
