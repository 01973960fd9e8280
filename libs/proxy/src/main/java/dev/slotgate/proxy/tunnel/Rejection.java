package dev.slotgate.proxy.tunnel;

import dev.slotgate.schemas.egress.EgressEvent.Reason;

/** Ends a connection, and becomes a denial. The message is the reason's detail. */
public final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Reason reason;

    public Rejection(Reason reason, String detail) {
        super(detail, null, false, false);
        this.reason = reason;
    }

    public static Rejection malformed(String what) {
        return new Rejection(Reason.MALFORMED, what);
    }

    public Reason reason() {
        return reason;
    }
}
