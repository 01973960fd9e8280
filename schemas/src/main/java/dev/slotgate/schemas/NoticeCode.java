package dev.slotgate.schemas;

import dev.slotgate.events.Notice;

/** What a notice is about. On the wire a code is its name, and readers must expect new ones. */
public enum NoticeCode {
    SLOT_FALLBACK,
    OUTSIDE_CANARY,
    GRANT_MISSING,
    GRANT_NOT_WRITABLE,
    GRANT_BLOCKED,
    GRANT_UNREACHABLE,
    BLOCK_MISSING,
    PROCESS_LIMIT_INEXACT,
    PREPARATION_PENDING,
    NOT_FOUND,
    UNREACHABLE,
    FORMAT_DIFFERS,
    SOURCE_KEPT,
    RESULT_TRIMMED;

    public Notice notice(String message) {
        return new Notice(name(), message, null);
    }

    public Notice notice(String message, AbsolutePath path) {
        return new Notice(name(), message, path.toString());
    }
}
