package dev.slotgate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Text;

/** What the policy file and requests both ask of a name, and how their messages quote one. */
public final class Names {
    public static final String FILE_NAME_RULE =
            "1 to 255 bytes, not . or .., with no slash, control character or space at either end";

    private static final int MAX_FILE_NAME_BYTES = 255;
    private static final int MAX_QUOTED_LENGTH = 200;

    private Names() {}

    /** Whether a user's or secret's name can be one component of a path, and looks like what it is. */
    public static boolean isFileName(String name) {
        return isOneLine(name)
                && name.equals(name.strip())
                && !name.equals(".")
                && !name.equals("..")
                && !name.contains("/")
                && name.getBytes(UTF_8).length <= MAX_FILE_NAME_BYTES;
    }

    /** Whether the text is neither blank nor holds a control character or half a surrogate pair. */
    public static boolean isOneLine(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                return false;
            }
        }
        return !text.isBlank() && isUnicode(text);
    }

    /** Whether the text has a UTF-8 spelling, which half a surrogate pair lacks. */
    public static boolean isUnicode(String text) {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                return false;
            }
            i += Character.charCount(c);
        }
        return true;
    }

    public static String quote(String text) {
        return '"' + Text.printable(Text.shorten(text, MAX_QUOTED_LENGTH)) + '"';
    }
}
