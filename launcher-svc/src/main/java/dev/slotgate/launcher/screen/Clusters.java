package dev.slotgate.launcher.screen;

import java.util.HashMap;
import java.util.Map;
import org.jline.utils.WCWidth;

/**
 * A cell holds one code point, so a character with combining marks is stored as a stand-in of the same width. Stand-ins come
 * from two ranges that no script uses; a real code point from there gets a stand-in too.
 */
final class Clusters {
    private static final int FIRST_NARROW = 0x100000;
    private static final int FIRST_WIDE = 0x38000;
    private static final int MOST = 0x4000;
    private static final int REPLACEMENT = 0xFFFD;

    private final Map<String, Integer> standIns = new HashMap<>();
    private final Map<Integer, String> texts = new HashMap<>();

    /** Once the stand-ins have run out, new clusters lose their marks. */
    int codeOf(String cluster) {
        int base = cluster.codePointAt(0);
        boolean reserved = (base >= FIRST_NARROW && base < FIRST_NARROW + MOST)
                || (base >= FIRST_WIDE && base < FIRST_WIDE + MOST);
        if (!reserved && cluster.length() == Character.charCount(base)) {
            return base;
        }
        if (!standIns.containsKey(cluster) && standIns.size() < MOST) {
            int code = (WCWidth.wcwidth(base) > 1 ? FIRST_WIDE : FIRST_NARROW) + standIns.size();
            standIns.put(cluster, code);
            texts.put(code, cluster);
        }
        return standIns.getOrDefault(cluster, reserved ? REPLACEMENT : base);
    }

    /** 0 is the second half of a wide character. */
    void append(StringBuilder text, int code) {
        String cluster = code < FIRST_WIDE ? null : texts.get(code);
        if (cluster != null) {
            text.append(cluster);
        } else if (code != 0) {
            text.appendCodePoint(code);
        }
    }
}
