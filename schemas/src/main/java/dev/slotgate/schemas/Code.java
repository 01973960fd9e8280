package dev.slotgate.schemas;

/** Why something was refused, failed or denied. On the wire a code is its name, and readers must expect new ones. */
public enum Code {
    INVALID_REQUEST,
    UNDECODABLE,
    UNSUPPORTED,
    TOO_LARGE,
    EXPIRED,
    ID_REUSED,
    UNKNOWN_HOST,
    UNKNOWN_TARGET,
    POLICY_UNAVAILABLE,
    NETWORK_NOT_ALLOWED,
    LIMIT_NOT_ALLOWED,
    TOKEN_NOT_ALLOWED,

    SLOT_EXPLICIT_MISMATCH,
    LAUNCH_BLOCKED,
    NO_SLOT,

    PATH_OUTSIDE_ROOTS,
    CWD_UNAVAILABLE,
    GRANT_FOREIGN,
    GRANT_TOO_WIDE,
    PATH_IS_LINK,
    BLOCK_UNENFORCEABLE,

    BAD_SIGNATURE,
    POLICY_MISMATCH,
    BUSY,
    SLOT_NOT_CLEAN,
    PREPARE_FAILED,
    SANDBOX_UNAVAILABLE,
    EGRESS_UNAVAILABLE,
    LIMIT_UNENFORCEABLE,
    SECRET_MISSING,

    EXIT_NONZERO,
    OUTPUT_MISSING,
    OUTPUT_STALE,
    OUTPUT_INVALID,
    DENIED_AT_RUNTIME,
    OUT_OF_MEMORY,
    TIMED_OUT,
    CANCELLED,
    INTERRUPTED,

    NO_GRANT,
    UNIX_PERMISSIONS,
    BLOCKED,
    PRIVATE_MOUNT,
    NETWORK,
    SYSCALL_REFUSED,
    LIMIT_REACHED,
    UNEXPLAINED,

    SCOPE_NOT_OPEN,
    SCOPE_CAPACITY,
    SOURCE_OUTSIDE_SCOPE,
    SOURCE_MISSING,
    SOURCE_NOT_REGULAR,
    NOT_AN_IMAGE,
    DESTINATION_NOT_GRANTED,
    DESTINATION_EXISTS;

    /** Whether the fault is in Slotgate's state and not in the request, so that a refusal leaves the id unused. */
    public boolean retryable() {
        return switch (this) {
            case POLICY_UNAVAILABLE,
                    BAD_SIGNATURE,
                    POLICY_MISMATCH,
                    BUSY,
                    SLOT_NOT_CLEAN,
                    SANDBOX_UNAVAILABLE,
                    EGRESS_UNAVAILABLE,
                    SCOPE_CAPACITY -> true;
            default -> false;
        };
    }
}
