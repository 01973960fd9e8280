package dev.slotgate.terminal;

/** A terminal's size in cells. Any numbers are brought within the bounds, which limit what a screen can cost. */
public record WindowSize(int columns, int rows) {
    public static final int MAX_COLUMNS = 512;
    public static final int MAX_ROWS = 256;
    public static final WindowSize USUAL = new WindowSize(80, 24);

    public WindowSize {
        columns = Math.max(2, Math.min(columns, MAX_COLUMNS));
        rows = Math.max(2, Math.min(rows, MAX_ROWS));
    }
}
