package dev.slotgate.launcher.screen;

import dev.slotgate.terminal.WindowSize;
import java.util.stream.Collectors;
import org.jline.terminal.Size;
import org.jline.utils.ScreenTerminal;

/** The cells and the cursor, kept by JLine's emulator. It must be given only whole, vetted sequences. */
final class Grid {
    private static final int HISTORY_LINES = 256;
    private static final int TAB = 8;

    private final ScreenTerminal emulator = new ScreenTerminal(WindowSize.MAX_COLUMNS, 2);

    /** The emulator does not tell its current style, so a second one gets the same styles and is asked to print. */
    private final ScreenTerminal pen = new ScreenTerminal(2, 2);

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
        emulator.setSize(Size.of(size.columns(), size.rows()));
    }

    void write(String piece) {
        emulator.write(piece);
        // It would keep every line that ever scrolled away.
        if (emulator.getHistorySize() > HISTORY_LINES) {
            emulator.write("\033[3J");
        }
    }

    /** Writes a piece that can change the current style. */
    void writeStyle(String piece) {
        write(piece);
        pen.write(piece);
    }

    /** The emulator's answer to a query, which is empty if it has none. */
    String ask(String query) {
        emulator.write(query);
        return emulator.read();
    }

    /** One line a row, without the blanks that end a row or the screen. */
    String text() {
        String rows = emulator.toString().lines().map(String::stripTrailing).collect(Collectors.joining("\n"));
        return rows.isBlank() ? "" : rows.stripTrailing() + "\n";
    }

    /** Paints every cell on a cleared terminal, then sends {@code settings}, and puts the cursor and style back. */
    String paint(String settings, int originRow) {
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

    private static void paintRow(StringBuilder out, long[] cells, int start, int columns) {
        int end = start + columns;
        while (end > start && cells[end - 1] == ' ') {
            end--;
        }
        for (int i = start; i < end; i++) {
            if (i == start || ScreenTerminal.cellAttr(cells[i]) != ScreenTerminal.cellAttr(cells[i - 1])) {
                out.append(Styles.of(cells[i]));
            }
            // 0 is the second half of a wide character.
            if (ScreenTerminal.cellCodePoint(cells[i]) != 0) {
                out.appendCodePoint(ScreenTerminal.cellCodePoint(cells[i]));
            }
        }
    }
}
