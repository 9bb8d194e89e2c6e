package bot;

import arena.protocol.v1.Card;
import java.util.Collection;
import java.util.stream.Collectors;

/** Facts about cards. */
final class Cards {
    private Cards() {}

    /** Ace is 1 and king 13. */
    static int rank(Card card) {
        return (card.getNumber() - 1) % 13 + 1;
    }

    /** Clubs are 0, diamonds 1, hearts 2 and spades 3. */
    static int suit(Card card) {
        return (card.getNumber() - 1) / 13;
    }

    /** What the card counts as deadwood. */
    static int value(Card card) {
        return Math.min(rank(card), 10);
    }

    /** Cards as the arena writes them, such as "7h Td". */
    static String text(Collection<Card> cards) {
        return cards.stream()
                .map(card -> "" + "A23456789TJQK".charAt(rank(card) - 1) + "cdhs".charAt(suit(card)))
                .collect(Collectors.joining(" "));
    }

    /** Whether the card forms a set or a run with two others of the hand. */
    static boolean makesMeld(Card card, Collection<Card> hand) {
        int sameRank = 0;
        int suitRanks = 1 << rank(card); // One bit for each rank held in the card's suit.
        for (Card other : hand) {
            if (suit(other) == suit(card)) {
                suitRanks |= 1 << rank(other);
            } else if (rank(other) == rank(card)) {
                sameRank++;
            }
        }
        int runMiddles = suitRanks & (suitRanks << 1) & (suitRanks >> 1);
        return sameRank >= 2 || (runMiddles & (0b111 << (rank(card) - 1))) != 0;
    }
}
