package dev.slotgate.standalone.broker;

import java.security.SecureRandom;
import java.util.HexFormat;

/** A generated credential, which keeps itself out of logs. */
public record Secret(String text) {
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Secret generate() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    @Override
    public String toString() {
        return "[hidden]";
    }
}
