package dev.slotgate.schemas;

/** Carries a refusal out of a chain of checks. It is checked, so that no caller can mistake it for an approval. */
public final class RefusedException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Refusal refusal;

    RefusedException(Refusal refusal) {
        super("[" + refusal.code() + "] " + refusal.message(), null, true, false);
        this.refusal = refusal;
    }

    public Refusal refusal() {
        return refusal;
    }
}
