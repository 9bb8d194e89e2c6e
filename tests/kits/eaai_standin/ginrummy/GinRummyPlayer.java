package ginrummy;

import java.util.ArrayList;

/** A stand-in with the names and types of the callbacks that the wrapper makes. */
public interface GinRummyPlayer {
    boolean willDrawFaceUpCard(Card upcard);

    Card getDiscard();

    ArrayList<ArrayList<Card>> getFinalMelds();

    void startGame(int seat, int firstSeat, Card[] dealt);

    void reportDraw(int seat, Card cardOrNull);

    void reportDiscard(int seat, Card card);

    void reportFinalMelds(int seat, ArrayList<ArrayList<Card>> shown);

    void reportLayoff(int seat, Card card, ArrayList<Card> onto);

    void reportFinalHand(int seat, ArrayList<Card> held);

    void reportScores(int[] bySeat);
}
