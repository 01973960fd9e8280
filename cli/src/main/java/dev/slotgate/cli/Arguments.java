package dev.slotgate.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The arguments as the kernel holds them. The JVM decodes them by the locale, and replaces what it cannot decode. */
final class Arguments {
    private Arguments() {}

    /** A request holds text, so an argument that is not UTF-8 could only be sent changed. */
    static final class NotUtf8Exception extends Exception {
        private static final long serialVersionUID = 1;

        NotUtf8Exception(byte[] argument, Throwable cause) {
            super("the argument \"" + Text.printable(Text.decode(argument)) + "\" is not UTF-8", cause);
        }
    }

    static String[] exact(String[] decoded) throws NotUtf8Exception {
        if (Arrays.stream(decoded).allMatch(word -> word.chars().allMatch(c -> c < 0x80))) {
            return decoded;
        }
        String[] raw;
        try {
            raw = Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1);
        } catch (IOException noProc) {
            return decoded;
        }
        // Each word ends with a NUL, so the last element is no word.
        int first = raw.length - 1 - decoded.length;
        if (first < 0) {
            return decoded;
        }
        String[] words = new String[decoded.length];
        for (int i = 0; i < words.length; i++) {
            byte[] bytes = raw[first + i].getBytes(ISO_8859_1);
            try {
                words[i] = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            } catch (CharacterCodingException e) {
                throw new NotUtf8Exception(bytes, e);
            }
        }
        return words;
    }
}
