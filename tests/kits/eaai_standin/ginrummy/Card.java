package ginrummy;

import java.util.stream.IntStream;

/** A stand-in with only what the wrapper relies on: 52 shared objects, their order, and their names. */
public final class Card {
    public static final Card[] allCards = IntStream.range(0, 52).mapToObj(Card::new).toArray(Card[]::new);

    public final int rank;
    public final int suit;

    private Card(int id) {
        rank = id % 13;
        suit = id / 13;
    }

    @Override
    public String toString() {
        return "" + "A23456789TJQK".charAt(rank) + "CHSD".charAt(suit);
    }
}
