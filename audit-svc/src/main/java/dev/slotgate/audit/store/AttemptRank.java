package dev.slotgate.audit.store;

/**
 * How well an attempt speaks for its request id, best first. A resend, a retry and a reuse of the id each leave an
 * attempt of their own, and the trail shows the best. The order is stored, so changing it needs a migration.
 */
enum AttemptRank {
    /** A host ran it, is running it, or refused it for good. */
    USED_THE_ID,
    /** On its way to a host, or queued there. A resend that was given the stored result stays here. */
    AWAITED,
    /** Admission could not route it, so no host's ledger knows the id. */
    UNROUTED,
    /** Refused in a way that leaves the id unused. Of several, the latest counts. */
    RETRYABLE,
    /** Refused because another request had used the id. */
    REUSED
}
