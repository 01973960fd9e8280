package dev.slotgate.sandbox.secrets;

import java.util.Arrays;
import java.util.List;

/**
 * Overwrites each occurrence of a secret in one stream with as many asterisks, so sizes and offsets stay true. It holds
 * back only the bytes that could still turn out to begin one, however the stream is cut into chunks. For one thread.
 */
public final class Mask {
    private final List<Matcher> matchers;
    private byte[] held = new byte[0];

    Mask(List<byte[]> secrets) {
        matchers = secrets.stream()
                .filter(secret -> secret.length > 0)
                .map(Matcher::new)
                .toList();
    }

    /** Takes the next chunk, and returns what is now safe to pass on. */
    public byte[] next(byte[] chunk) {
        if (matchers.isEmpty()) {
            return chunk;
        }
        byte[] window = Arrays.copyOf(held, held.length + chunk.length);
        System.arraycopy(chunk, 0, window, held.length, chunk.length);
        int undecided = 0;
        for (Matcher matcher : matchers) {
            int maskedTo = 0;
            for (int i = 0; i < chunk.length; i++) {
                if (matcher.completes(chunk[i])) {
                    int end = held.length + i + 1;
                    Arrays.fill(window, Math.max(maskedTo, end - matcher.secret.length), end, (byte) '*');
                    maskedTo = end;
                }
            }
            undecided = Math.max(undecided, matcher.matched);
        }
        held = Arrays.copyOfRange(window, window.length - undecided, window.length);
        return Arrays.copyOf(window, window.length - undecided);
    }

    /** Takes the stream's last chunk, and returns all that is left. */
    public byte[] last(byte[] chunk) {
        byte[] safe = next(chunk);
        byte[] rest = Arrays.copyOf(safe, safe.length + held.length);
        System.arraycopy(held, 0, rest, safe.length, held.length);
        held = new byte[0];
        return rest;
    }

    /** Knuth, Morris and Pratt's matcher, which needs no look at earlier bytes and finds overlapping occurrences. */
    private static final class Matcher {
        final byte[] secret;
        final int[] border;
        int matched;

        Matcher(byte[] secret) {
            this.secret = secret;
            this.border = new int[secret.length];
            for (int i = 1; i < secret.length; i++) {
                border[i] = advance(border[i - 1], secret[i]);
            }
        }

        boolean completes(byte next) {
            matched = advance(matched, next);
            if (matched < secret.length) {
                return false;
            }
            matched = border[matched - 1];
            return true;
        }

        private int advance(int length, byte next) {
            while (length > 0 && secret[length] != next) {
                length = border[length - 1];
            }
            return secret[length] == next ? length + 1 : 0;
        }
    }
}
