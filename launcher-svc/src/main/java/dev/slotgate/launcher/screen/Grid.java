package dev.slotgate.launcher.screen;

import dev.slotgate.terminal.PrivateModes;
import dev.slotgate.terminal.WindowSize;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.terminal.Size;
import org.jline.utils.ScreenTerminal;
import org.jline.utils.WCWidth;

/** The cells and the cursor, kept by JLine's emulator. It must be given only whole, vetted sequences. */
final class Grid {
    private static final int HISTORY_LINES = 256;
    private static final int SCROLLBACK_LINES = 2000;
    private static final int LONGEST_CLUSTER = 16;
    private static final int TAB = 8;

    private final ScreenTerminal emulator = new ScreenTerminal(WindowSize.MAX_COLUMNS, 2);

    /** The emulator does not tell its current style, so a second one gets the same styles and is asked to print. */
    private final ScreenTerminal pen = new ScreenTerminal(2, 2);

    private final Clusters clusters = new Clusters();
    private final Deque<String> scrollback = new ArrayDeque<>();

    /** The last character, until the cursor moves. It is written late, since marks may follow it. */
    private final StringBuilder cluster = new StringBuilder();

    private boolean clusterIsWritten;
    private boolean keepsScrollback = true;

    Grid(WindowSize size) {
        // Its own tab stops are one column early, and it adds none as it widens.
        emulator.write("\033[3g");
        for (int column = TAB; column < WindowSize.MAX_COLUMNS; column += TAB) {
            emulator.write("\033[" + (column + 1) + "G\033H");
        }
        emulator.write("\r");
        resize(size);
    }

    void resize(WindowSize size) {
        endCluster();
        emulator.setSize(Size.of(size.columns(), size.rows()));
    }

    void print(int codePoint) {
        int width = WCWidth.wcwidth(codePoint);
        if (width > 0) {
            endCluster();
            cluster.appendCodePoint(codePoint);
        } else if (width == 0 && !cluster.isEmpty() && cluster.length() < LONGEST_CLUSTER && reopenCluster()) {
            cluster.appendCodePoint(codePoint);
        }
    }

    /** Steps back over a character that a capture or a style has had written early. In the last column that cannot be done. */
    private boolean reopenCluster() {
        if (clusterIsWritten) {
            int[] cursor = new int[2];
            emulator.dump(new long[emulator.getColumns()], 0, 0, 1, emulator.getColumns(), cursor);
            if (cursor[0] >= emulator.getColumns() - 1) {
                return false;
            }
            emulator.write("\b".repeat(WCWidth.wcwidth(cluster.codePointAt(0))));
            clusterIsWritten = false;
        }
        return true;
    }

    private void writeCluster() {
        if (!cluster.isEmpty() && !clusterIsWritten) {
            clusterIsWritten = true;
            emulate(Character.toString(clusters.codeOf(cluster.toString())));
        }
    }

    private void endCluster() {
        writeCluster();
        cluster.setLength(0);
        clusterIsWritten = false;
    }

    void write(String piece) {
        endCluster();
        emulate(piece);
    }

    /** Writes a piece that can change the current style. */
    void writeStyle(String piece, boolean mayMove) {
        if (mayMove) {
            endCluster();
        }
        writeCluster();
        emulate(piece);
        pen.write(piece);
    }

    /** What scrolls off the alternate screen is not kept. */
    void useAlternate(boolean on) {
        endCluster();
        takeHistory();
        emulate(PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, on));
        keepsScrollback = !on;
    }

    private void emulate(String piece) {
        emulator.write(piece);
        if (emulator.getHistorySize() > HISTORY_LINES) {
            takeHistory();
        }
    }

    /** The emulator would keep every line that ever scrolled away, at eight bytes a cell. */
    private void takeHistory() {
        if (keepsScrollback) {
            emulator.getHistory().forEach(cells -> scrollback.add(line(cells, 0, cells.length)));
        }
        while (scrollback.size() > SCROLLBACK_LINES) {
            scrollback.remove();
        }
        emulator.write("\033[3J");
    }

    String scrollback() {
        writeCluster();
        takeHistory();
        return String.join("", scrollback);
    }

    private String line(long[] cells, int start, int columns) {
        StringBuilder line = new StringBuilder(columns);
        for (int i = start; i < start + columns; i++) {
            clusters.append(line, ScreenTerminal.cellCodePoint(cells[i]));
        }
        return line.toString().stripTrailing() + "\n";
    }

    /** The emulator's answer to a query, which is empty if it has none. */
    String ask(String query) {
        writeCluster();
        emulator.write(query);
        return emulator.read();
    }

    /** One line a row, without the blanks that end a row or the screen. */
    String text() {
        writeCluster();
        int columns = emulator.getColumns();
        long[] cells = new long[columns * emulator.getRows()];
        emulator.dump(cells, new int[2]);
        String rows = IntStream.range(0, emulator.getRows())
                .mapToObj(row -> line(cells, row * columns, columns))
                .collect(Collectors.joining());
        return rows.isBlank() ? "" : rows.stripTrailing() + "\n";
    }

    /** Paints every cell on a cleared terminal, then sends {@code settings}, and puts the cursor and style back. */
    String paint(String settings, int originRow) {
        writeCluster();
        int columns = emulator.getColumns();
        long[] cells = new long[columns * emulator.getRows()];
        int[] cursor = new int[2];
        emulator.dump(cells, cursor);
        StringBuilder out = new StringBuilder();
        for (int row = 0; row < emulator.getRows(); row++) {
            paintRow(out.append("\033[").append(row + 1).append("H"), cells, row * columns, columns);
        }
        out.append(settings).append("\033[" + (Math.max(0, cursor[1] - originRow) + 1) + ";" + (cursor[0] + 1) + "H");
        long[] sample = new long[4];
        pen.write("\033[Hx");
        pen.dump(sample, cursor);
        return out.append(Styles.of(sample[0])).toString();
    }

    private void paintRow(StringBuilder out, long[] cells, int start, int columns) {
        int end = start + columns;
        while (end > start && cells[end - 1] == ' ') {
            end--;
        }
        for (int i = start; i < end; i++) {
            if (i == start || ScreenTerminal.cellAttr(cells[i]) != ScreenTerminal.cellAttr(cells[i - 1])) {
                out.append(Styles.of(cells[i]));
            }
            clusters.append(out, ScreenTerminal.cellCodePoint(cells[i]));
        }
    }
}
