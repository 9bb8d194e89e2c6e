import ginrummy.Card;
import ginrummy.GinRummyPlayer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Sheds deadwood and knocks at once. It knows its cards only from the callbacks, so a missed one shows. */
public class Greedy implements GinRummyPlayer {
    private final List<Card> hand = new ArrayList<>();
    private int me;
    private Card offered;
    private boolean defending;

    @Override
    public void startGame(int seat, int firstSeat, Card[] dealt) {
        me = seat;
        hand.clear();
        hand.addAll(List.of(dealt));
        offered = null;
        defending = false;
    }

    @Override
    public boolean willDrawFaceUpCard(Card upcard) {
        offered = upcard;
        List<Card> more = new ArrayList<>(hand);
        more.add(upcard);
        return deadwood(more) < deadwood(hand);
    }

    @Override
    public void reportDraw(int seat, Card cardOrNull) {
        if (seat == me) {
            hand.add(cardOrNull);
        }
    }

    @Override
    public Card getDiscard() {
        List<Card> allowed = hand.stream().filter(card -> card != offered).toList();
        return Collections.min(allowed, Comparator.comparingInt(card -> deadwood(without(hand, List.of(card)))));
    }

    @Override
    public void reportDiscard(int seat, Card card) {
        hand.remove(card);
    }

    @Override
    public ArrayList<ArrayList<Card>> getFinalMelds() {
        return defending || deadwood(hand) <= 10 ? arrange(hand) : null;
    }

    @Override
    public void reportFinalMelds(int seat, ArrayList<ArrayList<Card>> shown) {
        defending = true;
    }

    @Override
    public void reportLayoff(int seat, Card card, ArrayList<Card> onto) {}

    @Override
    public void reportFinalHand(int seat, ArrayList<Card> held) {
        if (seat == me && !held.equals(hand)) {
            throw new IllegalStateException("I hold " + hand + ", not " + held);
        }
    }

    @Override
    public void reportScores(int[] bySeat) {}

    private static int deadwood(List<Card> cards) {
        List<Card> loose = new ArrayList<>(cards);
        arrange(cards).forEach(loose::removeAll);
        return loose.stream().mapToInt(card -> Math.min(card.rank + 1, 10)).sum();
    }

    /** Whole runs first, then sets from what is left. That is not always the best, which suits a test. */
    private static ArrayList<ArrayList<Card>> arrange(List<Card> cards) {
        ArrayList<ArrayList<Card>> melds = new ArrayList<>();
        List<Card> loose = new ArrayList<>(cards);
        loose.sort(Comparator.comparingInt(card -> card.suit * 13 + card.rank));
        for (int from = 0, to = 1; from < loose.size(); to++) {
            Card first = loose.get(from);
            if (to == loose.size() || loose.get(to).suit != first.suit || loose.get(to).rank != first.rank + to - from) {
                if (to - from >= 3) {
                    melds.add(new ArrayList<>(loose.subList(from, to)));
                }
                from = to;
            }
        }
        melds.forEach(loose::removeAll);
        for (int rank = 0; rank < 13; rank++) {
            ArrayList<Card> set = new ArrayList<>();
            for (Card card : loose) {
                if (card.rank == rank) {
                    set.add(card);
                }
            }
            if (set.size() >= 3) {
                melds.add(set);
            }
        }
        return melds;
    }

    private static List<Card> without(List<Card> cards, List<Card> gone) {
        return cards.stream().filter(card -> !gone.contains(card)).toList();
    }
}
