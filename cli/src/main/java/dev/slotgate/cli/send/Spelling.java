package dev.slotgate.cli.send;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the name that somebody probably meant. */
final class Spelling {
    private Spelling() {}

    static String nearest(String written, List<String> names) {
        return names.stream()
                .min(Comparator.comparingInt(
                        name -> distance(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))))
                .orElseThrow();
    }

    /** Counts insertions and deletions only, so that "timeout" is nearer to "timeoutSeconds" than to a short name. */
    private static int distance(String a, String b) {
        if (a.length() > 3 && b.startsWith(a)) {
            return a.equals(b) ? 0 : 1;
        }
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int above = row[j];
                row[j] = a.charAt(i - 1) == b.charAt(j - 1) ? diagonal : 1 + Math.min(above, row[j - 1]);
                diagonal = above;
            }
        }
        return row[b.length()];
    }
}
