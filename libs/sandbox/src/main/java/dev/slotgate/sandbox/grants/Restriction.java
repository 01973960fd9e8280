package dev.slotgate.sandbox.grants;

/** The two fields of a request that take access away. */
enum Restriction {
    BLOCKED("blocked"),
    READ_ONLY("readOnly");

    private final String field;

    Restriction(String field) {
        this.field = field;
    }

    Places in(RequestedPaths requested) {
        return this == BLOCKED ? requested.blocked() : requested.readOnly();
    }

    /** The grants whose access it takes away. */
    Places grants(RequestedPaths requested) {
        return this == BLOCKED ? requested.read().with(requested.write().all()) : requested.write();
    }

    @Override
    public String toString() {
        return field;
    }
}
