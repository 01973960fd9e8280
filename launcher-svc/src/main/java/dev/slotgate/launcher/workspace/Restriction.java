package dev.slotgate.launcher.workspace;

/** The two fields of a request that take access away. */
enum Restriction {
    BLOCKED("blocked"),
    READ_ONLY("readOnly");

    private final String field;

    Restriction(String field) {
        this.field = field;
    }

    Places in(Wanted wanted) {
        return this == BLOCKED ? wanted.blocked() : wanted.readOnly();
    }

    /** The grants whose access it takes away. */
    Places grants(Wanted wanted) {
        return this == BLOCKED ? wanted.read().with(wanted.write().all()) : wanted.write();
    }

    @Override
    public String toString() {
        return field;
    }
}
