package dev.slotgate.terminal;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Keys by the names that tmux gives them, in any case, and what an xterm sends for each. */
public final class NamedKey {
    public static final String ENTER = "Enter";
    public static final String NAMES =
            "Enter, Escape, Tab, BTab, Space, BSpace, Up, Down, Left, Right, Home, End, PageUp, PageDown, Insert, Delete, F1 to F12, C-x and M-x";

    private static final List<String> CURSOR_KEYS = List.of("up", "down", "right", "left", "end", "home");
    private static final String CURSOR_LETTERS = "ABCDFH";
    private static final List<Integer> F5_TO_F12 = List.of(15, 17, 18, 19, 20, 21, 23, 24);
    private static final int CONTROL_BITS = 0x1f;

    private NamedKey() {}

    /** Empty for an unknown name. A program may have asked for the cursor keys' other form. */
    public static Optional<String> sequence(String name, boolean applicationCursor) {
        String key = name.toLowerCase(Locale.ROOT);
        if (key.startsWith("m-")) {
            String rest = name.substring(2);
            return (rest.length() == 1 ? Optional.of(rest) : sequence(rest, applicationCursor))
                    .map(plain -> "\033" + plain);
        }
        if (key.matches("c-[a-z@\\[\\\\\\]^_]")) {
            return Optional.of(Character.toString(key.charAt(2) & CONTROL_BITS));
        }
        if (CURSOR_KEYS.contains(key)) {
            return Optional.of(
                    (applicationCursor ? "\033O" : "\033[") + CURSOR_LETTERS.charAt(CURSOR_KEYS.indexOf(key)));
        }
        if (key.matches("f([1-9]|1[0-2])")) {
            int number = Integer.parseInt(key.substring(1));
            return Optional.of(
                    number < 5 ? "\033O" + "PQRS".charAt(number - 1) : "\033[" + F5_TO_F12.get(number - 5) + "~");
        }
        return Optional.ofNullable(
                switch (key) {
                    case "enter" -> "\r";
                    case "escape", "esc" -> "\033";
                    case "tab" -> "\t";
                    case "btab" -> "\033[Z";
                    case "space" -> " ";
                    case "bspace", "backspace" -> "\177";
                    case "insert", "ic" -> "\033[2~";
                    case "delete", "dc" -> "\033[3~";
                    case "pageup", "pgup", "ppage" -> "\033[5~";
                    case "pagedown", "pgdn", "npage" -> "\033[6~";
                    default -> null;
                });
    }
}
