package dev.slotgate.e2e.bench;

import java.util.Arrays;
import java.util.Locale;

/** Takes measurements of Slotgate and its peer in turns, and prints them as a Markdown table. */
final class Table {
    /** Does the work once, and returns its figure. */
    interface Trial {
        double run() throws Exception;
    }

    interface Work {
        void run() throws Exception;
    }

    private Table() {}

    static void heading() {
        System.out.println("| Measure | Slotgate, p50 (p99) | Against, p50 (p99) | Ratio |\n|---|---|---|---|");
    }

    static Trial millis(Work work) {
        return () -> {
            long began = System.nanoTime();
            work.run();
            return (System.nanoTime() - began) / 1e6;
        };
    }

    /** A further tenth of the rounds comes first, and is not counted. */
    static void compare(String measure, String unit, int rounds, Trial slotgate, Trial peer) throws Exception {
        compareInBlocks(measure, unit, rounds, 1, slotgate, peer);
    }

    /** In each round, a side has so many trials in a row. */
    static void compareInBlocks(String measure, String unit, int rounds, int block, Trial slotgate, Trial peer)
            throws Exception {
        double[] ours = new double[rounds * block];
        double[] theirs = new double[rounds * block];
        for (int round = -rounds / 10; round < rounds; round++) {
            int first = Math.max(0, round) * block;
            for (int i = first; i < first + block; i++) {
                ours[i] = slotgate.run();
            }
            for (int i = first; i < first + block; i++) {
                theirs[i] = peer.run();
            }
        }
        row(measure, spread(ours, unit), spread(theirs, unit), percentile(ours, 50) / percentile(theirs, 50));
    }

    static void single(String measure, String unit, double ours, double theirs) {
        row(measure, number(ours) + unit, number(theirs) + unit, ours / theirs);
    }

    private static void row(String measure, String ours, String theirs, double ratio) {
        System.out.printf(Locale.ROOT, "| %s | %s | %s | %.2f |%n", measure, ours, theirs, ratio);
    }

    /** A p99 needs a hundred rounds. */
    private static String spread(double[] figures, String unit) {
        String median = number(percentile(figures, 50)) + unit;
        return figures.length < 100 ? median : median + " (" + number(percentile(figures, 99)) + ")";
    }

    static double percentile(double[] figures, int percent) {
        double[] sorted = Arrays.stream(figures).sorted().toArray();
        return sorted[(int) Math.ceil(sorted.length * percent / 100.0) - 1];
    }

    private static String number(double figure) {
        return String.format(Locale.ROOT, figure < 100 && figure != Math.rint(figure) ? "%.1f" : "%,.0f", figure);
    }
}
