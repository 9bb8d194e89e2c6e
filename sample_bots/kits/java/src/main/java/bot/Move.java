package bot;

import arena.protocol.v1.Action;
import arena.protocol.v1.Card;
import arena.protocol.v1.Prompt;
import java.util.ArrayList;
import java.util.List;

/**
 * A move. Pick one from {@link #legal}.
 *
 * @param card the card taken or discarded; CARD_UNSPECIFIED for a pass, a draw and Big Gin
 * @param deadwood the least deadwood it leaves; for a take, after the best discard that may follow
 * @param melds what a knock declares; with none, the referee arranges the hand for the least deadwood
 */
record Move(Action action, Card card, int deadwood, List<List<Card>> melds) {
    static List<Move> legal(Prompt prompt) {
        List<Move> moves = new ArrayList<>(prompt.getLegalActionsCount());
        for (int i = 0; i < prompt.getLegalActionsCount(); i++) {
            moves.add(new Move(
                    prompt.getLegalActions(i), prompt.getLegalCards(i), prompt.getLegalDeadwood(i), List.of()));
        }
        return moves;
    }

    /** The same knock with an arrangement of your own, which changes what the opponent can lay off. */
    Move declaring(List<List<Card>> arrangement) {
        return new Move(action, card, deadwood, arrangement);
    }
}
