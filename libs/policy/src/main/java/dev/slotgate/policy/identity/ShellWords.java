package dev.slotgate.policy.identity;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts an argument into the words that could be paths, without knowing which language it is written in. */
final class ShellWords {
    private static final String PATH_PUNCTUATION = "/._-+~$%";
    private static final Pattern BRACED_VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern QUOTING = Pattern.compile("\\\\\\n|[\\\\'\"]");

    /** As in {@code -I/usr/include} and {@code ${TOOL:-/usr/bin/tool}}. */
    private static final Pattern ATTACHED_FLAG = Pattern.compile("^-[A-Za-z]*(?=[./])");

    private final List<String> unbroken;

    /** {@code folderNames} are kept whole even if they hold a space or punctuation. */
    ShellWords(List<String> folderNames) {
        this.unbroken = folderNames.stream()
                .filter(name -> !name.chars().allMatch(ShellWords::continuesWord))
                .toList();
    }

    /**
     * A quote may end a path, as in {@code open(r'/a/b')}, or vanish from its middle, as in {@code /a/"b"}, and an
     * argument may be one path with spaces in it. Each of these is a reading.
     */
    List<List<String>> readingsOf(String argument) {
        String text = BRACED_VARIABLE.matcher(argument).replaceAll("\\$$1");
        List<List<String>> readings = new ArrayList<>();
        Matcher quoting = QUOTING.matcher(text);
        if (quoting.find()) {
            readings.add(split(quoting.replaceAll("")));
        }
        readings.add(split(text));
        if (argument.startsWith("/") || argument.startsWith(".")) {
            readings.add(List.of(argument));
        }
        return readings;
    }

    private List<String> split(String text) {
        List<String> words = new ArrayList<>();
        int start = 0;
        while (start < text.length()) {
            int end = endOfWord(text, start);
            if (end > start) {
                words.add(ATTACHED_FLAG.matcher(text.substring(start, end)).replaceFirst(""));
            }
            start = end + 1;
        }
        return words;
    }

    private int endOfWord(String text, int start) {
        int end = start;
        while (end < text.length()) {
            int name = end == start || text.charAt(end - 1) == '/' ? folderNameLength(text, end) : 0;
            if (name == 0 && !continuesWord(text.charAt(end))) {
                break;
            }
            end += Math.max(name, 1);
        }
        return end;
    }

    private int folderNameLength(String text, int offset) {
        return unbroken.stream()
                .filter(name -> text.startsWith(name, offset))
                .mapToInt(String::length)
                .max()
                .orElse(0);
    }

    private static boolean continuesWord(int c) {
        return c > 0x7F || Character.isLetterOrDigit(c) || PATH_PUNCTUATION.indexOf(c) >= 0;
    }
}
