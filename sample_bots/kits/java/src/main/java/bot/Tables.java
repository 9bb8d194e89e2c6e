package bot;

import arena.protocol.v1.Action;
import arena.protocol.v1.Answer;
import arena.protocol.v1.Card;
import arena.protocol.v1.GameEnd;
import arena.protocol.v1.HandEnd;
import arena.protocol.v1.Meld;
import arena.protocol.v1.Prompt;
import arena.protocol.v1.Reply;
import arena.protocol.v1.Update;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The games in play: one Player for each, and their moves as replies. */
final class Tables {
    /** A wait is split among the games of a reply, so a slow game must not share one with many. */
    private static final long FLUSH_NANOS = 50_000_000;

    private final Supplier<Player> newPlayer;
    private final Consumer<Reply> send;
    private final Map<Integer, Player> players = new HashMap<>();
    private final Map<Integer, String> failures = new HashMap<>();

    Tables(Supplier<Player> newPlayer, Consumer<Reply> send) {
        this.newPlayer = newPlayer;
        this.send = send;
    }

    /** Passes on the notices and answers every prompt. */
    void handle(Update update) {
        long began = System.nanoTime();
        for (HandEnd end : update.getHandEndsList()) {
            Output.deciding(end.getTable(), end.getHandNumber(), 0);
            call(end.getTable(), player -> player.handEnded(end));
        }
        for (GameEnd end : update.getGameEndsList()) {
            Output.deciding(end.getTable(), 0, 0);
            call(end.getTable(), player -> player.gameEnded(end));
            close(end.getTable());
            failures.remove(end.getTable());
        }
        Reply.Builder reply = Reply.newBuilder();
        for (Prompt prompt : update.getPromptsList()) {
            Output.deciding(prompt.getTable(), prompt.getHandNumber(), prompt.getHistoryActionsCount() + 1);
            reply.addAnswers(answer(prompt));
            if (System.nanoTime() - began >= FLUSH_NANOS) {
                send.accept(reply.build());
                reply = Reply.newBuilder();
                began = System.nanoTime();
            }
        }
        Output.deciding(0, 0, 0);
        if (reply.getAnswersCount() > 0) {
            send.accept(reply.build());
        }
    }

    private Answer answer(Prompt prompt) {
        Answer.Builder answer = Answer.newBuilder().setPromptId(prompt.getId());
        call(prompt.getTable(), player -> {
            Move move = Objects.requireNonNull(player.decide(prompt), "decide returned null, not a Move");
            answer.setAction(move.action()).setCard(move.card());
            for (List<Card> meld : move.melds()) {
                answer.addMelds(Meld.newBuilder().addAllCards(meld));
            }
        });
        String failure = failures.get(prompt.getTable());
        if (failure != null) {
            System.err.printf(
                    "Resigning table %d at %s, holding %s, with the pile %s%n",
                    prompt.getTable(),
                    prompt.getDecision(),
                    Cards.text(prompt.getHandList()),
                    Cards.text(prompt.getPileList()));
            answer.setAction(Action.ACTION_RESIGN).setReason(failure);
        }
        return answer.build();
    }

    /** A failure resigns that game, at this prompt or its next. Errors count too: a stack overflow is one. */
    private void call(int table, Consumer<Player> callback) {
        if (failures.containsKey(table)) {
            return;
        }
        try {
            callback.accept(players.computeIfAbsent(table, unused -> newPlayer.get()));
        } catch (Throwable failure) {
            close(table);
            failure.printStackTrace();
            String reason = failure.toString();
            failures.put(table, reason.substring(0, Math.min(reason.length(), 200)));
        }
    }

    private void close(int table) {
        Player player = players.remove(table);
        if (player != null) {
            player.close();
        }
    }
}
