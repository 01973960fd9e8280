package dev.slotgate.launcher.screen;

import java.util.Arrays;
import java.util.List;

/**
 * A control sequence, {@code ESC [ prefix parameters intermediates action}.
 *
 * @param prefix empty, or the one character that marks a private sequence
 */
record Sequence(String prefix, String parameters, String intermediates, char action) {
    private static final int LARGEST = 9999;

    /** The sequence without its parameters, such as {@code ?h}. */
    String name() {
        return prefix + intermediates + action;
    }

    /** The parameters, with 0 for one that is absent or no number. */
    List<Integer> numbers() {
        return Arrays.stream(parameters.split(";", -1)).map(Sequence::number).toList();
    }

    static int number(String digits) {
        int value = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = Character.digit(digits.charAt(i), 10);
            if (digit < 0) {
                return 0;
            }
            value = Math.min(value * 10 + digit, LARGEST);
        }
        return value;
    }

    String text() {
        return "\033[" + prefix + parameters + intermediates + action;
    }
}
