package bot;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Marks each printed line with the table being decided, so that the arena can sort the log into games. */
final class Output extends OutputStream {
    private static volatile int table;
    private static int hand;
    private static int move;

    private final PrintStream real = System.err;
    private boolean lineIsOpen;

    private Output() {}

    static {
        if ("1".equals(System.getenv("ARENA_MARK_OUTPUT"))) {
            PrintStream marked = new PrintStream(new Output(), true, StandardCharsets.UTF_8);
            System.setOut(marked);
            System.setErr(marked);
        }
    }

    /** Table 0 stands for none. */
    static void deciding(int newTable, int newHand, int newMove) {
        hand = newHand;
        move = newMove;
        table = newTable;
    }

    @Override
    public void write(int character) {
        write(new byte[] {(byte) character}, 0, 1);
    }

    @Override
    public void write(byte[] text, int start, int size) {
        ByteArrayOutputStream marked = new ByteArrayOutputStream();
        for (int at = start; at < start + size; at++) {
            if (!lineIsOpen && table != 0) {
                marked.writeBytes(("\036" + table + " " + hand + " " + move + "\036").getBytes(StandardCharsets.UTF_8));
            }
            marked.write(text[at]);
            lineIsOpen = text[at] != '\n';
        }
        real.write(marked.toByteArray(), 0, marked.size());
    }
}
