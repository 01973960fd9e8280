package dev.slotgate.schemas;

import java.util.Arrays;
import java.util.List;

/**
 * Overwrites each occurrence of a secret in one stream with as many asterisks, so sizes and offsets stay true. It holds
 * back only the bytes that could still turn out to begin one, however the stream is cut into chunks. For one thread.
 */
public final class Mask {
    private static final int HARMLESS_BYTES = 4;

    private final List<Matcher> matchers;
    private byte[] held = new byte[0];

    public Mask(List<byte[]> secrets) {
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
            for (int i = matcher.skip(chunk, 0); i < chunk.length; i = matcher.skip(chunk, i + 1)) {
                if (matcher.completes(chunk[i])) {
                    int end = held.length + i + 1;
                    Arrays.fill(window, Math.max(maskedTo, end - matcher.secret.length), end, (byte) '*');
                    maskedTo = end;
                }
            }
            undecided = Math.max(undecided, Math.min(matcher.matched, window.length));
        }
        held = Arrays.copyOfRange(window, window.length - undecided, window.length);
        return Arrays.copyOf(window, window.length - undecided);
    }

    public boolean holdsBack() {
        return held.length > 0;
    }

    /**
     * For a stream that has paused: returns what is held back, if that is too little to tell anything of a secret. Should the
     * rest of one follow, it is still masked.
     */
    public byte[] releaseIfHarmless() {
        if (matchers.stream().anyMatch(each -> each.matched > Math.min(HARMLESS_BYTES, each.secret.length / 4))) {
            return new byte[0];
        }
        byte[] released = held;
        held = new byte[0];
        return released;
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

        /** The first place that could begin or continue the secret. */
        int skip(byte[] chunk, int from) {
            int at = from;
            byte first = secret[0];
            while (matched == 0 && at < chunk.length && chunk[at] != first) {
                at++;
            }
            return at;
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
