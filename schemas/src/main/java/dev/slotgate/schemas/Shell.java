package dev.slotgate.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells words for a shell. Names come from steps, and people paste what Slotgate prints into a root shell. */
public final class Shell {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
    private static final String SPECIAL = "[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}'\\\\]";
    private static final Pattern IN_TEXT = Pattern.compile(SPECIAL);
    private static final Pattern IN_DECODED = Pattern.compile("(?!\\\\x[89a-f][0-9a-f])" + SPECIAL);
    private static final HexFormat BYTES = HexFormat.of().withPrefix("\\x");

    private Shell() {}

    /** One word, which {@link Text#printable} leaves as it is, so that what a terminal shows still means the same. */
    public static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        return Text.printable(word).equals(word) ? "'" + word.replace("'", "'\\''") + "'" : escaped(IN_TEXT, word);
    }

    /** One word for bytes that are not UTF-8, given as {@link Text#decode} spells them. */
    public static String quoteDecoded(String decoded) {
        return escaped(IN_DECODED, decoded);
    }

    /** A quote becomes a number too, so the word stays one word in a shell that does not know this form. */
    private static String escaped(Pattern special, String word) {
        String body = special.matcher(word)
                .replaceAll(found ->
                        Matcher.quoteReplacement(BYTES.formatHex(found.group().getBytes(UTF_8))));
        return "$'" + body + "'";
    }
}
