package dev.slotgate.terminal;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The DEC private modes that a step may change on an attached terminal, and that a client puts back as it leaves. */
public final class PrivateModes {
    /** Apart from the rest, because leaving it moves the cursor even on a terminal that is not in it. */
    public static final int ALTERNATE_SCREEN = 1049;

    /** Wrapping, and a visible cursor. */
    private static final Set<Integer> USUALLY_ON = Set.of(7, 25);

    /** Cursor keys, reverse video, origin, the mouse and its encodings, focus, bracketed paste, synchronised output. */
    private static final Set<Integer> USUALLY_OFF = Set.of(1, 5, 6, 1000, 1002, 1003, 1004, 1005, 1006, 2004, 2026);

    private PrivateModes() {}

    public static boolean isPassedOn(int mode) {
        return USUALLY_ON.contains(mode) || USUALLY_OFF.contains(mode);
    }

    public static String set(int mode, boolean on) {
        return "\033[?" + mode + (on ? "h" : "l");
    }

    /** Undoes these modes, the margins, insertion, the keypad, character sets and colours. The cursor stays put. */
    public static String reset() {
        String modes = Stream.concat(USUALLY_ON.stream(), USUALLY_OFF.stream())
                .sorted()
                .map(mode -> set(mode, USUALLY_ON.contains(mode)))
                .collect(Collectors.joining());
        return "\0337\033[r" + set(6, false) + "\0338" + modes.replace(set(6, false), "")
                + "\033[4l\033>\033(B\033)B\017\033[0 q\033[m";
    }
}
