package bot;

import arena.protocol.v1.Action;
import arena.protocol.v1.Card;
import arena.protocol.v1.HandEnd;
import arena.protocol.v1.Prompt;
import java.util.ArrayList;
import java.util.List;

/** What a Prompt and a HandEnd both tell of a hand. The scores are those at the deal. */
record HandSoFar(
        int number,
        boolean dealer,
        Card firstUpcard,
        int myScore,
        int opponentScore,
        List<Card> held,
        List<Boolean> mine,
        List<Action> actions,
        List<Card> cards) {

    static HandSoFar of(Prompt prompt) {
        return new HandSoFar(
                prompt.getHandNumber(),
                prompt.getDealer(),
                prompt.getFirstUpcard(),
                prompt.getMyScore(),
                prompt.getOpponentScore(),
                prompt.getHandList(),
                prompt.getHistoryMineList(),
                prompt.getHistoryActionsList(),
                prompt.getHistoryCardsList());
    }

    static HandSoFar of(HandEnd end) {
        return new HandSoFar(
                end.getHandNumber(),
                end.getDealer(),
                end.getFirstUpcard(),
                end.getMyScore() - end.getMyPoints(),
                end.getOpponentScore() - end.getOpponentPoints(),
                end.getMyHandList(),
                end.getHistoryMineList(),
                end.getHistoryActionsList(),
                end.getHistoryCardsList());
    }

    /** The ten cards that were dealt, found by undoing the player's moves. */
    List<Card> dealt() {
        List<Card> hand = new ArrayList<>(held);
        for (int i = actions.size() - 1; i >= 0; i--) {
            if (mine.get(i)) {
                switch (actions.get(i)) {
                    case ACTION_TAKE, ACTION_DRAW -> hand.remove(cards.get(i));
                    case ACTION_DISCARD, ACTION_KNOCK -> hand.add(cards.get(i));
                    default -> {}
                }
            }
        }
        hand.sort(null);
        return hand;
    }

    /** Whether that move is the draw after two passes, for which nobody is asked. */
    boolean isForcedDraw(int index) {
        return index == 2 && actions.get(1) == Action.ACTION_PASS;
    }
}
