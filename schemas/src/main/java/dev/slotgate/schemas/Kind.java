package dev.slotgate.schemas;

/** What a request asks for. */
public enum Kind implements Keyword {
    LAUNCH,
    PREPARE,
    EXPLAIN,
    CANCEL,
    OPEN_SCOPE,
    CLOSE_SCOPE,
    PUBLISH
}
