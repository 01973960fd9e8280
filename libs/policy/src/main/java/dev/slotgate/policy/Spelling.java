package dev.slotgate.policy;

import dev.slotgate.schemas.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the word that was probably meant. */
public final class Spelling {
    private static final int MAX_COMPARED = 40;

    private Spelling() {}

    public static String nearest(String written, List<String> words) {
        String typed = Text.shorten(written, MAX_COMPARED).toLowerCase(Locale.ROOT);
        return Collections.min(words, Comparator.comparingDouble(word -> {
            // Relative to length, or every short word would be nearer than a long one that was merely cut short.
            double edits = editDistance(typed, word.toLowerCase(Locale.ROOT));
            return edits / Math.max(typed.length(), word.length());
        }));
    }

    /** Whether one looks like a slip for the other: a letter's case, or one edit for every four letters. */
    public static boolean areAlike(String one, String other) {
        return Math.max(one.length(), other.length()) <= MAX_COMPARED
                && 4 * editDistance(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT))
                        <= Math.max(one.length(), other.length());
    }

    private static int editDistance(String from, String to) {
        int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] row = new int[previous.length];
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replaced = previous[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replaced, Math.min(previous[j + 1], row[j]) + 1);
            }
            previous = row;
        }
        return previous[to.length()];
    }
}
