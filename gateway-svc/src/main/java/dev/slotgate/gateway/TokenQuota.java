package dev.slotgate.gateway;

/** What one token has left: a bucket of calls that refills steadily, and a number of places for open ones. */
final class TokenQuota {
    private final GatewaySettings limits;
    private double calls;
    private long refilled = System.nanoTime();
    private int open;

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

    synchronized void close() {
        open--;
    }
}
