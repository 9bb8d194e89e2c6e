package bot;

import arena.protocol.v1.Action;
import arena.protocol.v1.Decision;
import arena.protocol.v1.Prompt;
import arena.protocol.v1.Rules;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Your bot: the only file you need to change. Each game gets an object of its own.
 *
 * <p>A Prompt holds all you may know, such as getHandList(), getPileList() and getStockCount().
 * src/main/proto/referee.proto explains every field. For repeatable games, take randomness only from
 * {@code new Random(prompt.getSeed())}. What you print goes to the bot's log.
 */
final class Strategy implements Player {
    /** The target score, the bonuses and so on. */
    private final Rules rules;

    Strategy(Rules rules) {
        this.rules = rules;
    }

    @Override
    public Move decide(Prompt prompt) {
        List<Move> legal = Move.legal(prompt); // Each comes with the deadwood that it leaves.
        return prompt.getDecision() == Decision.DECISION_DISCARD ? endTurn(legal) : startTurn(prompt, legal);
    }

    /** Takes the upcard if it makes a meld and lowers our deadwood. Otherwise draws, or passes the first offer. */
    private Move startTurn(Prompt prompt, List<Move> legal) {
        Move take = legal.stream().filter(move -> move.action() == Action.ACTION_TAKE).findAny().orElseThrow();
        Move decline = legal.stream().filter(move -> move != take).findAny().orElseThrow();
        boolean melds = Cards.makesMeld(take.card(), prompt.getHandList());
        return melds && take.deadwood() < decline.deadwood() ? take : decline;
    }

    /**
     * Leaves the least deadwood, and ends the hand as soon as it may. Two things to try: keep pairs early in
     * a hand, and avoid discards near the cards that the opponent took (see getHistoryCardsList()).
     */
    private Move endTurn(List<Move> legal) {
        // Among equals, Big Gin comes before a knock, and a knock before a discard.
        return Collections.min(
                legal, Comparator.comparingInt(Move::deadwood).thenComparing(Move::action, Comparator.reverseOrder()));
    }
}
