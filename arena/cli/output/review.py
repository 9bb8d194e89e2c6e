"""A review, on one screen."""

from collections.abc import Iterator, Sequence

from arena.cli.output.cards import Names, Painter
from arena.results.review.findings import GameReview, Mark, Mistake, Position, Review, points
from arena.rules.cards import parse_cards
from arena.text import aligned, one_line, plural

_HABITS, _MISTAKES = 4, 3
_GRAPH_COLUMNS, _GRAPH_ROWS = 70, 5
_BLOCKS, _PLAIN_BLOCKS = " ▁▂▃▄▅▆▇█", " ..::::##"


def print_review(review: Review, origin: str = "", site: str = "") -> None:
    """Print a review: its summary, the costliest habits and the costliest moves.

    `origin` is the flags with which `arena replay` finds these games, and `site` the address that shows them.
    """
    paint = Painter.for_stdout()
    print(*_summary(review, paint), "", *habit_lines(review, paint), sep="\n")
    if review.mistakes:
        print("\n" + paint.bold("Costliest moves"))
    for mistake in review.mistakes[:_MISTAKES]:
        print(*mistake_lines(f"Game {mistake.game}, hand", mistake, paint), sep="\n")
        print(f"    {_command(mistake, origin)}")
        if site:
            print(f"    {site}/games/{mistake.game}{mistake.anchor}")


def _summary(review: Review, paint: Painter) -> Iterator[str]:
    interval = f"95% interval {points(review.interval_low)} to {points(review.interval_high)}"
    yield paint.bold(f"{one_line(review.bot)} gives away {points(review.loss_per_game)} points of win chance a game")
    yield f"({interval}; {plural(review.games, 'game')}, {plural(review.decisions, 'decision')})."
    house = ", ".join(f"{one_line(name)} {points(loss)}" for name, loss in review.house.items())
    yield f"The house bots give away: {house}."


def habit_lines(review: Review, paint: Painter) -> list[str]:
    if not review.habits:
        return ["No move was clearly a mistake."]
    rows = [["Habit", "Cost", "Times", "Clearest, by game/hand/move"]]
    for habit in review.habits[:_HABITS]:
        example = habit.example
        choice = f"{_move(example.played, example, paint)}, not {_move(example.best, example, paint)}"
        place = f"{example.game}/{example.hand}/{example.move}"
        rows.append([habit.kind.words, points(habit.loss_per_game), str(habit.count), f"{place}: {choice}"])
    head, *body = aligned(rows, right=(1, 2))
    return [paint.bold(head), *body, f"To mend the first: {review.habits[0].kind.cure}"]


def mistake_lines(lead: str, mark: Mark, paint: Painter) -> Iterator[str]:
    yield f"  {lead} {mark.hand}, move {mark.move}, lost {points(mark.loss)}: {mark.kind.words.lower()}"
    yield f"    {_position(mark.position, paint)}"
    yield f"    {_facts(mark.position, paint)}"
    yield f"    Played {_with_deadwood(mark.played, mark.played_deadwood, mark, paint)}. {better(mark, paint)}."


def better(mark: Mark, paint: Painter) -> str:
    return f"Better: {_with_deadwood(mark.best, mark.best_deadwood, mark, paint)}"


def print_own_review(review: GameReview, names: Names) -> None:
    """Print the review of a person's game. They had seat 0, and the game is not stored."""
    paint, own = Painter.for_stdout(), review.seats[0]
    print("", paint.bold("Your win chance, with all cards known"), *chance_lines(review.flow.chances, paint), sep="\n")
    print(luck_line(review, 0, names))
    mistakes = plural(len(own.marks), "clear mistake")
    print(f"You gave away {points(own.loss)} points in {plural(len(own.chances), 'decision')}, with {mistakes}.")
    for mark in sorted(own.marks, key=lambda mark: -mark.loss)[:_MISTAKES]:
        print("", *mistake_lines("Hand", mark, paint), sep="\n")


def chance_lines(chances: Sequence[Sequence[float]], paint: Painter) -> Iterator[str]:
    """A graph of the chance at each step of each hand, with the hands' numbers under it."""
    steps = [(number, chance) for number, hand in enumerate(chances, 1) for chance in hand]
    width = min(_GRAPH_COLUMNS, len(steps))
    shown = [steps[column * (len(steps) - 1) // (width - 1)] for column in range(width)]
    blocks = _BLOCKS if paint.symbols else _PLAIN_BLOCKS
    for row in reversed(range(_GRAPH_ROWS)):
        eighths = (round(8 * (chance * _GRAPH_ROWS - row)) for _, chance in shown)
        label = {_GRAPH_ROWS - 1: "100%", _GRAPH_ROWS // 2: "50%", 0: "0%"}.get(row, "")
        yield f"  {label:>4} |{''.join(blocks[max(0, min(8, filled))] for filled in eighths)}".rstrip()
    numbers = ""
    for column, (number, _) in enumerate(shown):
        if not column or (number != shown[column - 1][0] and len(numbers) < column):
            numbers = numbers.ljust(column) + str(number)
    yield f"  Hand  {numbers}"


def luck_line(review: GameReview, seat: int, names: Names) -> str:
    luck, play = (f"{round(100 * share):+}" for share in review.shares(seat))
    return (
        f"From an even start, luck gave {names[seat]} {luck} points of win chance.\n"
        f"The other {play} came from play, good and bad guesses included."
    )


def _command(mistake: Mistake, origin: str) -> str:
    return f"arena replay {mistake.game} --hand {mistake.hand} --move {mistake.move} {origin}".rstrip()


def _with_deadwood(move: str, deadwood: int, mark: Mark, paint: Painter) -> str:
    return f"{_move(move, mark, paint)} (deadwood {deadwood})"


def _move(move: str, mark: Mark, paint: Painter) -> str:
    word, _, card = move.partition(" ")
    if word == "take":
        card = mark.position.upcard or ""
    return f"{one_line(word).replace('big_gin', 'Big Gin')} {_cards(card, paint)}".rstrip()


def _position(position: Position, paint: Painter) -> str:
    melds = [f"[{_cards(meld, paint)}]" for meld in position.melds]
    return " ".join(["Held", *melds, _cards(position.loose, paint)]).rstrip()


def _facts(position: Position, paint: Painter) -> str:
    facts = [f"Score {position.scores[0]}-{position.scores[1]}", f"stock {position.stock_count}"]
    if position.upcard:
        facts.append(f"upcard {_cards(position.upcard, paint)}")
    if position.opponent_holds:
        facts.append(f"opponent holds {_cards(position.opponent_holds, paint)}")
    return ", ".join(facts)


def _cards(text: str, paint: Painter) -> str:
    return paint.cards(parse_cards(text))
