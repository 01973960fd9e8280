package dev.slotgate.gateway;

/** What one token has left: a bucket of calls that refills steadily, and room for open ones and their bodies. */
final class TokenQuota {
    private static final int MOST_BODY_MEBIBYTES = 32;

    private final GatewaySettings limits;
    private double calls;
    private long refilled = System.nanoTime();
    private int open;
    private long bodyBytes;

    TokenQuota(GatewaySettings limits) {
        this.limits = limits;
        this.calls = limits.burst();
    }

    synchronized void open() throws HttpError {
        long now = System.nanoTime();
        calls = Math.min(limits.burst(), calls + (now - refilled) / 1e9 * limits.callsPerSecond());
        refilled = now;
        if (calls < 1) {
            throw HttpError.tooMany("this token may make " + limits.callsPerSecond() + " calls a second");
        }
        if (open >= limits.maxOpenCalls()) {
            throw HttpError.tooMany("this token has " + open + " calls open, which is the limit");
        }
        calls--;
        open++;
    }

    synchronized void receive(int bytes) throws HttpError {
        if (bodyBytes + bytes > MOST_BODY_MEBIBYTES << 20) {
            throw HttpError.tooMany("this token's open calls may have " + MOST_BODY_MEBIBYTES + " MiB of bodies");
        }
        bodyBytes += bytes;
    }

    synchronized void close(int received) {
        open--;
        bodyBytes -= received;
    }
}
