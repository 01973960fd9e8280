package dev.slotgate.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.LimitSupport;
import dev.slotgate.events.Usage;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** How bytes and strings that a step controls are spelt in events, on terminals and in logs. */
public final class Text {
    private static final HexFormat HEX = HexFormat.of();

    private Text() {}

    /** Decodes UTF-8. Each byte that is not part of it becomes {@code \xNN}. */
    public static String decode(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer chars = CharBuffer.allocate(bytes.length);
        StringBuilder text = new StringBuilder(bytes.length);
        while (in.hasRemaining()) {
            CoderResult stop = decoder.decode(in, chars.clear(), true);
            text.append(chars.flip());
            for (int i = 0; stop.isError() && i < stop.length(); i++) {
                text.append("\\x").append(HEX.toHexDigits(in.get()));
            }
        }
        return text.toString();
    }

    /** One line that cannot move a cursor, forge a log line or reorder the text around it. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    safe.append(c < 0x80 ? "\\x%02x".formatted(c) : "\\u{%x}".formatted(c));
                default -> safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    /** The first {@code limit} characters, and an ellipsis if there were more. */
    public static String shorten(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit) + "...";
    }

    /** A file mode as four octal digits. */
    public static String mode(int mode) {
        return "%04o".formatted(mode & 07777);
    }

    /** An amount of memory for people, such as {@code 128 MiB} or {@code 1.5 GiB}. */
    public static String size(long bytes) {
        List<String> units = List.of("bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return String.format(Locale.ROOT, "%.1f", Math.scalb((double) bytes, -10 * unit))
                        .replace(".0", "") + " " + units.get(unit);
    }

    public static String of(Usage usage) {
        return String.format(
                Locale.ROOT,
                "%.2f s, with %.2f s of processor time and at most %s of memory",
                usage.getWallMillis() / 1000.0,
                usage.getCpuMillis() / 1000.0,
                size(usage.getPeakMemoryBytes()));
    }

    /** What a host enforces, in a few words. */
    public static String of(LimitSupport support) {
        Long memory = support.getMemoryBytes();
        if (memory == null) {
            return support.getCpus() ? "cpus" : "none";
        }
        return size(memory) + (support.getCpus() ? ", cpus" : "");
    }
}
